import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { takeQuotes } from "@agar/core/store/journal-quotes.js";
import { check, fix, publish, report, resume, run, status, topup } from "agar";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { contentsOf, damages } from "./support/damage.js";
import { scripted } from "./support/models.js";
import { copyOf, linesOf, rowsOf, scratch, writeScratch } from "./support/runs.js";

vi.mock("@agar/core/store/journal-quotes.js", { spy: true });

const SNAPSHOTS = ["stage_1_idea.jsonl", "stage_2_draft.jsonl"];
const DRAFTS = "stage_2_draft.jsonl";

/** Twelve rows make a large run, and 21 fill a block of the journal. */
const FLAVOR = {
  name: "packed",
  count: 12,
  card: { behaviour: "None." },
  models: { writer: "openai/gpt-4.1-mini" },
  stages: [
    { name: "idea", model: "writer", fan_out: 5, prompt: "IDEAS {{ fan_out }}" },
    {
      name: "draft",
      model: "writer",
      prompt: `{{ idea }} ${"padding ".repeat(100_000)}`,
      rules: [{ id: "no-zebra", ban: ["zebra"] }],
    },
  ],
  record: { text: "{{ draft }}" },
};

async function packedRun(count = FLAVOR.count) {
  const warnings = [];
  const model = scripted((prompt) =>
    prompt.startsWith("IDEAS") ? [1, 2, 3, 4, 5].map((n) => `Idea ${model.prompts.length}.${n}`).join("\n") : undefined,
  );
  const options = { model, onProgress: ({ type, message }) => type === "warning" && warnings.push(message) };
  return { ...(await run(FLAVOR, { ...options, count, out: join(scratch(), "run") })), model, options, warnings };
}

const unzipped = (folder, name) => gunzipSync(readFileSync(join(folder, `${name}.gz`))).toString();
const idsIn = (text) => text.split("\n").flatMap((line) => (line ? JSON.parse(line).id : []));
const snapshotsIn = (folder) => readdirSync(folder).filter((name) => name.includes("stage_"));
const traced = (folder) => idsIn(unzipped(folder, DRAFTS)).sort();
const rowIds = (folder) => rowsOf(folder, "dataset.jsonl").map(({ id }) => id);

test.each([12, 27])("a run of %i rows is compressed, and a top-up adds to it from the spare items", async (count) => {
  const { folder, manifest, model, options, warnings } = await packedRun(count);
  expect(manifest.stages.map(({ file }) => file)).toEqual(SNAPSHOTS.map((name) => `${name}.gz`));
  expect(statSync(join(folder, "journal.jsonl")).size).toBeLessThan(100_000);
  expect(JSON.parse(linesOf(folder, "journal.jsonl")[0])).toMatchObject({ type: "run", format: 2 });
  const [first] = unzipped(folder, DRAFTS).split("\n");
  expect(model.prompts).toContain(JSON.parse(first).prompt[0].content);

  const calls = model.prompts.length;
  for (const to of [count + 1, count + 3]) await topup(folder, { ...options, to });
  expect([model.prompts.length - calls, warnings]).toEqual([3, []]);
  expect(snapshotsIn(folder)).toEqual(SNAPSHOTS.map((name) => `${name}.gz`));
  expect(traced(folder)).toEqual(rowIds(folder));
});

test("a block that would not read back never replaces the journal's lines", async () => {
  vi.mocked(takeQuotes).mockImplementationOnce((bytes) => ({ quotes: [[], [], []], rest: bytes.subarray(1) }));
  const { folder, warnings } = await packedRun();
  expect(warnings).toEqual([expect.stringContaining("stays uncompressed")]);
  expect(rowsOf(folder, "journal.jsonl").filter(({ type }) => type === "accept")).toHaveLength(12);
});

test("every job reads it", async () => {
  const { folder, model, options } = await packedRun();
  expect(await check(folder)).toMatchObject({ ok: true, passed: 12 });
  const page = join(scratch(), "report.html");
  await report(folder, { out: page, embed: false });
  const out = join(scratch(), "hub");
  await publish(folder, { out });
  expect(rowsOf(out, "snapshots", DRAFTS)).toHaveLength(12);

  const calls = model.prompts.length;
  const again = await run(FLAVOR, { model, reuse: folder, out: join(scratch(), "again") });
  expect([linesOf(again.dataset), model.prompts.length]).toEqual([linesOf(folder, "dataset.jsonl"), calls]);
  const [{ text }] = rowsOf(folder, "dataset.jsonl");
  await fix(folder, { ...options, bans: [writeScratch("bans.txt", text)] });
  expect(traced(folder)).toEqual([...rowIds(folder), "s000001-c1"].sort());
});

