import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { warn } from "../base/job.js";
import { savedConfig } from "../flavor/schema.js";
import type { AcceptEvent } from "../store/events.js";
import { type Mark, sizeOf } from "../store/file-hash.js";
import { Journal, type JournalListeners } from "../store/journal.js";
import type { JournalFile } from "../store/journal-file.js";
import { draftOf, onDisk, writeLines } from "../store/line-file.js";
import type { Manifest } from "../store/manifest.js";
import { keepCopy, revisionPath } from "../store/revisions.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { RunState } from "../store/run-state.js";
import { adoptJournal } from "./adopt-journal.js";
import { type DataMarks, dataStartsWith } from "./data-files.js";
import { Ledgers, type RunJournalEvent } from "./ledgers.js";
import { buildManifest, type Ending, writeManifest } from "./manifest.js";
import { RunPacker } from "./pack-run.js";
import { disagreements, type Folded, type Reconciled, reconcile } from "./reconcile/reconcile.js";
import { readSavedState, type SavedState, StateFile } from "./saved-state.js";
import { Snapshots } from "./snapshots.js";
import { WrittenFiles } from "./written-files.js";

const SYNCS_PER_FLUSH = 8;

function exhaust(steps: Iterator<unknown>): void {
  while (!steps.next().done);
}

/** An open run folder: the journal, and the files that follow from it. The caller holds its lock. */
export class RunStore implements Folded {
  ledgers!: Ledgers;
  journal!: Journal<RunJournalEvent>;
  /** Set while the corpus rules have seen just the accepted rows: what they remember. */
  memories: (() => unknown[]) | undefined;
  /** Whether the rules can be shown a few more rows without a pass through the journal. */
  catchesUpQuickly = false;
  private readonly files: WrittenFiles;
  private snapshots!: Snapshots;
  private packer!: RunPacker;
  private stateFile!: StateFile;
  private saved: Pick<SavedState, "appended" | "sorted" | "memory"> = {};
  private syncs = 0;

  private constructor(readonly folder: string) {
    this.files = new WrittenFiles(this);
  }

