import { inJob } from "../base/job.js";
import { increment } from "../base/tally.js";
import { idsToDrop } from "../run/drop.js";
import { goingOn } from "../run/dry-run.js";
import { shortfalls } from "../run/ending.js";
import { type Estimate, estimate } from "../run/estimate.js";
import { flavorInForce, inForceIn } from "../run/frozen.js";
import type { FixOptions } from "../run/options.js";
import { revisePlan } from "../run/revise.js";
import { viewRun } from "../run/view.js";
import { withStocks } from "../stage/stock.js";
import { assertNoIdleFlag, type CheckOptions, openRules } from "./check.js";
import type { IdleRule } from "./coverage.js";
import { lintUnjudged, type UnjudgedCheck } from "./lint-corpus.js";
import type { LocatedFinding } from "./tally.js";

export interface FixPreview extends UnjudgedCheck {
  /** The offenders and the dropped rows. */
  replaced: number;
  /** Of writing their successors, and any rows that the run still lacks. */
  estimate: Estimate;
}

/** What a fix would replace and cost. It changes nothing, and calls no writer, judge or service. */
export function previewFix(run: string, options: CheckOptions & FixOptions = {}): Promise<FixPreview> {
  return inJob(options, async (options) => {
    assertNoIdleFlag(options, true);
    const { ledgers, rows } = await viewRun(run);
    const { state } = ledgers;
    const flavor = await flavorInForce(run, inForceIn(state), options);
    revisePlan(flavor, state, options);
    const accepted = Array.from(rows(), ({ id, bucket }) => ({ id, bucket }));
    const ids = new Set<string | undefined>(await idsToDrop(state, rows(), options));
    function onFinding(finding: LocatedFinding): void {
      // A row made elsewhere may have no id, and the dataset is in slot order.
      ids.add(finding.id ?? accepted[finding.line - 1]?.id);
      options.onFinding?.(finding);
    }
    const rules = await openRules(run, options);
    const mayIdle = (idle: IdleRule): boolean => idle.lacks !== "field" || rules.mayIdle(idle);
    const served = rules.rules.filter((rule) => "isServed" in rule && rule.isServed);
    const free = rules.rules.filter((rule) => !served.includes(rule));
    const checked = await lintUnjudged(run, { ...rules, rules: free, mayIdle }, { ...options, onFinding });
    checked.skipped.push(...new Set(served.map(({ id }) => id)));
    checked.skipped.push(...flavor.config.graders.flatMap(({ id, judge }) => (judge?.save_as ? id : [])));

    const replaced = accepted.filter(({ id }) => ids.has(id));
    const buckets = Object.fromEntries(shortfalls(state).map(({ bucket, missing }) => [bucket, missing]));
    for (const { bucket } of replaced) increment(buckets, bucket);
    const cost = await withStocks(flavor, (stocks) => estimate(flavor, stocks, buckets, goingOn(ledgers, options)));
    return { ...checked, replaced: replaced.length, estimate: cost };
  });
}
