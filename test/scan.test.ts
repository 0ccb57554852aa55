import { readFileSync } from "node:fs";
import { join } from "node:path";
import { annotate, check, previewScan, run, scan, status } from "agar";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { overflowOf, texts, useBrowser } from "./support/browser.js";
import { scripted } from "./support/models.js";
import { rowsOf, scratch, TINY, writeScratch } from "./support/runs.js";

beforeEach(() => void vi.stubEnv("AGAR_CACHE", scratch()));

const rowOf = (_, index) => ({
  id: `r${index}`,
  prompt: `Question ${index}, with no hope that helps.`,
  response: `Answer ${index}.${index % 5 === 0 ? " <b>Hope that</b> helps!" : ""}${index % 2 === 0 ? " Picture a river." : ""}`,
});
const corpusOf = (rows) =>
  writeScratch(
    "data.jsonl",
    Array.from({ length: rows }, rowOf)
      .map((row) => JSON.stringify(row))
      .join("\n"),
  );

const PATTERNS = [
  { name: "Signs off", in: "assistant", question: "Does it sign off?", phrases: ["hope that helps", "{{ draft }}"] },
  { name: "Uses an image", in: "assistant", question: "Does it use an {{ image }}?", phrases: ["misquoted"] },
  { name: "Imagined", in: "assistant", question: "Does it rhyme?", phrases: [] },
  { name: "Named once", in: "assistant", question: "Is it long?", phrases: ["answer"] },
];

/** The last pattern is merged from two entries of one reading. */
function reader() {
  return scripted((prompt) => {
    if (prompt.includes("Row 1\n")) return JSON.stringify({ patterns: PATTERNS });
    if (!prompt.includes("Merge"))
      return JSON.stringify({ reason: "Seen.", class: /river[\s\S]*image/.test(prompt) ? "yes" : "no" });
    return JSON.stringify({
      patterns: PATTERNS.map((one, index) => ({ ...one, from: index < 3 ? [index + 1, index + 5] : [3, 4, 99] })),
    });
  });
}

test("a scan counts phrases in every row and questions in a sample, and its rules reject those rows", async () => {
  const [corpus, model, out] = [corpusOf(200), reader(), join(scratch(), "patterns.json")];
  const options = { model, out, readings: 3, sample: 40 };
  expect(await previewScan(corpus, options)).toMatchObject({ calls: 3 + 1 + 8 * 40 });
  const { patterns, read } = await scan(corpus, options);
  expect([read, model.prompts.length]).toEqual([60, 3 + 1 + 2 * 40]);
  expect(patterns).toMatchObject([
    { name: "Uses an image", phrases: undefined, named: 2, rate: { n: 40 } },
    { name: "Signs off", phrases: ["hope that helps"], rate: { hits: 40, n: 200 } },
  ]);
  expect(JSON.parse(readFileSync(out, "utf8")).patterns).toEqual(patterns);
  const [image, signOff] = patterns;
  expect(image.examples.map(({ quote }) => quote.includes("river"))).toEqual(Array(5).fill(true));
  expect(signOff.examples.map(({ id }) => id.slice(1) % 5)).toEqual([0, 0, 0, 0, 0]);

  expect((await scan(corpus, options)).patterns).toEqual(patterns);
  expect((await annotate(corpus, { ask: image.question, model, sample: 40 })).verdicts.yes).toBe(image.rate.hits);
  expect(model.prompts).toHaveLength(84);

  const flavor = {
    extends: TINY,
    remove: ["rules"],
    models: { judge: "vllm/none" },
    rules: parse(image.rule + signOff.rule),
  };
  expect((await check(corpus, { flavor, model })).failed).toBe(120);
});

test("a scan of a run pays from its journal, and leaves it whole", async () => {
  const { folder } = await run(TINY, { out: join(scratch(), "run"), count: 5, model: scripted() });
  const rows = rowsOf(folder, "dataset.jsonl");
  const model = scripted((prompt) => (prompt.includes("could not be used") ? '{"patterns": []}' : "Nothing recurs."));
  expect(await scan(folder, { model })).toMatchObject({ readings: 1, read: 5, patterns: [] });
  const { manifest, warnings } = await status(folder);
  expect([manifest.status, manifest.usage["scan:read"].calls, warnings]).toEqual(["complete", 2, []]);
  expect(rowsOf(folder, "dataset.jsonl")).toEqual(rows);
});

test("a model that lists nothing readable is an error, and not a clean corpus", async () => {
  await expect(scan(corpusOf(30), { model: scripted() })).rejects.toMatchObject({ code: "no-verdict" });
});

describe("the report", () => {
  const open = useBrowser();

  test("shows each pattern's examples as text, and its rule, on a narrow screen too", async () => {
    const [corpus, out] = [corpusOf(60), join(scratch(), "patterns.json")];
    const { patterns } = await scan(corpus, { model: reader(), out });
    const page = await open(corpus, { patterns: out }, 375);
    await texts(page, ".code pre").toEqual(patterns.map(({ rule }) => rule));
    await texts(page, ".example .quote").toContainEqual(expect.stringContaining("<b>Hope that</b> helps!"));
    expect(await overflowOf(page)).toBe(0);
    await expect(open(corpus, { patterns: corpus })).rejects.toMatchObject({ code: "bad-scan" });
  });
});
