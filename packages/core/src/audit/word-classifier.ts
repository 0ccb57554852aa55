import { percent } from "../base/format.js";
import { bump, entryOf, sum } from "../base/tally.js";
import { type Classifier, FOLDS } from "./separation.js";

/** A shortcut is a few words, and not a whole subject. */
const CHOSEN = 10;
const LISTED = 4;
const MIN_ROWS = 4;

/** The G statistic from which a word is used, and from which it is named. Chance gives one word in 370 the first. */
const EVIDENCE = { used: 9, named: 14 };

/** Any common word is a little commoner in longer texts. */
const MIN_RATIO = 2;

/** Rows, among members and among the others. */
interface Counts {
  own: number;
  others: number;
}

function evidenceOf(holding: Counts, all: Counts): number {
  const [own, others] = [holding.own / all.own, holding.others / all.others];
  if (!(Math.max(own, others) >= MIN_RATIO * Math.min(own, others))) return 0;
  const logLikelihood = (hits: number, rows: number): number =>
    hits > 0 && hits < rows ? hits * Math.log(hits / rows) + (rows - hits) * Math.log(1 - hits / rows) : 0;
  const pooled = logLikelihood(holding.own + holding.others, all.own + all.others);
  return 2 * (logLikelihood(holding.own, all.own) + logLikelihood(holding.others, all.others) - pooled);
}

const logOdds = (hits: number, rows: number): number => Math.log((hits + 0.5) / (rows - hits + 0.5));

/** Naive Bayes on the words that divide the other folds best. `texts` holds each row's words. */
export function wordClassifier(texts: readonly (readonly string[])[]): Classifier {
  const rowsByWord = new Map<string, number[]>();
  for (const [row, words] of texts.entries())
    for (const word of new Set(words)) entryOf(rowsByWord, word, () => []).push(row);
  const vocabulary = [...rowsByWord].filter(([, rows]) => rows.length >= MIN_ROWS);
  return ({ isMember, folds }) => {
    /** Gives the counts of these rows, with one fold left out or none. */
    function counter(rows: Iterable<number>): (without?: number) => Counts {
      const [own, others] = [new Int32Array(FOLDS), new Int32Array(FOLDS)];
      for (const row of rows) {
        const [counts, fold] = [isMember[row] ? own : others, folds[row] ?? 0];
        counts[fold] = (counts[fold] ?? 0) + 1;
      }
      const total = { own: sum(own), others: sum(others) };
      return (without = -1) => ({
        own: total.own - (own[without] ?? 0),
        others: total.others - (others[without] ?? 0),
      });
    }
    const everyRow = counter(folds.keys());
    const counted = vocabulary.map(([word, rows]) => ({ word, rows, countsOf: counter(rows) }));
    const best = (
      least: number,
      without?: number,
    ): { word: string; rows: number[]; holding: Counts; all: Counts }[] => {
      const all = everyRow(without);
      return counted
        .flatMap(({ word, rows, countsOf }) => {
          const holding = countsOf(without);
          const evidence = evidenceOf(holding, all);
          return evidence >= least ? [{ word, rows, holding, all, evidence }] : [];
        })
        .sort((a, b) => b.evidence - a.evidence);
    };
    const scores = folds.map(() => 0);
    for (let fold = 0; fold < FOLDS; fold++) {
      for (const { rows, holding, all } of best(EVIDENCE.used, fold).slice(0, CHOSEN)) {
        const weight = logOdds(holding.own, all.own) - logOdds(holding.others, all.others);
        for (const row of rows) if (folds[row] === fold) bump(scores, row, weight);
      }
    }
    const features = best(EVIDENCE.named)
      .slice(0, LISTED)
      .map(({ word, holding, all }) => {
        const [own, others] = [holding.own / all.own, holding.others / all.others];
        return { name: `"${word}" ${percent(own)} vs ${percent(others)}`, auc: 0.5 + Math.abs(own - others) / 2 };
      });
    return { scores, features };
  };
}
