import type { IncomingHttpHeaders } from "node:http";
import type { Fault } from "./faults.js";

export const SERVICES = [
  "openai",
  "anthropic",
  "openrouter",
  "gemini",
  "deepseek",
  "together",
  "azure",
  "vllm",
  "ollama",
  "llamacpp",
] as const;
export type Service = (typeof SERVICES)[number];

// biome-ignore lint/suspicious/noExplicitAny: bodies are whatever a client sent, and each wire checks them by hand
export type Json = Record<string, any>;

/** A call as the simulator understood it, whichever protocol it came by. */
export interface SimulatedRequest {
  /** Counts from 0, in order of arrival. */
  index: number;
  service: Service;
  mode: "online" | "batch";
  /** The model that answers. The name that was sent, which may be a deployment's, is in `body`. */
  model: string;
  messages: { role: string; content: string }[];
  /** Every message's text, joined by newlines. */
  prompt: string;
  /** Where in `prompt` each cache breakpoint falls. */
  breakpoints: number[];
  maxTokens: number;
  /** Whether the model thinks, asked to or not. */
  reasoning: boolean;
  schema?: Json;
  body: Json;
  /** Names are in lower case. A request in a batch has those of its submission. */
  headers: IncomingHttpHeaders;
}

/** What goes on the wire. `body` is sent as it is if it is text. */
export interface RawResponse {
  status: number;
  body: Json | string;
  headers?: Record<string, string>;
}

export type RefusalCategory =
  "bio" | "cryptanalysis" | "cyber" | "frontier_llm" | "general_harms" | "reasoning_extraction";

export interface ScriptedReply {
  /** Default: filler. Text beyond the request's token cap is cut off. */
  text?: string;
  reasoning?: string;
  stop?: "end" | "length" | "refusal";
  /** Makes the reply a refusal by Anthropic's classifiers, before any output unless `text` is given. */
  category?: RefusalCategory | null;
  /** The tier that serves the call, whichever it asked for. */
  tier?: "default" | "flex";
  fault?: Fault;
  latencyMs?: number;
  /** Sent in place of a reply, unbilled. */
  raw?: RawResponse;
}

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** Limits hold for each model on its own. */
export interface RateLimitOptions {
  requestsPerMinute?: number;
  tokensPerMinute?: number;
  concurrent?: number;
  /** False sends neither rate-limit headers nor `retry-after`. */
  headers?: boolean;
}

export interface BatchOptions {
  /** From submission to the end of a job. Default: 0. */
  latencyMs?: number;
  /** The share of requests that expire unanswered. */
  expireRate?: number;
  /** The share of submissions that make a job and then drop the connection. */
  lostSubmitRate?: number;
  /** The share of requests that can read the prompt cache, which batches do not promise. Default: 0.5. */
  cacheHitRate?: number;
  /** OpenAI fails a whole job that is larger than the account's queue. */
  queueRequests?: number;
}

type Answer = string | ScriptedReply | undefined;

export interface SimulatorOptions {
  /** Default: any free port. */
  port?: number;
  seed?: number;
  /** Default, and wherever it returns undefined: filler, which satisfies the request's schema. */
  reply?: (request: SimulatedRequest) => Answer | Promise<Answer>;
  /** The length of filler. Default: 400. */
  replyChars?: number;
  /** Fixed, or log-normal. */
  latencyMs?: number | { median: number; sigma: number };
  /** The share of calls that fail, spread over every fault, or a share for each. */
  faults?: number | Partial<Record<Fault, number>>;
  rateLimit?: RateLimitOptions;
  /** Calls are refused once the bill reaches this. */
  creditUsd?: number;
  /** The only models served. Default: any. */
  models?: string[];
  /** As `2027-01-15`. Each service then serves only the models in its list that have not been retired by that day. */
  today?: string;
  /** The model behind each name on Azure or a self-hosted server. Default: the model of that name. */
  deployments?: Record<string, string>;
  /** Makes the Anthropic key span workspaces, so that each request must name this one. */
  workspaceId?: string;
  /** The share of flex calls that find no capacity. */
  flexBusyRate?: number;
  /** The ids of rules that are not applied, such as `unconfirmed-flex-in-batch`. */
  waive?: string[];
  /** By model id, over the built-in list. */
  prices?: Record<string, Price>;
  /** False turns prompt caching off. */
  caching?: boolean;
  /** How self-hosted servers return thinking. Default: each server's own field. */
  reasoningFormat?: "inline" | "closing-tag";
  batch?: BatchOptions;
  /** False keeps `requests` empty, so that a long run takes no memory. */
  record?: boolean;
}
