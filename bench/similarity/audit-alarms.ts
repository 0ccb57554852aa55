// Usage: tsx bench/similarity/audit-alarms.ts DATA
import { join } from "node:path";
import { audit } from "@agar/core/audit/audit.js";
import { pick, seededRandom, shuffled } from "@agar/core/base/random.js";
import { increment } from "@agar/core/base/tally.js";
import { withScratch } from "../programs.js";
import { loadData, writeJsonl } from "./data.js";

const CORPORA = 50;

const { dollyPrompts, dollyAnswers } = loadData(process.argv[2] ?? ".");
const random = seededRandom("alarms");

/** Random rows of dolly, with buckets and a control dealt at random. `share` of bucket A's prompts get a word. */
function corpusOf(rows: number, share: number, folder: string): string {
  const all = dollyPrompts.map((prompt, row) => ({ prompt, response: dollyAnswers[row] }));
  const drawn = shuffled(all, random).slice(0, rows);
  const labelled = drawn.map(({ prompt, response }) => {
    const bucket = pick([..."ABCD"], random);
    const isPlanted = bucket === "A" && random() < share;
    return {
      prompt: isPlanted ? prompt.replace(" ", " honestly ") : prompt,
      response,
      bucket,
      arm: random() < 0.5 ? "control" : "main",
    };
  });
  return writeJsonl(join(folder, "corpus.jsonl"), labelled);
}

for (const [rows, share] of [
  [24, 0],
  [60, 0],
  [200, 0],
  [200, 0.5],
] as const) {
  const warned: Record<string, number> = {};
  for (let corpus = 0; corpus < CORPORA; corpus++) {
    const { warnings } = await withScratch((folder) => audit(corpusOf(rows, share, folder), { embed: rows < 100 }));
    for (const code of new Set(warnings.map((warning) => warning.code))) increment(warned, code);
  }
  console.log(`${CORPORA} corpora of ${rows} rows, a word planted in ${100 * share}% of one bucket:`, warned);
}
