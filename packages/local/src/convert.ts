import { createReadStream } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import type { LlamaConfig } from "./architecture.js";
import { llamaGraph, type Weights } from "./llama-graph.js";
import { isElementType } from "./onnx-graph.js";
import { BLOCK_SIZE, quantise } from "./quantise.js";
import { readSafetensors, type StoredTensor } from "./safetensors.js";

/** Raise this when the graph or the weights' layout changes. */
export const FORMAT = 1;
/** ONNX Runtime maps the weights file into memory, and its kernels want aligned data. */
const ALIGNMENT = 4096;
const EMBEDDINGS = "model.embed_tokens.weight";
const HEAD = "lm_head.weight";

/** Writes the weights of these safetensors files to `file`, matrices in 8 bits, and returns the graph that reads them. */
export async function convertWeights(
  shards: readonly string[],
  config: LlamaConfig,
  file: FileHandle,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const weights: Weights = new Map();
  let offset = 0;

  async function write(name: string, type: string, dims: number[], data: Uint8Array, columns?: number): Promise<void> {
    // If the graph needs a tensor of another type, it reports it as missing.
    if (!isElementType(type)) return;
    const padding = new Uint8Array(-data.length & (ALIGNMENT - 1));
    weights.set(name, { type, dims, offset, length: data.length, columns });
    offset += data.length + padding.length;
    await file.writeFile(data);
    await file.writeFile(padding);
  }

  async function writeMatrix(name: string, tensor: StoredTensor): Promise<void> {
    const [rows = 0, columns = 0] = tensor.shape;
    const { values, scales } = await quantise(tensor, rows, columns);
    const blocks = scales.length / rows;
    await write(name, "U8", [rows, blocks, BLOCK_SIZE], values, columns);
    await write(`${name}.scales`, "F32", [rows, blocks], new Uint8Array(scales.buffer));
  }

  for (const shard of shards) {
    for await (const tensor of readSafetensors(createReadStream(shard, { highWaterMark: 1 << 20, signal }))) {
      const { name, dtype, shape, bytes } = tensor;
      if (shape.length === 2 && name !== EMBEDDINGS) await writeMatrix(name, tensor);
      else await write(name, dtype, shape, bytes);
      if (name === EMBEDDINGS && config.tie_word_embeddings && !weights.has(HEAD)) await writeMatrix(HEAD, tensor);
    }
  }
  await file.sync();
  return llamaGraph(config, weights);
}
