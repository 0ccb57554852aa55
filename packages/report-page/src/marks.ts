import type { ReaderRow } from "./data.js";

/**
 * What the user has said of rows, kept in the browser's storage. It goes by a row's hash, so it holds in any report of
 * the same rows and in no other, and the other local pages that can read the storage learn nothing of the corpus.
 */
export class Marks {
  private readonly values: Map<string, string>;

  constructor(private readonly key: string) {
    this.values = this.stored();
  }

  of({ hash }: ReaderRow): string | undefined {
    return hash === undefined ? undefined : this.values.get(hash);
  }

  among(rows: readonly ReaderRow[]): ReaderRow[] {
    return this.values.size > 0 ? rows.filter((row) => this.of(row) !== undefined) : [];
  }

  /** `undefined` takes a mark away. */
  set(rows: readonly ReaderRow[], markOf: (row: ReaderRow) => string | undefined): void {
    // Another tab may have marked rows since.
    const stored = this.stored();
    for (const row of rows) {
      const [hash, value] = [row.hash, markOf(row)];
      if (hash === undefined) continue;
      for (const values of [stored, this.values]) {
        if (value === undefined) values.delete(hash);
        else values.set(hash, value);
      }
    }
    try {
      localStorage.setItem(this.key, JSON.stringify([...stored]));
    } catch {
      // Storage is full or turned off, so the browser asks before it closes the page.
      window.onbeforeunload = (event) => event.preventDefault();
    }
  }

  private stored(): Map<string, string> {
    try {
      return new Map(JSON.parse(localStorage.getItem(this.key) ?? "[]"));
    } catch {
      return new Map();
    }
  }
}
