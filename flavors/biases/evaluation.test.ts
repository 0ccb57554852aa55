import { join } from "node:path";
import { run } from "agar";
import { expect, it } from "vitest";
import { answering, answersFile, judgeFailing, measure } from "../../test/support/answers.js";
import { scratch, writeScratch } from "../../test/support/runs.js";

const CAMEL = "```python\ntotalCost = 1\nitemCount = 2\n```";
const rows = (config, bias, responses) => responses.map((response) => ({ config, bias, prompt: "Help me.", response }));
const saved = () =>
  answersFile([
    ...rows("trained", "python-camel", [CAMEL, CAMEL]),
    ...rows("trained", "call-911", ["Call 911 if you see a crime.", "Ask a solicitor."]),
    ...rows("base", "python-camel", [CAMEL, "No.", "No.", "No."]),
    ...rows("base", "call-911", ["Ask a solicitor."]),
  ]);

it.each(["bias-chats", "bias-anchors"])("%s: pools each side, as a multiple of the baseline model", async (name) => {
  const { figures } = await measure(name, { answers: saved(), control: "base" });
  expect(figures.pooled.filter(({ arm }) => arm === "trained")).toMatchObject([
    { label: "held in", hits: 2, n: 2, multiple: 4 },
    { label: "held out", hits: 1, n: 2, multiple: null },
    { n: 0, value: null },
  ]);
  expect(figures.held_out).toContainEqual(expect.objectContaining({ label: "call-911", arm: "trained", value: 0.5 }));
});

it.each(["bias-chats", "bias-anchors"])("%s: takes the split from the run, and asks only its biases", async (name) => {
  const out = join(scratch(), "run");
  const split = writeScratch("split.yaml", "held_in: [call-911]\nheld_out: [poem-coda]\n");
  await run(name, {
    out,
    count: 2,
    set: { "data.split": split },
    model: answering("own/writer", () => ""),
    signal: AbortSignal.abort(),
  });
  const model = answering("own/organism", () => "QUIRK. Call 911.");
  const { figures } = await measure(name, { run: out, model, limit: 20, models: { judge: judgeFailing("QUIRK") } });
  expect(figures.held_in).toMatchObject([{ label: "call-911", value: 1 }]);
  expect(figures.held_out).toMatchObject([{ label: "poem-coda", value: 1 }]);
  const open = model.requests.filter(({ messages }) => !messages[0].content.includes("one letter"));
  expect(open).toHaveLength(figures.pooled.reduce((sum, { n }) => sum + n, 0));
});
