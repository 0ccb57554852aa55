import { isDeepStrictEqual } from "node:util";
import { suggest } from "../base/errors.js";
import type { KeyPath, Locate } from "../base/validate.js";
import { KINDS } from "../kinds/all.js";
import { isRow } from "../record/values.js";
import { invalidFlavor } from "./invalid-flavor.js";

/** A value of a flavor, with the file that wrote it and its place there. */
export interface Written<Source extends { locate: Locate } = { locate: Locate }> {
  source: Source;
  path: KeyPath;
  /** For a value that is neither a map nor a list. */
  scalar?: unknown;
  map?: Map<string, Written<Source>>;
  list?: Written<Source>[];
}

type Source = Written["source"];

/** The lists that merge entry by entry, and the key that names an entry. */
const NAMED_LISTS: [RegExp, string][] = [
  [/^stages$/, "name"],
  [/^(rules|graders|bans|stages\.\d+\.rules)$/, "id"],
];
const FREE_FORM = ["vars", "record", "outputs", "presets"];

export function written<S extends Source>(source: S, value: unknown, path: KeyPath = []): Written<S> {
  const part = (key: PropertyKey, one: unknown): Written<S> => written(source, one, [...path, key]);
  if (Array.isArray(value)) return { source, path, list: value.map((one, index) => part(index, one)) };
  if (!isRow(value)) return { source, path, scalar: value };
  return { source, path, map: new Map(Object.entries(value).map(([key, one]) => [key, part(key, one)])) };
}

export function plain(node: Written | undefined): unknown {
  if (node?.map) return Object.fromEntries([...node.map].map(([key, part]) => [key, plain(part)]));
  return node?.list ? node.list.map(plain) : node?.scalar;
}

export function scalarsIn<S extends Source>(node: Written<S>): Written<S>[] {
  const parts = node.list ?? (node.map && [...node.map.values()]);
  return parts ? parts.flatMap(scalarsIn) : [node];
}

export function locateIn(node: Written, path: KeyPath = []): string {
  const [key, ...rest] = path;
  const part = typeof key === "number" ? node.list?.[key] : node.map?.get(String(key));
  return key !== undefined && part ? locateIn(part, rest) : node.source.locate([...node.path, ...path]);
}

const valueAt = (node: Written, key: string): unknown => plain(node.map?.get(key));

/** Takes out what a dotted path names, as `--set` would find it. */
export function remove(
  node: Written,
  [key = "", ...rest]: string[],
  at: string,
  done = "The flavor that is extended",
): void {
  const nameOf = (entry: Written, index: number): string =>
    String(valueAt(entry, "name") ?? valueAt(entry, "id") ?? entry.scalar ?? index);
  const names = node.list?.map(nameOf) ?? [...(node.map?.keys() ?? [])];
  const parts = node.list ?? [...(node.map?.values() ?? [])];
  // A file's name, or a preset's path, has dots of its own.
  const whole = [key, ...rest].join(".");
  const [name, below] = names.includes(whole) ? [whole, []] : [key, rest];
  const byName = parts.filter((_, index) => names[index] === name);
  const found = byName.length > 0 ? byName : (node.list ?? []).filter((_, index) => `${index}` === name);
  if (found.length === 0) {
    throw invalidFlavor(at, `${done} has no "${key}" to remove.`, suggest(key, [...new Set(names)]));
  }
  if (below.length > 0) for (const part of found) remove(part, below, at, `"${name}"`);
  else if (node.list) node.list = node.list.filter((entry) => !found.includes(entry));
  else node.map?.delete(name);
}

/** Some maps are one thing, and half of the old with half of the new would be neither. */
function replaces(base: Written, own: Written): boolean {
  const differs = (key: string): boolean => Boolean(own.map?.has(key)) && valueAt(own, key) !== valueAt(base, key);
  const [section, ...below] = own.path;
  if (FREE_FORM.includes(String(section)) && section !== "outputs") return false;
  // Another model does not take this one's price, URLs or key.
  if (section === "models" && below.length === 1) return differs("name");
  if (section === "axes" && below.length === 1) {
    return base.map?.has("values")
      ? !["values", "weights", "when", "otherwise"].some((key) => own.map?.has(key))
      : Boolean(own.map?.has("values"));
  }
  return /^(when|unless)$/.test(String(below.at(-1))) || (Boolean(base.map?.has("cases")) && differs("by"));
}

