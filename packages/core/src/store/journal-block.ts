import { promisify } from "node:util";
import { brotliCompress, brotliDecompressSync, constants, crc32 } from "node:zlib";
import type { Mark } from "./file-hash.js";

// Part of a run folder's format. A block stands in a journal for a run of whole lines: a line of header, then Brotli.

/** No line of JSON holds its first byte, so the next block can be found after any damage. */
export const BLOCK_START = "\x1fblock ";

/** A prompt quotes replies from up to a window of records ago, and only within a block is such a text held once. */
export const BLOCK_BYTES = 1 << 24;

const HEADER = /^(.block (\d+) (\d+) (\d+) (\d+)) (\d+)\n/;
const MAX_HEADER_BYTES = 100;

export interface Block {
  /** The offset of its first line. */
  start: number;
  /** The journal up to its end. */
  end: Mark;
  /** Of its header, and of the whole block. */
  headerBytes: number;
  fileBytes: number;
  isIntact(bytes: Buffer): boolean;
}

export async function encodeBlock(lines: Buffer, before: Mark): Promise<Buffer> {
  const params = {
    // The least quality, and the hint, with which Brotli finds repeats that lie megabytes apart.
    [constants.BROTLI_PARAM_QUALITY]: 4,
    [constants.BROTLI_PARAM_SIZE_HINT]: lines.length,
    [constants.BROTLI_PARAM_LGWIN]: Math.log2(BLOCK_BYTES),
  };
  const body = await promisify(brotliCompress)(lines, { params, chunkSize: 1 << 20 });
  const end = { bytes: before.bytes + lines.length, crc: crc32(lines, before.crc) };
  const fields = `${BLOCK_START}${before.bytes} ${end.bytes} ${end.crc} ${body.length}`;
  return Buffer.concat([Buffer.from(`${fields} ${crc32(body, crc32(fields))}\n`), body]);
}

/** Undefined unless the bytes start with a block's header. */
export function blockAt(bytes: Buffer): Block | undefined {
  const [header, fields = "", ...numbers] = HEADER.exec(bytes.toString("latin1", 0, MAX_HEADER_BYTES)) ?? [];
  if (!header) return undefined;
  const [start = 0, end = 0, crc = 0, bodyBytes = 0, check] = numbers.map(Number);
  return {
    start,
    end: { bytes: end, crc },
    headerBytes: header.length,
    fileBytes: header.length + bodyBytes,
    isIntact: (whole) => crc32(whole.subarray(header.length), crc32(fields)) === check,
  };
}

export function decodeBlock({ start, end, headerBytes }: Block, bytes: Buffer): Buffer {
  const size = end.bytes - start;
  return brotliDecompressSync(bytes.subarray(headerBytes), { chunkSize: size + 64, maxOutputLength: size });
}
