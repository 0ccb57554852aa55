import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { entryOf } from "../base/tally.js";
import type { ReplyEvent } from "../call/events.js";
import type { DrawEvent, ValueEvent } from "../store/events.js";
import { EMPTY, hashOf, hashOfPart, type Mark, markOf, sizeOf, startsWith } from "../store/file-hash.js";
import { LineFile } from "../store/line-file.js";
import type { RejectedLine, SnapshotLine } from "../store/lines.js";
import { Packer, unzipped } from "../store/pack.js";
import { GZIP, RUN_FILES } from "../store/run-folder.js";
import type { RunState } from "../store/run-state.js";
import type { RunJournalEvent } from "./ledgers.js";

export function snapshotLine(
  event: ReplyEvent | DrawEvent | ValueEvent,
  stages: { has(name: string): boolean },
): Omit<SnapshotLine, "flavor_version"> {
  const { stage, bucket } = event;
  if (event.type === "draw") return { id: event.id, bucket, output: event.item.values[stage], from: event.item.from };
  if (event.type === "value")
    return { id: event.id, bucket, attempt: event.attempt, output: event.value, recipe: event.recipe };
  const { owner, row, attempt, model, prompt, reply } = event;
  const { text: output, reasoning, stop, host } = reply;
  return { id: stages.has(stage) ? owner : stage, row, bucket, attempt, output, reasoning, stop, model, host, prompt };
}

function isJust(path: string, mark: Mark): boolean {
  return sizeOf(path) === mark.bytes && startsWith(path, mark);
}

/** The stage snapshots and the rejects. They follow from the journal, and are checked against it whenever it is opened. */
export class Snapshots {
  private readonly files = new Map<string, LineFile>();
  /** By a snapshot's plain name: its NAME.gz. The plain file then holds only the lines that follow. */
  private readonly packed = new Map<string, Mark>();
  private version = 0;
  private startAsLeft = false;
  private published = false;

  constructor(
    private readonly folder: string,
    private readonly state: RunState,
    /** Called with each file that is not as Agar wrote it, just before it is replaced. */
    private readonly keep: (path: string) => void,
  ) {}

  /** Goes on from where the files once stood. */
  resume(marks: Record<string, Mark>): void {
    this.version = this.state.flavor.version;
    this.startAsLeft = [RUN_FILES.rejected, ...this.packable()].every((name) => {
      const [path, plain, packed] = [join(this.folder, name), marks[name], marks[name + GZIP]];
      if (packed) this.packed.set(name, packed);
      if (plain || existsSync(path)) this.files.set(name, new LineFile(path, undefined, plain));
      const isPackedAsLeft = packed
        ? isJust(path + GZIP, packed)
        : name === RUN_FILES.rejected || !existsSync(path + GZIP);
      return isPackedAsLeft && (!plain || startsWith(path, plain));
    });
  }

  /** Whether the files that it went on from hold only what the journal says. */
  areUnchanged(): boolean {
    return this.startAsLeft && [...this.files.values()].every((file) => file.continues());
  }

  marks(): Record<string, Mark> {
    this.flush();
    const plain = [...this.files].map(([name, { mark }]) => [name, mark]);
    return Object.fromEntries([...plain, ...[...this.packed].map(([name, mark]) => [name + GZIP, mark])]);
  }

  project(event: RunJournalEvent): void {
    switch (event.type) {
      case "flavor":
        this.version = event.version;
        this.file(RUN_FILES.rejected);
        for (const { file } of this.state.stages.values()) if (!this.packed.has(file)) this.file(file);
        break;
      case "trace":
        this.fileOf(event.stage).add(JSON.stringify(event.line));
        break;
      case "reply":
      case "draw":
      case "value": {
        const line = Object.assign(snapshotLine(event, this.state.stages), { flavor_version: this.version });
        this.fileOf(event.stage).add(JSON.stringify(line));
        break;
      }
      case "reject":
      case "revoke": {
        const { id, slot, bucket, stage, rule, findings, row, reply } = event;
        const line: RejectedLine = { id, slot, bucket, stage, rule, findings, row, reply };
        this.file(RUN_FILES.rejected).add(JSON.stringify(line));
      }
    }
  }

  /** Puts the files in place. From here on they grow where they are. */
  async publish(): Promise<void> {
    const packable = this.packable();
    for (const [name, file] of this.files) {
      const isUnknown = packable.includes(name) && !this.packed.has(name) && existsSync(file.path + GZIP);
      if (isUnknown) await this.takePacked(name, file);
      file.flush();
      if (file.mark.bytes > 0 || !this.packed.has(name)) this.put(file);
      else {
        // An empty file beside the packed one would read as a stage that made no calls.
        if (!file.continues()) this.keep(file.path);
        rmSync(file.path, { force: true });
        this.drop(name);
      }
    }
    this.published = true;
  }

  get isPacked(): boolean {
    return this.packed.size > 0;
  }

  /** The snapshots that have a plain file, and how far each has been flushed. */
  unpacked(): [name: string, end: Mark][] {
    return this.packable().flatMap((name): [string, Mark][] => {
      const file = this.files.get(name);
      return file ? [[name, file.mark]] : [];
    });
  }

  packerOf(name: string): Packer {
    return Packer.ofSnapshot(join(this.folder, name), this.packed.get(name) ?? EMPTY);
  }

  /** Once the packer has taken every line. A file that was edited meanwhile is left for the next command to keep. */
  replaceWith(name: string, packer: Packer): void {
    const file = this.files.get(name);
    const before = this.packed.get(name) ?? EMPTY;
    if (!file || !isJust(file.path, file.mark) || sizeOf(file.path + GZIP) !== before.bytes) return;
    this.packed.set(name, packer.publish());
    rmSync(file.path);
    this.drop(name);
  }

  flush(): void {
    for (const file of this.files.values()) file.flush();
  }

  close(): void {
    for (const file of this.files.values()) file.close();
  }

  private packable(): string[] {
    return [RUN_FILES.judgements, ...Array.from(this.state.stages.values(), ({ file }) => file)];
  }

  /** Leaves to NAME.gz the lines that it has, if it has no others. */
  private async takePacked(name: string, file: LineFile): Promise<void> {
    const path = file.path + GZIP;
    const found = await unzipped(path);
    file.flush();
    if (!found || found.sha256 !== hashOfPart(file.draft, found.bytes)) {
      this.keep(path);
      return rmSync(path);
    }
    // The user has unzipped it, or a kill came just after it was packed.
    const size = sizeOf(file.path);
    const isRepeat = (from: number): boolean => from >= 0 && hashOf(file.path) === hashOfPart(file.draft, size, from);
    if ([0, found.bytes - size].some(isRepeat)) rmSync(file.path);
    file.dropStart(found.bytes);
    this.packed.set(name, markOf(path));
  }

  private drop(name: string): void {
    this.files.get(name)?.close();
    this.files.delete(name);
  }

  private put(file: LineFile): void {
    if (!file.continues()) this.keep(file.path);
    file.publish();
  }

  private fileOf(stage: string): LineFile {
    return this.file(this.state.stages.get(stage)?.file ?? RUN_FILES.judgements);
  }

  private file(name: string): LineFile {
    return entryOf(this.files, name, () => {
      const file = new LineFile(join(this.folder, name));
      if (this.published) this.put(file);
      // Beside a packed file, the draft must have every line.
      else if (!existsSync(file.path + GZIP)) file.mayRepeatFile();
      return file;
    });
  }
}
