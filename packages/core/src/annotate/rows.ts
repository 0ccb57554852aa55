import type { Census } from "../audit/measures.js";
import { Sample } from "../audit/sample.js";
import { AgarError } from "../base/errors.js";
import { assertNotInterrupted, withoutWarnings } from "../base/job.js";
import { type Entry, noRows, type ReadOptions } from "../read/read-corpus.js";
import type { CorpusRecord } from "../record/record.js";
import { rowName } from "../record/row-hash.js";
import { readCurrent } from "../run/current-rows.js";
import { rejectedRecord } from "../store/rejected-record.js";
import type { Asking } from "./asking.js";
import { rejectsOf } from "./rejects.js";
import type { AskingOptions } from "./result.js";

/** A readable row, with the id that the report gives it too. `position` counts such rows from 0. */
export interface NamedRow {
  id: string;
  position: number;
  record: CorpusRecord;
}

export interface RowOptions extends ReadOptions {
  /** For a run: the id of a judge, whose rejected candidates follow the rows. Without them, all that it read has passed. */
  rejectedBy?: string;
}

const MAX_ERRORS = 100;

async function* entriesOf(corpus: string, { field, copy, rejectedBy }: RowOptions): AsyncIterable<Entry[]> {
  yield* readCurrent(corpus, { field, copy });
  if (rejectedBy === undefined) return;
  for await (const batch of rejectsOf(corpus)) {
    const own = batch.filter(({ row }) => row.findings.some(({ rule }) => rule === rejectedBy));
    yield own.map((entry) => ({ ...entry, record: rejectedRecord(entry.row) }));
  }
}

/** Streams a corpus's readable rows. Given a census, this is the reading that counts them and speaks of their faults. */
export async function* namedRows(corpus: string, options: RowOptions, census?: Census): AsyncIterable<NamedRow[]> {
  const batches = entriesOf(corpus, options);
  let position = 0;
  for await (const batch of census ? batches : withoutWarnings(batches)) {
    const rows: NamedRow[] = [];
    for (const entry of batch) {
      if ("record" in entry) {
        const id = rowName(entry);
        rows.push({ id, position: position++, record: { ...entry.record, id } });
      } else if (census && census.broken++ < MAX_ERRORS) census.errors.push(entry.error);
    }
    assertNotInterrupted();
    yield rows;
  }
  if (!census) return;
  census.rows = position;
  if (position > 0) return;
  throw census.broken > 0 ? new AgarError("broken-row", census.errors.slice(0, 3)) : noRows(corpus);
}

/** Draws `sample` of the positions that it is offered. Without `sample` it takes all, and remembers none. */
export class Draw {
  offered = 0;
  private readonly lots: Sample<number> | undefined;

  constructor({ sample, seed = 0 }: Pick<AskingOptions, "sample" | "seed">) {
    if (sample === undefined) return;
    if (!Number.isInteger(sample) || sample < 1) {
      const problem = `${sample} is not a number of rows.`;
      throw new AgarError("bad-sample", { at: "--sample", problem, fix: "Give a whole number, 1 or more." });
    }
    this.lots = new Sample({ items: sample, size: Infinity }, () => 0, "rows", seed);
  }

  offer(position: number): void {
    this.offered++;
    this.lots?.offer(() => position);
  }

  result(): { size: number; has(position: number): boolean } {
    return this.lots ? new Set(this.lots.shuffled()) : { size: this.offered, has: () => true };
  }
}

/** Runs the tasks a window at a time, and gives their results in order, so memory does not follow their number. */
export async function* inWindows<T>(
  tasks: AsyncIterable<(() => Promise<T>)[]>,
  { size, open }: Asking["window"],
): AsyncIterable<T[]> {
  const waiting: (() => Promise<T>)[] = [];
  const begun: Promise<T[]>[] = [];
  function begin(): void {
    const part = Promise.all(waiting.splice(0, size).map((task) => task()));
    // Its failure is thrown when its turn comes.
    part.catch(() => {});
    begun.push(part);
  }
  for await (const some of tasks) {
    for (const task of some) {
      if (waiting.push(task) === size) begin();
      if (begun.length === open) yield await (begun.shift() as Promise<T[]>);
    }
  }
  begin();
  for (const part of begun) yield await part;
}
