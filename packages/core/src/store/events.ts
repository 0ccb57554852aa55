import type { Segment } from "../plan/plan.js";
import type { Finding } from "../record/finding.js";
import type { Row } from "../record/record.js";
import type { RejectedLine, SnapshotLine } from "./lines.js";
import type { HistoryEntry } from "./manifest.js";

// These events are a run folder's format: add optional fields or new types, and change nothing.

export interface RunEvent {
  type: "run";
  format: number;
  /** When it began, which templates read as `run_id`. */
  id: string;
  seed: number;
  /** The absolute path of the run whose replies this one takes where it can. */
  reuse?: string;
  /** The same, from this run's folder. */
  reuseRelative?: string;
  /** The first command's batch mode, for a resume after a kill that came before the command was journalled. */
  batch?: HistoryEntry["batch"];
}

/** A version of the flavor comes into force. Every accepted row must then be linted again. */
export interface FlavorEvent {
  type: "flavor";
  version: number;
  folder: string;
  sha256: string;
  inputs: Record<string, string>;
  config: Row & { name: string };
  stages: string[];
  models: Record<string, string[]>;
}

interface CommandEvent extends HistoryEntry {
  type: "command";
}

interface PlanEvent {
  type: "plan";
  segment: Segment;
}

/** Which try at which slot. */
export interface CandidateLabel {
  id: string;
  slot: number;
  /** Counts from 1. A row from a corpus made elsewhere is 0. */
  candidate: number;
  bucket: string;
}

export interface StartEvent extends CandidateLabel {
  type: "start";
}

/** Something that a pool or a fan-out supplies, once. */
export interface Item {
  id: string;
  /** The variables that it defines, those of its ancestors included. */
  values: Row;
  /** The owners of the calls that wrote and measured it. */
  from: string[];
  invented: boolean;
  /** It failed a rule before it was measured, so whoever draws it is rejected. */
  findings?: Finding[];
}

/** Who gets which item depends on timing, so it is journalled. */
export interface DrawEvent {
  type: "draw";
  /** A candidate, or a fan-out's call. */
  id: string;
  bucket?: string;
  stage: string;
  /** A hash of all that shapes the source's items, and which of its queues this one came from. */
  source: string;
  queue: string;
  /** A hash of the lists that its calls worked through. */
  varied?: string;
  item: Item;
}

/** A stage's output that is not simply a reply: computed, chosen among samples, or made of several. */
export interface ValueEvent {
  type: "value";
  id: string;
  bucket?: string;
  stage: string;
  attempt: number;
  value: unknown;
  /** For a `once` stage: a hash of what it asked for. */
  recipe?: string;
}

export interface RetryEvent {
  type: "retry";
  id: string;
  stage: string;
  attempt: number;
  rule: string;
}

export interface AcceptEvent extends CandidateLabel {
  type: "accept";
  /** The exact line of `dataset.jsonl`, and of each output with its own layout. */
  line: string;
  outputs?: Record<string, string>;
  /** For a row made elsewhere: its prompt's id, so that no new row repeats it. */
  prompt?: string;
  /** For a row made elsewhere: its bucket and axis values, as the flavor spells them. */
  labels?: Row;
}

/** A row as the user changed it in the dataset, or added it. It has yet to be linted. */
export interface EditEvent extends Omit<AcceptEvent, "type"> {
  type: "edit";
}

/** `revoke` takes back a row that was accepted. */
export interface RejectEvent extends RejectedLine, CandidateLabel {
  type: "reject" | "revoke";
  /** No command took it back: the user deleted its line. */
  byHand?: boolean;
}

/** The user rejects these rows. They go at the next lint. */
interface DropEvent {
  type: "drop";
  ids: string[];
}

/** With `count: all`: the flavor has been edited, so the input rows that were rejected get another try. */
interface ReopenEvent {
  type: "reopen";
}

/** The dataset as it stood has been saved, and rows may now be revoked. */
interface RevisionEvent {
  type: "revision";
  file: string;
}

/** Every accepted row has passed the flavor now in force. */
interface LintedEvent {
  type: "linted";
}

/** The dataset now holds every accepted row. */
interface WrittenEvent {
  type: "written";
  /** Its hash at an orderly stop, by which an old copy that has been put back is known. */
  sha256?: string;
}

/** A line of a snapshot whose own event was lost with part of the journal. */
export interface TraceEvent {
  type: "trace";
  stage: string;
  line: SnapshotLine;
}

export type EngineEvent =
  | EditEvent
  | WrittenEvent
  | TraceEvent
  | RunEvent
  | FlavorEvent
  | CommandEvent
  | PlanEvent
  | StartEvent
  | DrawEvent
  | ValueEvent
  | RetryEvent
  | AcceptEvent
  | RejectEvent
  | DropEvent
  | ReopenEvent
  | RevisionEvent
  | LintedEvent;
