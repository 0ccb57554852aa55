import type { ReaderRow } from "./data.js";

const KEY = "agar-ticks";

function hashOf(texts: readonly string[]): string {
  let hash = 0x811c9dc5;
  for (const text of texts) {
    for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

function nameOf({ id, at }: ReaderRow): string {
  return hashOf([id ?? at]);
}

/** Every run numbers its rows alike, so a mark covers the text too. Other local pages can read it, so it is a hash. */
function markOf(row: ReaderRow): string {
  return `${nameOf(row)}.${hashOf(row.fields.map(({ text }) => text))}`;
}

function storedMarks(): Set<string> {
  try {
    return new Set(localStorage.getItem(KEY)?.match(/\S+/g));
  } catch {
    return new Set();
  }
}

/** Ticks in the browser's storage, which outlast the page and apply to any report of the same rows. */
export class SavedTicks {
  private readonly marks = storedMarks();
  /** Spares hashing the text of every row. */
  private readonly names = new Set(Array.from(this.marks, (mark) => mark.split(".")[0]));

  among(rows: readonly ReaderRow[]): ReaderRow[] {
    return rows.filter((row) => this.names.has(nameOf(row)) && this.marks.has(markOf(row)));
  }

  set(rows: readonly ReaderRow[], ticked: boolean): void {
    // Another tab may have ticked rows since.
    const marks = storedMarks();
    for (const row of rows) marks[ticked ? "add" : "delete"](markOf(row));
    try {
      localStorage.setItem(KEY, [...marks].join(" "));
    } catch {
      // Storage is full or turned off, so the browser asks before it closes the page.
      window.onbeforeunload = (event) => event.preventDefault();
    }
  }
}
