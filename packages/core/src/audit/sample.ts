import { type Random, seededRandom } from "../base/random.js";

interface Held<T> {
  item: T;
  size: number;
  lot: number;
  position: number;
}

/** A uniform, repeatable sample of a stream: each item draws a lot, and the lowest lots that fit the limits stay. */
export class Sample<T> {
  seen = 0;
  private held: Held<T>[] = [];
  private size = 0;
  private cutOff = 1;
  private readonly random: Random;

  constructor(
    private readonly limit: { items: number; size: number },
    private readonly sizeOf: (item: T) => number,
    ...seed: readonly (string | number)[]
  ) {
    this.random = seededRandom("sample", ...seed);
  }

  /** `make` is called only for an item that may stay. */
  offer(make: () => T): void {
    const [position, lot] = [this.seen++, this.random()];
    if (lot >= this.cutOff) return;
    const item = make();
    const size = this.sizeOf(item);
    this.held.push({ item, size, lot, position });
    this.size += size;
    if (this.held.length > this.limit.items * 1.2 || this.size > this.limit.size * 1.2) this.trim();
  }

  /** In random order, so that any first part of it is a sample too. */
  shuffled(): T[] {
    return this.trim().map(({ item }) => item);
  }

  inOrder(): T[] {
    return this.trim()
      .toSorted((a, b) => a.position - b.position)
      .map(({ item }) => item);
  }

  private trim(): Held<T>[] {
    this.held.sort((a, b) => a.lot - b.lot);
    for (let last = this.held.at(-1); last; last = this.held.at(-1)) {
      if (this.held.length <= this.limit.items && (this.size <= this.limit.size || this.held.length === 1)) break;
      this.held.pop();
      this.size -= last.size;
      this.cutOff = last.lot;
    }
    return this.held;
  }
}
