import { join } from "node:path";
import { warn } from "../base/job.js";
import { entryOf } from "../base/tally.js";
import { savedConfig } from "../flavor/schema.js";
import { type Entry, type ReadOptions, readCorpus } from "../read/read-corpus.js";
import { replayJournal } from "../store/journal-file.js";
import { isRunFolder, RUN_FILES } from "../store/run-folder.js";
import { DataFiles } from "./data-files.js";
import type { RunJournalEvent } from "./ledgers.js";
import { Snapshots } from "./snapshots.js";
import { standingOf, status } from "./status.js";
import { type RunView, scratchFolder } from "./view.js";

const written = new WeakMap<RunView, string>();
const projected = new WeakMap<RunView, Promise<string>>();

/**
 * The file that holds a run's rows now: its own if that is up to date, and otherwise a copy written outside the run.
 * `name` is the dataset's, or a declared output's.
 */
export async function currentFile(run: string, name: string = RUN_FILES.dataset): Promise<string> {
  const { manifest, view } = await standingOf(run);
  if (!view || name in manifest.outputs) return join(run, name);
  let folder = written.get(view);
  if (!folder) {
    folder = scratchFolder();
    const data = new DataFiles(folder, savedConfig(manifest));
    try {
      for (const row of view.rows()) data.add(row);
      for (const file of data.files.values()) file.publish();
    } finally {
      data.close();
    }
    written.set(view, folder);
  }
  return join(folder, name);
}

/** The folder that holds a run's snapshots and rejects now. After a kill, its own lag behind the journal. */
export async function currentSnapshots(run: string): Promise<string> {
  const { view } = await standingOf(run);
  if (!view) return run;
  return entryOf(projected, view, async () => {
    const folder = scratchFolder();
    const snapshots = new Snapshots(folder, view.ledgers.state, () => {});
    try {
      await replayJournal<RunJournalEvent>(view.journal, (event) => snapshots.project(event));
      for (const event of view.pending) snapshots.project(event);
      await snapshots.publish();
    } finally {
      snapshots.close();
    }
    return folder;
  });
}

/** Reads `source`, and names the run's own file in what it finds. */
export async function* readAs(file: string, source: string, options?: ReadOptions): AsyncIterable<Entry[]> {
  for await (const batch of readCorpus(source, options)) {
    if (file !== source) for (const entry of batch) entry.file = file;
    yield batch;
  }
}

/** As `readCorpus`, but a run gives the rows that it holds now. */
export async function* readCurrent(corpus: string, options: ReadOptions = {}): AsyncIterable<Entry[]> {
  if (!isRunFolder(corpus)) return yield* readCorpus(corpus, options);
  const { warnings } = await status(corpus);
  for (const message of warnings) warn(message);
  yield* readAs(join(corpus, RUN_FILES.dataset), await currentFile(corpus), options);
}
