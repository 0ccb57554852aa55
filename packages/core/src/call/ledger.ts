import { entryOf } from "../base/tally.js";
import type { ModelReply, Usage } from "../model/model.js";
import type { JournalEvent } from "../store/journal.js";
import type { Manifest, Spend, StageUsage } from "../store/manifest.js";
import type {
  BatchIntentEvent,
  CallEvent,
  CallLabel,
  CapEvent,
  FailureEvent,
  ReceiptEvent,
  ReplyEvent,
  SpentEvent,
} from "./events.js";
import {
  addTokens,
  newStageTotals,
  raiseStageTo,
  roundUsd,
  type StageTotals,
  sentWith,
  stageUsageOf,
} from "./stage-totals.js";

const RENEW_AFTER = 1024;

export interface OpenBatch {
  readonly intent: BatchIntentEvent;
  job?: string;
  /** The offset of each unsettled item, by key. */
  readonly items: Map<string, number>;
}

interface Reservation {
  worstUsd: number;
  batch?: OpenBatch;
}

/** What a model has charged for its replies in one stage. */
interface Charges {
  calls: number;
  leastUsd: number;
  mostUsd: number;
}

/** What was asked, answered and spent: a pure fold of the journal's events. It keeps offsets, never texts. */
export class CallLedger {
  private outcomes = new Map<string, Map<string, number>>();
  private reservations = new Map<string, Reservation>();
  private readonly batches = new Map<string, OpenBatch>();
  private readonly stages = new Map<string, StageTotals>();
  /** By model, then stage. */
  private readonly charges = new Map<string, Map<string, Charges>>();
  private readonly refused = new Map<string, Manifest["refusals"][number]>();
  private readonly money = { known: 0, unknown: 0, reserved: 0, unknownCalls: 0, unpricedCalls: 0 };
  private lastCap: CapEvent | undefined;
  private sawReplay = false;
  private forgotten = 0;
  /** Of the last evaluation that finished. */
  measuredAttempt: number | undefined;

  apply(journalEvent: JournalEvent, offset: number): void {
    const event = journalEvent as CallEvent;
    switch (event.type) {
      case "cap":
        this.lastCap = event;
        break;
      case "measured":
        this.measuredAttempt = event.attempt;
        break;
      case "send":
        this.reserve(event.key, { worstUsd: event.worstUsd });
        break;
      case "reply":
        this.countReply(event);
        this.keepOutcome(event, offset);
        break;
      case "copy":
        this.keepOutcome(event.of, offset);
        break;
      case "receipt":
        this.count(event, event, "calls");
        break;
      case "failure":
        this.settle(event, event.usage).totals.failed_calls++;
        if (event.kind === "request") this.keepOutcome(event, offset);
        break;
      case "lost":
        for (const [key, { batch }] of this.reservations) if (!batch) this.chargeUnknown(this.unreserve(key));
        break;
      case "spent":
        this.raiseTo(event);
        break;
      case "batch-intent":
        this.batches.set(event.batch, { intent: event, items: new Map() });
        break;
      case "batch-item": {
        const batch = this.batches.get(event.batch);
        // Without its intent, which a damaged journal may have lost, it counts as an online call that never settled.
        batch?.items.set(event.key, offset);
        this.reserve(event.key, { worstUsd: event.worstUsd, batch });
        break;
      }
      case "batch-job":
        Object.assign(this.batches.get(event.batch) ?? {}, { job: event.job });
        break;
      case "batch-end":
        for (const key of this.batches.get(event.batch)?.items.keys() ?? []) {
          const worstUsd = this.unreserve(key);
          if (event.lost) this.chargeUnknown(worstUsd);
        }
        this.batches.delete(event.batch);
    }
  }

  /** Drops the outcomes of an owner that will ask no more. */
  forget(owner: string): void {
    this.outcomes.delete(owner);
    if (++this.forgotten < Math.max(RENEW_AFTER, this.outcomes.size, this.reservations.size)) return;
    // V8 links each table that a map has outgrown to the next, so one old table keeps every later entry alive.
    [this.outcomes, this.reservations, this.forgotten] = [new Map(this.outcomes), new Map(this.reservations), 0];
  }

  spend(): Spend {
    return {
      usd: roundUsd(this.money.known),
      unknown_usd: roundUsd(this.money.unknown),
      unknown_calls: this.money.unknownCalls,
      reserved_usd: roundUsd(this.money.reserved),
      unpriced_calls: this.money.unpricedCalls,
      max_usd: this.lastCap?.maxUsd ?? null,
    };
  }

  usage(): Record<string, StageUsage> {
    return Object.fromEntries([...this.stages].map(([stage, totals]) => [stage, stageUsageOf(totals)]));
  }

  refusals(): Manifest["refusals"] {
    return structuredClone([...this.refused.values()]);
  }

  /** Some reply was a recording. */
  get replayed(): boolean {
    return this.sawReplay;
  }

  get cap(): CapEvent | undefined {
    return this.lastCap;
  }

  get capUsd(): number {
    return this.lastCap?.maxUsd ?? Number.POSITIVE_INFINITY;
  }

  /** What the cap leaves, before any call that is under way. */
  get leftUsd(): number {
    return this.capUsd - this.money.known - this.money.unknown;
  }

