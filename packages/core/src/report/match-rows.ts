import type { Match, ReaderRow } from "@agar/report-page";
import { wordsOf } from "../audit/wording.js";
import { shortHash } from "../base/hash.js";
import { seededRandom, shuffled } from "../base/random.js";
import { entryOf } from "../base/tally.js";
import { parseCandidateId } from "../store/candidate-id.js";
import { type PackedRow, pack, unpack } from "./rows.js";

/** How many changed rows say a word only now, and only before. */
interface WordShift {
  word: string;
  gained: number;
  lost: number;
}

export interface Matching {
  /** The new rows, each with its match. */
  rows: PackedRow[];
  counts: Record<Match, number>;
  /** Earlier rows that no new row was matched with. */
  gone: number;
  /** The changed rows behind `shifts`. */
  sampled: number;
  shifts: WordShift[];
}

/** Best first. A row is matched by the first that it shares with a row still free. */
const GROUNDS = ["prompt and place", "prompt", "place", "bucket and axes"];
const SAMPLED_PAIRS = 2000;
/** No word that changes in fewer rows could pass the test. */
const MIN_ROWS = 8;
const FALSE_ALARMS = 0.05;
const LISTED_WORDS = 12;

const textOf = ({ fields }: ReaderRow): string => fields.map(({ kind, name, text }) => [kind, name, text]).join("\0");

/** In the order of `GROUNDS`. A slot is the same place only if it was dealt the same values, as under the same seed. */
function keysOf(row: ReaderRow, planned: readonly string[]): (string | undefined)[] {
  if (row.status === "rejected") return [];
  const prompt = shortHash(row.fields.find(({ kind }) => kind === "user")?.text ?? textOf(row));
  const cell = planned.length > 0 ? JSON.stringify(planned.map((label) => row.labels[label])) : undefined;
  const place = `${parseCandidateId(row.id ?? "")?.slot ?? row.id ?? /:\d+$/.exec(row.at)} ${cell}`;
  return [`${prompt} ${place}`, prompt, place, cell];
}

/** Pairs rows one to one. The result has, by each new row's position, the earlier row's position and the ground. */
function pairUp(before: readonly (string | undefined)[][], after: typeof before): Map<number, [number, string]> {
  const pairs = new Map<number, [number, string]>();
  const taken = new Set<number>();
  for (const [rank, ground] of GROUNDS.entries()) {
    const free = new Map<string, number[]>();
    for (let at = before.length - 1; at >= 0; at--) {
      const key = before[at]?.[rank];
      if (key && !taken.has(at)) entryOf(free, key, () => []).push(at);
    }
    for (const [at, keys] of after.entries()) {
      const other = pairs.has(at) ? undefined : free.get(keys[rank] ?? "")?.pop();
      if (other === undefined) continue;
      pairs.set(at, [other, ground]);
      taken.add(other);
    }
  }
  return pairs;
}

/** The words whose gains and losses are too uneven for chance: a sign test by Hoeffding's bound, over all the words. */
function shiftsIn(changed: readonly ReaderRow[]): WordShift[] {
  const shifts = new Map<string, WordShift>();
  for (const { fields, before } of changed) {
    const [old, now] = [before?.fields ?? [], fields].map((some) => new Set(some.flatMap(({ text }) => wordsOf(text))));
    const shiftOf = (word: string): WordShift => entryOf(shifts, word, () => ({ word, gained: 0, lost: 0 }));
    for (const word of now ?? []) if (!old?.has(word)) shiftOf(word).gained++;
    for (const word of old ?? []) if (!now?.has(word)) shiftOf(word).lost++;
  }
  const size = ({ gained, lost }: WordShift): number => Math.abs(gained - lost);
  const tested = [...shifts.values()].filter(({ gained, lost }) => gained + lost >= MIN_ROWS);
  const bound = 2 * Math.log((2 * tested.length) / FALSE_ALARMS);
  return tested
    .filter((shift) => size(shift) ** 2 >= bound * (shift.gained + shift.lost))
    .sort((a, b) => size(b) - size(a))
    .slice(0, LISTED_WORDS);
}

/** `planned` names the labels that both runs' plans deal out. */
export function matchRows(before: readonly PackedRow[], after: readonly PackedRow[], planned: string[]): Matching {
  const keys = (rows: readonly PackedRow[]): (string | undefined)[][] =>
    rows.map((row) => keysOf(unpack(row), planned));
  const pairs = pairUp(keys(before), keys(after));
  const counts = { changed: 0, unchanged: 0, new: 0 };
  const changed: PackedRow[] = [];
  const rows = after.map((packed, position) => {
    if (packed.status === "rejected") return packed;
    const [at = -1, by = ""] = pairs.get(position) ?? [];
    const [row, old] = [unpack(packed), before[at] && unpack(before[at])];
    const match = !old ? "new" : textOf(old) === textOf(row) ? "unchanged" : "changed";
    counts[match]++;
    if (!old || match === "unchanged") return pack({ ...row, match });
    const paired = pack({ ...row, match, before: { name: old.id ?? old.at, by, fields: old.fields } });
    changed.push(paired);
    return paired;
  });
  const sample = shuffled(changed, seededRandom("shifts")).slice(0, SAMPLED_PAIRS);
  const gone = before.filter(({ status }) => status !== "rejected").length - pairs.size;
  return { rows, counts, gone, sampled: sample.length, shifts: shiftsIn(sample.map(unpack)) };
}
