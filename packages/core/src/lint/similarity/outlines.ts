import { IntList } from "./postings.js";

/** At two bits a shingle, about 40% of an unrelated row's shingles seem shared. A similarity of 0.5 needs 67%. */
const SHINGLES_PER_WORD = 16;

export type SavedOutlines = [sizes: Int32Array, words: Int32Array];

/** For each row, a bitmap of its shingles: a sixteenth of their size, and enough to rule out most pairs for certain. */
export class Outlines {
  readonly #sizes = new IntList();
  readonly #starts = new IntList();
  readonly #words = new IntList();

  get rows(): number {
    return this.#sizes.length;
  }

  add(size: number, shingleAt: (index: number) => number): void {
    const words = new Int32Array(wordsFor(size));
    for (let index = 0; index < size; index++) {
      const bit = bitOf(shingleAt(index), size);
      words[bit >>> 5] = (words[bit >>> 5] ?? 0) | (1 << bit);
    }
    this.#sizes.push(size);
    this.#starts.push(this.#words.length);
    this.#words.pushAll(words);
  }

  /** The row's Jaccard similarity to these shingles is at most this. */
  mostSimilarity(row: number, shingles: readonly number[]): number {
    const [size, start] = [this.#sizes.at(row), this.#starts.at(row)];
    let shared = 0;
    for (const shingle of shingles) {
      const bit = bitOf(shingle, size);
      shared += (this.#words.at(start + (bit >>> 5)) >>> bit) & 1;
    }
    shared = Math.min(shared, size);
    return shared / (shingles.length + size - shared);
  }

  save(): SavedOutlines {
    return [this.#sizes.toArray(), this.#words.toArray()];
  }

  restore([sizes, words]: SavedOutlines): void {
    this.#sizes.pushAll(sizes);
    this.#words.pushAll(words);
    let start = 0;
    for (const size of sizes) {
      this.#starts.push(start);
      start += wordsFor(size);
    }
  }
}

function wordsFor(size: number): number {
  return Math.ceil(size / SHINGLES_PER_WORD);
}

function bitOf(shingle: number, size: number): number {
  return (shingle >>> 0) % (32 * wordsFor(size));
}
