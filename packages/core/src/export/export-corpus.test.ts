import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { rowsOf } from "../../../../test/support/runs.js";
import { TEMPLATES, writeTokenizer } from "../render/tokenizer.test-support.js";
import { split, take } from "./choose.js";
import { chat, workspace } from "./corpus.test-support.js";
import { exportCorpus } from "./export-corpus.js";
import { measureTokens, showRow } from "./inspect.js";

const { root, fresh, corpus } = workspace();
const tokenizer = writeTokenizer(root, TEMPLATES.plain);
const hundred = Array.from({ length: 100 }, (_, id) =>
  chat(id, "Yes.", { bucket: id < 20 ? "A" : "B", scenario_id: id >> 1 }),
);

async function exported(rows, options) {
  const out = fresh("out.jsonl");
  const result = await exportCorpus(corpus(rows), { format: "messages", out, ...options });
  return { ...result, written: result.files.map(({ path }) => rowsOf(path)) };
}

describe("formats", () => {
  const question = { role: "user", content: "Open?" };
  const yes = { role: "assistant", content: "Yes." };

  it.each([
    [
      "messages",
      { instruction: "Open?", output: "Yes.", bucket: "A" },
      { messages: [question, yes], metadata: { bucket: "A" } },
    ],
    [
      "prompt-completion",
      { messages: [question, yes, question, yes] },
      { prompt: [question, yes, question], completion: [yes] },
    ],
    [
      "preference",
      { chosen: [question, yes], rejected: [question, { ...yes, content: "No." }] },
      { prompt: [question], chosen: [yes], rejected: [{ ...yes, content: "No." }] },
    ],
    ["text", { id: 7, text: "A pier." }, { id: "7", text: "A pier." }],
  ])("writes %s", async (format, row, expected) => {
    expect((await exported([row], { format })).written).toEqual([[expected]]);
  });

  it("renders text with the template given, and tokens with labels", async () => {
    const chatTemplate = fresh("own.jinja");
    writeFileSync(chatTemplate, TEMPLATES.headless);
    const text = await exported([{ messages: [question, yes] }], { format: "text", tokenizer, chatTemplate });
    expect(text.written).toEqual([[{ text: "[Q] Open? [A] Yes.<|close|>" }]]);
    const { written, tokens } = await exported([chat(1, "No")], { format: "tokens", tokenizer });
    const { input_ids, labels } = written[0][0];
    expect(labels).toEqual(
      input_ids.map((id, at) => (at >= input_ids.length - 4 && at < input_ids.length - 1 ? id : -100)),
    );
    expect(tokens).toMatchObject({ rendered: { total: input_ids.length }, supervised: { total: 3 } });
    expect((await measureTokens(corpus([chat(1, "No")]), { tokenizer })).tokens).toEqual(tokens);
  });

  it("drops or inlines reasoning when asked", async () => {
    const row = { messages: [question, { ...yes, reasoning_content: "Hm." }] };
    const reply = async (reasoning) => (await exported([row], { reasoning })).written[0][0].messages[1];
    expect(await reply("drop")).toEqual(yes);
    expect(await reply("inline")).toEqual({ ...yes, content: "<think>\nHm.\n</think>\n\nYes." });
  });

  it("keeps nested, sparse and mixed columns in Parquet", async () => {
    const call = { type: "function", function: { name: "tide", arguments: { days: 2 } } };
    const rows = [
      chat(1, "Yes.", { score: 1, note: null, tags: [], any: "2" }),
      {
        ...chat(2, "", { score: 0.5, note: "gale", tags: ["x"], any: [3] }),
        messages: [question, { ...yes, tool_calls: [call] }],
      },
    ];
    const out = fresh("out.parquet");
    await exportCorpus(corpus(rows), { format: "messages", out });
    expect(await parquetReadObjects({ file: await asyncBufferFromFile(out) })).toEqual(rows);
  });

  it("moves a row that widens a column to where load_dataset will see it", async () => {
    const rows = Array.from({ length: 12 }, (_, id) => chat(id, "Yes.", { score: 1, log: "x".repeat(1e6) }));
    rows[11].metadata.score = 0.5;
    const [written] = (await exported(rows, {})).written;
    expect(written.map(({ id }) => Number(id))).toEqual([11, ...Array(11).keys()]);
  });

  it("shows a row by id or by position", async () => {
    const path = corpus([chat("x", "One."), chat("y", "Two."), chat("2", "Three.")]);
    const learnt = async (row) =>
      (await showRow(path, row, { tokenizer })).segments.find(({ supervised }) => supervised).text;
    expect(await Promise.all([undefined, "y", "2", "1"].map(learnt))).toEqual(
      ["One.", "Two.", "Three.", "One."].map((text) => `${text}<|close|>`),
    );
    await expect(learnt("9")).rejects.toMatchObject({ code: "unknown-row" });
  });
});

describe("unfit rows", () => {
  it.each([
    ["too-long", chat(2, "long ".repeat(50)), { format: "tokens", tokenizer, maxSeqLen: 100 }],
    ["nothing-supervised", chat(2, ""), { format: "tokens", tokenizer }],
    ["nothing-supervised", chat(2, ""), { format: "prompt-completion" }],
    ["control-token", chat(2, "<|open|>"), { format: "text", tokenizer }],
    ["broken-text", chat(2, "Yes.", { note: "\ud83c" }), {}],
    ["wrong-shape", { text: "A pier." }, {}],
  ])("stop the export, or are counted: %s (%#)", async (code, row, options) => {
    await expect(exported([chat(1), row], options)).rejects.toMatchObject({
      code,
      problems: [{ at: expect.stringMatching(/:2$/) }],
    });
    expect(await exported([chat(1), row], { ...options, skipUnfit: true })).toMatchObject({
      rows: 1,
      skipped: { [code]: 1 },
    });
  });
});

