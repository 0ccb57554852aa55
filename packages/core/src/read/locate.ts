import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { AgarError, messageOf } from "../base/errors.js";
import { chooseDataFiles } from "./data-files.js";

/** The local files behind a file, a folder, a run or `hf://datasets/OWNER/NAME[@REVISION][/PATH]`. `-` is stdin. */
export async function locateFiles(source: string): Promise<string[]> {
  if (source === "-") return [source];
  if (source.startsWith("hf://")) return (await import("./hub.js")).downloadDataset(source);
  try {
    if (!(await stat(source)).isDirectory()) return [source];
    // A run's other files are its drafts and rejects. One that was passed on may have lost its journal.
    const has = (name: string): boolean => existsSync(join(source, name));
    if (has("journal.jsonl") || (has("manifest.json") && has("dataset.jsonl"))) return [join(source, "dataset.jsonl")];
    const paths = await filesUnder(source, "");
    const journal = paths.find((path) => path.endsWith("/journal.jsonl"));
    if (journal) {
      const fix = `Name one run, such as ${dirname(join(source, journal))}.`;
      throw new AgarError("folder-of-runs", { at: source, problem: "This folder holds runs, and is not one.", fix });
    }
    return chooseDataFiles(source, paths).map((path) => join(source, path));
  } catch (error) {
    if (error instanceof AgarError) throw error;
    throw new AgarError("unreadable-file", {
      at: source,
      problem: `Cannot read this: ${messageOf(error)}`,
      fix: "Name a file, a folder, hf://datasets/OWNER/NAME, or - for stdin.",
    });
  }
}

async function filesUnder(root: string, folder: string): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const paths = entries
    .filter(({ name }) => !name.startsWith("."))
    .map((entry) => (entry.isDirectory() ? filesUnder(root, `${folder}${entry.name}/`) : folder + entry.name));
  return (await Promise.all(paths)).flat();
}
