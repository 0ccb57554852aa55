import { itemAt } from "../base/item-at.js";
/** A moment when sending began again after a refusal, and how many calls had been let in by then. */
export interface Mark {
  at: number;
  letIn: number;
}

const SAMPLE_CALLS = 30;
const GROWTH = { share: 0.07, calls: 50, ms: 1000 };
export const MAX_GAP_MS = 8000;

/**
 * The gap between calls that a limit allows. The allowance is empty at every refusal, so the calls let in between two
 * of them measure the rate, whether the service keeps a bucket or a window.
 */
export class RateEstimate {
  /** The calls behind the estimate. */
  sample = 0;
  gapMs = 0;
  private stall = { since: 0, gapBeforeMs: 0 };
  private sampleMs = 0;
  private sentSince = 0;
  private readonly marks: Mark[] = [];
  private first: Mark | undefined;

  /** `before` is from before the first refusal, so the first estimate includes the burst and is too fast. */
  constructor(private readonly before: Mark) {}

  /** `statedGapMs` is what the headers claim; it serves until there is something to measure. */
  mark(mark: Mark, statedGapMs: number | undefined): void {
    const { marks } = this;
    if (marks.at(-1)?.letIn === mark.letIn) marks.pop();
    else this.stall = { since: mark.at, gapBeforeMs: this.gapMs };
    marks.push(mark);
    while (marks.length > 2 && mark.letIn - itemAt(marks, 1).letIn >= SAMPLE_CALLS) marks.shift();
    const measured = marks.length > 1;
    if (!measured) this.first = mark;
    // A sample that is mostly one wait lies inside a long window, and only the whole run shows that rate.
    const isInWindow = mark.at - this.stall.since > (mark.at - itemAt(marks, 0).at) / 2;
    const from = measured ? (isInWindow ? (this.first as Mark) : itemAt(marks, 0)) : this.before;
    this.sample = Math.max(0, mark.letIn - from.letIn);
    this.sampleMs = mark.at - from.at;
    this.gapMs = (measured ? undefined : statedGapMs) ?? Math.min(MAX_GAP_MS, this.sampleMs / (this.sample + 1));
    // The pace had to rise to meet the limit, so the sample's mean still falls short of it.
    if (measured) this.gapMs *= Math.sqrt(Math.min(1, this.gapMs / this.stall.gapBeforeMs));
    this.sentSince = 0;
  }

  /** The gap after one more call. It narrows ever faster until the next refusal, and sooner if the sample was small. */
  nextGapMs(now: number): number {
    const byCalls = this.sentSince++ / Math.min(GROWTH.calls, this.sample + 1);
    const byTime = (now - itemAt(this.marks, -1).at) / Math.min(GROWTH.ms, this.sampleMs);
    const growth = GROWTH.share * Math.min(byCalls, byTime) ** 2;
    return this.gapMs / (1 + growth + growth ** 2);
  }

  /** A limit holds the rate steady. Refusals that go on as the rate falls are faults, or a limit that has changed. */
  get isFalling(): boolean {
    const [first, last] = [this.first as Mark, itemAt(this.marks, -1)];
    const calls = last.letIn - first.letIn;
    return calls > SAMPLE_CALLS && this.gapMs > (1.1 * (last.at - first.at)) / calls;
  }
}
