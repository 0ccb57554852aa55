import { existsSync } from "node:fs";
import { join } from "node:path";
import { inform, warn } from "../base/job.js";
import { validate } from "../base/validate.js";
import { type JournalledCalls, openJournalledCalls } from "../call/standalone.js";
import type { SpendOptions } from "../check/corpus-calls.js";
import { type Cast, openCast } from "../flavor/cast.js";
import type { Flavor } from "../flavor/flavor.js";
import { type Bench, Judges } from "../flavor/judges.js";
import { judgeRoles } from "../flavor/rules.js";
import type { Model, OpenedModel } from "../model/model.js";
import { type ModelConfig, modelConfigSchema } from "../model/model-config.js";
import { openModel } from "../model/open-model.js";
import { batchMode, batchOptions, hasBatches } from "../run/batch-choice.js";
import { EVAL_FILES, type EvalResult } from "./result.js";

/** A model that the flavor names keeps the price, limits and URLs given there. */
export function modelIn({ config }: Flavor, model: string | Model): ModelConfig | Model {
  if (typeof model !== "string") return model;
  const known = Object.values(config.models).flat();
  return (
    known.find(({ name }) => name === model) ??
    validate(modelConfigSchema, { value: model, locate: () => "--model" }, "invalid-model")
  );
}

/** An evaluation's calls, under one cap. Judges are opened at their first call, so grading by code needs no key. */
export class EvalJournal {
  private calls: JournalledCalls | undefined;
  private attempt: number | undefined;
  readonly judges: Judges;
  private readonly configs: Cast["models"] = new Map();
  private readonly opened: { close(): Promise<void> }[] = [];

  constructor(
    private readonly flavor: Flavor,
    readonly folder: string,
    private readonly options: SpendOptions,
  ) {
    this.judges = new Judges(flavor, () => this.openJudges());
  }

  get cost(): Pick<EvalResult, "cost_usd" | "uncounted_calls"> {
    const { usd = 0, unpriced_calls = 0, unknown_calls = 0 } = this.calls?.ledger.spend() ?? {};
    return { cost_usd: usd, uncounted_calls: unpriced_calls + unknown_calls };
  }

  async openModel(model: string | Model): Promise<OpenedModel> {
    const config = modelIn(this.flavor, model);
    if (!("generate" in config)) this.flavor.consent.allowModel(config);
    const opened = await openModel(config, { seed: this.flavor.config.seed });
    this.opened.push(opened);
    if (!("generate" in config)) this.configs.set(opened, config);
    return opened;
  }

  /** Ends the calls to earlier models. */
  async callsTo(models: readonly OpenedModel[]): Promise<JournalledCalls> {
    const { maxCost: maxCostUsd, batch, concurrency } = this.options;
    await this.calls?.close();
    const defaultMaxCostUsd = this.flavor.config.max_cost;
    const cast = { models: new Map([...this.configs].filter(([model]) => models.includes(model))) };
    // The subjects may have a batch service and the judges none, or the reverse.
    const mode = hasBatches(cast, batch) ? batchMode(cast, batch, undefined) : undefined;
    if (batch && !mode) {
      inform(`No such batch service serves ${models.map(({ name }) => name).join(" or ")}, so these calls go online.`);
    }
    this.calls = await openJournalledCalls(
      this.folder,
      { models, maxCostUsd, defaultMaxCostUsd, concurrency },
      (ledger) => batchOptions(cast, this.folder, mode, ledger),
    );
    return this.calls;
  }

  /**
   * The attempt that a model's answers belong to. The weights behind a name may change, so one that costs nothing is
   * asked anew after each finished evaluation. Paid answers stay those of the first.
   */
  attemptOf(model: OpenedModel, { ledger }: JournalledCalls): number {
    // Release 0.1.0 left only its result to show that it had finished.
    this.attempt ??= 1 + (ledger.measuredAttempt ?? Number(existsSync(join(this.folder, EVAL_FILES.result))));
    const price = model.costUsd({ inputTokens: 1, outputTokens: 1 }, "online");
    const isFree = price === 0 && ledger.dearestChargeOf(model.name) === 0;
    if (!isFree && ledger.hasReplied(model.name)) {
      warn(
        `The answers that ${model.name} was paid for in ${this.folder} are reused. If its weights have changed, give a new --out.`,
      );
    }
    return isFree ? this.attempt : 1;
  }

  async markMeasured(): Promise<void> {
    if (this.attempt) await this.calls?.journal.append({ type: "measured", attempt: this.attempt });
  }

  private async openJudges(): Promise<Bench> {
    const cast = await openCast(this.flavor, judgeRoles(this.flavor));
    this.opened.push(cast);
    for (const [model, config] of cast.models) this.configs.set(model, config);
    return { cast, calls: await this.callsTo([...cast.models.keys()]) };
  }

  async close(): Promise<void> {
    await this.judges.close();
    await this.calls?.close();
    await Promise.all(this.opened.map((one) => one.close()));
  }
}
