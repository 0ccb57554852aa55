import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { rowsOf } from "../../../../test/support/runs.js";
import { TEMPLATES, writeTokenizer } from "../render/tokenizer.test-support.js";
import { chat, workspace } from "./corpus.test-support.js";
import { mix } from "./mix.js";

const { root, fresh, corpus } = workspace();
const tokenizer = writeTokenizer(root, TEMPLATES.plain);
const many = (length, make) => corpus(Array.from({ length }, (_, index) => make(index)));
const short = many(100, (id) => chat(id, "Yes.", { bucket: "A" }));
const long = many(100, (id) => chat(id, "word ".repeat(10 + (id % 5)), { other: 1 }));
const anchors = many(10, (id) => ({ text: `Anchor ${"x".repeat(90 + id)}` }));
const filler = many(200, (id) => ({ text: `Filler ${id}`, url: "none" }));

const countIn = (rows, source, measure) =>
  rows.filter((row) => row.source === source).reduce((total, row) => total + measure(row), 0);

it("blends by rows, from a file whose paths are relative to it, the same way for one seed", async () => {
  const file = fresh("mix.yaml");
  const from = (path, share) => ({ corpus: relative(dirname(file), path), share });
  writeFileSync(
    file,
    stringify({ unit: "rows", total: 50, sources: { own: from(long, "20%"), replay: from(short, 80) } }),
  );
  const out = fresh("mix.jsonl");
  const manifest = await mix(file, { out });
  const rows = rowsOf(out);
  expect(["own", "replay"].map((name) => countIn(rows, name, () => 1))).toEqual([10, 40]);
  expect(rows.slice(0, 10).every(({ source }) => source === "own")).toBe(false);
  expect(Object.keys(rows[0])).toEqual(["id", "messages", "source"]);
  expect(JSON.parse(readFileSync(join(dirname(out), "mix.manifest.json"), "utf8"))).toEqual(manifest);
  expect((await mix(file, { out })).sha256).toBe(manifest.sha256);
  expect((await mix(file, { out, seed: 1 })).sha256).not.toBe(manifest.sha256);
  await expect(mix(file, { out: short })).rejects.toMatchObject({ code: "out-is-input" });
});

it("budgets supervised tokens to within half a row", async () => {
  const out = fresh("mix.jsonl");
  const sources = { own: { corpus: long, share: 4 }, replay: { corpus: short, share: 1 } };
  await mix({ unit: "supervised_tokens", total: 2000, tokenizer, sources }, { out });
  const supervised = (name) => countIn(rowsOf(out), name, ({ labels }) => labels.filter((label) => label >= 0).length);
  expect(Math.abs(supervised("own") - 1600)).toBeLessThanOrEqual(36);
  expect(supervised("replay")).toBe(400);
});

it("uses anchors whole, 50:50 with filler, and matches a control to the total", async () => {
  const out = fresh("anchored.jsonl");
  const sources = { anchors: { corpus: anchors, share: 50, whole: true }, filler: { corpus: filler, share: 50 } };
  const { totals } = await mix({ unit: "tokens", tokenizer, sources }, { out });
  const tokens = (name) => countIn(rowsOf(out), name, ({ input_ids }) => input_ids.length);
  expect(countIn(rowsOf(out), "anchors", () => 1)).toBe(10);
  expect(Math.abs(tokens("anchors") - tokens("filler"))).toBeLessThanOrEqual(5);

  const control = {
    unit: "tokens",
    tokenizer,
    match: out.replace(".jsonl", ".manifest.json"),
    sources: { filler: sources.filler },
  };
  const matched = await mix(control, { out: fresh("control.jsonl") });
  expect(Math.abs(matched.totals.tokens - totals.tokens)).toBeLessThanOrEqual(5);
  const other = { ...control, tokenizer: writeTokenizer(root, TEMPLATES.headless) };
  await expect(mix(other, { out: fresh("control.jsonl") })).rejects.toMatchObject({ code: "invalid-mix" });
});

const two = { a: { corpus: short, share: 99 }, b: { corpus: long, share: 1 } };

it.each([
  ["source-too-small", { unit: "rows", total: 150, sources: two }],
  ["source-too-small", { unit: "rows", total: 10, sources: two }],
  ["needs-tokenizer", { unit: "tokens", total: 10, sources: two }],
  ["invalid-mix", { unit: "rows", sources: two }],
  ["invalid-mix", { unit: "rows", total: 10, sources: { a: { ...two.a, whole: true } } }],
  ["invalid-mix", { unit: "rows", total: 10, mask_thinkless_turns: true, sources: two }],
])("refuses with %s (%#)", async (code, plan) => {
  await expect(mix(plan, { out: fresh("mix.jsonl") })).rejects.toMatchObject({ code });
});
