import { createReadStream, existsSync, readSync } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { NEWLINE } from "./line-buffer.js";
import { GZIP } from "./run-folder.js";

/** A file's bytes, unzipped if its name says so. Those of a damaged archive end where the damage is found. */
async function* contentOf(path: string): AsyncGenerator<Buffer> {
  if (!existsSync(path)) return;
  const file = createReadStream(path, { highWaterMark: 1 << 20 });
  try {
    yield* path.endsWith(GZIP) ? pipeline(file, createGunzip({ chunkSize: 1 << 16 }), () => {}) : file;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
  }
}

/** For files that an editor may have saved: each line that is not blank, without its byte order mark or CR. */
export async function scanSavedLines(paths: string | readonly string[], onLine: (text: string) => void): Promise<void> {
  const take = (text: string): void => {
    if (/\S/.test(text)) onLine(text.slice(text.startsWith("\ufeff") ? 1 : 0, text.endsWith("\r") ? -1 : undefined));
  };
  for (const path of [paths].flat()) {
    let rest: Buffer[] = [];
    for await (const chunk of contentOf(path)) {
      rest.push(chunk);
      if (!chunk.includes(NEWLINE)) continue;
      const bytes = Buffer.concat(rest);
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        take(bytes.toString("utf8", start, end));
        start = end + 1;
      }
      rest = [bytes.subarray(start)];
    }
    take(Buffer.concat(rest).toString());
  }
}

let scratch = Buffer.allocUnsafe(1024);
let expectedBytes = scratch.length;

/** The line that starts at `offset` in an open file. Lines read in a row tend to be alike in length. */
export function lineAt(descriptor: number, offset: number): string {
  for (let size = expectedBytes; ; size *= 4) {
    if (scratch.length < size) scratch = Buffer.allocUnsafe(size);
    const read = readSync(descriptor, scratch, 0, size, offset);
    const end = scratch.subarray(0, read).indexOf(NEWLINE);
    if (end < 0 && read === size) continue;
    expectedBytes = 2 * Math.max(end, 256);
    return scratch.toString("utf8", 0, end < 0 ? read : end);
  }
}

const PAGE_BYTES = 1 << 15;
const PAGES = 128;

/** Reads lines of a file that only grows. Rows are read in about the order of their lines, so most need no system call. */
export class LinePages {
  private readonly pages: { start: number; bytes: Buffer }[] = [];
  private readonly buffers: Buffer[] = [];

  constructor(private readonly descriptor: number) {}

  lineAt(offset: number): string {
    const within = offset % PAGE_BYTES;
    const bytes = this.pageAt(offset - within);
    const end = bytes.indexOf(NEWLINE, within);
    return end < 0 ? lineAt(this.descriptor, offset) : bytes.toString("utf8", within, end);
  }

  private pageAt(start: number): Buffer {
    const place = (start / PAGE_BYTES) % PAGES;
    const page = this.pages[place];
    if (page?.start === start) return page.bytes;
    const buffer = this.buffers[place] ?? Buffer.allocUnsafe(PAGE_BYTES);
    const bytes = buffer.subarray(0, readSync(this.descriptor, buffer, 0, PAGE_BYTES, start));
    [this.buffers[place], this.pages[place]] = [buffer, { start, bytes }];
    return bytes;
  }
}
