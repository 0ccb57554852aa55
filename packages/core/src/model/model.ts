import type { ToolCall } from "../record/record.js";

export interface ChatMessage {
  /** Only a request that offers `tools` has turns of a tool. */
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
  /** From the reply that this turn was. */
  native?: ModelReply["native"];
}

export interface ToolDefinition {
  type: "function";
  function: { name: string; description?: string; parameters?: Record<string, unknown> };
}

export type TokenLogprob = [token: string, logprob: number];

export interface ModelRequest {
  messages: ChatMessage[];
  /** The most output that may be billed, reasoning included. */
  maxTokens: number;
  temperature?: number;
  topP?: number;
  /** The model's own thinking. Off unless asked for, since hidden thinking is billed. */
  reasoning?: boolean;
  /** A JSON Schema with an object root. Services that can enforce it do; the caller still validates. */
  schema?: Record<string, unknown>;
  /** The start that many requests share: all messages before `message`, and `length` characters of that one. */
  stablePrefix?: { message: number; length: number };
  tools?: ToolDefinition[];
  /** The last message is an assistant's, and its `logprobs` are wanted in place of a reply. Only for a model that `scores`. */
  score?: boolean;
  /** Samples from the model's own distribution, without the cut-offs and penalties that a server adds by default. */
  unshaped?: boolean;
  /** An empty reply is a result, and no fault to try again for. */
  mayBeEmpty?: boolean;
}

export interface Usage {
  /** All input, cached or not. */
  inputTokens: number;
  /** All output, reasoning included. */
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
}

export interface ModelReply {
  text: string;
  reasoning?: string;
  toolCalls?: ToolCall[];
  /** A calling turn as the service wrote it. Services want their signed reasoning back with the results. */
  native?: Record<string, unknown>;
  /** For `score`: the tokens of the last message, in nats. Earlier tokens may come before them. */
  logprobs?: TokenLogprob[];
  /** Default: `end`. */
  stop?: "end" | "length" | "refusal";
  /** Why it refused, in the service's own term. */
  refusalCategory?: string;
  usage?: Usage;
  /** The charge, where the service reports it. */
  costUsd?: number;
  /** Who served it: a host name, or the provider that a router chose. Never a URL. */
  host?: string;
  /** The settings that were really sent, in the service's own names. */
  sent?: Record<string, unknown>;
  rateLimit?: RateLimit;
}

/** What the service's headers say is left of its limits. */
export interface RateLimit {
  requests?: { limit?: number; remaining: number; resetMs?: number };
  tokens?: { limit?: number; remaining: number; resetMs?: number };
}

export interface CallOptions {
  /** The journal's key for this call. It differs between samples of one request. */
  key: string;
  signal: AbortSignal;
}

/** The one thing Agar asks of a model. A user's own is a plain object of this shape. */
export interface Model {
  readonly name: string;
  /** Dollars per million tokens, as in a flavor. It gives each call a worst case before any has been made. */
  readonly price?: { input: number; output: number; cache_read?: number; cache_write?: number };
  /** It answers requests that have `score`. */
  readonly scores?: boolean;
  generate(request: ModelRequest, options: CallOptions): Promise<ModelReply>;
}

export interface BatchRequest {
  /** Unique to the call and the job: at most 64 letters and digits. */
  id: string;
  request: ModelRequest;
}

export type BatchResult = { id: string; reply: ModelReply } | { id: string; error: ModelError };

/** A service that answers many requests later. Its methods throw `ModelError`. */
export interface BatchService {
  readonly maxRequests: number;
  readonly maxBytes: number;
  /** The settings that a request is sent with. Results lack `sent`, since they may be read by another process. */
  sent?(request: ModelRequest): Record<string, unknown>;
  /** Returns the job's id. `intent` is ours, and already journalled. */
  submit(intent: string, requests: readonly BatchRequest[]): Promise<string>;
  /** The job that an interrupted `submit` made, if any. Throws an `undecided` error if it is too soon to say. */
  find(intent: { id: string; requestIds: readonly string[]; createdAt: string }): Promise<string | undefined>;
  /** The results of an ended job, in any order and perhaps not for every request; undefined while it runs. */
  results(job: string): Promise<AsyncIterable<BatchResult> | undefined>;
  /** Only for jobs that the user runs: the shell command that runs this one. */
  command?(job: string): string;
}

/**
 * `rate-limit` and `passing` are worth another try. `request` is one request's own fault, such as too long a prompt.
 * The rest stop the run.
 */
export type ModelErrorKind = "rate-limit" | "passing" | "request" | "billing" | "key" | "model";

export interface ModelErrorDetails {
  retryAfterMs?: number;
  rateLimit?: RateLimit;
  /** What a failed call was billed for, if the service said. */
  usage?: Usage;
  costUsd?: number;
  /** The request may have been served and billed, though no answer came. */
  outcomeUnknown?: boolean;
  /** No connection could be made (refused, or no such host), so the server is down or the URL is wrong. */
  unreachable?: boolean;
  /** From a batch service's `find`: the service works, and cannot say yet. */
  undecided?: boolean;
  /** Why the request was refused, where the service's words make that plain. */
  cause?: "too-long" | "unknown-model";
  /** What the user can do about it. */
  fix?: string;
}

export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly kind: ModelErrorKind;
  readonly details: ModelErrorDetails;

  constructor(kind: ModelErrorKind, message: string, details: ModelErrorDetails = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}

/** A model with all that the scheduler needs to pace and charge it. */
export interface OpenedModel extends Model {
  /** Dollars for this usage. Undefined for a paid model with no known price, which is never counted as free. */
  costUsd(usage: Usage, mode: "online" | "batch"): number | undefined;
  /** An upper bound on the charge for a request, whatever the reply. */
  worstCaseUsd(request: ModelRequest, mode: "online" | "batch"): number | undefined;
  /** Calls in flight, unless the user says otherwise. */
  readonly defaultConcurrency: number;
  readonly requestsPerMinute?: number;
  readonly tokensPerMinute?: number;
  /** The shortest stable prefix that the service caches. Absent if warming a cache gains nothing. */
  readonly minCachedTokens?: number;
  /** The model's own settings that shape a reply, if it has any. Replies given under others are not reused. */
  readonly variant?: string;
  /** It is behind HTTP, so its first calls show whether the service takes such requests at all. */
  readonly isServed?: boolean;
  /** The user's own object, which may turn out to charge though it has no price. */
  readonly isOwn?: boolean;
  /** Each message is a text to embed. The model keeps the vectors, and only the charge is journalled. */
  readonly embeds?: boolean;
  /** The provider's own batch service. */
  readonly batch?: BatchService;
  close(): Promise<void>;
}
