import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { crc32, createGunzip, gzip } from "node:zlib";
import { chunksOf, EMPTY, type Mark, sizeOf } from "./file-hash.js";
import { BLOCK_BYTES, type Effort, encodeBlock } from "./journal-block.js";
import type { JournalFile } from "./journal-file.js";
import { NEWLINE } from "./line-buffer.js";
import { LineFile } from "./line-file.js";
import { GZIP } from "./run-folder.js";

const MEMBER_BYTES = 1 << 21;
const GZIP_LEVEL = { quick: 1, thorough: 6 };

interface Source {
  path: string;
  /** The lines that are packed already, and where the next lies in the file. */
  packed: Mark & { fileBytes: number };
  pieceBytes: number;
  /** `end` is the file up to the end of these lines. */
  encode(lines: Buffer, end: Mark, effort: Effort): Promise<Buffer>;
}

/** Compresses a file as it grows, a piece at a time, mostly on another thread. Nothing is replaced before `publish`. */
export class Packer {
  private done: Mark;
  private buffer: Buffer | undefined;

  private constructor(
    private readonly source: Source,
    private readonly target: LineFile,
  ) {
    this.done = source.packed;
  }

  /** Adds a file's lines to NAME.gz, which stands as `before` says. */
  static ofSnapshot(path: string, before: Mark): Packer {
    const encode: Source["encode"] = (lines, _, effort) =>
      promisify(gzip)(lines, { level: GZIP_LEVEL[effort], chunkSize: 1 << 20 });
    const source = { path, packed: { ...EMPTY, fileBytes: 0 }, pieceBytes: MEMBER_BYTES, encode };
    return new Packer(source, new LineFile(path + GZIP, undefined, before));
  }

  /** The first line stays plain, so that an earlier release reads the format and refuses it. */
  static ofJournal({ path, packed }: JournalFile): Packer {
    async function encode(lines: Buffer, end: Mark, effort: Effort): Promise<Buffer> {
      const first = lines.subarray(0, end.bytes > lines.length ? 0 : lines.indexOf(NEWLINE) + 1);
      const rest = lines.subarray(first.length);
      if (rest.length === 0) return first;
      return Buffer.concat([first, await encodeBlock(rest, end.bytes - rest.length, end, effort)]);
    }
    const target = new LineFile(path);
    try {
      for (const chunk of chunksOf(path, packed.fileBytes)) target.write(chunk);
    } catch (error) {
      target.close();
      throw error;
    }
    return new Packer({ path, packed, pieceBytes: BLOCK_BYTES, encode }, target);
  }

  bytesBefore(end: Mark): number {
    return end.bytes - this.done.bytes;
  }

  /** Whether lines up to this offset would fill a piece. */
  hasPiece(end: Mark): boolean {
    return this.bytesBefore(end) >= this.source.pieceBytes;
  }

  /** Takes the next piece of the lines up to `end`. */
  async step(end: Mark, effort: Effort): Promise<void> {
    const { path, packed, pieceBytes, encode } = this.source;
    const left = this.bytesBefore(end);
    const file = await open(path, "r");
    let lines: Buffer | undefined;
    try {
      for (let size = Math.min(left, pieceBytes); !lines?.length; size = Math.min(left, 2 * size)) {
        if (!this.buffer || this.buffer.length < size) this.buffer = Buffer.allocUnsafe(size);
        const { bytesRead } = await file.read(this.buffer, 0, size, packed.fileBytes + this.done.bytes - packed.bytes);
        lines = this.buffer.subarray(0, this.buffer.subarray(0, bytesRead).lastIndexOf(NEWLINE) + 1);
        if (lines.length === 0 && size === left) throw changed(path);
      }
    } finally {
      await file.close();
    }
    const done = { bytes: this.done.bytes + lines.length, crc: crc32(lines, this.done.crc) };
    this.target.write(await encode(lines, done, effort));
    this.done = done;
  }

  /** Takes the rest, and makes sure that it was all as written. */
  async finish(end: Mark, effort: Effort, signal: AbortSignal | undefined): Promise<void> {
    // An archive of no lines still needs its header.
    if (end.bytes === 0) this.target.write(await this.source.encode(Buffer.alloc(0), EMPTY, effort));
    while (this.done.bytes < end.bytes) {
      signal?.throwIfAborted();
      await this.step(end, effort);
    }
    if (this.done.crc !== end.crc) throw changed(this.source.path);
  }

  publish(): Mark {
    this.target.publish({ durable: true });
    return this.target.mark;
  }

  close(): void {
    this.target.close();
  }
}

function changed(path: string): Error {
  return new Error(`${path} was changed while the command ran.`);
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
