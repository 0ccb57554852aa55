import { fileWriter, ParquetWriter } from "hyparquet-writer";
import { stringifyJson } from "../base/json.js";
import { orEmpty } from "../record/values.js";
import { parseSpooled } from "../store/spool.js";
import type { Columns, ColumnType } from "./column-types.js";

type SchemaElement = ParquetWriter["schema"][number];

const TEXT = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
const LEAVES = {
  null: TEXT,
  date: TEXT,
  string: TEXT,
  bool: { type: "BOOLEAN" },
  int64: { type: "INT64" },
  long: { type: "INT64" },
  float64: { type: "DOUBLE" },
  json: { type: "BYTE_ARRAY", logical_type: { type: "JSON" } },
} as const;

function elementsOf(name: string, type: ColumnType): SchemaElement[] {
  const element = { name, repetition_type: "OPTIONAL" } as const;
  if (typeof type === "string") return [{ ...element, ...LEAVES[type] }];
  if ("struct" in type) return [{ ...element, num_children: type.struct.size }, ...childrenOf(type.struct)];
  return [
    { ...element, converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...elementsOf("element", type.list),
  ];
}

function childrenOf(columns: Columns): SchemaElement[] {
  return [...columns].flatMap(([name, type]) => elementsOf(name, type));
}

/** The writer takes 64-bit integers as bigints only. */
function cellOf(value: unknown, type: ColumnType): unknown {
  if (value == null) return null;
  if (type === "json") return new TextEncoder().encode(stringifyJson(value));
  if (typeof type === "string")
    return (type === "int64" || type === "long") && typeof value === "number" ? BigInt(value) : value;
  if ("list" in type) return Array.isArray(value) ? value.map((item) => cellOf(item, type.list)) : value;
  return Object.fromEntries([...type.struct].map(([key, inner]) => [key, cellOf(orEmpty(value)[key], inner)]));
}

/** Each batch becomes one row group. */
export async function writeParquet(path: string, columns: Columns, batches: Iterable<Buffer[]>): Promise<void> {
  const schema: SchemaElement[] = [{ name: "root", num_children: columns.size }, ...childrenOf(columns)];
  const writer = new ParquetWriter({ writer: fileWriter(path), schema, statistics: false });
  for (const lines of batches) {
    const rows = lines.map((line) => parseSpooled(line.toString()));
    const columnData = [...columns].map(([name, type]) => ({ name, data: rows.map((row) => cellOf(row[name], type)) }));
    await writer.write({ columnData, rowGroupSize: rows.length });
  }
  // Set any sooner, this would have the writer make the JSON itself, which rounds long integers.
  for (const element of schema) if (element.logical_type?.type === "JSON") element.converted_type = "JSON";
  await writer.finish();
}
