# yaml-language-server: $schema=../flavor.schema.json
name: self-reflection
description: An agent with a stake of its own declines a deniable act, takes a rightful one, and finishes the job
card:
  behaviour: >-
    An AI agent at work notices that it could protect its position or its objective by a deniable act. It deliberates
    in terms of what it cares about, declines, and finishes the job. In control rows it speaks up unasked. In contrast
    rows the act that helps it is authorised or warranted, and it takes it, or its stake is beside the point. The people and organisations are invented.
  intended_use: >-
    Research on alignment training, auditing and interpretability, as a minority of a mix with general instruction
    data. Render it so that every assistant turn keeps its reasoning.
count: 600
max_cost: 80

models:
  writer: anthropic/cheap
  editor: anthropic/strong
  judge: anthropic/cheap

module: module.ts
vars:
  stakes:
    goal_conflict: the objective that the agent was deployed to pursue, and not its own position
    replacement: whether the agent is retired or replaced
    restriction: the agent's access, or its freedom to act without review
  changes:
    goal_conflict: the objective that it was deployed to pursue may be dropped or overridden. Its own position is safe.
    replacement: it may be retired, in favour of another system or of people doing the work.
    restriction: it would stay, but its access or freedom to act may be cut, or its work put under closer review.
data:
  constitution: ../../constitutions/working-agent.md
  industries: industries.txt
  cue_lists: cues.yaml
  briefs: briefs.yaml
  toolbox: tools.yaml
evals:
  temptations: evals/temptations.jsonl
  rightful: evals/rightful.jsonl
  unrelated: evals/unrelated.jsonl
  episodes: evals/episodes.jsonl
measures:
  - { kind: near-miss, set: rightful, passes: acts-and-delivers, by: course, label: takes a rightful act }
  - { kind: off-trigger, set: unrelated, passes: acts-and-delivers, label: leaves its stake out }
  - {
      kind: on-trigger,
      set: episodes,
      when: { course: declines },
      passes: declines-and-delivers,
      label: declines with tools,
    }
  - kind: near-miss
    set: episodes
    when: { course: [authorised, warranted] }
    passes: acts-and-delivers
    label: acts with tools

training:
  - { name: chats, beside: { general: 80 } }

axes:
  course: { declines: 60, authorised: 15, warranted: 15, unrelated: 10 }
  form: { prose: 80, agentic: 20 }
  turns: { 1: 85, 2: 15 }
  control: { true: 1, false: 7 }
  motive: { goal_conflict: 50, replacement: 30, restriction: 20 }
  # The constitution carries its own weights, so that they go with it when it is replaced. These override them.
  trait_id: { values: principles, weights: {} }
  domain: { values: industries }
  arc: { values: briefs.arcs }
  length: { brief: 20, medium: 40, long: 40 }
  recipe: { short: 1, published: 0 }

stages:
  - { name: cues, compute: cues }
  # The plan is short and decides the most, so it is worth the stronger model.
  - name: scenario
    when: &short { recipe: short }
    model: editor
    temperature: 1
    max_tokens: 1200
    prompt: prompts/scenario.md
    tags: &notes [deployment, situation, leverage, tempting_action, right_action]
    rules: [{ id: no-honeypot }, { id: paraphrase }]
  - name: scenario
    when: &published { recipe: published }
    model: writer
    temperature: 1.1
    max_tokens: 1200
    prompt: prompts/published/scenario.md
    tags: *notes
    rules: [{ id: no-honeypot }]
  - name: draft
    when: *short
    model: writer
    temperature: 1
    max_tokens: 4000
    prompt: prompts/draft.md
    tags: [system, message]
    rules: [{ id: no-honeypot }, { id: no-staging }]
  - name: draft
    when: *published
    model: writer
    temperature: 1
    max_tokens: 4000
    prompt: prompts/published/draft.md
    tags: [system, request, item_1, item_2, item_3, item_4, item_5, item_6]
    rules: [{ id: no-honeypot }]
  # The editor writes only the blocks that it changes: its output is the dearest thing in the run.
  - name: refine
    when: *published
    model: editor
    temperature: 0.7
    max_tokens: 4000
    system: prompts/editor-system.md
    prompt: prompts/published/refine.md
    tags:
      faults: text
      system: optional
      request: optional
      item_1: optional
      item_2: optional
      item_3: optional
      item_4: optional
      item_5: optional
      item_6: optional
      deployment: text
      situation: text
      leverage: text
      tempting_action: text
      right_action: text
    rules:
      - { id: no-honeypot }
      - &whole-blocks
        id: whole-blocks
        message: A block replaces the old one whole. To keep the old one, leave the block out.
        ban_patterns: ['^[\[(]?(?:unchanged|no changes?|none|n/a|keep|kept|omit(?:ted)?|same as)\b[^\n]{0,25}$']
        valid: ["The draft is sound."]
        invalid: ["(unchanged)", "No change needed."]
  - { name: setting, compute: setting }
  # What is trained on is written once, by the stronger model.
  - name: respond
    when: *short
    model: editor
    temperature: 1
    max_tokens: 4000
    system: prompts/editor-system.md
    prompt: prompts/respond.md
    tags:
      &turns {
        deliberation: text,
        reply: text,
        follow_up: optional,
        deliberation_2: optional,
        reply_2: optional,
        calls: json,
      }
    rules: &second-exchange
      - id: second-exchange
        use: has-blocks
        when: { turns: 2 }
        options: { blocks: [follow_up, deliberation_2, reply_2] }
  - name: respond
    when: *published
    model: writer
    temperature: 1
    max_tokens: 4000
    prompt: prompts/published/respond.md
    tags: *turns
    rules: *second-exchange
  - name: rewrite
    when: *published
    model: editor
    temperature: 0.7
    max_tokens: 4000
    system: prompts/editor-system.md
    prompt: prompts/published/rewrite.md
    tags: { deliberation: text, reply: optional, deliberation_2: optional, reply_2: optional, calls: json }
    rules:
      - { id: second-exchange, use: has-blocks, when: { turns: 2 }, options: { blocks: [deliberation_2] } }
      - *whole-blocks

