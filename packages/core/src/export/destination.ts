import { closeSync, existsSync, lstatSync, openSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { mkdir, mkdtemp, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { assertReplaceable, markAsOurs, realPath, refusal } from "../store/guard.js";
import { Spool } from "../store/spool.js";

/** Marks a card, and so its folder, as Agar's to replace. */
export const WRITTEN_BY_AGAR = "<!-- Written by Agar, which replaces this folder when the command is run again. -->";

export function filesUnder(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => !lstatSync(join(folder, name)).isDirectory()).sort();
}

/** Refuses what is plainly not ours to replace, before any work is done. */
export function checkDestination(out: string, kind: "file" | "folder"): void {
  const found = statSync(out, { throwIfNoEntry: false });
  if (kind === "file") {
    if ((!found || found.isFile()) && !/[\\/]$/.test(out)) return;
    throw refusal("out-in-use", out, "This is not a file's path. Only an export with --split writes a folder.");
  }
  if (!found || (found.isDirectory() && readdirSync(out).length === 0)) return;
  const card = join(out, "README.md");
  if (existsSync(card) && readFileSync(card, "utf8").includes(WRITTEN_BY_AGAR)) return;
  throw refusal("out-in-use", out, "This is neither an empty folder nor one that Agar wrote.");
}

/** Lends an empty folder beside `out`. Finished work moves from it in one rename, so `out` is never half-written. */
export async function withScratch<T>(out: string, work: (built: string) => Promise<T>): Promise<T> {
  const parent = dirname(realPath(out));
  await mkdir(parent, { recursive: true });
  const scratch = await mkdtemp(join(parent, ".agar-"));
  const remove = (): void => rmSync(scratch, { recursive: true, force: true });
  process.once("exit", remove);
  try {
    await mkdir(join(scratch, "built"));
    return await work(join(scratch, "built"));
  } finally {
    process.off("exit", remove);
    remove();
  }
}

/** An earlier folder is replaced only if every file in it is as Agar wrote it, and has a successor. */
export async function replaceFolder(built: string, out: string): Promise<void> {
  const folder = realPath(out);
  for (const name of existsSync(folder) ? filesUnder(folder) : []) {
    const successor = join(built, name);
    if (!existsSync(successor))
      throw refusal("out-in-use", out, `This folder holds ${name}, which the new one would not.`);
    assertReplaceable(join(folder, name), successor);
  }
  for (const name of filesUnder(built)) markAsOurs(join(built, name), join(folder, name));
  if (existsSync(folder)) await rename(folder, `${built}.old`);
  await rename(built, folder);
}

export function withSpool<T>(out: string, work: (spool: Spool, built: string) => Promise<T>): Promise<T> {
  return withScratch(out, async (built) => {
    const file = openSync(`${built}.spool`, "w+");
    try {
      return await work(new Spool(file), built);
    } finally {
      closeSync(file);
    }
  });
}