  totalsOf(stage: string): Readonly<StageTotals["totals"]> | undefined {
    return this.stages.get(stage)?.totals;
  }

  chargesOf(model: string, stage: string): Readonly<Charges> | undefined {
    return this.charges.get(model)?.get(stage);
  }

  hasReplied(model: string): boolean {
    return this.charges.has(model);
  }

  dearestChargeOf(model: string): number {
    return Math.max(0, ...Array.from(this.charges.get(model)?.values() ?? [], ({ mostUsd }) => mostUsd));
  }

  /** All that counts against the cap. */
  get committedUsd(): number {
    return this.money.known + this.money.unknown + this.money.reserved;
  }

  get reservedCalls(): number {
    return this.reservations.size;
  }

  get hasCallsInFlight(): boolean {
    return [...this.reservations.values()].some(({ batch }) => !batch);
  }

  get openBatches(): ReadonlyMap<string, OpenBatch> {
    return this.batches;
  }

  /** The open batch that carries this call. */
  batchOf(key: string): OpenBatch | undefined {
    return this.reservations.get(key)?.batch;
  }

  hasOutcomes(owner: string): boolean {
    return this.outcomes.has(owner);
  }

  /** The offset of the call's latest reply or final failure. */
  outcomeOffset(owner: string, key: string): number | undefined {
    return this.outcomes.get(owner)?.get(key);
  }

  *outcomeOffsets(isWanted: (owner: string) => boolean): Generator<number> {
    for (const [owner, offsets] of this.outcomes) if (isWanted(owner)) yield* offsets.values();
  }

  private raiseTo({ spend, usage }: SpentEvent): void {
    const { money } = this;
    money.known = Math.max(money.known, spend.usd);
    const owed = spend.usd + spend.unknown_usd + spend.reserved_usd - money.known - money.reserved;
    money.unknown = Math.max(money.unknown, roundUsd(owed));
    money.unknownCalls = Math.max(money.unknownCalls, spend.unknown_calls);
    money.unpricedCalls = Math.max(money.unpricedCalls, spend.unpriced_calls);
    for (const [stage, least] of Object.entries(usage)) {
      raiseStageTo(entryOf(this.stages, stage, newStageTotals), least);
      if (least.sent.some(({ host }) => host === "replay")) this.sawReplay = true;
    }
  }

  private keepOutcome({ owner, key }: CallLabel, offset: number): void {
    entryOf(this.outcomes, owner, () => new Map()).set(key, offset);
  }

  private reserve(key: string, reservation: Reservation): void {
    this.reservations.set(key, reservation);
    this.money.reserved += reservation.worstUsd;
  }

  /** Returns the worst case that was reserved. */
  private unreserve(key: string): number {
    const reservation = this.reservations.get(key);
    if (!reservation) return 0;
    this.reservations.delete(key);
    reservation.batch?.items.delete(key);
    this.money.reserved = this.reservations.size === 0 ? 0 : this.money.reserved - reservation.worstUsd;
    return reservation.worstUsd;
  }

  private chargeUnknown(worstUsd: number): void {
    this.money.unknown += worstUsd;
    this.money.unknownCalls++;
  }

  private settle(
    { key, stage, charge }: ReplyEvent | ReceiptEvent | FailureEvent,
    usage: Usage | undefined,
  ): StageTotals {
    const worstUsd = this.unreserve(key);
    const stageTotals = entryOf(this.stages, stage, newStageTotals);

    if (charge === "unknown") this.chargeUnknown(worstUsd);
    else if (charge === "unpriced") this.money.unpricedCalls++;
    else {
      this.money.known += charge;
      stageTotals.totals.cost_usd += charge;
    }
    if (usage) addTokens(stageTotals, usage);
    return stageTotals;
  }

  private count(
    event: ReplyEvent | ReceiptEvent,
    { host, usage, sent: settings }: Pick<ModelReply, "host" | "usage" | "sent">,
    kind: "calls" | "reused_calls",
  ): void {
    const { model, stage, charge } = event;
    const stageTotals = this.settle(event, kind === "calls" ? usage : undefined);
    stageTotals.totals[kind]++;
    sentWith(stageTotals, { model, host, settings }).calls++;
    if (kind !== "calls" || typeof charge !== "number") return;
    const byStage = entryOf(this.charges, model, () => new Map<string, Charges>());
    const charges = entryOf(byStage, stage, () => ({ calls: 0, leastUsd: charge, mostUsd: charge }));
    charges.calls++;
    charges.leastUsd = Math.min(charges.leastUsd, charge);
    charges.mostUsd = Math.max(charges.mostUsd, charge);
  }

  private countReply(event: ReplyEvent): void {
    const { model, bucket = "", reply } = event;
    const { host } = reply;
    this.count(event, reply, event.via === "reuse" ? "reused_calls" : "calls");
    if (reply.stop === "refusal") {
      const refusal = { bucket, host: host ?? model, category: reply.refusalCategory };
      entryOf(this.refused, JSON.stringify(refusal), () => ({ ...refusal, count: 0 })).count++;
    }
    if (host === "replay") this.sawReplay = true;
  }
}
