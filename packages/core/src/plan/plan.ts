import type { Scalar } from "../record/selector.js";

export interface Axis {
  name: string;
  values: Scalar[];
  weights: number[];
  /** The buckets in which it varies. In the others it is `otherwise`. */
  buckets: string[];
  otherwise: Scalar;
}

/** The mix that a flavor asks for. */
export interface Mix {
  buckets: { name: string; weight: number }[];
  axes: Axis[];
}

/** A slot's `bucket` and its value on each axis. */
export type PlanValues = Readonly<{ bucket: string } & Record<string, Scalar>>;

export interface Slot {
  index: number;
  values: PlanValues;
}

/** So many slots of one bucket, and how many of them take each value of each axis. */
export interface Quota {
  bucket: string;
  count: number;
  axes: Record<string, [Scalar, number][]>;
}

/** What one command adds to the plan: quotas, from which the seed makes slots, or the slots themselves. */
export type Segment = ({ quotas: Quota[] } | { slots: PlanValues[] }) & {
  /** Its first slots take the places of these earlier ones. */
  replaces?: { slots: number[]; were: Quota[] };
  /** What it was planned for, so that an edit of the shares can be told from a top-up of one slice. */
  mix?: Mix;
  /** With `count: all`: the input rows that the plan stands for, up to its end. */
  input?: { rows: number; digest: string };
};

export interface PlanCounts {
  total: number;
  buckets: Record<string, number>;
  /** By axis, value and bucket. */
  cells: Record<string, Record<string, Record<string, number>>>;
}

export function countPlan(segments: readonly Segment[]): PlanCounts {
  const counts: PlanCounts = { total: 0, buckets: {}, cells: {} };
  for (const { bucket, count, axes } of [...segments.flatMap(quotasOf), ...segments.flatMap(replacedBy)]) {
    counts.total += count;
    counts.buckets[bucket] = (counts.buckets[bucket] ?? 0) + count;
    for (const [axis, values] of Object.entries(axes)) {
      for (const [value, rows] of values) {
        // A value may be any word, "constructor" included.
        const cells: PlanCounts["cells"][string] = counts.cells[axis] ?? Object.create(null);
        const cell = cells[String(value)] ?? {};
        cell[bucket] = (cell[bucket] ?? 0) + rows;
        cells[String(value)] = cell;
        counts.cells[axis] = cells;
      }
    }
  }
  return counts;
}

/** As negative quotas. */
function replacedBy({ replaces }: Segment): Quota[] {
  return (replaces?.were ?? []).map(({ bucket, count, axes }) => {
    const negated = Object.entries(axes).map(([axis, values]) => [axis, values.map(([value, rows]) => [value, -rows])]);
    return { bucket, count: -count, axes: Object.fromEntries(negated) };
  });
}

function quotasOf(segment: Segment): Quota[] {
  if ("quotas" in segment) return segment.quotas;
  return segment.slots.map(({ bucket, ...values }) => ({
    bucket,
    count: 1,
    axes: Object.fromEntries(Object.entries(values).map(([axis, value]) => [axis, [[value, 1]]])),
  }));
}

/** The values that an axis can take in a bucket. */
export function valuesIn(axis: Axis, bucket: string): Scalar[] {
  return axis.buckets.includes(bucket) ? axis.values : [axis.otherwise];
}
