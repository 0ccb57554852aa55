// Usage: tsx bench/similarity/paraphrase-recall.ts DATA
import { type CompactVector, compact, cosine } from "@agar/core/embed/compact-vector.js";
import { openEmbedder } from "@agar/core/embed/embedder.js";
import { paraphraseScore, type Reading } from "@agar/core/lint/paraphrase/likeness.js";
import { termsOf } from "@agar/core/lint/paraphrase/terms.js";
import { paraphraseOptions } from "@agar/core/lint/similarity/config.js";
import { runAlone } from "./data.js";
import { labelledPairs, type Pair } from "./pairs.js";

const { threshold, embedder } = paraphraseOptions.parse({});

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

await runAlone(import.meta.url, async (folder) => {
  const figures: Record<string, object> = {};
  for (const [name, pairs] of Object.entries(labelledPairs(folder))) figures[name] = await measure(pairs);
  return figures;
});
