import { readSync } from "node:fs";
import { NEWLINE } from "./line-buffer.js";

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
