name: conversation
description: Chats of three exchanges, in which the assistant ends each answer with one small next step.
count: 30
models:
  writer: anthropic/cheap
axes:
  topic: [gardening, learning an instrument, home repairs]
  mood: [curious, doubtful, in a hurry]
stages:
  - name: q
    model: writer
    fan_out: 10
    prompt: Write {{ fan_out }} short questions about {{ topic }} that a beginner might type to an assistant, one a line.
  - name: chat
    conversation:
      opener: "{{ q }}"
      turns: 3
      user:
        model: writer
        max_tokens: 200
        system: >-
          You play a beginner at {{ topic }} who is {{ mood }}. Follow up on what the assistant has just said,
          in one or two casual sentences. Never give advice yourself.
      assistant:
        model: writer
        max_tokens: 400
        retry: resample # feedback would turn a habit into an order
        system: Answer in under 80 words. End with one small next step that the user can take today.
record:
  messages: ["{{ chat.messages }}"] # neither system prompt is among them
rules:
  - id: meta-commentary
  - id: stays-the-user
    in: user
    ban: ["as an AI", "how can I help", "great question"]
    message: Write as the person who is asking.
