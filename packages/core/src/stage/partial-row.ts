import { isDeepStrictEqual } from "node:util";
import { AgarError } from "../base/errors.js";
import { type Layout, PENDING_TURNS } from "../flavor/layout.js";
import { PENDING } from "../flavor/tree.js";
import { isPerField } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { Finding } from "../record/finding.js";
import { type CorpusRecord, FIELD_KINDS, type Field, type FieldKind, type Labels, type Row } from "../record/record.js";
import { toRecord } from "../record/shapes.js";
import { isRow } from "../record/values.js";

/** A row as far as its stages have written it. */
export interface PartialRecord {
  /** With only the fields and labels that are final. */
  record: CorpusRecord;
  /** The kinds of field that a rule on the whole record would have to wait for. */
  waiting: readonly FieldKind[];
}

export function reads(rule: Rule, kind: FieldKind): boolean {
  return rule.in?.includes(kind) ?? true;
}

/** Whether a rule reads one of the `fresh` fields, and has none to wait for. */
export function isDue(rule: Rule, fresh: readonly Field[], waiting: readonly FieldKind[]): boolean {
  return (
    fresh.some(({ kind }) => reads(rule, kind)) && (isPerField(rule) || !waiting.some((kind) => reads(rule, kind)))
  );
}

function isPending(value: unknown): boolean {
  return value === PENDING || value === PENDING_TURNS;
}

/** Rules tell an output's row from the dataset's own by its `output` label. */
export function recordOf(row: Row, labels: Labels | undefined): CorpusRecord {
  const record = toRecord(row);
  return labels ? { ...record, labels: { ...record.labels, ...labels } } : record;
}

/** A model may have supplied whole turns, so a row that cannot be read is its fault, not the flavor's. */
export function readPartial(row: Row, output: Layout["output"]): PartialRecord | Finding {
  let record: CorpusRecord;
  try {
    record = recordOf(row, output === undefined ? undefined : { output });
  } catch (error) {
    if (error instanceof AgarError) return { rule: "unparseable", message: error.problems[0]?.problem ?? "" };
    throw error;
  }
  const pending = record.fields.filter(({ text }) => isPending(text));
  const labelsWait = Object.values(record.labels).some(isPending);
  if (pending.length === 0 && !labelsWait) return { record, waiting: [] };
  const fields = record.fields.filter(({ text }) => !isPending(text));
  const labels = labelsWait ? withoutPending(record.labels) : record.labels;
  const allWait = labelsWait || pending.some(({ text }) => text === PENDING_TURNS);
  return {
    record: { ...record, fields, labels, others: undefined },
    waiting: allWait ? FIELD_KINDS : pending.map(({ kind }) => kind),
  };
}

function isWritten(part: unknown): boolean {
  return !isPending(part) && !(isRow(part) && isPending(part.content));
}

function writtenPart(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter(isWritten).map(writtenPart);
  return isRow(value) ? withoutPending(value) : value;
}

export function withoutPending(row: Readonly<Row>): Row {
  return Object.fromEntries(
    Object.entries(row).flatMap(([key, part]) => (isWritten(part) ? [[key, writtenPart(part)]] : [])),
  );
}

/** No corpus should have a turn that says nothing, or a pair with nothing to prefer, whatever its flavor declares. */
export function hollow({ messages = [], rejected = [], fields }: CorpusRecord): Finding[] {
  const silent = [...messages, ...rejected].find(({ content, tool_calls }) => !/\S/.test(content) && !tool_calls);
  if (silent) return [{ rule: "empty", message: `A ${silent.role} turn is empty.` }];
  if (rejected.length > 0 && isDeepStrictEqual(rejected, messages.slice(-rejected.length))) {
    return [{ rule: "duplicate", message: "The chosen and the rejected reply are the same." }];
  }
  return fields.length === 0 ? [{ rule: "empty", message: "The row has no text." }] : [];
}
