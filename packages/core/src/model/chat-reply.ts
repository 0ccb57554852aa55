import { splitReasoning } from "../record/inline-reasoning.js";
import { withoutLead } from "../record/markup.js";
import { isRow } from "../record/values.js";
import { ModelError, type ModelReply, type TokenLogprob, type Usage } from "./model.js";
import { finished, type Json, tokenCount, toolCallOf, unusable } from "./protocol.js";
import { filteredCategories, interpretError } from "./service-error.js";

// A router passes its host's own finish reason on beside the usual one, and some services send only their own.
const CUT_OFF = /^(length|model_length|max_(output_)?tokens|model_context_window_exceeded)$/i;
const REFUSED = /^(content_filter|refusal|safety|recitation|prohibited_content|blocklist|sensitive)/i;
const GAVE_UP = /^(error|abort(ed)?|insufficient_system_resource)$/i;

/** Where servers put reasoning. Some fill two of these with the same text. */
const REASONING_FIELDS = [
  "reasoning",
  "reasoning_content",
  "reasoning_text",
  "thinking",
  "reasoning_details",
  "thinking_blocks",
];

function usageOf(usage: Json | undefined): Usage | undefined {
  if (typeof usage?.prompt_tokens !== "number") return undefined;
  const inputTokens = tokenCount(usage.prompt_tokens) ?? 0;
  const completionTokens = tokenCount(usage.completion_tokens) ?? 0;
  // Gemini bills thinking, and counts it in the total alone.
  const uncounted = tokenCount(usage.total_tokens - inputTokens - completionTokens);
  const { cached_tokens, cache_write_tokens } = usage.prompt_tokens_details ?? {};
  return {
    inputTokens,
    outputTokens: completionTokens + (uncounted ?? 0),
    cacheReadTokens: tokenCount(cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens),
    cacheWriteTokens: tokenCount(cache_write_tokens),
    reasoningTokens:
      tokenCount(usage.completion_tokens_details?.reasoning_tokens ?? usage.reasoning_tokens) ?? uncounted,
  };
}

/** Text, or the text in a part or in a list of them. */
function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).join("");
  if (!isRow(content)) return "";
  const { text, thinking, reasoning, summary, content: inner } = content;
  return textOf(text ?? thinking ?? reasoning ?? summary ?? inner);
}

function isThought(part: Json | null): boolean {
  return part?.thought === true || /think|reason|thought/.test(part?.type);
}

/** `flat` would do, at many times the cost. */
function listOf(value: Json | null): (Json | null)[] {
  return Array.isArray(value) ? value : [value];
}

function textsOf(message: Json): Pick<ModelReply, "text" | "reasoning"> {
  const parts = listOf(message.content);
  const content = textOf(parts.filter((part) => !isThought(part)));
  const sources = [...REASONING_FIELDS.map((field) => message[field]), parts.filter(isThought)];
  const reasoning = sources.map(textOf).find((text) => text.trim());
  if (reasoning) return { text: withoutLead(content), reasoning };
  // Gemini flags its own `<thought>`, so that cannot be a block that the prompt asked for.
  return splitReasoning(content, message.extra_content?.google?.thought ? { prompt: [] } : {});
}

function callsIn(message: Json): Pick<ModelReply, "toolCalls" | "native"> {
  const calls = listOf(message.tool_calls ?? []);
  if (calls.length === 0) return {};
  const toolCalls = calls.map((call) => toolCallOf(call?.id, call?.function?.name, call?.function?.arguments));
  // Gemini signs the calls themselves.
  const signed = calls.some((call) => call?.extra_content) ? ["tool_calls"] : [];
  const kept = [...REASONING_FIELDS, ...signed].filter((key) => message[key]);
  return {
    toolCalls,
    native: kept.length > 0 ? Object.fromEntries(kept.map((key) => [key, message[key]])) : undefined,
  };
}

/** vLLM's `prompt_logprobs`: null for the first token, and then for each a map from its id. */
function logprobsIn(places: (Json | null)[]): TokenLogprob[] {
  return places.flatMap((place) =>
    Object.values(place ?? {})
      .slice(0, 1)
      .map((token): TokenLogprob => [textOf(token?.decoded_token), Number(token?.logprob)]),
  );
}

export function readChatReply(body: Json | undefined): ModelReply | ModelError {
  const cost = body?.usage?.cost;
  // With the user's own key at the host, OpenRouter's `cost` is only its fee.
  const upstream = body?.usage?.is_byok ? (body.usage.cost_details?.upstream_inference_cost ?? 0) : 0;
  const billed = { usage: usageOf(body?.usage), costUsd: typeof cost === "number" ? cost + upstream : undefined };
  const choice = body?.choices?.[0];
  const error = body?.error ?? choice?.error;
  if (error) {
    const meaning = interpretError(error.code >= 400 ? Number(error.code) : 502, error);
    if (!(meaning instanceof ModelError)) return billed.usage ? { ...meaning, ...billed } : meaning;
    // Beside partial text an error came mid-reply, whatever its code says of the request.
    if (choice || meaning.kind === "passing") return unusable(meaning.message, billed);
    return new ModelError(meaning.kind, meaning.message, billed);
  }

  // The one token that a server must write after a scored text is of no interest.
  if (Array.isArray(body?.prompt_logprobs) && billed.usage?.outputTokens === 1) {
    return { text: "", stop: "length", logprobs: logprobsIn(body.prompt_logprobs), ...billed };
  }
  const { message, finish_reason, native_finish_reason, content_filter_results } = choice ?? {};
  const finishedBy = (reasons: RegExp): boolean => reasons.test(finish_reason) || reasons.test(native_finish_reason);
  const { text, reasoning } = textsOf(message ?? {});
  const { usage, costUsd } = billed;
  const host = textOf(body?.provider) || undefined;
  // Node 20 makes a new hidden class for each object that starts with a spread and then grows.
  const ended = (how: Partial<ModelReply>): ModelReply | ModelError =>
    finished(Object.assign({ text, reasoning, usage, costUsd, host }, how));
  const refusal = textOf([message?.refusal, listOf(message?.content).map((part) => part?.refusal)]);
  if (refusal || finishedBy(REFUSED)) {
    const category = filteredCategories(content_filter_results) ?? textOf(message?.stop_details?.category);
    return ended({ text: refusal || text, stop: "refusal", refusalCategory: category || undefined });
  }
  if (finishedBy(CUT_OFF)) return ended({ stop: "length" });
  if (!message) return unusable("The reply held no message.", billed);
  if (finishedBy(GAVE_UP)) return unusable("The server gave up part-way.", billed);
  return ended({ stop: "end", ...callsIn(message) });
}
