import { isDeepStrictEqual } from "node:util";
import { apportion } from "../base/apportion.js";
import { itemAt } from "../base/item-at.js";
import { addTo, entryOf, sum } from "../base/tally.js";
import type { Scalar } from "../record/selector.js";
import { type Axis, countPlan, type Mix, type PlanValues, type Quota, type Segment, valuesIn } from "./plan.js";
import { quotasFor } from "./quotas.js";
import { slotsOf } from "./slots.js";

/** A plan as far as it has been filled. */
interface Standing {
  segments: readonly Segment[];
  seed: number;
  isFilled(slot: number): boolean;
  /** Something has been paid for, which is wasted if the slot changes. */
  isBegun(slot: number): boolean;
}

/** A bucket, or an axis value within one, that has more rows than its new share allows. */
export interface Excess {
  bucket: string;
  axis?: string;
  value?: string;
  rows: number;
  /** Of the whole corpus. */
  share: number;
}

interface Replan {
  segments: Segment[];
  /** The slots that now ask for another kind of row. */
  changed: Set<number>;
  excess: Excess[];
}

type Shares = Map<string, number>;

function sharesOf(values: readonly Scalar[], weights: readonly number[]): Shares {
  const total = sum(weights);
  return new Map(values.map((value, index) => [String(value), Number(((weights[index] ?? 0) / total).toFixed(12))]));
}

function bucketShares({ buckets }: Mix): Shares {
  return sharesOf(
    buckets.map(({ name }) => name),
    buckets.map(({ weight }) => weight),
  );
}

function axisShares(axis: Axis | undefined, bucket: string): Shares | undefined {
  return axis && sharesOf(valuesIn(axis, bucket), axis.buckets.includes(bucket) ? axis.weights : [1]);
}

/** Adds slots up into one quota for each bucket. */
class Census {
  private readonly buckets = new Map<string, { count: number; axes: Map<string, Map<Scalar, number>> }>();

  add({ bucket, ...values }: PlanValues): void {
    const entry = entryOf(this.buckets, bucket, () => ({ count: 0, axes: new Map() }));
    entry.count++;
    for (const [axis, value] of Object.entries(values))
      addTo(
        entryOf(entry.axes, axis, () => new Map()),
        value,
      );
  }

  quotas(): Quota[] {
    return [...this.buckets].map(([bucket, { count, axes }]) => ({
      bucket,
      count,
      axes: Object.fromEntries([...axes].map(([axis, counts]) => [axis, [...counts]])),
    }));
  }
}

/** Takes a slot out of the quotas if they have room for it. An axis that it lacks gets the value most wanted. */
function take(quotas: readonly Quota[], values: PlanValues): PlanValues | undefined {
  const quota = quotas.find(({ bucket, count }) => bucket === values.bucket && count > 0);
  if (!quota) return undefined;
  const cells = Object.entries(quota.axes).flatMap(([axis, counts]) => {
    const cell =
      axis in values
        ? counts.find(([value, left]) => left > 0 && String(value) === String(values[axis]))
        : counts.reduce((most, one) => (one[1] > most[1] ? one : most));
    return cell ? { axis, cell } : [];
  });
  if (cells.length < Object.keys(quota.axes).length) return undefined;
  quota.count--;
  const taken = { ...values };
  for (const { axis, cell } of cells) {
    cell[1]--;
    taken[axis] ??= cell[0];
  }
  return taken;
}

/** The names that `filled` holds too many of, if the `final` counts cannot come within `slack` of their shares. */
function overfull(shares: Shares, filled: Shares, final: Shares, slack: number): [string, number][] {
  const total = sum(final.values());
  const ideal = (name: string): number => total * (shares.get(name) ?? 0);
  const isMet = [...shares.keys(), ...final.keys()].every(
    (name) => Math.abs((final.get(name) ?? 0) - ideal(name)) <= (shares.has(name) ? slack : 0),
  );
  return isMet ? [] : [...filled].filter(([name, rows]) => rows > ideal(name) + 1e-6);
}

/**
 * Deals the empty slots afresh, so that the whole plan meets the shares that differ between two mixes. What the edit
 * left alone stays as planned, since a top-up may have skewed it on purpose. Undefined if no share differs.
 */
