import { accessSync, constants } from "node:fs";
import type { Calls } from "../call/calls.js";
import { openCalls, recordCap } from "../call/calls.js";
import type { Account } from "../call/standalone.js";
import { cachedAccountFolder, openAccount } from "../call/standalone.js";
import type { Spender } from "../embed/spender.js";
import type { Cast } from "../flavor/cast.js";
import type { OpenedModel } from "../model/model.js";
import type { BatchMode } from "../run/batch-choice.js";
import { batchMode, batchOptions } from "../run/batch-choice.js";
import { openRunAccount } from "../run/run-account.js";
import { status } from "../run/status.js";
import type { Spend } from "../store/manifest.js";
import { isRunFolder } from "../store/run-folder.js";

export interface SpendOptions {
  /** The lifetime cap in dollars: of a run, of an evaluation's folder, or over all checks of any other corpus. */
  maxCost?: number;
  /** The most calls in flight, per model. */
  concurrency?: number;
  /** The providers' batch services, or request files. A model with neither stays online. A check defaults to its run's. */
  batch?: boolean | "files";
}

/** What a flavor adds: its judges' models, and the cap for a corpus that has never been given one. */
interface Judging {
  openCast?: () => Promise<Cast>;
  defaultMaxCostUsd?: number;
}

function isWritableRun(corpus: string): boolean {
  if (!isRunFolder(corpus)) return false;
  try {
    accessSync(corpus, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The paid calls of a job that reads a corpus. Nothing is opened, locked or written until one is needed. */
export class CorpusCalls implements Spender {
  private account: Promise<Account> | undefined;
  private opened: Promise<{ cast: Cast | undefined; calls: Calls }> | undefined;
  private readonly cleanUps: (() => unknown)[] = [];

  constructor(
    private readonly corpus: string,
    private readonly options: SpendOptions,
    private readonly judging: Judging = {},
  ) {}

  async enlist(model: OpenedModel, probe: () => Promise<unknown>): Promise<void> {
    this.cleanUps.push(model.close);
    await this.recordCap();
    await probe();
  }

  readonly ask: Spender["ask"] = async (call) => (await this.open()).calls.ask(call);

  /** A cap that is given stands, even if this job turns out to buy nothing. */
  async recordCap(): Promise<void> {
    if (this.options.maxCost !== undefined) await this.openAccount();
  }

  get hasJudges(): boolean {
    return this.judging.openCast !== undefined;
  }

  /** Whether judges' calls would go in batches. */
  async usesBatches(): Promise<boolean> {
    return this.hasJudges && Boolean(this.options.batch ?? (await this.lastBatchMode()));
  }

  /** The lifetime total, if this job has had to open the journal. */
  async spend(): Promise<Spend | undefined> {
    return (await this.account)?.ledger.spend();
  }

  open(): Promise<{ cast: Cast | undefined; calls: Calls }> {
    this.opened ??= this.openCalls();
    return this.opened;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.account, this.opened]);
    for (const cleanUp of this.cleanUps.splice(0)) await cleanUp();
  }

  private async lastBatchMode(): Promise<BatchMode> {
    if (!isRunFolder(this.corpus)) return undefined;
    return (await status(this.corpus)).manifest.history.at(-1)?.batch;
  }

  private openAccount(): Promise<Account> {
    const open = async (): Promise<Account> => {
      const { corpus, options } = this;
      const isRun = isWritableRun(corpus);
      const account = isRun ? await openRunAccount(corpus) : await openAccount(cachedAccountFolder(corpus));
      this.cleanUps.unshift(account.close);
      const defaultMaxCostUsd = isRun ? undefined : this.judging.defaultMaxCostUsd;
      await recordCap({ ...account, maxCostUsd: options.maxCost, defaultMaxCostUsd });
      return account;
    };
    this.account ??= open();
    return this.account;
  }

  private async openCalls(): Promise<{ cast: Cast | undefined; calls: Calls }> {
    const { concurrency } = this.options;
    const cast = await this.judging.openCast?.();
    if (cast) this.cleanUps.push(cast.close);
    const mode = cast && batchMode(cast, this.options.batch, await this.lastBatchMode());
    const { folder, journal, ledger } = await this.openAccount();
    const batch = cast && batchOptions(cast, folder, mode, ledger);
    const models = [...(cast?.models.keys() ?? [])];
    const calls = await openCalls({ journal, ledger, models, batch, concurrency });
    this.cleanUps.unshift(calls.close);
    return { cast, calls };
  }
}
