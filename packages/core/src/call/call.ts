import { sha256 } from "../base/hash.js";
import { withLastParagraph } from "../model/last-paragraph.js";
import type { ModelRequest, OpenedModel } from "../model/model.js";
import type { Journal } from "../store/journal.js";
import type { CallEvent, CallLabel, FailureEvent, ReplyEvent } from "./events.js";

export interface Call extends Omit<CallLabel, "key" | "model" | "maxTokens"> {
  model: OpenedModel;
  request: ModelRequest;
  /** Sent at the end of the request, and left out of its key: a reply answers the call whatever hint it was given. */
  hint?: string;
}

export type Outcome = Omit<ReplyEvent, "prompt"> | FailureEvent;

export type CallJournal = Pick<Journal<CallEvent>, "append" | "flush"> & { read(offset: number): unknown };

/** The key is part of a run folder's format. It leaves out what does not shape a finished reply. */
export function labelOf(call: Omit<Call, "model"> & { model: Pick<OpenedModel, "name" | "variant"> }): CallLabel {
  const { owner, stage, attempt, bucket, row, model, request } = call;
  const { messages, temperature, topP, reasoning = false, schema, tools, score, maxTokens } = request;
  // Lengths delimit the texts, which spares escaping them.
  const shape = messages.map(({ role, content }) => [role, content.length]);
  let text = JSON.stringify([owner, stage, attempt, model.name, temperature, topP, reasoning, schema, shape]);
  for (const { content } of messages) text += content;
  text += model.variant ?? "";
  if (tools || score) text += JSON.stringify([tools, score, messages.map(({ tool_calls }) => tool_calls)]);
  return { key: sha256(text).slice(0, 32), owner, stage, attempt, bucket, row, model: model.name, maxTokens };
}

export function withHint({ request, hint }: Call): ModelRequest {
  return hint ? { ...request, messages: withLastParagraph(request.messages, hint) } : request;
}

/** Whether a recorded outcome still answers a call whose token cap may have changed. */
export function stillAnswers(outcome: Outcome, { maxTokens }: CallLabel): boolean {
  if (outcome.type === "failure") return maxTokens === outcome.maxTokens;
  return outcome.reply.stop !== "length" || maxTokens <= outcome.maxTokens;
}
