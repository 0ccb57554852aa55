import { AgarError } from "../base/errors.js";
import { warn } from "../base/job.js";
import { isInspectSample } from "../record/dialects/inspect.js";
import { OTHER_KEYS } from "../record/labels.js";
import { isTextKey, promptOf, toRecord } from "../record/shapes.js";
import { isRow } from "../record/values.js";
import {
  type BrokenEntry,
  broken,
  type Entry,
  type ReadOptions,
  type RecordEntry,
  type RowBatch,
  type RowEntry,
} from "./entry.js";
import { locateFiles } from "./locate.js";
import { readFileRows } from "./read-file.js";

export type { BrokenEntry, Entry, ReadOptions, RecordEntry, RowEntry };

const PROSE_LENGTH = 200;

export interface Prompt {
  text: string;
  file: string;
  line: number;
}

/** Streams rows as they stand, in batches of about 256 KB. A broken row is an entry with `error`, and reading goes on. */
export async function* readRows(source: string, options: ReadOptions = {}): AsyncIterable<RowBatch> {
  for (const file of await locateFiles(source)) {
    for await (const batch of readFileRows(file, options)) if (batch.length > 0) yield batch;
  }
}

function withRecord(entry: RowEntry | BrokenEntry, options: ReadOptions): Entry {
  if ("error" in entry) return entry;
  const { file, line, row, raw } = entry;
  try {
    return { file, line, row, raw, record: toRecord(row, options) };
  } catch (error) {
    if (!(error instanceof AgarError)) throw error;
    return broken(file, line, error.problems[0] ?? { problem: error.message });
  }
}

/** A long text under an unknown key may be what the user means to train on, so it does not become a label in silence. */
function* asides({ row, record: { labels } }: RecordEntry): Iterable<[key: string, message: string]> {
  const inTurns = isRow(labels[OTHER_KEYS]) ? Object.entries(labels[OTHER_KEYS]) : [];
  for (const [key, value] of [...Object.entries(row).filter(([key, value]) => labels[key] === value), ...inTurns]) {
    if (typeof value !== "string" || value.length < PROSE_LENGTH || /^[\w+/=-]*$/.test(value) || isTextKey(key))
      continue;
    const message = `the text under "${key}" is no part of the conversation. Bans are checked in it, and an export keeps it as metadata. --field reads it.`;
    yield [key.replace(/\d+/g, ""), message];
  }
  if (isInspectSample(row) && row.events) {
    yield [
      "events",
      "of an Inspect sample's events, only the tools are read. The calls of graders and sub-agents are left out.",
    ];
  }
}

function warnOfAsides(sample: Entry[], named: Set<string>): void {
  for (const entry of sample) {
    for (const [key, message] of "error" in entry ? [] : asides(entry)) {
      if (!named.has(key)) warn(`${entry.file}:${entry.line}: ${message}`);
      named.add(key);
    }
  }
}

/** As `readRows`, with each row's record. A row of unknown shape is a broken row. */
export async function* readCorpus(source: string, options: ReadOptions = {}): AsyncIterable<Entry[]> {
  const named = new Set<string>();
  for await (const batch of readRows(source, options)) {
    const entries = batch.map((entry) => withRecord(entry, options));
    if (options.field === undefined) warnOfAsides(entries.slice(0, 20), named);
    yield entries;
  }
}

function unbroken<Whole extends RowEntry>(entry: Whole | BrokenEntry): Whole {
  if ("error" in entry) throw new AgarError("broken-row", entry.error);
  return entry;
}

/** As `readRows`, but it throws at the first broken row. */
export async function* readWholeRows(source: string, options: ReadOptions = {}): AsyncIterable<RowEntry[]> {
  for await (const batch of readRows(source, options)) yield batch.map(unbroken);
}

/** As `readCorpus`, for jobs that need every row: it throws at the first broken one, or if there are none at all. */
export async function* readRecords(source: string, options: ReadOptions = {}): AsyncIterable<RecordEntry[]> {
  let empty = true;
  for await (const batch of readCorpus(source, options)) {
    empty = false;
    yield batch.map(unbroken);
  }
  if (empty) throw noRows(source);
}

export function noRows(source: string): AgarError {
  return new AgarError("empty-corpus", {
    at: source,
    problem: "It has no rows.",
    fix: "Check the path, and that the file has more than a header.",
  });
}

/** The prompts of a pool or an eval set, without their answers. Rows with no prompt are counted in a warning. */
export async function readPrompts(source: string, options: ReadOptions = {}): Promise<Prompt[]> {
  const prompts: Prompt[] = [];
  const blank: string[] = [];
  for await (const batch of readRecords(source, options)) {
    for (const { file, line, record } of batch) {
      const text = promptOf(record);
      if (text === undefined) blank.push(`${file}:${line}`);
      else prompts.push({ text, file, line });
    }
  }
  if (prompts.length === 0) {
    throw new AgarError("empty-corpus", {
      at: source,
      problem: "None of its rows has a prompt.",
      fix: 'Name the key that holds the prompt with --field (in a flavor, "field:").',
    });
  }
  if (blank.length > 0) {
    warn(`Rows with no prompt, left out: ${blank.length}, from ${blank[0]}.`);
  }
  return prompts;
}
