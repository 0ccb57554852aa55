import type { Problem } from "../base/errors.js";
import type { CorpusRecord, Row } from "../record/record.js";
import type { ShapeOptions } from "../record/shapes.js";
import { isRow, isTooDeep, MAX_DEPTH } from "../record/values.js";

export const MAX_ROW_BYTES = 16 << 20;
/** For a JSON object that holds rows, which is read whole. */
export const MAX_WRAPPER_BYTES = 256 << 20;

/** Small enough for its rows to die young: at 1 MB, garbage collection doubled the time to read. */
export const BATCH_BYTES = 1 << 18;

export interface ReadOptions extends ShapeOptions {
  /** For a pipe that has been read: a file that holds its bytes. */
  copy?: string;
}

export interface RowEntry {
  file: string;
  /** The line on which the row starts; in Parquet, the row's number. Both count from 1. */
  line: number;
  row: Row;
  /** The exact JSONL line without its line feed (a carriage return stays), so that it can be copied byte for byte. */
  raw?: string;
}

export interface RecordEntry extends RowEntry {
  record: CorpusRecord;
}

export interface BrokenEntry {
  file: string;
  line: number;
  error: Problem;
}

export type Entry = RecordEntry | BrokenEntry;
export type RowBatch = (RowEntry | BrokenEntry)[];

export function broken(file: string, line: number, { problem, fix }: Problem): BrokenEntry {
  return { file, line, error: { at: `${file}:${line}`, problem, fix } };
}

export const TOO_LARGE: Problem = {
  problem: `This row is larger than ${MAX_ROW_BYTES >> 20} MB.`,
  fix: "Split it, or remove it. JSONL has one row a line.",
};
export const TOO_DEEP: Problem = {
  problem: `This row is nested more than ${MAX_DEPTH} levels deep.`,
  fix: "Flatten it.",
};
export const NOT_UTF8: Problem = {
  problem: "This line is not valid UTF-8: the file may be in another encoding, such as Windows-1252 or UTF-16.",
  fix: 'Save the file as UTF-8 (in Excel, "CSV UTF-8").',
};

/** A bare string is a document, and a bare list is a conversation. */
export function entryOf(file: string, line: number, value: unknown, raw?: string): RowEntry | BrokenEntry {
  if (isTooDeep(value)) return broken(file, line, TOO_DEEP);
  if (isRow(value)) return { file, line, row: value, raw };
  if (typeof value === "string") return { file, line, row: { text: value }, raw };
  if (Array.isArray(value)) return { file, line, row: { messages: value }, raw };
  return broken(file, line, { problem: `This row is ${value}, not an object or a text.`, fix: "Remove it." });
}
