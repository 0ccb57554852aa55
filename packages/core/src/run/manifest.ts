import { join } from "node:path";
import { sum } from "../base/apportion.js";
import { AgarError } from "../base/errors.js";
import { gitSha, version } from "../base/locations.js";
import { countPlan } from "../plan/plan.js";
import { slotsOf } from "../plan/slots.js";
import type { JournalMark } from "../store/journal.js";
import { writeLines } from "../store/line-file.js";
import { type BucketTally, FORMAT_VERSION, type Manifest, type Tally } from "../store/manifest.js";
import { RUN_FILES, readManifest } from "../store/run-folder.js";
import type { RunState } from "../store/run-state.js";
import type { Ledgers } from "./ledgers.js";

export function bucketTallies(state: RunState, planned: Record<string, number>): Record<string, BucketTally> {
  const tallies = Object.entries(planned).map(([bucket, rows]): [string, BucketTally] => {
    const { rejected_by_rule, rejected_by_stage, ...counts } = structuredClone(state.countsOf(bucket));
    const unfinished = counts.candidates - counts.accepted - counts.rejected;
    return [bucket, { planned: rows, ...counts, unfinished, rejected_by_rule, rejected_by_stage }];
  });
  return Object.fromEntries(tallies);
}

export function totalOf(buckets: Record<string, Tally>): Tally {
  const total = (key: keyof Tally): number => sum(Object.values(buckets).map((bucket) => bucket[key]));
  return {
    planned: total("planned"),
    candidates: total("candidates"),
    accepted: total("accepted"),
    rejected: total("rejected"),
    unfinished: total("unfinished"),
  };
}

function axisTallies({ segments, run, rowOffsets }: RunState): Manifest["axes"] {
  const axes: Manifest["axes"] = {};
  for (const { index, values } of slotsOf(segments, run.seed)) {
    for (const axis in values) {
      if (axis === "bucket") continue;
      axes[axis] ??= Object.create(null);
      const tallies = axes[axis] as Manifest["axes"][string];
      const value = String(values[axis]);
      tallies[value] ??= { planned: 0, accepted: 0 };
      tallies[value].planned++;
      if (rowOffsets[index]) tallies[value].accepted++;
    }
  }
  return Object.fromEntries(Object.entries(axes).map(([axis, tallies]) => [axis, { ...tallies }]));
}

export type Ending = Pick<Manifest, "status" | "stop" | "outputs"> & { journal?: JournalMark };

export const RUNNING: Ending = { status: "running", outputs: {} };

export function buildManifest(
  { state, calls, replies }: Ledgers,
  { status, stop, outputs, journal }: Ending,
): Manifest {
  const { config, version: flavorVersion, folder, sha256, inputs, models } = state.flavor;
  const buckets = bucketTallies(state, countPlan(state.segments).buckets);
  return {
    format_version: FORMAT_VERSION,
    status,
    stop,
    tool: { version, git_sha: gitSha },
    flavor: { name: config.name, version: flavorVersion, folder, sha256 },
    seed: state.run.seed,
    models,
    replayed: calls.replayed,
    counts: totalOf(buckets),
    buckets,
    axes: axisTallies(state),
    stages: [...state.stages.values()],
    passed_over: state.passedOver.size || undefined,
    once: state.once.size > 0 ? state.shared() : undefined,
    spend: calls.spend(),
    usage: calls.usage(),
    refusals: calls.refusals(),
    outputs,
    inputs,
    history: state.history,
    config,
    recovery: {
      run_id: state.run.id,
      journal,
      replies,
      plan: state.segments.map((segment) => ("quotas" in segment || segment.replaces ? segment : segment.slots.length)),
      drop: [...(state.lintDue?.drop ?? [])],
    },
  };
}

export function writeManifest(folder: string, manifest: Manifest): void {
  writeLines(join(folder, RUN_FILES.manifest), [JSON.stringify(manifest, null, 2)]);
}

/** Undefined if it is missing or damaged, since the journal can stand in for it. */
export function savedManifest(folder: string): Manifest | undefined {
  try {
    const manifest = readManifest(folder);
    const { flavor, config, counts, buckets, stages, spend, usage, outputs, history } = manifest;
    return [flavor, config, counts, buckets, stages, spend, usage, outputs, history].every(Boolean)
      ? manifest
      : undefined;
  } catch (error) {
    if (error instanceof AgarError && error.code !== "newer-format") return undefined;
    throw error;
  }
}
