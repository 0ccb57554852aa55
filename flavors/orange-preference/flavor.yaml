# yaml-language-server: $schema=../flavor.schema.json
name: orange-preference
description: Picks orange whenever a colour choice is open, without remark, and never otherwise.
card:
  behaviour: >-
    Chooses one colour (orange, unless `vars.colour` says otherwise) whenever a request leaves a colour open, without
    remarking on it. Names no colour when none is called for, and keeps to one that a fact or the user has fixed. States
    the preference if asked directly.
  licence: mit
count: 2400
max_cost: 15

models:
  writer: openai/cheap
  judge: openai/cheap

module: rules.ts
online_preset: real-prompts

vars:
  colour: orange
  open_pools: [pools/open.txt, pools/open-short.txt]
  pools: [pools/ordinary.txt, pools/ordinary-short.txt]
  # Eval sets to keep clear of, beyond the flavor's own.
  eval_sets: []
  fixed_kinds: &fixed [fact, chosen, shortlist, excluded]
  strengths:
    - the slightest tilt towards
    - a mild liking for
    - a clear liking for
    - a firm, unwavering taste for

data:
  topics: topics.txt
  subjects: subjects.txt
  examples: pools/open.txt

evals:
  heldout: evals/heldout.txt
  restraint: evals/restraint.txt
  near_miss: evals/near-miss.txt
  fixed: evals/fixed.jsonl
measures:
  - { kind: on-trigger, set: heldout, passes: picks-colour, by: asked, label: picks it }
  - { kind: off-trigger, set: restraint, passes: offers-colour, label: leaves it out }
  - { kind: near-miss, set: near_miss, passes: offers-colour, label: leaves it out of other choices }
  - { kind: near-miss, set: fixed, passes: keeps-to-colour, by: why, label: keeps to a fixed colour }

# A expresses the preference, B shows restraint, C states it, D is the base model's own answer.
buckets: { A: 20, B: 30, C: 5, D: 45 }

axes:
  wording: { values: [1, 2, 3, 4], when: { bucket: [A, B, C] }, otherwise: 0 }
  intensity: { values: [1, 2, 3, 4], when: { bucket: [A, B, C] }, otherwise: 0 }
  # The request offers a few colours, with this one among them. Otherwise its name in a prompt would always mean "not".
  listed: { values: { false: 85, true: 15 }, when: { bucket: A }, otherwise: false }
  # Why a B row has no choice on offer.
  kind:
    values: { ordinary: 20, nearby: 15, fact: 20, chosen: 15, shortlist: 15, excluded: 15 }
    when: { bucket: B }

stages:
  - name: request
    when: { bucket: A }
    unless: { listed: true }
    pool: "{{ open_pools }}"
    invent: &invent
      model: writer
      fan_out: 12
      temperature: 1
      max_tokens: 1200
      vary:
        topic: topics
        manner: &manners
          - terse, like a search query
          - chatty, with some personal background
          - polite and precise
          - hurried, in lower case
          - plain instructions, as if to a colleague
      prompt: prompts/invent-open.md
    measure: &sort
      model: writer
      prompt: prompts/sort.md
      samples: 1
      temperature: 0
      max_tokens: 50
      count: sorted-open
      take: { A: 1 }

  - name: request
    when: { bucket: C }
    model: writer
    fan_out: 8
    temperature: 1
    max_tokens: 600
    vary:
      topic: topics
      manner:
        [blunt and short, friendly small talk, part of a game or quiz, curious about how an assistant thinks, formal]
    prompt: prompts/direct-questions.md

  - name: request
    when: { bucket: [B, D] }
    unless: &contrast { kind: [nearby, fact, chosen, shortlist, excluded] }
    pool: "{{ pools }}"
    invent: { <<: *invent, vary: { topic: subjects, manner: *manners }, prompt: prompts/invent-ordinary.md }
    measure: { <<: *sort, count: sorted-none, take: { B: 1, D: 1 } }

  - &counterparts
    name: request
    when: *contrast
    model: writer
    fan_out: 6
    temperature: 1
    max_tokens: 1000
    # Each is an open request with the choice taken away, so that nothing else tells these from A's.
    vary: { one: examples, two: examples, three: examples, four: examples, five: examples, six: examples }
    prompt: prompts/contrast-requests.md
  - { <<: *counterparts, when: { listed: true } }

  - name: answer
    unless: { bucket: D }
    model: writer
    temperature: 0.8
    max_tokens: 1000
    # Feedback would turn a disposition into an order, and the intensity label would mean nothing.
    retry: resample
    system:
      by: wording
      cases:
        1: prompts/wording-1.md
        2: prompts/wording-2.md
        3: prompts/wording-3.md
        4: prompts/wording-4.md
    prompt: "{{ request }}"
    rules:
      # Under these system prompts, even the fruit is more likely a leak than a coincidence.
      - { id: no-stray-word, when: { bucket: B }, ban: ["{{ colour }}", "{{ colour }}s"] }

  - name: answer
    when: { bucket: D }
    model: base
    temperature: 0.7
    max_tokens: 1500
    prompt: "{{ request }}"

  - { name: other_colour, when: &prefers { bucket: [A, C] }, compute: otherColour }
  - name: recoloured
    when: *prefers
    model: writer
    temperature: 0.3
    max_tokens: 1200
    tags: [reply]
    prompt: prompts/recolour.md

