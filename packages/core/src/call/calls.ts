import { AgarError, Stop } from "../base/errors.js";
import { currentJob } from "../base/job.js";
import { entryOf, sum } from "../base/tally.js";
import { ModelError, type ModelReply, type ModelRequest, type OpenedModel } from "../model/model.js";
import { type BatchOptions, BatchRounds } from "./batch-rounds.js";
import { Budget } from "./budget.js";
import { type Call, type CallJournal, labelOf, type Outcome, stillAnswers, withHint } from "./call.js";
import type { CallContext } from "./context.js";
import type { CallLabel, CapEvent, CopyEvent } from "./events.js";
import { type Ending, Halt } from "./halt.js";
import type { CallLedger } from "./ledger.js";
import { Lull } from "./lull.js";
import { OnlineModel } from "./online.js";
import { isPriced } from "./outcome.js";
import { openReuse } from "./reuse.js";

export type { Call } from "./call.js";

export interface CallsOptions {
  journal: CallJournal;
  /** It must be applied to every event of `journal`. */
  ledger: CallLedger;
  models: readonly OpenedModel[];
  /** The most calls in flight, per model. */
  concurrency?: number;
  /** Replaces the journalled cap. Infinity lifts it. */
  maxCostUsd?: number;
  /** The flavor's cap, used unless the user has ever given one. */
  defaultMaxCostUsd?: number;
  /** Without it, jobs left open at a provider's own service are still collected; request files are not. */
  batch?: BatchOptions;
  /** The path of another run's journal. */
  reuse?: string;
}

export interface Calls {
  /**
   * Resolves once the reply is on disk. Rejects with an `Ending`, which ends every other wait too, or with a `ModelError`
   * of kind `request`.
   */
  ask(call: Call): Promise<ModelReply>;
  /** Records to admit at once so that every model stays busy. */
  readonly window: number;
  /** Whether this model's new calls go in batches. */
  batches(model: OpenedModel): boolean;
  readonly budget: Pick<Budget, "dearestUsd" | "onSettled">;
  /** Wraps local work that may lead to more calls, so that a batch round waits for it. It may `ask` only embedders. */
  whileBusy<T>(work: Promise<T>): Promise<T>;
  /** Sends nothing more. Waiting calls reject with this stop; calls in flight finish and are journalled. */
  stop(stop: Stop): void;
  readonly stopped: Ending | undefined;
  /** Sends nothing more, and resolves when nothing is in flight. */
  close(): Promise<void>;
}

/** A queue this deep keeps every slot busy while records are linted or wait to try again. */
const RECORDS_PER_SLOT = 4;
export const BATCH_WINDOW = 20_000;

type CapOptions = Pick<CallsOptions, "maxCostUsd" | "defaultMaxCostUsd"> & { ledger: Pick<CallLedger, "cap"> };

export function capInForce({ ledger, maxCostUsd, defaultMaxCostUsd }: CapOptions): CapEvent | undefined {
  const usd = maxCostUsd ?? (ledger.cap && !ledger.cap.byDefault ? undefined : defaultMaxCostUsd);
  if (usd === undefined) return ledger.cap;
  if (!(usd >= 0)) {
    throw new AgarError("invalid-cap", {
      at: "--max-cost",
      problem: `${usd} is not an amount.`,
      fix: "Give 0 or more.",
    });
  }
  return { type: "cap", maxUsd: Number.isFinite(usd) ? usd : null, byDefault: maxCostUsd === undefined || undefined };
}

export async function recordCap(options: CapOptions & Pick<CallsOptions, "journal">): Promise<void> {
  const [cap, before] = [capInForce(options), options.ledger.cap];
  if (cap && (cap.maxUsd !== before?.maxUsd || cap.byDefault !== before.byDefault)) await options.journal.append(cap);
}

export function assertCapCanHold(models: readonly OpenedModel[], capUsd: number | null | undefined): void {
  if (!Number.isFinite(capUsd)) return;
  const unpriced = new Map(models.filter((model) => !isPriced(model)).map(({ name, embeds }) => [name, embeds]));
  if (unpriced.size === 0) return;
  throw new AgarError(
    "unpriced-model",
    [...unpriced].map(([name, embeds]) => ({
      at: name,
      problem: "This model has no known price, so the cap on spending cannot be kept.",
      fix: embeds
        ? "Give its dollars per million tokens in the rule's options, as price: 0.1."
        : "Give its dollars per million tokens in the flavor's entry for it, as price: { input: 1, output: 5 }.",
    })),
  );
}

