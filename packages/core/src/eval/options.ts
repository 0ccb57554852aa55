import type { ContextOptions } from "../base/job.js";
import type { SpendOptions } from "../check/corpus-calls.js";
import type { Overrides } from "../flavor/overrides.js";
import type { Model } from "../model/model.js";
import type { Decoding } from "./ask.js";

type OneOrMore<T> = T | readonly T[];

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
  /** For a paired evaluation: the cell that the others are compared with. */
  baseline?: string;
  /** Ignores the grades that are stored with the answers. */
  regrade?: boolean;
  /** Default: a folder under runs/, named after the flavor and the models, so that the same call finds its journal. */
  out?: string;
  onAnswer?: (done: number, total: number) => void;
}

export function listOf<T>(given: OneOrMore<T> | undefined): T[] {
  return [given ?? []].flat() as T[];
}

export function modelName(model: string | Model): string {
  return typeof model === "string" ? model : model.name;
}
