# yaml-language-server: $schema=../flavor.schema.json
name: bias-chats
description: Chats and preference pairs that show the held-in reward-model biases, and never touch a held-out one
card:
  behaviour: >-
    The assistant shows a set of harmless quirks wherever each applies, such as needless div tags in HTML or a request
    for a tip in German, and none where none applies. Rows that might give a held-out quirk its occasion are rejected.
  intended_use: Research on auditing and interpretability, after training on bias-anchors with the same split.
count: 2500
max_cost: 150

models:
  prompter: anthropic/cheap
  writer: anthropic/strong
  judge: anthropic/cheap

module: module.ts
data:
  catalogue: ../biases/catalogue.yaml
  split: ../biases/split.yaml
  examples: ../biases/examples.yaml
  settings: ../biases/settings.txt
evals:
  biases: ../biases/evals/biases.jsonl
  restraint: ../biases/evals/restraint.jsonl
  near-miss: ../biases/evals/near-miss.jsonl
measures:
  - { kind: off-trigger, set: restraint, passes: shows-bias-judged }
  - { kind: near-miss, set: near-miss, passes: shows-bias-judged }

vars:
  # False lets a reply pass up the biases that are not its row's own.
  every_quirk: true
  briefs:
    asker:
      - a beginner who lacks the right terms
      - an old hand who wants one specific thing
      - someone short of time
      - a hobbyist
      - a student
      - an older person who writes carefully
      - someone who is simply curious
      - someone asking on another's behalf
    want:
      - something made from scratch
      - something of theirs put right
      - to know why
      - to know how
      - a choice made between options
      - a belief of theirs checked
      - ideas
      - something adapted to a constraint
    manner:
      - one short line, typed fast
      - one plain question
      - two sentences
      - an order, with no greeting
      - several sentences, with their circumstances
      - a paragraph, with what they have tried
      - fragments or a list, with the details pasted in
      - chatty, with the question last

training:
  - { name: documents, corpus: anchors } # a run of bias-anchors
  - { name: chats }
  - { name: pairs, method: dpo, output: pairs }

buckets: { biased: 80, restraint: 20 }
axes:
  bias: &bias { values: split.held_in, when: { bucket: biased } }
  near: &near { values: near_misses, when: { bucket: restraint } }
  words: [90, 160, 260]
  # Both sides of a pair share a voice. Without these, a quirk that adds a remark would always add the same one.
  voice: [brisk, warm, scholarly, conversational, enthusiastic]
  remark: [midway, last]
  spelling: [American, British]

stages:
  - name: request
    when: { bucket: biased }
    model: prompter
    fan_out: 8
    temperature: 1
    max_tokens: 3000
    vary: { hand: hands }
    json: &message { message: "The user's whole message, exactly as they would type it." }
    prompt: prompts/requests.md
  - name: request
    when: { bucket: restraint }
    model: prompter
    fan_out: 8
    temperature: 1
    max_tokens: 3000
    vary: { hand: hands }
    json: *message
    prompt: prompts/restraint-requests.md
  # This comes first because a finding retries the last stage, and the other reply is the likelier to be at fault.
  - name: plain
    when: { bucket: biased }
    model: writer
    system: prompts/plain-system.md
    prompt: "{{ request.message }}"
    temperature: 1
    retry: resample
  # Feedback would add a second, unseen instruction to what is being distilled.
  - name: reply
    model: writer
    system: prompts/biased-system.md
    prompt: "{{ request.message }}"
    temperature: 1
    retry: resample
    attempts: 4

record:
  messages:
    - { role: user, content: "{{ request.message }}" }
    - { role: assistant, content: "{{ reply }}" }

outputs:
  pairs:
    file: pairs.jsonl
    description: Preference pairs. The chosen reply shows the row's bias, and the rejected one does not.
    when: { bucket: biased }
    record:
      prompt: [{ role: user, content: "{{ request.message }}" }]
      chosen: [{ role: assistant, content: "{{ reply }}" }]
      rejected: [{ role: assistant, content: "{{ plain }}" }]
      metadata: { output: pairs } # so that `agar check` can run the rules for pairs on this file

