import { randomBytes } from "node:crypto";
import pLimit from "p-limit";
import { Stop } from "../base/errors.js";
import { plural } from "../base/format.js";
import { inform, warn } from "../base/job.js";
import { sum } from "../base/tally.js";
import type { BatchService, ModelRequest, OpenedModel } from "../model/model.js";
import { BatchJob, EVENTS_PER_SYNC } from "./batch-job.js";
import type { CallContext } from "./context.js";
import type { CallLabel } from "./events.js";
import type { Waiter } from "./halt.js";
import type { OpenBatch } from "./ledger.js";
import { FEW_CALLS } from "./retry.js";

/** Room for the settings and framing that a service's format adds to each request. */
const FRAMING_BYTES = 1024;
/** The run stops after this many rounds in a row have ended without a single outcome. */
const MAX_BARREN_ROUNDS = 6;

export interface BatchOptions {
  /** Undefined: this model stays online. */
  serviceFor(model: OpenedModel): BatchService | undefined;
  /** For a resume without `--batch`: take the results of earlier jobs, and make new calls online. */
  collectOnly?: boolean;
}

interface ReadyCall extends Waiter {
  label: CallLabel;
  request: ModelRequest;
  worstUsd: number;
}

/** One model's side of the rounds. */
interface Lane {
  model: OpenedModel;
  service: BatchService | undefined;
  ready: ReadyCall[];
  /** How many more calls the service's queue is thought to take. */
  room: number;
  barrenRounds: number;
}

function* splitIntoJobs(calls: ReadyCall[], { maxRequests, maxBytes }: BatchService): Generator<ReadyCall[]> {
  let job: ReadyCall[] = [];
  let jobBytes = 0;
  for (const call of calls) {
    const bytes = Buffer.byteLength(JSON.stringify(call.request)) + FRAMING_BYTES;
    if (job.length > 0 && (job.length >= maxRequests || jobBytes + bytes > maxBytes)) {
      yield job;
      job = [];
      jobBytes = 0;
    }
    job.push(call);
    jobBytes += bytes;
  }
  if (job.length > 0) yield job;
}

/** Gathers calls into rounds of jobs, and follows each job to its end. */
export class BatchRounds {
  private readonly lanes = new Map<OpenedModel, Lane>();
  private readonly jobs = new Set<BatchJob>();
  private readonly waiting = new Map<OpenBatch, Waiter[]>();
  /** An upload holds several copies of its job in memory. */
  private readonly oneUpload = pLimit(1);
  private readonly tasks = new Set<Promise<void>>();

  constructor(
    models: readonly OpenedModel[],
    private readonly options: BatchOptions | undefined,
    private readonly context: CallContext,
  ) {
    for (const model of models) {
      const service = options?.serviceFor(model);
      this.lanes.set(model, { model, service, ready: [], room: Number.POSITIVE_INFINITY, barrenRounds: 0 });
    }
    context.halt.onStop((stop) => {
      const ready = [...this.lanes.values()].map((lane) => lane.ready);
      for (const waiter of [...ready, ...this.waiting.values()].flat()) waiter.reject(stop);
    });
  }

  /** Whether this model's new calls go in batches. */
  takes(model: OpenedModel): boolean {
    return !this.options?.collectOnly && this.lanes.get(model)?.service !== undefined;
  }

  /** Takes up the batches that an earlier process left open. */
  recover(): void {
    for (const batch of this.context.ledger.openBatches.values()) {
      const { byFiles = false, model: name } = batch.intent;
      const lane = [...this.lanes.values()].find(({ model }) => model.name === name);
      const service = [lane?.service, lane?.model.batch].find((it) => it && (it !== lane?.model.batch) === byFiles);
      if (lane && service) {
        const job = new BatchJob(batch, lane.model, service, this.context);
        this.follow(job, async () => !(await job.recover()) || job.collect());
      } else {
        warn(
          `A batch for ${name} is still open, and its worst case counts against the cap. Resume with that model to collect it.`,
        );
      }
    }
  }

  /** Resolves when a batch that carries this call has ended, with an outcome in the journal or without. */
  async carry(label: CallLabel, model: OpenedModel, request: ModelRequest): Promise<void> {
    const { budget, halt, lull } = this.context;
    const worstUsd = model.worstCaseUsd(request, "batch") ?? 0;
    await budget.hold({ worstUsd: () => worstUsd });
    return new Promise((resolve, reject) => {
      halt.check();
      this.lanes.get(model)?.ready.push({ label, request, worstUsd, resolve, reject });
      lull.restart();
    });
  }

