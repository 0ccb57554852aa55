import { readdirSync, statSync } from "node:fs";
import { sep } from "node:path";
import { datasetInfo, listFiles } from "@huggingface/hub";
import { AgarError } from "../base/errors.js";
import { warn } from "../base/job.js";
import type { Tree } from "../hub/cache.js";
import { type RemoteFile, Repository } from "../hub/repository.js";
import { chooseDataFiles, splitOf } from "./data-files.js";

const ADDRESS = /^hf:\/\/datasets\/(\w[\w.-]*\/\w[\w.-]*)(?:@(refs\/(?:convert|pr)\/[^/]+|[^/]+))?(?:\/(.*?))?\/?$/;

const SHARD = /-\d+-of-(\d+)(?=\D[^/]*$)/;

/** Fetches one split of a Hub dataset into the cache, and returns its local files. */
export async function downloadDataset(source: string): Promise<string[]> {
  const [, name, revision = "main", path = ""] = ADDRESS.exec(source) ?? [];
  if (!name) {
    throw new AgarError("unreadable-file", {
      at: source,
      problem: "This is not the address of a Hub dataset.",
      fix: "Write hf://datasets/OWNER/NAME, with @REVISION and /PATH after it if you need them.",
    });
  }
  const wanted = decodeURIComponent(revision);
  const repository = new Repository({ type: "dataset", name }, wanted);
  try {
    await repository.open(async (signal) => {
      const access = repository.client.access(signal);
      return (await datasetInfo({ name, revision: wanted, additionalFields: ["sha"], ...access })).sha;
    });
    const listed = await listing(repository);
    const files = chooseSplit(source, path, listed ?? cachedFiles(repository));
    if (!listed && files[0]?.name !== path) {
      assertAllShards(repository, files);
      warn(
        `${source}: the cache has no list of its files, so these were taken for all of it: ${files.map(({ name }) => name).join(", ")}`,
      );
    }
    await repository.fetch(files);
    return files.map((file) => repository.local(file.name));
  } catch (error) {
    throw repository.failure(error);
  }
}

/** Every file of the commit, unless the Hub is out of reach and the cache has no list. */
async function listing({ id, commit, cache, client, unreachable }: Repository): Promise<RemoteFile[] | undefined> {
  let tree: Tree | undefined = cache.treeOf(commit);
  if (!tree) {
    if (unreachable) return undefined;
    tree = {};
    for await (const { type, path, size, oid = "", lfs } of listFiles({
      repo: id,
      revision: commit,
      recursive: true,
      ...client.access(),
    })) {
      if (type === "file") tree[path] = { size, blob_id: oid, lfs_sha256: lfs?.oid, lfs_size: lfs?.size };
    }
    await cache.note(JSON.stringify({ format_version: 1, files: tree }), "trees", `${commit}.json`);
  }
  return Object.entries(tree).map(([name, { size, blob_id, lfs_sha256 }]) => ({
    name,
    size,
    blob: lfs_sha256 ?? blob_id,
  }));
}

/** What another program downloaded file by file. */
function cachedFiles(repository: Repository): RemoteFile[] {
  return readdirSync(repository.local(), { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(repository.local(name), { throwIfNoEntry: false })?.isFile())
    .map((name) => ({ name: name.replaceAll(sep, "/"), blob: "", size: undefined }));
}

/** Part of an eval set would let the rest through. */
function assertAllShards(repository: Repository, files: readonly RemoteFile[]): void {
  const short = files.find(({ name }) => Number(SHARD.exec(name)?.[1] ?? 0) > files.length);
  if (short) throw repository.notCached(`The rest of the split that ${short.name} belongs to`);
}

/** Repositories often hold the same rows as several splits, configurations or formats, so only one is ever read. */
function chooseSplit(source: string, wanted: string, listed: RemoteFile[]): RemoteFile[] {
  const exact = listed.find(({ name }) => name === wanted);
  if (exact) return [exact];
  const inside = listed
    .map(({ name }) => name)
    .filter((path) => !wanted || path.startsWith(`${wanted}/`) || splitOf(path) === wanted);
  const paths = chooseDataFiles(source, inside);
  const splits = [...new Set(paths.map(splitOf))];
  if (splits.length > 1) {
    const root = wanted ? source.slice(0, source.lastIndexOf(`/${wanted}`)) : source.replace(/\/$/, "");
    throw new AgarError("ambiguous-dataset", {
      at: source,
      problem: `This dataset has ${splits.length} parts, which may repeat each other: ${splits.slice(0, 20).join(", ")}.`,
      fix: `Name one, such as ${root}/${splits[0]}`,
    });
  }
  return paths.flatMap((path) => listed.filter((file) => file.name === path));
}
