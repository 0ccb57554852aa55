import { shortHash } from "../base/hash.js";
import type { CorpusRecord } from "./record.js";

/** Every run numbers its rows alike, so a label names its row by this as well. `name` is the id, or else the place. */
export function rowHash(name: string, { fields }: Pick<CorpusRecord, "fields">): string {
  return shortHash([name, ...fields.map(({ text }) => text)].join("\0"));
}
