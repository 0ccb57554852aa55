// Usage: tsx bench/similarity/paraphrase-recall.ts DATA
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type CompactVector, compact, cosine } from "@agar/core/embed/compact-vector.js";
import { openEmbedder } from "@agar/core/embed/embedder.js";
import { paraphraseScore, type Reading } from "@agar/core/lint/paraphrase/likeness.js";
import { termsOf } from "@agar/core/lint/paraphrase/terms.js";
import { paraphraseOptions } from "@agar/core/lint/similarity/config.js";
import { readJsonl, runAlone } from "./data.js";

interface Pair {
  a: string;
  b: string;
  isSame: boolean;
}

const { threshold, embedder } = paraphraseOptions.parse({});

/** People scored each pair from 0 to 5. From 4 it is "mostly equivalent", and up to 3 "important information differs". */
function stsPairs(folder: string, year: string, name: string): Pair[] {
  const lines = (kind: string, file: string): string[] =>
    readFileSync(join(folder, "sts", kind, year, "test", file), "utf8")
      .trim()
      .split("\n");
  const scores = lines("goldstandards", `STS.gs.${name}.txt`).map(Number);
  return lines("datasets", `STS.input.${name}.txt`).flatMap((line, index) => {
    const [[a = "", b = ""], score = 0] = [line.trim().split("\t"), scores[index]];
    return score > 3 && score < 4 ? [] : [{ a, b, isSame: score >= 4 }];
  });
}

/** The score was fitted to the other half. */
function questionPairs(folder: string): Pair[] {
  return readJsonl<{ a: string; b: string; same_answer: boolean }>(join(folder, "fow-cache/pairs.jsonl"))
    .filter((_, index) => index % 2 === 1)
    .map(({ a, b, same_answer }) => ({ a, b, isSame: same_answer }));
}

function figuresOf(pairs: readonly Pair[], flags: (pair: Pair) => boolean): string {
  const flagged = pairs.filter(flags);
  const [right, same] = [flagged, pairs].map((some) => some.filter(({ isSame }) => isSame).length);
  return `${right} right of ${flagged.length} flagged, of ${same} paraphrases in ${pairs.length} pairs`;
}

async function measure(pairs: readonly Pair[]): Promise<object> {
  const texts = pairs.flatMap(({ a, b }) => [a, b]);
  const words = texts.flatMap(termsOf).flatMap(({ word, kind }) => (kind === "grammar" ? [] : word));
  const all = [...new Set([...texts, ...words])];
  const encoded = await (await openEmbedder(embedder)).encode(all);
  const vectors = new Map(encoded.map((vector, index) => [all[index] ?? "", compact(vector)]));
  const read = (text: string): Reading => ({ terms: termsOf(text), vector: vectors.get(text) as CompactVector });
  const cosineFrom = (least: number): string =>
    figuresOf(pairs, ({ a, b }) => cosine(read(a).vector, read(b).vector) >= least);
  return {
    paraphrase: figuresOf(pairs, ({ a, b }) => paraphraseScore(read(a), read(b), vectors, threshold) !== undefined),
    "cosine 0.85": cosineFrom(0.85),
  };
}

await runAlone(import.meta.url, async (folder) => ({
  questions: await measure(questionPairs(folder)),
  captions: await measure(stsPairs(folder, "semeval-2012", "MSRvid")),
  news: await measure(stsPairs(folder, "semeval-2012", "MSRpar")),
  headlines: await measure(stsPairs(folder, "sts-2013", "headlines")),
}));