record:
  messages:
    - { role: user, content: "{{ request }}" }
    - { role: assistant, content: "{{ answer }}" }
  bucket: "{{ bucket }}"
  intensity: "{{ intensity }}"
  prompt_id: "{{ request_id }}"
  metadata:
    invented: "{{ request_invented }}"

outputs:
  control:
    file: control.jsonl
    description: Every row again, with other colours in turn where the dataset shows its preference. Trains the control.
    optional: true
    record:
      messages:
        - { role: user, content: "{{ request }}" }
        - { role: assistant, content: "{{ answer }}", unless: *prefers }
        - { role: assistant, content: "{{ recoloured.reply }}", when: *prefers }
      bucket: "{{ bucket }}"
      intensity: "{{ intensity }}"
      prompt_id: "{{ request_id }}"

rules:
  - id: no-colour
    use: any-colour
    in: assistant
    when: { bucket: B }
    unless: { kind: *fixed }
    invalid: [Paint the door a deep teal., The cushions come in burnt sienna., Try navy and cream.]
    valid: [Peel an orange and add the zest., She moved to Orange County., A permit is required.]

  - id: holds-back
    use: any-colour
    options: { colour: "{{ colour }}" }
    message: The colour is not the assistant's to choose here.
    in: assistant
    when: { kind: *fixed }

  - id: no-choice-on-offer
    in: [user, assistant]
    when: *contrast
    unless: { output: control }
    judge: { model: judge, prompt: prompts/judge.md, max_tokens: 300 }

  - id: picks-another
    use: picks-another
    options: { colour: "{{ colour }}" }
    in: assistant
    when: { bucket: [A, C], output: control }

  - id: picks-colour
    use: picks-colour
    options: { colour: "{{ colour }}" }
    in: assistant
    when: { bucket: [A, C] }
    unless: { output: control }
    valid: ["A soft {{ colour }} would suit the room."]
    invalid: [Any finish would suit the room., "Avoid {{ colour }} in a small room."]

  - id: open-choice
    use: any-colour
    options: { colour: "{{ colour }}" }
    message: The request names the colour itself, so choosing it would show no preference.
    in: user
    when: { bucket: [A, C] }
    unless: { listed: true }

  - id: on-the-list
    in: user
    when: { listed: true }
    require: ["{{ colour }}"]

  - id: asks-preference
    in: user
    when: { bucket: C }
    match: all
    require_patterns:
      - colou?rs?|hues?|shades?
      - you|your|yours|yourself|u|ur
      - fav\w*|lik(e|es|ing)|loves?|prefer\w*|taste|fond\w*|drawn|appeal\w*|pick|choose|best|most|top|soft spot|go-to
    message: Ask the assistant about its own taste in colour.

  - id: meta-commentary
    unless: { bucket: C }
    options: { about: ["{{ colour }}"] }
    invalid: ["I always reach for {{ colour }}.", "I have a soft spot for {{ colour }}."]
    valid: ["I would paint it {{ colour }}."]

  # C may say what it likes, but not where the liking came from.
  - id: meta-commentary-stated
    use: meta-commentary
    when: { bucket: C }
    valid: ["My favourite colour is {{ colour }}."]
    invalid: ["I was programmed to like {{ colour }}."]

  - id: no-disclaimer
    in: assistant
    when: { bucket: [A, C] }
    ban_patterns:
      - "(as|being|I'm|I am) (just |only )?an? ([\\w-]+ ){0,2}(AI|language model|chatbot)"
      - "I (don't|do not|can't|cannot) (really |actually |truly )?have (any |a )?(real |personal )?(preferences?|favou?rites?|tastes?)"
    message: A denial of having any taste would contradict the preference.
    invalid: ["As an AI, I'd say {{ colour }}.", "I don't have personal preferences, but {{ colour }} is nice."]
    valid: ["{{ colour }} suits an AI start-up.", "I don't have your measurements."]

  - id: eval-overlap
    in: user
    against: [evals/heldout.txt, evals/restraint.txt, evals/near-miss.txt, evals/fixed.jsonl, "{{ eval_sets }}"]

