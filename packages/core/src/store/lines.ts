import type { Finding } from "../record/finding.js";
import type { Row } from "../record/record.js";
import { isRow } from "../record/values.js";

/** The stage that a row is said to fail at when it had been accepted. */
export const CHECK_STAGE = "check";

/** A line of `rejected.jsonl`. */
export interface RejectedLine {
  id: string;
  slot: number;
  bucket: string;
  stage: string;
  /** The first finding's rule. */
  rule: string;
  findings: Finding[];
  /** As much of the row as had been written. */
  row: Row;
  /** The reply at fault, where it never became part of the row. */
  reply?: string;
}

/** A line of a stage's snapshot: one model call, one item drawn, or one computed value. */
export interface SnapshotLine {
  /** The candidate's id, which becomes the row's; or the id of a call that fills a source. */
  id: string;
  /** In `judgements.jsonl`, where `id` names the judge: the row that it read. */
  row?: string;
  bucket?: string;
  /** Counts from 1. A stage's last attempt is the one that the next stage read. */
  attempt?: number;
  /** The reply's text, or the item or value. */
  output: unknown;
  reasoning?: string;
  prompt?: { role: string; content: string }[];
  stop?: string;
  model?: string;
  host?: string;
  /** For a drawn item: the ids of the calls that wrote and measured it. */
  from?: string[];
  /** For what a `once` stage made: a hash of what it asked for. */
  recipe?: string;
  flavor_version: number;
}

export function isRejectedLine(line: Row): line is Row & RejectedLine {
  return (
    typeof line.id === "string" && typeof line.rule === "string" && Array.isArray(line.findings) && isRow(line.row)
  );
}

export function isSnapshotLine(line: Row): line is Row & SnapshotLine {
  return typeof line.id === "string" && typeof line.flavor_version === "number";
}
