import { increment, sum } from "../base/tally.js";
import { countPlan } from "../plan/plan.js";
import type { Ledgers } from "./ledgers.js";
import { bucketTallies, totalOf } from "./manifest.js";
import type { Progress } from "./options.js";
import { TimeLeft } from "./time-left.js";

/** Returns a reader of the run's progress, which times it from now. */
export function progressReader({ folder, state, calls }: Ledgers): () => Progress {
  const planned = countPlan(state.segments).buckets;
  const startedAt = performance.now();
  const timeLeft = new TimeLeft();
  return () => {
    const buckets = bucketTallies(state, planned);
    const counts = totalOf(buckets);
    const findings: Record<string, number> = {};
    const byRule = [...state.stages.values()].map(({ retried }) => retried);
    for (const tally of [...byRule, ...Object.values(buckets).map(({ rejected_by_rule }) => rejected_by_rule)]) {
      for (const [rule, count] of Object.entries(tally)) increment(findings, rule, count);
    }
    const done = counts.accepted + state.passedOver.size;
    return {
      type: "progress",
      folder,
      counts,
      buckets,
      findings,
      spend: calls.spend(),
      calls: sum(Object.values(calls.usage()).map((usage) => usage.calls)),
      secondsLeft: timeLeft.at((performance.now() - startedAt) / 1000, done, counts.planned - done),
    };
  };
}
