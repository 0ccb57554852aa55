import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { currentFile } from "@agar/core/run/current-rows.js";
import { RunStore } from "@agar/core/run/run-store.js";
import { check, fix, resume, run, status, topup } from "agar";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contentsOf, damages } from "./support/damage.js";
import { scripted } from "./support/models.js";
import { copyOf, countBy, linesOf, rowsOf, scratch, simulate, TINY, writeScratch } from "./support/runs.js";

const seeded = { seed: 1, numRuns: 12, endOnFailure: true };
const KILLED = "fixtures/run-v1-killed";

function spoil(folder, name, damage) {
  const path = join(folder, name);
  const left = damage(readFileSync(path));
  if (left) writeFileSync(path, left);
  else rmSync(path);
}

/** A run with a cap, a ban, a dropped row and a top-up; and a copy as a kill near its end would have left it. */
async function history() {
  const folder = join(scratch(), "run");
  const [killed, old] = [join(scratch(), "killed"), join(scratch(), "old")];
  const at = { call: 0, usd: 0 };
  const simulator = await simulate({
    reply({ index }) {
      if (index === at.call && index > 0) {
        cpSync(folder, killed, { recursive: true, preserveTimestamps: true });
        at.usd = simulator.bill.usd;
      }
      return `Reply ${index}${index % 5 === 0 ? ", to delve" : ""}.`;
    },
  });
  const options = { env: simulator.env, concurrency: 1 };
  const set = { "outputs.control": { file: "control.jsonl", record: { text: "Not {{ draft }}" } } };
  await run(TINY, { ...options, out: folder, count: 8, maxCost: 3, set });
  cpSync(folder, old, { recursive: true });
  await fix(folder, { ...options, bans: [writeScratch("bans.txt", "delve\n")], drop: ["s000003-c1"], maxCost: 2 });
  at.call = simulator.requests.length + 13;
  await topup(folder, { ...options, to: 16 });
  return { folder, killed, old, simulator, options, billedAtKill: at.usd };
}