  /** Mends the journal if it needs it, and journals the user's edits. */
  static async open(folder: string): Promise<RunStore> {
    const reconciled = await reconcile(folder, {
      fold: () => RunStore.fold(folder),
      mendAt: () => draftOf(join(folder, "mended")),
      adopt(path, { ledgers }, witnesses) {
        adoptJournal(path, ledgers, witnesses);
        return join(folder, RUN_FILES.journal);
      },
    });
    const store = reconciled.folded;
    try {
      await store.takeIn(reconciled);
      return store;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  /** From the saved state, unless a snapshot has changed since: only the whole journal can write that again. */
  private static async fold(folder: string): Promise<RunStore> {
    const store = new RunStore(folder);
    if (await store.replay(true)) return store;
    await store.close();
    const whole = new RunStore(folder);
    await whole.replay(false);
    return whole;
  }

  get state(): RunState {
    return this.ledgers.state;
  }

  get file(): JournalFile {
    return this.journal.file;
  }

  readonly readRow = (offset: number): AcceptEvent => this.journal.read(offset) as AcceptEvent;

  /** In slot order. */
  *acceptedRows(from = 0, to = this.state.rowOffsets.length): Generator<AcceptEvent> {
    for (let slot = from; slot < to; slot++) {
      const offset = this.state.rowOffsets[slot];
      if (offset) yield this.readRow(offset);
    }
  }

  /** In the order in which they came. */
  *rowsSince(at: number): Generator<AcceptEvent> {
    const offsets = this.state.rowOffsets.filter((offset) => offset >= at);
    for (const offset of offsets.sort((a, b) => a - b)) yield this.readRow(offset);
  }

  /** What the corpus rules remembered at an earlier command, if it still holds. They then own it. */
  takeMemory(): SavedState["memory"] {
    const { memory } = this.saved;
    this.saved.memory = undefined;
    return memory && this.state.hasOnlyGrownSince(memory.at) ? memory : undefined;
  }

  /** Saves the accepted rows as they stand, and returns the file's path within the run. */
  saveRevision(): string {
    let number = this.state.revisions + 1;
    while (existsSync(join(this.folder, RUN_FILES.revisions, `dataset-${number}.jsonl`))) number++;
    const path = revisionPath(this.folder, `dataset-${number}.jsonl`);
    writeLines(path, this.acceptedLines());
    return `${RUN_FILES.revisions}/${basename(path)}`;
  }

  /** Brings the dataset and the declared outputs up to date. Rows accepted from then on are appended. */
  openDataset(): void {
    const { appended } = this.saved;
    if (appended && this.state.last.written < appended.at && this.stillStands(appended)) {
      exhaust(this.files.puttingData(appended.marks, (data) => data.adding(this.rowsSince(appended.at))));
    } else this.writeDataset();
  }

  /** The same, for a caller who must read every row. If the files are to be written whole, one pass serves both. */
  *rowsWhileOpeningDataset(): Generator<AcceptEvent> {
    if (!this.saved.appended && !this.saved.sorted) return yield* this.writingDataset();
    yield* this.acceptedRows();
    this.openDataset();
  }

  /** Writes the data files in slot order. */
  writeDataset(): void {
    exhaust(this.writingDataset());
  }

  /** Writes every file for an orderly stop, and describes the data files. */
  async finish(): Promise<Manifest["outputs"]> {
    await this.journal.flush();
    this.flush();
    // Rows that have yet to pass the flavor in force are not written; the dataset that did pass its own stays.
    if (this.state.lintDue) return {};
    this.writeDataset();
    await this.journal.append({ type: "written", sha256: this.files.datasetSeen });
    return this.files.flushData();
  }

  /** The journal must be flushed. */
  saveManifest(ending: Ending): Manifest {
    const journal = { ...this.journal.mark, fileBytes: sizeOf(this.file.path) };
    const manifest = buildManifest(this.ledgers, { ...ending, journal });
    writeManifest(this.folder, manifest);
    this.files.noteManifest();
    onDisk(() => this.saveCheckpoint(this.journal.mark));
    return manifest;
  }

  /** A command's last step. The manifest comes first, so that a kill during the rest loses nothing. */
  async rest(ending: Ending): Promise<Manifest> {
    const manifest = this.saveManifest(ending);
    const isPacked = await this.packer.finish(ending.status === "complete");
    if (!this.catchesUpQuickly || !this.stateFile.keep(this.journal.size, this.state)) this.noteState(true);
    this.writeState(this.journal.mark);
    return isPacked ? this.saveManifest(ending) : manifest;
  }

  /** Called often while slots are being filled. */
  tick(): void {
    this.flush();
    this.packer.advance();
  }

  flush(): void {
    this.snapshots.flush();
  }

  async close(): Promise<void> {
    await this.packer?.close();
    // A failed disk has already stopped the run.
    await this.journal?.close().catch(() => {});
    this.snapshots?.close();
    this.files.close();
  }

  /** False if it began from a saved state that the snapshots do not bear out. */
  private async replay(maySkip: boolean): Promise<boolean> {
    const { folder } = this;
    /** Set until the replay has come as far as the snapshots. */
    let saved: SavedState | undefined;
    let projected = 0;
    const skip = (file: JournalFile): number => {
      saved = maySkip ? readSavedState(folder, file) : undefined;
      this.ledgers = saved?.ledgers ?? new Ledgers(folder);
      this.snapshots = new Snapshots(folder, this.state, (path) => this.files.keep(path));
      this.saved = { appended: saved?.appended, sorted: saved?.sorted, memory: saved?.memory };
      this.stateFile = new StateFile(folder, saved);
      projected = saved?.journal.bytes ?? 0;
      return saved?.at ?? 0;
    };
    const resumeSnapshots = (): void => {
      if (saved) this.snapshots.resume(saved.snapshots);
      saved = undefined;
    };
    const listeners: JournalListeners<RunJournalEvent> = {
      apply: (event, offset) => {
        if (offset >= projected) resumeSnapshots();
        this.ledgers.apply(event, offset);
      },
      project: (event) => {
        if (event.type === "accept") this.files.data?.add(event);
        else if (!saved) this.snapshots.project(event);
      },
      synced: (mark, isAnotherUnderWay) => this.afterSync(mark, isAnotherUnderWay),
    };
    try {
      this.journal = await Journal.open(join(folder, RUN_FILES.journal), listeners, skip);
      resumeSnapshots();
      // Hashes are kept and continued, so checking the files' starts first spares a second pass through them.
      if (this.saved.appended) this.stillStands(this.saved.appended);
      this.packer = new RunPacker(this.journal, this.ledgers, this.snapshots);
      return projected === 0 || this.snapshots.areUnchanged();
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  /** Yields the rows that it writes. The start of each file stays, as far as no slot in it has changed. */
  private *writingDataset(): Generator<AcceptEvent> {
    const { state, saved, journal } = this;
    const { sorted } = saved;
    const slots = state.firstOpen();
    const isSettled =
      sorted && sorted.slots <= slots && state.rowOffsets.every((row, slot) => slot >= sorted.slots || row < sorted.at);
    const start = isSettled && this.stillStands(sorted) ? sorted : undefined;
    const [filled, rest] = [this.acceptedRows(start?.slots, slots), this.acceptedRows(slots)];
    yield* this.files.puttingData(start?.marks, function* (data) {
      yield* data.adding(filled);
      saved.sorted = { at: journal.size, slots, marks: data.marks() };
      yield* data.adding(rest);
    });
    void journal.append({ type: "written" });
  }

  private stillStands({ at, marks }: { at: number; marks: DataMarks }): boolean {
    return this.state.hasOnlyGrownSince(at) && dataStartsWith(this.folder, savedConfig(this.state.flavor), marks);
  }

  private async takeIn(reconciled: Reconciled<RunStore>): Promise<void> {
    const { folder, journal, files } = this;
    const { witnesses, mended, edits } = reconciled;
    files.takeOver(reconciled);

    const copy = edits.touched ? keepCopy(join(folder, RUN_FILES.dataset)) : undefined;
    const messages = disagreements(this.ledgers, reconciled, copy);
    if (mended) messages[0] += ` What was there is kept in ${join(folder, RUN_FILES.revisions)}.`;
    for (const message of messages) warn(message);
    // The first notice covers the copies that mending makes.
    files.warnsOfCopies = !mended;
    await this.snapshots.publish();
    files.warnsOfCopies = true;
    if (!mended) files.keepEditedManifest(witnesses);

    if (edits.events.length > 0) void journal.append({ type: "revision", file: this.saveRevision() });
    for (const event of edits.events) void journal.append(event);
    await journal.flush();
  }

  /** Spend is recorded at every sync. While one follows another, the other files catch up in fewer, larger writes. */
  private afterSync(journal: Mark, isAnotherUnderWay: boolean): void {
    // The sync that has just begun, if any, takes every event so far.
    if (this.memories && this.stateFile.isDue(this.journal.size)) this.noteState(false);
    const savesState = this.stateFile.awaits(journal);
    if (savesState || !isAnotherUnderWay || ++this.syncs % SYNCS_PER_FLUSH === 0) this.saveCheckpoint(journal);
    else this.files.writeCheckpoint(journal);
    if (savesState) this.writeState(journal);
  }

  private noteState(isLast: boolean): void {
    const { ledgers, memories, saved } = this;
    const at = this.journal.size;
    this.stateFile.note(at, isLast, () => ({ ledgers, memory: memories ? { at, rules: memories() } : saved.memory }));
  }

  private writeState(journal: Mark): void {
    const { saved } = this;
    const { data } = this.files;
    const appended = data ? { at: journal.bytes, marks: data.marks() } : saved.appended;
    this.stateFile.write({ journal, snapshots: this.snapshots.marks(), sorted: saved.sorted, appended });
  }

  private saveCheckpoint(journal: Mark): void {
    // If the journal is lost after a kill, the dataset's rows must have their traces, and those that it lacks their rejects.
    this.snapshots.flush();
    this.files.catchUp(journal);
  }

  private *acceptedLines(): Generator<string> {
    for (const { line } of this.acceptedRows()) yield line;
  }
}
