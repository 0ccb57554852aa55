import { join } from "node:path";
import { pick, seededRandom } from "@agar/core/base/random.js";
import type { Benchmark, Table } from "../benchmark.js";
import { runCheck, runPeer, versioned, withScratch } from "../programs.js";
import { edited, loadData, readJsonl, writeJsonl } from "./data.js";

const SENTENCES_PER_DOCUMENT = 12;
const COPY_EVERY = 20;

/** Real sentences drawn at random. Every twentieth document copies an earlier one, with 1% to 10% of words replaced. */
function plantedCorpus(folder: string, size: number): { texts: string[]; pairs: [number, number][] } {
  const { dollyPrompts, dollyAnswers, ifevalAnswers } = loadData(folder);
  const random = seededRandom("near-duplicates");
  const all = [...dollyPrompts, ...dollyAnswers, ...ifevalAnswers].flatMap((text) => text.split(/(?<=[.!?])\s+|\n/));
  const sentences = [...new Set(all)].filter(({ length }) => length > 40 && length < 300);
  const vocabulary = sentences.join(" ").split(" ");
  const texts: string[] = [];
  const pairs: [number, number][] = [];
  for (let row = 0; row < size; row++) {
    if (row % COPY_EVERY === COPY_EVERY - 1) {
      const original = Math.floor(pairs.length / 2) * COPY_EVERY + (pairs.length % 2);
      pairs.push([original, row]);
      texts.push(edited(texts[original] as string, 0.01 + 0.09 * random(), vocabulary, random));
    } else {
      texts.push(Array.from({ length: SENTENCES_PER_DOCUMENT }, () => pick(sentences, random)).join(" "));
    }
  }
  return { texts, pairs };
}

export const nearDuplicates: Benchmark = ({ data, scale, includes }) => {
  const { texts, pairs } = plantedCorpus(data(), Math.round(100_000 * scale));
  const planted = new Set(pairs.flat());
  return withScratch(async (scratch) => {
    const corpus = writeJsonl(
      join(scratch, "corpus.jsonl"),
      texts.map((text, row) => ({ id: `${row}`, text })),
    );
    const [rejects, modelFolder] = [join(scratch, "rejects.jsonl"), join(scratch, "model")];
    const ours = await runCheck([corpus, "--only", "near-duplicate", "--rejects", rejects]);
    const table: Table = [];
    const score = (tool: string, { seconds, dropped }: { seconds: number; dropped: string[] }): void => {
      const rows = new Set(dropped.map(Number));
      const found = pairs.filter((pair) => pair.some((row) => rows.has(row))).length;
      table.push({
        Tool: tool,
        Seconds: seconds,
        "÷ Agar": seconds / ours.seconds,
        [`Planted pairs found, of ${pairs.length}`]: found,
        "Other rows dropped": [...rows].filter((row) => !planted.has(row)).length,
      });
    };
    const dropped = readJsonl<{ line: number }>(rejects).map(({ line }) => `${line - 1}`);
    score("Agar", { seconds: ours.seconds, dropped });
    if (includes("semhash")) {
      const { model } = await runPeer<{ model: string }>("semhash", "semhash_duplicates.py", ["prepare", modelFolder]);
      score(
        `${versioned("semhash")} (${model})`,
        await runPeer("semhash", "semhash_duplicates.py", [corpus, modelFolder]),
      );
    }
    if (includes("datatrove")) {
      score(
        versioned("datatrove"),
        await runPeer("datatrove", "datatrove_duplicates.py", [corpus, join(scratch, "datatrove")]),
      );
    }
    return table;
  });
};
