import { Stop } from "../base/errors.js";
import type { ChatMessage, ModelError, ModelReply, OpenedModel, Usage } from "../model/model.js";
import type { CallLabel, Charge, FailureEvent, ReceiptEvent, ReplyEvent } from "./events.js";

/** A call that has left. */
export interface SentCall {
  label: CallLabel;
  prompt: ChatMessage[];
  model: OpenedModel;
  mode: "online" | "batch";
  /** Zero for a free model, and for one with no known price. */
  worstUsd: number;
}

const MAX_MESSAGE_LENGTH = 1000;

export function isPriced(model: OpenedModel): boolean {
  return model.costUsd({ inputTokens: 1, outputTokens: 1 }, "online") !== undefined;
}

function isAmount(value: unknown): value is number {
  return typeof value === "number" && Number.isFinite(value) && value >= 0;
}

/** One NaN from a user's own model would switch the cap off. */
function soundUsage(usage: Usage | undefined): Usage | undefined {
  if (!usage || !isAmount(usage.inputTokens) || !isAmount(usage.outputTokens)) return undefined;
  return Object.values(usage).every((count) => isAmount(count ?? 0)) ? usage : undefined;
}

function chargeOf({ model, mode, worstUsd }: SentCall, reportedUsd: unknown, usage: Usage | undefined): Charge {
  const usd = isAmount(reportedUsd) ? reportedUsd : usage && model.costUsd(usage, mode);
  if (isAmount(usd)) return usd;
  if (worstUsd > 0) return "unknown";
  return isPriced(model) ? 0 : "unpriced";
}

export function replyEvent(sent: SentCall, given: ModelReply): ReplyEvent {
  const { text, reasoning, toolCalls, native, logprobs, stop, refusalCategory, costUsd, host, sent: settings } = given;
  const usage = soundUsage(given.usage);
  return {
    type: "reply",
    ...sent.label,
    prompt: sent.prompt,
    reply: {
      text: text ?? "",
      reasoning,
      toolCalls,
      native,
      logprobs,
      stop,
      refusalCategory,
      usage,
      costUsd,
      host,
      sent: settings,
    },
    charge: chargeOf(sent, costUsd, usage),
    via: sent.mode === "batch" ? "batch" : undefined,
  };
}

export function receiptEvent(sent: SentCall, { host, costUsd, usage: given }: ModelReply): ReceiptEvent {
  const usage = soundUsage(given);
  return { type: "receipt", ...sent.label, host, usage, charge: chargeOf(sent, costUsd, usage) };
}

export function mayBeBilled({ details }: ModelError): boolean {
  return Boolean(details.outcomeUnknown || details.usage || details.costUsd);
}

export function failureEvent(sent: SentCall, error: ModelError): FailureEvent {
  const usage = soundUsage(error.details.usage);
  return {
    type: "failure",
    ...sent.label,
    kind: error.kind,
    message: error.message.slice(0, MAX_MESSAGE_LENGTH),
    usage,
    charge: mayBeBilled(error) ? chargeOf(sent, error.details.costUsd, usage) : 0,
  };
}

const FIXES = {
  billing: "Add credit or raise the account's spending limit.",
  key: "Check the API key, and that it may use this model.",
  model: "Check the model's name and settings, or choose another with --model.",
} as const;

/** The stop for an error that no other try, and no other call, would escape. */
export function fatalStop(model: string, { kind, message, details }: ModelError): Stop | undefined {
  if (kind !== "billing" && kind !== "key" && kind !== "model") return undefined;
  return new Stop(kind, { problem: `${model}: ${message}`, fix: details.fix ?? FIXES[kind] });
}
