import { isUtf8 } from "node:buffer";
import { warn } from "../base/job.js";
import type { Row } from "../record/record.js";
import { isTextKey, toRecord } from "../record/shapes.js";
import { isRow, keyIn } from "../record/values.js";
import {
  type BrokenEntry,
  broken,
  MAX_ROW_BYTES,
  MAX_WRAPPER_BYTES,
  NOT_UTF8,
  type ReadOptions,
  type RowBatch,
  type RowEntry,
  TOO_LARGE,
} from "./entry.js";
import { isInspectLog, sampleEntry } from "./inspect-log.js";
import { JsonSplitter, type Piece } from "./json-splitter.js";
import { parseJsonLine } from "./lines.js";

function parsePiece(file: string, { line, bytes }: Piece): RowEntry | BrokenEntry {
  if (!bytes) return broken(file, line, TOO_LARGE);
  if (!isUtf8(bytes)) return broken(file, line, NOT_UTF8);
  const entry = parseJsonLine(file, line, bytes.toString());
  return "error" in entry ? entry : { file, line, row: entry.row };
}

/** A list is streamed item by item. An object is one row, or wraps the lists of rows, and so is read whole. */
export async function* readJson(
  file: string,
  chunks: AsyncIterable<Buffer>,
  head: string,
  options: ReadOptions,
): AsyncIterable<RowBatch> {
  const isList = head.trimStart().startsWith("[");
  const splitter = isList ? new JsonSplitter(1, MAX_ROW_BYTES) : new JsonSplitter(0, MAX_WRAPPER_BYTES);
  const read = (piece: Piece): RowBatch => (isList ? [parsePiece(file, piece)] : unwrap(file, piece, options));
  for await (const chunk of chunks) yield splitter.push(chunk).flatMap(read);
  yield splitter.end().flatMap(read);
}

function hasShape(row: Row, options: ReadOptions): boolean {
  try {
    toRecord(row, options);
    return true;
  } catch {
    return false;
  }
}

function unwrap(file: string, piece: Piece, options: ReadOptions): RowBatch {
  const entry = parsePiece(file, piece);
  const { line, bytes } = piece;
  if ("error" in entry || !bytes) return [entry];
  const { row } = entry;
  if (isInspectLog(row)) {
    const lines = itemsByKey(bytes, line).get("samples");
    return row.samples.map((sample, index) => sampleEntry(file, lines?.[index]?.line ?? line, sample, row));
  }
  const listsOf = (test: (item: unknown) => boolean): string[] =>
    Object.keys(row).filter((key) => Array.isArray(row[key]) && row[key].some(test));
  const ofTexts = listsOf((item) => typeof item === "string");
  const columns = Object.values(row).every(Array.isArray) && ofTexts.some(isTextKey);
  const named = ofTexts.find((key) => key === keyIn(row, options.field ?? "prompts"));
  const ofRows = listsOf((item) => isRow(item) || Array.isArray(item));
  const keys = named ? [named] : columns || ofRows.length === 0 ? ofTexts : ofRows;
  if (keys.length === 0 || (!columns && !named && hasShape(row, options))) {
    return bytes.length > MAX_ROW_BYTES ? [broken(file, line, TOO_LARGE)] : [entry];
  }
  const items = itemsByKey(bytes, line);
  const itemsOf = (key: string): RowBatch => (items.get(key) ?? []).map((item) => parsePiece(file, item));
  if (columns || (named && options.field)) {
    const longest = keys.map(itemsOf).reduce((a, b) => (b.length > a.length ? b : a));
    const lists = Object.entries(row).filter(([key]) => columns || keys.includes(key));
    const cellsAt = (index: number): Row =>
      Object.fromEntries(lists.map(([key, list]) => [key, Array.isArray(list) ? list[index] : undefined]));
    return longest.map((item, index) => ({ file, line: item.line, row: cellsAt(index) }));
  }
  const others = [...new Set([...ofRows, ...ofTexts])].filter((key) => !keys.includes(key));
  if (keys.length + others.length > 1) {
    const leftOut = others.length > 0 ? `; left out: ${others.join(", ")}` : "";
    warn(`${file} has several lists. Read: ${keys.join(", ")}${leftOut}.`);
  }
  return keys.flatMap(itemsOf);
}

/** The items of each list in an object that is known to be valid JSON. */
function itemsByKey(bytes: Buffer, line: number): Map<string, Piece[]> {
  const items = new Map<string, Piece[]>();
  for (const member of new JsonSplitter(1, MAX_WRAPPER_BYTES, line).push(bytes)) {
    const text = member.bytes;
    if (!text) continue;
    const [lead, key] = /^("(?:[^"\\]|\\.)*")\s*:\s*(?=\[)/.exec(text.toString("utf8", 0, 4096)) ?? [];
    if (!lead || !key) continue;
    const splitter = new JsonSplitter(1, MAX_ROW_BYTES, member.line + lead.split("\n").length - 1);
    items.set(JSON.parse(key), splitter.push(text.subarray(Buffer.byteLength(lead))));
  }
  return items;
}
