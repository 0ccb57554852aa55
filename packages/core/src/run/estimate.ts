import { itemAt } from "../base/item-at.js";
import { seededRandom } from "../base/random.js";
import { entryOf, sum } from "../base/tally.js";
import { BATCH_WINDOW } from "../call/calls.js";
import type { Flavor } from "../flavor/flavor.js";
import type { ModelConfig } from "../model/model-config.js";
import { openModel } from "../model/open-model.js";
import { type Pricing, pricingFor } from "../model/pricing.js";
import { serviceOf } from "../model/services.js";
import type { Stocks } from "../stage/stock.js";
import type { Manifest, StageUsage } from "../store/manifest.js";
import type { JobOptions } from "./options.js";
import { type Line, plannedCalls, scaled, withHints } from "./planned-calls.js";

/** Without a pilot: the shares of candidates that become rows and of replies that are asked for again. */
const ASSUMED = { yield: 0.9, retried: 0.1 };
/** Those shares weigh as much as this many observations, since a small pilot may meet no rejection at all. */
const PRIOR_WEIGHT = 10;
/** Services promise no cache hits in a batch. */
const BATCH_CACHE_HITS = 0.5;

interface StageEstimate {
  stage: string;
  role: string;
  calls: number;
  input_tokens: number;
  output_tokens: number;
  /** Null if the role has no model yet, or a paid model with no known price. */
  usd: number | null;
}

export interface Estimate {
  /** `pilot`: tokens, caching and yield as measured in an earlier run. `assumed`: a rough guess, without caching. */
  basis: "pilot" | "assumed";
  stages: StageEstimate[];
  /** Of the stages that have a price. */
  usd: number;
  max_usd: number | null;
  /** Under `--batch`: how many rounds of jobs, one after another. */
  rounds?: number;
}

interface Service extends Pick<Pricing, "costUsd"> {
  batched: boolean;
}

const callsOf = (lines: Line[]): number => sum(lines.map(({ calls }) => calls));
const repliesOf = (usage: StageUsage | undefined): number => (usage ? usage.calls + usage.reused_calls : 0);
const shareOf = (count: number, total: number, assumed: number): number =>
  (count + assumed * PRIOR_WEIGHT) / (total + PRIOR_WEIGHT);

async function serviceFor(
  { own }: Flavor,
  model: ModelConfig,
  batch: JobOptions["batch"],
  pilot?: Manifest,
): Promise<Service> {
  const given = own.models.find(({ name }) => name === model.name);
  if (given) {
    const { costUsd } = await openModel(given, { price: model.price });
    const isFree = !costUsd({ inputTokens: 1, outputTokens: 1 }, "online");
    // It has no price, and yet has been seen to charge.
    const charges = Object.values(pilot?.usage ?? {}).some(
      ({ cost_usd, sent }) => cost_usd > 0 && sent.some((one) => one.model === given.name),
    );
    return { costUsd: isFree && charges ? () => undefined : costUsd, batched: false };
  }
  const { costUsd } = await pricingFor(model).catch((error) => {
    // A run keeps only the name of its caller's own model, which need not be a provider's.
    const hasRun = Object.values(pilot?.models ?? {}).some((names) => names.includes(model.name));
    if (!hasRun) throw error;
    return { costUsd: () => undefined };
  });
  return {
    costUsd,
    batched: Boolean(batch) && serviceOf(model.name)?.batch === (batch === "files" ? "files" : "service"),
  };
}

/** Corrects each stage by how far the same arithmetic is off for the pilot, whose mix may differ from the plan's. */
function calibrated(lines: Line[], expected: Line[], pilot: Manifest): Line[] {
  return lines.map((line) => {
    const usage = pilot.usage[line.stage];
    const peers = expected.filter(({ stage }) => stage === line.stage);
    if (!usage?.calls || peers.length === 0) return line;
    const perCall = (key: "inputTokens" | "outputTokens", measured: number): number =>
      (line[key] * (measured / usage.calls)) / (sum(peers.map((one) => one[key])) / callsOf(peers));
    const inputTokens = perCall("inputTokens", usage.input_tokens);
    const outputTokens = perCall("outputTokens", usage.output_tokens);
    // A pilot leaves most of a fan-out's items unused, so its count of those calls says nothing.
    const shared = callsOf(peers.filter(({ purpose }) => purpose === "fan-out"));
    const factor = Math.max(1, repliesOf(usage) - shared) / Math.max(1, callsOf(peers) - shared);
    return scaled({ ...line, inputTokens, outputTokens }, line.purpose === "fan-out" ? 1 : factor);
  });
}

/** A pool invents only what its files lack. A remote one is taken to be large enough, so as not to download it. */
function withoutPooled(lines: Line[], { open }: Stocks): Line[] {
  return lines.flatMap((line) => {
    const { source, purpose, calls } = line;
    if (purpose !== "invent" || !source) return line;
    const lacking = 1 - (open.get(source)?.distinct ?? Infinity) / (calls * (source.source?.fanOut?.size ?? 1));
    return lacking > 0 ? withHints(scaled(line, lacking), 1) : [];
  });
}

