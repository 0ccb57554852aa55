import { itemAt } from "../../base/item-at.js";
import { splitReasoning } from "../../record/inline-reasoning.js";
import {
  type CallOptions,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type TokenLogprob,
} from "../model.js";
import type { ChatTokenizer } from "./chat-tokenizer.js";

/** What we read of config.json and generation_config.json. */
export interface TransformersConfig {
  model_type?: string;
  max_position_embeddings?: number;
  eos_token_id?: number | number[];
  temperature?: number;
  top_p?: number;
}

export interface Sampling {
  max_tokens: number;
  temperature: number;
  top_p: number;
  end_tokens: number[];
}

/** Weights that know only token ids. */
export interface TokenEngine {
  /** The tokens that follow. Any after the first end token are ignored. */
  complete(tokens: number[], sampling: Sampling, call: CallOptions): Promise<number[]>;
  /** The log-probability of each token from `start` on. */
  score(tokens: number[], start: number, call: CallOptions): Promise<number[]>;
}

export interface TokenModelParts {
  tokenizer: ChatTokenizer;
  config: TransformersConfig;
  defaults: TransformersConfig | undefined;
}

/** Makes a chat model of an engine. */
export function tokenModel(name: string, { tokenizer, config, defaults }: TokenModelParts, engine: TokenEngine): Model {
  const end_tokens = [defaults?.eos_token_id, config.eos_token_id, tokenizer.endToken]
    .flat()
    .filter((token) => typeof token === "number");
  const contextTokens = config.max_position_embeddings ?? Infinity;

  async function promptTokens({ messages, tools, reasoning = false }: ModelRequest, reply?: string): Promise<number[]> {
    const tokens = await tokenizer.encodeChat({ messages, tools, variables: { enable_thinking: reasoning } }, reply);
    if (tokens.length < contextTokens) return tokens;
    throw new ModelError("request", `The prompt has ${tokens.length} tokens, and ${name} reads ${contextTokens}.`);
  }

  async function score(request: ModelRequest, call: CallOptions): Promise<ModelReply> {
    const asked = { ...request, messages: request.messages.slice(0, -1) };
    const [prompt, whole] = await Promise.all([
      promptTokens(asked),
      promptTokens(asked, request.messages.at(-1)?.content),
    ]);
    // The text's first token may take in the end of the template.
    const start = whole.findIndex((token, index) => token !== prompt[index]);
    if (start < 1) throw new ModelError("request", "There is no text to score.");
    const scores = await engine.score(whole, start, call);
    const logprobs = await Promise.all(
      whole
        .slice(start)
        .map(async (token, at): Promise<TokenLogprob> => [await tokenizer.decode([token]), itemAt(scores, at)]),
    );
    return { text: "", logprobs, usage: { inputTokens: whole.length, outputTokens: 0 }, host: "local" };
  }

  async function generate(request: ModelRequest, call: CallOptions): Promise<ModelReply> {
    if (request.score) return score(request, call);
    const tokens = await promptTokens(request);
    const max_tokens = Math.min(request.maxTokens, contextTokens - tokens.length);
    const temperature = request.temperature ?? defaults?.temperature ?? 1;
    const top_p = request.topP ?? defaults?.top_p ?? 1;
    const written = await engine.complete(tokens, { max_tokens, temperature, top_p, end_tokens }, call);
    const end = written.findIndex((token) => end_tokens.includes(token));
    return {
      ...splitReasoning(await tokenizer.decode(end < 0 ? written : written.slice(0, end))),
      stop: end < 0 ? "length" : "end",
      usage: { inputTokens: tokens.length, outputTokens: end < 0 ? written.length : end + 1 },
      host: "local",
      sent: { max_new_tokens: max_tokens, temperature, top_p, enable_thinking: !!request.reasoning },
    };
  }

  return { name, scores: true, generate };
}