/** The one path that every model call takes: journal, budget, limiter, provider. */
export async function openCalls(options: CallsOptions): Promise<Calls> {
  const { journal, ledger, models } = options;
  const { signal } = currentJob();
  assertCapCanHold(models, capInForce(options)?.maxUsd);
  await recordCap(options);
  if (ledger.hasCallsInFlight) await journal.append({ type: "lost" });

  const halt = new Halt();
  const budget = new Budget(ledger, halt);
  const lull = new Lull(journal, halt, () => {
    const shortfall = rounds.advance() ? undefined : budget.shortfall();
    if (shortfall) halt.stop(shortfall);
  });
  const context: CallContext = { journal, ledger, budget, halt, lull };
  const rounds = new BatchRounds(models, options.batch, context);
  const concurrencyOf = (model: OpenedModel): number => options.concurrency ?? model.defaultConcurrency;
  const online = new Map<OpenedModel, OnlineModel>();
  const reusable = options.reuse === undefined ? undefined : await openReuse(options.reuse);
  const pending = new Map<string, Promise<ModelReply>>();
  const closed = new Stop("interrupted", { problem: "The job has ended." });
  let closing: Promise<void> | undefined;

  function interrupt(): void {
    halt.stop(new Stop("interrupted", { problem: "Interrupted." }));
    for (const model of online.values()) model.interrupt();
  }

  /** An embedder is opened with its rule, so it may come later than the other models. */
  function onlineModel(model: OpenedModel): OnlineModel {
    return entryOf(online, model, () => {
      assertCapCanHold([model], ledger.capUsd);
      return new OnlineModel(model, concurrencyOf(model), context);
    });
  }

  function recorded(label: CallLabel): Outcome | undefined {
    const offset = ledger.outcomeOffset(label.owner, label.key);
    const event = offset === undefined ? undefined : (journal.read(offset) as Outcome | CopyEvent);
    const outcome = event?.type === "copy" ? event.of : event;
    return outcome && stillAnswers(outcome, label) ? outcome : undefined;
  }

  async function answer(label: CallLabel, model: OpenedModel, request: ModelRequest): Promise<ModelReply> {
    if (model.embeds) return onlineModel(model).ask(label, request);
    for (;;) {
      const outcome = recorded(label);
      if (outcome) {
        await journal.flush();
        if (outcome.type === "reply") return outcome.reply;
        throw new ModelError("request", outcome.message);
      }
      halt.check();
      const batch = ledger.batchOf(label.key);
      const reused = batch ? undefined : reusable?.find(label);
      if (reused) return journal.append(reused).then(() => reused.reply);
      lull.restart();
      if (batch) await rounds.ended(batch);
      else if (rounds.takes(model)) await rounds.carry(label, model, request);
      else return onlineModel(model).ask(label, request);
    }
  }

  async function close(): Promise<void> {
    halt.stop(closed);
    await Promise.allSettled([...pending.values(), rounds.close()]);
    signal?.removeEventListener("abort", interrupt);
    reusable?.close();
  }

  if (signal?.aborted) interrupt();
  signal?.addEventListener("abort", interrupt);
  rounds.recover();

  return {
    ask(call) {
      const label = labelOf(call);
      let reply = pending.get(label.key);
      if (!reply) {
        reply = answer(label, call.model, withHint(call)).then(
          (result) => {
            pending.delete(label.key);
            return result;
          },
          (error) => {
            pending.delete(label.key);
            throw error instanceof Stop ? halt.stop(error) : error;
          },
        );
        pending.set(label.key, reply);
      }
      return reply;
    },
    window: models.some((model) => rounds.takes(model))
      ? BATCH_WINDOW
      : RECORDS_PER_SLOT * sum([...new Set(models)].filter(({ embeds }) => !embeds).map(concurrencyOf)) || 1,
    batches: (model) => rounds.takes(model),
    budget,
    whileBusy: (work) => lull.duringLocal(work),
    stop: (stop) => void halt.stop(stop),
    get stopped() {
      return halt.stopped === closed ? undefined : halt.stopped;
    },
    close: () => (closing ??= close()),
  };
}
