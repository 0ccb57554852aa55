import { closeSync, fdatasync, ftruncateSync, openSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { type Deferred, deferred } from "../base/deferred.js";
import { messageOf, Stop } from "../base/errors.js";
import type { Mark } from "./file-hash.js";
import { JournalFile, type Listener } from "./journal-file.js";
import { LineBuffer } from "./line-buffer.js";

export interface JournalEvent {
  type: string;
}

export function diskStop(error: unknown): Stop {
  return new Stop("disk", {
    problem: `Cannot write to the run folder: ${messageOf(error)}`,
    fix: "Free some space, or move the folder to another disk.",
  });
}

export interface JournalListeners<Event> {
  /** Sees each past event on opening, and each new one as it is appended: state is a fold of the events. */
  apply: Listener<Event>;
  /** Sees the same events, each only once it is on disk: for files that follow from the journal. */
  project?: (event: Event) => void;
  /** The journal is on disk up to here. Nothing that waits for those events has gone ahead yet. */
  synced?: (mark: Mark, isAnotherUnderWay: boolean) => void;
}

interface Group<Event> extends Deferred<void> {
  events: Event[];
}

function newGroup<Event>(): Group<Event> {
  const group = Object.assign(deferred<void>(), { events: [] });
  // Not every append is awaited; a failure also reaches the next append and `flush`.
  group.promise.catch(() => {});
  return group;
}

/** An append-only JSONL file. Events are written once per turn of the event loop, and synced in groups. */
export class Journal<Event extends JournalEvent> {
  private readonly unwritten = new LineBuffer();
  private group = newGroup<Event>();
  private last: Promise<void> = Promise.resolve();
  private syncing = false;
  private failure: Stop | undefined;
  private closing: Promise<void> | undefined;

  /** The offset of the next event. */
  size: number;
  /** As far as the file has been written. */
  mark: Mark;

  private constructor(
    private readonly descriptor: number,
    readonly file: JournalFile,
    private readonly listeners: JournalListeners<Event>,
  ) {
    this.size = file.end.bytes;
    this.mark = file.end;
  }

  /** Creates the file or replays it, from the offset that `skip` gives. The first append trims a torn last line. */
  static async open<Event extends JournalEvent>(
    path: string,
    listeners: JournalListeners<Event>,
    skip?: (file: JournalFile) => number,
  ): Promise<Journal<Event>> {
    const descriptor = openSync(path, "a+");
    let file: JournalFile | undefined;
    try {
      file = new JournalFile(path);
      await file.replay<Event>((event, offset) => {
        listeners.apply(event, offset);
        listeners.project?.(event);
      }, skip?.(file));
      return new Journal(descriptor, file, listeners);
    } catch (error) {
      file?.close();
      closeSync(descriptor);
      throw error;
    }
  }

  /** Resolves when the event, and so every earlier one, is on disk. Rejects with a `Stop` if the disk fails. */
  append(event: Event): Promise<void> {
    if (this.failure) return this.last;
    const line = JSON.stringify(event);
    this.listeners.apply(event, this.size);
    if (this.unwritten.size === 0) setImmediate(() => this.commit());
    this.size += this.unwritten.add(line);
    this.group.events.push(event);
    this.last = this.group.promise;
    return this.last;
  }

  read(offset: number): Event {
    this.write();
    if (this.failure) throw this.failure;
    return this.file.read(offset);
  }

  flush(): Promise<void> {
    return this.last;
  }

  /** Later appends reject: the descriptor's number may by then belong to another file. */
  close(): Promise<void> {
    this.closing ??= this.last.finally(() => {
      this.fail(new Error("the journal is closed"));
      closeSync(this.descriptor);
      this.file.close();
    });
    return this.closing;
  }

  private write(): void {
    if (this.unwritten.size === 0 || this.failure) return;
    try {
      if (this.mark === this.file.end) ftruncateSync(this.descriptor, this.file.fileBytes);
      const bytes = this.unwritten.take();
      writeFileSync(this.descriptor, bytes);
      this.mark = { bytes: this.mark.bytes + bytes.length, crc: crc32(bytes, this.mark.crc) };
    } catch (error) {
      this.fail(error);
    }
  }

  private commit(): void {
    this.write();
    if (this.syncing || this.failure || this.group.events.length === 0) return;
    const { group, mark } = this;
    this.group = newGroup();
    this.syncing = true;
    fdatasync(this.descriptor, (syncError) => {
      this.syncing = false;
      try {
        if (syncError) throw syncError;
        this.commit();
        for (const event of group.events) this.listeners.project?.(event);
        this.listeners.synced?.(mark, this.syncing);
        group.resolve();
      } catch (error) {
        this.fail(error);
        group.reject(this.failure);
      }
    });
  }

  private fail(error: unknown): void {
    this.failure ??= diskStop(error);
    this.group.reject(this.failure);
    this.last = this.group.promise;
  }
}
