import { itemAt } from "../base/item-at.js";
import type { ModelErrorDetails, RateLimit } from "../model/model.js";
import { CrowdLimit, type Turn } from "./crowd-limit.js";
import { MAX_GAP_MS, type Mark, RateEstimate } from "./rate-estimate.js";

/** Timers fire late; a schedule may catch up by this much. */
export const SLACK_MS = 10;
/** Calls start a few at a time, so that an unknown limit is met by a few of them and not by all. */
const RAMP = { inFlight: 8, perReply: 0.1, gapMs: 4, speedUp: 1.012 };
/** The first calls must also connect, so the ramp waits this long for their refusals, unless one is answered. */
const CONNECT_MS = 500;
/** Each refusal adds one to the evidence of a limit, and each call since the last takes `decay` away. */
const EVIDENCE = { decay: 0.3, ofLimit: 2.9, most: 8 };
const FIRST_PAUSE_MS = 40;
/** A learnt pace also makes up for a busy process. */
const CATCH_UP_MS = 40;
/** A pace faster than this holds nothing back. */
const MIN_GAP_MS = 0.02;
const MARK_EVERY_CALLS = 200;

/** The gap that the headers give for a spent request allowance, if they fit a limit by the minute. */
function statedGapMs({ requests }: RateLimit = {}): number | undefined {
  if (requests?.remaining !== 0 || !requests.limit) return undefined;
  const gapMs = 60_000 / requests.limit;
  return gapMs <= (requests.resetMs ?? gapMs) ? gapMs : undefined;
}

/** Learns how fast one model takes calls, from its refusals. Time is given to it, so it can be tested without waiting. */
export class Pace {
  private readonly crowd = new CrowdLimit();
  /** Undefined while no limit is in sight. */
  private rate: RateEstimate | undefined;
  private ramp = { ...RAMP };
  private recent: Mark[] = [];
  private sent = 0;
  private refusals = 0;
  private answered = false;
  private connectedAt = 0;
  private sentAt = 0;
  private nextAt = 0;
  private resumedAt = 0;
  private readonly evidence = { weight: 0, needed: 1, serial: 0 };
  /** The current run of refusals with no call let in between. */
  private stall = { since: 0, repeats: 0, paused: false, roundTripMs: 0, statedGapMs: undefined as number | undefined };

  constructor(private readonly concurrency: number) {}

  /** How long until the next call may go. Infinity: until one returns. */
  waitMs(now: number, inFlight: number): number {
    const { maxInFlight } = this.crowd;
    if (inFlight >= Math.min(this.concurrency, maxInFlight ?? this.concurrency)) return Number.POSITIVE_INFINITY;
    // A probe on the heels of another call would be refused by a limit on the rate too, and so prove nothing.
    if (!this.stall.paused && this.crowd.isProbe({ inFlight })) return this.sentAt + (this.rate?.gapMs ?? 0) - now;
    if (!this.isPaced(inFlight)) return 0;
    return Math.max(this.nextAt, this.rate ? 0 : this.connectedAt) - now;
  }

  send(now: number, inFlight: number): Turn {
    const mark = { at: now, letIn: this.sent - this.refusals };
    if (this.sent === 0) this.connectedAt = now + CONNECT_MS;
    const leastGapMs = this.stall.paused ? this.resume(mark) : 0;
    if (!this.rate && this.sent % MARK_EVERY_CALLS === 0) this.recent = [...this.recent.slice(-1), mark];
    if (this.isPaced(inFlight)) {
      this.ramp.gapMs /= RAMP.speedUp;
      const gapMs = this.rate?.nextGapMs(now) ?? this.ramp.gapMs;
      this.nextAt = Math.max(this.nextAt, now - (this.rate ? CATCH_UP_MS : SLACK_MS)) + Math.max(gapMs, leastGapMs);
      if (this.rate && gapMs < MIN_GAP_MS) this.startAfresh(mark);
    }
    const turn = { at: now, serial: this.sent++, inFlight };
    this.sentAt = now;
    this.crowd.sent(turn);
    return turn;
  }

