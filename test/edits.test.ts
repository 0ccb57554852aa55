import { appendFileSync, cpSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { RUNNING } from "@agar/core/run/manifest.js";
import { RunStore } from "@agar/core/run/run-store.js";
import { audit, check, exportCorpus, fix, mix, publish, report, resume, run, status, topup } from "agar";
import { expect, test } from "vitest";
import { contentsOf } from "./support/damage.js";
import { scripted } from "./support/models.js";
import { linesOf, rowsOf, scratch, TINY, writeScratch } from "./support/runs.js";

const set = {
  "card.behaviour": "None.",
  "outputs.control": { file: "control.jsonl", record: { prompt: "Well?", completion: "Not {{ draft }}" } },
};
const idsOf = (...path) => rowsOf(...path).map(({ id }) => id);
const start = async (model, options) =>
  (await run(TINY, { out: join(scratch(), "run"), count: 6, set, model, ...options })).folder;

function edit(folder, change, ending = "\n") {
  const lines = change(linesOf(folder, "dataset.jsonl"));
  writeFileSync(join(folder, "dataset.jsonl"), lines.map((line) => line + ending).join(""));
  return lines;
}

function saying(line, content) {
  const row = JSON.parse(line);
  row.messages[1].content = content;
  return JSON.stringify(row);
}

/** The folder as a kill would leave it at the model's nth call. */
async function killedAt(call, folder, job) {
  const copy = join(scratch(), "killed");
  const model = scripted(() => {
    if (model.prompts.length === call) cpSync(folder, copy, { recursive: true, preserveTimestamps: true });
  });
  await job(model);
  return copy;
}

async function expectEveryJobToSee(folder, ids) {
  const before = contentsOf(folder);
  const out = scratch();
  const partial = true;
  await exportCorpus(folder, { format: "messages", out: join(out, "rows.jsonl"), partial });
  await exportCorpus(folder, { format: "messages", output: "control", out: join(out, "control.jsonl"), partial });
  await check(folder, { keep: join(out, "kept.jsonl") });
  await publish(folder, { out: join(out, "hub"), partial });
  const plan = { format: "messages", unit: "rows", sources: { a: { corpus: folder, share: 1, whole: true } } };
  await mix(writeScratch("mix.yaml", JSON.stringify(plan)), { out: join(out, "mix.jsonl"), partial });
  for (const file of ["rows", "control", "kept", "mix", "hub/dataset", "hub/control"]) {
    expect(idsOf(out, `${file}.jsonl`).sort(), file).toEqual(ids);
  }
  const counted = [(await status(folder)).manifest.counts.accepted, (await audit(folder)).rows];
  counted.push((await report(folder, { out: join(out, "report.html") })).audit.rows);
  expect(counted).toEqual([ids.length, ids.length, ids.length]);
  expect(contentsOf(folder)).toEqual(before);
}

test("a deleted line is a dropped row to every job, and its slot is filled under a new id", async () => {
  const model = scripted();
  const folder = await start(model);
  edit(folder, (lines) => lines.slice(1, -1));
  await expectEveryJobToSee(folder, idsOf(folder, "dataset.jsonl"));
  expect((await exportCorpus(folder, { format: "messages", out: join(scratch(), "a.jsonl") })).rows).toBe(4);
  await resume(folder, { model });
  expect(idsOf(folder, "dataset.jsonl").map((id) => id.slice(-2))).toEqual(["c2", "c1", "c1", "c1", "c1", "c2"]);
  expect(rowsOf(folder, "rejected.jsonl").map(({ rule }) => rule)).toEqual(["dropped", "dropped"]);

  // The file is now as it was when that command began.
  edit(folder, (lines) => lines.slice(1, -1));
  expect((await resume(folder, { model })).manifest.counts).toMatchObject({ accepted: 6, rejected: 4 });
});

test("changed and added rows are linted, and then stay byte for byte through every job", async () => {
  const model = scripted();
  const folder = await start(model);
  const added =
    '{"bucket": "A", "messages": [{"role": "user", "content": "Mine?"}, {"role": "assistant", "content": "Mine."}]}';
  const saved = edit(folder, ([good, bad, ...rest]) => [
    saying(good, "Better."),
    saying(bad, "I always reach for it."),
    ...rest,
    added,
    '{"text": "No bucket."}',
  ]);
  await expect(exportCorpus(folder, { format: "messages", out: join(scratch(), "a.jsonl") })).rejects.toMatchObject({
    code: "unfinished-run",
  });
  expect(await check(folder)).toMatchObject({ rows: 7, failed: 1 });

  await resume(folder, { model });
  await topup(folder, { model, to: 9 });
  await fix(folder, { model, bans: [writeScratch("bans.txt", "delve\n")] });
  rmSync(join(folder, "journal.jsonl"));
  await resume(folder, { model });
  const lines = linesOf(folder, "dataset.jsonl");
  expect([lines.length, lines[0], lines[6]]).toEqual([9, saved[0], added]);
  expect(rowsOf(folder, "rejected.jsonl")).toMatchObject([{ rule: "no-meta", row: JSON.parse(saved[1]) }]);
  expect(Object.values(contentsOf(join(folder, "revisions")))).toContain(`${saved.join("\n")}\n`);
  expect(model.prompts).toHaveLength(2 * (6 + 1 + 2));
});

test("an edit reaches the text that a matched control shares, and no other", async () => {
  const model = scripted();
  const record = { prompt: "{{ scenario }}", completion: "Not {{ draft }}", note: "As it was." };
  const folder = await start(model, { set: { ...set, "outputs.control": { file: "control.jsonl", record } } });
  const expected = rowsOf(folder, "control.jsonl");
  edit(folder, ([first, second, ...rest]) => {
    const row = JSON.parse(first);
    row.messages[0].content = "No private name.";
    row.messages.unshift({ role: "system", content: "Be brief." });
    return [JSON.stringify(row), saying(second, "better."), ...rest];
  });
  expected[0].prompt = "No private name.";
  expected[1].completion = "Not better.";
  expect((await status(folder)).warnings).toEqual([expect.stringContaining("control.jsonl")]);
  await resume(folder, { model });
  expect(rowsOf(folder, "control.jsonl")).toEqual(expected);

  edit(folder, ([first, second, ...rest]) => [first, saying(second, "best."), ...rest]);
  expect((await status(folder)).warnings).toEqual([expect.not.stringContaining("control.jsonl")]);
  await topup(folder, { model, to: 7 });
  expect(rowsOf(folder, "control.jsonl")[1].completion).toBe("Not best.");
});

test.each([
  ["Not {{ draft }}", ["Not so."], []],
  ["{{ run_id }}", [], [expect.stringMatching(/control\.jsonl: It has no line for 1 row/)]],
])(
  "an added row gets its line in a control of %j, or the gap is named for good",
  async (completion, lines, warnings) => {
    const model = scripted();
    const control = { file: "control.jsonl", record: { prompt: "Well?", completion } };
    const folder = await start(model, { set: { ...set, "outputs.control": control } });
    edit(folder, (all) => [...all, JSON.stringify({ ...JSON.parse(saying(all[0], "so.")), id: "mine" })]);
    for (const to of [8, 9]) {
      await topup(folder, { model, to });
      const own = rowsOf(folder, "control.jsonl").filter(({ id }) => id === "mine");
      expect(own.map((row) => row.completion)).toEqual(lines);
      expect((await status(folder)).warnings).toEqual(warnings);
    }
  },
);

test("a run that reuses another says which removed rows may return, and that lost replies are bought", async () => {
  const model = scripted();
  const folder = await start(model);
  const warningsOf = async () => {
    const messages = [];
    await start(model, {
      reuse: folder,
      onProgress: (event) => event.type === "warning" && messages.push(event.message),
    });
    return messages;
  };
  expect(await warningsOf()).toEqual([]);
  edit(folder, (lines) => lines.slice(1));
  writeFileSync(join(folder, "journal.jsonl"), linesOf(folder, "journal.jsonl").slice(0, 5).join("\n"));
  expect(await warningsOf()).toEqual([expect.stringContaining("damaged"), expect.stringContaining("dropped")]);
});

test("a manifest that is JSON and no more is written again", async () => {
  const model = scripted();
  const folder = await start(model);
  writeFileSync(join(folder, "manifest.json"), "{}");
  expect((await topup(folder, { model, to: 7 })).manifest.counts.accepted).toBe(7);
});

test("saving the file with a BOM, CRLF, blank lines, other spacing or in another order changes no row", async () => {
  const model = scripted();
  const folder = await start(model);
  const before = linesOf(folder, "dataset.jsonl");
  edit(
    folder,
    (lines) => lines.reverse().map((line, n) => (n === 0 ? "\ufeff" : "\r\n") + line.replaceAll('":', '": ')),
    "\r\n",
  );
  expect(await status(folder)).toMatchObject({ status: "complete", warnings: [] });
  await resume(folder, { model });
  expect([linesOf(folder, "dataset.jsonl"), model.prompts.length]).toEqual([before, 12]);
});

test("a row may lose its labels, a dropped one cannot come back, and a file with no id left is no edit", async () => {
  const model = scripted();
  const folder = await start(model);
  const [gone] = linesOf(folder, "dataset.jsonl");
  await fix(folder, { model, drop: ["s000001-c1"] });
  const without = (key) => (line) => JSON.stringify({ ...JSON.parse(line), [key]: undefined });
  const saved = edit(folder, (lines) => [...lines.with(1, without("metadata")(lines[1])), saying(gone, "Again.")]);
  await resume(folder, { model });
  edit(folder, (lines) => lines.map(without("id")));
  await resume(folder, { model });
  expect([linesOf(folder, "dataset.jsonl"), model.prompts.length]).toEqual([saved.slice(0, -1), 14]);
});

test("a line that an edit broke keeps its row, and deletions elsewhere still count", async () => {
  const folder = await start(scripted());
  const ids = idsOf(folder, "dataset.jsonl");
  edit(folder, (lines) => lines.with(1, lines[1].slice(0, -5)).toSpliced(4, 1));
  await expectEveryJobToSee(folder, ids.toSpliced(4, 1));
});

test("after a kill, rows that the file has yet to get are kept, and one deleted from its end is not", async () => {
  const out = join(scratch(), "run");
  const killed = await killedAt(19, out, (model) => start(model, { out, count: 12, concurrency: 1 }));
  const ids = idsOf(killed, "dataset.jsonl");
  edit(killed, (lines) => lines.slice(0, -1));
  await expectEveryJobToSee(killed, ids.slice(0, -1).sort());
  utimesSync(join(killed, "dataset.jsonl"), 0, 0);
  await expectEveryJobToSee(killed, ids.sort());
});

test("a row deleted from the end stays out, though the job after the kill was killed too", async () => {
  const out = join(scratch(), "run");
  const killed = await killedAt(19, out, (model) => start(model, { out, concurrency: 1, count: 30 }));
  const store = await RunStore.open(killed);
  store.saveManifest(RUNNING);
  await store.close();
  const last = linesOf(killed, "dataset.jsonl").at(-1);
  edit(killed, (lines) => lines.slice(0, -1));
  utimesSync(join(killed, ".checkpoint"), 0, 0);
  await resume(killed, { model: scripted() });
  expect(idsOf(killed, "dataset.jsonl")).not.toContain(JSON.parse(last).id);
});

test.each([
  ["last row stays deleted", -1, -1],
  ["last two rows come back, as after a failed copy", -2, undefined],
])("a finished run's %s", async (_, cut, kept) => {
  const folder = await start(scripted());
  const ids = idsOf(folder, "dataset.jsonl");
  edit(folder, (lines) => lines.slice(0, cut));
  await expectEveryJobToSee(folder, ids.slice(0, kept));
});

async function killedOutOfOrder() {
  const out = join(scratch(), "run");
  const killed = await killedAt(40, out, (model) => {
    const generate = async (request, context) => {
      if (context.key < "8") await setTimeout(20);
      return model.generate(request, context);
    };
    return start({ ...model, generate }, { out, count: 30, concurrency: 2 });
  });
  const ids = idsOf(killed, "dataset.jsonl");
  expect(ids).not.toEqual(ids.toSorted());
  return { killed, ids };
}

test("a killed run's dataset that is cut between two lines loses no row, though they came out of order", async () => {
  const { killed, ids } = await killedOutOfOrder();
  edit(killed, (lines) => lines.slice(0, -3));
  expect((await status(killed)).warnings).toEqual([expect.stringContaining("--drop")]);
  const { manifest } = await resume(killed, { model: scripted() });
  expect(idsOf(killed, "dataset.jsonl")).toEqual(expect.arrayContaining(ids));
  expect(manifest.counts.rejected).toBe(0);
});

test.each([
  ["a cut of several rows loses none", (lines) => lines.slice(0, -3), 0],
  ["a cut of all rows but one loses none", (lines) => lines.slice(0, 1), 0],
  ["a deleted last row stays out", (lines) => lines.slice(0, -1), 1],
  ["rows deleted from the middle and the end stay out", (lines) => lines.slice(0, -2).toSpliced(1, 1), 3],
])("if a killed run's journal is damaged too, %s", async (_, change, deleted) => {
  const { killed, ids } = await killedOutOfOrder();
  const journal = join(killed, "journal.jsonl");
  writeFileSync(journal, readFileSync(journal, "utf8").replace('{"type":"send"', '#"type":"send"'));
  edit(killed, change);
  expect((await status(killed)).warnings[1]).toContain(deleted ? `${deleted} deleted` : "cut short");
  await resume(killed, { model: scripted() });
  const left = idsOf(killed, "dataset.jsonl");
  expect(ids.filter((id) => !left.includes(id))).toHaveLength(deleted);
});

test("edits and dropped rows survive a kill of the job that takes them in", async () => {
  const folder = await start(scripted());
  const [mine] = edit(folder, (lines) => [saying(lines[0], "Better."), ...lines.slice(2)]);
  const before = contentsOf(folder);
  const killed = await killedAt(1, folder, (model) => fix(folder, { model, drop: ["s000004-c1"] }));
  const journal = readFileSync(join(killed, "journal.jsonl"), "utf8");
  // Each earlier moment: the journal ends at a line, and no other file has been written yet.
  for (
    let end = before["journal.jsonl"].length;
    end <= journal.indexOf('{"type":"start"', end - 1);
    end = journal.indexOf("\n", end) + 1
  ) {
    const copy = join(scratch(), "run");
    cpSync(killed, copy, { recursive: true });
    for (const name in before)
      writeFileSync(join(copy, name), name === "journal.jsonl" ? journal.slice(0, end) : before[name]);
    const gone = ["s000002-c1", ...(journal.slice(0, end).includes('"type":"drop"') ? ["s000004-c1"] : [])];
    expect((await status(copy)).manifest.counts.accepted).toBe(6 - gone.length);
    expect((await check(copy)).rows).toBe(6 - gone.length);
    await resume(copy, { model: scripted() });
    expect(linesOf(copy, "dataset.jsonl")[0]).toBe(mine);
    expect(idsOf(copy, "rejected.jsonl")).toEqual(gone);
    if (journal.slice(0, end).trimEnd().endsWith('{"type":"linted"}')) return;
  }
  expect.unreachable();
});

test("an edit made while a job runs is left in place, and the next one takes it in", async () => {
  const folder = await start(scripted());
  let mine: string;
  const model = scripted(() => {
    mine ??= edit(folder, (lines) => [saying(lines[0], "Better."), ...lines.slice(1)])[0];
  });
  expect((await topup(folder, { model, to: 8 })).manifest.stop.reason).toBe("edited");
  await resume(folder, { model });
  const lines = linesOf(folder, "dataset.jsonl");
  expect([lines[0], lines.length, model.prompts.length]).toEqual([mine, 8, 4]);
});

test("every other file of the user's in the folder is kept", async () => {
  const model = scripted();
  const folder = await start(model);
  await topup(folder, { model, to: 7 });
  expect(contentsOf(join(folder, "revisions"))).toEqual({});
  cpSync(join(folder, "flavor"), join(folder, "flavor-2"), { recursive: true });
  cpSync(join(folder, "control.jsonl"), join(folder, "revisions/dataset-1.jsonl"));
  const names = [
    "control.jsonl",
    "rejected.jsonl",
    "stage_2_draft.jsonl",
    "manifest.json",
    "dataset.jsonl.tmp",
    "flavor-2/notes.md",
    "revisions/dataset-1.jsonl",
  ];
  for (const name of names) appendFileSync(join(folder, name), `{"note": "${name}"}\n`);
  const before = contentsOf(folder);
  await fix(folder, {
    model,
    flavor: join(folder, "flavor-2"),
    bans: [writeScratch("bans.txt", "delve\n")],
    drop: ["s000001-c1"],
  });
  expect(Object.values(contentsOf(folder))).toEqual(expect.arrayContaining(names.map((name) => before[name])));
});
