import { topup } from "agar";
import { expect, test } from "vitest";
import { ask, flavorOf, start } from "./support/flavors.js";
import { scripted } from "./support/models.js";
import { rowsOf } from "./support/runs.js";

function ideas(count, more = {}) {
  const stages = [ask("idea", "List {{ fan_out }} ideas.", { fan_out: 5, ...more })];
  return flavorOf({ count, stages, record: { text: "{{ idea }}" } });
}

function lister(padding = "") {
  let serial = 0;
  return scripted(() => Array.from({ length: 5 }, () => `Idea ${++serial}.${padding}`).join("\n"));
}

const shown = (prompt) => prompt.match(/^- Idea \d+/gm) ?? [];

test("later calls are shown earlier items, after the part that a service caches", async () => {
  const model = lister();
  await start(ideas(30), model);
  expect(model.prompts.map((prompt) => shown(prompt).length)).toEqual([0, 5, 5, 5, 20, 20]);
  expect(new Set(model.prompts).size).toBe(6);
  for (const { messages, stablePrefix } of model.requests) {
    expect(messages[0].content.slice(0, stablePrefix.length)).toBe("List");
    expect(messages[0].content).toMatch(/^List 5 ideas\./);
  }
});

test("the list is bounded however many and long the items are", async () => {
  const model = lister(" And so on.".repeat(100));
  await start(ideas(200), model);
  expect(shown(model.prompts.at(-1)).length).toBeGreaterThan(25);
  expect(Math.max(...model.prompts.map(({ length }) => length))).toBeLessThan(6500);
});

test("a top-up buys no call again, even if it was made without a list", async () => {
  const model = lister();
  const { folder } = await start(ideas(18, { avoid: false }), model);
  expect(model.prompts).toEqual(Array(4).fill("List 5 ideas."));
  const { manifest } = await topup(folder, { model, to: 25, set: { "stages.idea.avoid": true } });
  expect(manifest.counts.accepted).toBe(25);
  expect(model.prompts.slice(4).map((prompt) => shown(prompt).length)).toEqual([20]);
});

test("--reuse takes no item that was written for another `vary` list", async () => {
  const about = (topics) =>
    flavorOf({
      count: 1,
      vars: { topics },
      stages: [ask("idea", "List ideas on {{ topic }}", { fan_out: 2, vary: { topic: "topics" } })],
      record: { text: "{{ idea }}" },
    });
  const model = scripted((prompt) => `An idea on ${prompt.split(" ").at(-1)}`);
  const { folder: reuse } = await start(about(["moths"]), model);
  const { folder } = await start(about(["kelp"]), model, { reuse });
  expect(rowsOf(folder, "dataset.jsonl")).toMatchObject([{ text: "An idea on kelp" }]);
});
