import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { getAttrSync, setAttrSync } from "fs-native-extensions";
import { AgarError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { objectIn } from "../base/json.js";
import { cacheFolder } from "../base/locations.js";
import { hashOf } from "./file-hash.js";
import { isRunFolder, RUN_FILES } from "./run-folder.js";

// Every file that a command writes at a path of the user's choosing goes through here.

/** Holds the hash of what Agar wrote. It moves with the file, and leaves nothing beside it. */
const MARK = "user.agar.sha256";

export function refusal(code: string, at: string, problem: string, fix = "Name another path."): AgarError {
  return new AgarError(code, { at, problem, fix });
}

/** Follows links, even to a file that is not there yet. */
export function realPath(path: string): string {
  const full = resolve(path);
  if (existsSync(full)) return realpathSync(full);
  const parent = realPath(dirname(full));
  const own = join(parent, basename(full));
  const isLink =
    statSync(parent, { throwIfNoEntry: false })?.isDirectory() && lstatSync(own, { throwIfNoEntry: false });
  if (!isLink) return own;
  // Throws on a loop of links.
  statSync(own, { throwIfNoEntry: false });
  return realPath(resolve(parent, readlinkSync(own)));
}

/** Whether `path` is, or lies in, one of the files and folders that make up a run. */
function belongsToRun(path: string): boolean {
  const run = dirname(path);
  if (run === path) return false;
  if (!isRunFolder(run)) return belongsToRun(run);
  const manifest = join(run, RUN_FILES.manifest);
  const saved = objectIn<{ config?: { outputs?: object } }>(existsSync(manifest) ? readFileSync(manifest, "utf8") : "");
  const outputs = Object.values(saved?.config?.outputs ?? {}).map(({ file }) => file);
  const name = basename(path);
  return [...Object.values(RUN_FILES), ...outputs].includes(name) || /^(flavor-\d+|stage_\d+_.*\.jsonl)$/.test(name);
}

/** Files are compared by identity, so a link or another spelling of the path changes nothing. */
export function refuseInputs(out: string, inputs: Iterable<string> = []): void {
  if (isRunFolder(out) || belongsToRun(realPath(out))) throw refusal("out-is-input", out, "This is part of a run.");
  if (!existsSync(out)) return;
  const target = statSync(out, { bigint: true });
  for (const input of inputs) {
    for (let path = realPath(input); path !== dirname(path); path = dirname(path)) {
      const found = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
      if (found?.ino !== target.ino || found.dev !== target.dev) continue;
      throw refusal("out-is-input", out, `Writing here would replace the input ${input}.`);
    }
  }
}

/** Undefined where the file system has no extended attributes. */
function withAttributes<T>(path: string, work: (descriptor: number) => T): T | undefined {
  const descriptor = openSync(path, "r");
  try {
    return work(descriptor);
  } catch {
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** Stands in for the mark on such a file system. */
function notePath(path: string): string {
  return join(cacheFolder("written"), sha256(path));
}

/** Whether nothing would be lost with the file: there is none, it is empty, or it is just as Agar wrote it. */
export function isReplaceable(path: string): boolean {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found?.isFile() || found.size === 0) return !found || found.isFile();
  const note = notePath(path);
  const marks = withAttributes(path, (file) => getAttrSync(file, MARK)) ?? (existsSync(note) && readFileSync(note));
  return Boolean(marks) && String(marks).includes(hashOf(path) as string);
}

/** Refuses to put `draft` at `path` if that would lose anything. Without a draft, it asks before the work is done. */
export function assertReplaceable(path: string, draft?: string): void {
  if (isReplaceable(path) || (draft && !lstatSync(path).isSymbolicLink() && hashOf(draft) === hashOf(path))) return;
  const problem = "This file is not one that Agar wrote, or it has been changed since. It has been left as it is.";
  throw refusal("out-in-use", path, problem, "Name another path, or move this file away.");
}

/** Marks a draft as Agar's, for when it stands at `path`. A file of the user's stays theirs, even if it is the same. */
export function markAsOurs(draft: string, path: string): void {
  const hash = hashOf(draft) as string;
  if (hash === hashOf(path) && !isReplaceable(path)) return;
  if (withAttributes(draft, (file) => setAttrSync(file, MARK, hash) ?? true)) return;
  try {
    mkdirSync(cacheFolder("written"), { recursive: true });
    // With the file that it replaces, in case a kill comes in between.
    writeFileSync(notePath(path), `${hash} ${hashOf(path)}`);
  } catch {
    // The file will then be taken for the user's, which loses nothing.
  }
}

/** Puts each draft in its place, or refuses them all. A link is written through. */
export function placeFiles(...files: [draft: string, out: string][]): void {
  const moves = files.map(([draft, out]) => [draft, realPath(out)] as const);
  for (const [draft, path] of moves) assertReplaceable(path, draft);
  for (const [draft, path] of moves) {
    markAsOurs(draft, path);
    renameSync(draft, path);
  }
}
