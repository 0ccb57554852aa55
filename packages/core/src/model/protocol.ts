import type { ToolCall } from "../record/record.js";
import { isRow, unpacked } from "../record/values.js";
import { type ChatMessage, ModelError, type ModelReply, type ModelRequest } from "./model.js";

// biome-ignore lint/suspicious/noExplicitAny: a server can send anything, so every read of one is guarded
export type Json = Record<string, any>;

/** One wire format, for one model. Online calls, batch services and batch files all go through it. */
export interface Protocol<Body> {
  readonly path: string;
  write(request: ModelRequest): Body;
  /** Reads the body of an HTTP 200. */
  read(body: Json | undefined): ModelReply | ModelError;
  /** If the error showed a setting to be unwelcome, later requests do without it. Returns what to tell the user. */
  learn?(error: ModelError, body: Body): string | undefined;
}

type TextBlock = { type: "text"; text: string };

export interface WireMessage<Marker> extends Omit<ChatMessage, "content"> {
  content: string | (TextBlock | (TextBlock & Marker))[];
}

/**
 * The messages as they are sent. `marker` is added to a block that ends where the stable prefix does, and
 * `describedSchema` is spelt out at the end, for a model that cannot be held to it, unless the prompt has it.
 */
export function wireMessages<Marker extends object>(
  request: ModelRequest,
  marker: Marker | undefined,
  describedSchema?: Json,
): WireMessage<Marker>[] {
  // A lone surrogate is written to JSON as an escape that the services refuse.
  const messages = request.messages.map((turn) => ({ ...turn, content: turn.content.toWellFormed() }));
  const last = messages.findLast(({ role }) => role === "user");
  const schema = JSON.stringify(describedSchema);
  if (schema && last && !messages.some(({ content }) => content.includes(schema))) {
    last.content += `\n\nReply with one JSON object that fits this JSON Schema:\n${schema}`;
  }
  if (!marker || !request.stablePrefix) return messages;
  const { message, length } = request.stablePrefix;
  // Blocks of nothing but white space are refused, so the mark falls back to the end of the message before.
  const inside = Boolean(messages[message]?.content.slice(0, length).trim());
  const index = inside ? message : message - 1;
  const marked: ChatMessage | undefined = messages[index];
  if (!marked?.content.trim()) return messages;
  const tail = inside ? marked.content.slice(length) : "";
  const content: WireMessage<Marker>["content"] = tail.trim()
    ? [
        { type: "text", text: marked.content.slice(0, length).toWellFormed(), ...marker },
        { type: "text", text: tail.toWellFormed() },
      ]
    : [{ type: "text", text: marked.content, ...marker }];
  return messages.map((turn, at) => (at === index ? { ...turn, content } : turn));
}

/** A 200 that holds no usable answer. Without usage, what it cost is not known. */
export function unusable(problem: string, { usage, costUsd }: Pick<ModelReply, "usage" | "costUsd">): ModelError {
  return new ModelError("passing", problem, { usage, costUsd, outcomeUnknown: !usage });
}

export const EMPTY_REPLY = "The reply was empty.";

/** A call as a service wrote it. Arguments that are no JSON object are kept as text, under `input`. */
export function toolCallOf(id: unknown, name: unknown, given: unknown): ToolCall {
  const parsed = unpacked(given || {});
  const call = { name: String(name), arguments: isRow(parsed) ? parsed : { input: given } };
  return { id: typeof id === "string" && id ? id : undefined, type: "function", function: call };
}

/** The last step in reading any reply. */
export function finished(reply: ModelReply): ModelReply | ModelError {
  if (reply.stop === "end" && !reply.text.trim() && !reply.toolCalls) return unusable(EMPTY_REPLY, reply);
  reply.text = reply.text.toWellFormed();
  reply.reasoning = reply.reasoning?.trim().toWellFormed() || undefined;
  return reply;
}

/** Servers count a few closing tokens of their own beyond the cap. */
const CAP_SLACK = 8;

/**
 * Servers label some cut-off replies as finished, or as tool calls, and the usage gives them away. Output far past the
 * cap is whole only if the service counts reasoning apart from the cap.
 */
export function withCutOff(given: ModelReply | ModelError, sent: Json | undefined): ModelReply | ModelError {
  // If no tools were offered, the server has cut the calls out of the text.
  const isStray = !(given instanceof ModelError) && given.toolCalls && !sent?.tools;
  const outcome = isStray ? unusable("The server took part of the reply for a tool call.", given) : given;
  const isError = outcome instanceof ModelError;
  const { usage, costUsd } = isError ? outcome.details : outcome;
  if (!usage || (isError ? outcome.kind !== "passing" : outcome.stop !== "end")) return outcome;
  const spare = (sent?.max_completion_tokens ?? sent?.max_tokens) - usage.outputTokens;
  const isCutOff = spare <= 0 && (spare >= -CAP_SLACK || spare + (usage.reasoningTokens ?? 0) <= 0);
  if (!isCutOff) return outcome;
  return { ...(isError ? { text: "", usage, costUsd } : outcome), stop: "length" };
}

export function tokenCount(value: unknown): number | undefined {
  return typeof value === "number" && value > 0 ? value : undefined;
}
