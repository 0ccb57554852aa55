import type { Member } from "./dialects/dialect.js";
import type { CorpusRecord, Row } from "./record.js";
import { kindSuggestedBy, type Texts } from "./texts.js";
import { isRow, orEmpty, plainKey, unpacked } from "./values.js";

/** The label that holds, by path, the keys of turns and parts that no reader knows. */
export const OTHER_KEYS = "other_keys";

const ONE_WORD = /^[\w.:/-]*$/;

/**
 * Gives a record its id and labels, from all that is not its conversation. `spare` members are linted already. In a
 * flavor's row, one-word values and much of the metadata come from the plan, which no retry can change. So the first are
 * not linted, and the second is marked.
 */
export function readLabels(
  members: readonly Member[],
  spare: readonly Member[],
  linted: "all" | "prose" | "none",
  texts: Texts,
  record: CorpusRecord,
): void {
  const labels: Row = record.labels;
  const label = (key: string, member: Member): void => {
    if (key === "__proto__" || Object.hasOwn(labels, key)) {
      if (labels[key] !== member.value) texts.keepOpaque(member);
    } else labels[key] = member.value;
  };
  const holder = members.find(({ key, value }) => plainKey(key) === "metadata" && isRow(unpacked(value)));
  const metadata = orEmpty(unpacked(holder?.value));
  for (const member of members) {
    const { key, path, value } = member;
    const name = plainKey(key);
    // Arrow gives a null to the rows that have no metadata.
    if (member === holder || (name === "metadata" && value === null)) continue;
    if (name === "id" && value != null && typeof value !== "object" && record.id === undefined)
      record.id = String(value);
    else {
      label(name === "bucket" ? name : key, member);
      const isPlanned = linted === "prose" && typeof value === "string" && ONE_WORD.test(value);
      if (linted !== "none" && name !== "bucket" && !isPlanned) texts.noteOther(kindSuggestedBy(key), value, path, key);
    }
  }
  for (const member of spare) label(member.key, member);
  for (const key in metadata) {
    if (key === "__proto__") continue;
    if (labels[key] !== undefined && labels[key] !== metadata[key]) texts.keepOpaque({ path: key, value: labels[key] });
    labels[key] = metadata[key];
    if (linted === "none" || key === "bucket") continue;
    const first = texts.others.length;
    texts.noteOther(undefined, metadata[key], `${holder?.path}.${key}`, key);
    if (linted === "prose") for (const other of texts.others.slice(first)) other.metadataKey = key;
  }
  if (texts.kept) {
    const earlier = labels[OTHER_KEYS];
    labels[OTHER_KEYS] = {
      ...(isRow(earlier) || earlier === undefined ? earlier : { [OTHER_KEYS]: earlier }),
      ...texts.kept,
    };
  }
}
