import { aborted } from "node:util";
import { type Decoder, logprobOf, sampleToken } from "@agar/local";
import { AgarError, messageOf } from "../../base/errors.js";
import { seededRandom } from "../../base/random.js";
import { modelFiles, readJson } from "../../hub/model-files.js";
import { splitReasoning } from "../../record/inline-reasoning.js";
import {
  type CallOptions,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type OpenedModel,
  type TokenLogprob,
} from "../model.js";
import { openChatTokenizer } from "./chat-tokenizer.js";
import { chooseDecoder } from "./choose-decoder.js";

export interface LocalModelOptions {
  /** With a call's key, fixes its random draws. */
  seed?: number;
}

/** What we read of config.json and generation_config.json. */
interface Config {
  model_type?: string;
  max_position_embeddings?: number;
  eos_token_id?: number | number[];
  temperature?: number;
  top_p?: number;
}

/** Opens a model that runs in this process. All but the weights is checked now; they load on the first call. */
export async function openLocalModel(idOrFolder: string, options: LocalModelOptions): Promise<OpenedModel> {
  const name = `local/${idOrFolder}`;
  const files = await modelFiles(idOrFolder, { needs: ["config.json", "tokenizer.json"] });
  const config = await readJson<Config>(files, "config.json");
  if (!config) {
    throw new AgarError("unknown-model", {
      at: name,
      problem: `There is no ${files.remote ? "such folder, and no such model on the Hub" : "config.json in this folder"}.`,
      fix: "Check the spelling. A LoRA adapter must be merged first, and a GGUF file needs llamacpp/….",
    });
  }
  const tokenizer = await openChatTokenizer(files);
  const openDecoder = await chooseDecoder(files, config);
  const defaults = await readJson<Config>(files, "generation_config.json");
  const endTokens = new Set([defaults?.eos_token_id, config.eos_token_id, tokenizer.endToken].flat());
  const contextTokens = config.max_position_embeddings ?? Infinity;
  const closing = new AbortController();
  let decoder: Promise<Decoder> | undefined;

  async function promptTokens({ messages, tools, reasoning = false }: ModelRequest, reply?: string): Promise<number[]> {
    const tokens = await tokenizer.encodeChat({ messages, tools, variables: { enable_thinking: reasoning } }, reply);
    if (tokens.length < contextTokens) return tokens;
    throw new ModelError("request", `The prompt has ${tokens.length} tokens, and ${name} reads ${contextTokens}.`);
  }

  async function decode(tokens: number[], extend: (logits: Float32Array) => boolean, call: CallOptions): Promise<void> {
    const signal = AbortSignal.any([call.signal, closing.signal]);
    signal.throwIfAborted();
    decoder ??= openDecoder(closing.signal);
    const decoded = decoder.then((opened) => opened.decode({ tokens, signal, extend }));
    // An aborted call leaves at once; a download goes on for the other calls.
    await Promise.race([decoded, aborted(signal, decoded)]).catch((error) => {
      if (!signal.aborted) throw new ModelError("model", `Cannot run ${name}: ${messageOf(error)}`);
    });
    signal.throwIfAborted();
  }

  /** Decodes as usual, but each next token is the given text's own. */
  async function score(request: ModelRequest, call: CallOptions): Promise<ModelReply> {
    const asked = { ...request, messages: request.messages.slice(0, -1) };
    const [prompt, whole] = await Promise.all([
      promptTokens(asked),
      promptTokens(asked, request.messages.at(-1)?.content),
    ]);
    // The text's first token may take in the end of the template.
    const start = whole.findIndex((token, index) => token !== prompt[index]);
    if (start < 1) throw new ModelError("request", "There is no text to score.");
    const tokens = whole.slice(0, start);
    const scored: [token: number, logprob: number][] = [];
    const extend = (logits: Float32Array): boolean => {
      const token = whole[tokens.length] ?? 0;
      scored.push([token, logprobOf(logits, token)]);
      return tokens.push(token) < whole.length;
    };
    await decode(tokens, extend, call);
    const logprobs = await Promise.all(
      scored.map(async ([token, logprob]): Promise<TokenLogprob> => [await tokenizer.decode([token]), logprob]),
    );
    return { text: "", logprobs, usage: { inputTokens: whole.length, outputTokens: 0 }, host: "local" };
  }

  async function generate(request: ModelRequest, call: CallOptions): Promise<ModelReply> {
    if (request.score) return score(request, call);
    const tokens = await promptTokens(request);
    const inputTokens = tokens.length;
    const limit = Math.min(inputTokens + request.maxTokens, contextTokens);
    const temperature = request.temperature ?? defaults?.temperature ?? 1;
    const topP = request.topP ?? defaults?.top_p ?? 1;
    const random = seededRandom(options.seed ?? 0, call.key);
    const ended = (): boolean => endTokens.has(tokens.at(-1));
    const extend = (logits: Float32Array): boolean =>
      tokens.push(sampleToken(logits, { temperature, topP }, random)) < limit && !ended();
    await decode(tokens, extend, call);

    const reply = tokens.slice(inputTokens, ended() ? -1 : undefined);
    const text = await tokenizer.decode(reply);
    return {
      ...splitReasoning(text),
      stop: ended() ? "end" : "length",
      usage: { inputTokens, outputTokens: tokens.length - inputTokens },
      host: "local",
      sent: { max_new_tokens: limit - inputTokens, temperature, top_p: topP, enable_thinking: !!request.reasoning },
    };
  }

  return {
    name,
    scores: true,
    generate,
    costUsd: () => 0,
    worstCaseUsd: () => 0,
    defaultConcurrency: 16,
    async close() {
      closing.abort();
      const opened = await decoder?.catch(() => undefined);
      decoder = undefined;
      await opened?.close();
    },
  };
}
