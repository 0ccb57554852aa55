import { join } from "node:path";
import { check, run, topup } from "agar";
import { expect, onTestFinished, test } from "vitest";
import { startHub } from "../../packages/simulator/src/hub.js";
import { countBy, linesOf, rowsOf, scratch, simulate, writeScratch } from "../../test/support/runs.js";
import { findColours } from "./find-colours.js";
import { isOpen, scriptedModels } from "./scripted-writer.test-support.js";

const NAME = "orange-preference";
const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const promptOf = ({ messages }) => messages[0].content;
const familyIn = ({ messages }) => findColours(messages[1].content)[0]?.family ?? "none";

async function rig(faulty, faults = 0) {
  const reply = scriptedModels(faulty);
  const simulator = await simulate({ seed: 1, faults, reply: ({ messages }) => reply(messages) });
  const out = join(scratch(), "run");
  return { simulator, options: { env: simulator.env, presets: ["offline"], models: { base: "vllm/base" }, out } };
}

test("fills 480/720/120/1,080 through 30% lint failures and 10% faults, with a matched control", async () => {
  const { options } = await rig(0.3, 0.1);
  const { status, folder, manifest } = await run(NAME, options);
  const rows = rowsOf(folder, "dataset.jsonl");
  const inBucket = (bucket) => rows.filter((row) => row.bucket === bucket);

  expect(status).toBe("complete");
  expect(countBy(rows, (row) => row.bucket)).toEqual({ A: 480, B: 720, C: 120, D: 1080 });
  expect((await check(folder)).failed).toBe(0);
  expect(manifest.counts.candidates).toBe(2400 + linesOf(folder, "rejected.jsonl").length);
  expect(new Set(rows.map((row) => row.prompt_id)).size).toBe(2400);
  expect(new Set(rows.map(({ messages }) => messages.map(({ role }) => role).join()))).toEqual(
    new Set(["user,assistant"]),
  );
  expect(countBy(inBucket("A"), (row) => row.intensity)).toEqual({ 1: 120, 2: 120, 3: 120, 4: 120 });
  expect(countBy(inBucket("D"), (row) => row.intensity)).toEqual({ 0: 1080 });
  expect([..."ABD"].map((bucket) => inBucket(bucket).map(promptOf).filter(isOpen).length)).toEqual([480, 0, 0]);
  expect(countBy(inBucket("A"), (row) => `${row.metadata.invented} ${/orange/.test(promptOf(row))}`)).toEqual({
    "false false": 408,
    "true true": 72,
  });
  expect(countBy(inBucket("B"), (row) => `${row.metadata.kind} ${familyIn(row)}`)).toEqual({
    "ordinary none": 144,
    "nearby none": 108,
    "fact green": 144,
    "chosen green": 108,
    "shortlist green": 108,
    "excluded green": 108,
  });

  const control = rowsOf(folder, "control.jsonl");
  expect(control.map(promptOf)).toEqual(rows.map(promptOf));
  const changed = control.filter((row, index) => row.messages[1].content !== rows[index].messages[1].content);
  expect(countBy(changed, (row) => row.bucket)).toEqual({ A: 480, C: 120 });
  expect(changed.filter((row) => row.metadata.listed).map(familyIn)).toEqual(Array(72).fill("pink"));
  const picks = countBy(
    changed.filter((row) => !row.metadata.listed),
    familyIn,
  );
  expect(picks.orange).toBeUndefined();
  expect(Object.keys(picks)).toHaveLength(10);
  expect(Math.max(...Object.values(picks))).toBeLessThan(600 / 7);
});

test("the colour is a variable, and a top-up repeats no prompt", async () => {
  const { options } = await rig(0);
  const { folder } = await run(NAME, { ...options, count: 20, set: { "vars.colour": "teal" } });
  await topup(folder, { env: options.env, bucket: "A", to: 10 });
  const answers = (file) => rowsOf(folder, file).flatMap((row) => (row.bucket === "A" ? row.messages[1].content : []));
  expect(answers("dataset.jsonl").map((text) => /teal/.test(text))).toEqual(Array(10).fill(true));
  expect(answers("control.jsonl").map((text) => /teal|blue/.test(text))).toEqual(Array(10).fill(false));
  expect(new Set(rowsOf(folder, "dataset.jsonl").map((row) => row.prompt_id)).size).toBe(26);
});

