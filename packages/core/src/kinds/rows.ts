import { z } from "zod";
import { AgarError, suggest } from "../base/errors.js";
import { shortHash } from "../base/hash.js";
import { warn } from "../base/job.js";
import { stringifyJson } from "../base/json.js";
import { marker } from "../prompt/reply-format.js";
import { lookUp, type VariableRead } from "../prompt/template.js";
import type { RowEntry } from "../read/entry.js";
import { noRows, readWholeRows } from "../read/read-corpus.js";
import type { Finding } from "../record/finding.js";
import type { Row } from "../record/record.js";
import { toRecord } from "../record/shapes.js";
import { isRow, orEmpty, plainKey } from "../record/values.js";
import { defineStageKind, type StageBuilder } from "./kind.js";
import type { StockItem } from "./source.js";

const PARTS = ["id", "system", "user", "assistant", "reasoning", "messages", "context", "tools", "text", "metadata"];

/** Parts that many a corpus is without, and that can hold no misspelling. */
const OCCASIONAL = ["system", "reasoning", "tools"];

/** Liquid works these out, so a row need not hold them. */
const COMPUTED = /^(?:size|first|last|-\d+)$/;

const MAX_TURN_NUMBER = 1000;

/** A row by its parts. One of no known shape, such as a table of topics, is all metadata. */
function partsOf(
  row: Row,
  number: number,
  field: string | undefined,
): { parts: Row; problem?: string; omitted?: string } {
  try {
    const { id = String(number), messages, tools, text, labels, omitted } = toRecord(row, { field });
    const last = messages?.findLastIndex(({ role }) => role === "assistant") ?? -1;
    const answer = messages?.at(-1)?.role === "user" ? undefined : messages?.[last];
    const context = answer ? messages?.slice(0, last) : messages;
    const system = messages?.find(({ role }) => role === "system")?.content;
    const user = context?.findLast(({ role }) => role === "user")?.content;
    const turns = { system, user, assistant: answer?.content, reasoning: answer?.reasoning_content, context, messages };
    return { parts: { id, ...turns, tools, text, metadata: labels }, omitted: omitted?.[0] };
  } catch (error) {
    if (!(error instanceof AgarError)) throw error;
    return { parts: { id: String(number), metadata: row }, problem: error.problems[0]?.problem };
  }
}

function put(target: Row, [key = "", ...rest]: readonly string[], value: unknown): void {
  const inner = rest.length === 0 ? value : (target[key] ?? {});
  target[key] = inner;
  if (rest.length > 0 && isRow(inner)) put(inner, rest, value);
}

function placeholderOf(name: string, reads: readonly VariableRead[]): Row {
  const part = (key: string): string => marker(`${name}.${key}`);
  const context = [{ role: "user", content: part("context") }];
  const messages = [...context, { role: "assistant", content: part("assistant") }];
  // A template may name a turn by its number.
  for (const [key, turns] of Object.entries({ context, messages })) {
    const last = Math.max(...reads.map(({ path }) => (path[1] === key && Number(path[2])) || 0));
    while (turns.length <= Math.min(last, MAX_TURN_NUMBER))
      turns.push({ role: turns.length % 2 ? "assistant" : "user", content: part(`${key}.${turns.length}`) });
  }
  const row: Row = {
    ...Object.fromEntries(PARTS.map((key) => [key, part(key)])),
    context,
    messages,
    tools: [],
    metadata: {},
  };
  const columns = reads.map(({ path }) => path.slice(1)).filter(([first, key]) => first === "metadata" && key);
  for (const path of columns.sort((a, b) => b.length - a.length)) {
    if (lookUp(row, path) === undefined) put(row, path, part(path.join(".")));
  }
  return row;
}

/** A part of a row, or a key of its metadata, that the flavor reads. */
interface Column extends VariableRead {
  /** What is read inside it. */
  inner: string[];
  found: boolean;
}

function nameOf({ path, inner }: Column): string {
  return [...path, ...inner].join(".");
}

function columnsOf(reads: readonly VariableRead[]): Column[] {
  return reads.flatMap((read): Column | Column[] => {
    const [, part, key] = read.path;
    if (part === undefined)
      return PARTS.map((one) => ({ ...read, path: [one], inner: [], optional: true, found: true }));
    const path = part === "metadata" && key ? [part, key] : [part];
    const rest = read.path.slice(path.length + 1);
    const computed = rest.findIndex((one) => COMPUTED.test(one));
    const optional = read.optional || part === "tools";
    const inner = computed < 0 ? rest : rest.slice(0, computed);
    return { ...read, path, inner, optional, found: optional && OCCASIONAL.includes(part) };
  });
}

