import { crc32 } from "node:zlib";
import { MAX_ROWS } from "../../plan/grow.js";
import { chunksOf } from "../../store/file-hash.js";
import { NEWLINE } from "../../store/line-buffer.js";
import type { RunState } from "../../store/run-state.js";

/** A file that lacks only its last row was edited: no failed copy is likely to stop just there. */
export const MOST_DELETED_FROM_END = 1;

/** Orders rows as the dataset has them: by slot if accepted before the offset `sorted`, and then as they came. */
export function placeInDataset(slot: number, offset: number, sorted: number): number {
  return offset < sorted ? slot : MAX_ROWS + offset;
}

/** The filled slots in that order. */
function inWrittenOrder({ rowOffsets }: RunState, sorted: number): number[] {
  const filled: number[] = [];
  rowOffsets.forEach((offset, slot) => void (offset > 0 && filled.push(slot)));
  const placeOf = (slot: number): number => placeInDataset(slot, rowOffsets[slot] ?? 0, sorted);
  return filled.sort((a, b) => placeOf(a) - placeOf(b));
}

/** The last line may have lost its newline. */
function* lineChecksums(path: string): Generator<number> {
  let crc: number | undefined;
  for (const chunk of chunksOf(path)) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      if (end > start) crc = crc32(chunk.subarray(start, end), crc);
      if (newline < 0) break;
      yield (crc ?? 0) | 0;
      crc = undefined;
      start = end + 1;
    }
  }
  if (crc !== undefined) yield crc | 0;
}

/**
 * If a dataset is what Agar wrote, up to the end of some line: the offsets of the rows that it has, and of those that
 * would follow. A failed copy leaves such a file, so it is no sign that anyone deleted them.
 */
export function splitAtEnd(
  path: string,
  state: RunState,
  sorted: number,
): { held: number[]; lacking: number[] } | undefined {
  const slots = inWrittenOrder(state, sorted);
  let count = 0;
  for (const crc of lineChecksums(path)) if (crc !== state.rowChecksums[slots[count++] ?? -1]) return undefined;
  const offsets = slots.map((slot) => state.rowOffsets[slot] ?? 0);
  return { held: offsets.slice(0, count), lacking: offsets.slice(count) };
}
