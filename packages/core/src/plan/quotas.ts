import { apportion } from "../base/apportion.js";
import { itemAt } from "../base/item-at.js";
import { bump, sum } from "../base/tally.js";
import type { Scalar } from "../record/selector.js";
import { type Axis, countPlan, type Mix, type Quota, type Segment } from "./plan.js";

const EPSILON = 1e-9;

/** One bucket's counts of an axis's values: as they should be, as they are already, and as they will be. */
interface Line {
  ideal: number[];
  existing: number[];
  counts: number[];
}

/** Finds a chain of swaps, each within one bucket's rounding, from a value that is `from` to one that is `to`. */
function shift(lines: Line[], from: (value: number) => boolean, to: (value: number) => boolean, slack = 0): boolean {
  const values = [...(lines[0]?.ideal.keys() ?? [])];
  const reached = new Map<number, { line: Line; source: number } | undefined>(
    values.filter(from).map((value) => [value, undefined]),
  );
  for (const source of reached.keys()) {
    if (to(source)) {
      for (let value = source, step = reached.get(value); step; value = step.source, step = reached.get(value)) {
        bump(step.line.counts, value, 1);
        bump(step.line.counts, step.source, -1);
      }
      return true;
    }
    for (const line of lines) {
      const lead = (value: number): number => itemAt(line.counts, value) - itemAt(line.ideal, value);
      if (lead(source) <= EPSILON - slack || line.counts[source] === line.existing[source]) continue;
      for (const value of values)
        if (!reached.has(value) && lead(value) < slack - EPSILON) reached.set(value, { line, source });
    }
  }
  return false;
}

/** Rounding each bucket alone can favour one value in all of them, so swap roundings until the totals hold too. */
function balanceTotals(lines: Line[]): void {
  const lead = (value: number): number =>
    sum(lines.map(({ counts, ideal }) => itemAt(counts, value) - itemAt(ideal, value)));
  const over = (by: number) => (value: number) => lead(value) > by;
  const under = (by: number) => (value: number) => lead(value) < -by;
  while (shift(lines, over(1 - EPSILON), under(EPSILON)) || shift(lines, over(EPSILON), under(1 - EPSILON)));
  // Rows already planned cannot be rounded again, so a top-up may have to move a count that is exactly right.
  const slack = 2 * EPSILON;
  while (
    shift(lines, over(1 + EPSILON), under(-EPSILON), slack) ||
    shift(lines, over(-EPSILON), under(1 + EPSILON), slack)
  );
}

function addedValues(axis: Axis, existing: readonly Segment[], added: Record<string, number>): [Scalar, number][][] {
  const cells = countPlan(existing).cells[axis.name];
  const weightSum = sum(axis.weights);
  const lines = axis.buckets.map((bucket): Line => {
    const have = axis.values.map((value) => cells?.[String(value)]?.[bucket] ?? 0);
    const total = sum(have) + (added[bucket] ?? 0);
    const ideal = axis.weights.map((weight) => (total * weight) / weightSum);
    return { ideal, existing: have, counts: apportion(total, axis.weights, have) };
  });
  balanceTotals(lines);
  return lines.map(({ counts, existing }) =>
    axis.values.map((value, index) => [value, itemAt(counts, index) - itemAt(existing, index)]),
  );
}

/** The quotas that add `added` slots by bucket and bring each axis to its shares, apart from the `fixed` axes. */
export function quotasFor(
  mix: Mix,
  existing: readonly Segment[],
  added: Record<string, number>,
  fixed: Readonly<Record<string, Scalar>> = {},
): Quota[] {
  const tables = mix.axes.map((axis) => ({ axis, table: addedValues(axis, existing, added) }));
  return mix.buckets.flatMap(({ name: bucket }) => {
    const count = added[bucket] ?? 0;
    const axes = tables.map(({ axis, table }): [string, [Scalar, number][]] => {
      const values = axis.name in fixed ? undefined : table[axis.buckets.indexOf(bucket)];
      return [axis.name, values?.filter(([, rows]) => rows > 0) ?? [[fixed[axis.name] ?? axis.otherwise, count]]];
    });
    return count > 0 ? [{ bucket, count, axes: Object.fromEntries(axes) }] : [];
  });
}

/** The rows of each bucket in a fresh plan of `total`. */
export function bucketSizes({ buckets }: Mix, total: number): Record<string, number> {
  const weights = buckets.map(({ weight }) => weight);
  const sizes = apportion(total, weights);
  return Object.fromEntries(buckets.map(({ name }, index) => [name, itemAt(sizes, index)]));
}
