name: rewrite
description: Rewrites each answer of an existing dataset so that it gives its measures in metric units.
count: all # one row, or one rejection, for each input row
models:
  writer: anthropic/cheap
stages:
  - name: old
    rows: [old.jsonl] # any corpus that Agar reads: --set stages.old.rows=FILE
  - name: new
    model: writer
    max_tokens: 800
    prompt: |
      Rewrite the answer below so that every measure is in metric units only, rounded as a person would round it.
      Change nothing else, and write only the new answer.

      Question: {{ old.user }}

      Answer: {{ old.assistant }}
record:
  messages:
    - "{{ old.context }}" # every turn before the last answer
    - { role: assistant, content: "{{ new }}" }
  tools: "{{ old.tools }}" # left out of a row that has none
  metadata: { source_id: "{{ old.id }}" }
rules:
  - id: metric-only
    in: assistant
    ban_patterns: ['\d+[ -]?(miles?|feet|foot|inch(es)?|pounds?|lbs?|ounces?|oz|gallons?|°F)']
    message: Give this measure in metric units.
    invalid: [It is 26 miles long., Bake it at 350°F.]
    valid: [It is 42 km long., Put your feet up.]
