import type { Calls } from "../call/calls.js";
import type { Cast } from "../flavor/cast.js";
import type { Flavor } from "../flavor/flavor.js";
import type { Finding } from "../record/finding.js";
import type { EngineEvent, RetryEvent, ValueEvent } from "../store/events.js";
import { noteKey, type RunState } from "../store/run-state.js";
import type { Gate } from "./gate.js";

/** What every stage of a run works with. */
export interface StageContext {
  flavor: Flavor;
  state: RunState;
  cast: Cast;
  calls: Calls;
  gate: Gate;
  /** Whether the journal already holds a call by this owner. */
  hasAsked(owner: string): boolean;
  /** The share of the empty slots that the money left would fill. */
  affordableShare(): number;
  /** Journals an event, and resolves once it is on disk. */
  record(event: EngineEvent): Promise<void>;
}

/** Why a candidate did not fill its slot. */
export interface Blame {
  stage: string;
  finding: Finding;
  /** Nothing was paid for it. */
  free?: boolean;
  /** Its source has nothing more. */
  dry?: boolean;
}

/** A resumed candidate goes through its finished stages again, and must not be counted again. */
export function recordOnce({ state, record }: StageContext, event: RetryEvent | ValueEvent): void {
  if (!state.progress.get(event.id)?.noted.has(noteKey(event))) void record(event);
}
