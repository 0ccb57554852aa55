export interface Piece {
  line: number;
  /** Absent if the piece is past the size limit. */
  bytes?: Buffer;
}

const [QUOTE, BACKSLASH, COMMA, LINE_FEED, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,\n[]{}');
const SPACE = 0x20;

/**
 * Cuts JSON into the pieces at one level (0: whole values; 1: the items or members of the outer value), each with its
 * line. JSON.parse gives neither lines nor a stream, and still does all the parsing.
 */
export class JsonSplitter {
  readonly #level: number;
  readonly #maxBytes: number;
  #line: number;
  #depth = 0;
  #inString = false;
  #escaped = false;
  #open: { line: number; parts: Buffer[]; size: number } | undefined;

  constructor(level: 0 | 1, maxBytes: number, line = 1) {
    this.#level = level;
    this.#maxBytes = maxBytes;
    this.#line = line;
  }

  push(chunk: Buffer): Piece[] {
    const pieces: Piece[] = [];
    let start = 0;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] ?? 0;
      if (byte === LINE_FEED) this.#line++;
      if (this.#inString) {
        if (this.#escaped) this.#escaped = false;
        else if (byte === BACKSLASH) this.#escaped = true;
        else if (byte === QUOTE) this.#inString = false;
      } else if (byte > SPACE) {
        const opens = byte === OPEN_LIST || byte === OPEN_OBJECT;
        const closes = byte === CLOSE_LIST || byte === CLOSE_OBJECT;
        if (this.#depth === this.#level && (byte === COMMA || (closes && this.#level > 0))) {
          this.#close(chunk.subarray(start, index), pieces);
        } else if (!this.#open && !(opens && this.#depth < this.#level)) {
          this.#open = { line: this.#line, parts: [], size: 0 };
          start = index;
        }
        this.#inString = byte === QUOTE;
        this.#depth = Math.max(0, this.#depth + Number(opens) - Number(closes));
        if (closes && this.#depth === 0) this.#close(chunk.subarray(start, index + 1), pieces);
      }
    }
    this.#hold(chunk.subarray(start), pieces);
    return pieces;
  }

  /** What is left. An unclosed list ends with a piece that will not parse, so that a cut-off file is noticed. */
  end(): Piece[] {
    const pieces: Piece[] = [];
    this.#close(Buffer.alloc(0), pieces);
    if (this.#depth === 1 && this.#level === 1) pieces.push({ line: this.#line, bytes: Buffer.alloc(0) });
    return pieces;
  }

  #hold(bytes: Buffer, pieces: Piece[]): void {
    const open = this.#open;
    if (!open || open.size > this.#maxBytes) return;
    open.size += bytes.length;
    open.parts.push(bytes);
    if (open.size > this.#maxBytes) pieces.push({ line: open.line });
  }

  #close(bytes: Buffer, pieces: Piece[]): void {
    this.#hold(bytes, pieces);
    const open = this.#open;
    if (open && open.size <= this.#maxBytes) pieces.push({ line: open.line, bytes: Buffer.concat(open.parts) });
    this.#open = undefined;
  }
}