function priced(lines: Line[], services: Service[], usage: StageUsage | undefined): StageEstimate {
  const { stage, role } = itemAt(lines, 0);
  const calls = callsOf(lines);
  const input = sum(lines.map(({ inputTokens }) => inputTokens));
  const output = sum(lines.map(({ outputTokens }) => outputTokens));
  const cached = usage?.calls ? (usage.cache_read_tokens + usage.cache_write_tokens) / usage.calls : 0;
  const costs = services.map(({ costUsd, batched }) => {
    const hits = batched ? BATCH_CACHE_HITS : Math.max(0, 1 - 1 / calls);
    // One call is priced, since some prices rise with the length of a prompt.
    const tokens = { inputTokens: input / calls, outputTokens: output / calls };
    const cache = { cacheReadTokens: cached * hits, cacheWriteTokens: cached * (1 - hits) };
    return costUsd({ ...tokens, ...cache }, batched ? "batch" : "online");
  });
  const known = costs.length > 0 && !costs.includes(undefined);
  return {
    stage,
    role,
    calls: Math.round(calls) || 1,
    input_tokens: Math.round(input),
    output_tokens: Math.round(output),
    usd: known ? (calls * sum(costs.map((usd) => usd ?? 0))) / costs.length : null,
  };
}

/** Plays the slots through their retries and replacements. The unluckiest of the last window ends the run. */
function roundsFor(
  batched: Line[],
  buckets: Record<string, number>,
  pilot: Manifest | undefined,
  kept: number,
): number {
  const random = seededRandom("rounds");
  const rows = sum(Object.values(buckets));
  const retries = sum(pilot?.stages.flatMap(({ retried }) => Object.values(retried)) ?? []);
  const retried = shareOf(retries, sum(Object.values(pilot?.usage ?? {}).map(repliesOf)), ASSUMED.retried);
  const lengths = Object.entries(buckets).flatMap(([bucket, slots]) => {
    const own = batched.filter((line) => line.buckets.has(bucket));
    const steps = new Map(own.map(({ step, rounds }) => [step, rounds]));
    const chain = sum([...steps.values()]);
    return Array.from({ length: Math.ceil(slots * Math.min(1, BATCH_WINDOW / rows)) }, () => {
      let rounds = 0;
      for (let step = 0; step < chain; rounds++) {
        if (random() >= retried) step = random() < kept ** (1 / chain) ? step + 1 : 0;
      }
      return rounds;
    });
  });
  const earlierWindows = Math.ceil(rows / BATCH_WINDOW) - 1;
  return rows && Math.round((earlierWindows * sum(lengths)) / lengths.length + Math.max(...lengths));
}

export async function estimate(
  flavor: Flavor,
  stocks: Stocks,
  buckets: Record<string, number>,
  options: { pilot?: Manifest; batch: JobOptions["batch"]; maxCost: number | null },
): Promise<Estimate> {
  const pilot = options.pilot?.counts.accepted ? options.pilot : undefined;
  const { accepted = 0, rejected = 0 } = pilot?.counts ?? {};
  const kept = shareOf(accepted, accepted + rejected, ASSUMED.yield);
  await stocks.readLocal();
  // With `count: all`, nothing takes the place of a rejected row.
  const yields = flavor.config.count === "all" ? 1 : kept;
  const plan = (rows: [string, number][]): Line[] =>
    plannedCalls(flavor, Object.fromEntries(rows.map(([bucket, count]) => [bucket, count / yields])), stocks);
  let lines = plan(Object.entries(buckets));
  if (pilot) {
    const expected = plan(Object.entries(pilot.buckets).map(([bucket, { accepted }]) => [bucket, accepted]));
    lines = calibrated(lines, withoutPooled(expected, stocks), pilot);
  }
  lines = withoutPooled(lines, stocks);

  const models = Object.values(flavor.config.models).flat();
  // As in a run, `--batch` means request files where no model has a batch service.
  const batch =
    options.batch && (models.some(({ name }) => serviceOf(name)?.batch === "service") ? options.batch : "files");
  const services = new Map<string, Service[]>();
  const groups = new Map<string, Line[]>();
  for (const line of lines) {
    const own = [flavor.config.models[line.role] ?? []].flat();
    services.set(line.role, await Promise.all(own.map((model) => serviceFor(flavor, model, batch, options.pilot))));
    entryOf(groups, `${line.stage} ${line.role}`, (): Line[] => []).push(line);
  }
  const stages = [...groups.values()].map((group) => {
    const { stage, role } = itemAt(group, 0);
    return priced(group, services.get(role) ?? [], pilot?.usage[stage]);
  });
  const batched = lines.filter(({ role }) => services.get(role)?.some((service) => service.batched));
  return {
    basis: pilot ? "pilot" : "assumed",
    stages,
    usd: sum(stages.map(({ usd }) => usd ?? 0)),
    max_usd: Number.isFinite(options.maxCost) ? options.maxCost : null,
    rounds: batch ? roundsFor(batched, buckets, pilot, yields) : undefined,
  };
}