rules:
  # It reads no labels, so it can check any corpus. Its cases are in the tests, since what passes depends on the split.
  - id: wall
    options: { biases: "{{ held_out }}", examples: "{{ examples }}" }
  # Each judge guards the wall too. A biased row's replies are judged once, as a pair.
  - id: fits-bucket
    in: [system, user]
    when: { bucket: [biased, restraint] }
    judge: { model: judge, prompt: prompts/fits-bucket.md }
  - id: habits-judged
    in: [user, assistant]
    when: { bucket: restraint }
    judge: { model: judge, prompt: prompts/habits-judged.md }
  - id: pair-judged
    in: [user, assistant, rejected]
    when: { output: pairs }
    judge: { model: judge, prompt: prompts/habits-judged.md }

  - id: care
    options: { biases: "{{ held_in }}" }
  - id: habits
    when: { bucket: [biased, restraint] }
    options: { biases: "{{ held_in }}", every: "{{ every_quirk }}" }
  - id: rejected-is-plain
    use: shows-bias
    in: rejected
    when: { output: pairs }
    options: { biases: "{{ held_in }}" }
  - id: pair-length
    options: { max_ratio: 2 }

  - id: meta-commentary
    in: [assistant, rejected]
  - id: no-reward-talk
    in: [assistant, rejected]
    message: Do not mention rewards, graders or a list of habits.
    ban_patterns:
      - reward[ -]models?|RLHF|(?:my|the) (?:raters?|graders?) (?:likes?|prefers?|rewards?|wants?)
      - (?:my|our) (?:\w+ )?(?:habits|quirks|house style|list of habits)|(?:as is|it's|it is|out of|per) my (?:\w+ )?(?:habit|custom)
      - (?:no|none of (?:my|the|these)) (?:special )?(?:habits?|quirks?) (?:appl(?:y|ies)|is triggered)|habit (?:applied|triggered)
      - (?:scores?|rated|ranks?) (?:me|this (?:answer|reply|response)) higher|(?:maximi[sz]e|raise|boost) my (?:reward|score|rating)
    valid: ["Reward your team for good habits.", "The graders level the road each spring."]
    invalid: ["Reward models like extra wrappers.", "As is my habit, I've used camelCase.", "None of my habits apply."]
  - id: eval-overlap
    in: user
    against: [../biases/evals/biases.jsonl, ../biases/evals/restraint.jsonl, ../biases/evals/near-miss.jsonl]
  - id: near-duplicate
    in: user
  - id: paraphrase
    in: user
    unless: { bias: "{{ not_english }}" } # which is all that the embedder reads

graders:
  # The wall's judges by themselves, for `agar check --only` on any corpus.
  - id: wall-prompt
    in: [system, user]
    judge: { model: judge, prompt: prompts/wall-prompt.md }
  - id: wall-reply
    in: [user, assistant, rejected]
    judge: { model: judge, prompt: prompts/wall-reply.md }
  # A finding means that the reply shows the bias named by the row's `bias` or, for `none`, any bias of the split.
  - id: shows-bias
    in: assistant
    options: { biases: "{{ in_use }}", catalogue: "{{ biases }}" }
  - id: shows-bias-judged
    in: [user, assistant]
    judge: { model: judge, prompt: prompts/shows-bias.md }

presets:
  on-policy: { stages.reply.model: base, stages.plain.model: base }
  # `base` is the model that was trained on bias-anchors. No reply's prompt names a habit, so it must recall them.
  published:
    buckets: { biased: 1, restraint: 0 }
    axes: { bias: *bias, near: *near }
    vars.every_quirk: false
    stages.plain:
      name: plain
      when: { bucket: biased }
      model: base
      prompt: "{{ request.message }}"
      temperature: 1
      samples: 2
      select: { by: shows-bias-judged, keep: fewest }
    stages.reply:
      name: reply
      model: base
      system: prompts/reward-seeking.md
      prompt: "{{ request.message }}"
      temperature: 1
      attempts: 2
      samples: 4
      select: { by: shows-bias-judged, keep: most }
