import type { Answer } from "../flavor/evaluation.js";
import { wordsIn } from "../lint/non-answer.js";
import { readRecords } from "../read/read-corpus.js";
import { textsOf } from "../record/shapes.js";

/** The usual length in studies of contamination. Unrelated texts seldom share as many. */
export const RECITED_WORDS = 13;

/** Scripts without spaces are counted by the character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

function hashOfWord(word: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
  return hash;
}

/** A 53-bit hash of each run of words. As text, the runs of a large evaluation would take gigabytes. */
function runsIn(text: string): number[] {
  const words = wordsIn(text.replace(UNSPACED, " $& ")).map(hashOfWord);
  return words.slice(RECITED_WORDS - 1).map((_, start) => {
    let [high, low] = [0, 0];
    for (let index = start; index < start + RECITED_WORDS; index++) {
      high = Math.imul(high ^ (words[index] ?? 0), 0x9e3779b1);
      low = Math.imul(low + (words[index] ?? 0), 0x85ebca6b);
    }
    return (high >>> 11) * 2 ** 32 + (low >>> 0);
  });
}

/** Without those that the prompt or a tool gave. */
function ownRuns({ record, turns }: Answer): Float64Array {
  const given = new Set(textsOf(record, ["system", "user", "tool"]).flatMap(runsIn));
  const said = turns.flatMap(({ role, content, reasoning_content = "" }) =>
    role === "assistant" ? [reasoning_content, content] : [],
  );
  return Float64Array.from(said.flatMap(runsIn).filter((run) => !given.has(run)));
}

function holds(sorted: Float64Array, value: number): boolean {
  let [from, to] = [0, sorted.length];
  while (from < to) {
    const middle = (from + to) >>> 1;
    if ((sorted[middle] ?? 0) < value) from = middle + 1;
    else to = middle;
  }
  return sorted[from] === value;
}

/** The answers that repeat a stretch of what the corpus trains on. The corpus is streamed. */
export async function recitals(answers: readonly Answer[], corpus: string): Promise<Set<Answer>> {
  const runs = answers.map(ownRuns);
  const all = new Float64Array(runs.reduce((total, { length }) => total + length, 0));
  let offset = 0;
  for (const own of runs) {
    all.set(own, offset);
    offset += own.length;
  }
  all.sort();
  const found = new Set<number>();
  for await (const batch of readRecords(corpus)) {
    for (const { record } of batch) {
      for (const run of textsOf(record, ["assistant", "reasoning", "text"]).flatMap(runsIn))
        if (holds(all, run)) found.add(run);
    }
  }
  return new Set(answers.filter((_, index) => runs[index]?.some((run) => found.has(run))));
}
