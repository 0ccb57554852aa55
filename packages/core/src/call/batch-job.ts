import { AgarError, messageOf, Stop } from "../base/errors.js";
import { inform } from "../base/job.js";
import { entryOf } from "../base/tally.js";
import {
  type BatchResult,
  type BatchService,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type OpenedModel,
} from "../model/model.js";
import { withCutOff } from "../model/protocol.js";
import type { CallContext } from "./context.js";
import type { BatchItemEvent } from "./events.js";
import type { OpenBatch } from "./ledger.js";
import { failureEvent, fatalStop, replyEvent, type SentCall } from "./outcome.js";
import { asGeneral, hasBeenAnswered } from "./probation.js";
import { backoffMs, Deadline, FEW_CALLS } from "./retry.js";

const LONGEST_JOB_MS = 26 * 3_600_000;
const RETENTION_MS = 29 * 24 * 3_600_000;
/** Events are synced this often, so that a large job is never one string in memory. */
export const EVENTS_PER_SYNC = 500;

type Refused = [SentCall, ModelError];

function pollMs(polls: number): number {
  return Math.min(60_000, 100 * 1.3 ** polls);
}

/** One open batch, from its journalled intent to its end. Every step can be taken again after a kill. */
export class BatchJob {
  /** Why items went unanswered, if the service said. */
  lastError: ModelError | undefined;
  /** Items that got a reply or a final failure. */
  outcomes = 0;
  private readonly deadline: Deadline;
  private submittedAt: string;

  constructor(
    readonly batch: OpenBatch,
    readonly model: OpenedModel,
    readonly service: BatchService,
    private readonly context: CallContext,
    /** An item that fails once more is given up. */
    private readonly lastChance = false,
  ) {
    this.deadline = new Deadline(`The batch service of ${model.name}`);
    this.submittedAt = batch.intent.createdAt;
    // A job from an earlier process shows that the service works.
    if (batch.job) this.deadline.succeeded();
  }

  /** Submits the requests, given by key. After a failure it looks for the job before it submits again. */
  async submit(requests: ReadonlyMap<string, ModelRequest>): Promise<void> {
    const items = [...requests].map(([key, request]) => ({ id: this.idOf(key), request }));
    let mayExist = false;
    try {
      const job = await this.persist(async () => {
        const found = mayExist ? await this.find() : undefined;
        if (found !== undefined) return found;
        mayExist = true;
        this.submittedAt = new Date().toISOString();
        return this.service.submit(this.batch.intent.batch, items).catch((error) => {
          mayExist = !(error instanceof ModelError) || error.kind === "passing" || !!error.details.outcomeUnknown;
          throw error;
        });
      });
      await this.recordJob(job);
    } catch (error) {
      if (!mayExist) await this.end();
      throw error;
    }
  }

  /** Takes up a batch of an earlier process. Returns false if it was never submitted, and ends it. */
  async recover(): Promise<boolean> {
    if (this.batch.job !== undefined) return true;
    const job = this.batch.items.size > 0 ? await this.persist(() => this.find()) : undefined;
    await (job === undefined ? this.end() : this.recordJob(job));
    return job !== undefined;
  }

  /** Journals the results and ends the batch. Returns false while the job still runs. */
  collect(): Promise<boolean> {
    return this.persist(async () => {
      try {
        const results = await this.service.results(this.batch.job as string);
        if (results) await this.context.lull.during(this.record(results));
        return results !== undefined;
      } catch (error) {
        // A younger job that is not found may belong to another account, and must not be bought again.
        const tooOld = Date.now() > Date.parse(this.submittedAt) + RETENTION_MS;
        if (!(tooOld && error instanceof ModelError && (error.kind === "model" || error.kind === "request")))
          throw error;
        await this.end(true);
        return true;
      }
    });
  }

  async poll(): Promise<void> {
    let polls = 0;
    do await this.context.halt.sleep(pollMs(polls++));
    while (!(await this.collect()));
  }

  /** Ids differ between jobs, so an earlier job's results are never taken for this one's. */
  private idOf(key: string): string {
    return key + this.batch.intent.batch;
  }

