import type { Row } from "./record.js";
import { isRow, orEmpty, unpacked } from "./values.js";

const ARGUMENT_KEYS = ["arguments", "args", "input"];
const SCHEMA_KEYS = ["parameters", "input_schema"];

/** No schema has null for a property, so a tool that does has passed through Arrow, as `Dataset.to_json` leaves it. */
export function showsPadding(tools: unknown): boolean {
  if (typeof tools !== "object" || tools === null) return false;
  const { properties } = orEmpty(tools);
  if (isRow(properties) && Object.entries(properties).some(([key, one]) => one === null && key !== "default"))
    return true;
  return Object.values(tools).some(showsPadding);
}

function allowsNull(schema: unknown): boolean {
  if (!isRow(schema)) return false;
  const choices = [schema.anyOf, schema.oneOf].flat();
  return schema.nullable === true || [schema.type].flat().includes("null") || choices.some(allowsNull);
}

function collectSchemas(value: unknown, schemas: Map<unknown, unknown>): void {
  if (typeof value !== "object" || value === null) return;
  const tool = orEmpty(value);
  const key = tool.name ? SCHEMA_KEYS.find((one) => tool[one] != null) : undefined;
  if (key) schemas.set(tool.name, unpacked(tool[key]));
  else for (const item of Object.values(value)) collectSchemas(item, schemas);
}

/**
 * Arrow gives each object in a column the keys of all the others, as nulls. This takes them out. A null argument stays
 * if its tool requires that argument or lets it be null, and so does all of a value that `isExact`.
 */
export function withoutPadding(row: Row, isExact: (value: object) => boolean = () => false): Row {
  const schemas = new Map<unknown, unknown>();
  collectSchemas(unpacked(row.tools ?? row.functions ?? row.tool_definitions), schemas);

  function strip(value: unknown, schema?: unknown): unknown {
    if (typeof value !== "object" || value === null || isExact(value)) return value;
    const { items, properties, required } = orEmpty(schema);
    if (!isRow(value)) return Object.values(value).map((item) => strip(item, items));
    const entries = Object.entries(value).flatMap(([key, item]) => {
      const own = isRow(properties) ? properties[key] : undefined;
      const isMeant =
        key === "default" ? allowsNull(value) : allowsNull(own) || (Array.isArray(required) && required.includes(key));
      if (item === null) return isMeant ? [[key, item]] : [];
      return [
        [
          key,
          strip(item, own ?? (ARGUMENT_KEYS.includes(key) ? schemas.get(value.name ?? value.function) : undefined)),
        ],
      ];
    });
    return Object.fromEntries(entries);
  }
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [key, strip(value)]));
}
