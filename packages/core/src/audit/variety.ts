import { entryOf } from "../base/tally.js";
import { openEmbedder } from "../embed/embedder.js";
import { dot } from "../embed/search.js";
import { vendiScore } from "../embed/vendi.js";
import { type Term, termsOf } from "../lint/paraphrase/terms.js";
import { DEFAULT_EMBEDDER } from "../lint/similarity/config.js";
import { profileOf } from "../lint/similarity/grams.js";
import type { FieldKind } from "../record/record.js";
import { withoutBoilerplate } from "./boilerplate.js";

interface Topic {
  /** Those that set its rows apart. */
  words: string[];
  rows: number;
  share: number;
}

/** How many different things one kind of field says. */
export interface Variety {
  kind: FieldKind;
  /** Those that were embedded. Compare corpora only at equal counts. */
  rows: number;
  /** The Vendi score: the effective number of distinct items among `rows`. */
  distinct: number;
  /** The largest, of two rows or more. */
  topics: Topic[];
}

/** The others are mostly a template, or about what these are about. */
export const EMBEDDED_KINDS: readonly FieldKind[] = ["user", "assistant", "text"];

/** Fewer than the embedder has dimensions, so that the score can reach the count. */
const ROWS = 256;
const CHARACTERS = 300;
const SAME_TOPIC = 0.4;
const LISTED = 5;

/** The text that most others lie near takes them, then the next among the rest. */
function groupsOf(vectors: readonly Float32Array[]): number[][] {
  let near = vectors.map((vector) => vectors.flatMap((other, row) => (dot(vector, other) >= SAME_TOPIC ? [row] : [])));
  const groups: number[][] = [];
  while (groups.length < LISTED) {
    const largest = near.reduce((best, rows) => (rows.length > best.length ? rows : best), []);
    if (largest.length < 2) break;
    groups.push(largest);
    const taken = new Set(largest);
    near = near.map((rows, row) => (taken.has(row) ? [] : rows.filter((other) => !taken.has(other))));
  }
  return groups;
}

const namesTopic = ({ kind, word }: Term): boolean => (kind === "subject" || kind === "name") && word.length > 1;

function topicsOf(texts: readonly string[], vectors: readonly Float32Array[]): Topic[] {
  const rowsByWord = new Map<string, Set<number>>();
  for (const [row, text] of texts.entries())
    for (const { word } of termsOf(text).filter(namesTopic)) entryOf(rowsByWord, word, () => new Set()).add(row);
  return groupsOf(vectors).map((group) => ({
    words: [...rowsByWord]
      .map(([word, rows]) => ({ word, weight: group.filter((row) => rows.has(row)).length ** 2 / (rows.size + 1) }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, 3)
      .map(({ word }) => word),
    rows: group.length,
    share: group.length / texts.length,
  }));
}

/** `texts` has one text a row, in random order. The embedder cannot tell texts in other scripts apart, so they are left out. */
export async function varietyOf(kind: FieldKind, texts: readonly string[]): Promise<Variety | undefined> {
  const read = withoutBoilerplate(texts.slice(0, 2 * ROWS))
    .map((text) => text.slice(0, CHARACTERS).toWellFormed())
    .filter((text) => text !== "" && !profileOf(text).nonLatin)
    .slice(0, ROWS);
  if (read.length < 2) return undefined;
  const embedder = await openEmbedder(DEFAULT_EMBEDDER);
  const vectors = await (embedder.screen ?? embedder).encode(read);
  return { kind, rows: read.length, distinct: vendiScore(vectors), topics: topicsOf(read, vectors) };
}
