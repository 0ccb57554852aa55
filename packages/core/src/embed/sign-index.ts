import type { CompactVector } from "./compact-vector.js";

/** Signs are compared a block at a time, so that most vectors are ruled out by their first. */
const BLOCK_WORDS = 4;
const BLOCK_BITS = 32 * BLOCK_WORDS;

/** At a cosine of 0.63, 28% of the signs differ. Each limit is three standard deviations above that. */
const limitAt = (bits: number): number => 0.28 * bits + 1.35 * Math.sqrt(bits);

function signsOf({ values }: CompactVector): Int32Array {
  const signs = new Int32Array(BLOCK_WORDS * Math.ceil(values.length / BLOCK_BITS));
  for (let index = 0; index < values.length; index++)
    if ((values[index] ?? 0) > 0) signs[index >> 5] = (signs[index >> 5] ?? 0) | (1 << index);
  return signs;
}

/** The set bits of each byte, in that byte. */
function bitsByByte(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = ((pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)) | 0;
  return (nibbles + (nibbles >>> 4)) & 0x0f0f0f0f;
}

function differingBits(query: Int32Array, from: number, held: Int32Array, at: number): number {
  const bytes =
    bitsByByte((query[from] ?? 0) ^ (held[at] ?? 0)) +
    bitsByByte((query[from + 1] ?? 0) ^ (held[at + 1] ?? 0)) +
    bitsByByte((query[from + 2] ?? 0) ^ (held[at + 2] ?? 0)) +
    bitsByByte((query[from + 3] ?? 0) ^ (held[at + 3] ?? 0));
  return Math.imul(bytes, 0x01010101) >>> 24;
}

/** The first row from `start` whose first block is near enough, or `end`. Nearly all of a search is spent here. */
function nextCandidate(query: Int32Array, held: Int32Array, start: number, end: number, limit: number): number {
  let row = start;
  while (row < end && differingBits(query, 0, held, row * query.length) > limit) row++;
  return row;
}

/** Proposes near vectors by the signs of their numbers, which is far quicker than their cosines. */
export class SignIndex<Item> {
  readonly #items: Item[] = [];
  #signs = new Int32Array(1024);

  get items(): readonly Item[] {
    return this.#items;
  }

  add(vector: CompactVector, item: Item): void {
    const signs = signsOf(vector);
    const end = this.#items.push(item) * signs.length;
    if (end > this.#signs.length) {
      const larger = new Int32Array(2 * end);
      larger.set(this.#signs);
      this.#signs = larger;
    }
    this.#signs.set(signs, end - signs.length);
  }

  /** Nearest first. */
  nearest(vector: CompactVector, count: number): Item[] {
    const [query, held, rows] = [signsOf(vector), this.#signs, this.#items.length];
    const limits = Int32Array.from({ length: query.length / BLOCK_WORDS }, (_, at) => limitAt((at + 1) * BLOCK_BITS));
    let found: { row: number; distance: number }[] = [];
    const trim = (): typeof found => found.sort((a, b) => a.distance - b.distance).slice(0, count);
    const next = (start: number): number => nextCandidate(query, held, start, rows, limits[0] ?? 0);
    for (let row = next(0); row < rows; row = next(row + 1)) {
      let distance = 0;
      let block = 0;
      for (; block < limits.length; block++) {
        distance += differingBits(query, block * BLOCK_WORDS, held, row * query.length + block * BLOCK_WORDS);
        if (distance > (limits[block] ?? 0)) break;
      }
      if (block < limits.length || found.push({ row, distance }) < 2 * count) continue;
      found = trim();
      limits[limits.length - 1] = (found.at(-1)?.distance ?? 0) - 1;
    }
    return trim().flatMap(({ row }) => this.#items[row] ?? []);
  }
}
