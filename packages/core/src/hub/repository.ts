import { existsSync } from "node:fs";
import type { Env } from "../base/env.js";
import { AgarError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { currentJob, warn } from "../base/job.js";
import { sum } from "../base/tally.js";
import { COMMIT, RepoCache, type RepoId } from "./cache.js";
import { HubClient, timeoutMs } from "./client.js";
import { hubCache, isOffline } from "./settings.js";

export interface RemoteFile {
  name: string;
  /** Its name in `blobs/`. */
  blob: string;
  size: number | undefined;
}

/** How long the Hub may take to say whether a cached copy is current. */
const DEFAULT_CHECK_SECONDS = 10;

class Answered extends Error {
  constructor(readonly statusCode: number) {
    super(`the Hub answered ${statusCode}`);
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof Error && "statusCode" in error && [401, 403, 404].includes(Number(error.statusCode));
}

/** One commit of a repository, read through the cache. One commit serves every file, even if the branch moves. */
export class Repository {
  readonly cache: RepoCache;
  readonly client: HubClient;
  commit = "";
  /** Why the Hub is not being asked. Only what the cache holds exists then. */
  unreachable: string | undefined;
  private readonly env: Env = currentJob().env;

  constructor(
    readonly id: RepoId,
    private readonly revision: string,
  ) {
    const { env } = this;
    this.cache = new RepoCache(id, env);
    this.client = new HubClient(env, "read");
    if (isOffline(env)) this.unreachable = "HF_HUB_OFFLINE is set";
  }

  /** Settles the commit: the one that `ask` learns from the Hub or, if that is out of reach, the cached one. */
  async open(ask: (signal: AbortSignal | undefined) => Promise<string | undefined>): Promise<void> {
    const cached = this.cache.commitOf(this.revision);
    if (!this.unreachable) {
      const patience = timeoutMs(this.env.HF_HUB_ETAG_TIMEOUT, DEFAULT_CHECK_SECONDS);
      try {
        const commit = await ask(cached ? AbortSignal.timeout(patience) : undefined);
        this.commit = commit && COMMIT.test(commit) ? commit : this.unversioned();
        return;
      } catch (error) {
        if (!cached) throw this.failure(error);
        this.goOffline(error);
      }
    }
    if (!cached) throw this.notCached("It");
    this.commit = cached;
  }

  /** Makes do with the cache, unless the Hub was reached and said no. */
  goOffline(error: unknown): void {
    if (error instanceof AgarError || isRefusal(error)) throw this.failure(error);
    if (this.unreachable) return;
    this.unreachable = this.client.describe(error);
    warn(`Cannot reach the Hub (${this.unreachable}). Using the copy of ${this.id.name} in the cache.`);
  }

  local(name = ""): string {
    return this.cache.path("snapshots", this.commit, name);
  }

  /** `file` is undefined if there is no such file. */
  async head(name: string, signal?: AbortSignal): Promise<{ commit?: string; file?: RemoteFile }> {
    let commit: string | undefined;
    // A redirect to storage describes the file itself, and the storage's own ETag is not the blob's name.
    const { status, headers, ok } = await this.request(name, { method: "HEAD", signal }, (response) => {
      commit ??= response.headers.get("x-repo-commit") ?? undefined;
      return response.headers.has("x-linked-etag");
    });
    if (status === 404) return { commit };
    if (status >= 400) throw new Answered(status);
    const etag = /^(?:W\/)?"?([0-9a-f]{40,64})"?$/.exec(headers.get("x-linked-etag") ?? headers.get("etag") ?? "");
    const size = headers.get("x-linked-size") ?? (ok ? headers.get("content-length") : null);
    const blob = etag?.[1] ?? sha256(`${this.commit} ${name}`);
    return { commit, file: { name, blob, size: size === null ? undefined : Number(size) } };
  }

  /** Puts the files in the snapshot, and downloads those whose content the cache lacks. */
  async fetch(files: readonly RemoteFile[], signal?: AbortSignal): Promise<void> {
    const absent = files.filter(({ name }) => !existsSync(this.local(name)));
    const lacks = ({ blob }: RemoteFile): boolean => !existsSync(this.cache.path("blobs", blob));
    const totalBytes = sum(absent.filter(lacks).map(({ size }) => size ?? 0));
    let loadedBytes = 0;
    const onChunk = (bytes: number): void => {
      loadedBytes = Math.min(loadedBytes + bytes, totalBytes);
      currentJob().notify({ type: "download", name: this.id.name, loadedBytes, totalBytes });
    };
    for (const file of absent) {
      if (lacks(file)) {
        if (this.unreachable) throw this.notCached(file.name);
        await this.cache.store(file.blob, this.download(file, onChunk, signal));
      }
      await this.cache.link(file.blob, this.commit, file.name);
    }
    // Last, so that a download that fails leaves the earlier commit in use.
    if (this.revision !== this.commit) await this.cache.note(this.commit, "refs", this.revision);
  }

  notCached(what: string): AgarError {
    return this.error(
      `${what} is not in ${hubCache(this.env)}, and cannot be downloaded: ${this.unreachable}.`,
      "Run this once with the Hub in reach and HF_HUB_OFFLINE unset, or point HF_HOME at a cache that holds it.",
    );
  }

  failure(error: unknown): AgarError {
    if (error instanceof AgarError) return error;
    const isDisk = error instanceof Error && /^E(ACCES|PERM|ROFS|NOSPC|DQUOT|NOTDIR)\b/.test(error.message);
    const fix = isRefusal(error)
      ? "Check its name and revision. A private or gated one needs HF_TOKEN, or hf auth login."
      : isDisk
        ? "Set HF_HOME to a writable folder with free space."
        : "Check the network, and HF_ENDPOINT and HTTPS_PROXY if set, then try again.";
    return this.error(`Cannot download it: ${this.client.describe(error)}.`, fix);
  }

  private error(problem: string, fix: string): AgarError {
    const { type, name } = this.id;
    return type === "model"
      ? new AgarError("model-download", { at: `local/${name}`, problem, fix })
      : new AgarError("hub-unavailable", { at: `hf://datasets/${name}`, problem, fix });
  }

  /** Stands in for the commit where a mirror is a plain file server. */
  private unversioned(): string {
    return sha256(`${this.client.url} ${this.revision}`).slice(0, 40);
  }

  private request(name: string, init: RequestInit, isFinal?: (response: Response) => boolean): Promise<Response> {
    const revision = ["", this.unversioned()].includes(this.commit) ? this.revision : this.commit;
    const path = [revision, ...name.split("/")].map(encodeURIComponent).join("/");
    const url = `${this.client.url}/${this.id.type === "dataset" ? "datasets/" : ""}${this.id.name}/resolve/${path}`;
    return this.client.fetch(url, { ...init, headers: { "accept-encoding": "identity" } }, isFinal);
  }

  private async *download(
    { name, size }: RemoteFile,
    onChunk: (bytes: number) => void,
    signal: AbortSignal | undefined,
  ): AsyncIterable<Uint8Array> {
    const { ok, status, body } = await this.request(name, { signal });
    if (!ok) {
      await body?.cancel();
      throw new Answered(status);
    }
    let bytes = 0;
    for await (const chunk of body ?? []) {
      bytes += chunk.length;
      onChunk(chunk.length);
      yield chunk;
    }
    if (bytes !== (size ?? bytes)) throw new Error(`${name} came as ${bytes} bytes, and not ${size}`);
  }
}
