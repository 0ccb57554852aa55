import { bump, entryOf, sum } from "../base/tally.js";
import type { FieldKind } from "../record/record.js";
import { withoutBoilerplate } from "./boilerplate.js";
import { isPrompt } from "./giveaways.js";
import { wordsOf } from "./wording.js";

/** How far long texts make the same moves in the same order. */
export interface Arc {
  kind: FieldKind;
  /** The sampled texts that are long enough to have an arc. */
  rows: number;
  /** The share of fifths whose place was guessed from their words and the other texts. A guess gets 0.2. */
  placed: number;
  /** With this many rows, texts with no order in common rarely score higher. */
  chance: number;
  /** For each fifth, the words that belong to it most. */
  marks: string[][];
}

const PARTS = 5;
const MIN_WORDS = 60;
const MIN_ROWS = 10;

/** More texts to learn from would place more fifths, so corpora are comparable only in groups of one size. */
const GROUP_ROWS = 24;
const MAX_GROUPS = 10;
const SMOOTHING = 2;
const STANDARD_ERRORS = 4.5;

type Parts = Set<string>[];

function partsOf(words: readonly string[]): Parts {
  const edge = (part: number): number => Math.floor((words.length * part) / PARTS);
  return Array.from({ length: PARTS }, (_, part) => new Set(words.slice(edge(part), edge(part + 1))));
}

/** For each word, the texts that have it in each part. */
function countsIn(texts: readonly Parts[]): Map<string, number[]> {
  const counts = new Map<string, number[]>();
  const none = (): number[] => new Array(PARTS).fill(0);
  for (const parts of texts) {
    for (const [part, words] of parts.entries()) {
      for (const word of words) bump(entryOf(counts, word, none), part, 1);
    }
  }
  return counts;
}

/** Naive Bayes, with each text left out of what places its own parts. A tie is shared. */
function placedIn(group: readonly Parts[]): number {
  const counts = countsIn(group);
  let placed = 0;
  for (const parts of group) {
    for (const [part, words] of parts.entries()) {
      const scores = parts.map((own, place) =>
        sum([...words].map((word) => Math.log((counts.get(word)?.[place] ?? 0) - Number(own.has(word)) + SMOOTHING))),
      );
      const best = Math.max(...scores);
      if (scores[part] === best) placed += 1 / scores.filter((score) => score === best).length;
    }
  }
  return placed;
}

function marksOf(texts: readonly Parts[]): string[][] {
  const counts = [...countsIn(texts)].filter(([word]) => /^\p{L}/u.test(word));
  return Array.from({ length: PARTS }, (_, part) =>
    counts
      .map(([word, byPart]) => {
        const [here, expected] = [byPart[part] ?? 0, sum(byPart) / PARTS];
        return { word, excess: here >= Math.max(4, texts.length / 10) ? (here - expected) / Math.sqrt(expected) : 0 };
      })
      .filter(({ excess }) => excess > 2.5)
      .sort((a, b) => b.excess - a.excess)
      .slice(0, 2)
      .map(({ word }) => word),
  );
}

/** `texts` has one text a row, in random order. A prompt's template is reported as a phrase, and is no arc. */
export function arcOf(kind: FieldKind, texts: readonly string[]): Arc | undefined {
  const some = texts.filter(({ length }) => length >= 2 * MIN_WORDS).slice(0, 4 * MAX_GROUPS * GROUP_ROWS);
  const long = (isPrompt(kind) ? withoutBoilerplate(some) : some)
    .map(wordsOf)
    .filter(({ length }) => length >= MIN_WORDS);
  if (long.length < MIN_ROWS) return undefined;
  const groups = Math.min(MAX_GROUPS, Math.max(1, Math.floor(long.length / GROUP_ROWS)));
  const chosen = long.slice(0, groups * GROUP_ROWS).map(partsOf);
  let placed = 0;
  for (let first = 0; first < chosen.length; first += GROUP_ROWS)
    placed += placedIn(chosen.slice(first, first + GROUP_ROWS));
  const [guesses, luck] = [PARTS * chosen.length, 1 / PARTS];
  const chance = luck + STANDARD_ERRORS * Math.sqrt((luck * (1 - luck)) / guesses);
  return { kind, rows: chosen.length, placed: placed / guesses, chance, marks: marksOf(chosen) };
}
