import {
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { exactInteger } from "../base/json.js";
import { withoutPadding } from "../record/padding.js";
import type { Row } from "../record/record.js";
import { isRow, unpacked } from "../record/values.js";
import { BATCH_BYTES, broken, entryOf, MAX_ROW_BYTES, type RowBatch, TOO_LARGE } from "./entry.js";

/** A cell of a JSON column, whose nulls and long integers are as they were written. */
class JsonCell {
  constructor(readonly text: string) {}
}

/** hyparquet makes a float of every decimal. This has it leave the whole-number columns raw, and returns their names. */
function uncastIntegers(metadata: FileMetaData): string[] {
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  const whole = columns.filter(
    ({ converted_type, scale, type }) => converted_type === "DECIMAL" && !scale && type !== "BYTE_ARRAY",
  );
  for (const element of whole) Object.assign(element, { converted_type: undefined, logical_type: undefined });
  return whole.map(({ name }) => name);
}

/** Reads a row group at a time. Parquet needs random access, so a pipe's bytes are passed whole. */
export async function* readParquet(path: string, bytes: Buffer | undefined): AsyncIterable<RowBatch> {
  const file = bytes ? new Uint8Array(bytes).buffer : await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  // The writer that Agar uses pads nothing.
  const mayBePadded = metadata.created_by !== "hyparquet";
  const exact = new WeakSet<object>();
  const parsers = { jsonFromBytes: (json?: Uint8Array) => json && new JsonCell(Buffer.from(json).toString()) };
  const integers = uncastIntegers(metadata);
  let line = 0;
  let batch: RowBatch = [];
  let batchSize = 0;
  let rowSize = 0;

  /** Gives a row the values that it would have in JSON. */
  function asJson(value: unknown): unknown {
    rowSize += typeof value === "string" ? value.length : 8;
    if (typeof value === "bigint") return exactInteger(value);
    if (value instanceof JsonCell) {
      rowSize += value.text.length;
      const parsed = unpacked(value.text);
      if (parsed instanceof Object) exact.add(parsed);
      return parsed;
    }
    if (value instanceof Date) return value.toJSON();
    if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
    if (Array.isArray(value)) return value.map(asJson);
    return isRow(value) ? asJsonRow(value) : (value ?? null);
  }

  function asJsonRow(stored: Row): Row {
    return Object.fromEntries(Object.entries(stored).map(([key, item]) => [key, asJson(item)]));
  }

  for (const group of metadata.row_groups) {
    const rowEnd = line + Number(group.num_rows);
    for (const stored of await parquetReadObjects({ file, metadata, compressors, parsers, rowStart: line, rowEnd })) {
      line++;
      rowSize = 0;
      for (const name of integers) {
        const raw = stored[name];
        if (raw instanceof Uint8Array)
          stored[name] = BigInt.asIntN(8 * raw.length, BigInt(`0x${Buffer.from(raw).toString("hex")}`));
      }
      const cells = asJsonRow(stored);
      const row = mayBePadded ? withoutPadding(cells, (value) => exact.has(value)) : cells;
      batch.push(rowSize > MAX_ROW_BYTES ? broken(path, line, TOO_LARGE) : entryOf(path, line, row));
      batchSize += rowSize;
      if (batchSize < BATCH_BYTES) continue;
      yield batch;
      batch = [];
      batchSize = 0;
    }
  }
  yield batch;
}