describe("a damaged journal", () => {
  test("costs a finished run nothing: no row, ban, trace or record of spend, and no call", async () => {
    const { folder: whole, simulator, options } = await history();
    const before = (await status(whole)).manifest;
    const calls = simulator.requests.length;
    const traces = (folder) => rowsOf(folder, "stage_2_draft.jsonl").map(({ id, output }) => `${id} ${output}`);
    await fc.assert(
      fc.asyncProperty(damages, async (damage) => {
        const folder = copyOf(whole);
        spoil(folder, "journal.jsonl", damage);
        const found = contentsOf(folder);
        expect((await status(folder)).manifest).toMatchObject({ status: "complete", counts: before.counts });
        expect(contentsOf(folder)).toEqual(found);

        const { manifest } = await resume(folder, options);
        const { counts, axes, flavor, outputs } = before;
        expect(manifest).toMatchObject({ status: "complete", counts, axes, flavor, outputs });
        expect(manifest.history.slice(0, -1)).toEqual(before.history);
        expect(manifest.spend.max_usd).toBe(2);
        expect(manifest.spend.usd).toBeGreaterThanOrEqual(before.spend.usd);
        expect(simulator.requests).toHaveLength(calls);
        expect(traces(folder)).toEqual(expect.arrayContaining(traces(whole)));
        const left = found["journal.jsonl"];
        if (left) expect(Object.values(contentsOf(folder)).some((text) => text.startsWith(left))).toBe(true);
        expect((await status(folder)).warnings).toEqual([]);
      }),
      seeded,
    );
  });

  test("costs a killed run no finished row, and what it was billed still counts against the cap", async () => {
    const { folder: whole, killed, options, billedAtKill } = await history();
    const finished = linesOf(killed, "dataset.jsonl");
    expect(finished.length).toBeGreaterThan(8);
    await fc.assert(
      fc.asyncProperty(damages, async (damage) => {
        const folder = copyOf(killed);
        spoil(folder, "journal.jsonl", damage);
        const { spend } = (await status(folder)).manifest;
        expect(spend.usd + spend.unknown_usd).toBeGreaterThanOrEqual(billedAtKill);
        const { manifest } = await resume(folder, options);
        expect(manifest).toMatchObject({
          status: "complete",
          axes: (await status(whole)).manifest.axes,
          spend: { max_usd: 2 },
        });
        expect(linesOf(folder, "dataset.jsonl")).toEqual(expect.arrayContaining(finished));
        expect(
          rowsOf(folder, "dataset.jsonl")
            .map(({ messages }) => messages[1].content)
            .join(),
        ).not.toContain("delve");
        expect(linesOf(folder, "control.jsonl")).toHaveLength(16);
      }),
      seeded,
    );
  });

  test("an old copy of any of the files, or of any two, loses nothing, and is named", async () => {
    const { folder: whole, old, simulator, options } = await history();
    const { counts, outputs, flavor, spend } = (await status(whole)).manifest;
    const calls = simulator.requests.length;
    for (const names of [
      "journal.jsonl",
      "dataset.jsonl",
      "manifest.json",
      "journal.jsonl .checkpoint",
      "dataset.jsonl manifest.json",
    ]) {
      const folder = copyOf(whole);
      for (const name of names.split(" ")) cpSync(join(old, name), join(folder, name));
      const warnings = [];
      const { manifest } = await resume(folder, {
        ...options,
        onProgress: ({ message }) => message && warnings.push(message),
      });
      expect(manifest, names).toMatchObject({ counts, outputs, flavor, spend });
      expect(warnings.join(), names).toContain(names.split(" ")[0]);
    }
    expect(simulator.requests).toHaveLength(calls);
  });

  test("with the manifest gone too, the rows, the ban and the spend stay", async () => {
    const { folder, simulator, options } = await history();
    const [rows, calls] = [linesOf(folder, "dataset.jsonl"), simulator.requests.length];
    for (const name of ["journal.jsonl", "manifest.json"]) rmSync(join(folder, name));
    const { manifest } = await resume(folder, options);
    expect(linesOf(folder, "dataset.jsonl")).toEqual(rows);
    expect([manifest.flavor.version, manifest.spend.max_usd, simulator.requests.length]).toEqual([2, 2, calls]);
    expect(manifest.spend.usd).toBeCloseTo(simulator.bill.usd, 9);
  });

  test("a changed digit in a killed run's plan adds no slots", async () => {
    const { killed, options } = await history();
    spoil(killed, "journal.jsonl", (bytes) =>
      bytes.toString().replace(/(.*"type":"plan".*?"count":)\d/s, (_, start) => `${start}9`),
    );
    expect((await resume(killed, options)).manifest.counts).toMatchObject({ planned: 16, accepted: 16 });
  });

  test("a kill between a reply's snapshot and the checkpoint holds one call's cost, not the whole cap", async () => {
    const out = join(scratch(), "run");
    const copies = [];
    const { env } = await simulate({ reply: () => void copies.push(copyOf(out)) });
    await run(TINY, { env, out, count: 1, maxCost: 3 });
    const [killed] = copies;
    cpSync(join(out, "stage_1_scenario.jsonl"), join(killed, "stage_1_scenario.jsonl"));
    rmSync(join(killed, "journal.jsonl"));
    expect((await status(killed)).manifest.spend.unknown_usd).toBeLessThan(0.01);
  });

  test("lost again before the mended run has a checkpoint, it holds no more of the cap", async () => {
    const { killed } = await history();
    rmSync(join(killed, "journal.jsonl"));
    const { spend } = (await status(killed)).manifest;
    await (await RunStore.open(killed)).close();
    for (const name of ["journal.jsonl", ".checkpoint"]) rmSync(join(killed, name), { force: true });
    expect((await status(killed)).manifest.spend).toEqual(spend);
  });

  test("an unfinished row is not made from a reply that has been changed", async () => {
    const out = join(scratch(), "run");
    const killed = join(scratch(), "killed");
    const model = scripted((prompt) => {
      if (model.prompts.length === 2) cpSync(out, killed, { recursive: true, preserveTimestamps: true });
      return prompt.startsWith("Invent") ? "Pay 100 coins." : undefined;
    });
    await run(TINY, { out, model, count: 1 });
    spoil(killed, "journal.jsonl", (bytes) => bytes.toString().replace("100 coins", "101 coins"));
    await resume(killed, { model });
    expect(rowsOf(killed, "dataset.jsonl")[0].messages[0].content).toBe("Pay 100 coins.");
  });

  describe("after a fix was killed", () => {
    /** The folder as the run left it, but for the files that the fix had got to. */
    async function killedFix(written) {
      const model = scripted(() => (model.prompts.length === 7 ? "A zebra." : undefined));
      const { folder } = await run(TINY, { out: join(scratch(), "run"), count: 6, model, concurrency: 1 });
      const killed = copyOf(folder);
      await fix(folder, { model, bans: [writeScratch("bans.txt", "zebra\n")] });
      for (const name of ["flavor-2", ...written]) cpSync(join(folder, name), join(killed, name), { recursive: true });
      return { killed, model, journal: linesOf(folder, "journal.jsonl") };
    }

    test("a run whose new ban has yet to be applied is not complete", async () => {
      const { killed } = await killedFix([]);
      const checkpoint = JSON.parse(linesOf(killed, ".checkpoint")[0]);
      writeFileSync(join(killed, ".checkpoint"), JSON.stringify({ ...checkpoint, commands: 2, rowsBefore: 0 }));
      rmSync(join(killed, "journal.jsonl"));
      expect((await status(killed)).manifest).toMatchObject({ status: "stopped", flavor: { version: 2 } });
    });

    test("a ban that only the journal has is applied", async () => {
      const { killed, model, journal } = await killedFix([]);
      const upToBan = journal.slice(1, 1 + journal.findLastIndex((line) => line.startsWith('{"type":"flavor"')));
      writeFileSync(join(killed, "journal.jsonl"), `${upToBan.join("\n")}\n`);
      await resume(killed, { model });
      expect(linesOf(killed, "dataset.jsonl").join()).not.toContain("zebra");
    });

    test("a line that is then deleted stays out", async () => {
      const { killed, model, journal } = await killedFix(["rejected.jsonl"]);
      const upToRevoke = journal.slice(1, 1 + journal.findIndex((line) => line.includes('"type":"revoke"')));
      writeFileSync(join(killed, "journal.jsonl"), `${upToRevoke.join("\n")}\n`);
      const lines = linesOf(killed, "dataset.jsonl");
      writeFileSync(join(killed, "dataset.jsonl"), `${lines.slice(0, -1).join("\n")}\n`);
      await resume(killed, { model });
      expect(linesOf(killed, "dataset.jsonl")).not.toContain(lines.at(-1));
    });
  });

  test("lost after a kill, it leaves each finished row its trace", async () => {
    const [out, model] = [join(scratch(), "run"), scripted()];
    let killed: string;
    const onProgress = ({ type }) => {
      if (type === "accepted") killed ??= copyOf(out);
    };
    await run(TINY, { out, model, count: 4, onProgress });
    const ids = rowsOf(killed, "dataset.jsonl").map(({ id }) => id);
    expect(ids).not.toEqual([]);
    rmSync(join(killed, "journal.jsonl"));
    await resume(killed, { model });
    expect(rowsOf(killed, "stage_2_draft.jsonl").map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
  });

  test.each([
    [5, "dropped"],
    [0.004, "lost"],
  ])("under a cap of %d, it does not give a deleted row's id to another", async (maxCost, rule) => {
    const { env } = await simulate();
    const set = { "models.writer.price": { input: 0, output: 2 }, "stages.*.max_tokens": 200 };
    const { folder } = await run(TINY, { env, out: join(scratch(), "run"), count: 12, set, maxCost });
    const [deleted, ...kept] = linesOf(folder, "dataset.jsonl");
    const { id } = JSON.parse(deleted);
    writeFileSync(join(folder, "dataset.jsonl"), `${kept.join("\n")}\n`);
    rmSync(join(folder, "journal.jsonl"));
    await resume(folder, { env, maxCost: 5 });
    expect(linesOf(folder, "dataset.jsonl")).toEqual(expect.arrayContaining(kept));
    expect(rowsOf(folder, "dataset.jsonl").map((row) => row.id)).not.toContain(id);
    expect(rowsOf(folder, "rejected.jsonl")).toContainEqual(expect.objectContaining({ id, rule }));
  });

  test("a check that mends it, to buy a verdict, goes on with the replies that are left", async () => {
    const verdict = JSON.stringify({ reason: "Fine.", pass: true });
    const { env } = await simulate({
      replyChars: 3000,
      reply: ({ prompt }) => (prompt.startsWith("Judge") ? verdict : undefined),
    });
    const set = {
      rules: [{ id: "fine", judge: { model: "writer", prompt: "Judge {{ transcript }}" } }],
      "stages.scenario.rules": [{ id: "no-zebra", ban: ["zebra"] }],
    };
    const { folder } = await run(TINY, { env, out: join(scratch(), "run"), count: 60, set, concurrency: 1 });
    const lines = linesOf(folder, "journal.jsonl");
    // Only the last row keeps its verdict, and the rows are too long to be read in one batch.
    const last = lines.findLast((line) => line.includes("Fine."));
    const left = lines.filter((line) => line === last || !line.includes("Fine."));
    writeFileSync(join(folder, "journal.jsonl"), `${left.join("\n")}\n`);
    expect(await check(folder, { env })).toMatchObject({ ok: true, passed: 60 });
  });

  test("a corpus made elsewhere keeps its rows, which have no ids", async () => {
    const rows = ["A", "B", "B", "B"].map(
      (bucket, n) =>
        `{"bucket": "${bucket}", "messages": [{"role": "user", "content": "Q${n}"}, {"role": "assistant", "content": "A${n}"}]}\n`,
    );
    const model = scripted();
    const { folder: whole } = await topup(writeScratch("old.jsonl", rows.join("")), {
      flavor: TINY,
      to: 7,
      model,
      out: join(scratch(), "run"),
    });
    await fc.assert(
      fc.asyncProperty(damages, async (damage) => {
        const folder = copyOf(whole);
        spoil(folder, "journal.jsonl", damage);
        await resume(folder, { model });
        expect(linesOf(folder, "dataset.jsonl")).toEqual(linesOf(whole, "dataset.jsonl"));
      }),
      seeded,
    );
    expect(model.prompts).toHaveLength(6);
  });

  test("a corpus made elsewhere keeps its order, though only some ids name a slot", async () => {
    const rows = ["s000001-c1", "own-a", "s000003-c1", "s000004-c1", "s000000-c1", "own-c"].map((id) => {
      const messages = ["user", "assistant"].map((role) => ({ role, content: `${role} of ${id}` }));
      return `${JSON.stringify({ id, bucket: "B", messages })}\n`;
    });
    const model = scripted();
    const options = { flavor: TINY, bucket: "A", to: 1, model, out: join(scratch(), "run") };
    const { folder } = await topup(writeScratch("old.jsonl", rows.join("")), options);
    const before = linesOf(folder, "dataset.jsonl");
    rmSync(join(folder, "journal.jsonl"));
    const { manifest } = await resume(folder, { model });
    expect(linesOf(folder, "dataset.jsonl")).toEqual(before);
    expect(manifest.counts.planned).toBe(7);
    expect(model.prompts).toHaveLength(2);
  });
});

test("a dataset that is cut anywhere, zeroed or missing is written again, and nothing is bought", async () => {
  const { folder: whole, simulator, options } = await history();
  const calls = simulator.requests.length;
  const visible = damages.filter((damage) => /^(cut at|zeroed|missing)/.test(fc.stringify(damage)));
  await fc.assert(
    fc.asyncProperty(visible, async (damage) => {
      const folder = copyOf(whole);
      spoil(folder, "dataset.jsonl", damage);
      // One row fewer is a deletion.
      fc.pre(
        contentsOf(folder)["dataset.jsonl"]?.trimEnd() !== linesOf(whole, "dataset.jsonl").slice(0, -1).join("\n"),
      );
      expect((await check(folder)).passed).toBe(16);
      await resume(folder, options);
      expect(linesOf(folder, "dataset.jsonl")).toEqual(linesOf(whole, "dataset.jsonl"));
    }),
    seeded,
  );
  expect(simulator.requests).toHaveLength(calls);
});

test("lines of a control that are lost with the journal are made again from the snapshots, or named", async () => {
  const flavor = {
    name: "paired",
    count: 4,
    models: { writer: "openai/gpt-4.1-mini" },
    stages: [
      { name: "idea", model: "writer", fan_out: 2, prompt: "List {{ fan_out }}." },
      { name: "plain", model: "writer", tags: ["answer"], prompt: "Plainly: {{ idea }}" },
      { name: "draft", model: "writer", prompt: "Oddly: {{ idea }}" },
    ],
    record: { text: "{{ draft }}" },
    outputs: { control: { file: "control.jsonl", record: { text: "{{ idea }}: {{ plain.answer }} {{ run_id }}" } } },
  };
  const model = scripted((prompt) => {
    const { length } = model.prompts;
    if (prompt.startsWith("List")) return `First ${length}\nSecond ${length}`;
    return prompt.startsWith("Plainly") ? `<answer>Plain ${length}.</answer>` : undefined;
  });
  const { folder } = await run(flavor, { out: join(scratch(), "run"), model });
  const [control, calls] = [linesOf(folder, "control.jsonl"), model.prompts.length];
  const traces = linesOf(folder, "stage_2_plain.jsonl").filter((line) => !line.includes("s000004"));
  writeFileSync(join(folder, "stage_2_plain.jsonl"), `${traces.join("\n")}\n`);
  for (const name of ["journal.jsonl", "control.jsonl"]) rmSync(join(folder, name));
  await resume(folder, { model });
  expect([linesOf(folder, "control.jsonl"), model.prompts.length]).toEqual([control.slice(0, 3), calls]);
  expect((await status(folder)).warnings).toEqual([expect.stringContaining("no line for 1 row")]);
});

describe("a folder of release 0.1.0", () => {
  test("that was killed opens whole, and buys only the rows that it lacks", async () => {
    const folder = copyOf(KILLED);
    const { env, requests } = await simulate({ reply: ({ index }) => `Reply ${index}.` });
    const before = await status(folder);
    expect(before).toMatchObject({ warnings: [], manifest: { counts: { accepted: 7 }, spend: { unknown_calls: 1 } } });
    expect(linesOf(await currentFile(folder, "control.jsonl"))).toHaveLength(7);

    const { manifest } = await resume(folder, { env });
    expect(manifest).toMatchObject({
      status: "complete",
      counts: { accepted: 10, rejected: 1 },
      spend: { max_usd: 0.01 },
    });
    expect(requests).toHaveLength(3);
    expect(linesOf(folder, "dataset.jsonl").slice(0, 7)).toEqual(linesOf(KILLED, "dataset.jsonl"));
    expect(Object.keys(contentsOf(join(folder, "revisions")))).toEqual(["dataset-1.jsonl"]);
  });

  test("that was killed and has lost its journal gets the same control as one that has not", async () => {
    const [whole, lost] = [copyOf(KILLED), copyOf(KILLED)];
    rmSync(join(lost, "journal.jsonl"));
    for (const folder of [whole, lost]) await resume(folder, { model: scripted() });
    expect(linesOf(KILLED, "control.jsonl").length).toBeLessThan(7);
    expect(linesOf(lost, "control.jsonl").slice(0, 7)).toEqual(linesOf(whole, "control.jsonl").slice(0, 7));
  });

  test.each([KILLED, "fixtures/run-v1"])("%s keeps its rows, rules and spend through damage", async (fixture) => {
    const { env } = await simulate({
      reply: ({ prompt, index }) =>
        prompt.startsWith("Kind?")
          ? '{"reason": "Fine.", "pass": true}'
          : prompt.startsWith("Ask")
            ? undefined
            : `Reply ${index}.`,
    });
    const before = (await status(fixture)).manifest;
    // This release wrote no checksum, so a changed byte that leaves valid JSON cannot be told.
    const visible = damages.filter((damage) => !fc.stringify(damage).startsWith("bit"));
    await fc.assert(
      fc.asyncProperty(visible, async (damage) => {
        const folder = copyOf(fixture);
        spoil(folder, "journal.jsonl", damage);
        const { spend } = (await status(folder)).manifest;
        expect(spend.max_usd).toBe(before.spend.max_usd);
        expect(spend.usd + spend.unknown_usd).toBeGreaterThanOrEqual(before.spend.usd);
        const { manifest } = await resume(folder, { env, maxCost: 2 });
        expect(manifest).toMatchObject({ status: "complete", flavor: before.flavor });
        expect(linesOf(folder, "dataset.jsonl")).toEqual(expect.arrayContaining(linesOf(fixture, "dataset.jsonl")));
        const prompts = countBy(rowsOf(folder, "dataset.jsonl"), (row) => row.prompt ?? row.messages[0].content);
        expect(Math.max(...Object.values(prompts))).toBe(1);
      }),
      seeded,
    );
  });
});
