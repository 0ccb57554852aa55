import { ONNX_RUNTIME } from "@agar/local";
import { AgarError, messageOf, Stop } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { locateRuntime } from "../model/local/runtime.js";
import { ArrayCache } from "./array-cache.js";
import type { Encode, Encoder } from "./encoder.js";
import { endpointEncoder } from "./endpoint-encoder.js";
import { fingerprintOf } from "./fingerprint.js";
import { openLocalEncoder } from "./local-encoder.js";
import { dot, toUnitLength } from "./search.js";
import type { Spender } from "./spender.js";

export interface EmbedContext {
  /** Without one, only a local embedder can be opened. */
  spender?: Spender;
}

/** Texts between writes to the cache: enough to sort into batches with little padding. */
const CHUNK_TEXTS = 1024;

const PROBE = ["A first text, to show that the embedder runs."];
const FINGERPRINTED = [
  ...PROBE,
  "Why does bread go stale faster in a fridge than on the table?",
  "今日は雨が降っています。",
];

export function isLocalEmbedder(name: string): boolean {
  return name.startsWith("local/");
}

/**
 * An encoder whose vectors have unit length and are cached on disk. It has been tried on one text, and a local model
 * loads at the first cache miss. `price` is in dollars per million tokens.
 */
export async function openEmbedder(name: string, context: EmbedContext = {}, price?: number): Promise<Encoder> {
  // Even an endpoint's vectors are searched with it, so a missing one must show before any spend.
  await locateRuntime(ONNX_RUNTIME);
  if (isLocalEmbedder(name)) {
    const embedder = withCache(name, await openLocalEncoder(name.slice("local/".length)));
    await (embedder.screen ?? embedder).encode(PROBE);
    return embedder;
  }
  const { spender } = context;
  const { openEmbeddingModel } = await import("../model/embedding-model.js");
  const config = { name, price: price === undefined ? undefined : { input: price, output: 0 } };
  const model = await openEmbeddingModel(config);
  if (!spender) throw new AgarError("embedder-failed", { at: name, problem: "This job makes no paid calls." });
  const served = endpointEncoder(model, spender);
  // A name with a list price is a published model's. Any other is the user's own, and may stand for new weights.
  const isPublished = price === undefined && Boolean(model.costUsd({ inputTokens: 1, outputTokens: 0 }, "online"));
  const embedder = withCache(name, isPublished ? served : { ...served, identity: fingerprinted(name, served) });
  await spender.enlist(model, () => embedder.encode(PROBE));
  return embedder;
}

function fingerprinted(name: string, { identity, encode }: Encoder): Encoder["identity"] {
  async function ask(): Promise<string> {
    try {
      const endpoint = await identity();
      return `${endpoint} ${fingerprintOf(endpoint, (await encode(FINGERPRINTED)).map(checkedUnit))}`;
    } catch (error) {
      throw failure(name, error);
    }
  }
  let asked: Promise<string> | undefined;
  return () => (asked ??= ask());
}

function withCache(name: string, encoder: Encoder): Encoder {
  const { identity, screen } = encoder;
  return {
    ...encoder,
    encode: cached(name, encoder),
    screen: screen && {
      ...screen,
      encode: cached(name, { identity: async () => `${await identity()} screen`, encode: screen.encode }),
    },
  };
}

/** A stop that waiting or more money would cure stays a stop. */
function failure(name: string, error: unknown): Error {
  const isSetUpWrongly = error instanceof Stop && (error.reason === "key" || error.reason === "model");
  if (error instanceof AgarError || (error instanceof Stop && !(isSetUpWrongly && error.problem.startsWith(name))))
    return error;
  return new AgarError("embedder-failed", { at: name, problem: `It could not run: ${messageOf(error)}` });
}

function cached(
  name: string,
  { identity, encode, textsPerCall = CHUNK_TEXTS }: Pick<Encoder, "identity" | "encode" | "textsPerCall">,
): Encode {
  let opened: Promise<ArrayCache> | undefined;
  return async (texts) => {
    opened ??= identity().then((known) => new ArrayCache("embeddings", known));
    const cache = await opened;
    const vectors = new Map<string, Float32Array | undefined>();
    // Each call's vectors are kept as they come, so a stop loses none that were paid for.
    async function fetch(some: string[]): Promise<void> {
      const fresh = (await encode(some)).map(checkedUnit);
      cache.set(some, fresh);
      for (const [index, vector] of fresh.entries()) vectors.set(itemAt(some, index), vector);
    }
    const distinct = [...new Set(texts)].sort((left, right) => left.length - right.length);
    for (let first = 0; first < distinct.length; first += CHUNK_TEXTS) {
      const chunk = distinct.slice(first, first + CHUNK_TEXTS);
      for (const [index, vector] of cache.get(chunk).entries()) vectors.set(itemAt(chunk, index), vector);
      const missing = chunk.filter((text) => !vectors.get(text));
      const calls: Promise<void>[] = [];
      while (missing.length > 0) calls.push(fetch(missing.splice(0, textsPerCall)));
      const failed = (await Promise.allSettled(calls)).find((call) => call.status === "rejected");
      if (failed) throw failure(name, failed.reason);
    }
    return texts.map((text) => {
      const vector = vectors.get(text);
      if (!vector) throw failure(name, "it gave fewer vectors than it was given texts.");
      return vector;
    });
  };
}

function checkedUnit(vector: Float32Array): Float32Array {
  const square = dot(vector, vector);
  // Such a vector would resemble nothing, and so pass every text.
  if (!(square > 0 && square < Infinity)) throw new Error("a vector is empty, all zeros or not made of numbers.");
  return toUnitLength(vector);
}
