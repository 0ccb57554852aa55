import { createHash, type Hash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { crc32 } from "node:zlib";
import { entryOf } from "../base/tally.js";

const CHUNK_BYTES = 1 << 20;

/** The start of a file: its length, and its CRC-32. */
export interface Mark {
  readonly bytes: number;
  readonly crc: number;
}

export const EMPTY: Mark = { bytes: 0, crc: 0 };

/** By path: the hashes of a file's starts, by their lengths. */
const known = new Map<string, { stamp: string; starts: Map<number, Hash> }>();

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
  const buffer = Buffer.allocUnsafe(Math.min(bytes, CHUNK_BYTES));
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

/** Whether a file has these very bytes at an offset. @internal */
export function holdsAt(path: string, offset: number, bytes: Buffer): boolean {
  if (sizeOf(path) < offset + bytes.length) return false;
  let done = 0;
  for (const chunk of chunksOf(path, bytes.length, offset)) {
    if (!chunk.equals(bytes.subarray(done, done + chunk.length))) return false;
    done += chunk.length;
  }
  return done === bytes.length;
}

function hashing(path: string, bytes?: number, from?: number, hash = createHash("sha256")): Hash {
  for (const chunk of chunksOf(path, bytes, from)) hash.update(chunk);
  return hash;
}

export function hashOfPart(path: string, bytes?: number, from?: number): string {
  return hashing(path, bytes, from).digest("hex");
}

/**
 * A sha256 that has taken in the start of a file, and can take more. Undefined if there is no file. Until the file
 * changes, it goes on from the longest start that has been hashed. @internal
 */
export function hashingStart(path: string, bytes?: number): Hash | undefined {
  const stamp = stampOf(path);
  if (stamp === undefined) return undefined;
  if (known.get(path)?.stamp !== stamp) known.delete(path);
  const { starts } = entryOf(known, path, () => ({ stamp, starts: new Map<number, Hash>() }));
  const end = bytes ?? sizeOf(path);
  const from = Math.max(0, ...[...starts.keys()].filter((length) => length <= end));
  return entryOf(starts, end, () => hashing(path, end - from, from, starts.get(from)?.copy())).copy();
}

/** The sha256 of a file or of its first `bytes`, or undefined if there is no file. */
export function hashOf(path: string, bytes?: number): string | undefined {
  return hashingStart(path, bytes)?.digest("hex");
}
