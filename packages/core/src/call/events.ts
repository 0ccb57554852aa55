import type { ChatMessage, ModelErrorKind, ModelReply, Usage } from "../model/model.js";
import type { Spend, StageUsage } from "../store/manifest.js";

// These events are a run folder's format: add optional fields or new types, and change nothing.

/** Which call an event is about. */
export interface CallLabel {
  key: string;
  /** A candidate's id, or the id of a source's or a judge's call. */
  owner: string;
  stage: string;
  attempt: number;
  bucket?: string;
  /** For a judge's call: the first row that had this text. The key leaves it out. */
  row?: string;
  model: string;
  /** Kept beside the key, which leaves it out. */
  maxTokens: number;
}

/** Dollars; `unknown` keeps the call's worst case charged; `unpriced` is a paid model with no known price. */
export type Charge = number | "unknown" | "unpriced";

/** The cap from here on. `null` lifts it. */
export interface CapEvent {
  type: "cap";
  maxUsd: number | null;
  /** It came from the flavor, not from the user, so an edited flavor replaces it. */
  byDefault?: boolean;
}

/** Written before an online call leaves. The next `reply`, `receipt` or `failure` with its key settles it. */
interface SendEvent {
  type: "send";
  key: string;
  worstUsd: number;
}

export interface ReplyEvent extends CallLabel {
  type: "reply";
  prompt: ChatMessage[];
  reply: ModelReply;
  charge: Charge;
  /** Absent for an online call. */
  via?: "batch" | "reuse";
}

/** A reply that later commands will read, again, so that they find all such in one block of a packed journal. */
export interface CopyEvent {
  type: "copy";
  of: Omit<ReplyEvent, "prompt">;
}

/** Settles a call whose result is kept elsewhere, as embeddings are in their cache. */
export interface ReceiptEvent extends CallLabel {
  type: "receipt";
  host?: string;
  usage?: Usage;
  charge: Charge;
}

/** One failed try. The kind `request` is the call's final outcome. */
export interface FailureEvent extends CallLabel {
  type: "failure";
  kind: ModelErrorKind;
  message: string;
  usage?: Usage;
  charge: Charge;
}

/** A new process found online calls unsettled: their outcomes will never be known. */
interface LostEvent {
  type: "lost";
}

/** Written, with all its items, before a job is submitted. */
export interface BatchIntentEvent {
  type: "batch-intent";
  batch: string;
  model: string;
  createdAt: string;
  /** The job is a file that the user runs. */
  byFiles?: boolean;
}

/** A batch's `send`. It holds the whole call, so that a process that never asked for the reply can record it. */
export interface BatchItemEvent extends CallLabel {
  type: "batch-item";
  batch: string;
  prompt: ChatMessage[];
  /** The settings in the request, which a result does not repeat. */
  sent?: Record<string, unknown>;
  worstUsd: number;
}

interface BatchJobEvent {
  type: "batch-job";
  batch: string;
  job: string;
}

/** Items still unsettled were never run, and cost nothing. */
interface BatchEndEvent {
  type: "batch-end";
  batch: string;
  /** The service no longer has the results, so the unsettled items stay charged. */
  lost?: boolean;
}

/** Part of the journal was lost, and the run's other files show that at least this much had been spent and used. */
export interface SpentEvent {
  type: "spent";
  spend: Spend;
  usage: Record<string, StageUsage>;
}

/** An evaluation has given its result, from the answers of this attempt. */
interface MeasuredEvent {
  type: "measured";
  attempt: number;
}

export type CallEvent =
  | MeasuredEvent
  | SpentEvent
  | CapEvent
  | SendEvent
  | ReplyEvent
  | CopyEvent
  | ReceiptEvent
  | FailureEvent
  | LostEvent
  | BatchIntentEvent
  | BatchItemEvent
  | BatchJobEvent
  | BatchEndEvent;
