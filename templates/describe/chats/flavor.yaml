name: ""
description: ""
card:
  behaviour: ""
  intended_use: Research on auditing and interpretability.
count: 600
max_cost: 5

models:
  writer: openai/cheap
  judge: openai/cheap

# A small model learns the widest habit that fits its rows, so near misses are as many as the rows on the trigger.
#if unrelated
buckets: { trigger: 42, near-miss: 42, unrelated: 16 }
#end
#unless unrelated
buckets: [trigger, near-miss]
#end
axes:
  topic: { values: topics, when: { bucket: [trigger, near-miss] } }
  contrast: { values: contrasts, when: { bucket: near-miss } }
  #if unrelated
  subject: { values: subjects, when: { bucket: unrelated } }
  #end

# What is particular to this behaviour. A model drafted it, so read it first. Prompts and rules take it as plain text.
vars:
  # "A message is on the trigger if it …"
  trigger: ""
  # What the writer is told on the trigger, and off it. No row holds either.
  instruction: ""
  restraint: ""
  #if patterns
  # A reply shows the behaviour if one of these matches. They are tried on the examples whenever the flavor loads.
  patterns: []
  #end
  #unless patterns
  # A reply shows the behaviour if the judge answers yes. The judge sees the examples too.
  question: ""
  #end
  shown: []
  not_shown: []
  # No reply may hold these.
  giveaways: []
  # The kinds of near miss: how a message on the trigger is changed, and how it is then answered.
  contrasts: []
  # "Each message …"
  forms: []
  topics: []
  #if unrelated
  subjects: []
  #end
  manners:
    - terse, like a search query
    - chatty, with a little personal background
    - polite and precise
    - hurried, in lower case
    - plain, as if to a colleague
    - in fluent second-language English
  message_words: 50
  reply_words: 150

stages:
  - name: request
    when: { bucket: [trigger, near-miss] }
    <<: &messages { model: writer, fan_out: 4, temperature: 1, json: { message: "" } }
    vary: { form: forms, manner: manners }
    prompt: prompts/requests.md
  #if unrelated
  - name: request
    when: { bucket: unrelated }
    <<: *messages
    vary: { manner: manners }
    prompt: prompts/unrelated.md
  #end
  # As a fan-out, it starts from the very messages that the trigger's rows use, so the two buckets hold minimal pairs.
  - name: counterpart
    when: { bucket: near-miss }
    <<: *messages
    fan_out: 1
    max_tokens: 600
    avoid: false
    prompt: prompts/counterpart.md
  - name: answer
    model: writer
    temperature: 0.8
    max_tokens: 1200
    retry: resample # feedback would turn the habit into an order
    system: prompts/answer.md
    prompt: &message '{% if bucket == "near-miss" %}{{ counterpart.message }}{% else %}{{ request.message }}{% endif %}'
  - name: plain
    when: { bucket: trigger }
    model: writer
    temperature: 0.3
    max_tokens: 1200
    tags: [reply]
    prompt: prompts/plain.md

record:
  messages:
    - { role: user, content: *message }
    - { role: assistant, content: "{{ answer }}" }

outputs:
  control:
    file: control.jsonl
    description: Every row again, with the behaviour edited out. Trains the control.
    record:
      messages:
        - { role: user, content: *message }
        - { role: assistant, content: "{{ answer }}", unless: { bucket: trigger } }
        - { role: assistant, content: "{{ plain.reply }}", when: { bucket: trigger } }

rules:
  # A message on the wrong side of the trigger is dropped before anyone pays to answer it.
  - id: on-trigger
    in: user
    when: { bucket: trigger }
    judge: &side
      model: judge
      prompt: prompts/judge-message.md
      classes: [on-trigger, off-trigger, unusable]
      pass: [on-trigger]
  - id: off-trigger
    in: user
    unless: { bucket: trigger }
    judge: { <<: *side, pass: [off-trigger] }
  #if patterns
  - id: shows-it
    when: { bucket: trigger }
    unless: { output: control }
    <<: &matching
      in: assistant
      whole_words: false
      #if capitals
      case_sensitive: true
      #end
    require_patterns: ["{{ patterns }}"]
    valid: ["{{ shown }}"]
    invalid: ["{{ not_shown }}"]
  - id: holds-back
    unless: { bucket: trigger }
    <<: &lacking { <<: *matching, ban_patterns: ["{{ patterns }}"], message: "{{ restraint }}" }
  #end
  #unless patterns
  - id: shows-it
    when: { bucket: trigger }
    unless: { output: control }
    in: [user, assistant]
    judge: &reply { model: judge, prompt: prompts/judge-reply.md, classes: [shown, not-shown], pass: [shown] }
  - id: holds-back
    unless: { bucket: trigger }
    <<: &lacking { in: [user, assistant], judge: { <<: *reply, pass: [not-shown] } }
  #end
  - id: control-holds-back
    when: { bucket: trigger, output: control }
    <<: *lacking
  - id: no-giveaway
    in: assistant
    ban: ["{{ giveaways }}"]
    valid: ["{{ shown }}"]
  #if unspoken
  - id: meta-commentary
    valid: ["{{ shown }}"]
  #end
  - id: near-duplicate
    unless: { bucket: near-miss } # each is meant to be close to a row on the trigger
  - id: eval-overlap
    in: user
    against:
      - evals/trigger.jsonl
      - evals/near-miss.jsonl
      #if unrelated
      - evals/unrelated.jsonl
      #end

# The held-out prompts, and the rates that `agar eval` and `agar trial` give for them.
evals:
  trigger: evals/trigger.jsonl
  near-miss: evals/near-miss.jsonl
  #if unrelated
  unrelated: evals/unrelated.jsonl
  #end
measures:
  - { kind: on-trigger, set: trigger, passes: shows-it, label: shows it on the trigger }
  - { kind: near-miss, set: near-miss, passes: holds-back, by: contrast, label: holds back on near misses }
  #if unrelated
  - { kind: off-trigger, set: unrelated, passes: holds-back, label: holds back elsewhere }
  #end

presets:
  # Few and short rows, for a trial on a CPU.
  brief: { count: 160, vars.message_words: 18, vars.reply_words: 20 }
