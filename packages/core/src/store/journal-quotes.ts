// Part of a run folder's format. Prompts and rows quote earlier replies, often megabytes back, where only Brotli's slow
// settings would find them. So quotes are taken out first, which takes a fraction of the time.

/** Three numbers a quote, as columns, since like numbers compress best together. */
type Quotes = [
  /** The bytes between the last quote and this one. */
  gaps: number[],
  /** The length of what it quotes; negative if it is escaped once more, as in a row's line inside its event. */
  lengths: number[],
  /** Where that starts, from the end of what the last one quoted. */
  jumps: number[],
];

/** Brotli does better with a shorter one. */
const LEAST_BYTES = 96;
const PROBE_BYTES = 16;
const TABLE_BITS = 18;
/** An entry of the table holds a place in steps, and in its other bits more of the hash, which spares most reads. */
const PLACE_BITS = 22;
const PLACE_MASK = (1 << PLACE_BITS) - 1;
const [BACKSLASH, QUOTE_MARK] = [92, 34];

const needsEscape = (byte: number | undefined): boolean => byte === BACKSLASH || byte === QUOTE_MARK;

/** Bytes from `start` to `end` repeat those from `from` to `to`. */
interface Repeat {
  start: number;
  end: number;
  from: number;
  to: number;
}

function hashAt(view: DataView, at: number): number {
  let hash = 0;
  for (let next = at; next < at + PROBE_BYTES; next += 4) {
    hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(next, true), 0x9e3779b1);
  }
  return hash;
}

/** The longest repeat around `at` of the bytes around `source`, which starts at `floor` or later. */
function plainRepeat(bytes: Buffer, view: DataView, source: number, at: number, floor: number): Repeat {
  const distance = at - source;
  let [start, end] = [at, at];
  while (end + 4 <= bytes.length && view.getInt32(end, true) === view.getInt32(end - distance, true)) end += 4;
  while (end < bytes.length && bytes[end] === bytes[end - distance]) end++;
  while (start > floor && start > distance && bytes[start - 1] === bytes[start - 1 - distance]) start--;
  return { start, end, from: start - distance, to: end - distance };
}

/** The same, with a backslash before each byte that JSON would escape. */
function escapedRepeat(bytes: Buffer, source: number, at: number, floor: number): Repeat {
  let [start, end, from, to] = [at, at, source, source];
  for (; from > 0; from--) {
    const width = needsEscape(bytes[from - 1]) ? 2 : 1;
    if (start - width < Math.max(floor, from) || bytes[start - 1] !== bytes[from - 1]) break;
    if (width === 2 && bytes[start - 2] !== BACKSLASH) break;
    start -= width;
  }
  for (; end < bytes.length; to++) {
    const width = needsEscape(bytes[to]) ? 2 : 1;
    if (bytes[end + width - 1] !== bytes[to] || (width === 2 && bytes[end] !== BACKSLASH)) break;
    end += width;
  }
  return { start, end, from, to };
}

/**
 * `rest` is the bytes with their quotes left out. Places are noted at every `step` and looked up at one less, so the two
 * meet within any repeat as long as their product.
 */
export function takeQuotes(bytes: Buffer, step: number): { quotes: Quotes; rest: Buffer } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const table = new Int32Array(1 << TABLE_BITS);
  const rest = Buffer.allocUnsafe(bytes.length);
  const [gaps, lengths, jumps]: Quotes = [[], [], []];
  let [restBytes, done, lastTo, noted] = [0, 0, 0, 0];
  for (let at = 0; at + PROBE_BYTES <= bytes.length; at += step - 1) {
    for (; noted * step + PROBE_BYTES < at; noted++) {
      const hash = hashAt(view, noted * step);
      table[hash >>> (32 - TABLE_BITS)] = (hash << PLACE_BITS) | (noted & PLACE_MASK);
    }
    const hash = hashAt(view, at);
    const entry = table[hash >>> (32 - TABLE_BITS)] as number;
    if (entry === 0 || (entry & ~PLACE_MASK) !== hash << PLACE_BITS) continue;
    const source = (entry & PLACE_MASK) * step;
    const plain = plainRepeat(bytes, view, source, at, done);
    const stopsAtEscape = bytes[plain.end] === BACKSLASH || bytes[plain.end - 1] === BACKSLASH;
    const escaped =
      stopsAtEscape || bytes[plain.start - 1] === BACKSLASH ? escapedRepeat(bytes, source, at, done) : plain;
    const best = escaped.end - escaped.start > plain.end - plain.start ? escaped : plain;
    if (best.end - best.start < LEAST_BYTES) continue;
    restBytes += bytes.copy(rest, restBytes, done, best.start);
    gaps.push(best.start - done);
    lengths.push(best === plain ? best.to - best.from : best.from - best.to);
    jumps.push(best.from - lastTo);
    [done, lastTo] = [best.end, best.to];
    noted = Math.ceil(done / step);
    at = done - 1;
  }
  restBytes += bytes.copy(rest, restBytes, done);
  return { quotes: [gaps, lengths, jumps], rest: rest.subarray(0, restBytes) };
}

/** `size` is that of the bytes that the quotes were taken from. */
export function restoreQuotes([gaps, lengths, jumps]: Quotes, rest: Buffer, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  let [read, done, from] = [0, 0, 0];
  for (const [index, gap] of gaps.entries()) {
    done += rest.copy(bytes, done, read, read + gap);
    read += gap;
    from += jumps[index] as number;
    const length = lengths[index] as number;
    const to = Math.min(size, from + Math.abs(length));
    // A quote may run into itself, and must then be copied in order.
    if (length > 0 && to <= done) {
      bytes.copyWithin(done, from, to);
      done += length;
    } else {
      for (let at = from; at < to; at++) {
        if (length < 0 && needsEscape(bytes[at])) bytes[done++] = BACKSLASH;
        bytes[done++] = bytes[at] as number;
      }
    }
    from = to;
  }
  rest.copy(bytes, done, read);
  return bytes;
}
