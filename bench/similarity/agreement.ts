// Usage: npx tsx bench/similarity/agreement.ts DATA
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@agar/core/base/random.js";
import { openEmbedder } from "@agar/core/embed/embedder.js";
import { dot } from "@agar/core/embed/search.js";
import { openEvalIndex } from "@agar/core/lint/similarity/eval-index.js";
import { runPeer, versioned, withScratch } from "../programs.js";
import { edited, loadData, rounded, runAlone, writeJsonl } from "./data.js";

const THRESHOLD = 0.85;

/** Compares verdicts with sentence-transformers on whole texts, and measures the error of the screening model. */
function measureAgreement(folder: string): Promise<object> {
  const data = loadData(folder);
  const random = seededRandom("agreement");
  const vocabulary = data.dollyAnswers.join(" ").split(/\s+/);
  const every = (texts: readonly string[], step: number): string[] => texts.filter((_, row) => row % step === 0);
  // The answers are there because many pass the model's limit of 256 tokens.
  const items = [
    ...every(data.ifevalPrompts, 2),
    ...every(data.biasPrompts, 2),
    ...every(data.traitPrompts, 2),
    ...every(data.ifevalAnswers, 12),
  ];
  // Heavy edits, so that many scores fall near the threshold.
  const texts = items.map((text) => edited(text, 0.05 + 0.25 * random(), vocabulary, random));
  const natural = [...data.biasPrompts, ...data.traitPrompts].filter((text) => !items.includes(text));
  const all = [...texts, ...natural];

  return withScratch(async (scratch) => {
    const job = join(scratch, "job.json");
    writeFileSync(job, JSON.stringify({ items, windows: all.map((text) => [text]) }));
    const { scores } = await runPeer<{ scores: number[] }>(
      "sentence-transformers",
      "sentence_transformers_overlap.py",
      [job, "torch"],
    );
    const index = await openEvalIndex([
      writeJsonl(
        join(scratch, "items.jsonl"),
        items.map((text) => ({ text })),
      ),
    ]);
    const { encode, screen } = await openEmbedder(index.embedder);
    const [itemVectors, vectors] = [await encode(items), await encode(all)];
    const [roughItems, rough] = [await screen?.encode(items), await screen?.encode(all)];

    const errors: number[] = [];
    const wholeScores = vectors.map((vector, row) => {
      const cosines = itemVectors.map((item) => dot(vector, item));
      for (const [item, cosine] of cosines.entries()) {
        if (cosine > 0.5)
          errors.push(Math.abs(cosine - dot(rough?.[row] as Float32Array, roughItems?.[item] as Float32Array)));
      }
      return Math.max(...cosines);
    });
    const rule = await index.nearest(all);
    const compared = scores.map((score, row) => ({
      score,
      flagged: score >= THRESHOLD,
      whole: wholeScores[row] as number,
      rule: rule[row],
      text: all[row],
    }));
    const count = (test: (one: (typeof compared)[number]) => unknown): number => compared.filter(test).length;
    return {
      version: versioned("sentence-transformers"),
      texts: all.length,
      flaggedByPeer: count(({ flagged }) => flagged),
      within002OfThreshold: count(({ score }) => Math.abs(score - THRESHOLD) < 0.02),
      largestScoreDifference: rounded(Math.max(...compared.map(({ score, whole }) => Math.abs(score - whole)))),
      wholeTextDisagreements: count(({ flagged, whole }) => flagged !== whole >= THRESHOLD),
      missedByRule: compared.filter(({ flagged, rule }) => flagged && !rule?.overlaps).map(({ text }) => text),
      addedByRule: compared.flatMap(({ flagged, rule, score, text }) =>
        !flagged && rule?.overlaps
          ? [
              `${rule.method} ${rule.score}, whole ${rounded(score)}: ${text?.slice(rule.span.start, rule.span.end)} || ${rule.item.text}`,
            ]
          : [],
      ),
      screen: {
        pairs: errors.length,
        largestError: rounded(errors.reduce((a, b) => Math.max(a, b))),
        margin: screen?.margin,
      },
    };
  });
}

await runAlone(import.meta.url, measureAgreement);
