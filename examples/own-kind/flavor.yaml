name: own-kind
description: Short notes, each improved over three laps by a kind of stage that the module defines.
count: 12
models:
  writer: openai/cheap
module: module.ts
axes:
  topic: [tides, bread, bicycles]
stages:
  - name: note
    kind: relay
    laps: 3
    model: writer
    prompt: "Write a short note about {{ topic }}.{% if draft != '' %} Improve on this draft: {{ draft }}{% endif %}"
record:
  text: "{{ note }}"
