import type { ContextOptions } from "../base/job.js";
import type { SpendOptions } from "../check/corpus-calls.js";
import type { Overrides } from "../flavor/overrides.js";
import type { Model } from "../model/model.js";

type OneOrMore<T> = T | readonly T[];

export interface Decoding {
  thinking: boolean;
  temperature: number;
  maxTokens: number;
  /** Answers to each open prompt. */
  samples: number;
}

export interface Role {
  control: boolean;
  base: boolean;
}

export interface EvaluateOptions
  extends Pick<Overrides, "presets" | "set" | "models" | "rules" | "trust">,
    Partial<Decoding>,
    SpendOptions,
    ContextOptions {
  /** A run of the flavor, whose frozen copy is used instead. */
  run?: string;
  /** The models to ask. Judges are set by role, in `models`. */
  model?: OneOrMore<string | Model>;
  answers?: OneOrMore<string>;
  /** Models to ask as controls, or the names of configs in `answers`. */
  control?: OneOrMore<string | Model>;
  controlAnswers?: OneOrMore<string>;
  /** The model before training, or its config in `answers`. Drift is measured from it. */
  base?: string | Model;
  /** Also asks Agar's own prompts, for instruction following and over-refusal. */
  sideEffects?: boolean;
  /** False asks no model for log-probabilities. */
  logprobs?: boolean;
  /** The most prompts to ask from each set. */
  limit?: number;
  /** Grades a cut-off answer as it stands, where it is otherwise left out. */
  gradeCutOff?: boolean;
  /** For a paired evaluation: the cell that the others are compared with. */
  baseline?: string;
  /** Ignores the grades that are stored with the answers. */
  regrade?: boolean;
  /** Default: a folder under runs/, named after the flavor and the models, so that the same call finds its journal. */
  out?: string;
  onAnswer?: (done: number, total: number) => void;
}

const isList = <T>(given: OneOrMore<T>): given is readonly T[] => Array.isArray(given);

export function asList<T>(given: OneOrMore<T> | undefined): readonly T[] {
  return given === undefined ? [] : isList(given) ? given : [given];
}

export function modelName(model: string | Model): string {
  return typeof model === "string" ? model : model.name;
}
