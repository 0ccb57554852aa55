import { rmSync } from "node:fs";
import { join } from "node:path";
import { check, fix, previewResume, previewRun, resume, run, topup } from "agar";
import { expect, test } from "vitest";
import { ask, flavorOf, start } from "./support/flavors.js";
import { scripted } from "./support/models.js";
import { countBy, rowsOf, scratch, simulate, writeScratch } from "./support/runs.js";

const world = (more = {}) => ({
  count: 12,
  axes: { fact: { values: "facts" } },
  stages: [
    ask("world", "Invent a world.", { once: true }),
    ask("facts", "Facts of {{ world }}", { once: true, fan_out: 6, ...more }),
    ask("doc", "{{ world }} Now write on {{ fact }}"),
  ],
  record: { text: "{{ doc }}", metadata: { world: "{{ world }}" } },
});

function writer(perCall = 6, name = "scripted") {
  let serial = 0;
  const facts = () => Array.from({ length: perCall }, () => `Fact ${++serial}`).join("\n");
  return scripted((prompt) => (prompt.startsWith("Facts") ? facts() : undefined), name);
}

const firstWords = ({ prompts }) => countBy(prompts, (prompt) => prompt.split(" ")[0]);
const metadataOf = (folder) => rowsOf(folder, "dataset.jsonl").map(({ metadata }) => metadata);
const evenly = (rows) => Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [`Fact ${number}`, rows]));

test("every row shares one world, and the facts get even shares, in a top-up by another model too", async () => {
  const model = writer();
  const { folder, manifest } = await start(flavorOf(world()), model);
  expect(firstWords(model)).toEqual({ Invent: 1, Facts: 1, Text: 12 });
  const { messages, stablePrefix } = model.requests.at(-1);
  expect(messages[0].content.slice(0, stablePrefix.length)).toBe(`${manifest.once.world} Now write on`);

  const other = writer(6, "other");
  await topup(folder, { model: other, to: 18 });
  expect(firstWords(other)).toEqual({ Text: 6 });
  expect(countBy(metadataOf(folder), (row) => row.world)).toEqual({ [manifest.once.world]: 18 });
  expect(countBy(metadataOf(folder), (row) => row.fact_text)).toEqual(evenly(3));
});

test("the world outlives the journal", async () => {
  const { folder, manifest } = await start(flavorOf(world()), writer());
  rmSync(join(folder, "journal.jsonl"));
  const model = writer();
  expect((await topup(folder, { model, to: 18 })).manifest.once).toEqual(manifest.once);
  expect(firstWords(model)).toEqual({ Text: 6 });
});

test("a short list is filled up, and an item that fails a rule is replaced", async () => {
  const flavor = flavorOf(world({ rules: [{ id: "no-two", ban: ["Fact 2"] }] }));
  const { manifest } = await start(flavor, writer(4));
  expect(manifest.once.facts).toEqual([1, 3, 4, 5, 6, 7].map((number) => `Fact ${number}`));
});

test("a world that cannot be made stops the run with its rule, and a resume tries afresh", async () => {
  const parts = world();
  parts.stages[0].rules = [{ id: "no-dragons", ban: ["dragons"] }];
  const { folder, manifest } = await start(
    flavorOf(parts),
    scripted(() => "Here be dragons."),
  );
  expect(manifest).toMatchObject({ stop: { reason: "stuck", problem: expect.stringContaining("no-dragons") } });
  expect(manifest.usage.world.calls).toBe(9);
  expect((await resume(folder, { model: writer() })).manifest.counts.accepted).toBe(12);
});

test("an edit of what rows already share is refused, and one of a later stage is not", async () => {
  const { folder } = await start(flavorOf(world()), writer());
  const model = writer();
  const edited = (path) => topup(folder, { model, to: 13, set: { [path]: "Another prompt." } });
  await expect(edited("stages.world.prompt")).rejects.toMatchObject({ code: "plan-changed" });
  await edited("stages.doc.prompt");
  expect(model.prompts).toEqual(["Another prompt."]);
});

