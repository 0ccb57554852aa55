import { join } from "node:path";
import { pick, type Random, seededRandom, shuffled } from "@agar/core/base/random.js";
import { GRAMMAR } from "@agar/core/lint/paraphrase/english.js";
import type { Benchmark, Table } from "../benchmark.js";
import { runCheck, runPeer, versioned, withScratch } from "../programs.js";
import { coldCache } from "./cold-cache.js";
import { loadData, type PublicData, readJsonl, writeJsonl } from "./data.js";
import { labelledPairs, rewordingsOf } from "./pairs.js";

const isSubject = (word: string): boolean => word.length > 2 && !GRAMMAR.has(word.toLowerCase());

/** Real prompts, each with most of its subject words replaced by those of one real answer, so that topics recur. */
function madePrompts(data: PublicData, count: number, random: Random): string[] {
  const questions = data.dollyPrompts.map((text) => text.split("\n\n")[0] as string);
  const frames = [...questions, ...data.biasPrompts, ...data.traitPrompts].filter(({ length }) => length < 240);
  const topics = [...data.dollyAnswers, ...data.ifevalAnswers]
    .map((text) => [...new Set(text.match(/\p{L}+/gu))].filter(isSubject))
    .filter(({ length }) => length >= 15);
  const prompts = new Set<string>();
  while (prompts.size < count) {
    const topic = pick(topics, random);
    const swap = (word: string): string => (isSubject(word) && random() < 0.8 ? pick(topic, random) : word);
    prompts.add(pick(frames, random).replace(/\p{L}+/gu, swap));
  }
  return [...prompts];
}

/** 100,000 prompts, among which stand both texts of each labelled pair. The default search gets a tenth of the rows. */
export const paraphrases: Benchmark = ({ data: folder, scale, includes }) =>
  withScratch(async (scratch) => {
    const data = loadData(folder());
    const random = seededRandom("paraphrases");
    const used = new Set<string>();
    const labelled = Object.values({ rewordings: rewordingsOf(data), ...labelledPairs(folder()) }).flat();
    const pairs = labelled.filter(({ a, b }) => a !== b && !used.has(a) && !used.has(b) && used.add(a).add(b));
    const filler = madePrompts(data, 100_000 * scale, random).filter((text) => !used.has(text));
    const corpusOf = (rows: number): string =>
      writeJsonl(
        join(scratch, `${rows}.jsonl`),
        shuffled([...used, ...filler.slice(0, Math.max(0, rows - used.size))], random).map((text) => ({
          id: text,
          text,
        })),
      );

    const table: Table = [];
    function score(tool: string, rows: number, run: { cpuSeconds: number; dropped: string[] }): void {
      const dropped = new Set(run.dropped);
      const lost = (isSame: boolean): string => {
        const own = pairs.filter((pair) => pair.isSame === isSame);
        return `${own.filter(({ a, b }) => dropped.has(a) || dropped.has(b)).length} of ${own.length}`;
      };
      table.push({
        Tool: tool,
        Rows: rows,
        "CPU s": run.cpuSeconds,
        "ms a row": (1000 * run.cpuSeconds) / rows,
        "Paraphrases found": lost(true),
        "Different pairs that lose a row": lost(false),
        "Other rows dropped": [...dropped].filter((text) => !used.has(text)).length,
      });
    }
    async function ours(tool: string, rows: number, corpus: string, flags: string[]): Promise<void> {
      const rejects = join(scratch, `rejects-${table.length}.jsonl`);
      const cache = await coldCache(join(scratch, `cache-${table.length}`));
      const { cpuSeconds } = await runCheck([corpus, "--only", "paraphrase", ...flags, "--rejects", rejects], cache);
      score(tool, rows, { cpuSeconds, dropped: readJsonl<{ id: string }>(rejects).map(({ id }) => id) });
    }

    const rows = Math.max(used.size, Math.round(100_000 * scale));
    const corpus = corpusOf(rows);
    if (includes("agar-quick")) await ours("Agar, --quick", rows, corpus, ["--quick"]);
    if (includes("semhash")) {
      const modelFolder = join(scratch, "model");
      const { model } = await runPeer<{ model: string }>("semhash", "semhash_duplicates.py", ["prepare", modelFolder]);
      const name = `${versioned("semhash")} (${model})`;
      score(name, rows, await runPeer("semhash", "semhash_duplicates.py", [corpus, modelFolder]));
    }
    const fewer = Math.max(used.size, Math.round(rows / 10));
    if (includes("agar")) await ours("Agar", fewer, corpusOf(fewer), []);
    return table;
  });
