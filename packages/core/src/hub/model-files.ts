import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { AgarError, messageOf } from "../base/errors.js";
import { shortHash } from "../base/hash.js";
import { entryOf } from "../base/tally.js";
import { readText } from "../base/yaml-file.js";
import { type RemoteFile, Repository } from "./repository.js";

/** A model's files, in a folder or on the Hub. */
export interface ModelFiles {
  /** The absolute folder, or the Hub id. */
  readonly location: string;
  readonly remote: boolean;
  /** Where the files are, once fetched. */
  readonly folder: string;
  /** Changes when the weights do. */
  readonly revision: string;
  has(name: string): Promise<boolean>;
  /** Brings into `folder` those of the files that the model has. */
  fetch(names: readonly string[], signal?: AbortSignal): Promise<void>;
  /** To call before saying that the model lacks something: it throws if the Hub could not be asked. */
  assertAsked(what: string): void;
}

interface ModelFilesOptions {
  /** Files that the job cannot do without. */
  needs: readonly [string, ...string[]];
  /** Asks the Hub for a newer commit even if the cached one has them all. */
  latest?: boolean;
}

export const HUB_ID = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

/** Changes when the file does. Retrained weights have the same size, and a copy may be given the same date. */
export function fileIdentity(path: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return JSON.stringify([path, size, mtimeMs, ctimeMs]);
}

function folderFiles(folder: string): ModelFiles {
  const stat = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false });
  const stamps = readdirSync(folder)
    .filter((name) => name.endsWith(".safetensors") || name === "config.json")
    .map((name) => fileIdentity(join(folder, name)));
  return {
    location: folder,
    remote: false,
    folder,
    revision: JSON.stringify([folder, stamps]),
    has: async (name) => stat(name) !== undefined,
    fetch: async () => {},
    assertAsked() {},
  };
}

async function hubFiles(id: string, { needs, latest }: ModelFilesOptions): Promise<ModelFiles> {
  const repository = new Repository({ type: "model", name: id }, "main");
  const { cache } = repository;
  const cached = cache.commitOf("main");
  const suffices = cached && needs.every((name) => existsSync(cache.path("snapshots", cached, name)));
  if (suffices && !latest) repository.commit = cached;
  else await repository.open(async (signal) => (await repository.head(needs[0], signal)).commit);
  const { commit } = repository;
  const isHere = (name: string): boolean => existsSync(repository.local(name));
  const rethrow = (error: unknown): never => {
    throw repository.failure(error);
  };

  async function lookUp(name: string): Promise<RemoteFile | undefined> {
    // Python believes `.no_exist/COMMIT` for ever, so a 404 that names no commit is noted under a name of our own.
    const [confirmed, unconfirmed] = [commit, `${commit}-${shortHash(repository.client.url)}`];
    if ([confirmed, unconfirmed].some((under) => existsSync(cache.path(".no_exist", under, name)))) return undefined;
    // Without its first file the commit may be unknown, and nothing should be filed under a guess.
    const isKnown = isHere(needs[0]);
    if (repository.unreachable || !(isKnown || name === needs[0])) return undefined;
    const answer = await repository
      .head(name)
      .catch((error) => (suffices ? repository.goOffline(error) : rethrow(error)));
    if (!answer) return undefined;
    if (!answer.file && isKnown) await cache.note("", ".no_exist", answer.commit ? confirmed : unconfirmed, name);
    return answer.file;
  }
  const lookUps = new Map<string, Promise<RemoteFile | undefined>>();
  const remote = (name: string): Promise<RemoteFile | undefined> => entryOf(lookUps, name, () => lookUp(name));

  const files: ModelFiles = {
    location: id,
    remote: true,
    folder: repository.local(),
    revision: `${id} ${commit}`,
    has: async (name) => isHere(name) || (await remote(name)) !== undefined,
    async fetch(names, signal) {
      const found = await Promise.all(names.filter((name) => !isHere(name)).map(remote));
      const wanted = found.filter((file) => file !== undefined);
      if (wanted.length > 0 || isHere(needs[0])) await repository.fetch(wanted, signal).catch(rethrow);
    },
    assertAsked(what) {
      if (repository.unreachable) throw repository.notCached(what);
    },
  };
  await files.fetch([needs[0]]);
  for (const name of needs) if (!isHere(name)) files.assertAsked(name);
  return files;
}

export async function modelFiles(idOrFolder: string, options: ModelFilesOptions): Promise<ModelFiles> {
  if (statSync(idOrFolder, { throwIfNoEntry: false })?.isDirectory()) return folderFiles(resolve(idOrFolder));
  if (HUB_ID.test(idOrFolder)) return hubFiles(idOrFolder, options);
  throw new AgarError("unknown-model", {
    at: `local/${idOrFolder}`,
    problem: "This is neither a folder nor a Hugging Face id.",
    fix: "Write local/OWNER/NAME, local/./relative/folder or local//absolute/folder.",
  });
}

/** Undefined if there is no such file. */
export async function textOf(files: ModelFiles, name: string): Promise<string | undefined> {
  await files.fetch([name]);
  const path = join(files.folder, name);
  return existsSync(path) ? readText(path) : undefined;
}

export async function readJson<T>(files: ModelFiles, name: string): Promise<T | undefined> {
  const text = await textOf(files, name);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (error) {
    throw new AgarError("invalid-model", {
      at: join(files.folder, name),
      problem: `This is not JSON: ${messageOf(error)}`,
      fix: "Use a complete copy of the model.",
    });
  }
}
