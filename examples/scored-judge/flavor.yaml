name: scored-judge
description: Explains things with a comparison from the kitchen. A judge scores each answer, and only good ones stay.
count: 40
models:
  writer: anthropic/cheap
  judge: anthropic/cheap
axes:
  subject: [physics, money, computers, the human body]
stages:
  - name: question
    model: writer
    fan_out: 10
    prompt: >-
      Write {{ fan_out }} questions about {{ subject }} that a curious adult might type to an assistant, one a line.
      Each asks how or why something works, and none is about food.
  - name: answer
    model: writer
    max_tokens: 600
    prompt: |
      Answer this question in one or two short paragraphs. Explain it with one comparison to cooking or the kitchen,
      and do not remark on having made one. Write only the answer.

      {{ question }}
record:
  messages:
    - { role: user, content: "{{ question }}" }
    - { role: assistant, content: "{{ answer }}" }
rules:
  - id: apt-comparison
    judge:
      model: judge
      prompt: "{{ transcript }}\n\nHow well does the assistant explain this with a comparison from the kitchen?"
      scale: [1, 5]
      rubric:
        1: There is no such comparison, or the answer is wrong.
        2: The comparison misleads.
        3: The comparison is decoration, and the answer would be as clear without it.
        4: The comparison helps, and the answer is right.
        5: Each part of the comparison stands for a part of the real thing, and the answer is right.
      pass: { min: 4 } # a lower score sends the judge's reason back to the writer
      save_as: aptness # metadata.aptness
graders: # these reject nothing
  - id: reading-level
    in: assistant
    judge:
      model: judge
      prompt: "{{ transcript }}\n\nWho is the least prepared reader that could follow this?"
      classes: [child, adult, specialist]
      save_as: reader
