import { entryOf, sum } from "../base/tally.js";

export const FOLDS = 5;

/** Rows in two classes, each dealt to a fold. */
export interface Split {
  isMember: readonly boolean[];
  folds: readonly number[];
  members: number;
}

export interface Clue {
  name: string;
  /** What it scores alone, on all rows. */
  auc: number;
}

/** Scores each row by what it learns from the other folds, and names the features that do most. */
export type Classifier = (split: Split) => { scores: number[]; features: Clue[] };

/** Equal texts share a fold, so that none is scored by a classifier that has seen it. */
export function foldsOf(texts: readonly string[]): number[] {
  const foldOf = new Map<string, number>();
  return texts.map((text) => entryOf(foldOf, text, () => foldOf.size % FOLDS));
}

/** From 1. Ties share their mean rank. */
export function ranksOf(scores: readonly number[]): number[] {
  const sorted = [...Float64Array.from(scores).sort().entries()];
  const last = new Map(sorted.map(([at, score]) => [score, at]));
  const first = new Map(sorted.reverse().map(([at, score]) => [score, at]));
  return scores.map((score) => ((first.get(score) ?? 0) + (last.get(score) ?? 0)) / 2 + 1);
}

/** The chance that a member outranks a row that is not one (Mann–Whitney). */
export function aucOf(ranks: readonly number[], { isMember, members }: Split): number {
  const own = sum(ranks.filter((_, row) => isMember[row]));
  return (own - (members * (members + 1)) / 2) / (members * (ranks.length - members));
}

/** The standard error of the AUC of unrelated scores. */
export function errorOf({ isMember: { length }, members }: Split): number {
  return Math.sqrt((length + 1) / (12 * members * (length - members)));
}