export function replan(before: Mix, mix: Mix, standing: Standing, growth?: Segment): Replan | undefined {
  const bucketsEdited = !isDeepStrictEqual(bucketShares(before), bucketShares(mix));
  const isEdited = (axis: Axis, bucket: string): boolean =>
    !isDeepStrictEqual(
      axisShares(axis, bucket),
      axisShares(
        before.axes.find(({ name }) => name === axis.name),
        bucket,
      ),
    );
  if (!bucketsEdited && !mix.axes.some((axis) => mix.buckets.some(({ name }) => isEdited(axis, name))))
    return undefined;

  const { segments, seed, isFilled, isBegun } = standing;
  const [filled, empty] = [new Census(), new Census()];
  const grown = growth ? [...segments, growth] : segments;
  for (const { index, values } of slotsOf(grown, seed)) (isFilled(index) ? filled : empty).add(values);
  const rows = [{ quotas: filled.quotas() }];
  const [have, planned] = [countPlan(rows), countPlan(grown)];
  const names = mix.buckets.map(({ name }) => name);
  const held = names.map((name) => have.buckets[name] ?? 0);
  const totals = bucketsEdited
    ? apportion(planned.total - have.total + sum(held), [...bucketShares(mix).values()], held)
    : names.map((name) => planned.buckets[name] ?? 0);
  const added = names.map((name, index) => [name, itemAt(totals, index) - itemAt(held, index)]);
  const quotas = quotasFor(mix, rows, Object.fromEntries(added));
  for (const was of empty.quotas()) {
    const quota = quotas.find(({ bucket, count }) => bucket === was.bucket && count === was.count);
    for (const axis of mix.axes) {
      const counts = was.axes[axis.name] ?? [];
      const isWhole = sum(counts.map(([, slots]) => slots)) === was.count;
      if (quota && isWhole && !isEdited(axis, was.bucket)) quota.axes[axis.name] = counts;
    }
  }

  const final = countPlan([...rows, { quotas }]);
  const [ofBuckets, mapOf] = [bucketShares(mix), (counts: object): Shares => new Map(Object.entries(counts))];
  const excess: Excess[] = (
    bucketsEdited ? overfull(ofBuckets, mapOf(have.buckets), mapOf(final.buckets), 1 - 1e-6) : []
  ).map(([bucket, rows]) => ({ bucket, rows, share: ofBuckets.get(bucket) ?? 0 }));
  for (const bucket of names) {
    for (const axis of mix.axes.filter((one) => isEdited(one, bucket))) {
      const shares = axisShares(axis, bucket) as Shares;
      const countsIn = ({ cells }: typeof have): Shares =>
        new Map(Object.entries(cells[axis.name] ?? {}).map(([value, byBucket]) => [value, byBucket[bucket] ?? 0]));
      for (const [value, rows] of overfull(shares, countsIn(have), countsIn(final), 1 + 1e-6)) {
        const share = ((shares.get(value) ?? 0) * (final.buckets[bucket] ?? 0)) / final.total;
        excess.push({ bucket, axis: axis.name, value, rows, share });
      }
    }
  }

  const kept: [number, PlanValues][] = [];
  const changed = new Set<number>();
  const [wereKept, wereChanged] = [new Census(), new Census()];
  for (const begun of [true, false]) {
    for (const { index, values } of slotsOf(segments, seed)) {
      if (isFilled(index) || isBegun(index) !== begun) continue;
      const isWhole = mix.axes.every(({ name }) => name in values);
      const taken = isWhole || begun ? take(quotas, values) : undefined;
      if (taken && isWhole) continue;
      if (taken) kept.push([index, taken]);
      else changed.add(index);
      (taken ? wereKept : wereChanged).add(values);
    }
  }
  const completed = {
    slots: kept.map(([, values]) => values),
    replaces: { slots: kept.map(([index]) => index), were: wereKept.quotas() },
  };
  const dealt = {
    quotas: quotas.filter(({ count }) => count > 0),
    replaces: { slots: [...changed].sort((a, b) => a - b), were: wereChanged.quotas() },
    mix: { buckets: mix.buckets, axes: mix.axes },
  };
  return { segments: kept.length > 0 ? [completed, dealt] : [dealt], changed, excess };
}
