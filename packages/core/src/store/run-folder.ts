import { existsSync } from "node:fs";
import { join } from "node:path";
import { AgarError } from "../base/errors.js";
import { readJson } from "../base/json-file.js";
import { FORMAT_VERSION, type Manifest } from "./manifest.js";
import { assertManifestNames } from "./own-names.js";

export const RUN_FILES = {
  dataset: "dataset.jsonl",
  rejected: "rejected.jsonl",
  manifest: "manifest.json",
  journal: "journal.jsonl",
  flavor: "flavor",
  revisions: "revisions",
  judgements: "judgements.jsonl",
  batches: "batches",
  lock: ".lock",
  checkpoint: ".checkpoint",
  state: ".state",
  reused: ".reused.jsonl",
} as const;

export function snapshotFile(position: number, stage: string): string {
  return `stage_${position + 1}_${stage}.jsonl`;
}

export const GZIP = ".gz";

export function plainName(snapshot: string): string {
  return snapshot.endsWith(GZIP) ? snapshot.slice(0, -GZIP.length) : snapshot;
}

/** The files that hold a snapshot's lines, in order. A packed one has its newest beside it until a command ends. */
export function snapshotPaths(folder: string, snapshot: string): string[] {
  const path = join(folder, plainName(snapshot));
  return [path + GZIP, path].filter((one) => existsSync(one));
}

export function flavorFolder(version: number): string {
  return version === 1 ? RUN_FILES.flavor : `${RUN_FILES.flavor}-${version}`;
}

/** One that has lost its journal is still a run. A published folder has no frozen flavor, and is not. */
export function isRunFolder(path: string): boolean {
  const has = (name: string): boolean => existsSync(join(path, name));
  return has(RUN_FILES.journal) || (has(RUN_FILES.flavor) && (has(RUN_FILES.manifest) || has(RUN_FILES.checkpoint)));
}

export function readManifest(folder: string): Manifest {
  const at = join(folder, RUN_FILES.manifest);
  const manifest = readJson(at, "damaged-manifest", "Rebuild it with agar resume.") as Manifest;
  assertKnownFormat(manifest.format_version, at);
  assertManifestNames(manifest);
  return manifest;
}

export function assertKnownFormat(formatVersion: number, at: string): void {
  // A file with no version is damaged, and is mended.
  if (!(formatVersion > FORMAT_VERSION)) return;
  throw new AgarError("newer-format", {
    at,
    problem: `This run has format version ${formatVersion}; this Agar reads up to ${FORMAT_VERSION}.`,
    fix: "Upgrade Agar.",
  });
}

/** Only an orderly stop writes every file, and describes them. */
export function filesAreCurrent({ outputs }: Manifest): boolean {
  return RUN_FILES.dataset in outputs;
}
