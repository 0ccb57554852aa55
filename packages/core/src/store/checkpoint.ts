import { closeSync, constants, existsSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { objectIn } from "../base/json.js";
import type { Mark } from "./file-hash.js";
import type { Spend } from "./manifest.js";
import { RUN_FILES } from "./run-folder.js";

/** A second record of what only the journal would know after a kill. The manifest is that record after an orderly stop. */
export interface Checkpoint {
  journal: Mark;
  commands: number;
  replies: number;
  /** Calls under way, whose worst case is in `spend`. */
  reserved?: number;
  spend: Spend;
  /** sha256 of the data files and the manifest as Agar left them, by name. */
  files: Record<string, string | undefined>;
  /** Every row accepted before this offset of the journal had been written to the dataset. */
  rowsBefore: number;
  /** The same while the dataset is not being appended to: as a command found it, or as it is about to be. */
  rowsShown?: number;
}

export function readCheckpoint(folder: string): Checkpoint | undefined {
  const path = join(folder, RUN_FILES.checkpoint);
  const found = existsSync(path) ? objectIn<Checkpoint>(readFileSync(path, "utf8").split("\n")[0] ?? "") : undefined;
  return found?.journal && found.spend && found.files ? found : undefined;
}

/** Written in place at each of the journal's syncs, so it must cost one system call. Only its first line counts. */
export class CheckpointFile {
  private descriptor: number | undefined;

  constructor(private readonly folder: string) {}

  write(checkpoint: Checkpoint): void {
    const { O_WRONLY, O_CREAT, O_NOFOLLOW } = constants;
    this.descriptor ??= openSync(join(this.folder, RUN_FILES.checkpoint), O_WRONLY | O_CREAT | O_NOFOLLOW);
    writeSync(this.descriptor, `${JSON.stringify(checkpoint)}\n`, 0);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
  }
}
