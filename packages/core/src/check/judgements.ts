import { entryOf, increment } from "../base/tally.js";
import type { Judgement } from "../flavor/judge.js";
import type { RecordEntry } from "../read/entry.js";
import type { CorpusRecord } from "../record/record.js";

export interface JudgementSummary {
  /** By judge that scores or classifies: how often it gave each answer. */
  verdicts: Record<string, Record<string, number>>;
  /** The first 10,000, passes included. `onJudgement` gets them all. */
  judgements: Judgement[];
}

const MAX_JUDGEMENTS = 10_000;

/** A row with no id goes by its place. */
export function namedRecord({ file, line, record }: RecordEntry): CorpusRecord {
  return record.id === undefined ? { ...record, id: `${file}:${line}` } : record;
}

/** What the judges of a check said, in bounded memory. */
export class Judgements {
  private summary: JudgementSummary | undefined;
  private readonly counts = new Map<string, Record<string, number>>();

  constructor(private readonly onJudgement?: (judgement: Judgement) => void) {}

  /** What was judged before this, to fill a batch, is judged again and counted then. */
  begin(): JudgementSummary {
    this.summary = { verdicts: {}, judgements: [] };
    return this.summary;
  }

  readonly add = (judgement: Judgement): void => {
    if (!this.summary) return;
    const { verdicts, judgements } = this.summary;
    const { rule, value } = judgement;
    if (typeof value !== "boolean") {
      verdicts[rule] = entryOf(this.counts, rule, () => ({}));
      increment(verdicts[rule], String(value));
    }
    if (judgements.length < MAX_JUDGEMENTS) judgements.push(judgement);
    this.onJudgement?.(judgement);
  };
}
