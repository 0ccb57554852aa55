import { BATCH_WINDOW } from "../call/calls.js";
import { costOf, type Linter } from "../lint/linter.js";
import type { ReadOptions } from "../read/read-corpus.js";
import type { CorpusRecord } from "../record/record.js";
import { namedRecord } from "./judgements.js";
import { everyEntry } from "./lint-corpus.js";

/**
 * A check asks one judge about a few rows at a time, which would take a batch round each. This asks all of them about
 * all the rows first, and the check then finds the verdicts in the journal.
 */
export async function judgeAhead(corpus: string, linter: Linter, options: ReadOptions): Promise<void> {
  const judges = linter.rules.filter((rule) => costOf(rule) === "model");
  const records: CorpusRecord[] = [];
  const judge = (some: CorpusRecord[]): Promise<unknown> =>
    Promise.all(judges.map((one) => linter.lint(some, { only: (rule) => rule === one })));
  for await (const batch of everyEntry(corpus, options)) {
    for (const entry of batch) records.push(namedRecord(entry));
    if (records.length >= BATCH_WINDOW) await judge(records.splice(0));
  }
  await judge(records);
}
