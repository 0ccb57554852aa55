import { basename, dirname } from "node:path";
import { AgarError, suggest } from "../base/errors.js";
import { count, plural } from "../base/format.js";
import { currentJob, warn, withoutWarnings } from "../base/job.js";
import { type RecordEntry, readCorpus, readRecords } from "../read/read-corpus.js";
import { type Selector, selects } from "../record/selector.js";
import { currentFile } from "../run/current-rows.js";
import { standingOf, status } from "../run/status.js";
import type { Manifest } from "../store/manifest.js";
import { isRunFolder, RUN_FILES } from "../store/run-folder.js";
import { configOf } from "./run-config.js";

export interface SourceOptions {
  /** One of a run's declared outputs, by name or file name, in place of its dataset. */
  output?: string;
  /** The key, or dotted path, that holds the text. */
  field?: string;
  /** Keeps the rows with these labels, such as `{ bucket: ["A", "B"] }`. */
  where?: Selector;
  /** Accepts a run that has not finished. */
  partial?: boolean;
}

export async function finishedManifest(run: string, { partial }: SourceOptions): Promise<Manifest> {
  const { manifest, next, warnings } = await status(run);
  for (const message of warnings) warn(message);
  if (manifest.status === "complete") return manifest;
  const { accepted, planned } = manifest.counts;
  const { view } = await standingOf(run);
  const unlinted = view?.ledgers.state.lintDue !== undefined;
  const problem = `This run is unfinished, with ${count(accepted)} of ${plural(planned, "row")}${accepted < planned ? ", so its mix is not the planned one" : ""}.${unlinted ? " Some have yet to be linted." : ""}`;
  // Whoever deleted rows from a finished run has chosen the rest.
  const isChosen =
    !unlinted && view?.reconciled?.witnesses.manifest?.status === "complete" && manifest.stop?.reason === "edited";
  if (!partial && !isChosen) {
    const fix = `Take it as it stands with --partial, or ${next ? `finish it: ${next}` : "wait for it to finish."}`;
    throw new AgarError("unfinished-run", { at: run, problem, fix });
  }
  warn(`${run}: ${problem}`);
  return manifest;
}

/** A run's data files, by the name that the flavor gives each. */
export function outputFiles(manifest: Manifest): Map<string, string> {
  const declared = Object.entries(configOf(manifest).outputs);
  const nameOf = (file: string): string =>
    declared.find(([, output]) => output.file === file)?.[0] ?? file.replace(/\.\w+$/, "");
  return new Map(
    [RUN_FILES.dataset, ...Object.keys(manifest.outputs), ...declared.map(([, { file }]) => file)].map((file) => [
      nameOf(file),
      file,
    ]),
  );
}

async function holdsPairs(file: string): Promise<boolean> {
  for await (const [first] of withoutWarnings(readCorpus(file)))
    if (first) return "record" in first && !!first.record.rejected;
  return false;
}

/** The file to read: for a run, the output named, or the one that holds preference pairs, or else its dataset. */
export async function locateSource(corpus: string, options: SourceOptions, wantsPairs = false): Promise<string> {
  const { output } = options;
  if (!isRunFolder(corpus)) {
    const run = basename(corpus) === RUN_FILES.dataset && isRunFolder(dirname(corpus)) ? dirname(corpus) : undefined;
    if (run) await finishedManifest(run, options);
    if (output === undefined) return run ? currentFile(run) : corpus;
    throw new AgarError("unknown-output", {
      at: corpus,
      problem: "Only a run folder has named outputs.",
      fix: "Give the file's own path, without --output.",
    });
  }
  const files = outputFiles(await finishedManifest(corpus, options));
  if (output !== undefined) {
    const file = files.get(output) ?? [...files.values()].find((name) => name === output);
    if (file) return currentFile(corpus, file);
    const fix = suggest(output, [...files.keys()]);
    throw new AgarError("unknown-output", { at: corpus, problem: `This run has no output "${output}".`, fix });
  }
  const pairs: string[] = [];
  if (wantsPairs)
    for (const file of files.values()) if (await holdsPairs(await currentFile(corpus, file))) pairs.push(file);
  if (pairs.length <= 1) return currentFile(corpus, pairs[0]);
  throw new AgarError("unknown-output", {
    at: corpus,
    problem: `Several files hold preference pairs: ${pairs.join(", ")}.`,
    fix: "Choose one with --output.",
  });
}

/** The rows that `where` keeps. A value that no row has is an error, since it is most likely misspelt. */
export async function* readSelected(source: string, options: SourceOptions): AsyncIterable<RecordEntry[]> {
  const { where = {}, field } = options;
  const seen = Object.keys(where).map((key) => ({ key, values: new Set<string>() }));
  const labels = new Set<string>();
  for await (const batch of readRecords(source, { field })) {
    currentJob().signal?.throwIfAborted();
    for (const key in batch[0]?.record.labels) labels.add(key);
    for (const { key, values } of seen) {
      for (const { record } of batch) if (record.labels[key] !== undefined) values.add(String(record.labels[key]));
    }
    yield batch.filter(({ record }) => selects(where, record.labels));
  }
  for (const { key, values } of seen) {
    const absent = [where[key]]
      .flat()
      .map(String)
      .find((value) => !values.has(value));
    if (absent === undefined) continue;
    throw new AgarError("unknown-label", {
      at: source,
      problem: values.size > 0 ? `No row has ${key}=${absent}.` : `No row has the label "${key}".`,
      fix: values.size > 0 ? suggest(absent, [...values].slice(0, 30)) : suggest(key, [...labels]),
    });
  }
}
