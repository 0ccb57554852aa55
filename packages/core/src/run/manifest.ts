import { basename, join } from "node:path";
import { AgarError } from "../base/errors.js";
import { gitSha, version } from "../base/locations.js";
import { sum } from "../base/tally.js";
import { countPlan } from "../plan/plan.js";
import { slotsOf } from "../plan/slots.js";
import { writeLines } from "../store/line-file.js";
import type { BucketTally, Manifest, Tally } from "../store/manifest.js";
import { RUN_FILES, readManifest, snapshotPaths } from "../store/run-folder.js";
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
  const axes = Object.entries(countPlan(segments).cells).map(([axis, cells]) => {
    const planned = Object.entries(cells).map(([value, buckets]) => [value, sum(Object.values(buckets))] as const);
    const tallies = planned.flatMap(([value, rows]) => (rows > 0 ? [[value, { planned: rows, accepted: rows }]] : []));
    return [axis, Object.fromEntries(tallies)] as [string, Manifest["axes"][string]];
  });
  const firstEmpty = rowOffsets.includes(0) ? rowOffsets.indexOf(0) : rowOffsets.length;
  for (const { index, values } of slotsOf(segments, run.seed, firstEmpty)) {
    if (rowOffsets[index]) continue;
    for (const [axis, tallies] of axes) {
      const tally = axis in values ? tallies[String(values[axis])] : undefined;
      if (tally) tally.accepted--;
    }
  }
  return Object.fromEntries(axes.filter(([, tallies]) => Object.keys(tallies).length > 0));
}

export type Ending = Pick<Manifest, "status" | "stop" | "outputs"> & Pick<NonNullable<Manifest["recovery"]>, "journal">;

export const RUNNING: Ending = { status: "running", outputs: {} };

export function buildManifest(
  { folder: run, state, calls, replies }: Ledgers,
  { status, stop, outputs, journal }: Ending,
): Manifest {
  const { config, version: flavorVersion, folder, sha256, inputs, models } = state.flavor;
  const buckets = bucketTallies(state, countPlan(state.segments).buckets);
  return {
    format_version: state.run.format,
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
    stages: [...state.stages.values()].map((stage) => ({
      ...stage,
      file: basename(snapshotPaths(run, stage.file)[0] ?? stage.file),
    })),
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