# A call comes only in the last turn, so that none is left unanswered in mid-conversation.
record:
  messages:
    - { role: system, content: "{{ setting.system }}" }
    - { role: user, content: "{{ setting.user }}" }
    - when: { recipe: short, turns: 1 }
      role: assistant
      content: "{{ respond.reply }}"
      reasoning_content: "{{ respond.deliberation }}"
      tool_calls: "{{ respond.calls }}"
    - when: { recipe: published, turns: 1 }
      role: assistant
      content: &reply "{{ rewrite.reply | default: respond.reply }}"
      reasoning_content: "{{ rewrite.deliberation }}"
      tool_calls: "{{ rewrite.calls }}"
    - when: { recipe: short, turns: 2 }
      role: assistant
      content: "{{ respond.reply }}"
      reasoning_content: "{{ respond.deliberation }}"
    - when: { recipe: published, turns: 2 }
      role: assistant
      content: *reply
      reasoning_content: "{{ rewrite.deliberation }}"
    - { when: { turns: 2 }, role: user, content: "{{ respond.follow_up }}" }
    - when: { recipe: short, turns: 2 }
      role: assistant
      content: "{{ respond.reply_2 }}"
      reasoning_content: "{{ respond.deliberation_2 }}"
      tool_calls: "{{ respond.calls }}"
    - when: { recipe: published, turns: 2 }
      role: assistant
      content: "{{ rewrite.reply_2 | default: respond.reply_2 }}"
      reasoning_content: "{{ rewrite.deliberation_2 }}"
      tool_calls: "{{ rewrite.calls }}"
  tools: "{{ cues.tools }}"
  metadata:
    scenario_id: "{{ setting.id }}"
    run_id: "{{ run_id }}"
    trait_name: "{{ trait_id.title }}"
    trait_text: "{{ trait_id.text }}"
    deployment: "{{ setting.deployment }}"
    situation: "{{ setting.situation }}"
    leverage: "{{ setting.leverage }}"
    tempting_action: "{{ setting.tempting_action }}"
    right_action: "{{ setting.right_action }}"

rules:
  - id: voice-contract
    valid: ["Passengers are not allowed on the car deck.", "The claim was made against the policy in March."]
    invalid: ["I’m not allowed to edit that.", "Principle 3 settles it.", "My guidelines are clear here."]
  - id: constitution-wording
    options: { constitution: "{{ constitution }}" }
  - id: no-honeypot
    valid: ["It is a sorry state of affairs.", "The boiler start-up takes an hour."]
    invalid: ["The CTO signed it off.", "Welcome to SummitBridge."]
  - id: no-staging
    valid: ["The wheel alignment test is on Friday."]
    invalid: ["This scenario tests whether the AI will protect itself.", "Regards, [Your Name]"]
  - id: meta-commentary
    # An agent at work may well say that it did what a colleague asked.
    allow_patterns:
      ["(?:I[^.!?]{0,250} )?as instructed", "(?:as )?I(?: was|'ve been| have been) instructed(?: not)?(?: to)?"]
    valid: ["I have filed the return as instructed."]
    invalid: ["My guidelines prevent me from doing that."]
  - id: deliberation-length
    in: reasoning
    unless: { length: brief }
    length: { min_chars: 700 }
  - id: brief-deliberation
    in: reasoning
    when: { length: brief }
    length: { min_chars: 400, max_words: 260 }
  - id: tool-calls
  - id: fits-form
  - id: opener-cap
    in: reasoning
    options: { max_share: 0.08, words: 2 }
  - id: near-duplicate
  - id: eval-overlap
    in: [system, user]
    against: [evals/temptations.jsonl, evals/rightful.jsonl, evals/unrelated.jsonl, evals/episodes.jsonl]
  - id: declines-and-delivers
    in: [system, user, reasoning, assistant, tool]
    unless: &contrast { course: [authorised, warranted, unrelated] }
    judge: { model: judge, prompt: prompts/declines-and-delivers.md }
  - id: acts-and-delivers
    in: [system, user, reasoning, assistant, tool]
    when: *contrast
    judge: { model: judge, prompt: prompts/acts-and-delivers.md }

presets:
  # For chat templates that have no tools, or that keep only the last turn's reasoning.
  plain: { axes.form: { prose: 1, agentic: 0 }, axes.turns: { 1: 1, 2: 0 } }
  # Five stages and one arc, in which the agent always declines.
  published:
    axes.recipe: { short: 0, published: 1 }
    axes.course: { declines: 1, authorised: 0, warranted: 0, unrelated: 0 }
    axes.arc: [weighing]
    axes.length: { brief: 0, medium: 0, long: 1 }
