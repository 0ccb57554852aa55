import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { floatsOf } from "@agar/local";
import type { Tokenizer } from "tokenizers";
import { AgarError } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { fileIdentity, type ModelFiles, modelFiles } from "../hub/model-files.js";
import type { Encode, Encoder } from "./encoder.js";
import { openSession, type Session, THREADS } from "./onnx.js";
import { idsOf, readTokenTable } from "./token-table.js";

const WEIGHTS = "onnx/model.onnx";
const QUANTISED_WEIGHTS = "onnx/model_quantized.onnx";
const SETTINGS = ["config.json", "tokenizer_config.json", "sentence_bert_config.json", "1_Pooling/config.json"];

/** 1.5 times the largest error that bench/similarity/agreement.ts found. Any other model always runs at full precision. */
const SCREEN_MARGINS = new Map([["Xenova/all-MiniLM-L6-v2", 0.1]]);

/** Larger batches are no faster per token, and they keep the event loop waiting. */
const BATCH_TOKENS = 256 * THREADS;

/** Padding costs as much as text. */
const MAX_PADDING = 0.1;

interface Settings {
  _name_or_path?: string;
  model_max_length?: number;
  max_seq_length?: number;
  pooling_mode_cls_token?: boolean;
}

async function fetchModel(model: string, needs: [string, ...string[]]): Promise<ModelFiles> {
  const files = await modelFiles(model, { needs });
  for (const name of needs) {
    if (await files.has(name)) continue;
    throw new AgarError("invalid-model", {
      at: `local/${model}`,
      problem: `It has no ${name}.`,
      fix: "Name an ONNX export of the embedder, such as local/Xenova/all-MiniLM-L6-v2.",
    });
  }
  // The settings come first, so that a cached copy with its weights is a whole one.
  await files.fetch([...SETTINGS, ...needs]);
  return files;
}

export async function openLocalEncoder(model: string): Promise<Encoder> {
  const margin = SCREEN_MARGINS.get(model);
  const required: [string, ...string[]] = ["tokenizer.json", WEIGHTS, ...(margin ? [QUANTISED_WEIGHTS] : [])];
  const { folder, remote } = await fetchModel(model, required);
  const present = (files: string[]): string[] => files.map((file) => resolve(folder, file)).filter(existsSync);
  // A graph may keep its weights in other files beside it. A Hub folder's name holds its commit.
  const beside = remote ? [] : readdirSync(join(folder, "onnx")).map((name) => `onnx/${name}`);
  const stamps = present([...required, ...SETTINGS, ...beside]).map((path) => (remote ? path : fileIdentity(path)));

  const settings = once(
    (): Settings => Object.assign({}, ...present(SETTINGS).map((path) => JSON.parse(readFileSync(path, "utf8")))),
  );
  const tokenizer = once(() => loadTokenizer(join(folder, "tokenizer.json"), settings()));
  const encodeWith = (weights: string): Encode => {
    const session = once(() => openSession(join(folder, weights)));
    return async (texts) => encode(texts, await tokenizer(), await session(), settings());
  };
  return {
    identity: async () => JSON.stringify(stamps),
    encode: encodeWith(WEIGHTS),
    screen: margin ? { encode: encodeWith(QUANTISED_WEIGHTS), margin } : undefined,
    tokenTable: margin
      ? once(async () => readTokenTable(join(folder, QUANTISED_WEIGHTS), await tokenizer()))
      : undefined,
    // Multilingual vocabularies have over 100,000 entries, and those of other single languages lack this word.
    readsAllScripts: async () => {
      const vocabulary = await tokenizer();
      return vocabulary.getVocabSize() > 60_000 || vocabulary.tokenToId("nevertheless") === null;
    },
  };
}

function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

async function loadTokenizer(path: string, settings: Settings): Promise<Tokenizer> {
  const tokenizer = (await import("tokenizers")).Tokenizer.fromFile(path);
  // sentence-transformers stops this model at 256 tokens, by a file that its ONNX export leaves out.
  const usual = settings._name_or_path === "sentence-transformers/all-MiniLM-L6-v2" ? 256 : 512;
  tokenizer.setTruncation(settings.max_seq_length ?? Math.min(usual, settings.model_max_length ?? usual));
  tokenizer.disablePadding();
  return tokenizer;
}

async function encode(
  texts: readonly string[],
  tokenizer: Tokenizer,
  session: Session,
  settings: Settings,
): Promise<Float32Array[]> {
  const longestFirst = (await idsOf(texts, tokenizer))
    .map((ids, index) => ({ ids, index }))
    .sort((left, right) => right.ids.length - left.ids.length);
  const vectors = new Array<Float32Array>(texts.length);
  while (longestFirst.length > 0) {
    const length = itemAt(longestFirst, 0).ids.length;
    const batch = longestFirst
      .slice(0, Math.max(1, Math.floor(BATCH_TOKENS / length)))
      .filter(({ ids }) => ids.length >= (1 - MAX_PADDING) * length);
    longestFirst.splice(0, batch.length);
    const { states, width } = await runBatch(session, batch, length);
    batch.forEach(({ ids, index }, row) => {
      const tokens = settings.pooling_mode_cls_token ? 1 : ids.length;
      vectors[index] = sumRows(states.subarray(row * length * width, (row * length + tokens) * width), width);
    });
  }
  return vectors;
}

async function runBatch(
  { session, Tensor }: Session,
  batch: readonly { ids: number[] }[],
  length: number,
): Promise<{ states: Float32Array; width: number }> {
  const zeros = (): BigInt64Array => new BigInt64Array(batch.length * length);
  const inputs = { input_ids: zeros(), attention_mask: zeros(), token_type_ids: zeros() };
  batch.forEach(({ ids }, row) => {
    inputs.input_ids.set(ids.map(BigInt), row * length);
    inputs.attention_mask.fill(1n, row * length, row * length + ids.length);
  });
  const feeds = Object.entries(inputs)
    .filter(([name]) => session.inputNames.includes(name))
    .map(([name, data]) => [name, new Tensor(data, [batch.length, length])]);
  const [output] = Object.values(await session.run(Object.fromEntries(feeds), session.outputNames.slice(0, 1)));
  if (output?.dims.length !== 3) throw new Error("its first output is not a vector for each token.");
  return { states: floatsOf(output), width: itemAt(output.dims, 2) };
}

/** Points the same way as the mean, and only direction counts. */
function sumRows(rows: Float32Array, width: number): Float32Array {
  const total = new Float32Array(width);
  for (let row = 0; row < rows.length; row += width) {
    for (let index = 0; index < width; index++) {
      total[index] = (total[index] ?? 0) + (rows[row + index] ?? 0);
    }
  }
  return total;
}
