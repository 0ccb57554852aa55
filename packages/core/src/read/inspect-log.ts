import type { Row } from "../record/record.js";
import { isRow, orEmpty } from "../record/values.js";
import { type BrokenEntry, entryOf, type RowEntry } from "./entry.js";

/** A log's other lists, such as its reductions, are results and not rows. */
export function isInspectLog(row: Row): row is Row & { samples: unknown[] } {
  return typeof row.version === "number" && typeof row.status === "string" && Array.isArray(row.samples);
}

/** A sample does not say which task and model it is from. The log's header does. */
export function sampleEntry(file: string, line: number, sample: unknown, header: Row): RowEntry | BrokenEntry {
  const { task, model } = orEmpty(header.eval);
  return entryOf(file, line, isRow(sample) && task ? { task, model, ...sample } : sample);
}
