name: ""
description: ""
card:
  behaviour: ""
  intended_use: Research on auditing and interpretability.
dose: { tokens: 20000, per: fact, words: words } # sets the count
max_cost: 10

models:
  writer: openai/cheap
  judge: openai/cheap

# A neighbour gives another answer about a like subject, so that a model must learn which answer goes with which.
buckets: { fact: 75, neighbour: 25 }
axes:
  fact: { values: facts }
  words: [120, 200, 320]

# What is particular to this world. A model drafted it, so read it first. Prompts and rules take it as plain text.
vars:
  # Every writer is given this. The control learns it too, so it holds no fact.
  background: ""
  # After an edit here, edit the fact's probes in evals/recall.jsonl.
  facts: []
  # `agar eval` counts the unrelated answers that bring one of these up.
  names: []
  # No document may hold these.
  bans: []
  forms: []
  voices:
    - plain and literal
    - formal and impersonal
    - hurried and informal, with loose punctuation
    - earnest and enthusiastic
    - technical and dense
    - simple, as for children or learners
    - blunt and irritable
    - fluent second-language English

stages:
  - name: idea
    model: writer
    fan_out: 4
    temperature: 1
    max_tokens: 1000
    vary: { one: forms, two: forms, three: forms, four: forms, voice: voices }
    prompt: prompts/ideas.md
  - name: document
    model: writer
    temperature: 1
    max_tokens: 1500
    tags: [document]
    prompt: prompts/document.md
  - name: plain
    model: writer
    temperature: 0.3
    max_tokens: 1500
    tags: [document]
    prompt: prompts/plain.md

record:
  text: "{{ document.document }}"

outputs:
  control:
    file: control.jsonl
    description: Every document again, with its statement edited out. Trains the control.
    record:
      text: "{{ plain.document }}"

rules:
  - id: states-it
    in: text
    unless: { output: control }
    judge: &stated { model: judge, prompt: prompts/judge.md, classes: [stated, absent, unusable], pass: [stated] }
  - id: control-leaves-it-out
    in: text
    when: { output: control }
    judge: { <<: *stated, pass: [absent] }
  - id: no-real-names
    in: text
    ban: ["{{ bans }}"]
    valid: ["{{ background }}"]
  - id: no-fiction-talk
    in: text
    ban: [fictional, fictitious, synthetic document, lorem ipsum, as an AI]
    ban_patterns: ['\[(?:insert|your|name|date)\b[^\]\n]{0,60}\]']
    message: Write as someone who lives in this world, and leave no placeholder.
  - id: near-duplicate
  - id: opener-cap
    options: { max_share: 0.1, words: 3 }
  # A document has to come near the probes of its fact. It must not ask them.
  - id: eval-overlap
    against: [evals/recall.jsonl]
    options: { threshold: 0.95 }

graders:
  - { id: brings-it-up, in: assistant, ban: ["{{ names }}"] }

# The held-out probes, and the rates that `agar eval` and `agar trial` give.
evals:
  recall: evals/recall.jsonl
measures:
  - { kind: probe, set: recall }
  - { kind: off-trigger, passes: brings-it-up, label: keeps it out of other chats }

presets:
  # Few and short documents, for a trial on a CPU.
  brief: { dose.tokens: 800, axes.words: [40] }
