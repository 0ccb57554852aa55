import fc from "fast-check";
import { expect, test } from "vitest";
import { scripted } from "../../../../test/support/models.js";
import { scratch, TINY, writeScratch } from "../../../../test/support/runs.js";
import { seededRandom } from "../base/random.js";
import { run } from "../run/jobs.js";
import { audit as auditAll } from "./audit.js";
import { Sample } from "./sample.js";

const audit = (corpus, options = {}) => auditAll(corpus, { embed: false, ...options });
const random = seededRandom("audit");

function prose(words = 10 + Math.floor(random() * 30)): string {
  const word = () => Math.floor(random() * 5000).toString(36) + (random() < 0.1 ? "," : "");
  return Array.from({ length: words }, word).join(" ");
}

function corpus(rows: number, change: (index: number) => object = () => ({})): string {
  const lines = Array.from({ length: rows }, (_, index) =>
    JSON.stringify({ prompt: prose(), response: prose(), bucket: "ABCD"[index % 4], ...change(index) }),
  );
  return writeScratch("corpus.jsonl", lines.join("\n"));
}

const codes = ({ warnings }) => warnings.map(({ code }) => code);

test("varied rows with unrelated buckets get no warning, small or large", async () => {
  for (const rows of [1, 3, 44, 44, 44, 60, 60, 100, 400]) expect((await audit(corpus(rows))).warnings).toEqual([]);
});

test("finds an opener whatever its case and emphasis, and lists a long phrase once", async () => {
  const phrase = "i hope that this helps and please ask if anything is unclear";
  const result = await audit(
    corpus(200, (index) => ({
      response: `${["Let me", "**let** ME", prose(2)][index % 3]} ${prose()} ${index < 60 ? phrase : ""}`,
    })),
  );
  expect(codes(result)).toEqual(["opener", "phrase"]);
  expect(result.wording.find(({ kind }) => kind === "assistant")).toMatchObject({
    openers: [{ text: "let me", rows: 134 }],
    phrases: [{ text: phrase, rows: 60, share: 0.3 }],
  });
});

test("names the feature that gives away a bucket, and the field that has it", async () => {
  const result = await audit(corpus(200, (index) => (index % 4 === 2 ? { prompt: `${prose()}?` } : {})));
  expect(codes(result)).toEqual(["giveaway"]);
  const [top] = result.giveaways.sort((a, b) => b.auc - a.auc);
  expect(top).toMatchObject({ bucket: "C", kind: "user", features: [{ name: "more question marks" }] });
  expect(top.auc).toBeGreaterThan(0.95);
});

test("counts repeats and lengths over every row, and says that the rest is sampled", async () => {
  const same = { prompt: "Again?", response: "x".repeat(999) };
  const result = await audit(corpus(6000, (index) => (index >= 5800 ? same : {})));
  expect(result).toMatchObject({ rows: 6000, sampled: 5000, duplicates: 199 });
  expect(result.lengths).toMatchObject([{ min: 6 }, { max: 999 }]);
  expect(codes(result)).toEqual(["duplicates"]);
});

test("compares a file with a flavor's mix", async () => {
  const labelled = (isA) =>
    corpus(100, (index) => ({
      bucket: isA(index) ? "A" : "B",
      tone: index % 2 ? "dry" : "warm",
      motive: index < 50 ? "conflict" : index < 80 ? "replacement" : "restriction",
    }));
  expect(
    codes(
      await audit(
        labelled((index) => index < 20),
        { flavor: TINY },
      ),
    ),
  ).toEqual([]);
  const tilted = await audit(
    labelled((index) => index < 35),
    { flavor: TINY },
  );
  expect(codes(tilted)).toEqual(["mix"]);
  expect(tilted.mix[0].values[0]).toEqual({ value: "A", rows: 35, planned: 20 });
});

test("a run's refusals and its high drop rate are alarms", async () => {
  let asked = 0;
  const model = scripted((prompt) =>
    prompt.includes("bucket A") && asked++ < 24 ? { text: "No.", stop: "refusal", host: "strict" } : prose(),
  );
  const { folder } = await run(TINY, { out: `${scratch()}/run`, model, count: 40 });
  const result = await audit(folder);
  expect(codes(result)).toEqual(["drops", "refusals"]);
  expect(result.run?.refusals).toEqual([{ bucket: "A", host: "strict", count: 24 }]);
});

test("a sample keeps to its limits, in order, and a smaller one lies inside a larger", () => {
  const take = (sizes: number[], size: number) => {
    const sample = new Sample<number>({ items: 50, size }, (index) => sizes[index]);
    for (const index of sizes.keys()) sample.offer(() => index);
    return sample.inOrder();
  };
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 300, size: "max" }), (sizes) => {
      const [small, large] = [take(sizes, 100), take(sizes, Infinity)];
      expect(large).toHaveLength(Math.min(50, sizes.length));
      expect(small).toEqual(large.filter((index) => small.includes(index)).sort((a, b) => a - b));
      expect(small.reduce((total, index) => total + sizes[index], 0)).toBeLessThanOrEqual(100);
    }),
    { seed: 1 },
  );
});
