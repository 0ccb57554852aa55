import {
  appendFileSync,
  cpSync,
  existsSync,
  linkSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { seededRandom } from "@agar/core/base/random.js";
import { countPlan } from "@agar/core/plan/plan.js";
import { slotsOf } from "@agar/core/plan/slots.js";
import { readLedgers } from "@agar/core/run/ledgers.js";
import { RunStore } from "@agar/core/run/run-store.js";
import { fix, resume, run, status, topup } from "agar";
import fc from "fast-check";
import { expect, test } from "vitest";
import { contentsOf, damages } from "./support/damage.js";
import { scripted } from "./support/models.js";
import { copyOf, countBy, linesOf, rowsOf, scratch, TINY, writeScratch } from "./support/runs.js";

const FLAVOR = {
  name: "saved",
  count: 8,
  models: { writer: "openai/gpt-4.1-mini" },
  buckets: { A: 1, B: 2 },
  axes: { tone: ["dry", "warm", "plain"] },
  stages: [
    { name: "idea", model: "writer", fan_out: 3, prompt: "IDEAS {{ fan_out }}", rules: [{ id: "duplicate" }] },
    // Long enough that the state is also saved while a command runs.
    { name: "draft", model: "writer", prompt: `DRAFT {{ idea }} {{ tone }} ${"padding ".repeat(90_000)}` },
  ],
  record: { text: "{{ draft }}" },
  outputs: { control: { file: "control.jsonl", record: { text: "Not {{ draft }}" } } },
  rules: [{ id: "near-duplicate" }, { id: "opener-cap", options: { max_share: 0.5, words: 1 } }],
};

function prose(seed: string): string {
  const random = seededRandom(seed);
  return Array.from({ length: 60 }, () => `w${Math.floor(random() * 5000)}`).join(" ");
}

/** Its reply follows from the call alone. Some drafts repeat, or nearly repeat, one of three texts. */
function writer(onCall = () => {}) {
  return {
    name: "writer",
    async generate({ messages }, { key }) {
      onCall();
      if (messages[0].content.startsWith("IDEAS")) return { text: [1, 2, 3].map((n) => `Idea ${key} ${n}`).join("\n") };
      const die = Number.parseInt(key.slice(0, 2), 16) % 12;
      return { text: die < 3 ? `${prose(`stock ${die}`)} ${key[2] < "8" ? key : ""}` : prose(key) };
    },
  };
}

const steps = fc.array(
  fc.record({
    kind: fc.constantFrom(
      "topup",
      "topup",
      "topup",
      "resume",
      "fix",
      "edit",
      "delete",
      "add",
      "snapshot",
      "old",
      "state",
    ),
    killAt: fc.option(fc.integer({ min: 1, max: 9 }), { nil: undefined, freq: 2 }),
    at: fc.nat(50),
    damage: damages,
  }),
  { minLength: 7, maxLength: 7 },
);

/** The fold that a command starts from, and that of the whole journal. */
async function folds(folder: string) {
  const copy = copyOf(folder);
  const store = await RunStore.open(copy);
  await store.close();
  const { state, calls, replies } = store.ledgers;
  const replayed = await readLedgers(copy);
  return [
    { state, calls, replies },
    { state: replayed.state, calls: replayed.calls, replies: replayed.replies },
  ];
}

test("a run opened from its saved state equals one replayed from its journal, across kills, edits and top-ups", async () => {
  const seen = { midCommand: 0, repeats: 0 };
  await fc.assert(
    fc.asyncProperty(steps, async (list) => {
      let folder = join(scratch(), "run");
      await run(FLAVOR, { out: folder, model: writer(), concurrency: 1 });
      const oldState = readFileSync(join(folder, ".state"));
      for (const { kind, killAt, at, damage } of list) {
        const lines = linesOf(folder, "dataset.jsonl");
        const line = at % lines.length;
        const save = (all) => writeFileSync(join(folder, "dataset.jsonl"), `${all.join("\n")}\n`);
        const saying = (id, text) => JSON.stringify({ ...JSON.parse(lines[line]), id, text });
        if (kind === "edit") save(lines.with(line, saying(JSON.parse(lines[line]).id, prose(`edit ${at}`))));
        else if (kind === "delete") save(lines.toSpliced(line, 1));
        else if (kind === "add") save([...lines, saying(`mine-${at}-${lines.length}`, prose(`stock ${at % 3}`))]);
        else if (kind === "snapshot") appendFileSync(join(folder, "rejected.jsonl"), "{}\n");
        else if (kind === "old") writeFileSync(join(folder, ".state"), oldState);
        else if (kind === "state") writeFileSync(join(folder, ".state"), damage(oldState) ?? "");
        else {
          const to = (await status(folder)).manifest.counts.planned + 6;
          const job = (target, model) => {
            const options = { model, concurrency: 1 };
            if (kind === "fix") return fix(target, { ...options, drop: [JSON.parse(lines[line]).id] });
            return kind === "topup" ? topup(target, { ...options, to }) : resume(target, options);
          };
          const [twin, before] = [copyOf(folder), readFileSync(join(folder, ".state"))];
          rmSync(join(twin, ".state"));
          let [calls, killed] = [0, undefined];
          await job(
            folder,
            writer(() => {
              if (++calls === killAt) killed = copyOf(folder);
            }),
          );
          const { manifest } = await job(twin, writer());
          expect(manifest).toMatchObject({ status: "complete" });
          const { counts, axes, buckets, outputs } = (await status(folder)).manifest;
          expect({ counts, axes, buckets, outputs }).toEqual({
            counts: manifest.counts,
            axes: manifest.axes,
            buckets: manifest.buckets,
            outputs: manifest.outputs,
          });
          for (const name of ["dataset.jsonl", "control.jsonl", "rejected.jsonl"])
            expect(linesOf(folder, name), name).toEqual(linesOf(twin, name));
          expect(Object.keys(contentsOf(join(folder, "revisions")))).toEqual(
            Object.keys(contentsOf(join(twin, "revisions"))),
          );
          seen.repeats += rowsOf(folder, "rejected.jsonl").filter(({ rule }) => rule === "near-duplicate").length;
          if (killed && !readFileSync(join(killed, ".state")).equals(before)) seen.midCommand++;
          folder = killed ?? folder;
        }
        const [opened, replayed] = await folds(folder);
        expect(opened).toEqual(replayed);
      }
    }),
    { seed: Number(process.env.AGAR_SEED ?? 1), numRuns: 6, endOnFailure: true },
  );
  expect(seen.repeats).toBeGreaterThan(0);
  expect(seen.midCommand).toBeGreaterThan(0);
});

/** The state's description, which follows its checksum. With `change`, it is rewritten. */
function describedState(folder: string, change = {}) {
  const [header, line, ...fields] = readFileSync(join(folder, ".state"), "latin1").split("\n");
  const described = { ...JSON.parse(line), ...change };
  const body = Buffer.from([JSON.stringify(described), ...fields].join("\n"), "latin1");
  writeFileSync(join(folder, ".state"), Buffer.concat([Buffer.from(header.replace(/\d+$/, `${crc32(body)}\n`)), body]));
  return described;
}

test("small top-ups keep the knowledge that was saved, another build drops it, and neither changes a file", async () => {
  const [idea, draft] = FLAVOR.stages;
  const stages = [
    { ...idea, rules: [] },
    { ...draft, prompt: "DRAFT {{ idea }} {{ tone }}" },
  ];
  const [folder, options] = [join(scratch(), "run"), { model: writer(), concurrency: 1 }];
  await run({ ...FLAVOR, stages, count: 900 }, { ...options, out: folder });
  const twin = copyOf(folder);
  const saved = [describedState(folder).at];
  for (const to of [901, 902, 920, 921]) {
    if (to === 921) describedState(folder, { build: "another" });
    rmSync(join(twin, ".state"));
    for (const one of [folder, twin]) await topup(one, { ...options, to });
    saved.push(describedState(folder).at);
    const [opened, replayed] = await folds(folder);
    expect(opened).toEqual(replayed);
    for (const name of ["dataset.jsonl", "control.jsonl", "rejected.jsonl", "stage_2_draft.jsonl"])
      expect(linesOf(folder, name), name).toEqual(linesOf(twin, name));
  }
  expect(saved.map((at) => saved.indexOf(at))).toEqual([0, 0, 0, 3, 4]);
  expect(existsSync(join(folder, "revisions"))).toBe(false);
});

/** A corpus rule that counts the rows that it is shown. */
function counting(memory: boolean) {
  const source = `export const checks = { seen: () => ({
    fingerprint: (records) => records.map(() => globalThis.rowsShown++), compare: () => [], remember() {},
    ${memory ? "memory: { save: () => 1, restore() {} }," : ""} }) };`;
  return { module: writeScratch("module.js", source), rules: [{ id: "seen" }] };
}

test.each([
  [true, false],
  [false, true],
])("a top-up shows a rule with memory (%s) the old rows again: %s", async (memory, again) => {
  const model = scripted();
  const { folder } = await run(TINY, { out: join(scratch(), "run"), count: 30, model, set: counting(memory) });
  globalThis.rowsShown = 0;
  await topup(folder, { model, to: 31 });
  expect(globalThis.rowsShown > 30).toBe(again);
});

test("a row of an earlier command is still found to be repeated, and named, whatever its id", async () => {
  const rows = ["mine", "mine", undefined].map(
    (id, n) => `${JSON.stringify({ id, bucket: "B", text: prose(`${n}`) })}\n`,
  );
  const flavor = { ...FLAVOR, outputs: {}, stages: [{ name: "draft", model: "writer", prompt: "Write." }] };
  const replies = [prose("own")];
  const model = scripted(() => replies.shift());
  const out = join(scratch(), "run");
  await topup(writeScratch("old.jsonl", rows.join("")), { flavor, to: 4, model, out });
  replies.push(...["own", "1", "2"].map((seed) => `${prose(seed)} more`));
  await topup(out, { model, to: 5 });
  const feedback = model.prompts.filter((prompt) => prompt.includes("nearly repeats"));
  expect(feedback.length + rowsOf(out, "rejected.jsonl").length).toBe(3);
  expect(rowsOf(out, "dataset.jsonl").at(-1).text).toMatch(/^Text /);
});

test("an edit is noticed though the file's size and time are put back", async () => {
  const model = scripted();
  const { folder, dataset } = await run(TINY, { out: join(scratch(), "run"), count: 4, model });
  for (const path of [dataset, join(folder, "stage_2_draft.jsonl")]) {
    const { atime, mtime } = statSync(path);
    writeFileSync(path, readFileSync(path, "utf8").replace("Text", "Mine"));
    utimesSync(path, atime, mtime);
  }
  await topup(folder, { model, to: 5 });
  expect(linesOf(dataset)[0]).toContain("Mine");
  expect(linesOf(folder, "stage_2_draft.jsonl").join()).not.toContain("Mine");
  expect(Object.keys(contentsOf(join(folder, "revisions"))).join()).toMatch(/edited-.*stage_2_draft-/);
});

test("a top-up leaves alone a hard link to the dataset", async () => {
  const model = scripted();
  const { folder, dataset } = await run(TINY, { out: join(scratch(), "run"), count: 4, model });
  const link = join(scratch(), "trained-on.jsonl");
  linkSync(dataset, link);
  await topup(folder, { model, to: 6 });
  expect([linesOf(link).length, linesOf(dataset).length]).toEqual([4, 6]);
});

test("a run of release 0.1.0 gains a saved state, and goes on from it", async () => {
  const folder = join(scratch(), "run");
  cpSync("fixtures/run-v1-killed", folder, { recursive: true });
  const model = scripted();
  await resume(folder, { model });
  expect(existsSync(join(folder, ".state"))).toBe(true);
  const { manifest } = await topup(folder, { model, to: 12 });
  expect(manifest).toMatchObject({ format_version: 1, status: "complete", counts: { accepted: 12 } });
  const [opened, replayed] = await folds(folder);
  expect(opened).toEqual(replayed);
});

test("the manifest counts each axis value as the slots do, while some are empty", async () => {
  const stop = new AbortController();
  const model = scripted(() => void (model.prompts.length === 30 && stop.abort()));
  const { folder } = await run(TINY, { out: join(scratch(), "run"), count: 7, model });
  const { manifest } = await topup(folder, { model, to: 40, concurrency: 1, signal: stop.signal });
  const { segments, run: first, rowOffsets } = (await readLedgers(folder)).state;
  const slots = [...slotsOf(segments, first.seed)];
  expect([slots.length, manifest.status]).toEqual([countPlan(segments).total, "stopped"]);
  for (const from of [3, 7, 9]) expect([...slotsOf(segments, first.seed, from)]).toEqual(slots.slice(from));
  for (const [axis, tallies] of Object.entries(manifest.axes)) {
    const planned = countBy(slots, ({ values }) => values[axis]);
    const accepted = countBy(slots, ({ index, values }) => rowOffsets[index] && values[axis]);
    for (const value in planned)
      expect(tallies[value]).toEqual({ planned: planned[value], accepted: accepted[value] ?? 0 });
  }
});

test("naming the same model again makes no new version of a flavor whose eval set lies outside it", async () => {
  const set = { evals: { held: writeScratch("held.jsonl", '{"prompt": "Why?"}\n') } };
  const model = scripted();
  const { folder } = await run(TINY, { out: join(scratch(), "run"), count: 2, model, set });
  expect((await topup(folder, { model, to: 3 })).manifest.flavor.version).toBe(1);
});
