import { readFileSync } from "node:fs";
import { previewRun, topup } from "agar";
import { expect, test } from "vitest";
import { flavorOf, start } from "./support/flavors.js";
import { scripted } from "./support/models.js";
import { rowsOf } from "./support/runs.js";

const MODULE = readFileSync("examples/own-kind/module.ts", "utf8");

function relay(more = {}) {
  const stages = [{ name: "doc", kind: "relay", laps: 3, model: "writer", prompt: "Improve {{ draft }}", ...more }];
  const parts = { count: 9, module: "module.ts", stages, record: { text: "{{ doc }}" } };
  return flavorOf({ ...parts, rules: [{ id: "no-spam", ban: ["spam"] }] }, { "module.ts": MODULE });
}

test("a module's own kind is estimated, linted and resumed, though it gives only its run", async () => {
  expect((await previewRun(relay())).estimate.stages).toMatchObject([{ stage: "doc", calls: 30 }]);
  let calls = 0;
  const model = scripted(() => (++calls === 3 ? "Just spam." : undefined));
  const { folder, manifest } = await start(relay(), model, { count: 1 });
  expect(manifest.counts).toMatchObject({ accepted: 1, rejected: 1 });
  await topup(folder, { model, to: 2 });
  expect([calls, rowsOf(folder, "dataset.jsonl").length]).toEqual([9, 2]);
});

test.each([
  [{ lapz: 2 }, 'Did you mean "laps"?'],
  [{ kind: "relya" }, 'Did you mean "relay"?'],
  [{ prompt: "Improve {{ darft }}" }, 'Did you mean "draft"?'],
])("its keys and templates are checked at load: %o", async (more, fix) => {
  await expect(previewRun(relay(more))).rejects.toMatchObject({
    problems: [{ at: expect.stringMatching(/flavor\.yaml:\d+$/), fix }],
  });
});
