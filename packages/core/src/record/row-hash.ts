import { basename } from "node:path";
import { shortHash } from "../base/hash.js";
import type { CorpusRecord } from "./record.js";

interface Line {
  file: string;
  line: number;
}

/** A place that stays the same when the file's folder moves. */
export function shortPlace({ file, line }: Line): string {
  return `${basename(file)}:${line}`;
}

/** What labels, verdicts and the report call a row. */
export function rowName(entry: Line & { record: CorpusRecord }): string {
  return entry.record.id ?? shortPlace(entry);
}

/** Every run numbers its rows alike, so a label names its row by this as well. */
export function rowHash(name: string, { fields }: Pick<CorpusRecord, "fields">): string {
  return shortHash([name, ...fields.map(({ text }) => text)].join("\0"));
}
