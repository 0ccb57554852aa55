import { itemAt } from "../../base/item-at.js";
import { entryOf } from "../../base/tally.js";
import { dot } from "../../embed/search.js";
import type { Gist, GistToken, ReadGists } from "../similarity/gists.js";
import { areInContrast } from "./contrasts.js";
import { GRAMMAR } from "./english.js";
import { termsOf } from "./terms.js";

/** A word leads back to no more rows than this, so time grows with the corpus and not with its square. */
const ROWS_PER_WORD = 1000;

/** The earlier rows that are looked at: those that share most, by the cosine of their subject words. */
const NEAREST = { rows: 4, cosine: 0.3 };

/** Two tokens that are this close can stand for each other. */
const SYNONYM = 0.35;

/** The share of a text that may lack a synonym in the other. Where wording is shared, a difference counts for more. */
const mayDiffer = (shared: number): number => 0.39 - 0.32 * shared;

const squareOf = (tokens: readonly GistToken[]): number => tokens.reduce((total, { weight }) => total + weight ** 2, 0);

function unshared(tokens: readonly GistToken[], others: readonly GistToken[]): GistToken[] {
  return tokens.filter(({ stem }) => !others.some((other) => other.stem === stem));
}

/** Whether words with no synonym in `others` make up more than this share. The weightiest soon settle it. */
function differs(tokens: readonly GistToken[], others: readonly GistToken[], share: number): boolean {
  const own = unshared(tokens, others).filter(({ isSubject }) => isSubject);
  const rivals = unshared(others, tokens).filter(({ text }) => !GRAMMAR.has(text));
  let left = share * squareOf(tokens);
  return own
    .sort((one, other) => other.weight - one.weight)
    .some(({ vector, weight }) => {
      const nearest = rivals.reduce((best, rival) => Math.max(best, dot(vector, rival.vector)), 0);
      left -= weight ** 2 * Math.max(0, 1 - nearest / SYNONYM);
      return left < 0;
    });
}

/** Finds, with no model, the rows that look like a close rewording of another. */
export class Suspects<Row extends { text: string }> {
  readonly #read: ReadGists;
  readonly #seen: { row: Row; tokens: readonly GistToken[] }[] = [];
  /** For each stem, the rows that have it, each followed by the stem's weight there. */
  readonly #byStem = new Map<number, number[]>();
  /** All zeros between searches. */
  #shared = new Float32Array(1024);

  constructor(read: ReadGists) {
    this.#read = read;
  }

  /** Takes in new rows. Returns each that resembles an earlier one, and that one. */
  async among(rows: readonly Row[]): Promise<Row[]> {
    const gists = await this.#read(rows.map(({ text }) => text));
    return rows.flatMap((row, index) => {
      const earlier = this.#add(row, itemAt(gists, index));
      return earlier ? [earlier, row] : [];
    });
  }

  #add(row: Row, { tokens }: Gist): Row | undefined {
    const length = Math.sqrt(squareOf(tokens));
    const weights = new Map(
      tokens.flatMap(({ stem, weight, isSubject }) => (isSubject ? [[stem, weight / length]] : [])),
    );
    const found = this.#nearest(weights).find(({ place, shared }) => {
      const earlier = itemAt(this.#seen, place);
      return (
        !differs(tokens, earlier.tokens, mayDiffer(shared)) &&
        !differs(earlier.tokens, tokens, mayDiffer(shared)) &&
        !areInContrast(termsOf(row.text), termsOf(earlier.row.text))
      );
    });
    for (const [stem, weight] of weights) entryOf(this.#byStem, stem, () => []).push(this.#seen.length, weight);
    this.#seen.push({ row, tokens });
    return found && itemAt(this.#seen, found.place).row;
  }

  #nearest(weights: ReadonlyMap<number, number>): { place: number; shared: number }[] {
    if (this.#shared.length < this.#seen.length) this.#shared = new Float32Array(2 * this.#seen.length);
    const totals = this.#shared;
    const touched: number[] = [];
    for (const [stem, weight] of weights) {
      const holders = this.#byStem.get(stem) ?? [];
      for (let at = Math.max(0, holders.length - 2 * ROWS_PER_WORD); at < holders.length; at += 2) {
        const place = (holders[at] ?? 0) | 0;
        const total = totals[place] ?? 0;
        if (total === 0) touched.push(place);
        totals[place] = total + weight * (holders[at + 1] ?? 0);
      }
    }
    const nearest: { place: number; shared: number }[] = [];
    let least = NEAREST.cosine;
    for (const place of touched) {
      const shared = totals[place] ?? 0;
      totals[place] = 0;
      if (shared <= least) continue;
      nearest.push({ place, shared });
      nearest.sort((left, right) => right.shared - left.shared).splice(NEAREST.rows);
      least = nearest[NEAREST.rows - 1]?.shared ?? least;
    }
    return nearest;
  }
}
