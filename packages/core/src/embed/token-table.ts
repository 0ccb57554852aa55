import { readFile } from "node:fs/promises";
import { weightsIn } from "@agar/local";
import type { Tokenizer } from "tokenizers";
import { AgarError } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { dot, toUnitLength, VectorSearch } from "./search.js";

const INPUT_LAYER = "embeddings.word_embeddings.weight_quantized";
const ZERO_POINT = 128;
export const TOKEN_WIDTH = 384;

/** BERT's vocabulary has marks and single characters up to here, and then words, the commonest first. */
const FIRST_WORD = 1996;

/** A word of this rank has half the weight of a rare one. */
const HALF_WEIGHT_RANK = 300;
const CHARACTER_WEIGHT = 0.33;

const READ_TOKENS = 254;
const REMEMBERED_WORDS = 200_000;

export interface Token {
  text: string;
  /** Of unit length. */
  vector: Float32Array;
  /** How much it moves the vector of a text. Punctuation has none. */
  weight: number;
}

/** What a model knows of each token before it reads any context. */
export interface TokenTable {
  tokens: readonly Token[];
  /** The tokens of each text that the model would read. */
  idsOf(texts: readonly string[]): Promise<number[][]>;
}

/** Far more than any model reads, so that a huge text is not tokenised only to be cut. */
const MAX_CHARACTERS = 20_000;

/** @internal */
export async function idsOf(texts: readonly string[], tokenizer: Tokenizer): Promise<number[][]> {
  const encodings = await tokenizer.encodeBatch(texts.map((text) => text.slice(0, MAX_CHARACTERS)));
  return encodings.map((encoding) => encoding.getIds());
}

/**
 * Takes the table from the input layer of the quantised all-MiniLM-L6-v2, so there is nothing to download or to train.
 * @internal
 */
export async function readTokenTable(path: string, tokenizer: Tokenizer): Promise<TokenTable> {
  const bytes = weightsIn(await readFile(path), INPUT_LAYER);
  if (!bytes) throw new AgarError("invalid-model", { at: path, problem: `It has no ${INPUT_LAYER}.` });
  const numbers = new Float32Array(bytes);
  for (let at = 0; at < numbers.length; at++) numbers[at] = (numbers[at] ?? 0) / ZERO_POINT - 1;
  const tokens = Array.from({ length: bytes.length / TOKEN_WIDTH }, (_, id): Token => {
    const text = tokenizer.idToToken(id) ?? "";
    const vector = numbers.subarray(id * TOKEN_WIDTH, (id + 1) * TOKEN_WIDTH);
    const rank = id - FIRST_WORD + 1;
    const rarity = rank < 1 ? CHARACTER_WEIGHT : 0.05 + (0.95 * rank) / (rank + HALF_WEIGHT_RANK);
    // Training has lengthened the vectors of the words that matter.
    return { text, vector, weight: /[\p{L}\p{N}]/u.test(text) ? rarity * dot(vector, vector) : 0 };
  });
  await whiten(tokens.map(({ vector }) => vector));
  return { tokens, idsOf: byWords(tokenizer) };
}

/** BERT splits a text at its spaces first, so a word has the same tokens anywhere, and is tokenised once. */
function byWords(tokenizer: Tokenizer): TokenTable["idsOf"] {
  let remembered = new Map<string, number[]>();
  return async (texts) => {
    if (remembered.size > REMEMBERED_WORDS) remembered = new Map();
    const known = remembered;
    const split = texts.map((text) => text.split(/\s+/, READ_TOKENS));
    const fresh = new Set<string>();
    for (const words of split) for (const word of words) if (!known.has(word)) fresh.add(word);
    const words = [...fresh];
    // A slice of a string keeps the whole string alive, and a clone does not.
    for (const [at, ids] of (await idsOf(words, tokenizer)).entries())
      known.set(structuredClone(itemAt(words, at)), ids.slice(1, -1));
    return split.map((own) => {
      const ids: number[] = [];
      for (const word of own) for (const id of known.get(word) ?? []) if (ids.length < READ_TOKENS) ids.push(id);
      return ids;
    });
  };
}

/** Gives every direction the same spread. Without it, a few that all words share make any two texts look alike. */
async function whiten(vectors: readonly Float32Array[]): Promise<void> {
  const sample = vectors.filter((_, id) => id >= FIRST_WORD && id % 4 === 0);
  const columns = Array.from({ length: TOKEN_WIDTH }, () => new Float32Array(sample.length));
  const mean = new Float32Array(TOKEN_WIDTH);
  columns.forEach((column, axis) => {
    for (let row = 0; row < column.length; row++) column[row] = sample[row]?.[axis] ?? 0;
    const centre = column.reduce((total, value) => total + value) / column.length;
    for (let row = 0; row < column.length; row++) column[row] = (column[row] ?? 0) - centre;
    mean[axis] = centre;
  });
  const covariance: Float32Array[] = [];
  await new VectorSearch(columns).scan(columns, (row) => covariance.push(row.slice()));
  const axes = uncorrelatedAxes(covariance);
  const offsets = Float32Array.from(axes, (axis) => dot(axis, mean));
  await new VectorSearch(axes).scan(vectors, (turned, id) => {
    const vector = itemAt(vectors, id);
    for (let axis = 0; axis < vector.length; axis++) vector[axis] = (turned[axis] ?? 0) - (offsets[axis] ?? 0);
    toUnitLength(vector);
  });
}

/** Gram-Schmidt, with the covariance as the inner product. The ridge keeps an unused direction from being blown up. */
function uncorrelatedAxes(covariance: readonly Float32Array[]): Float32Array[] {
  const axes: Float32Array[] = [];
  for (const [index, row] of covariance.entries()) {
    const axis = new Float32Array(row.length);
    axis[index] = 1;
    let variance = 1.01 * (row[index] ?? 0);
    for (const earlier of axes) {
      const shared = dot(earlier, row);
      for (let at = 0; at < index; at++) axis[at] = (axis[at] ?? 0) - shared * (earlier[at] ?? 0);
      variance -= shared * shared;
    }
    axes.push(axis.map((value) => value / Math.sqrt(variance)));
  }
  return axes;
}