test.each([
  ["its state is lost", (folder) => rmSync(join(folder, ".state"))],
  ["a snapshot is deleted", (folder) => rmSync(join(folder, `${DRAFTS}.gz`))],
  ["the dataset is deleted", (folder) => rmSync(join(folder, "dataset.jsonl"))],
  ["an unzipped copy is beside a snapshot", (folder) => writeFileSync(join(folder, DRAFTS), unzipped(folder, DRAFTS))],
  [
    "a kill left the newest lines in both files",
    (folder) => writeFileSync(join(folder, DRAFTS), unzipped(folder, DRAFTS).split("\n").slice(-3).join("\n")),
  ],
])("nothing is lost, doubled or remarked on when %s", async (_, harm) => {
  const { folder, options, warnings } = await packedRun();
  harm(folder);
  await topup(folder, { ...options, to: 13 });
  expect([traced(folder), warnings, existsSync(join(folder, "revisions"))]).toEqual([rowIds(folder), [], false]);
  expect(snapshotsIn(folder)).toHaveLength(2);
});

test.each([
  ["edited", (bytes) => gzipSync(gunzipSync(bytes).toString().replace("Text", "Mine"))],
  ["cut short", (bytes) => bytes.subarray(0, -20)],
  ["followed by stray bytes", (bytes) => Buffer.concat([bytes, Buffer.alloc(9)])],
])("a snapshot that is %s is kept, and written again", async (_, harm) => {
  const { folder, options, warnings } = await packedRun();
  const path = join(folder, `${DRAFTS}.gz`);
  writeFileSync(path, harm(readFileSync(path)));
  const harmed = readFileSync(path, "utf8");
  await topup(folder, { ...options, to: 13 });
  expect([traced(folder), warnings.length]).toEqual([rowIds(folder), 1]);
  expect(Object.values(contentsOf(join(folder, "revisions")))).toEqual([harmed]);
});

test("a top-up of it that is killed goes on, and buys nothing again", async () => {
  const { folder, model } = await packedRun();
  let killed: string;
  const onProgress = ({ type }) => {
    if (type === "accepted") killed ??= copyOf(folder);
  };
  await topup(folder, { model, to: 14, onProgress });
  const calls = model.prompts.length;
  await resume(killed, { model });
  expect(linesOf(killed, "dataset.jsonl")).toEqual(linesOf(folder, "dataset.jsonl"));
  expect([traced(killed), model.prompts.length]).toEqual([rowIds(killed), calls]);
});

test("a run that stops short stays plain, with no drafts left, until it is complete", async () => {
  const stop = new AbortController();
  const onProgress = ({ counts }) => counts?.accepted >= 24 && stop.abort();
  const model = scripted((prompt) => (prompt.startsWith("IDEAS") ? `Idea ${model.prompts.length}` : undefined));
  const options = { model, onProgress, concurrency: 1 };
  const { folder } = await run(FLAVOR, { ...options, count: 60, out: join(scratch(), "run"), signal: stop.signal });
  expect(snapshotsIn(folder)).toEqual(SNAPSHOTS);
  await resume(folder, { model });
  rmSync(join(folder, ".state"));
  expect((await status(folder)).warnings).toEqual([]);
  await topup(folder, { model, to: 61 });
  expect([traced(folder), readdirSync(folder).filter((name) => /draft$|revisions/.test(name))]).toEqual([
    rowIds(folder),
    [],
  ]);
});

test("damage to its journal costs no row, trace or call", async () => {
  const { folder: whole, model, options } = await packedRun();
  await topup(whole, { ...options, to: 14 });
  const calls = model.prompts.length;
  await fc.assert(
    fc.asyncProperty(damages, async (damage) => {
      const folder = copyOf(whole);
      const path = join(folder, "journal.jsonl");
      const left = damage(readFileSync(path));
      if (left) writeFileSync(path, left);
      else rmSync(path);
      expect((await resume(folder, { model })).status).toBe("complete");
      expect(linesOf(folder, "dataset.jsonl")).toEqual(linesOf(whole, "dataset.jsonl"));
      expect(traced(folder)).toEqual(rowIds(folder));
      expect([model.prompts.length, (await status(folder)).warnings]).toEqual([calls, []]);
    }),
    { seed: 1, numRuns: 8, endOnFailure: true },
  );
});
