import { itemAt } from "../base/item-at.js";
import type { Locate } from "../base/validate.js";
import type { ComputeFunction, StageKind } from "../kinds/kind.js";
import type { CheckFactory } from "../lint/rule.js";
import type { ModelConfig } from "../model/model-config.js";
import type { Mix, PlanValues } from "../plan/plan.js";
import { lookUp, type Scope } from "../prompt/template.js";
import type { Scalar } from "../record/selector.js";
import type { Evaluation } from "./evaluation.js";
import type { FlavorFiles } from "./files.js";
import type { FlavorConfig } from "./schema.js";
import type { Rewards } from "./training.js";

/** What a flavor's module may export. */
export interface FlavorModule {
  checks?: Record<string, CheckFactory>;
  /** Returns further variables. It throws to fail the load. */
  variables?: (vars: Scope) => Scope;
  compute?: Record<string, ComputeFunction>;
  /** Kinds of stage, which a stage names under `kind`. */
  kinds?: Record<string, StageKind>;
  evaluation?: Evaluation;
  /** For a phase of GRPO. */
  rewards?: Rewards;
}

export interface FlavorMix extends Mix {
  /** Every value that the flavor names for `bucket` and each axis, those of weight 0 included. */
  declared: Map<string, Scalar[]>;
  /** For an axis whose values are objects: each by its id. */
  objects: Map<string, Map<string, unknown>>;
  /** For an axis whose values number the items of a `once` stage, from 1: that stage. */
  numbered: Map<string, string>;
}

/** What a flavor's stages, layouts and rules are compiled from. */
export interface FlavorParts {
  /** After presets and flags. */
  config: FlavorConfig;
  locate: Locate;
  files: FlavorFiles;
  module: FlavorModule;
  /** `vars`, `data` and the module's own. */
  vars: Scope;
  /** The outputs of the `once` stages, which a run fills in. */
  shared: Record<string, unknown>;
  mix: FlavorMix;
}

export function modelAxisOf(role: string): string {
  return `${role}_index`;
}

/** Which of a role's models writes a slot. */
export function modelFor<T>(models: readonly T[], role: string, values: Readonly<Record<string, unknown>>): T {
  return itemAt(models, (Number(values[modelAxisOf(role)] ?? 1) - 1) % models.length);
}

/** Undefined for a role that has no model yet. */
export function modelConfigFor({ models }: FlavorConfig, role: string, values: Scope): ModelConfig | undefined {
  const given = models[role];
  return given && modelFor([given].flat(), role, values);
}

/** The variables that templates see for a slot, before any of its stages has run. With no values: for any slot. */
export function scopeOf(
  { vars, shared, mix, config }: FlavorParts,
  values: PlanValues | Scope = {},
): Record<string, unknown> {
  const models: Record<string, string> = {};
  for (const [role, given] of Object.entries(config.models)) models[role] = modelFor([given].flat(), role, values).name;
  const scope: Record<string, unknown> = Object.assign({}, vars, shared, values, { models });
  for (const [axis, objects] of mix.objects) {
    if (axis in values) scope[axis] = objects.get(String(values[axis])) ?? values[axis];
  }
  for (const [axis, stage] of mix.numbered) {
    if (typeof values[axis] === "number") scope[axis] = lookUp(shared, [stage, String(values[axis] - 1)]);
  }
  return scope;
}
