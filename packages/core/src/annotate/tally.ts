import { addTo, sum } from "../base/tally.js";
import type { Answers, Measure } from "./answers.js";
import { type Counted, estimateOf } from "./estimates.js";
import type { Answer, Figure, Group } from "./result.js";

/** Rows by verdict. */
export class Verdicts {
  readonly counts = new Map<Answer, number>();
  private unreadable = 0;

  add(verdict: Answer | null, times = 1): void {
    if (verdict === null) this.unreadable += times;
    else addTo(this.counts, verdict, times);
  }

  valuesOf(measure: Measure): Counted {
    return [...this.counts].map(([answer, times]) => [measure.valueOf(answer), times]);
  }

  figureOf(measure: Measure): Figure | undefined {
    const estimate = estimateOf(this.valuesOf(measure), measure);
    return estimate && { of: measure.of, unit: measure.unit, ...estimate };
  }

  group({ names, measures }: Answers): Group {
    const answers = names ?? [...this.counts.keys()].sort((one, other) => Number(one) - Number(other));
    return {
      verdicts: Object.fromEntries(answers.map((answer) => [answer, this.counts.get(answer) ?? 0])),
      judged: sum(this.counts.values()),
      unreadable: this.unreadable,
      figures: measures.flatMap((measure) => this.figureOf(measure) ?? []),
    };
  }
}
