import { AgarError, suggest } from "../base/errors.js";
import { BUILT_IN, EVAL_OVERLAP, NEAR_DUPLICATE, PARAPHRASE } from "../lint/built-in/catalogue.js";
import { checkNameOf } from "../lint/compile-rules.js";
import type { RuleConfig } from "../lint/rule-config.js";

export interface RuleChoice {
  /** Runs only these rules. It may name a built-in that nothing declares. */
  only?: readonly string[];
  /** For the first of `eval-overlap`, `near-duplicate` and `paraphrase` that runs. */
  threshold?: number;
  /** For `eval-overlap`, or else for `paraphrase`. */
  embedder?: string;
  /** The key that holds an eval item's text, if the eval sets' shape is not known. */
  evalField?: string;
  /** Has `paraphrase` find only close rewordings, in a fraction of the time. */
  quick?: boolean;
}

/** The built-ins that `only` names and nothing declares. */
export function namedBuiltIns({ only = [] }: RuleChoice, declared: readonly string[]): RuleConfig[] {
  const known = [...new Set([...declared, ...Object.keys(BUILT_IN), EVAL_OVERLAP])];
  const unknown = only.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    const problem = `There is no rule "${unknown}".`;
    throw new AgarError("unknown-rule", { at: "--only", problem, fix: suggest(unknown, known) });
  }
  return [...new Set(only)].filter((id) => !declared.includes(id)).map((id) => ({ id }));
}

/** Gives the similarity flags to the configs that they are meant for. A flag that reaches none is an error. */
export function tune(
  configs: readonly RuleConfig[],
  { only, threshold, embedder, evalField, quick }: RuleChoice,
): void {
  const using = (name: string): RuleConfig[] =>
    configs.filter((config) => checkNameOf(config) === name && (only?.includes(config.id) ?? true));
  const overlaps = using(EVAL_OVERLAP);
  const firstOf = (...lists: RuleConfig[][]): RuleConfig[] => lists.find(({ length }) => length > 0) ?? [];
  for (const [flag, key, value, targets] of [
    ["--threshold", "threshold", threshold, firstOf(overlaps, using(NEAR_DUPLICATE), using(PARAPHRASE))],
    ["--embedder", "embedder", embedder, firstOf(overlaps, using(PARAPHRASE))],
    ["--eval-field", "field", evalField, overlaps],
    ["--quick", "quick", quick, using(PARAPHRASE)],
  ] as const) {
    if (value === undefined) continue;
    if (targets.length === 0) {
      const fix = `Add ${key === "quick" ? "--only paraphrase" : "--against EVALSET"}, or leave it out.`;
      throw new AgarError("idle-flag", { at: flag, problem: "No rule of this check uses it.", fix });
    }
    for (const config of targets) config.options = { ...config.options, [key]: value };
  }
}
