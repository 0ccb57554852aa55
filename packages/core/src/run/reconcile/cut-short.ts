import { createHash } from "node:crypto";
import { sizeOf } from "../../store/file-hash.js";
import { LineBuffer } from "../../store/line-buffer.js";
import type { RunState } from "../../store/run-state.js";
import type { ReadRow } from "./match-lines.js";

const PIECE_BYTES = 1 << 16;

/** The rows' offsets, in the order of the dataset: by slot up to the offset `sorted`, and then as they came. */
function inWrittenOrder({ rowOffsets }: RunState, sorted: number): number[] {
  const appended = rowOffsets.filter((offset) => offset > 0 && offset >= sorted).sort((a, b) => a - b);
  return rowOffsets.filter((offset) => offset > 0 && offset < sorted).concat(appended);
}

/**
 * If a dataset is what Agar wrote, byte for byte, up to the end of some line: the offsets of the rows that it has, and
 * of those that would follow. A failed copy leaves such a file, so it is no sign that anyone deleted them.
 */
export function splitAtEnd(
  file: { path: string; sha256: string },
  state: RunState,
  sorted: number,
  read: ReadRow,
): { held: number[]; lacking: number[] } | undefined {
  const rows = inWrittenOrder(state, sorted);
  const [hash, lines] = [createHash("sha256"), new LineBuffer()];
  let [count, left] = [0, sizeOf(file.path)];
  for (const offset of rows) {
    if (left <= 0) break;
    if (lines.size > PIECE_BYTES) hash.update(lines.take());
    left -= lines.add(read(offset).line);
    count++;
  }
  // The last line may have lost its newline.
  if (left > 0 || left < -1) return undefined;
  const last = lines.take();
  if (hash.update(last.subarray(0, last.length + left)).digest("hex") !== file.sha256) return undefined;
  return { held: rows.slice(0, count), lacking: rows.slice(count) };
}
