import fc from "fast-check";
import { expect, test } from "vitest";
import { apportion } from "../base/apportion.js";
import { shortHash } from "../base/hash.js";
import { sum } from "../base/tally.js";
import { growPlan } from "./grow.js";
import { countPlan } from "./plan.js";
import { replan } from "./replan.js";
import { slotsOf } from "./slots.js";

const weights = (maxLength) => fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1, maxLength });

function mixOf(bucketWeights, axisWeights) {
  const buckets = bucketWeights.map((weight, index) => ({ name: `b${index}`, weight }));
  const names = buckets.map(({ name }) => name);
  const axes = axisWeights.map((own, index) => ({
    name: `x${index}`,
    values: [...own.keys()],
    weights: own,
    buckets: names,
    otherwise: "none",
  }));
  return { buckets, axes };
}

const mixes = fc
  .tuple(weights(6), fc.array(weights(8), { maxLength: 3 }))
  .map(([buckets, axes]) => mixOf(buckets, axes));
const valuesOf = (segments, seed = 0) => [...slotsOf(segments, seed)].map(({ values }) => values);

const byBucket = (mix, slots) => mix.buckets.map(({ name }) => slots.filter(({ bucket }) => bucket === name));

function largestMiss(mix, groups) {
  const misses = mix.axes.flatMap((axis) =>
    groups.flatMap((group) =>
      axis.values.map((value) =>
        Math.abs(
          group.filter((slot) => slot[axis.name] === value).length -
            (group.length * axis.weights[value]) / sum(axis.weights),
        ),
      ),
    ),
  );
  return Math.max(0, ...misses);
}

test("buckets go by largest remainder, and each axis value is within one row, per bucket and overall", () => {
  fc.assert(
    fc.property(mixes, fc.integer({ min: 1, max: 300 }), fc.nat(), (mix, to, seed) => {
      const slots = valuesOf([growPlan(mix, [], seed, { to })], seed);
      const counts = mix.buckets.map(({ name }) => slots.filter(({ bucket }) => bucket === name).length);
      expect(sum(counts)).toBe(to);
      const total = sum(mix.buckets.map(({ weight }) => weight));
      for (const [index, { weight }] of mix.buckets.entries())
        expect(Math.abs(counts[index] - (to * weight) / total)).toBeLessThan(1);
      expect(largestMiss(mix, [slots, ...byBucket(mix, slots)])).toBeLessThan(1);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("a top-up only appends, meets its target and keeps each bucket's axes within one row", () => {
  const growth = fc.record({ more: fc.integer({ min: 1, max: 60 }), inBucket: fc.boolean() });
  fc.assert(
    fc.property(mixes, fc.integer({ min: 1, max: 100 }), fc.array(growth, { maxLength: 3 }), (mix, to, steps) => {
      const segments = [growPlan(mix, [], 0, { to })];
      for (const { more, inBucket } of steps) {
        const before = valuesOf(segments);
        const have = before.filter(({ bucket }) => !inBucket || bucket === "b0").length;
        const target = { to: have + more, bucket: inBucket ? "b0" : undefined };
        segments.push(growPlan(mix, segments, 0, target));
        const after = valuesOf(segments);
        expect(after.slice(0, before.length)).toEqual(before);
        expect(after.length).toBe(before.length + more);
        expect(growPlan(mix, segments, 0, target)).toBeUndefined();
        expect(largestMiss(mix, byBucket(mix, after))).toBeLessThanOrEqual(1 + 1e-9);
        expect(largestMiss(mix, [after])).toBeLessThan(2);
      }
    }),
    { seed: 2, numRuns: 400 },
  );
});

test("a slice grows by itself", () => {
  const mix = mixOf(
    [1, 1],
    [
      [7, 1],
      [1, 1],
    ],
  );
  const first = growPlan(mix, [], 0, { to: 80 });
  const added = valuesOf([first, growPlan(mix, [first], 0, { to: 30, where: { x0: "1" } })]).slice(80);
  expect(added.map(({ x0 }) => x0)).toEqual(Array(20).fill(1));
  expect(added.filter(({ x1 }) => x1 === 0).length).toBe(10);
  expect(() => growPlan(mix, [first], 0, { to: 30, where: { x0: 5 } })).toThrow(
    expect.objectContaining({ code: "unknown-slice" }),
  );
});

test("no two axes move together", () => {
  const mix = mixOf([1], [[1, 1], [1, 1], [80, 20], [50, 30, 20], Array(12).fill(1)]);
  const slots = valuesOf([growPlan(mix, [], 0, { to: 1200 })]);
  for (const [position, a] of mix.axes.entries()) {
    for (const b of mix.axes.slice(position + 1)) {
      for (const [i, j] of a.values.flatMap((i) => b.values.map((j) => [i, j]))) {
        const expected = (1200 * a.weights[i] * b.weights[j]) / sum(a.weights) / sum(b.weights);
        expect(
          Math.abs(slots.filter((slot) => slot[a.name] === i && slot[b.name] === j).length - expected),
        ).toBeLessThan(3);
      }
    }
  }
});

test("the order of slots is part of a run folder's format", () => {
  const segments = [
    growPlan(
      mixOf(
        [20, 80],
        [
          [1, 1],
          [5, 3, 2],
          [1, 1, 1, 1],
        ],
      ),
      [],
      7,
      { to: 100 },
    ),
  ];
  expect(shortHash(JSON.stringify(valuesOf(segments, 7)))).toMatchInlineSnapshot(`"d396c06732e99e13"`);
  expect(valuesOf(segments, 8)).not.toEqual(valuesOf(segments, 7));
});

test("apportion breaks ties towards the first part", () => {
  expect(apportion(12, [20, 30, 5, 45])).toEqual([2, 4, 1, 5]);
  expect(apportion(1, [1, 1])).toEqual([1, 0]);
});

test("dealing again keeps the filled slots, and meets the new shares or names what is in the way", () => {
  const outcomes = new Set();
  fc.assert(
    fc.property(mixes, mixes, fc.integer({ min: 1, max: 200 }), fc.nat(12), (before, mix, to, filled) => {
      const segments = [growPlan(before, [], 0, { to })];
      const standing = { segments, seed: 0, isFilled: (slot) => slot < filled, isBegun: (slot) => slot % 3 === 0 };
      const dealt = replan(before, mix, standing);
      fc.pre(dealt !== undefined);
      outcomes.add(dealt.excess.length > 0);
      if (dealt.excess.length > 0) return;
      const plan = [...segments, ...dealt.segments];
      const slots = valuesOf(plan);
      expect(slots.slice(0, filled)).toEqual(valuesOf(segments).slice(0, filled));
      expect([slots.length, countPlan(plan).total]).toEqual([to, to]);
      const total = sum(mix.buckets.map(({ weight }) => weight));
      for (const [index, group] of byBucket(mix, slots).entries()) {
        expect(Math.abs(group.length - (to * mix.buckets[index].weight) / total)).toBeLessThan(1);
        expect(countPlan(plan).buckets[`b${index}`] ?? 0).toBe(group.length);
        for (const axis of mix.axes) {
          const labelled = group.filter((slot) => axis.name in slot);
          expect(largestMiss({ axes: [axis] }, [labelled])).toBeLessThanOrEqual(1 + 1e-6);
        }
      }
    }),
    { seed: 1, numRuns: 400 },
  );
  expect(outcomes.size).toBe(2);
});