/** Stages may share a name, and then differ by their `when` or `unless`. */
function counterparts<S extends Source>(bases: Written<S>[], owns: Written<S>[], key: string): Written<S>[][] {
  const claimed = new Set<Written>();
  const namesakes = (own: Written): Written<S>[] => bases.filter((base) => valueAt(base, key) === valueAt(own, key));
  const claim = (found: Written<S>[]): Written<S>[] => found.filter((one) => !claimed.has(one) && claimed.add(one));
  const exact = owns.map((own) => {
    const selection = ["when", "unless"].filter((one) => own.map?.has(one));
    const isSame = (base: Written): boolean =>
      selection.every((one) => isDeepStrictEqual(valueAt(base, one), valueAt(own, one)));
    return selection.length > 0 ? claim(namesakes(own).filter(isSame)) : [];
  });
  return owns.map((own, index) => {
    const selects = own.map?.has("when") || own.map?.has("unless");
    if (exact[index]?.length) return exact[index];
    return selects && namesakes(own).length > 1 ? [] : claim(namesakes(own));
  });
}

/** A stage of no kind can only have been meant as a change. */
function assertWholeStage(own: Written, bases: Written[]): void {
  if (!own.map?.has("name") || ["kind", ...Object.keys(KINDS)].some((key) => own.map?.has(key))) return;
  const [name, names] = [String(valueAt(own, "name")), bases.map((base) => String(valueAt(base, "name")))];
  throw invalidFlavor(
    locateIn(own),
    `The flavor that is extended has no such stage "${name}" to change, and a new one needs a \`model\`.`,
    names.includes(name) ? "Give the same `when` or `unless` as the stage has." : suggest(name, [...new Set(names)]),
  );
}

/** A new entry goes before the next known one that is listed, or else last. */
function mergeLists<S extends Source>(bases: Written<S>[], owns: Written<S>[], key: string): Written<S>[] {
  const changed = new Map<Written, Written<S>[]>();
  const fresh: Written<S>[] = [];
  const matches = counterparts(bases, owns, key);
  for (const [index, own] of owns.entries()) {
    if (!matches[index]?.length) {
      if (key === "name") assertWholeStage(own, bases);
      fresh.push(own);
    }
    for (const base of matches[index] ?? []) changed.set(base, [...fresh.splice(0), merge(base, own)]);
  }
  return [...bases.flatMap((base) => changed.get(base) ?? base), ...fresh];
}

/** `own` on top of `base`: maps merge, stages and rules merge by name, and any other value is replaced. */
export function merge<S extends Source>(base: Written<S>, own: Written<S>): Written<S> {
  const { path } = own;
  if (own.scalar === null && !(path.length > 1 && FREE_FORM.includes(String(path[0])))) {
    throw invalidFlavor(
      locateIn(own),
      `"${path.join(".")}" is empty.`,
      "Leave it out to keep what it extends, or list it under `remove`.",
    );
  }
  const [, key] = NAMED_LISTS.find(([place]) => place.test(path.join("."))) ?? [];
  if (key && base.list && own.list) return { ...own, list: mergeLists(base.list, own.list, key) };
  const isModelName = path[0] === "models" && path.length === 2 && typeof base.scalar === "string";
  const map = isModelName ? new Map([["name", base]]) : base.map && new Map(base.map);
  if (!map || !own.map || replaces({ ...base, map }, own)) return own;
  // A row is a chat or a document.
  if (path.at(-1) === "record" && (own.map.has("text") || own.map.has("messages"))) {
    map.delete(own.map.has("text") ? "messages" : "text");
  }
  for (const [name, part] of own.map) {
    const before = map.get(name);
    map.set(name, before ? merge(before, part) : part);
  }
  return { ...own, map };
}
