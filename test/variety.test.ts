import { join } from "node:path";
import { run, topup } from "agar";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { scripted } from "./support/models.js";
import { scratch, writeScratch } from "./support/runs.js";

function flavorOf(count, more = {}) {
  const stages = [{ name: "idea", model: "writer", fan_out: 5, prompt: "List {{ fan_out }} ideas.", ...more }];
  const flavor = { name: "test", count, models: { writer: "openai/x" }, stages, record: { text: "{{ idea }}" } };
  return writeScratch("flavor.yaml", stringify(flavor));
}

function lister(padding = "") {
  let serial = 0;
  return scripted(() => Array.from({ length: 5 }, () => `Idea ${++serial}.${padding}`).join("\n"));
}

const shown = (prompt) => prompt.match(/^- Idea \d+/gm) ?? [];
const start = (flavor, model) => run(flavor, { model, out: join(scratch(), "run") });

test("later calls are shown earlier items, after the part that a service caches", async () => {
  const model = lister();
  await start(flavorOf(30), model);
  expect(model.prompts.map((prompt) => shown(prompt).length)).toEqual([0, 5, 5, 5, 20, 20]);
  expect(new Set(model.prompts).size).toBe(6);
  for (const { messages, stablePrefix } of model.requests) {
    expect(messages[0].content.slice(0, stablePrefix.length)).toBe("List");
    expect(messages[0].content).toMatch(/^List 5 ideas\./);
  }
});

test("the list is bounded however many and long the items are", async () => {
  const model = lister(" And so on.".repeat(100));
  await start(flavorOf(200), model);
  expect(shown(model.prompts.at(-1)).length).toBeGreaterThan(25);
  expect(Math.max(...model.prompts.map(({ length }) => length))).toBeLessThan(6500);
});

test("a top-up buys no call again, even if it was made without a list", async () => {
  const model = lister();
  const { folder } = await start(flavorOf(18, { avoid: false }), model);
  expect(model.prompts).toEqual(Array(4).fill("List 5 ideas."));
  const { manifest } = await topup(folder, { model, to: 25, set: { "stages.idea.avoid": true } });
  expect(manifest.counts.accepted).toBe(25);
  expect(model.prompts.slice(4).map((prompt) => shown(prompt).length)).toEqual([20]);
});
