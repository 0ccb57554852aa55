import { warn } from "../base/job.js";
import { askInScope } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { CorpusRecord, Row } from "../record/record.js";
import { isRow } from "../record/values.js";
import type { Judge } from "./judge.js";

/** A judge with `save_as`. */
export interface SavingJudge {
  key: string;
  /** Says which rows and fields it reads. */
  rule: Rule;
  judge: Judge;
}

/**
 * For each row, what its metadata is to hold. The journal answers for a rule that has just passed the row. A grader
 * rejects nothing, so its silence is null.
 */
export async function verdictsToSave(judges: readonly SavingJudge[], records: readonly CorpusRecord[]): Promise<Row[]> {
  const answers = await Promise.all(
    judges.map(({ rule, judge }) =>
      askInScope(rule, records, (scoped) => Promise.all(scoped.map((record) => judge.verdictOn(record)))),
    ),
  );
  const saved = records.map((): Row => ({}));
  for (const [position, { key, rule }] of judges.entries()) {
    for (const [index, verdict] of answers[position] ?? []) {
      if ("fault" in verdict) warn(`The judge "${rule.id}" gave no verdict on some rows, whose ${key} is null.`);
      Object.assign(saved[index] ?? {}, { [key]: "fault" in verdict ? null : verdict.value });
    }
  }
  return saved;
}

/** A row made elsewhere may have text under `metadata`. Its own keys are labels too. */
export function withVerdicts(row: Row, verdicts: Row): Row {
  if (Object.keys(verdicts).length === 0) return row;
  const metadata = row.metadata ?? {};
  return isRow(metadata) ? { ...row, metadata: { ...metadata, ...verdicts } } : { ...row, ...verdicts };
}