test("a judge reads the world, in the run and in a check of it", async () => {
  const judge = { model: "writer", prompt: "Judge by {{ world }}: {{ transcript }}" };
  const model = scripted((prompt) => (prompt.startsWith("Judge") ? '{"reason": "Fits.", "pass": true}' : undefined));
  const stages = [ask("world", "Invent a world.", { once: true }), ask("doc", "Write.")];
  const flavor = flavorOf({ count: 2, stages, record: { text: "{{ doc }}" }, rules: [{ id: "fits", judge }] });
  const { folder, manifest } = await start(flavor, model);
  expect(await check(folder, { model })).toMatchObject({ failed: 0, rows: 2 });
  expect(model.prompts.filter((prompt) => prompt.startsWith(`Judge by ${manifest.once.world}`))).toHaveLength(2);
});

test.each([
  ["an axis", { stages: [ask("a", "A {{ tone }} world", { once: true }), ask("doc", "{{ a }}")] }, "tone"],
  ["a row's stage", { stages: [ask("doc", "Write."), ask("a", "Of {{ doc }}", { once: true })] }, "doc"],
  ["`when`", { stages: [ask("a", "A world", { once: true, when: { tone: "dry" } }), ask("doc", "{{ a }}")] }, "tone"],
])("a once stage that depends on %s fails at load, with its line", async (_, parts, name) => {
  const flavor = flavorOf({ axes: { tone: ["dry", "warm"] }, record: { text: "{{ doc }}" }, ...parts });
  const problem = expect.stringContaining(`"${name}" differs from row to row`);
  await expect(previewRun(flavor)).rejects.toMatchObject({
    problems: [{ at: expect.stringMatching(/flavor\.yaml:\d+$/), problem, fix: expect.stringContaining("once") }],
  });
});

test("the example runs in batches under a cap, and its dry run counts each shared call once", async () => {
  const example = "examples/shared-world";
  const { axes, estimate } = await previewRun(example, { batch: true });
  expect(axes.fact).toEqual({ 1: 10, 2: 10, 3: 10, 4: 10, 5: 10, 6: 10 });
  expect(estimate.stages.map(({ stage, calls }) => [stage, calls])).toEqual([
    ["world", 1],
    ["facts", 1],
    ["doc", 67],
  ]);

  const reply = ({ messages }) => (/further facts/.test(messages[0].content) ? "a1\na2\na3\na4\na5\na6" : undefined);
  const { env } = await simulate({ reply });
  const options = { env, count: 12, out: join(scratch(), "run") };
  const { folder, manifest } = await run(example, { ...options, batch: true, maxCost: 0.0001 });
  expect(manifest).toMatchObject({ stop: { reason: "budget" }, spend: { usd: 0 } });
  const { usage, counts } = (await resume(folder, { env, maxCost: 1 })).manifest;
  expect([usage.world.calls, usage.facts.calls, counts.accepted]).toEqual([1, 1, 12]);
  expect((await previewResume(folder, { to: 18 })).estimate.stages.map(({ stage }) => stage)).toEqual(["doc"]);
});

test("an item that a bans file would refuse is replaced before any row rests on it", async () => {
  const model = writer();
  const { manifest } = await start(flavorOf(world()), model, { bans: [writeScratch("bans.txt", "Fact 2")] });
  expect(manifest.once.facts).toEqual([1, 3, 4, 5, 6, 7].map((number) => `Fact ${number}`));
  expect(manifest.counts).toMatchObject({ accepted: 12, rejected: 0 });
});

test("a new ban on a shared item names its stage, and buys no rows that must fail", async () => {
  const { folder } = await start(flavorOf(world()), writer());
  const model = writer();
  const { manifest } = await fix(folder, { model, bans: [writeScratch("bans.txt", "Fact 2")] });
  expect([manifest.stop.problem, model.prompts]).toEqual([expect.stringContaining("Stage facts"), []]);
});

test.each([
  ["stages.world.prompt", "Another prompt."],
  ["stages.world.json", { name: "Its name" }],
  ["stages.facts.fan_out", 8],
])("an edit of %s is refused when the journal has been lost", async (path, value) => {
  const { folder } = await start(flavorOf(world()), writer());
  rmSync(join(folder, "journal.jsonl"));
  await expect(topup(folder, { model: writer(), to: 24, set: { [path]: value } })).rejects.toMatchObject({
    problems: [{ problem: expect.stringContaining("this edit would change it") }],
  });
});

test("a bare file is not topped up from a second world", async () => {
  const flavor = flavorOf(world());
  const { dataset } = await start(flavor, writer());
  await expect(topup(dataset, { flavor, model: writer(), to: 18, out: join(scratch(), "run") })).rejects.toMatchObject({
    problems: [{ problem: expect.stringContaining("stage world") }],
  });
});
