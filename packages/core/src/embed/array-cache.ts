import { hash } from "node:crypto";
import { closeSync, constants, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { AgarError, messageOf } from "../base/errors.js";
import { shortHash } from "../base/hash.js";
import { itemAt } from "../base/item-at.js";
import { cacheFolder } from "../base/locations.js";

const HEADER_BYTES = 4;
const KEY_BYTES = 12;
const CHECKSUM_BYTES = 4;
const BUCKET_SLOTS = 16;
const FIRST_TABLE_BUCKETS = 16;
const MAX_FILE_BYTES = 2 ** 32;

/**
 * Arrays of one width, on disk, by text. The file is a series of hash tables, each four times the last, so nothing is
 * held in memory and a full file overwrites old entries. It needs no lock: a slot that a kill or a second process has
 * torn fails its checksum and reads as a miss.
 */
export class ArrayCache {
  readonly #path: string;

  /** `identity` is everything, apart from the text, that the arrays depend on. */
  constructor(folder: string, identity: string) {
    this.#path = join(cacheFolder(folder), shortHash(identity));
  }

  get(texts: readonly string[]): (Float32Array | undefined)[] {
    return this.#withFile((file) => {
      const header = new Uint32Array(1);
      readSync(file, header, 0, HEADER_BYTES, 0);
      const width = header[0] ?? 0;
      if (width === 0 || width > 2 ** 16) return texts.map(() => undefined);
      const bucket = newBucket(width);
      return texts.map((text) => {
        const key = keyOf(text);
        const { slot } = findSlot(file, key, bucket);
        const body = slot.subarray(CHECKSUM_BYTES);
        if (key.compare(body, 0, KEY_BYTES) !== 0 || slot.readUInt32LE() !== crc32(body)) return undefined;
        return new Float32Array(slot.buffer, body.byteOffset + KEY_BYTES, width).slice();
      });
    });
  }

  set(texts: readonly string[], arrays: readonly Float32Array[]): void {
    const width = arrays[0]?.length;
    if (!width) return;
    this.#withFile((file) => {
      writeSync(file, Uint32Array.of(width), 0, HEADER_BYTES, 0);
      const bucket = newBucket(width);
      texts.forEach((text, index) => {
        const key = keyOf(text);
        const { slot, position } = findSlot(file, key, bucket);
        const body = slot.subarray(CHECKSUM_BYTES);
        key.copy(body);
        new Float32Array(slot.buffer, body.byteOffset + KEY_BYTES, width).set(itemAt(arrays, index));
        slot.writeUInt32LE(crc32(body));
        writeSync(file, slot, 0, slot.length, position);
      });
    });
  }

  #withFile<T>(use: (file: number) => T): T {
    let file: number | undefined;
    try {
      mkdirSync(dirname(this.#path), { recursive: true });
      file = openSync(this.#path, constants.O_RDWR | constants.O_CREAT);
      return use(file);
    } catch (error) {
      throw new AgarError("cache-failed", {
        at: this.#path,
        problem: `The cache cannot be used: ${messageOf(error)}`,
        fix: "Set AGAR_CACHE to a writable folder with free space.",
      });
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }
}

function keyOf(text: string): Buffer {
  return hash("sha256", text, "buffer").subarray(0, KEY_BYTES);
}

function newBucket(width: number): Buffer {
  return Buffer.alloc(BUCKET_SLOTS * (CHECKSUM_BYTES + KEY_BYTES + 4 * width));
}

/** The slot that holds the key, or else the one that it should take, read into `bucket`. */
function findSlot(file: number, key: Buffer, bucket: Buffer): { slot: Buffer; position: number } {
  const slotBytes = bucket.length / BUCKET_SLOTS;
  const tag = key.readUInt32LE();
  for (let table = HEADER_BYTES, buckets = FIRST_TABLE_BUCKETS; ; buckets *= 4) {
    const position = table + (key.readUInt32LE(4) % buckets) * bucket.length;
    bucket.fill(0, readSync(file, bucket, 0, bucket.length, position));
    table += buckets * bucket.length;
    let at = 0;
    for (; at < bucket.length; at += slotBytes) {
      const found = bucket.readUInt32LE(at + CHECKSUM_BYTES);
      if (found === tag || found === 0) break;
    }
    if (at === bucket.length) {
      if (table + 4 * buckets * bucket.length <= MAX_FILE_BYTES) continue;
      at = (tag % BUCKET_SLOTS) * slotBytes;
    }
    return { slot: bucket.subarray(at, at + slotBytes), position: position + at };
  }
}
