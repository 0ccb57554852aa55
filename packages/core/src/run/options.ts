import type { ContextOptions, Notice } from "../base/job.js";
import type { FlavorRef } from "../flavor/definition.js";
import type { Overrides } from "../flavor/overrides.js";
import type { Target } from "../plan/grow.js";
import type { Row } from "../record/record.js";
import type { BucketTally, Manifest, Spend, Tally } from "../store/manifest.js";

export interface Progress {
  type: "progress";
  folder: string;
  counts: Tally;
  buckets: Record<string, BucketTally>;
  /** Rejected candidates and retried replies, by rule. */
  findings: Record<string, number>;
  spend: Spend;
  /** Replies received so far in the run's life. */
  calls: number;
  /** Undefined until rows come at a steady pace. */
  secondsLeft: number | undefined;
}

export type ProgressEvent =
  | Notice
  | Progress
  | { type: "accepted"; id: string; bucket: string; row: Row }
  | { type: "rejected"; id: string; bucket: string; stage: string; rule: string };

/** For every job that generates. */
export interface JobOptions extends Overrides, Omit<ContextOptions, "onNotice"> {
  /** Calls in flight, per model. */
  concurrency?: number;
  /** The run's lifetime cap in dollars. It stands until replaced; `Infinity` lifts it. */
  maxCost?: number;
  /** The providers' batch services, or request files for `vllm run-batch`. A resume goes on as the run last did. */
  batch?: boolean | "files";
  onProgress?: (event: ProgressEvent) => void;
}

export interface RunOptions extends JobOptions {
  /** Default: a new folder under `runs/`. */
  out?: string;
  /** Only the fewest rows that cover every prompt variant. */
  pilot?: boolean;
  /** An earlier run, whose replies are taken wherever the request is unchanged. */
  reuse?: string;
}

export interface ResumeOptions extends JobOptions {
  /** An edited flavor, to replace the frozen one. One in code that holds functions must be given again. */
  flavor?: FlavorRef;
}

export interface TopupOptions extends ResumeOptions, Target {
  /** For a corpus made elsewhere: the new run folder. */
  out?: string;
}

export interface FixOptions extends ResumeOptions {
  /** The ids of rows to replace, or a file of them. */
  drop?: string | readonly string[];
  /** If `drop` is a file of labels or verdicts: that of the rows to replace. */
  dropLabel?: string;
}

export interface RunResult {
  folder: string;
  /** The path of `dataset.jsonl`. */
  dataset: string;
  /** If it is `stopped`, `manifest.stop` says why, and `resume` goes on. */
  status: Manifest["status"];
  manifest: Manifest;
}
