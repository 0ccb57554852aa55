import { AgarError } from "../base/errors.js";
import { parseJson, stringifyJson } from "../base/json.js";
import type { Row } from "./record.js";

export const MAX_DEPTH = 64;

export function isTooDeep(value: unknown, levels = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (!isRow(value)) return Array.isArray(value) && value.some((item) => isTooDeep(item, levels - 1));
  for (const key in value) if (isTooDeep(value[key], levels - 1)) return true;
  return false;
}

export function isRow(value: unknown): value is Row {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's members. Any other value has none. */
export function orEmpty(value: unknown): Row {
  return isRow(value) ? value : {};
}

/** Every row of a file has much the same keys, so what follows from a key is worked out once. */
export function perKey<T>(work: (key: string) => T): (key: string) => T {
  const known = new Map<string, { result: T }>();
  return (key) => {
    const found = known.get(key);
    if (found) return found.result;
    const result = work(key);
    if (known.size > 1000) known.clear();
    if (key.length < 100) known.set(key, { result });
    return result;
  };
}

/** A key as Agar compares it: spreadsheets capitalise and pad their headers. */
export const plainKey: (key: string) => string = perKey((key) => key.trim().toLowerCase());

export function keyIn(row: Row, name: string): string | undefined {
  return Object.hasOwn(row, name) ? name : Object.keys(row).find((key) => plainKey(key) === plainKey(name));
}

/** CSV cells, and some Parquet columns, hold lists and objects as JSON text. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    const parsed = parseJson(value);
    return isTooDeep(parsed) ? value : parsed;
  } catch {
    return value;
  }
}

/** JSON's escapes would hide a phrase, so a tool's text that has any is read as the data that it holds. */
export function unescaped(value: unknown): unknown {
  return typeof value === "string" && value.includes("\\") ? unpacked(value) : value;
}

export function unknownShape(problem: string, fix: string): AgarError {
  return new AgarError("unknown-shape", { problem, fix });
}

type LeafChange = (leaf: unknown, path: string[]) => unknown;

/** A copy in which `change` has replaced each value that is no list or object. It is given the keys that lead there. */
function mapLeaves(value: unknown, change: LeafChange, path: string[] = []): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change, path));
  return isRow(value) ? mapRowLeaves(value, change, path) : change(value, path);
}

export function mapRowLeaves(row: Row, change: LeafChange, path: string[] = []): Row {
  return Object.fromEntries(Object.entries(row).map(([key, item]) => [key, mapLeaves(item, change, [...path, key])]));
}

/** The trimmed text under the first of `names` that a row has, as in a file of labels. Undefined if it has none. */
export function cellOf(row: Row, ...names: string[]): string | undefined {
  const key = names.map((name) => keyIn(row, name)).find(Boolean);
  if (key === undefined) return undefined;
  const value = row[key] ?? "";
  return (typeof value === "object" ? stringifyJson(value) : String(value)).trim();
}
