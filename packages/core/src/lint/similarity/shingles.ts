import { lettersOf, mix } from "./letters.js";

/** A set of hashes that is emptied and refilled for each row, which a `Set` is too slow for. */
export class HashSet {
  #slots = new Int32Array(1024);
  #mask = 0;

  /** Empties the set, and makes room for this many hashes. */
  reset(capacity: number): void {
    const size = 2 ** (34 - Math.clz32(capacity));
    if (size > this.#slots.length) this.#slots = new Int32Array(size);
    else this.#slots.fill(0, 0, size);
    this.#mask = size - 1;
  }

  /** False if it was there already. Zero marks an empty slot, so it is never a member. */
  add(hash: number): boolean {
    const slot = this.#slotOf(hash);
    const isNew = this.#slots[slot] !== hash;
    this.#slots[slot] = hash;
    return isNew;
  }

  has(hash: number): boolean {
    return this.#slots[this.#slotOf(hash)] !== 0;
  }

  #slotOf(hash: number): number {
    let slot = hash & this.#mask;
    while (this.#slots[slot] !== 0 && this.#slots[slot] !== hash) slot = (slot + 1) & this.#mask;
    return slot;
  }
}

const seen = new HashSet();

/** A hash of each distinct run of three words. A shorter text is one run. */
export function shinglesOf(text: string): number[] {
  const { codes, wordStarts, count } = lettersOf(text);
  const shingles: number[] = [];
  seen.reset(count);
  for (let index = 0, words = 0, word = 0, last = 0, beforeLast = 0; index < count; index++) {
    word = mix(word, codes[index] ?? 0);
    if (index + 1 < count && !wordStarts[index + 1]) continue;
    const shingle = mix(mix(mix(1, beforeLast), last), word);
    if ((++words >= 3 || index + 1 === count) && seen.add(shingle)) shingles.push(shingle);
    beforeLast = last;
    last = word;
    word = 0;
  }
  return shingles;
}
