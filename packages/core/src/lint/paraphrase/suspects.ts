import { itemAt } from "../../base/item-at.js";
import { entryOf, sum } from "../../base/tally.js";
import type { Gist, GistToken, ReadGists } from "../similarity/gists.js";
import { resemble } from "./resemblance.js";

/** A word leads back to no more rows than this, so time grows with the corpus and not with its square. */
const ROWS_PER_WORD = 1000;

/** The earlier rows that are looked at: those that share most, by the cosine of their subject words. */
const NEAREST = { rows: 4, cosine: 0.3 };

/** Finds, with no model, the rows that look like a rewording of another. */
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
    const length = Math.sqrt(sum(tokens.map(({ weight }) => weight ** 2)));
    const weights = new Map(
      tokens.flatMap(({ stem, weight, isSubject }) => (isSubject ? [[stem, weight / length]] : [])),
    );
    const found = this.#nearest(weights)
      .map(({ place }) => itemAt(this.#seen, place))
      .find((earlier) => resemble({ text: row.text, tokens }, { text: earlier.row.text, tokens: earlier.tokens }));
    for (const [stem, weight] of weights) entryOf(this.#byStem, stem, () => []).push(this.#seen.length, weight);
    this.#seen.push({ row, tokens });
    return found?.row;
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
