import { addTo, entryOf } from "../base/tally.js";
import { openerCap, WORD } from "../lint/built-in/opener-cap.js";
import { normalise } from "../lint/normalise.js";
import { sentencesOf } from "../lint/similarity/windows.js";
import type { FieldKind } from "../record/record.js";

interface Repeat {
  text: string;
  rows: number;
  share: number;
}

export interface Wording {
  kind: FieldKind;
  /** The sampled rows that have this kind of field. Shares are of these. */
  rows: number;
  openers: Repeat[];
  /** How the last sentence begins, or ends. A text of one sentence has no closing. */
  closings: Repeat[];
  phrases: Repeat[];
  /** The share of word pairs that are different, among the first `DIVERSITY_WORDS` of the sample. */
  distinct_bigrams: number;
  /** The mean Jaccard similarity of two rows' 4-word sequences. */
  mean_overlap: number;
}

const PHRASE_WORDS = 8;
const LONGEST_PHRASE_WORDS = 30;
const LISTED = 5;
const CLOSING_WORDS = 3;

/** Word pairs repeat more in more text, so corpora are comparable only at a fixed amount. */
const DIVERSITY_WORDS = 20_000;
const OVERLAP_ROWS = 100;

export function wordsOf(text: string): string[] {
  return normalise(text, { foldCase: true }).text.match(WORD) ?? [];
}

/** The sentences that hold a word. */
export function statementsOf(text: string): string[] {
  const sentences = sentencesOf(text).map(({ start, end }) => text.slice(start, end));
  return sentences.filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

/** Each text's opener, as `opener-cap` sees it. */
export async function openersOf(texts: readonly string[], words?: number): Promise<(string | undefined)[]> {
  const records = texts.map((text) => ({
    id: undefined,
    labels: {},
    fields: [{ kind: "text" as const, path: "", text }],
  }));
  return (await openerCap({ words }).fingerprint(records)).map((print) => print?.opener);
}

/** Those that occur more than once, commonest first. */
export function repeatsIn(texts: readonly (string | undefined)[]): Repeat[] {
  const counts = new Map<string, number>();
  for (const text of texts) if (text !== undefined) addTo(counts, text);
  return [...counts]
    .filter(([, rows]) => rows > 1)
    .sort(([, a], [, b]) => b - a)
    .map(([text, rows]) => ({ text, rows, share: rows / texts.length }));
}

function closingsOf(texts: readonly string[]): Repeat[] {
  const lasts = texts.map((text) => {
    const [before, last] = statementsOf(text.slice(-1000)).slice(-2);
    return before && last ? wordsOf(last) : undefined;
  });
  const isLong = (words: string[]): boolean => words.length > CLOSING_WORDS;
  const starts = lasts.map((words) => words && words.slice(0, CLOSING_WORDS).join(" ") + (isLong(words) ? " …" : ""));
  const ends = lasts.map((words) =>
    words && isLong(words) ? `… ${words.slice(-CLOSING_WORDS).join(" ")}` : undefined,
  );
  return [...repeatsIn(starts), ...repeatsIn(ends)].sort((a, b) => b.rows - a.rows);
}

/** A 52-bit hash of each run of `length` words. */
function gramsOf(words: readonly number[], length: number): number[] {
  const grams: number[] = [];
  for (let end = length; end <= words.length; end++) {
    let [high, low] = [1, 1];
    for (let at = end - length; at < end; at++) {
      const word = words[at] ?? 0;
      high = Math.imul(high ^ (high >>> 15) ^ word, 0x9e3779b1);
      low = Math.imul(low ^ (low >>> 13) ^ word, 0x85ebca6b);
    }
    grams.push((high >>> 12) * 2 ** 32 + (low >>> 0));
  }
  return grams;
}

/** The grams that more than one row has. Sorting needs a fraction of the memory of a map of them all. */
function sharedGrams(rows: readonly number[][]): Map<number, number> {
  const all = Float64Array.from(rows.flatMap((grams) => [...new Set(grams)])).sort();
  const shared = new Map<number, number>();
  for (const [at, gram] of all.entries()) if (gram === all[at - 1]) shared.set(gram, (shared.get(gram) ?? 1) + 1);
  return shared;
}

/** A long phrase is listed once, with the count of its commonest 8 words, and not again for each other part. */
function repeatedPhrases(texts: readonly number[][], vocabulary: readonly string[]): Repeat[] {
  const rows = texts.map((words) => gramsOf(words, PHRASE_WORDS));
  const shared = sharedGrams(rows);
  const phrases: Repeat[] = [];
  for (const [gram, count] of [...shared].sort(([, a], [, b]) => b - a)) {
    if (phrases.length === LISTED) break;
    if (!shared.has(gram)) continue;
    const row = rows.findIndex((grams) => grams.includes(gram));
    const grams = rows[row] ?? [];
    const goesOn = (at: number): boolean => shared.get(grams[at] ?? -1) === count;
    let [first, last] = [grams.indexOf(gram), grams.indexOf(gram)];
    while (goesOn(first - 1)) first--;
    while (goesOn(last + 1)) last++;
    const words = (texts[row] ?? []).slice(first, last + PHRASE_WORDS).slice(0, LONGEST_PHRASE_WORDS);
    phrases.push({ text: words.map((id) => vocabulary[id]).join(" "), rows: count, share: count / texts.length });
    const listed = new Set(grams.slice(first, last + 1));
    for (const other of rows) {
      for (const [at, one] of other.entries()) {
        if (!listed.has(one)) continue;
        for (const near of other.slice(Math.max(0, at - PHRASE_WORDS + 1), at + PHRASE_WORDS)) shared.delete(near);
      }
    }
  }
  return phrases;
}

function distinctBigrams(texts: readonly number[][]): number {
  const pairs: number[] = [];
  for (const words of texts) if (pairs.length < DIVERSITY_WORDS) pairs.push(...gramsOf(words, 2));
  const counted = pairs.slice(0, DIVERSITY_WORDS);
  return counted.length > 0 ? new Set(counted).size / counted.length : 1;
}

function meanOverlap(texts: readonly number[][]): number {
  const sets = texts.slice(0, OVERLAP_ROWS).map((words) => new Set(gramsOf(words, 4)));
  let [total, pairs] = [0, 0];
  for (const [index, one] of sets.entries()) {
    for (const other of sets.slice(0, index)) {
      let both = 0;
      for (const gram of one) if (other.has(gram)) both++;
      total += both / Math.max(1, one.size + other.size - both);
      pairs++;
    }
  }
  return total / Math.max(1, pairs);
}

/** `texts` has one text a row, in random order. */
export async function wordingOf(kind: FieldKind, texts: readonly string[]): Promise<Wording> {
  const ids = new Map<string, number>();
  const numbered = texts.map((text) => wordsOf(text).map((word) => entryOf(ids, word, () => ids.size)));
  return {
    kind,
    rows: texts.length,
    openers: repeatsIn(await openersOf(texts)).slice(0, LISTED),
    closings: closingsOf(texts).slice(0, LISTED),
    phrases: repeatedPhrases(numbered, [...ids.keys()]),
    distinct_bigrams: distinctBigrams(numbered),
    mean_overlap: meanOverlap(numbered),
  };
}
