import { join } from "node:path";
import { warn } from "../base/job.js";
import { savedConfig } from "../flavor/schema.js";
import { type Entry, type ReadOptions, readCorpus } from "../read/read-corpus.js";
import { isRunFolder, RUN_FILES } from "../store/run-folder.js";
import type { RunView } from "./view.js";

const written = new WeakMap<RunView, string>();

/**
 * The file that holds a run's rows now: its own if that is up to date, and otherwise a copy written outside the run.
 * `name` is the dataset's, or a declared output's.
 */
export async function currentFile(run: string, name: string = RUN_FILES.dataset): Promise<string> {
  const [{ standingOf }, { scratchFolder }, { DataFiles }] = await Promise.all([
    import("./status.js"),
    import("./view.js"),
    import("./data-files.js"),
  ]);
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
  const { warnings } = await (await import("./status.js")).status(corpus);
  for (const message of warnings) warn(message);
  yield* readAs(join(corpus, RUN_FILES.dataset), await currentFile(corpus), options);
}
