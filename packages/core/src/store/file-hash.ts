import { createHash, type Hash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { crc32 } from "node:zlib";

const CHUNK_BYTES = 1 << 20;

/** The start of a file: its length, and its CRC-32. */
export interface Mark {
  readonly bytes: number;
  readonly crc: number;
}

export const EMPTY: Mark = { bytes: 0, crc: 0 };

const known = new Map<string, { stamp: string; hash: Hash }>();
const starts: typeof known = new Map();

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Changes whenever the file does. Undefined if there is no file. */
export function stampOf(path: string): string | undefined {
  const found = statSync(path, { throwIfNoEntry: false, bigint: true });
  return found?.isFile() ? `${found.ino} ${found.size} ${found.mtimeNs} ${found.ctimeNs}` : undefined;
}

/** So many `bytes` of a file, in pieces that are each good until the next. @internal */
export function* chunksOf(path: string, bytes = Number.POSITIVE_INFINITY, from = 0): Generator<Buffer> {
  const descriptor = openSync(path, "r");
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let done = 0; done < bytes; ) {
      const read = readSync(descriptor, buffer, 0, Math.min(bytes - done, CHUNK_BYTES), from > 0 ? from + done : null);
      if (read === 0) return;
      done += read;
      yield buffer.subarray(0, read);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function markOf(path: string, most?: number): Mark {
  let [bytes, crc] = [0, 0];
  for (const chunk of chunksOf(path, most)) [bytes, crc] = [bytes + chunk.length, crc32(chunk, crc)];
  return { bytes, crc };
}

export function startsWith(path: string, { bytes, crc }: Mark): boolean {
  return stampOf(path) !== undefined && sizeOf(path) >= bytes && markOf(path, bytes).crc === crc;
}

function hashing(path: string, bytes?: number, from?: number): Hash {
  const hash = createHash("sha256");
  for (const chunk of chunksOf(path, bytes, from)) hash.update(chunk);
  return hash;
}

export function hashOfPart(path: string, bytes?: number, from?: number): string {
  return hashing(path, bytes, from).digest("hex");
}

/** A file is read again only if it has changed. */
function hashingAll(path: string): Hash | undefined {
  const stamp = stampOf(path);
  if (stamp === undefined) return undefined;
  if (known.get(path)?.stamp !== stamp) known.set(path, { stamp, hash: hashing(path) });
  return known.get(path)?.hash.copy();
}

/** A sha256 that has taken in the start of a file, which the caller has checked, and can take more. @internal */
export function hashingStart(path: string, { bytes, crc }: Mark): Hash {
  const stamp = `${bytes} ${crc}`;
  let start = starts.get(path);
  if (start?.stamp !== stamp)
    start = { stamp, hash: (bytes === sizeOf(path) && hashingAll(path)) || hashing(path, bytes) };
  starts.set(path, start);
  return start.hash.copy();
}

/** A file's sha256, or undefined if there is none. */
export function hashOf(path: string): string | undefined {
  return hashingAll(path)?.digest("hex");
}
