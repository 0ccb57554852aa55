import { itemAt } from "../../base/item-at.js";
import { mix } from "./letters.js";
import { Outlines, type SavedOutlines } from "./outlines.js";
import { IntList, Postings } from "./postings.js";
import { HashSet } from "./shingles.js";

const MAX_BANDS = 20;

/** The chance of proposing a pair that is right at the threshold. It rises quickly above it. */
const PROPOSAL_CHANCE = 0.93;

/** Rows that share a template crowd some buckets. Capping those keeps time linear; their other bands still differ. */
const BUCKET_ROWS = 16;

export interface Sketch {
  shingles: readonly number[];
  threshold: number;
  bandKeys: readonly number[];
}

interface Band {
  keys: Postings;
  /** The row of each entry. */
  rows: IntList;
}

export interface SavedIndex {
  bands: [keys: Int32Array, rows: Int32Array][];
  outlines: SavedOutlines;
}

/** MinHash with banding proposes earlier rows, and the exact Jaccard similarity of each pair decides. */
export class DuplicateIndex {
  readonly #hashesPerBand: number;
  readonly #bands: Band[] = Array.from({ length: MAX_BANDS }, () => ({ keys: new Postings(), rows: new IntList() }));
  readonly #shingles = new IntList();
  readonly #starts = new IntList();
  readonly #query = new HashSet();
  /** The rows of an earlier command, which come first and have no shingles here. */
  #restored = 0;
  #recall: (row: number) => number[][] = () => [];
  readonly #outlines = new Outlines();

  constructor(lowestThreshold: number) {
    this.#hashesPerBand = [6, 5, 4, 3, 2].find((hashes) => bandsFor(lowestThreshold, hashes) <= MAX_BANDS) ?? 1;
    this.#starts.push(0);
  }

  /** A higher threshold needs fewer bands, which is what keeps a million short rows small. */
  sketch(shingles: readonly number[], threshold: number): Sketch {
    const bands = Math.min(MAX_BANDS, bandsFor(threshold, this.#hashesPerBand) + 2);
    const bandKeys: number[] = [];
    for (let band = 0, seed = 1; band < bands; band++) {
      let key = band;
      for (let hash = 0; hash < this.#hashesPerBand; hash++) {
        seed = mix(seed, 0x51ed270b);
        key = mix(key, leastProduct(shingles, seed | 1));
      }
      bandKeys.push(key);
    }
    return { shingles, threshold, bandKeys };
  }

  /** The most similar row that reaches the threshold. Rows are numbered as they were added. */
  nearest({ shingles, threshold, bandKeys }: Sketch): { row: number; score: number } | undefined {
    const proposed = new Set<number>();
    bandKeys.forEach((key, band) => {
      const { keys, rows } = itemAt(this.#bands, band);
      for (let entry = keys.first(key); entry >= 0; entry = keys.next(entry)) proposed.add(rows.at(entry));
    });
    if (proposed.size === 0) return undefined;
    this.#query.reset(shingles.length);
    for (const shingle of shingles) this.#query.add(shingle);
    let best = { row: -1, score: -1 };
    for (const row of proposed) {
      const score = row < this.#restored ? this.#restoredScore(row, shingles, threshold) : this.#score(row, shingles);
      if (score > best.score) best = { row, score };
    }
    return best.score >= threshold ? best : undefined;
  }

  add({ shingles, bandKeys }: Sketch): void {
    bandKeys.forEach((key, band) => {
      const { keys, rows } = itemAt(this.#bands, band);
      let filed = 0;
      for (let entry = keys.first(key); entry >= 0; entry = keys.next(entry)) filed++;
      if (filed >= BUCKET_ROWS) return;
      keys.add(key);
      rows.push(this.#restored + this.#starts.length - 1);
    });
    for (const shingle of shingles) this.#shingles.push(shingle);
    this.#starts.push(this.#shingles.length);
  }

  /** Shingles are over half the size of the text, so only their outlines are saved. */
  save(): SavedIndex {
    for (let row = this.#outlines.rows - this.#restored; row < this.#starts.length - 1; row++) {
      const start = this.#starts.at(row);
      this.#outlines.add(this.#starts.at(row + 1) - start, (index) => this.#shingles.at(start + index));
    }
    return {
      bands: this.#bands.map(({ keys, rows }) => [keys.keys(), rows.toArray()]),
      outlines: this.#outlines.save(),
    };
  }

  /** `recall` gives the shingles of a saved row, or of several of which it is one. */
  restore({ bands, outlines }: SavedIndex, recall: (row: number) => number[][]): void {
    for (const [band, [keys, rows]] of bands.entries()) {
      itemAt(this.#bands, band).keys.restore(keys);
      itemAt(this.#bands, band).rows.pushAll(rows);
    }
    this.#outlines.restore(outlines);
    [this.#restored, this.#recall] = [this.#outlines.rows, recall];
  }

  #score(row: number, query: readonly number[]): number {
    const start = this.#starts.at(row - this.#restored);
    const end = this.#starts.at(row - this.#restored + 1);
    let shared = 0;
    for (let index = start; index < end; index++) if (this.#query.has(this.#shingles.at(index))) shared++;
    return shared / (query.length + end - start - shared);
  }

  #restoredScore(row: number, query: readonly number[], threshold: number): number {
    if (this.#outlines.mostSimilarity(row, query) < threshold) return 0;
    const scores = this.#recall(row).map((shingles) => {
      const shared = shingles.filter((shingle) => this.#query.has(shingle)).length;
      return shared / (query.length + shingles.length - shared);
    });
    return Math.max(0, ...scores);
  }
}

function bandsFor(threshold: number, hashesPerBand: number): number {
  return Math.ceil(Math.log(1 - PROPOSAL_CHANCE) / Math.log(1 - threshold ** hashesPerBand));
}

/** Multiplying by an odd number permutes the 32-bit integers. */
function leastProduct(shingles: readonly number[], odd: number): number {
  let least = 0x7fffffff;
  for (let index = 0; index < shingles.length; index++) {
    const product = Math.imul(shingles[index] ?? 0, odd);
    if (product < least) least = product;
  }
  return least;
}
