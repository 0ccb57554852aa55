import { shortHash } from "../../base/hash.js";
import { parseJson, stringifyJson } from "../../base/json.js";
import { entryOf } from "../../base/tally.js";
import { isRow } from "../../record/values.js";
import type { AcceptEvent } from "../../store/events.js";
import { scanSavedLines } from "../../store/scan-lines.js";
import { readLine, type StrayLine } from "./dataset-lines.js";

/** A row that the journal has, now or before it was taken back. */
export interface Known {
  slot: number;
  offset: number;
  revokedAt?: number;
  /** The file has it, in some form. */
  found?: boolean;
  /** Its line in the file, if that says something else. */
  changed?: string;
}

/** A row that the journal has, one that it lacks, or undefined for a line that is no row. */
type Matched = Known | StrayLine | undefined;

export type ReadRow = (offset: number) => AcceptEvent;

export function isKnown(line: Matched): line is Known {
  return line !== undefined && "slot" in line;
}

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isRow(value)) return value;
  return Object.keys(value)
    .sort()
    .map((key) => ({ [key]: withSortedKeys(value[key]) }));
}

/** The same for a row that another tool has saved again, with its own spacing, escapes or order of keys. */
function contentOf({ line }: StrayLine): string {
  return shortHash(stringifyJson(withSortedKeys(parseJson(line))));
}

/** A row keeps its slot only within its bucket. Rows with no id are paired in order. */
function nameOf({ record }: StrayLine): string {
  return JSON.stringify([record.id, String(record.labels.bucket)]);
}

/** Pairs each line that is left with a missing row of the same key, and returns the pairs. */
function pair(
  lines: Matched[],
  missing: Known[],
  read: ReadRow,
  keyOf: (line: StrayLine, isOwn: boolean) => string,
): [Known, StrayLine][] {
  if (lines.every((line) => !line || isKnown(line))) return [];
  const byKey = new Map<string, Known[]>();
  for (const row of missing.toReversed()) {
    const own = readLine(read(row.offset).line);
    if (own) entryOf(byKey, keyOf(own, true), () => []).push(row);
  }
  return lines.flatMap((line, index): [Known, StrayLine][] => {
    const row = line && !isKnown(line) ? byKey.get(keyOf(line, false))?.pop() : undefined;
    if (!row) return [];
    lines[index] = Object.assign(row, { found: true });
    return [[row, line as StrayLine]];
  });
}

/** The dataset's lines in order. Of rows that are alike, the first in `known` is matched first. */
export async function matchLines(
  path: string,
  known: Known[],
  read: ReadRow,
): Promise<{ lines: Matched[]; verbatim: boolean }> {
  const byHash = new Map<string, Known[]>();
  for (const row of known) entryOf(byHash, shortHash(read(row.offset).line), () => []).push(row);
  const lines: Matched[] = [];
  await scanSavedLines(path, (line) => {
    const row = byHash.get(shortHash(line))?.shift();
    lines.push(row ? Object.assign(row, { found: true }) : readLine(line));
  });
  const verbatim = lines.every(isKnown);
  pair(
    lines,
    known.filter(({ found }) => !found),
    read,
    contentOf,
  );
  // Only its id could tell that a changed line is a row that was taken back.
  const named = known.filter(
    ({ found, revokedAt, offset }) => !found && (!revokedAt || readLine(read(offset).line)?.record.id),
  );
  for (const [row, { line }] of pair(lines, named, read, nameOf)) row.changed = line;
  // A line that has lost its bucket has not moved to another.
  const idOf = (line: StrayLine, isOwn: boolean): string =>
    isOwn || line.record.labels.bucket === undefined ? `#${line.record.id}` : "";
  for (const [row, { line }] of pair(
    lines,
    named.filter(({ found }) => !found),
    read,
    idOf,
  ))
    row.changed = line;
  return { lines, verbatim };
}

/** Which rows may lie in the file's unreadable stretches, going by the rows on either side. */
export function hiddenBy(lines: readonly Matched[], placeOf: (row: Known) => number): (row: Known) => boolean {
  if (!lines.includes(undefined)) return () => false;
  const gaps: [number, number][] = [];
  let last = -1;
  let open = false;
  for (const line of lines) {
    if (!line) open = true;
    else if (isKnown(line)) {
      // Out of order, so the rows could have been anywhere.
      if (placeOf(line) < last) return () => true;
      if (open) gaps.push([last, placeOf(line)]);
      [last, open] = [placeOf(line), false];
    }
  }
  if (open) gaps.push([last, Number.POSITIVE_INFINITY]);
  return (row) => gaps.some(([from, to]) => from < placeOf(row) && placeOf(row) < to);
}