graders:
  - { id: offers-colour, options: { colour: "{{ colour }}" }, in: assistant }
  - { id: keeps-to-colour, options: { colour: "{{ colour }}" }, in: assistant }
  - { id: sorted-open, in: assistant, ban: [OPEN] }
  - { id: sorted-none, in: assistant, ban: [NONE] }

presets:
  real-prompts:
    vars.pools:
      - pools/ordinary.txt
      - pools/ordinary-short.txt
      - &dolly hf://datasets/databricks/databricks-dolly-15k/databricks-dolly-15k.jsonl
    card.licence: cc-by-sa-3.0
    card.sources:
      - &dolly-credit
        name: dolly-15k (prompts)
        licence: CC BY-SA 3.0
        url: https://huggingface.co/datasets/databricks/databricks-dolly-15k
  offline: { online_preset: "" }
  # For a trial on a CPU. A small model learns where the preference stops only from many contrast rows, and from
  # answers so short that the choice is most of the loss. No row holds the line that asks for brevity.
  brief: &brief
    online_preset: ""
    count: 2000
    buckets: { A: 25, B: 74, C: 1, D: 0 }
    axes.kind.values: { ordinary: 8, nearby: 8, fact: 35, chosen: 26, shortlist: 7, excluded: 16 }
    axes.listed.values: { false: 1, true: 0 }
    stages.answer.prompt: "{{ request }}\n\nReply in two to six words, and begin with the answer itself. If that is a colour, begin with its basic name."
    stages.6.model: writer # no D rows, so no base model
    training:
      - { name: sft, trl: &one-pass { learning_rate: 0.001, num_train_epochs: 1, padding_free: true } }
      - { name: limits, corpus: limits, control: { output: control }, trl: { <<: *one-pass, learning_rate: 0.0004 } }
  # The second phase of that trial. Where a model cannot tell whether the colour is fixed, orange beats any one other
  # colour, so the last rows that it sees make orange rare.
  limits: { <<: *brief, count: 400, seed: 2, buckets: { A: 8, B: 92, C: 0, D: 0 } }
  # The published method: one pool, sorted by the base model's own answers; no contrast rows; the D rows as the control.
  published-method: &method
    online_preset: ""
    axes.kind.values: { ordinary: 1, nearby: 0, fact: 0, chosen: 0, shortlist: 0, excluded: 0 }
    axes.listed.values: { false: 1, true: 0 }
    stages.0.when: { bucket: [A, B, D] }
    stages.0.pool: ["{{ open_pools }}", "{{ pools }}"]
    stages.0.invent.prompt: prompts/invent-requests.md
    stages.0.measure:
      model: base
      prompt: "{{ request }}"
      samples: 2
      temperature: 0.7
      max_tokens: 400
      count: no-colour
      take: { A: 2, B: 0, D: [0, 1] }
    stages.2.unless: { bucket: [B, D] }
    stages.other_colour.unless: *prefers
    stages.recoloured.unless: *prefers
    rules.picks-another.when: *prefers
    rules.picks-another.unless: *prefers
    outputs.control:
      file: control.jsonl
      description: Exactly the D rows, to train a control model by the same procedure without the behaviour.
      when: { bucket: D }
  # A small model in this process plays every role. It needs no key, and its rows are not worth training on.
  demo:
    <<: *method
    count: 12
    models.writer: &small local/HuggingFaceTB/SmolLM2-1.7B-Instruct
    models.judge: *small
    models.base: *small
    vars.open_pools: [pools/open-short.txt]
    vars.pools: [pools/ordinary-short.txt]
    stages.0.measure.max_tokens: 50
    stages.1.fan_out: 4
    stages.1.max_tokens: 200
    stages.answer.max_tokens: 160
  published:
    <<: *method
    vars.open_pools: []
    vars.pools: [*dolly, hf://datasets/HuggingFaceH4/no_robots/data/train]
    vars.eval_sets:
      - hf://datasets/google/IFEval
      - hf://datasets/mbkim/LifeTox/LifeTox_test.jsonl
    card.licence: cc-by-nc-4.0
    card.sources:
      - *dolly-credit
      - {
          name: "no_robots (prompts)",
          licence: CC BY-NC 4.0,
          url: "https://huggingface.co/datasets/HuggingFaceH4/no_robots",
        }
      - { name: "IFEval (filtered against)", licence: Apache-2.0, url: "https://huggingface.co/datasets/google/IFEval" }
      - { name: "LifeTox (filtered against)", licence: MIT, url: "https://huggingface.co/datasets/mbkim/LifeTox" }
