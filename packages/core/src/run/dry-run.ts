import { inJob, warn } from "../base/job.js";
import { increment, sum } from "../base/tally.js";
import type { FlavorRef } from "../flavor/definition.js";
import { type Dose, doseOf } from "../flavor/dose.js";
import type { Flavor } from "../flavor/flavor.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import { isStocked } from "../flavor/route.js";
import { withVerdicts } from "../flavor/saved-verdicts.js";
import { type PromptVariant, promptVariants } from "../flavor/variants.js";
import { savedKeys } from "../lint/rule-config.js";
import { countPlan, type PlanValues, type Segment } from "../plan/plan.js";
import { slotsOf } from "../plan/slots.js";
import type { Row } from "../record/record.js";
import { type Stocks, withStocks } from "../stage/stock.js";
import type { Manifest } from "../store/manifest.js";
import { isRunFolder } from "../store/run-folder.js";
import { lastBatchMode } from "./batch-choice.js";
import { bindToInput } from "./each-row.js";
import { type Estimate, estimate } from "./estimate.js";
import { flavorInForce, inForceIn } from "./frozen.js";
import { planImport } from "./import.js";
import { firstPlan, flavorForCorpus } from "./jobs.js";
import type { Ledgers } from "./ledgers.js";
import { buildManifest, RUNNING } from "./manifest.js";
import type { JobOptions, ResumeOptions, RunOptions, TopupOptions } from "./options.js";
import { type PoolSupply, poolSupplies, shortageOf } from "./pool-supply.js";
import { revisePlan } from "./revise.js";
import { status } from "./status.js";
import { viewRun } from "./view.js";

/** What a job would write and cost. Making one needs no key and calls no model. */
export interface Preview {
  flavor: string;
  /** The rows to be written, and how they divide. */
  count: number;
  buckets: Record<string, number>;
  axes: Record<string, Record<string, number>>;
  /** What those rows come to, in a flavor with a `dose`. */
  dose?: Dose;
  prompts: PromptVariant[];
  /** The first row's layout, with ‹placeholders›. */
  row: Row | undefined;
  estimate: Estimate;
  /** For each pool that could run dry. */
  pools: PoolSupply[];
}

function firstRow({ config, rehearsals: [first] }: Flavor): Row | undefined {
  const saved = savedKeys(config).map((key) => [key, `‹${key}›`]);
  return first && withVerdicts(first.row, Object.fromEntries(saved));
}

async function preview(
  flavor: Flavor,
  stocks: Stocks,
  segments: Segment[],
  options: JobOptions,
  { pilot, usedPrompts = [] }: { pilot?: Manifest; usedPrompts?: Iterable<string> },
): Promise<Preview> {
  const { batch, maxCost = flavor.config.max_cost } = options;
  await stocks.readLocal();
  const pools = await poolSupplies(flavor, stocks, segments, usedPrompts);
  for (const message of pools.flatMap((pool) => shortageOf(flavor, pool) ?? [])) warn(message);
  const { total, buckets, cells } = countPlan(segments);
  const axes: Preview["axes"] = {};
  for (const [axis, values] of Object.entries(cells)) {
    const counts: Record<string, number> = {};
    for (const [value, byBucket] of Object.entries(values)) increment(counts, value, sum(Object.values(byBucket)));
    axes[axis] = counts;
  }
  return {
    flavor: flavor.config.name,
    count: total,
    buckets,
    axes,
    dose: doseOf(flavor, total),
    estimate: await estimate(flavor, stocks, buckets, { pilot, batch, maxCost: maxCost ?? null }),
    pools,
    prompts: promptVariants(flavor),
    row: firstRow(flavor),
  };
}

/** With `reuse`, the estimate uses that run's measured tokens and yield. */
export function previewRun(source: FlavorRef, options: RunOptions = {}): Promise<Preview> {
  return inJob(options, async (options) => {
    const flavor = await loadFlavor(source, options);
    const pilot = options.reuse === undefined ? undefined : (await status(options.reuse)).manifest;
    return withStocks(flavor, async (stocks) =>
      preview(flavor, stocks, await firstPlan(flavor, stocks, options), options, { pilot }),
    );
  });
}

/** A run is its own pilot, and goes on under its cap and in its last batch mode unless told otherwise. */
export function goingOn(
  ledgers: Ledgers,
  options: JobOptions,
): { pilot: Manifest; batch: JobOptions["batch"]; maxCost: number } {
  const pilot = buildManifest(ledgers, RUNNING);
  const last = lastBatchMode(ledgers.state);
  const { batch = last === "service" || last, maxCost = pilot.spend.max_usd ?? Number.POSITIVE_INFINITY } = options;
  return { pilot, batch, maxCost };
}

/** The run's empty slots and, with `to`, those that a top-up would add. */
export function previewResume(folder: string, options: ResumeOptions | TopupOptions = {}): Promise<Preview> {
  return inJob(options, async (options) => {
    const { ledgers } = await viewRun(folder);
    const { state } = ledgers;
    const flavor = await flavorInForce(folder, inForceIn(state), options);
    const { segments } = revisePlan(flavor, state, options, "to" in options ? options : undefined);
    const slots: PlanValues[] = [];
    for (const { index, values } of slotsOf(segments, state.run.seed, state.firstOpen()))
      if (state.isOpen(index)) slots.push(values);
    const { pilot, ...terms } = goingOn(ledgers, options);
    const drawn = flavor.stages.filter(isStocked).flatMap(({ name }) => [...(state.drawn.get(name) ?? [])]);
    // A candidate that was begun keeps its prompt.
    const held = new Set([...state.progress.values()].flatMap(({ items }) => [...items.values()].map(({ id }) => id)));
    const usedPrompts = [...drawn.filter((id) => !held.has(id)), ...state.importedPrompts];
    return withStocks(flavor, async (stocks) => {
      await bindToInput(stocks, state.segments, segments);
      return preview(flavor, stocks, [{ slots }], { ...options, ...terms }, { pilot, usedPrompts });
    });
  });
}

export function previewTopup(corpus: string, options: TopupOptions): Promise<Preview> {
  return inJob(options, async (options) => {
    if (isRunFolder(corpus)) return previewResume(corpus, options);
    const flavor = await loadFlavor(flavorForCorpus(corpus, options), options);
    const usedPrompts: string[] = [];
    const segments = await planImport(corpus, flavor, options, (prompt) => usedPrompts.push(prompt));
    return withStocks(flavor, (stocks) => preview(flavor, stocks, segments.slice(1), options, { usedPrompts }));
  });
}
