import { itemAt } from "../../base/item-at.js";
import { mix } from "./letters.js";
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

/** MinHash with banding proposes earlier rows, and the exact Jaccard similarity of each pair decides. */
export class DuplicateIndex {
  readonly #hashesPerBand: number;
  readonly #bands: Band[] = Array.from({ length: MAX_BANDS }, () => ({ keys: new Postings(), rows: new IntList() }));
  readonly #shingles = new IntList();
  readonly #starts = new IntList();
  readonly #query = new HashSet();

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
      const start = this.#starts.at(row);
      const end = this.#starts.at(row + 1);
      let shared = 0;
      for (let index = start; index < end; index++) if (this.#query.has(this.#shingles.at(index))) shared++;
      const score = shared / (shingles.length + end - start - shared);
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
      rows.push(this.#starts.length - 1);
    });
    for (const shingle of shingles) this.#shingles.push(shingle);
    this.#starts.push(this.#shingles.length);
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
