import { createHash } from "node:crypto";
import { createReadStream, existsSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { crc32, createGunzip, createGzip } from "node:zlib";
import { chunksOf, EMPTY, type Mark, sizeOf } from "./file-hash.js";
import { BLOCK_BYTES, encodeBlock } from "./journal-block.js";
import type { JournalFile } from "./journal-file.js";
import { LineFile } from "./line-file.js";
import { GZIP } from "./run-folder.js";

const NEWLINE = 10;
const CHANGED = "A file was changed while the command ran.";

/** Replaces a file with its first `kept` bytes and what `add` writes, whole or not at all. */
async function rewrite(path: string, kept: number | undefined, add: (file: LineFile) => Promise<void>): Promise<Mark> {
  const file = new LineFile(path);
  try {
    for (const chunk of existsSync(path) ? chunksOf(path, kept) : []) file.write(chunk);
    await add(file);
    file.publish({ durable: true });
    return file.mark;
  } finally {
    file.close();
  }
}

/** Moves a file's lines to the end of NAME.gz, which must stand as `before` says. */
export async function gzipLines(path: string, before: Mark, signal: AbortSignal | undefined): Promise<Mark> {
  const mark = await rewrite(path + GZIP, undefined, async (file) => {
    if (file.mark.bytes !== before.bytes || file.mark.crc !== before.crc) throw new Error(CHANGED);
    const write = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
      for await (const chunk of chunks) file.write(chunk);
    };
    const lines = createReadStream(path, { highWaterMark: 1 << 20 });
    await pipeline(lines, createGzip({ chunkSize: 1 << 18 }), write, { signal });
  });
  rmSync(path);
  return mark;
}

/** The length and hash of what an archive holds. Undefined if any of it is damaged. */
export async function unzipped(path: string): Promise<{ bytes: number; sha256: string } | undefined> {
  const [gunzip, hash] = [createGunzip({ chunkSize: 1 << 20 }), createHash("sha256")];
  let bytes = 0;
  const read = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      hash.update(chunk);
    }
  };
  try {
    await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), gunzip, read);
  } catch {
    return undefined;
  }
  // Lines added after stray bytes could never be read.
  return gunzip.bytesWritten === sizeOf(path) ? { bytes, sha256: hash.digest("hex") } : undefined;
}

/** Turns a closed journal's plain lines into blocks. The first stays, so that an earlier release reads the format. */
export async function packJournal(journal: JournalFile, end: Mark, signal: AbortSignal | undefined): Promise<void> {
  const { path, packed } = journal;
  const source = await open(path, "r");
  let buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  let done: Mark = packed.bytes > 0 ? packed : EMPTY;
  await rewrite(path, packed.fileBytes, async (file) => {
    while (done.bytes < end.bytes) {
      signal?.throwIfAborted();
      const { bytesRead } = await source.read(buffer, 0, buffer.length, packed.fileBytes + done.bytes - packed.bytes);
      const read = buffer.subarray(0, bytesRead);
      const lines = read.subarray(0, 1 + (done.bytes > 0 ? read.lastIndexOf(NEWLINE) : read.indexOf(NEWLINE)));
      if (lines.length === 0 && bytesRead < buffer.length) break;
      if (lines.length === 0) buffer = Buffer.allocUnsafe(2 * buffer.length);
      else {
        const next =
          done.bytes > 0
            ? await encodeBlock(lines, done)
            : { bytes: lines, end: { bytes: lines.length, crc: crc32(lines) } };
        file.write(next.bytes);
        done = next.end;
      }
    }
    if (done.bytes !== end.bytes || done.crc !== end.crc) throw new Error(CHANGED);
  }).finally(() => source.close());
}
