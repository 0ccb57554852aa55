import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { copyFile, mkdir, rename, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import type { Env } from "../base/env.js";
import { removeAbandoned } from "../base/partial-files.js";
import { hubCache, isOn } from "./settings.js";

export interface RepoId {
  type: "model" | "dataset";
  name: string;
}

/** A file of a commit, as `trees/COMMIT.json` lists it. */
interface TreeEntry {
  size: number;
  blob_id: string;
  lfs_sha256?: string;
  lfs_size?: number;
}

export type Tree = Record<string, TreeEntry>;

export const COMMIT = /^[0-9a-f]{40}$/;

/**
 * One repository in the cache that huggingface_hub keeps: `blobs/` by content, `snapshots/COMMIT/` of links to them, and
 * `refs/` from a branch to its commit. Files appear whole or not at all, so processes share it without locks.
 */
export class RepoCache {
  readonly folder: string;

  constructor(
    { type, name }: RepoId,
    private readonly env: Env,
  ) {
    this.folder = join(hubCache(env), [`${type}s`, ...name.split("/")].join("--"));
  }

  /** The parts come from a server, so none may climb. */
  path(...parts: string[]): string {
    const unsafe = parts.find((part) => part.split(/[/\\]/).includes(".."));
    if (unsafe !== undefined) throw new Error(`"${unsafe}" is not a name within a repository`);
    return join(this.folder, ...parts);
  }

  commitOf(revision: string): string | undefined {
    const commit = COMMIT.test(revision) ? revision : this.read("refs", revision)?.trim();
    return commit && COMMIT.test(commit) && existsSync(this.path("snapshots", commit)) ? commit : undefined;
  }

  treeOf(commit: string): Tree | undefined {
    const saved = JSON.parse(this.read("trees", `${commit}.json`) ?? "{}");
    return saved.format_version === 1 ? saved.files : undefined;
  }

  /** Records what could be asked again, so a cache that is read-only still serves. */
  async note(text: string, ...parts: string[]): Promise<void> {
    if (this.read(...parts) === text) return;
    const path = this.path(...parts);
    await mkdir(dirname(path), { recursive: true })
      .then(() => import("write-file-atomic"))
      .then(({ default: writeFileAtomic }) => writeFileAtomic(path, text))
      .catch(() => {});
  }

  async store(blob: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    await mkdir(this.path("blobs"), { recursive: true });
    await removeAbandoned(this.path("blobs"));
    await this.place(this.path("blobs", blob), (partial) => writeFile(partial, chunks, { flush: true }));
  }

  async link(blob: string, commit: string, name: string): Promise<void> {
    const [source, target] = [this.path("blobs", blob), this.path("snapshots", commit, name)];
    await mkdir(dirname(target), { recursive: true });
    await this.place(target, (partial) => {
      const copy = (): Promise<void> => copyFile(source, partial);
      // Windows allows links only in developer mode.
      return isOn(this.env.HF_HUB_DISABLE_SYMLINKS)
        ? copy()
        : symlink(relative(dirname(target), source), partial).catch(copy);
    });
  }

  private async place(target: string, write: (partial: string) => Promise<void>): Promise<void> {
    const partial = this.path("blobs", `${randomUUID()}.partial`);
    try {
      await write(partial);
      await rename(partial, target);
    } finally {
      await rm(partial, { force: true });
    }
  }

  private read(...parts: string[]): string | undefined {
    const path = this.path(...parts);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  }
}