  ended(batch: OpenBatch): Promise<void> {
    return new Promise((resolve, reject) => {
      this.context.halt.check();
      const waiters = this.waiting.get(batch);
      if (waiters) return waiters.push({ resolve, reject });
      throw new Stop("batch", {
        problem: `Calls to ${batch.intent.model} are waiting in a batch that this command cannot collect.`,
        fix: "Resume with --batch and the model's earlier settings.",
      });
    });
  }

  /** Everything is waiting: sends a round, or stops for the user to run files. Returns whether a job is to come back. */
  advance(): boolean {
    const openJobs = this.jobs.size;
    for (const lane of this.lanes.values()) {
      if (!lane.service) continue;
      const round = lane.ready.splice(0, Math.max(0, lane.room));
      for (const calls of splitIntoJobs(round, lane.service)) this.start(lane, lane.service, calls);
    }
    if (this.jobs.size === openJobs) this.stopForUser();
    return this.jobs.size > 0;
  }

  async close(): Promise<void> {
    await Promise.all(this.tasks);
  }

  private start(lane: Lane, service: BatchService, calls: ReadyCall[]): void {
    const { model, barrenRounds } = lane;
    const { journal, ledger, budget } = this.context;
    const id = randomBytes(8).toString("hex");
    const createdAt = new Date().toISOString();
    const byFiles = service !== model.batch || undefined;
    journal.append({ type: "batch-intent", batch: id, model: model.name, createdAt, byFiles });
    const lastChance = barrenRounds === MAX_BARREN_ROUNDS - 2 && calls.length <= FEW_CALLS;
    const job = new BatchJob(ledger.openBatches.get(id) as OpenBatch, model, service, this.context, lastChance);
    const submit = async (): Promise<boolean> => {
      for (const [index, { label, request, worstUsd }] of calls.entries()) {
        const item = { batch: id, prompt: request.messages, sent: service.sent?.(request), worstUsd };
        const written = journal.append({ type: "batch-item", ...label, ...item });
        budget.release(worstUsd);
        if ((index + 1) % EVENTS_PER_SYNC === 0) await written;
      }
      await journal.flush();
      await this.oneUpload(() => job.submit(new Map(calls.map(({ label, request }) => [label.key, request]))));
      inform(`Batch ${job.batch.job} holds ${plural(calls.length, "call")} to ${model.name}.`);
      return false;
    };
    lane.room -= calls.length;
    this.follow(job, submit, [...calls], () => this.review(lane, job, calls.length, barrenRounds));
  }

  /** Learns from an ended job: a full queue halves the next round, and rounds that bring nothing end the run. */
  private review(lane: Lane, { outcomes, lastError }: BatchJob, size: number, barrenBefore: number): void {
    if (outcomes === 0 && lastError?.kind === "rate-limit" && size > 1) {
      lane.room = (Number.isFinite(lane.room) ? lane.room : 0) + Math.ceil(size / 2);
      return;
    }
    lane.room += size;
    lane.barrenRounds = outcomes > 0 ? 0 : barrenBefore + 1;
    if (lane.barrenRounds < MAX_BARREN_ROUNDS) return;
    throw new Stop("outage", {
      problem: `${lane.barrenRounds} batches in a row for ${lane.model.name} brought no reply. ${lastError?.message ?? ""}`,
      fix: "Check the batch service, or resume without --batch.",
    });
  }

  /** `begin` resolves to whether the job has ended. */
  private follow(job: BatchJob, begin: () => Promise<boolean>, waiters: Waiter[] = [], onEnd?: () => void): void {
    const { halt, lull, budget } = this.context;
    this.jobs.add(job);
    this.waiting.set(job.batch, waiters);
    const run = async (): Promise<void> => {
      if (!(await lull.during(begin()))) {
        if (this.isHandedOff(job)) return;
        await job.poll();
      }
      onEnd?.();
      this.jobs.delete(job);
      this.waiting.delete(job.batch);
      for (const waiter of waiters) waiter.resolve();
      budget.admit();
      lull.restart();
    };
    const task: Promise<void> = run()
      .catch((stop) => void halt.stop(stop))
      .finally(() => this.tasks.delete(task));
    this.tasks.add(task);
  }

  private isHandedOff({ service }: BatchJob): boolean {
    return service.command !== undefined;
  }

  private stopForUser(): void {
    const jobs = [...this.jobs].filter((job) => this.isHandedOff(job));
    if (jobs.length === 0) return;
    const calls = sum(jobs.map(({ batch }) => batch.items.size));
    const commands = jobs.map(({ service, batch }) => service.command?.(batch.job as string));
    this.context.halt.stop(
      new Stop("batch", {
        problem: `Waiting for the results of ${plural(calls, "call")} in ${plural(jobs.length, "request file")}.`,
        fix: ["Run this where the GPUs are, put the output at the -o path here, and go on:", ...commands].join(
          "\n    ",
        ),
      }),
    );
  }
}
