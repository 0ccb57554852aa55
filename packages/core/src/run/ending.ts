import { messageOf, type Problem, Stop } from "../base/errors.js";
import { plural, shellWord } from "../base/format.js";
import { increment, ranked } from "../base/tally.js";
import type { Flavor } from "../flavor/flavor.js";
import { requestName } from "../flavor/route.js";
import { countPlan } from "../plan/plan.js";
import type { Blame } from "../stage/context.js";
import type { Manifest, Shortfall } from "../store/manifest.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { RunState } from "../store/run-state.js";
import type { Patience } from "./patience.js";

export function shortfalls(state: RunState, patience?: Patience): Shortfall[] {
  const passedOver: Record<string, number> = {};
  // A run in which no input row passed has not done its job.
  if (state.rowOffsets.length > 0) for (const bucket of state.passedOver.values()) increment(passedOver, bucket);
  return Object.entries(countPlan(state.segments).buckets).flatMap(([bucket, planned]) => {
    const { accepted, rejected_by_rule } = state.countsOf(bucket);
    const rule = patience?.blame(bucket)?.finding.rule ?? ranked(rejected_by_rule)[0]?.[0];
    const missing = planned - accepted - (passedOver[bucket] ?? 0);
    return missing > 0 ? [{ bucket, missing, rule }] : [];
  });
}

export function passedOverWarnings(folder: string, { passed_over }: Manifest): string[] {
  if (!passed_over) return [];
  const retry = `To try again, edit the flavor or change the model: agar resume ${shellWord(folder)} --flavor EDITED`;
  return [`The dataset lacks ${plural(passed_over, "input row")}. ${RUN_FILES.rejected} says why. ${retry}`];
}

export function remedy(flavor: Flavor, folder: string, blame: Blame | undefined): string {
  const resume = `agar resume ${shellWord(folder)}`;
  const stage = flavor.stages.find(({ name }) => name === blame?.stage);
  const stock = stage?.source?.stock;
  if (stock && blame?.dry) return `Give it more ${stock.noun}: ${resume} ${stock.flag}`;
  if (stage && blame?.finding.rule === "truncated") {
    const flags = stage.requests.map(
      (plan) => `--set stages.${requestName(stage, plan)}.max_tokens=${plan.maxTokens * 2}`,
    );
    return `Allow longer replies: ${resume} ${flags.join(" ")}`;
  }
  return `Read the rejects, then change the prompt or rule (${resume} --flavor EDITED) or the model (${resume} --model PROVIDER/MODEL).`;
}

function stuck(flavor: Flavor, folder: string, short: Shortfall[], patience: Patience): Problem {
  const blames = short.map(({ bucket }) => patience.blame(bucket));
  const lines = short.map(({ bucket, missing, rule }, index) => {
    const blame = blames[index];
    const cause = blame && `, because of "${blame.finding.rule}" at stage ${blame.stage}: ${blame.finding.message}`;
    return `Bucket ${bucket} is ${missing} short${cause ?? (rule ? `, mostly because of "${rule}".` : ".")}`;
  });
  return { problem: lines.join("\n"), fix: remedy(flavor, folder, blames[0]) };
}

/** Why the plan is not met, or undefined if it is. `cause` is what ended the work, if anything did. */
export function stopOf(
  flavor: Flavor,
  folder: string,
  state: RunState,
  patience: Patience,
  cause: unknown,
): Manifest["stop"] {
  const short = shortfalls(state, patience);
  if (cause instanceof Stop) {
    const done = short.length === 0 && !state.lintDue && !["disk", "edited"].includes(cause.reason);
    return done ? undefined : { reason: cause.reason, problem: cause.problem, fix: cause.fix, short };
  }
  if (cause) return { reason: "error", problem: messageOf(cause), short };
  return short.length === 0 ? undefined : { reason: "stuck", ...stuck(flavor, folder, short, patience), short };
}