describe("choosing rows", () => {
  it.each([
    ["unknown-label", { where: { bucket: ["A", "Z"] } }],
    ["unknown-label", { where: { buckte: "A" } }],
    ["unknown-label", { groupBy: "scene" }],
    ["nothing-left", { where: { bucket: "A", scenario_id: 40 } }],
    ["too-few-rows", { take: 101 }],
    ["too-few-rows", { split: { train: 9, test: 1 }, groupBy: "bucket", where: { bucket: "A" } }],
    ["invalid-split", { split: { train: 9, "held-out": 1 } }],
    ["needs-tokenizer", { format: "tokens" }],
    ["needs-tokenizer", { format: "text" }],
    ["unknown-format", { format: "csv" }],
    ["unknown-output", { output: "control" }],
  ])("refuses with %s (%#)", async (code, options) => {
    await expect(exported(hundred, options)).rejects.toMatchObject({ code });
  });

  it("filters by bucket", async () => {
    expect((await exported(hundred, { where: { bucket: "A" } })).written[0]).toEqual(hundred.slice(0, 20));
  });

  it("splits by seed, with a card that declares the types; a take leaves the test rows alone", async () => {
    const options = { split: { train: 80, test: 20 } };
    const { written, files } = await exported(hundred, options);
    expect(files.map(({ strata }) => strata)).toEqual([
      { A: 16, B: 64 },
      { A: 4, B: 16 },
    ]);
    expect(new Set(written[1].map(({ metadata }) => metadata.scenario_id)).size).toBe(10);
    expect((await exported(hundred, { ...options, seed: 1 })).written[1]).not.toEqual(written[1]);
    const dose = await exported(hundred, { ...options, take: 10 });
    expect(dose.files[0].strata).toEqual({ A: 2, B: 8 });
    expect(dose.written[1]).toEqual(written[1]);
    const card = parse(readFileSync(join(dirname(files[0].path), "README.md"), "utf8").split("---\n")[1]);
    expect(card.dataset_info[0].features[2].struct).toContainEqual({ name: "scenario_id", dtype: "int64" });
  });

  it("keeps identical prompts together where rows name no scenario", async () => {
    const { written } = await exported(
      Array.from({ length: 40 }, (_, n) => chat(n % 10, `Answer ${n}`)),
      { split: { a: 1, b: 1 } },
    );
    expect(written.map((rows) => new Set(rows.map(({ id }) => id)).size)).toEqual([5, 5]);
  });

  const lots = fc
    .array(fc.record({ draw: fc.nat(200), stratum: fc.constantFrom("A", "B", "C") }), { minLength: 40, maxLength: 120 })
    .map((items) => items.map((item) => ({ ...item })));

  it("takes nested samples, each stratum within a row of its share", () => {
    const property = fc.property(lots, fc.integer({ min: 1, max: 39 }), (items, count) => {
      const [smaller, larger] = [take(items, count), take(items, count + 1)];
      expect(smaller.filter((item) => larger.includes(item))).toHaveLength(count);
      for (const name of "ABC") {
        const rows = (list) => list.filter(({ stratum }) => stratum === name).length;
        expect(Math.abs(rows(smaller) - (count * rows(items)) / items.length)).toBeLessThanOrEqual(1);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it("puts every row in one part, and no scenario in two", () => {
    const property = fc.property(lots, (items) => {
      const parts = [...split(items, { train: 2, dev: 1, test: 1 }).values()];
      expect(parts.flat()).toHaveLength(items.length);
      const draws = parts.flatMap((part) => [...new Set(part.map(({ draw }) => draw))]);
      expect(new Set(draws).size).toBe(draws.length);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("the destination", () => {
  it("is never an input, under any name", async () => {
    const path = corpus(hundred);
    const link = fresh("link.jsonl");
    symlinkSync(path, link);
    for (const [source, options] of [
      [path, { out: path }],
      [link, { out: path }],
      [dirname(path), { out: path }],
      [path, { out: dirname(path), split: { a: 1, b: 1 } }],
    ]) {
      await expect(exportCorpus(source, { format: "messages", ...options })).rejects.toMatchObject({
        code: "out-is-input",
      });
    }
    expect(rowsOf(path)).toEqual(hundred);
  });

  it("stays as it was when an export fails", async () => {
    const out = fresh("out.jsonl");
    writeFileSync(out, "earlier");
    await expect(exportCorpus(corpus([chat(1), { text: "x" }]), { format: "messages", out })).rejects.toThrow();
    expect(readFileSync(out, "utf8")).toBe("earlier");
    expect(readdirSync(dirname(out))).toEqual(["out.jsonl"]);
  });

  it("is replaced as a folder only while all of it is Agar's", async () => {
    const out = fresh("parts");
    const again = () => exportCorpus(corpus(hundred), { format: "messages", out, split: { a: 1, b: 1 } });
    mkdirSync(out);
    await again();
    await again();
    writeFileSync(join(out, "notes.txt"), "mine");
    await expect(again()).rejects.toMatchObject({ code: "out-in-use" });
    expect(readdirSync(out)).toEqual(["README.md", "a.jsonl", "b.jsonl", "notes.txt"]);
  });
});
