import { GRAMMAR } from "../lint/paraphrase/english.js";
import type { FieldKind } from "../record/record.js";
import { formClassifier } from "./form-classifier.js";
import { aucOf, type Classifier, type Clue, errorOf, foldsOf, ranksOf } from "./separation.js";
import { wordClassifier } from "./word-classifier.js";
import { repeatsIn, wordsOf } from "./wording.js";

/** What a classifier sees: length, punctuation and layout; any word; or only words that carry no subject. */
export type Sight = "form" | "words" | "style";

/** How well one bucket can be told from the others by one kind of field. */
export interface Giveaway {
  bucket: string;
  kind: FieldKind;
  from: Sight;
  rows: number;
  /** On rows that the classifier did not learn from: 0.5 is chance, and 1 is always. */
  auc: number;
  /** With this many rows, unrelated labels rarely score higher. */
  chance_auc: number;
  /** The features that do most alone, such as "longer". */
  features: Clue[];
}

export const MIN_ROWS = 10;
const MAX_BUCKETS = 30;
const STANDARD_ERRORS = 3.5;

const MANNERS = new Set(
  `additionally cheers delve enjoy feel furthermore glad great happy hello hey hi hope however indeed let luck maybe
  moreover note ok okay overall perhaps please regards remember sorry sure thank thanks therefore though thus well wow
  yes`.split(/\s+/),
);

const isStyle = (word: string): boolean =>
  GRAMMAR.has(word) || MANNERS.has(word) || /...ly$|'(?:m|d|ll|ve|re|t)$/.test(word);

export const isPrompt = (kind: FieldKind): boolean => kind === "user" || kind === "system";

/** The buckets that are large enough to test against the rest. With two, the second is the first in a mirror. */
export function testableIn(buckets: readonly string[]): string[] {
  const found = repeatsIn(buckets);
  return (found.length === 2 ? found.slice(1) : found.slice(0, MAX_BUCKETS))
    .filter(({ rows }) => Math.min(rows, buckets.length - rows) >= MIN_ROWS)
    .map(({ text }) => text);
}

/** Each of `tested` against the rest. `rows` are in random order. */
export async function giveawaysIn(
  kind: FieldKind,
  rows: readonly { bucket: string; text: string }[],
  tested: readonly string[],
  sights: readonly Sight[],
): Promise<Giveaway[]> {
  if (tested.length === 0) return [];
  const texts = rows.map(({ text }) => text);
  const folds = foldsOf(texts);
  const words = sights.some((from) => from !== "form") ? texts.map(wordsOf) : [];
  const classifiers: Record<Sight, () => Classifier | Promise<Classifier>> = {
    form: () => formClassifier(texts),
    words: () => wordClassifier(words),
    style: () => wordClassifier(words.map((some) => some.filter(isStyle))),
  };
  const giveaways: Giveaway[] = [];
  for (const from of sights) {
    const classify = await classifiers[from]();
    for (const bucket of tested) {
      const isMember = rows.map((row) => row.bucket === bucket);
      const split = { isMember, folds, members: isMember.filter(Boolean).length };
      const { scores, features } = classify(split);
      const chance_auc = Math.min(0.99, 0.5 + STANDARD_ERRORS * errorOf(split));
      giveaways.push({
        bucket,
        kind,
        from,
        rows: split.members,
        auc: aucOf(ranksOf(scores), split),
        chance_auc,
        features,
      });
    }
  }
  return giveaways;
}