/** A header may be spelt as people type it, such as `Topic`. */
function looselyIn(metadata: unknown, key: string): unknown {
  const alike = Object.entries(orEmpty(metadata)).filter(([name]) => plainKey(name) === plainKey(key));
  return alike.length === 1 ? alike[0]?.[1] : undefined;
}

/** Keeps only what is read, since every item is journalled. */
function itemOf(
  { file, line, row }: RowEntry,
  number: number,
  columns: Column[],
  field: string | undefined,
): StockItem {
  const { parts, problem, omitted } = partsOf(row, number, field);
  const value: Row = {};
  let fault: Finding | undefined;
  for (const column of columns) {
    const [part, key] = column.path;
    const given = lookUp(parts, column.path) ?? (key && (lookUp(row, [key]) ?? looselyIn(parts.metadata, key)));
    const isGiven = given != null && (key !== undefined || given !== "");
    const isThere = isGiven && lookUp(given, column.inner) != null;
    column.found ||= isThere;
    put(value, column.path, isGiven ? given : part === "tools" ? [] : null);
    if (!isThere && !column.optional) {
      const message = `Input row ${number} has no ${nameOf(column)}.${problem && !key ? ` ${problem}` : ""}`;
      fault ??= { rule: "missing-column", message };
    } else if (omitted && part !== "metadata" && part !== "id") {
      fault ??= { rule: "not-whole", message: `Input row ${number} has a part that Agar cannot pass on: ${omitted}.` };
    }
  }
  const turns = [parts.messages].flat().filter((turn) => isRow(turn) && turn.role === "user").length;
  if (turns > 1 && "user" in value && !("context" in value || "messages" in value)) {
    warn(`${file}: Some rows have several exchanges, and \`user\` is only the last one's. \`context\` has them all.`);
  }
  return { id: shortHash(stringifyJson(row)), value, fault: fault && { ...fault, detail: { line } } };
}

async function* itemsOf(
  name: string,
  files: string[],
  field: string | undefined,
  build: StageBuilder,
): AsyncIterable<StockItem[]> {
  const columns = columnsOf(build.readers());
  let [number, first]: [number, Row | undefined] = [0, undefined];
  for (const file of files) {
    const before = number;
    for await (const batch of readWholeRows(file, { field })) {
      yield batch.map((entry) => {
        first ??= entry.row;
        return itemOf(entry, ++number, columns, field);
      });
    }
    if (number === before) throw noRows(file);
  }
  const missing = columns.find(({ found }) => !found);
  if (!missing || !first) return;
  const { metadata, ...parts } = partsOf(first, 1, field).parts;
  const keys = Object.keys(metadata ?? {}).map((key) => `metadata.${key}`);
  const there = [...Object.keys(parts).filter((key) => parts[key] !== undefined), ...keys];
  throw new AgarError("missing-column", {
    at: missing.at,
    problem: `No row of ${files.join(" or ")} has ${nameOf(missing)}.`,
    fix: suggest(
      `${name}.${nameOf(missing)}`,
      there.map((key) => `${name}.${key}`),
    ),
  });
}

/** Whole rows of a corpus. */
export const rows = defineStageKind({
  keys: {
    rows: z
      .union([z.string(), z.array(z.string())])
      .describe(
        "Files, folders or hf://datasets/… to take rows from. A row has `user`, `assistant` and `reasoning` (its last exchange), `context` (all before its last answer), `messages`, `system`, `tools`, `text`, `metadata` and `id`.",
      ),
    field: z.string().optional().describe("The column that holds the text, if Agar does not know it."),
  },

  compile({ name, rows, field }, build) {
    const files = build.files(rows, ["rows"]);
    let placeholder: Row | undefined;
    return {
      source: {
        stock: {
          files,
          noun: "rows",
          flag: `--set stages.${name}.rows=MORE_ROWS`,
          placeholder: () => (placeholder ??= placeholderOf(name, build.readers())),
          read: () => itemsOf(name, files, field, build),
        },
      },
    };
  },
});
