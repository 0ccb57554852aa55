import { AgarError } from "../../base/errors.js";
import { objectIn } from "../../base/json.js";
import type { PlanValues } from "../../plan/plan.js";
import { promptId } from "../../record/prompt-id.js";
import type { CorpusRecord, Row } from "../../record/record.js";
import { promptOf, toRecord } from "../../record/shapes.js";
import { candidateId } from "../../store/candidate-id.js";
import type { AcceptEvent, RejectEvent } from "../../store/events.js";
import { CHECK_STAGE } from "../../store/lines.js";

/** A line of `dataset.jsonl` that the journal does not have as it stands. */
export interface StrayLine {
  line: string;
  row: Row;
  record: CorpusRecord;
}

/** Undefined if the line is no row. */
export function readLine(line: string): StrayLine | undefined {
  const row = objectIn<Row>(line);
  try {
    return row ? { line, row, record: toRecord(row) } : undefined;
  } catch (error) {
    if (error instanceof AgarError) return undefined;
    throw error;
  }
}

/** A row's bucket and axis values, if it names one of the buckets or there is only one. */
export function valuesOf(
  { record: { labels } }: StrayLine,
  buckets: readonly string[],
  axes: readonly string[],
): PlanValues | undefined {
  const given = String(labels.bucket ?? (buckets.length === 1 ? buckets[0] : "")).trim();
  const bucket =
    buckets.find((name) => name === given) ?? buckets.find((name) => name.toLowerCase() === given.toLowerCase());
  const known = axes.filter((axis) => ["string", "number", "boolean"].includes(typeof labels[axis]));
  return bucket === undefined
    ? undefined
    : { bucket, ...Object.fromEntries(known.map((axis) => [axis, labels[axis]])) };
}

/** A row that no candidate of the run wrote. */
export function madeElsewhere({ line, record }: StrayLine, slot: number, labels: PlanValues): AcceptEvent {
  const prompt = promptOf(record);
  const label = { id: record.id ?? candidateId(slot, 0), slot, candidate: 0, bucket: labels.bucket };
  return { type: "accept", ...label, line, labels, prompt: prompt && promptId(prompt) };
}

/** Takes back a row that the user does not want. */
export function dropped({ id, slot, candidate, bucket, line }: AcceptEvent, message: string): RejectEvent {
  const why = { stage: CHECK_STAGE, rule: "dropped", findings: [{ rule: "dropped", message }] };
  return { type: "revoke", id, slot, candidate, bucket, ...why, row: JSON.parse(line), byHand: true };
}
