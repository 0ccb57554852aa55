import { entryOf } from "../base/tally.js";
import { BATCH_WINDOW } from "../call/calls.js";
import { openJudging } from "../check/judging.js";
import type { Flavor } from "../flavor/flavor.js";
import type { AskRole, JudgeCall } from "../flavor/judge.js";
import { modelConfigFor } from "../flavor/parts.js";
import { rehearsedVerdict } from "../flavor/question.js";
import { openModel } from "../model/open-model.js";
import { type Pricing, pricingFor } from "../model/pricing.js";
import { ASSUMED, CHARS_PER_TOKEN } from "../run/planned-calls.js";
import type { Spend } from "../store/manifest.js";
import type { AskingOptions } from "./result.js";

/** What a dry run found that the job would buy. */
export interface Forecast {
  calls: number;
  /** Calls that a journal already answers. */
  answered: number;
  /** A rough guess. Null if the model has no known price. */
  usd: number | null;
  /** With every reply at its token cap, and none asked for again. */
  worst_usd: number | null;
}

/** How a job reaches its model. */
export interface Asking {
  ask: AskRole;
  /** Rows are asked about in parts of `size`, and `open` parts at once. */
  window: { size: number; open: number };
  spend(): Promise<Spend | undefined>;
}

const PART_ROWS = 256;
const CALLS_PER_SLOT = 8;

function pricerOf({ config, own }: Flavor): (call: JudgeCall) => Promise<Pricing | undefined> {
  const known = new Map<unknown, Promise<Pricing>>();
  return async ({ role, values }) => {
    const model = modelConfigFor(config, role, values);
    if (!model) return undefined;
    const given = own.models.find(({ name }) => name === model.name);
    return entryOf(known, model, () => (given ? openModel(given, { price: model.price }) : pricingFor(model)));
  };
}

function addCall(forecast: Forecast, { request }: JudgeCall, pricing: Pricing | undefined, batch: boolean): void {
  const mode = batch ? "batch" : "online";
  const isVerdict = "reason" in Object(request.schema?.properties);
  const usage = {
    inputTokens: request.messages.reduce((chars, { content }) => chars + content.length, 0) / CHARS_PER_TOKEN,
    outputTokens: isVerdict
      ? Math.min(request.maxTokens, ASSUMED.verdictTokens)
      : request.maxTokens * ASSUMED.shareOfCap,
  };
  const add = (total: number | null, usd?: number): number | null =>
    total === null || usd === undefined ? null : total + usd;
  forecast.calls++;
  forecast.usd = add(forecast.usd, pricing?.costUsd(usage, mode));
  forecast.worst_usd = add(forecast.worst_usd, pricing?.worstCaseUsd(request, mode));
}

/** Turns a job into its dry run: what no journal answers is priced, and answered by `rehearse`. */
export interface DryRun {
  forecast: Forecast;
  rehearse(call: JudgeCall): string;
}

export function dryRun(rehearse: (call: JudgeCall) => string | undefined = () => undefined): DryRun {
  return {
    forecast: { calls: 0, answered: 0, usd: 0, worst_usd: 0 },
    rehearse: (call) => rehearse(call) ?? rehearsedVerdict(call.request),
  };
}

export async function withAsking<T>(
  corpus: string,
  { flavor, roles, dry }: { flavor: Flavor; roles: readonly string[]; dry?: DryRun },
  { batch = false, maxCost, concurrency }: AskingOptions,
  job: (asking: Asking) => Promise<T>,
): Promise<T> {
  const { calls, judges, close } = openJudging(corpus, flavor, roles, { batch, maxCost, concurrency });
  const pricingOf = pricerOf(flavor);
  const rehearsing =
    (dry: DryRun): AskRole =>
    async (call) => {
      const reply = await judges.replyTo(call);
      if (reply) dry.forecast.answered++;
      else addCall(dry.forecast, call, await pricingOf(call), batch === true);
      return reply ?? { text: dry.rehearse(call) };
    };
  // A round of batches goes when everything is waiting, so no row may still be being read then.
  const window =
    batch && !dry
      ? { size: BATCH_WINDOW, open: 1 }
      : { size: PART_ROWS, open: Math.max(4, Math.ceil(((concurrency ?? 0) * CALLS_PER_SLOT) / PART_ROWS)) };
  try {
    if (!dry) await calls.recordCap();
    return await job({ ask: dry ? rehearsing(dry) : judges.ask, window, spend: () => calls.spend() });
  } finally {
    await close();
  }
}
