import { randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { removeAbandoned } from "../../base/abandoned.js";
import { shortHash } from "../../base/hash.js";
import { inform } from "../../base/job.js";
import { cacheFolder } from "../../base/locations.js";
import { type ModelFiles, readJson } from "../../hub/model-files.js";
import type { LlamaConfig } from "./architecture.js";
import { llamaGraph, WEIGHTS_FILE, type Weights } from "./llama-graph.js";
import type { ElementType } from "./onnx-graph.js";
import { BLOCK_SIZE, quantise } from "./quantise.js";
import { readSafetensors, type StoredTensor } from "./safetensors.js";

/** Raise this when the graph or the weights' layout changes. */
const FORMAT = 1;
/** ONNX Runtime maps the weights file into memory, and its kernels want aligned data. */
const ALIGNMENT = 4096;
const EMBEDDINGS = "model.embed_tokens.weight";
const HEAD = "lm_head.weight";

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

async function* readTensors(files: ModelFiles, signal: AbortSignal): AsyncGenerator<StoredTensor> {
  for (const shard of await findShards(files)) {
    yield* readSafetensors(createReadStream(join(files.folder, shard), { highWaterMark: 1 << 20, signal }));
  }
}

async function writeWeights(tensors: AsyncIterable<StoredTensor>, tied: boolean, file: FileHandle): Promise<Weights> {
  const weights: Weights = new Map();
  let offset = 0;

  async function write(name: string, type: string, dims: number[], data: Uint8Array, columns?: number): Promise<void> {
    const padding = new Uint8Array(-data.length & (ALIGNMENT - 1));
    weights.set(name, { type: type as ElementType, dims, offset, length: data.length, columns });
    offset += data.length + padding.length;
    await file.writeFile(data);
    await file.writeFile(padding);
  }

  async function writeMatrix(name: string, tensor: StoredTensor): Promise<void> {
    const [rows, columns] = tensor.shape as [number, number];
    const { values, scales } = await quantise(tensor);
    const blocks = scales.length / rows;
    await write(name, "U8", [rows, blocks, BLOCK_SIZE], values, columns);
    await write(`${name}.scales`, "F32", [rows, blocks], new Uint8Array(scales.buffer));
  }

  for await (const tensor of tensors) {
    const { name, dtype, shape, bytes } = tensor;
    if (shape.length === 2 && name !== EMBEDDINGS) await writeMatrix(name, tensor);
    else await write(name, dtype, shape, bytes);
    if (name === EMBEDDINGS && tied && !weights.has(HEAD)) await writeMatrix(HEAD, tensor);
  }
  await file.sync();
  return weights;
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

  await files.fetch(await findShards(files), signal);
  inform(`Converting ${files.location} for this machine, once, into ${folder}`);
  const partial = join(folder, `${randomUUID()}.partial`);
  const file = await open(partial, "wx");
  try {
    const tensors = readTensors(files, signal);
    const weights = await writeWeights(tensors, config.tie_word_embeddings, file).finally(() => file.close());
    const graph = llamaGraph(config, weights);
    await rename(partial, join(folder, WEIGHTS_FILE));
    await writeFileAtomic(path, Buffer.from(graph));
    return path;
  } finally {
    await rm(partial, { force: true });
  }
}
