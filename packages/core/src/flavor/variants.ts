import type { ModelRequest } from "../model/model.js";
import type { PlanValues } from "../plan/plan.js";
import { inScope, type Scalar } from "../record/selector.js";
import type { Flavor } from "./flavor.js";
import type { Rehearsal } from "./rehearsal.js";

/** One wording of one call, with ‹placeholders› where earlier replies would stand. */
export interface PromptVariant {
  stage: string;
  /** The plan values that select it. */
  variant: Record<string, Scalar>;
  role: string;
  request: ModelRequest;
}

function pickFrom(values: PlanValues, names: readonly string[]): Record<string, Scalar> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

/** Each under a key that sorts as the flavor does. */
function wordingsOf({ values, calls }: Rehearsal): [string, PromptVariant][] {
  return calls.map(({ stage, plan, request }) => {
    const variant = pickFrom(values, plan.variesBy);
    const key = JSON.stringify([stage.index, stage.requests.indexOf(plan), variant]);
    return [key, { stage: stage.name, variant, role: plan.role, request }];
  });
}

export function promptVariants({ rehearsals }: Flavor): PromptVariant[] {
  return [...new Map(rehearsals.flatMap(wordingsOf))]
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(([, prompt]) => prompt);
}

/** Few slots that between them use every bucket, wording and row shape: a greedy cover. */
export function pilotSlots({ rehearsals, layouts }: Flavor): PlanValues[] {
  const options = rehearsals.map((rehearsal) => {
    const { values } = rehearsal;
    const shapes = layouts
      .filter((layout) => inScope(layout, values))
      .map(({ output, variesBy }) => JSON.stringify([output, pickFrom(values, variesBy)]));
    return { values, covers: [values.bucket, ...new Map(wordingsOf(rehearsal)).keys(), ...shapes] };
  });
  const uncovered = new Set(options.flatMap(({ covers }) => covers));
  const gain = ({ covers }: { covers: string[] }): number => covers.filter((key) => uncovered.has(key)).length;
  const slots: PlanValues[] = [];
  while (uncovered.size > 0) {
    const best = options.reduce((leader, other) => (gain(other) > gain(leader) ? other : leader));
    for (const key of best.covers) uncovered.delete(key);
    slots.push(best.values);
  }
  return slots;
}
