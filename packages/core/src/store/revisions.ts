import { closeSync, copyFileSync, fdatasyncSync, mkdirSync, openSync, renameSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { hashOf } from "./file-hash.js";
import { draftOf, onDisk } from "./line-file.js";
import { RUN_FILES } from "./run-folder.js";

/** A path under `revisions/` that is free, or that already holds these very bytes. */
export function revisionPath(folder: string, name: string, sha256?: string): string {
  const revisions = join(folder, RUN_FILES.revisions);
  onDisk(() => mkdirSync(revisions, { recursive: true }));
  const { name: stem, ext } = parse(name);
  for (let number = 1; ; number++) {
    const path = join(revisions, number === 1 ? name : `${stem}-${number}${ext}`);
    const found = hashOf(path);
    if (found === undefined || found === sha256) return path;
  }
}

/** Saves a file that is about to be replaced in `revisions/` beside it, and returns the copy's path. */
export function keepCopy(path: string): string {
  const sha256 = hashOf(path) ?? "";
  const { name, ext } = parse(path);
  const stem = basename(path) === RUN_FILES.dataset ? "edited" : name;
  const copy = revisionPath(dirname(path), `${stem}-${sha256.slice(0, 8)}${ext}`, sha256);
  onDisk(() => {
    copyFileSync(path, draftOf(copy));
    const descriptor = openSync(draftOf(copy), "r");
    fdatasyncSync(descriptor);
    closeSync(descriptor);
    renameSync(draftOf(copy), copy);
  });
  return copy;
}
