import type { Hash } from "node:crypto";
import {
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { chunksOf, EMPTY, hashOfPart, holdsAt, type Mark, markOf, sizeOf } from "./file-hash.js";
import { diskStop } from "./journal.js";
import { LineBuffer } from "./line-buffer.js";

const FLUSH_BYTES = 1 << 18;

/** Where a file is written until it is whole. No user would choose this name, as one might NAME.tmp. */
export function draftOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.agar-draft`);
}

function openEmpty(path: string): number {
  rmSync(path, { force: true });
  return openSync(path, "a");
}

/** Undefined if adding to the file would change one that has another name too, or is not allowed. */
function openToAppend(path: string): number | undefined {
  try {
    const descriptor = openSync(path, constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW);
    if (fstatSync(descriptor).nlink === 1) return descriptor;
    closeSync(descriptor);
  } catch {}
  return undefined;
}

/**
 * A JSONL file. It replaces the file at `path` only on `publish`, may grow after that, and never ends in part of a
 * line. A disk's failure is thrown as a `Stop`.
 */
export class LineFile {
  /** Those added. */
  lines = 0;
  readonly draft: string;
  /** As far as it has been flushed. */
  mark: Mark;
  private descriptor: number;
  private readonly buffered = new LineBuffer();
  /** How many of its first bytes are still only in the file at `path`. */
  private borrowed: number;
  private isComparing = false;

  /** It begins as the file at `path` does, up to `start`. The caller has checked those bytes, and hashed them. */
  constructor(
    readonly path: string,
    private readonly hash?: Hash,
    start: Mark = EMPTY,
  ) {
    this.draft = draftOf(path);
    this.mark = start;
    this.borrowed = start.bytes;
    this.descriptor = onDisk(() => openEmpty(this.draft));
  }

  /** Before any line: those that the file at `path` already has are then compared with it, and not written. */
  mayRepeatFile(): void {
    this.isComparing = true;
  }

  add(line: string): void {
    this.lines++;
    this.buffered.add(line);
    if (this.buffered.size > FLUSH_BYTES) this.flush();
  }

  get isBehind(): boolean {
    return this.buffered.size > 0;
  }

  flush(): void {
    if (this.buffered.size > 0) this.write(this.buffered.take());
  }

  write(bytes: Buffer): void {
    try {
      this.isComparing &&= holdsAt(this.path, this.borrowed, bytes);
      if (this.isComparing) this.borrowed += bytes.length;
      else writeFileSync(this.descriptor, bytes);
    } catch (error) {
      onDisk(() => ftruncateSync(this.descriptor, this.mark.bytes - this.borrowed));
      throw diskStop(error);
    }
    this.mark = { bytes: this.mark.bytes + bytes.length, crc: crc32(bytes, this.mark.crc) };
    this.hash?.update(bytes);
  }

  /** Of what has been flushed, if the file was given a hash to keep. */
  get digest(): string | undefined {
    return this.hash?.copy().digest("hex");
  }

  /** Before `publish`: whether it starts with every byte of the file that it will replace, if there is one. */
  continues(): boolean {
    this.flush();
    const more = sizeOf(this.path) - this.borrowed;
    return more === 0 || (more > 0 && hashOfPart(this.path, more, this.borrowed) === hashOfPart(this.draft, more));
  }

  /** Before `publish`: leaves out its first bytes. */
  dropStart(bytes: number): void {
    this.flush();
    onDisk(() => this.redraft(chunksOf(this.draft, undefined, bytes)));
    this.mark = onDisk(() => markOf(this.draft));
  }

  /** `durable` is for a file that the journal could not rebuild, or that someone may take away at once. */
  publish({ durable = false } = {}): void {
    this.flush();
    this.isComparing = false;
    onDisk(() => {
      const inPlace = this.borrowed > 0 && this.continues() ? openToAppend(this.path) : undefined;
      if (inPlace !== undefined) this.appendTo(inPlace);
      else if (this.borrowed > 0) this.redraft(chunksOf(this.path, this.borrowed), chunksOf(this.draft));
      if (durable) fdatasyncSync(this.descriptor);
      if (inPlace === undefined) renameSync(this.draft, this.path);
    });
  }

  /** Drops what was not flushed, and the draft if it was never published. */
  close(): void {
    closeSync(this.descriptor);
    rmSync(this.draft, { force: true });
  }

  private appendTo(descriptor: number): void {
    const { size } = fstatSync(descriptor);
    const rest = chunksOf(this.draft, undefined, size - this.borrowed);
    closeSync(this.descriptor);
    [this.descriptor, this.borrowed] = [descriptor, 0];
    try {
      for (const chunk of rest) writeFileSync(descriptor, chunk);
    } catch (error) {
      ftruncateSync(descriptor, size);
      throw error;
    }
    rmSync(this.draft);
  }

  private redraft(...parts: Iterable<Buffer>[]): void {
    const next = draftOf(this.draft);
    const descriptor = openEmpty(next);
    closeSync(this.descriptor);
    [this.descriptor, this.borrowed] = [descriptor, 0];
    try {
      for (const part of parts) for (const chunk of part) writeFileSync(descriptor, chunk);
      renameSync(next, this.draft);
    } finally {
      rmSync(next, { force: true });
    }
  }
}

/** Replaces a file with these lines, whole or not at all. */
export function writeLines(path: string, lines: Iterable<string>): void {
  const file = new LineFile(path);
  try {
    for (const line of lines) file.add(line);
    file.publish({ durable: true });
  } finally {
    file.close();
  }
}

export function onDisk<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw diskStop(error);
  }
}
