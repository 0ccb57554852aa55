import { AgarError } from "../base/errors.js";
import { type CorpusRecord, FIELD_KINDS, type Labels, type Row } from "../record/record.js";
import { inScope, type Selection } from "../record/selector.js";
import { textsOf, toRecord } from "../record/shapes.js";
import { isRow } from "../record/values.js";
import type { Flavor } from "./flavor.js";
import type { Stage } from "./route.js";

/** A template that is one variable, with no filter, between two constant texts. */
const VERBATIM = /^((?:(?!\{[{%]).)*)\{\{\s*(\w+(?:\.\w+)*)\s*\}\}((?:(?!\{[{%]).)*)$/s;

/** A layout as it applies to one row, with its templates still in place of its texts. */
function skeletonOf(layout: unknown, labels: Labels): unknown {
  if (Array.isArray(layout)) {
    return layout
      .filter((one) => !isRow(one) || inScope(one as Selection, labels))
      .map((one) => skeletonOf(one, labels));
  }
  if (!isRow(layout)) return layout;
  const kept = Object.entries(layout).filter(([key]) => !["when", "unless", "tool_calls", "tools"].includes(key));
  return Object.fromEntries(kept.map(([key, part]) => [key, skeletonOf(part, labels)]));
}

/** The variables that a layout copies into a row unchanged, by dotted path. The row may be in any dialect. */
export function readBack(layout: Row, record: CorpusRecord): Map<string, unknown> {
  const found = new Map<string, unknown>();
  let skeleton: CorpusRecord;
  try {
    skeleton = toRecord(skeletonOf(layout, record.labels) as Row);
  } catch (error) {
    // A stage supplies whole turns, so the layout does not say which is which.
    if (error instanceof AgarError) return found;
    throw error;
  }
  const bind = (template: unknown, value: unknown): void => {
    const [, before = "", path, after = ""] = (typeof template === "string" && VERBATIM.exec(template)) || [];
    if (!path || value == null || found.has(path)) return;
    if (before + after === "") found.set(path, value);
    else if (typeof value === "string" && value.startsWith(before) && value.endsWith(after)) {
      found.set(path, value.slice(before.length, value.length - after.length));
    }
  };
  for (const kind of FIELD_KINDS) {
    const [templates, texts] = [textsOf(skeleton, [kind]), textsOf(record, [kind])];
    if (templates.length === texts.length) for (const [index, one] of templates.entries()) bind(one, texts[index]);
  }
  for (const key in skeleton.labels) bind(skeleton.labels[key], record.labels[key]);
  return found;
}

type Found = ReadonlyMap<string, unknown>;

/** The texts that a layout makes of the variables that differ between two readings, each as it was and as it is now. */
export function wordingsOf(layout: unknown, was: Found, now: Found): [string, string][] {
  if (layout instanceof Object) return Object.values(layout).flatMap((part) => wordingsOf(part, was, now));
  const [, before, path = "", after] = (typeof layout === "string" && VERBATIM.exec(layout)) || [];
  const [old, fresh] = [was.get(path), now.get(path)];
  if (typeof old !== "string" || typeof fresh !== "string" || old === fresh) return [];
  return [[before + old + after, before + fresh + after]];
}

function withPart(whole: unknown, [key, ...rest]: string[], part: unknown): unknown {
  if (key === undefined) return whole === undefined || typeof whole === typeof part ? part : whole;
  if (whole !== undefined && !isRow(whole)) return whole;
  return { ...whole, [key]: withPart(whole?.[key], rest, part) };
}

/** A stage's output: what the row shows of it, laid over what is otherwise `known`. */
export function outputOf({ name }: Stage, found: ReadonlyMap<string, unknown>, known?: unknown): unknown {
  let output = known;
  for (const [path, part] of found) {
    const [first, ...rest] = path.split(".");
    if (first === name) output = withPart(output, rest, part);
  }
  return output;
}

/** Whether a row has shown all of a stage's output. */
export function showsWhole(stage: Stage, found: ReadonlyMap<string, unknown>): boolean {
  if (found.has(stage.name)) return true;
  const format = stage.format ?? stage.source?.fanOut?.request.format;
  const [shape] = [format?.placeholder(stage.name)].flat();
  return isRow(shape) && Object.keys(shape).every((key) => found.has(`${stage.name}.${key}`));
}

/** The stages' variables that a row shows whole. */
export function variablesOf({ stages }: Flavor, found: ReadonlyMap<string, unknown>, labels: Labels): Row {
  const variables: Row = {};
  for (const stage of stages.filter((one) => inScope(one, labels))) {
    for (const name of stage.gives) if (found.has(name)) variables[name] = found.get(name);
    if (showsWhole(stage, found)) variables[stage.name] = outputOf(stage, found);
  }
  return variables;
}