  accepted(turn: Turn, now: number): void {
    this.answered = true;
    this.connectedAt = 0;
    this.ramp.inFlight += RAMP.perReply;
    this.crowd.replied(turn);
    if (turn.at < this.resumedAt) return;
    this.crowd.accepted(turn);
    // Every call was refused until now: that was an outage, and says nothing of a rate.
    if (this.rate?.sample !== 0 || this.stall.paused) return;
    // This call counts towards the next sample, or a limit that lets calls in singly would pass for many outages.
    this.startAfresh({ at: now, letIn: this.sent - this.refusals - 1 });
  }

  refused(turn: Turn, now: number, inFlight: number, { retryAfterMs, rateLimit }: ModelErrorDetails): void {
    const { evidence, rate } = this;
    this.refusals++;
    this.weigh(turn);
    if (this.stall.paused || turn.at < this.resumedAt) return;
    const spent = rateLimit?.requests?.remaining === 0;
    if (spent) this.crowd.disprove();
    if (this.crowd.explains(turn, now)) return;
    const allRefused = !this.answered && inFlight === 0;
    const repeat = rate !== undefined && turn.at === this.resumedAt;
    const evident = evidence.weight >= Math.max(evidence.needed, rate ? 1 : EVIDENCE.ofLimit);
    if (!(evident || spent || allRefused || (repeat && evidence.needed < 2))) return;
    if (rate && !repeat && !spent) this.crowd.sight(turn, 1 + (now - turn.at) / rate.gapMs);
    this.rate ??= new RateEstimate(itemAt(this.recent, 0));

    const since = repeat ? this.stall.since : turn.at;
    const repeats = repeat ? this.stall.repeats + 1 : 0;
    // Every pause outlasts the refusals still on their way, so that the count at its end is exact.
    const roundTripMs = 1.3 * (now - turn.at);
    this.stall = { since, repeats, paused: true, roundTripMs, statedGapMs: statedGapMs(rateLimit) };
    let pauseMs = Math.min(MAX_GAP_MS, repeat ? now - since : 0.75 * (rate?.gapMs ?? FIRST_PAUSE_MS));
    // The refused call always waits as told. The others do once it is credible, since whole seconds overstate a short wait.
    if (retryAfterMs && (allRefused || repeats >= 7 || (repeat && retryAfterMs < 2 * pauseMs))) pauseMs = retryAfterMs;
    this.nextAt = now + Math.max(pauseMs, roundTripMs);
  }

  private isPaced(inFlight: number): boolean {
    // The rate is still probed under a limit on calls in flight, since that idea may be wrong.
    return this.rate !== undefined || (this.crowd.maxInFlight === undefined && inFlight >= this.ramp.inFlight);
  }

  private weigh({ serial }: Turn): void {
    const { evidence } = this;
    const calls = Math.max(0, serial - evidence.serial);
    if (calls > 20) evidence.needed = Math.max(1, 0.9 * evidence.needed);
    evidence.weight = Math.max(0, evidence.weight - EVIDENCE.decay * calls) + 1;
    evidence.serial += calls;
  }

  /** Ends a pause. Returns the least gap before the next call: after repeated refusals, one call tests the way alone. */
  private resume(mark: Mark): number {
    const { stall, evidence } = this;
    stall.paused = false;
    this.resumedAt = mark.at;
    this.rate?.mark(mark, stall.statedGapMs);
    if (stall.repeats > 0) return stall.roundTripMs;
    // Faults come singly. Close refusals at a falling rate are a limit that has tightened.
    if (this.rate?.isFalling && evidence.weight < evidence.needed + 1) {
      evidence.needed = Math.min(EVIDENCE.most, 3 * evidence.needed);
      this.startAfresh(mark);
    }
    return 0;
  }

  private startAfresh(mark: Mark): void {
    this.rate = undefined;
    this.ramp = { ...RAMP };
    this.recent = [mark];
    this.evidence.weight = 0;
    this.nextAt = mark.at;
  }
}
