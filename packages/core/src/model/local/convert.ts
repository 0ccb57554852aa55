import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { convertWeights, FORMAT, type LlamaConfig, WEIGHTS_FILE } from "@agar/local";
import writeFileAtomic from "write-file-atomic";
import { shortHash } from "../../base/hash.js";
import { inform } from "../../base/job.js";
import { cacheFolder } from "../../base/locations.js";
import { removeAbandoned } from "../../base/partial-files.js";
import { type ModelFiles, readJson } from "../../hub/model-files.js";

export function convertedPath(files: ModelFiles): string {
  const folder = `${basename(files.location)}-${shortHash(`${FORMAT} ${files.revision}`)}`;
  return join(cacheFolder("converted"), folder, "model.onnx");
}

/** The model's safetensors files: none if it has none. */
export async function findShards(files: ModelFiles): Promise<string[]> {
  if (await files.has("model.safetensors")) return ["model.safetensors"];
  const index = await readJson<{ weight_map?: Record<string, string> }>(files, "model.safetensors.index.json");
  return [...new Set(Object.values(index?.weight_map ?? {}).map((name) => basename(name)))];
}

/**
 * Converts safetensors to ONNX once, and returns the graph's path. Processes may race here: each writes the same bytes
 * to a file of its own and renames it, and the graph comes last.
 */
export async function convert(files: ModelFiles, config: LlamaConfig, signal: AbortSignal): Promise<string> {
  const path = convertedPath(files);
  const folder = dirname(path);
  await mkdir(folder, { recursive: true });
  await removeAbandoned(folder);
  if (existsSync(path)) return path;

  const shards = await findShards(files);
  await files.fetch(shards, signal);
  inform(`Converting ${files.location} for this machine, once, into ${folder}`);
  const partial = join(folder, `${randomUUID()}.partial`);
  const file = await open(partial, "wx");
  try {
    const paths = shards.map((shard) => join(files.folder, shard));
    const graph = await convertWeights(paths, config, file, signal).finally(() => file.close());
    await rename(partial, join(folder, WEIGHTS_FILE));
    await writeFileAtomic(path, Buffer.from(graph));
    return path;
  } finally {
    await rm(partial, { force: true });
  }
}
