import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { objectIn } from "../base/json.js";
import { BlockCache } from "./block-cache.js";
import { EMPTY, type Mark } from "./file-hash.js";
import { BLOCK_START, type Block, blockAt, decodeBlock } from "./journal-block.js";
import { LinePages } from "./line-at.js";
import { NEWLINE } from "./line-buffer.js";

/** `offset` is where the event's line starts, in the journal as it would be with no block packed. */
export type Listener<Event> = (event: Event, offset: number) => void;

const CHUNK_BYTES = 1 << 20;
const EVENT_START = '{"type":"';

/** A run of whole lines, plain or packed. */
interface Stretch {
  before: Mark;
  bytes: number;
  /** Where it lies in the file. */
  at: number;
  block?: Block;
}

/** Reads a journal as it stood when it was opened. Opening checksums the file, and parses nothing. */
export class JournalFile {
  /** Up to its last whole line. A missing file is empty. */
  end: Mark = EMPTY;
  /** The same place in the file. */
  fileBytes = 0;
  /** Up to the end of the last block. */
  packed = { ...EMPTY, fileBytes: 0 };
  /** How many blocks, and replayed lines, held no event. */
  damaged = 0;
  /** False after a replay if the file holds something, and nothing like an event. */
  isJournal = true;
  private stretches: Stretch[] = [];
  private descriptor: number | undefined;
  private pages: LinePages | undefined;
  private inode: number | undefined;
  private buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  private readonly cache = new BlockCache();

  constructor(readonly path: string) {
    if (existsSync(path)) this.open();
  }

  startsWith({ bytes, crc }: Mark): boolean {
    if (this.damaged > 0) return false;
    if (bytes >= this.end.bytes) return bytes === this.end.bytes && crc === this.end.crc;
    const stretch = this.stretchAt(bytes);
    if (!stretch) return false;
    const { before } = stretch;
    const start = bytes === before.bytes ? "" : this.linesOf(stretch).subarray(0, bytes - before.bytes);
    return crc32(start, before.crc) === crc;
  }

  /** Feeds `listener` every event from an offset on. A damaged line is passed over and counted. */
  async replay<Event>(listener: Listener<Event>, from = 0): Promise<void> {
    for (const stretch of this.stretches) {
      const offset = stretch.before.bytes;
      if (offset + stretch.bytes <= from) continue;
      // Lets Ctrl-C through.
      await setImmediate();
      const bytes = this.linesOf(stretch);
      for (let start = Math.max(0, from - offset), end: number; start < bytes.length; start = end + 1) {
        end = bytes.indexOf(NEWLINE, start);
        if (end < 0) end = bytes.length;
        const text = bytes.toString("utf8", start, end);
        const event = objectIn<Event & { type: unknown }>(text);
        if (typeof event?.type !== "string") this.damaged++;
        else {
          this.isJournal ||= text.startsWith(EVENT_START);
          listener(event, offset + start);
        }
      }
    }
  }

  /** The event at an offset, which may have been appended since the file was opened. */
  read<Event>(offset: number): Event {
    const descriptor = this.open();
    this.pages ??= new LinePages(descriptor);
    const stretch = offset < this.packed.bytes ? this.stretchAt(offset) : undefined;
    if (!stretch) return JSON.parse(this.pages.lineAt(offset + this.fileBytes - this.end.bytes));
    const within = offset - stretch.before.bytes;
    if (!stretch.block) return JSON.parse(this.pages.lineAt(stretch.at + within));
    return JSON.parse(this.cache.lineAt(stretch.before.bytes, within, () => this.linesOf(stretch)));
  }

  /** A later read opens the file again. */
  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = this.pages = undefined;
  }

  private open(): number {
    if (this.descriptor !== undefined) return this.descriptor;
    this.descriptor = openSync(this.path, "r");
    const { ino, size } = fstatSync(this.descriptor);
    // Packing puts another file in its place, with the same offsets.
    if (ino !== this.inode) this.scan(size);
    this.inode = ino;
    return this.descriptor;
  }

  private scan(size: number): void {
    [this.end, this.fileBytes, this.stretches] = [EMPTY, 0, []];
    for (let wanted = CHUNK_BYTES; ; ) {
      const { end: before, fileBytes: at } = this;
      const bytes = this.bytesAt(at, Math.min(wanted, size - at));
      const nextBlock = bytes.indexOf(BLOCK_START, 1, "latin1");
      const length = nextBlock < 0 ? bytes.lastIndexOf(NEWLINE) + 1 : nextBlock;
      const block = blockAt(bytes);
      const isWhole = block && at + block.fileBytes <= size && block.isIntact(this.bytesAt(at, block.fileBytes));
      if (isWhole) {
        if (block.start !== before.bytes) this.damaged++;
        const start = Math.max(block.start, before.bytes);
        const lines = block.end.bytes - block.start;
        this.stretches.push({ before: { bytes: start, crc: before.crc }, bytes: lines, at, block });
        [this.end, this.fileBytes] = [{ bytes: start + lines, crc: block.end.crc }, at + block.fileBytes];
        this.packed = { ...this.end, fileBytes: this.fileBytes };
      } else if (length > 0) {
        this.stretches.push({ before, bytes: length, at });
        this.end = { bytes: before.bytes + length, crc: crc32(bytes.subarray(0, length), before.crc) };
        this.fileBytes += length;
      } else if (bytes.length < wanted) {
        // What is left is a torn last line.
        this.isJournal = at === 0 && EVENT_START.startsWith(bytes.toString("utf8", 0, EVENT_START.length));
        return;
      }
      wanted = this.fileBytes === at ? 2 * wanted : CHUNK_BYTES;
    }
  }

  private stretchAt(offset: number): Stretch | undefined {
    return this.stretches.findLast(({ before }) => before.bytes <= offset);
  }

  private linesOf({ at, bytes, block }: Stretch): Buffer {
    return block ? decodeBlock(block, this.bytesAt(at, block.fileBytes)) : this.bytesAt(at, bytes);
  }

  /** Good until the next call. */
  private bytesAt(at: number, bytes: number): Buffer {
    if (this.buffer.length < bytes) this.buffer = Buffer.allocUnsafe(bytes);
    return this.buffer.subarray(0, readSync(this.open(), this.buffer, 0, bytes, at));
  }
}

/** Feeds every event to `listener`, and returns the file, closed, from which any of them can be read again. */
export async function replayJournal<Event>(path: string, listener: Listener<Event>): Promise<JournalFile> {
  const file = new JournalFile(path);
  await file.replay(listener).finally(() => file.close());
  return file;
}
