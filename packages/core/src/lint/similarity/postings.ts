const PAGE_BITS = 12;
const IN_PAGE = (1 << PAGE_BITS) - 1;

/** A list of 32-bit integers. It grows by pages, so a large one is never copied. */
export class IntList {
  readonly #pages: Int32Array[] = [];
  length = 0;

  push(value: number): void {
    if ((this.length & IN_PAGE) === 0) this.#pages.push(new Int32Array(IN_PAGE + 1));
    this.set(this.length++, value);
  }

  pushAll(values: Int32Array): void {
    for (let done = 0; done < values.length; ) {
      const within = this.length & IN_PAGE;
      if (within === 0) this.#pages.push(new Int32Array(IN_PAGE + 1));
      const part = values.subarray(done, done + IN_PAGE + 1 - within);
      this.#pages.at(-1)?.set(part, within);
      done += part.length;
      this.length += part.length;
    }
  }

  toArray(): Int32Array {
    const values = new Int32Array(this.#pages.length << PAGE_BITS);
    for (const [number, page] of this.#pages.entries()) values.set(page, number << PAGE_BITS);
    return values.subarray(0, this.length);
  }

  at(index: number): number {
    return this.#pages[index >>> PAGE_BITS]?.[index & IN_PAGE] ?? 0;
  }

  set(index: number, value: number): void {
    const page = this.#pages[index >>> PAGE_BITS];
    if (!page) throw new RangeError(`A list of ${this.length} has no place ${index}.`);
    page[index & IN_PAGE] = value;
  }
}

/** Entries, numbered from 0 as they are added, found by a 32-bit hash. Each takes about 12 bytes. */
export class Postings {
  /** For each entry, its key and the entry added to its slot before it. */
  readonly #links = new IntList();
  #newest = new Int32Array(64).fill(-1);

  add(key: number): void {
    const entry = this.#links.length / 2;
    this.#links.push(key);
    this.#links.push(-1);
    if (entry < this.#newest.length) {
      this.#link(entry);
    } else {
      this.#newest = new Int32Array(2 * entry).fill(-1);
      for (let each = 0; each <= entry; each++) this.#link(each);
    }
  }

  /** Fills an empty table with what `keys` gave. */
  restore(keys: Int32Array): void {
    const newest = new Int32Array(2 ** (32 - Math.clz32(keys.length | 32))).fill(-1);
    const links = new Int32Array(2 * keys.length);
    for (let entry = 0; entry < keys.length; entry++) {
      const key = keys[entry] ?? 0;
      const slot = key & (newest.length - 1);
      links[2 * entry] = key;
      links[2 * entry + 1] = newest[slot] ?? -1;
      newest[slot] = entry;
    }
    this.#newest = newest;
    this.#links.pushAll(links);
  }

  /** By entry. */
  keys(): Int32Array {
    const keys = new Int32Array(this.#links.length / 2);
    for (let entry = 0; entry < keys.length; entry++) keys[entry] = this.#links.at(2 * entry);
    return keys;
  }

  /** The newest entry with this key, or -1. */
  first(key: number): number {
    return this.#seek(this.#newest[key & (this.#newest.length - 1)] ?? -1, key);
  }

  /** The next older entry with the same key, or -1. */
  next(entry: number): number {
    return this.#seek(this.#links.at(2 * entry + 1), this.#links.at(2 * entry));
  }

  #seek(from: number, key: number): number {
    let entry = from;
    while (entry >= 0 && this.#links.at(2 * entry) !== key) entry = this.#links.at(2 * entry + 1);
    return entry;
  }

  #link(entry: number): void {
    const slot = this.#links.at(2 * entry) & (this.#newest.length - 1);
    this.#links.set(2 * entry + 1, this.#newest[slot] ?? -1);
    this.#newest[slot] = entry;
  }
}