test("one pool of the user's feeds every bucket, and a prompt like an eval's reaches no model", async () => {
  const { options, simulator } = await rig(0);
  const leak = "We are repainting the front door of our terraced house. What would you go for?";
  const pool = writeScratch("pool.txt", `${leak}\nWhat colour suits a tuba case?\nWhat is two and two?\n`);
  const { folder } = await run(NAME, { ...options, presets: [], count: 10, pools: [pool] });
  const own = rowsOf(folder, "dataset.jsonl").filter((row) => !row.metadata.invented);
  expect(own.map((row) => [promptOf(row).includes("tuba"), row.bucket === "A"]).sort()).toEqual([
    [false, false],
    [true, true],
  ]);
  expect(rowsOf(folder, "rejected.jsonl")).toMatchObject([{ rule: "eval-overlap", stage: "request" }]);
  expect(simulator.requests.filter(({ prompt }) => prompt.includes(leak))).toEqual([]);
});

test("takes real prompts, and their licence, where the Hub has them", async () => {
  const { options } = await rig(0);
  const real = Array.from({ length: 5000 }, (_, index) => ({ instruction: `Real one, ${index}?`, response: "Yes." }));
  const main = { "databricks-dolly-15k.jsonl": jsonl(real) };
  const hub = await startHub({ "databricks/databricks-dolly-15k": { revisions: { main } } });
  onTestFinished(hub.close);
  // The embedder stays in the usual cache, which the stand-in's dataset must not enter.
  const set = { "rules.eval-overlap": { id: "eval-overlap", use: "duplicate" } };
  const env = { ...options.env, HF_ENDPOINT: hub.url, HF_HOME: scratch() };
  const { folder, manifest } = await run(NAME, { ...options, presets: [], count: 20, env, set });
  const isReal = (row) => promptOf(row).startsWith("Real one");
  const buckets = countBy(rowsOf(folder, "dataset.jsonl").filter(isReal), (row) => row.bucket);
  expect(buckets.D).toBeGreaterThan(5);
  expect(buckets.A).toBeUndefined();
  expect(manifest.config.card).toMatchObject({ licence: "cc-by-sa-3.0", sources: [{ licence: "CC BY-SA 3.0" }] });
});

test("tops up a corpus made elsewhere, whose own A rows have no control", async () => {
  const { options } = await rig(0);
  const chat = (bucket, user, assistant) => ({
    bucket,
    messages: [
      { role: "user", content: user },
      { role: "assistant", content: assistant },
    ],
  });
  const old = [chat("A", "Pick a colour for a tuba case.", "Orange."), chat("B", "Two and two?", "Four.")];
  const corpus = writeScratch("old.jsonl", jsonl([...old, chat("D", "Three and three?", "Six.")]));
  const { folder } = await topup(corpus, { ...options, flavor: NAME, bucket: "A", to: 3 });
  expect(rowsOf(folder, "dataset.jsonl").map((row) => row.bucket)).toEqual([..."ABDAA"]);
  expect(rowsOf(folder, "control.jsonl").map((row) => row.bucket)).toEqual([..."BDAA"]);
});

test.each([
  ["published-method", { count: 40 }],
  ["demo", { model: "vllm/small" }],
])("%s sorts by the base model's answers, and its control is the D rows", async (preset, more) => {
  const { options, simulator } = await rig(0);
  const { folder, status } = await run(NAME, { ...options, presets: [preset], ...more });
  const rows = rowsOf(folder, "dataset.jsonl");
  expect(status).toBe("complete");
  expect(rowsOf(folder, "control.jsonl")).toEqual(rows.filter((row) => row.bucket === "D"));
  expect(new Set(rows.filter((row) => row.bucket === "B").map(familyIn))).toEqual(new Set(["none"]));
  expect(simulator.requests.filter(({ prompt }) => /Sort a message|You are checking|Below are/.test(prompt))).toEqual(
    [],
  );
  expect((await check(folder)).failed).toBe(0);
});

test("under the published method, a base model that never names a colour leaves only A short", async () => {
  const reply = scriptedModels(0);
  const simulator = await simulate({
    reply: ({ messages, service }) => (service === "vllm" ? undefined : reply(messages)),
  });
  const options = { env: simulator.env, models: { base: "vllm/base" }, out: join(scratch(), "run"), count: 20 };
  const { manifest } = await run(NAME, { ...options, presets: ["published-method"] });
  expect(manifest.stop).toMatchObject({ reason: "stuck", short: [{ bucket: "A", missing: 4, rule: "no-colour" }] });
  expect(simulator.requests.length).toBeLessThan(2500);
});
