import { entryOf } from "../base/tally.js";
import type { Answer } from "../flavor/evaluation.js";
import { wordsIn } from "../lint/non-answer.js";
import { readRecords } from "../read/read-corpus.js";
import { textsOf } from "../record/shapes.js";

/** The usual length in studies of contamination. Unrelated texts seldom share as many. */
export const RECITED_WORDS = 13;

/** Scripts without spaces are counted by the character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

function runsIn(text: string): string[] {
  const words = wordsIn(text.replace(UNSPACED, " $& "));
  return words.slice(RECITED_WORDS - 1).map((_, start) => words.slice(start, start + RECITED_WORDS).join(" "));
}

/** The answers that repeat a stretch of what the corpus trains on, unless their prompt gave it. The corpus is streamed. */
export async function recitals(answers: readonly Answer[], corpus: string): Promise<Set<Answer>> {
  const holders = new Map<string, Answer[]>();
  for (const answer of answers) {
    const given = new Set(textsOf(answer.record, ["system", "user", "tool"]).flatMap(runsIn));
    const said = answer.turns.flatMap(({ role, content, reasoning_content = "" }) =>
      role === "assistant" ? [reasoning_content, content] : [],
    );
    for (const run of new Set(said.flatMap(runsIn))) if (!given.has(run)) entryOf(holders, run, () => []).push(answer);
  }
  const found = new Set<Answer>();
  for await (const batch of readRecords(corpus)) {
    for (const { record } of batch) {
      for (const run of textsOf(record, ["assistant", "reasoning", "text"]).flatMap(runsIn)) {
        for (const answer of holders.get(run) ?? []) found.add(answer);
        holders.delete(run);
      }
    }
  }
  return found;
}
