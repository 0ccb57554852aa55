import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { Stop } from "../base/errors.js";
import { warn } from "../base/job.js";
import { savedConfig } from "../flavor/schema.js";
import { type Checkpoint, CheckpointFile } from "../store/checkpoint.js";
import { hashOf, type Mark } from "../store/file-hash.js";
import { type LineFile, onDisk } from "../store/line-file.js";
import type { Manifest } from "../store/manifest.js";
import { keepCopy } from "../store/revisions.js";
import { RUN_FILES } from "../store/run-folder.js";
import { DataFiles, type DataMarks } from "./data-files.js";
import type { Ledgers } from "./ledgers.js";
import type { Folded, Reconciled } from "./reconcile/reconcile.js";
import { hashesLeft, type Witnesses } from "./reconcile/witnesses.js";

interface OpenRun {
  readonly folder: string;
  readonly ledgers: Ledgers;
  readonly journal: { readonly mark: Mark };
}

/** Replaces a run's files without losing an edit, and notes in the checkpoint what Agar itself wrote. */
export class WrittenFiles {
  /** Set while accepted rows are being appended to them. */
  data: DataFiles | undefined;
  /** The dataset's hash when its edits were taken in, or when it was last written. */
  datasetSeen: string | undefined;
  warnsOfCopies = true;
  private readonly checkpoint: CheckpointFile;
  /** By name: the hash of each file that may be replaced without a copy. */
  private hashes: Checkpoint["files"] = {};
  private rowsBefore = 0;
  private rowsShown = 0;

  constructor(private readonly run: OpenRun) {
    this.checkpoint = new CheckpointFile(run.folder);
  }

  /** Starts from the files as the last command and the user left them. */
  takeOver({ witnesses, mended, edits }: Reconciled<Folded>): void {
    this.hashes = hashesLeft(witnesses);
    // Until it is written again, the next command must compare it with the journal too.
    if (mended || edits.sha256 !== this.hashes[RUN_FILES.dataset]) delete this.hashes[RUN_FILES.dataset];
    this.datasetSeen = edits.sha256;
    this.rowsShown = Math.min(edits.shown, this.run.journal.mark.bytes);
  }

  keepEditedManifest(witnesses: Witnesses): void {
    const manifest = join(this.run.folder, RUN_FILES.manifest);
    const isOurs = witnesses.manifest && [undefined, hashOf(manifest)].includes(this.hashes[RUN_FILES.manifest]);
    if (!isOurs && existsSync(manifest)) this.keep(manifest);
  }

  noteManifest(): void {
    this.hashes[RUN_FILES.manifest] = hashOf(join(this.run.folder, RUN_FILES.manifest));
  }

  /** Passes on what `fill` yields, and replaces the files when it is done. */
  *puttingData<T>(start: DataMarks | undefined, fill: (data: DataFiles) => Iterable<T>): Generator<T> {
    this.data?.close();
    this.data = undefined;
    const data = new DataFiles(this.run.folder, savedConfig(this.run.ledgers.state.flavor), start);
    try {
      yield* fill(data);
      this.assertDatasetUnedited();
      for (const [name, file] of data.datasetLast()) {
        if (name === RUN_FILES.dataset) onDisk(() => this.announceRows(this.run.journal.mark));
        else this.makeRoom(file);
        file.publish({ durable: true });
      }
      this.data = data;
      this.flushData();
    } finally {
      if (this.data !== data) data.close();
    }
  }

  /** Brings the data files level with the journal, and then the checkpoint. */
  catchUp(journal: Mark): void {
    if (this.data?.files.get(RUN_FILES.dataset)?.isBehind) this.announceRows(journal);
    this.flushData();
    if (this.data) this.rowsBefore = journal.bytes;
    this.writeCheckpoint(journal);
  }

  writeCheckpoint(journal: Mark, files = this.hashes, rowsBefore = this.data ? this.rowsBefore : 0): void {
    const { state, calls, replies } = this.run.ledgers;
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

  flushData(): Manifest["outputs"] {
    if (!this.data) return {};
    const outputs = this.data.flush();
    for (const name in outputs) this.hashes[name] = outputs[name]?.sha256;
    this.datasetSeen = this.hashes[RUN_FILES.dataset];
    return outputs;
  }

  keep(path: string): void {
    const copy = keepCopy(path);
    if (this.warnsOfCopies) warn(`${path} is not as Agar wrote it, and is written afresh. That version is ${copy}.`);
  }

  close(): void {
    this.data?.close();
    this.checkpoint.close();
  }

  /** Comes before rows reach the dataset. Otherwise, after a kill, one deleted from its end would pass for one that lags. */
  private announceRows(journal: Mark): void {
    this.rowsShown = journal.bytes;
    this.writeCheckpoint(journal, { ...this.hashes, [RUN_FILES.dataset]: undefined }, 0);
  }

  /** Edits are taken in when a command starts, since they must be linted. One made since then is left for the next. */
  private assertDatasetUnedited(): void {
    const path = join(this.run.folder, RUN_FILES.dataset);
    if ([undefined, this.datasetSeen].includes(hashOf(path))) return;
    throw new Stop("edited", {
      problem: `${path} was edited while this command ran, and has been left as you saved it.`,
      fix: "Resume, to take in your edits and the new rows.",
    });
  }

  /** Keeps the file that `file` is about to replace, unless it holds nothing but what Agar wrote. */
  private makeRoom(file: LineFile): void {
    if (file.continues() || hashOf(file.path) === this.hashes[relative(this.run.folder, file.path)]) return;
    this.keep(file.path);
  }
}
