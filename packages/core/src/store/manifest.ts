import type { StopReason } from "../base/errors.js";
import type { Segment } from "../plan/plan.js";
import type { Mark } from "./file-hash.js";

/** Version 2 lets a run be packed. A run of version 1 keeps that version, and stays plain. */
export const FORMAT_VERSION = 2;

export interface Tally {
  planned: number;
  /** Always accepted + rejected + unfinished. */
  candidates: number;
  accepted: number;
  rejected: number;
  unfinished: number;
}

export interface BucketTally extends Tally {
  rejected_by_rule: Record<string, number>;
  rejected_by_stage: Record<string, number>;
}

/** What the calls of one stage, or of one judge rule, used. */
export interface StageUsage {
  /** Replies received in this run. */
  calls: number;
  /** Calls that ended in an error, and were retried or given up. */
  failed_calls: number;
  /** Replies taken from another run with `--reuse`; they cost nothing here. */
  reused_calls: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  reasoning_tokens: number;
  cost_usd: number;
  /** Each distinct model, host and settings really sent. */
  sent: { model: string; host?: string; settings?: Record<string, unknown>; calls: number }[];
}

export interface Spend {
  /** Charges that are known. */
  usd: number;
  /** The worst case of calls whose outcome was never learnt. It counts against the cap. */
  unknown_usd: number;
  unknown_calls: number;
  /** The worst case of calls in flight or waiting in a batch. */
  reserved_usd: number;
  /** Calls to a paid model with no known price; `usd` leaves them out. */
  unpriced_calls: number;
  max_usd: number | null;
}

export interface StageTally {
  name: string;
  /** The snapshot's file name, which ends in `.gz` once the run has been packed. */
  file: string;
  /** Candidates rejected at this stage, by rule. */
  rejected: Record<string, number>;
  /** Replies that were asked for again, by rule. */
  retried: Record<string, number>;
}

export interface Shortfall {
  bucket: string;
  missing: number;
  /** The rule that rejected most of the bucket's candidates, if any did. */
  rule?: string;
}

export interface HistoryEntry {
  command: "run" | "resume" | "topup" | "fix";
  at: string;
  tool_version: string;
  flavor_version: number;
  /** Calls went to the providers' batch services, or into request files. */
  batch?: "service" | "files";
  /** Slots added to the plan, by bucket. */
  added?: Record<string, number>;
  /** Rows that failed a new rule or were dropped, and the file that keeps the dataset they were in. */
  removed?: number;
  revision?: string;
}

export interface Manifest {
  format_version: number;
  /** `running` is also what a killed run leaves behind. */
  status: "running" | "complete" | "stopped";
  stop?: { reason: StopReason | "error"; problem: string; fix?: string; short: Shortfall[] };
  tool: { version: string; git_sha: string | null };
  /** `folder` is the frozen flavor now in force, relative to the run folder. */
  flavor: { name: string; version: number; folder: string; sha256: string };
  seed: number;
  /** The flavor as it ran, after presets and flags. */
  config: Record<string, unknown>;
  /** Model names by role. */
  models: Record<string, string[]>;
  /** Some replies were recordings, not a model's answers to this run. */
  replayed: boolean;
  /** sha256 of each prompt, constitution, pool and eval set, by its path in the frozen flavor. */
  inputs: Record<string, string>;
  /** `dataset.jsonl` and each declared output, by file name. `missing`: rows from elsewhere with no line in it. */
  outputs: Record<string, { rows: number; sha256: string; missing?: number }>;
  counts: Tally;
  buckets: Record<string, BucketTally>;
  axes: Record<string, Record<string, { planned: number; accepted: number }>>;
  stages: StageTally[];
  /** With `count: all`: the input rows that were rejected, whose slots stay empty. */
  passed_over?: number;
  /** What each `once` stage made, from the time that a row rests on it. */
  once?: Record<string, unknown>;
  /** By stage name, and by `judge:RULE` for judge rules. */
  usage: Record<string, StageUsage>;
  refusals: { bucket: string; host: string; category?: string; count: number }[];
  spend: Spend;
  history: HistoryEntry[];
  /** Internal: what it takes to mend the journal. A `plan` entry is a count where the rows themselves hold the slots. */
  recovery?: {
    run_id: string;
    journal?: Mark & { fileBytes?: number };
    replies?: number;
    plan: (Segment | number)[];
    drop: string[];
  };
}
