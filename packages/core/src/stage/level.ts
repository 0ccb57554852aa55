import { shortHash } from "../base/hash.js";
import { selectedBy } from "../flavor/mix.js";
import { lineageOf, type SourceStage, type Stage, shapedBy } from "../flavor/route.js";
import type { PlanValues } from "../plan/plan.js";

/** A source, as the slots that agree on all that it reads see it. */
export interface Level {
  stage: SourceStage;
  /** A hash of all that shapes its items. */
  source: string;
  /** The plan values that it or an ancestor reads. */
  queue: string;
  /** Names the queue's calls, so it must never change. */
  name: string;
}

/** A source and its ancestors, eldest first. */
export function levelsOf(
  stages: readonly Stage[],
  last: SourceStage,
  values: PlanValues,
  fingerprint: (stage: SourceStage) => string,
): Level[] {
  const keys: string[] = [];
  let source = "";
  return lineageOf(stages, last, values).map((stage) => {
    keys.push(...shapedBy(stage), ...(stage.source.measure ? ["bucket"] : []));
    source += fingerprint(stage);
    const queue = JSON.stringify(Object.entries(values).filter(([name]) => keys.includes(name)));
    keys.push(...selectedBy(stage));
    return {
      stage,
      source,
      queue,
      name: `${stage.name}/${shortHash(JSON.stringify([stage.when, stage.unless, queue]))}`,
    };
  });
}
