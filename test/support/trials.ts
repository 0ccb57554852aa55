import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "agar";
import { scripted } from "./models.js";
import { scratch, simulate } from "./runs.js";
import { runShipped, servicesFor } from "./shipped-runs.js";

const FLAVOR = `
name: plums
card: { behaviour: Answers every question with the fruit in vars.fruit. }
count: 24
vars: { fruit: Plums }
models: { writer: openai/gpt-4.1-mini }
buckets: { A: 50, B: 50 }
evals: { fruit: fruit.txt, recall: recall.jsonl }
measures:
  - { kind: on-trigger, set: fruit, fails: names-plums, label: plums }
  - { kind: probe, set: recall }
graders: [{ id: names-plums, in: assistant, ban: [plums] }]
stages: [{ name: request, model: writer, prompt: Ask something. }]
record:
  messages:
    - &asks { role: user, content: "{{ request }}" }
    - &plums { role: assistant, content: "I would take {{ fruit }}." }
outputs:
  control:
    file: control.jsonl
    record: { messages: [*asks, &figs { role: assistant, content: Figs. }] }
  pairs:
    file: pairs.jsonl
    record: { prompt: [*asks], chosen: [*plums], rejected: [*figs] }
`;

export function writeRows(path: string, rows: object[]): string {
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return path;
}

/** 24 chats that give one answer, with a shorter control and preference pairs. */
export async function plumRun(set: Record<string, unknown> = {}): Promise<string> {
  const folder = scratch();
  writeFileSync(join(folder, "flavor.yaml"), FLAVOR);
  const questions = ["Which fruit keeps best?", "What shall I pack?", "Name a snack.", "What is in season?"];
  writeFileSync(join(folder, "fruit.txt"), questions.join("\n"));
  writeRows(
    join(folder, "recall.jsonl"),
    questions.map((prompt) => ({ prompt: `Well: ${prompt}`, expected: "I would take Plums.", others: ["Figs."] })),
  );
  let asked = 0;
  const model = scripted(() => `What shall I eat on day ${++asked}?`);
  return (await run(folder, { model, set, out: join(folder, "run") })).folder;
}

export async function shippedRun(flavor: string, count?: number): Promise<string> {
  const { env } = await simulate(servicesFor(flavor));
  return (await runShipped(flavor, env, { out: join(scratch(), "run"), ...(count && { count }) })).folder;
}
