import { brotliDecompressSync, constants, crc32, createBrotliCompress } from "node:zlib";
import type { Mark } from "./file-hash.js";
import { restoreQuotes, takeQuotes } from "./journal-quotes.js";

// Part of a run folder's format. A block stands in a journal for a run of whole lines: a line of header, then Brotli
// of a table of quotes, if the header gives its length, and of the lines without them.

/** No line of JSON holds its first byte, so the next block can be found after any damage. */
export const BLOCK_START = "\x1fblock ";

/** A prompt quotes replies from up to a window of records ago, and only within a block is such a text held once. */
export const BLOCK_BYTES = 1 << 24;

/** `thorough` takes five to ten times as long, to save a fifth of a snapshot and a third of a journal. */
export type Effort = "quick" | "thorough";

const SETTINGS = { quick: { quoteStep: 16, quality: 1 }, thorough: { quoteStep: 8, quality: 7 } };

const HEADER = /^(.block (\d+) (\d+) (\d+) (\d+)(?: (\d+))?) (\d+)\n/;
const MAX_HEADER_BYTES = 100;

export interface Block {
  /** The offset of its first line. */
  start: number;
  /** The journal up to its end. */
  end: Mark;
  /** Of its header, and of the whole block. */
  headerBytes: number;
  fileBytes: number;
  tableBytes: number;
  isIntact(bytes: Buffer): boolean;
}

/** `lines` take the journal from the offset `start` to `end`. */
export async function encodeBlock(lines: Buffer, start: number, end: Mark, effort: Effort): Promise<Buffer> {
  const { quoteStep, quality } = SETTINGS[effort];
  const { quotes, rest } = takeQuotes(lines, quoteStep);
  const table = Buffer.from(JSON.stringify(quotes));
  // The block will be the only copy of these lines, and its checksum is of what was encoded, right or wrong.
  if (!restoreQuotes(quotes, rest, lines.length).equals(lines)) throw new Error("A block would not read back.");
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: quality,
    [constants.BROTLI_PARAM_SIZE_HINT]: rest.length,
    [constants.BROTLI_PARAM_LGWIN]: Math.log2(BLOCK_BYTES),
  };
  const brotli = createBrotliCompress({ params, chunkSize: 1 << 22 });
  brotli.write(table);
  const body = Buffer.concat(await brotli.end(rest).toArray());
  const fields = `${BLOCK_START}${start} ${end.bytes} ${end.crc} ${body.length} ${table.length}`;
  return Buffer.concat([Buffer.from(`${fields} ${crc32(body, crc32(fields))}\n`), body]);
}

/** Undefined unless the bytes start with a block's header. */
export function blockAt(bytes: Buffer): Block | undefined {
  const [header, fields = "", ...numbers] = HEADER.exec(bytes.toString("latin1", 0, MAX_HEADER_BYTES)) ?? [];
  if (!header) return undefined;
  const [start = 0, end = 0, crc = 0, bodyBytes = 0, tableBytes = 0, check] = numbers.map((one) => Number(one ?? 0));
  return {
    start,
    end: { bytes: end, crc },
    headerBytes: header.length,
    fileBytes: header.length + bodyBytes,
    tableBytes,
    isIntact: (whole) => crc32(whole.subarray(header.length), crc32(fields)) === check,
  };
}

export function decodeBlock({ start, end, headerBytes, tableBytes }: Block, bytes: Buffer): Buffer {
  const size = end.bytes - start;
  const most = tableBytes + size;
  const body = brotliDecompressSync(bytes.subarray(headerBytes), { chunkSize: most + 64, maxOutputLength: most });
  if (tableBytes === 0) return body;
  return restoreQuotes(JSON.parse(body.toString("latin1", 0, tableBytes)), body.subarray(tableBytes), size);
}
