import { isUtf8 } from "node:buffer";
import { messageOf } from "../base/errors.js";
import { parseJson, replaceNumbers } from "../base/json.js";
import { MAX_DEPTH } from "../record/values.js";
import {
  BATCH_BYTES,
  type BrokenEntry,
  broken,
  entryOf,
  MAX_ROW_BYTES,
  NOT_UTF8,
  type RowBatch,
  type RowEntry,
  TOO_DEEP,
  TOO_LARGE,
} from "./entry.js";

type ParseLine = (file: string, line: number, text: string) => RowEntry | BrokenEntry;

/** Parsing megabytes of brackets takes seconds, so a long line's depth is counted first. */
function opensTooDeep(json: string): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < json.length && depth <= MAX_DEPTH; index++) {
    const character = json[index];
    if (character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
  }
  return depth > MAX_DEPTH;
}

/** Python's json module writes NaN and Infinity, which JSON lacks. They read as null. */
function parsePythonJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return parseJson(replaceNumbers(text, (token) => (/\d/.test(token) ? token : "null")));
  }
}

export const parseJsonLine: ParseLine = (file, line, text) => {
  if (text.length > BATCH_BYTES && opensTooDeep(text)) return broken(file, line, TOO_DEEP);
  try {
    return entryOf(file, line, parsePythonJson(text), text);
  } catch (error) {
    return broken(file, line, {
      problem: `This is not valid JSON: ${messageOf(error)}`,
      fix: "Repair the row, or remove it.",
    });
  }
};

export const parseTextLine: ParseLine = (file, line, text) => ({ file, line, row: { text: text.trim() } });

/** Yields a batch for each chunk. Blank lines are skipped, and a line past the limit is dropped as it arrives. */
export async function* readLines(
  file: string,
  chunks: AsyncIterable<Buffer>,
  parse: ParseLine,
  lineEnd: number,
): AsyncIterable<RowBatch> {
  let line = 1;
  let batch: RowBatch = [];
  let held: Buffer[] = [];
  let heldBytes = 0;

  function addLines(bytes: Buffer): void {
    const valid = isUtf8(bytes);
    for (let start = 0; start < bytes.length; line++) {
      const feed = bytes.indexOf(lineEnd, start);
      const end = feed < 0 ? bytes.length : feed;
      if (valid || isUtf8(bytes.subarray(start, end))) {
        const text = bytes.toString("utf8", start, end);
        // Files that were joined end to end keep each one's byte order mark.
        if (text.trim()) batch.push(parse(file, line, text.charCodeAt(0) === 0xfeff ? text.slice(1) : text));
      } else batch.push(broken(file, line, NOT_UTF8));
      start = end + 1;
    }
  }

  function hold(bytes: Buffer): void {
    if (heldBytes > MAX_ROW_BYTES) return;
    heldBytes += bytes.length;
    held.push(bytes);
    if (heldBytes > MAX_ROW_BYTES) batch.push(broken(file, line, TOO_LARGE));
  }

  function release(): void {
    if (heldBytes === 0 || heldBytes > MAX_ROW_BYTES) line++;
    else addLines(Buffer.concat(held));
    held = [];
    heldBytes = 0;
  }

  for await (const chunk of chunks) {
    const first = chunk.indexOf(lineEnd);
    const rest = chunk.lastIndexOf(lineEnd) + 1;
    if (first >= 0) {
      hold(chunk.subarray(0, first));
      release();
      addLines(chunk.subarray(first + 1, rest));
    }
    hold(chunk.subarray(rest));
    yield batch;
    batch = [];
  }
  release();
  yield batch;
}
