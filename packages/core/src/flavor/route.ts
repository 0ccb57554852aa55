import type { StagePlan } from "../kinds/kind.js";
import type { Source, StockSource } from "../kinds/source.js";
import type { RequestPlan } from "../kinds/step.js";
import type { PlanValues } from "../plan/plan.js";
import type { Template } from "../prompt/template.js";
import { inScope, type Selection } from "../record/selector.js";

/** A compiled stage: what its kind made of it, and what it asked of its builder. */
export type Stage = StagePlan &
  Selection & {
    name: string;
    /** Its place under `stages`. */
    index: number;
    once: boolean;
    /** The variables that it defines. */
    gives: string[];
    requests: RequestPlan[];
    /** Each of its templates, with the variables that only that one has. */
    templates: Map<Template, readonly string[]>;
    /** The rules by which it counts findings. */
    graders: string[];
    /** The plan values that choose between its wordings, or decide whether it runs. */
    variesBy: string[];
  };

export type WritingStage = Stage & { source?: undefined };
export type SourceStage = Stage & { source: Source };
export type StockStage = Stage & { source: StockSource };

/** The dotted path of a request's keys, from its stage's name. It names the placeholders for its replies too. */
export function requestName({ name }: Stage, { path }: RequestPlan): string {
  return [name, ...path.slice(2)].join(".");
}

/** Slots draw its items. A `once` fan-out is no source: every slot has its whole list. */
export function isSource(stage: Stage): stage is SourceStage {
  return stage.source !== undefined && !stage.once;
}

export function isStocked(stage: Stage): stage is StockStage {
  return stage.source?.stock !== undefined;
}

/** How many items one call writes. Files count as one, since what they lack is invented apart. */
export function itemsPerCall({ source }: Stage): number {
  return source && !source.stock ? source.fanOut.size : 1;
}

/** The variables that shape a source's items. Files are the same for every slot. */
export function shapedBy({ source }: Stage): string[] {
  return source && !source.stock ? source.fanOut.request.reads : [];
}

/** The source whose items a fan-out's calls use up: the last one that its prompt reads. */
export function parentOf(stages: readonly Stage[], stage: Stage, values: PlanValues): SourceStage | undefined {
  const reads = shapedBy(stage);
  if (reads.length === 0) return undefined;
  return stages
    .slice(0, stage.index)
    .filter(isSource)
    .findLast((earlier) => inScope(earlier, values) && earlier.gives.some((name) => reads.includes(name)));
}

/** A source and its ancestors, eldest first; any other stage alone. */
export function lineageOf<S extends Stage>(
  stages: readonly Stage[],
  stage: S,
  values: PlanValues,
): (S | SourceStage)[] {
  const parent = parentOf(stages, stage, values);
  return [...(parent ? lineageOf(stages, parent, values) : []), stage];
}

/** The stages that a slot goes through itself. A parent source is left out, since the slot inherits its item. */
export function routeOf(stages: readonly Stage[], values: PlanValues): Stage[] {
  const applicable = stages.filter((stage) => !stage.once && inScope(stage, values));
  const parents: (Stage | undefined)[] = applicable.map((stage) => parentOf(stages, stage, values));
  return applicable.filter((stage) => !parents.includes(stage));
}

/** The variables that a row may read, and that `scope` has no value for yet. */
export function pendingIn(stages: readonly Stage[], scope: object): Set<string> {
  return new Set([...stages.flatMap(({ gives }) => gives), "run_id"].filter((name) => !(name in scope)));
}

/** An output, as the variables that it defines. */
export function givenBy(
  { name, gives }: Stage,
  { value, extras }: { value: unknown; extras?: object },
): Record<string, unknown> {
  const given: Record<string, unknown> = { [name]: value };
  for (const [extra, part] of Object.entries(extras ?? {})) {
    if (gives.includes(`${name}_${extra}`)) given[`${name}_${extra}`] = part;
  }
  return given;
}
