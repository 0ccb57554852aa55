import { existsSync, renameSync, rmSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { Stop } from "../base/errors.js";
import { warn } from "../base/job.js";
import { savedConfig } from "../flavor/schema.js";
import { type Checkpoint, CheckpointFile } from "../store/checkpoint.js";
import type { AcceptEvent } from "../store/events.js";
import { hashOf } from "../store/file-hash.js";
import { Journal, type JournalMark, type Replay } from "../store/journal.js";
import { draftOf, type LineFile, onDisk, writeLines } from "../store/line-file.js";
import type { Manifest } from "../store/manifest.js";
import { continues, keepCopy, revisionPath } from "../store/revisions.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { RunState } from "../store/run-state.js";
import { DataFiles } from "./data-files.js";
import { Ledgers, type RunJournalEvent } from "./ledgers.js";
import { buildManifest, type Ending, RUNNING, writeManifest } from "./manifest.js";
import { disagreements, type Folded, type Reconciled, reconcile } from "./reconcile/reconcile.js";
import { hashesLeft, orderlyManifest, type Witnesses } from "./reconcile/witnesses.js";
import { Snapshots } from "./snapshots.js";

const SYNCS_PER_FLUSH = 8;

/** Puts a mended journal in place. At each step, a kill leaves a folder from which it could be mended again. */
function adoptJournal(path: string, ledgers: Ledgers, witnesses: Witnesses): void {
  const { folder, state } = ledgers;
  for (const name of [RUN_FILES.journal, RUN_FILES.manifest])
    if (existsSync(join(folder, name))) keepCopy(join(folder, name));
  const { status, stop, outputs } = orderlyManifest(witnesses, state.history.length) ?? RUNNING;
  writeManifest(folder, buildManifest(ledgers, { status, stop, outputs }));
  onDisk(() => {
    rmSync(join(folder, RUN_FILES.checkpoint), { force: true });
    renameSync(path, join(folder, RUN_FILES.journal));
  });
}

/** An open run folder: the journal, and the files that follow from it. The caller holds its lock. */
export class RunStore implements Folded {
  readonly ledgers: Ledgers;
  readonly state: RunState;
  journal!: Journal<RunJournalEvent>;
  private readonly snapshots: Snapshots;
  private readonly checkpoint: CheckpointFile;
  /** Set while accepted rows are being appended to them. */
  private data: DataFiles | undefined;
  private rowsBefore = 0;
  private syncs = 0;
  /** By name: the hash of each file that may be replaced without a copy. */
  private hashes: Checkpoint["files"] = {};
  /** The dataset's hash when its edits were taken in, or when it was last written. */
  private datasetSeen: string | undefined;
  private rowsShown = 0;
  private warnsOfCopies = true;

  private constructor(readonly folder: string) {
    this.ledgers = new Ledgers(folder);
    this.state = this.ledgers.state;
    this.snapshots = new Snapshots(folder, this.state, (file) => this.makeRoom(file));
    this.checkpoint = new CheckpointFile(folder);
  }

  /** Mends the journal if it needs it, and journals the user's edits. */
  static async open(folder: string): Promise<RunStore> {
    const reconciled = await reconcile(folder, {
      fold: () => new RunStore(folder).fold(),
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

  get replay(): Replay {
    return this.journal.replay;
  }

  readonly readRow = (offset: number): AcceptEvent => this.journal.read(offset) as AcceptEvent;

  /** In slot order. */
  *acceptedRows(): Generator<AcceptEvent> {
    for (const offset of this.state.rowOffsets) if (offset) yield this.readRow(offset);
  }

  /** Saves the accepted rows as they stand, and returns the file's path within the run. */
  saveRevision(): string {
    let number = this.state.revisions + 1;
    while (existsSync(join(this.folder, RUN_FILES.revisions, `dataset-${number}.jsonl`))) number++;
    const path = revisionPath(this.folder, `dataset-${number}.jsonl`);
    writeLines(path, this.acceptedLines());
    return `${RUN_FILES.revisions}/${basename(path)}`;
  }

  writeDataset(): void {
    for (const _ of this.writingDataset());
  }

  /**
   * Rewrites the dataset in slot order, and the declared outputs. Rows accepted from then on are appended. It yields
   * each row, so that a caller who must read them all anyway needs no second pass.
   */
  *writingDataset(): Generator<AcceptEvent> {
    this.data?.close();
    this.data = undefined;
    const data = new DataFiles(this.folder, savedConfig(this.state.flavor));
    try {
      for (const row of this.acceptedRows()) {
        data.add(row);
        yield row;
      }
      this.assertDatasetUnedited();
      for (const [name, file] of data.datasetLast()) {
        if (name === RUN_FILES.dataset) onDisk(() => this.announceRows(this.journal.mark));
        else this.makeRoom(file);
        file.publish({ durable: true });
      }
      this.data = data;
      this.flushData();
      void this.journal.append({ type: "written" });
    } finally {
      if (this.data !== data) data.close();
    }
  }

  /** Writes every file for an orderly stop, and describes the data files. */
  async finish(): Promise<Manifest["outputs"]> {
    await this.journal.flush();
    this.flush();
    // Rows that have yet to pass the flavor in force are not written; the dataset that did pass its own stays.
    if (this.state.lintDue) return {};
    this.writeDataset();
    await this.journal.append({ type: "written", sha256: this.datasetSeen });
    return this.flushData();
  }

  /** The journal must be flushed. */
  saveManifest(ending: Ending): Manifest {
    const manifest = buildManifest(this.ledgers, { ...ending, journal: this.journal.mark });
    writeManifest(this.folder, manifest);
    this.hashes[RUN_FILES.manifest] = hashOf(join(this.folder, RUN_FILES.manifest));
    onDisk(() => this.saveCheckpoint(this.journal.mark));
    return manifest;
  }

  flush(): void {
    this.snapshots.flush();
  }

  async close(): Promise<void> {
    // A failed disk has already stopped the run.
    await this.journal?.close().catch(() => {});
    this.data?.close();
    this.snapshots.close();
    this.checkpoint.close();
  }

  private async fold(): Promise<RunStore> {
    try {
      this.journal = await Journal.open<RunJournalEvent>(join(this.folder, RUN_FILES.journal), {
        apply: (event, offset) => this.ledgers.apply(event, offset),
        project: (event) => (event.type === "accept" ? this.data?.add(event) : this.snapshots.project(event)),
        synced: (mark, isAnotherUnderWay) => this.afterSync(mark, isAnotherUnderWay),
      });
      return this;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  private async takeIn(reconciled: Reconciled<RunStore>): Promise<void> {
    const { folder, journal } = this;
    const { witnesses, mended, edits } = reconciled;
    this.hashes = hashesLeft(witnesses);
    // Until it is written again, the next command must compare it with the journal too.
    if (mended || edits.sha256 !== this.hashes[RUN_FILES.dataset]) delete this.hashes[RUN_FILES.dataset];
    this.datasetSeen = edits.sha256;
    this.rowsShown = Math.min(edits.shown, journal.mark.bytes);

    const copy = edits.touched ? keepCopy(join(folder, RUN_FILES.dataset)) : undefined;
    const messages = disagreements(this.ledgers, reconciled, copy);
    if (mended) messages[0] += ` What was there is kept in ${join(folder, RUN_FILES.revisions)}.`;
    for (const message of messages) warn(message);
    // The first notice covers the copies that mending makes.
    this.warnsOfCopies = !mended;
    this.snapshots.publish();
    this.warnsOfCopies = true;
    const manifest = join(folder, RUN_FILES.manifest);
    const isOurs = witnesses.manifest && [undefined, hashOf(manifest)].includes(this.hashes[RUN_FILES.manifest]);
    if (!mended && !isOurs && existsSync(manifest)) this.keep(manifest);

    if (edits.events.length > 0) void journal.append({ type: "revision", file: this.saveRevision() });
    for (const event of edits.events) void journal.append(event);
    await journal.flush();
  }

  /** Spend is recorded at every sync. While one follows another, the other files catch up in fewer, larger writes. */
  private afterSync(journal: JournalMark, isAnotherUnderWay: boolean): void {
    if (!isAnotherUnderWay || ++this.syncs % SYNCS_PER_FLUSH === 0) this.saveCheckpoint(journal);
    else this.writeCheckpoint(journal, this.hashes);
  }

  private saveCheckpoint(journal: JournalMark): void {
    // If the journal is lost after a kill, the dataset's rows must have their traces, and those that it lacks their rejects.
    this.snapshots.flush();
    if (this.data?.files.get(RUN_FILES.dataset)?.isBehind) this.announceRows(journal);
    this.flushData();
    if (this.data) this.rowsBefore = journal.bytes;
    this.writeCheckpoint(journal, this.hashes);
  }

  /** Comes before rows reach the dataset. Otherwise, after a kill, one deleted from its end would pass for one that lags. */
  private announceRows(journal: JournalMark): void {
    this.rowsShown = journal.bytes;
    this.writeCheckpoint(journal, { ...this.hashes, [RUN_FILES.dataset]: undefined }, 0);
  }

  private writeCheckpoint(
    journal: JournalMark,
    files: Checkpoint["files"],
    rowsBefore = this.data ? this.rowsBefore : 0,
  ): void {
    const { state, calls, replies } = this.ledgers;
    this.checkpoint.write({
      journal,
      commands: state.history.length,
      replies,
      reserved: calls.reservedCalls,
      spend: calls.spend(),
      files,
      rowsBefore,
      rowsShown: this.rowsShown,
    });
  }

  private flushData(): Manifest["outputs"] {
    if (!this.data) return {};
    const outputs = this.data.flush();
    for (const name in outputs) this.hashes[name] = outputs[name]?.sha256;
    this.datasetSeen = this.hashes[RUN_FILES.dataset];
    return outputs;
  }

  /** Edits are taken in when a command starts, since they must be linted. One made since then is left for the next. */
  private assertDatasetUnedited(): void {
    const path = join(this.folder, RUN_FILES.dataset);
    if ([undefined, this.datasetSeen].includes(hashOf(path))) return;
    throw new Stop("edited", {
      problem: `${path} was edited while this command ran, and has been left as you saved it.`,
      fix: "Resume, to take in your edits and the new rows.",
    });
  }

  /** Keeps the file that `file` is about to replace, unless it holds nothing but what Agar wrote. */
  private makeRoom(file: LineFile): void {
    file.flush();
    if (hashOf(file.path) === this.hashes[relative(this.folder, file.path)] || continues(file.draft, file.path)) return;
    this.keep(file.path);
  }

  private keep(path: string): void {
    const copy = keepCopy(path);
    if (this.warnsOfCopies) warn(`${path} is not as Agar wrote it, and is written afresh. That version is ${copy}.`);
  }

  private *acceptedLines(): Generator<string> {
    for (const { line } of this.acceptedRows()) yield line;
  }
}
