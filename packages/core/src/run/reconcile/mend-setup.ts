import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { AgarError } from "../../base/errors.js";
import { itemAt } from "../../base/item-at.js";
import { sum } from "../../base/tally.js";
import { hashFolder } from "../../flavor/freeze.js";
import { compileMix } from "../../flavor/mix.js";
import type { FlavorConfig } from "../../flavor/schema.js";
import { modelNames } from "../../flavor/schema.js";
import { FLAVOR_FILE } from "../../flavor/shipped.js";
import { countPlan, type Mix, type Segment } from "../../plan/plan.js";
import { bucketSizes, quotasFor } from "../../plan/quotas.js";
import type { FlavorEvent } from "../../store/events.js";
import type { HistoryEntry, Manifest } from "../../store/manifest.js";
import { flavorFolder } from "../../store/run-folder.js";
import { latestManifest, type Witnesses } from "./witnesses.js";

async function newestFrozen(run: string, from: number): Promise<FlavorEvent | undefined> {
  let version = from;
  while (existsSync(join(run, flavorFolder(version + 1), FLAVOR_FILE))) version++;
  if (version === from) return undefined;
  const folder = flavorFolder(version);
  const config: FlavorConfig = parse(readFileSync(join(run, folder, FLAVOR_FILE), "utf8"));
  const models = modelNames(config);
  const stages = [...new Set(config.stages.map(({ name }) => name))];
  return { type: "flavor", version, folder, config, stages, models, ...(await hashFolder(join(run, folder))) };
}

/** The newest version that anything names, so that no ban is lost. */
export async function flavorToKeep(
  run: string,
  journalled: FlavorEvent | undefined,
  witnesses: Witnesses,
): Promise<FlavorEvent> {
  const { manifest } = witnesses;
  let flavor = journalled;
  if (manifest && manifest.flavor.version >= (flavor?.version ?? 0)) {
    const { version, folder, sha256 } = manifest.flavor;
    const { inputs, models } = manifest;
    const config = manifest.config as FlavorEvent["config"];
    flavor = {
      type: "flavor",
      version,
      folder,
      sha256,
      inputs,
      config,
      models,
      stages: manifest.stages.map(({ name }) => name),
    };
  }
  if (!latestManifest(witnesses, 0)) flavor = (await newestFrozen(run, flavor?.version ?? 0)) ?? flavor;
  if (flavor) return flavor;
  throw new AgarError("damaged-journal", {
    at: run,
    problem: "Neither the journal, a manifest nor a frozen flavor says what this run is. Nothing has been changed.",
    fix: "Its rows can start a new run: agar topup RUN/dataset.jsonl --flavor FLAVOR --to N --out NEW_RUN",
  });
}

/** A part of the plan. If its event was lost, `segment` is worked out again, and the rows have the last word. */
export interface PlanPart {
  segment: Segment;
  guessed: boolean;
}

type Wanted = Segment | Record<string, number> | number;

/** Undefined if the axes are listed in a data file or a module, which only loading the flavor would read. */
function mixOf(config: FlavorConfig): Mix | undefined {
  try {
    return compileMix(config, config.vars, () => "");
  } catch (error) {
    if (error instanceof AgarError) return undefined;
    throw error;
  }
}

/** An older manifest has no plan, only the slots that each command added. A corpus made elsewhere comes before them. */
function wantedBy(manifest: Manifest | undefined, history: readonly HistoryEntry[]): Wanted[] {
  if (manifest?.recovery) return manifest.recovery.plan;
  const addedBy = (entries: readonly HistoryEntry[]): Record<string, number>[] =>
    entries.flatMap(({ added = {} }) => (sum(Object.values(added)) > 0 ? [added] : []));
  const before = (manifest?.counts.planned ?? 0) - sum(addedBy(manifest?.history ?? []).flatMap(Object.values));
  return [...(manifest?.history[0]?.command === "topup" && before > 0 ? [before] : []), ...addedBy(history)];
}

export function planToKeep(
  survivors: readonly Segment[],
  config: FlavorConfig,
  history: readonly HistoryEntry[],
  isLatest: boolean,
  manifest: Manifest | undefined,
): PlanPart[] {
  const mix = mixOf(config);
  const parts: PlanPart[] = [];
  const segments = (): Segment[] => parts.map(({ segment }) => segment);
  const guess = (added: Record<string, number>): void => {
    const bare = Object.entries(added).flatMap(([bucket, count]) => (count > 0 ? { bucket, count, axes: {} } : []));
    if (bare.length > 0)
      parts.push({ segment: { quotas: mix ? quotasFor(mix, segments(), added) : bare }, guessed: true });
  };
  let next = 0;
  for (const wanted of wantedBy(manifest, history)) {
    const found = survivors.findIndex((segment, index) => {
      if (index < next) return false;
      const { total, buckets } = countPlan([segment]);
      if (typeof wanted === "number") return "slots" in segment && total === wanted;
      return isDeepStrictEqual(manifest?.recovery ? segment : buckets, wanted);
    });
    if (found >= 0) {
      next = found + 1;
      parts.push({ segment: itemAt(survivors, found), guessed: false });
    } else if (typeof wanted === "number") {
      parts.push({ segment: { slots: Array.from({ length: wanted }, () => ({ bucket: "" })) }, guessed: true });
    } else if (manifest?.recovery) parts.push({ segment: wanted as Segment, guessed: false });
    else guess(wanted as Record<string, number>);
  }
  // The latest manifest has the whole plan, so a segment that it lacks is a damaged copy of one that it has.
  if (!isLatest) parts.push(...survivors.slice(next).map((segment) => ({ segment, guessed: false })));
  const have = countPlan(segments());
  if (manifest && have.total < manifest.counts.planned) {
    const tallies = Object.entries(manifest.buckets);
    guess(Object.fromEntries(tallies.map(([name, { planned }]) => [name, planned - (have.buckets[name] ?? 0)])));
  } else if (have.total === 0 && mix && typeof config.count === "number") {
    guess(bucketSizes(mix, config.count));
  }
  return parts;
}
