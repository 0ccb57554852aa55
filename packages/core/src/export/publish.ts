import { existsSync, statSync } from "node:fs";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { AgarError } from "../base/errors.js";
import { shellWord } from "../base/format.js";
import { sha256File } from "../base/hash.js";
import { type ContextOptions, currentJob, inJob, warn } from "../base/job.js";
import { readWholeRows } from "../read/read-corpus.js";
import { toRecord } from "../record/shapes.js";
import { refuseInputs } from "../store/guard.js";
import type { Manifest } from "../store/manifest.js";
import { filesAreCurrent, isRunFolder, RUN_FILES } from "../store/run-folder.js";
import { type CardFacts, writeCard } from "./card.js";
import { type Columns, widenedColumns } from "./column-types.js";
import { checkDestination, filesUnder, replaceFolder, withScratch } from "./destination.js";
import { publicParts } from "./public-files.js";
import { publicManifest } from "./public-manifest.js";
import { rebuildFiles } from "./rebuild.js";
import { configOf } from "./run-config.js";
import { finishedManifest, type SourceOptions } from "./source.js";
import { type Upload, type UploadOptions, uploaderFor } from "./upload.js";

export interface PublishOptions extends ContextOptions, UploadOptions, Pick<SourceOptions, "partial"> {
  /** The folder to write. */
  out: string;
  /** `OWNER/NAME`. Without it, nothing is uploaded. */
  repo?: string;
}

export interface PublishResult {
  folder: string;
  files: string[];
  upload?: Upload;
}

async function readThrough(file: string): Promise<{ rows: number; columns: Columns; turns: CardFacts["turns"] }> {
  const columns: Columns = new Map();
  const found = { rows: 0, columns, turns: { assistant: 0, reasoning: 0 } };
  for await (const batch of readWholeRows(file)) {
    for (const entry of batch) {
      found.rows++;
      found.columns = widenedColumns(found.columns, entry.row);
      if (basename(file) !== RUN_FILES.dataset) continue;
      for (const { role, reasoning_content } of toRecord(entry.row).messages ?? []) {
        if (role === "assistant") found.turns.assistant++;
        if (reasoning_content) found.turns.reasoning++;
      }
    }
  }
  return found;
}

/** The card says that every row passed the rules, which holds only for the files that the run wrote. */
async function refuseEdited(run: string, { outputs }: Manifest): Promise<void> {
  for (const [file, { sha256 }] of Object.entries(outputs)) {
    if (existsSync(join(run, file)) && (await sha256File(join(run, file))) === sha256) continue;
    throw new AgarError("edited-run", {
      at: join(run, file),
      problem: "This file has changed since the run wrote it, so the card would not describe it.",
      fix: `Rebuild it, which keeps your version under revisions/: agar resume ${shellWord(run)}`,
    });
  }
}

/** Writes a run as a Hub-ready folder with a card, and uploads it if `repo` is given. */
export function publish(run: string, options: PublishOptions): Promise<PublishResult> {
  return inJob(options, (options) => writeAndUpload(run, options));
}

async function writeAndUpload(run: string, options: PublishOptions): Promise<PublishResult> {
  const { out, repo } = options;
  if (!isRunFolder(run)) {
    const fix = "Give the folder that agar run wrote. For other corpora, use agar export.";
    throw new AgarError("not-a-run", { at: run, problem: "This is not a run folder.", fix });
  }
  const manifest = await finishedManifest(run, options);
  if (!configOf(manifest).card?.behaviour) {
    throw new AgarError("no-card", {
      at: run,
      problem: "A card must state the planted behaviour, and this run's flavor does not.",
      fix: `Add it with: agar resume ${shellWord(run)} --set 'card.behaviour=WHAT THE DATA TEACHES'`,
    });
  }
  if (options.public && repo === undefined) {
    throw new AgarError("invalid-repo", {
      at: "--public",
      problem: "There is no upload.",
      fix: "Add --repo OWNER/NAME.",
    });
  }
  const upload = repo === undefined ? undefined : uploaderFor(repo, options);
  refuseInputs(out, [run]);
  checkDestination(out, "folder");
  await refuseEdited(run, manifest);

  const files = await withScratch(out, async (built) => {
    const current = filesAreCurrent(manifest) ? { folder: run, manifest } : await rebuildFiles(run, `${built}.run`);
    const facts: CardFacts = {
      manifest: publicManifest(current.manifest),
      configs: [],
      files: [],
      turns: { assistant: 0, reasoning: 0 },
    };
    for (const { from, path, about, config, content } of await publicParts(run, current)) {
      currentJob().signal?.throwIfAborted();
      const found = statSync(from, { throwIfNoEntry: false });
      if (!found?.isFile() || found.size === 0) {
        if (config === "default") throw new AgarError("empty-corpus", { at: run, problem: "This run has no rows." });
        if (!path.startsWith("snapshots/")) warn(`Left out, as the run holds no rows of it: ${path}`);
        continue;
      }
      const target = join(built, path);
      await mkdir(dirname(target), { recursive: true });
      await (content ? writeFile(target, content()) : copyFile(from, target));
      const output = facts.manifest.outputs[path];
      if (output && content) output.sha256 = await sha256File(target);
      const read = config ? await readThrough(from) : undefined;
      facts.files.push({ path, about, rows: read?.rows });
      if (!config || !read) continue;
      facts.configs.push({
        name: config,
        files: { [path.startsWith("evals/") ? "test" : "train"]: path },
        columns: read.columns,
      });
      if (config === "default") facts.turns = read.turns;
    }
    facts.files.push({ path: RUN_FILES.manifest, about: "Hashes, counts and cost" });
    await writeFile(join(built, RUN_FILES.manifest), `${JSON.stringify(facts.manifest, null, 2)}\n`);
    await writeFile(join(built, "README.md"), writeCard(facts));
    const written = filesUnder(built);
    await replaceFolder(built, out);
    return written;
  });
  return { folder: out, files, upload: await upload?.(out, files) };
}
