import { sum } from "../base/tally.js";
import type { Calls } from "../call/calls.js";
import type { CallLedger } from "../call/ledger.js";
import type { RunState } from "../store/run-state.js";
import { CandidateCost } from "./candidate-cost.js";
import { shortfalls } from "./ending.js";
import type { Prepared } from "./prepare.js";

/** Where no price is known, each candidate that has ended lets this many more begin. */
const BLIND_GROWTH = 8;
/** While the journals answer every call, this many candidates go at once, however little money is left. */
const REPLAYED_AT_ONCE = 16;
const MIN_SAMPLE = 8;

/**
 * Begins only as many candidates as the money left can finish. Otherwise a low cap would buy the first stages of many
 * rows, and the last stage of none.
 */
export class Admission {
  private active = 0;
  private ended = 0;
  private unfilled: number;
  private readonly waiting: (() => void)[] = [];
  /** Undefined without a cap. */
  private readonly cost: CandidateCost | undefined;
  private readonly leftAtStart: number;
  /** Candidates that an earlier command began, and has partly paid for. */
  private readonly resumed: number;

  constructor(
    prepared: Prepared,
    private readonly calls: Calls,
    private readonly ledger: CallLedger,
    state: RunState,
  ) {
    const missing = Object.fromEntries(shortfalls(state).map(({ bucket, missing }) => [bucket, missing]));
    this.unfilled = sum(Object.values(missing));
    this.leftAtStart = ledger.leftUsd;
    this.resumed = state.started.size;
    if (ledger.capUsd === Infinity || this.unfilled === 0) return;
    this.cost = new CandidateCost(prepared, calls, ledger, missing);
    calls.budget.onSettled = () => this.admit();
  }

  /** Waits for a new slot's turn. */
  enter(): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      this.admit();
    });
  }

  /** A rejected candidate's successor goes before any new slot, so that the rows of a stopped run keep the mix. */
  again(): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.unshift(resolve);
      this.end();
    });
  }

  leave(): void {
    this.unfilled--;
    this.end();
  }

  /** The share of the empty slots that the money left would fill. */
  affordableShare(): number {
    return Math.min(1, this.limit() / Math.max(1, this.unfilled));
  }

  private end(): void {
    this.active--;
    this.ended++;
    this.admit();
  }

  private admit(): void {
    if (this.waiting.length === 0) return;
    const room = Math.min(this.waiting.length, this.limit() - this.active);
    for (const resolve of this.waiting.splice(0, Math.max(0, room))) {
      this.active++;
      resolve();
    }
  }

  /** One candidate may always try: only the budget knows for sure that it cannot be paid for. */
  private limit(): number {
    const { cost, calls, ledger, ended } = this;
    if (!cost || calls.stopped) return Infinity;
    const { dearestUsd } = calls.budget;
    const usd = this.candidateUsd(cost);
    // The last call must still find room for its worst case.
    const affordable = usd > 0 ? Math.floor((ledger.leftUsd - dearestUsd) / usd) : Infinity;
    const trusted = cost.isBlind ? 1 + BLIND_GROWTH * ended : Infinity;
    return Math.max(1, Math.min(affordable, trusted), dearestUsd === 0 ? Math.min(ended, REPLAYED_AT_ONCE) : 0);
  }

  /** The forecast, held between what has been spent for each candidate begun and for each that has ended. */
  private candidateUsd(cost: CandidateCost): number {
    const { active, ended, resumed } = this;
    const spent = this.leftAtStart - this.ledger.leftUsd;
    const sample = ended - resumed;
    const isTelling = sample >= Math.max(MIN_SAMPLE, active) && !cost.hasReused;
    const most = isTelling ? (spent / sample) * (1 + 1 / Math.sqrt(sample)) : Infinity;
    return Math.max(Math.min(cost.usd, most), spent / Math.max(1, active + ended));
  }
}