  /** A service may be unable to say whose job it is running until that job ends. */
  private async find(): Promise<string | undefined> {
    const [id, createdAt] = [this.batch.intent.batch, this.submittedAt];
    const requestIds = [...this.batch.items.keys()].map((key) => this.idOf(key));
    for (let polls = 0; ; polls++) {
      try {
        return await this.service.find({ id, requestIds, createdAt });
      } catch (error) {
        if (!(error instanceof ModelError && error.details.undecided)) throw error;
        if (Date.now() > Date.parse(createdAt) + LONGEST_JOB_MS) {
          throw new Stop("batch", {
            problem: `Batch ${id} for ${this.model.name} is not found yet. ${error.message}`,
            fix: "Resume when that batch has ended.",
          });
        }
        // A wait for a running job is no part of an outage. The short wait after a failed submission is.
        if (error.details.retryAfterMs === undefined) this.deadline.succeeded();
        if (polls === 0) inform(`Looking for batch ${id}: ${error.message}`);
        await this.context.halt.sleep(error.details.retryAfterMs ?? pollMs(polls));
      }
    }
  }

  private recordJob(job: string): Promise<void> {
    return this.context.journal.append({ type: "batch-job", batch: this.batch.intent.batch, job });
  }

  private end(lost?: true): Promise<void> {
    return this.context.journal.append({ type: "batch-end", batch: this.batch.intent.batch, lost });
  }

  private async record(results: AsyncIterable<BatchResult>): Promise<void> {
    const { journal, halt } = this.context;
    let stop: Stop | undefined;
    let recorded = 0;
    const settle = (call: SentCall, outcome: ModelReply | ModelError): Promise<void> => {
      const failed = outcome instanceof ModelError;
      const event = failed ? failureEvent(call, outcome) : replyEvent(call, outcome);
      if (event.type === "reply" || event.kind === "request") this.outcomes++;
      else if (this.lastChance && event.kind === "passing") event.kind = "request";
      if (failed) {
        this.lastError = outcome;
        stop ??= fatalStop(this.model.name, outcome);
      }
      return journal.append(event);
    };
    // A refused request is its own fault only if others of its stage are answered.
    const answered = new Set<string>();
    const suspects = new Map<string, Refused[]>();
    for await (const result of results) {
      const key = result.id.slice(0, -this.batch.intent.batch.length);
      const offset = this.batch.items.get(key);
      if (offset === undefined || result.id !== this.idOf(key)) continue;
      const { type: _type, batch: _batch, prompt, sent, worstUsd, ...label } = journal.read(offset) as BatchItemEvent;
      const call: SentCall = { label, prompt, model: this.model, mode: "batch", worstUsd };
      const outcome = withCutOff("reply" in result ? result.reply : result.error, sent);
      const failed = outcome instanceof ModelError;
      if (!failed) answered.add(label.stage);
      else if (outcome.kind === "request" && !answered.has(label.stage)) {
        entryOf(suspects, label.stage, (): Refused[] => []).push([call, outcome]);
        continue;
      }
      const written = settle(call, failed ? outcome : { sent, ...outcome });
      if (++recorded % EVENTS_PER_SYNC > 0) continue;
      await written;
      halt.check();
    }
    for (const [stage, refused] of suspects) {
      const isGeneral = !answered.has(stage) && refused.length >= FEW_CALLS && !hasBeenAnswered(this.context, stage);
      for (const [call, error] of refused) settle(call, isGeneral ? asGeneral(error) : error);
    }
    await this.end();
    if (stop) halt.stop(stop);
  }

  private async persist<T>(step: () => Promise<T>): Promise<T> {
    const { halt } = this.context;
    for (let failures = 1; ; failures++) {
      halt.check();
      try {
        const result = await step();
        this.deadline.succeeded();
        return result;
      } catch (error) {
        if (error instanceof Stop || error instanceof AgarError) throw error;
        if (!(error instanceof ModelError) || error.kind === "request") {
          throw new Stop("batch", { problem: `A batch for ${this.model.name} failed: ${messageOf(error)}` });
        }
        const stop = fatalStop(this.model.name, error) ?? this.deadline.failed(error);
        if (stop) throw stop;
        await halt.sleep(Math.max(error.details.retryAfterMs ?? 0, backoffMs(failures)));
      }
    }
  }
}
