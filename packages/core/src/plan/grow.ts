import { apportion } from "../base/apportion.js";
import { AgarError, suggest } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { addTo, sum } from "../base/tally.js";
import { type Scalar, selects } from "../record/selector.js";
import { countPlan, type Mix, type Segment, valuesIn } from "./plan.js";
import { quotasFor } from "./quotas.js";
import { slotsOf } from "./slots.js";

export const MAX_ROWS = 100_000_000;

export interface Target {
  /** The total that the corpus, bucket or slice should reach. */
  to: number;
  bucket?: string;
  /** Axis values that mark out a slice. */
  where?: Readonly<Record<string, Scalar>>;
}

/** The slice as the flavor spells its values. */
function resolveSlice(mix: Mix, { bucket, where }: Target): Record<string, Scalar> {
  const known = new Map<string, Scalar[]>(
    mix.axes.map((axis) => [axis.name, [...new Set(mix.buckets.flatMap(({ name }) => valuesIn(axis, name)))]]),
  ).set(
    "bucket",
    mix.buckets.map(({ name }) => name),
  );
  const wanted = Object.entries({ ...where, ...(bucket === undefined ? {} : { bucket }) });
  return Object.fromEntries(
    wanted.map(([name, value]) => {
      const values = known.get(name);
      const found = values?.find((one) => String(one) === String(value));
      if (found !== undefined) return [name, found];
      throw new AgarError("unknown-slice", {
        at: name === "bucket" ? "--bucket" : "--where",
        problem: values ? `The flavor has no ${name} "${value}".` : `The flavor has no axis "${name}".`,
        fix: values ? suggest(String(value), values.map(String)) : suggest(name, [...known.keys()]),
      });
    }),
  );
}

/** By bucket. Only a slice of several axes needs the slots dealt. */
function slotsIn(slice: Record<string, Scalar>, segments: readonly Segment[], seed: number): Map<string, number> {
  const { bucket, ...axes } = slice;
  const [first, ...more] = Object.entries(axes);
  const have = new Map<string, number>();
  if (more.length === 0) {
    const { buckets, cells } = countPlan(segments);
    const counts = Object.entries(first ? (cells[first[0]]?.[String(first[1])] ?? {}) : buckets);
    return new Map(counts.filter(([name]) => name === (bucket ?? name)));
  }
  for (const { values } of slotsOf(segments, seed)) {
    if (selects(slice, values)) addTo(have, values.bucket);
  }
  return have;
}

/** The segment that grows a plan to a target, furthest-behind buckets first. Undefined if the target is met. */
export function growPlan(mix: Mix, segments: readonly Segment[], seed: number, target: Target): Segment | undefined {
  if (!Number.isInteger(target.to) || target.to < 0 || target.to > MAX_ROWS) {
    throw new AgarError("bad-target", {
      problem: `Cannot plan ${target.to} rows.`,
      fix: `Give a whole number up to ${MAX_ROWS}.`,
    });
  }
  const slice = resolveSlice(mix, target);
  const buckets = mix.buckets.filter(({ name }) =>
    mix.axes.every((axis) => !(axis.name in slice) || valuesIn(axis, name).some((value) => value === slice[axis.name])),
  );
  const eligible = buckets.filter(({ name }) => name === (slice.bucket ?? name));
  if (eligible.length === 0) {
    throw new AgarError("unknown-slice", {
      at: "--where",
      problem: "No bucket has this combination of values.",
      fix: "Check which buckets each axis applies to.",
    });
  }
  const have = slotsIn(slice, segments, seed);
  const missing = target.to - sum(have.values());
  if (missing <= 0) return undefined;
  const existing = eligible.map(({ name }) => have.get(name) ?? 0);
  const weights = eligible.map(({ weight }) => weight);
  const totals = apportion(sum(existing) + missing, weights, existing);
  const added = eligible.map(({ name }, index) => [name, itemAt(totals, index) - itemAt(existing, index)]);
  const quotas = quotasFor(mix, segments, Object.fromEntries(added), slice);
  return { quotas, mix: { buckets: mix.buckets, axes: mix.axes } };
}
