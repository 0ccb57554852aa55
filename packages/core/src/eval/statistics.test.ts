import { expect, it } from "vitest";
import { seededRandom } from "../base/random.js";
import { mcnemar, meanDifference, meanOf, shareDifference, shareOf, shareRatio, wilson } from "./statistics.js";

const pairs = (n, gained, lost) =>
  Array.from({ length: n }, (_, index) => [index >= gained && index < gained + lost, index < gained]);

it.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("gives Newcombe's (1998) Wilson interval for %i of %i", (hits, n, low, high) => {
  expect(wilson(hits, n)).toMatchObject({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

it.each([
  [59, 9, 7, 0.034, 0.8036],
  [56, 12, 13, -0.018, 1],
  [59, 11, 7, 0.068, 0.4807],
  [10, 0, 0, 0, 1],
  [4000, 2000, 2000, 0, 1],
])("gives the exact McNemar test for n %i, +%i, -%i", (n, gained, lost, value, p) => {
  expect(mcnemar(pairs(n, gained, lost))).toMatchObject({ value: expect.closeTo(value, 3), p: expect.closeTo(p, 4) });
});

const observed = (values, promptOf = String) => values.map((value, index) => ({ prompt: promptOf(index), value }));
const trials = (hits, n, name) =>
  observed(
    Array.from({ length: n }, (_, index) => Number(index < hits)),
    (index) => `${name}${index}`,
  );
const within = (low, high, digits = 4) => ({ low: expect.closeTo(low, digits), high: expect.closeTo(high, digits) });

/** Two models on the same prompts, from the counts of both, only the first, only the second, and neither. */
function table(...counts) {
  const cells = counts.flatMap((count, cell) => Array(count).fill(cell));
  return [observed(cells.map((cell) => Number(cell < 2))), observed(cells.map((cell) => Number(cell % 2 === 0)))];
}

it.each([
  [56, 70, 48, 80, 0.05243, 0.33387],
  [9, 10, 3, 10, 0.17052, 0.80902],
  [5, 56, 0, 29, -0.03814, 0.19256],
  [0, 10, 0, 20, -0.16113, 0.27753],
])("gives statsmodels' interval for %i of %i less %i of %i other prompts", (hits, n, theirs, m, low, high) => {
  expect(shareDifference(trials(hits, n, "a"), trials(theirs, m, "b"))).toMatchObject(within(low, high));
});

it.each([
  [[36, 12, 2, 0], 0.0569, 0.3404],
  [[20, 12, 2, 16], 0.0562, 0.3292],
  [[35, 14, 0, 1], 0.1461, 0.4175],
  [[1, 97, 1, 1], 0.8736, 0.985],
  [[54, 0, 0, 0], -0.0664, 0.0664],
])("gives Newcombe's (1998) paired interval for %j", (counts, low, high) => {
  // To within one in the table's last digit.
  expect(shareDifference(...table(...counts))).toMatchObject(within(low, high, 3.7));
});

it("gives the paired difference and ratio of Fagerland, Lydersen and Laake (2014)", () => {
  expect(shareDifference(...table(1, 1, 7, 12))).toMatchObject(within(-0.507, -0.026, 3));
  // Their ratio has no correction for continuity, and so a slightly narrower interval.
  const { low, high } = shareRatio(...table(1, 1, 7, 12));
  for (const widening of [0.069 / low, high / 0.869]) expect(widening).toBeCloseTo(1.04, 1);
  expect(shareRatio(...table(0, 0, 7, 12))).toMatchObject({ value: 0, low: 0 });
  expect(shareRatio(...table(0, 7, 0, 12))).toBeUndefined();
});

it("gives scipy's t intervals, and statsmodels' cluster-robust ones", () => {
  const [one, other] = [
    [0.3, 1.2, -0.4, 2.2, 0.9, 1.4, 0.1],
    [0.1, 0.7, -0.9, 2, 1, 0.6, -0.2],
  ].map((values) => observed(values));
  expect(meanOf(one)).toMatchObject(within(-0.00152, 1.63009));
  expect(meanDifference(one, other)).toMatchObject(within(0.07664, 0.60907));
  const inThrees = observed([..."111101000001110000111"].map(Number), (index) => `${Math.floor(index / 3)}`);
  expect(meanOf(inThrees)).toMatchObject(within(0.13155, 0.91607));
  expect(shareOf(inThrees)).toMatchObject(within(0.26634, 0.76922));
  expect(meanOf(one.slice(0, 1))).toBeUndefined();
});

it.each([7, 0])("learns nothing from samples that repeat each other, at %i of 20", (hits) => {
  const once = trials(hits, 20, "");
  const { low, high } = wilson(hits, 20);
  expect(shareOf([...once, ...once, ...once])).toMatchObject(within(low, high, 10));
});

it("covers the truth about 95 times in 100 where prompts differ in how often they draw the behaviour", () => {
  const random = seededRandom("coverage");
  const covered = [0, 0];
  for (let trial = 0; trial < 1000; trial++) {
    const leanings = Array.from({ length: 40 }, () => random() ** 3);
    const sample = (scale) =>
      leanings.flatMap((leaning, prompt) =>
        Array.from({ length: 8 }, () => ({ prompt: `${prompt}`, value: Number(random() < scale * leaning) })),
      );
    const [own, control] = [sample(1), sample(0.4)];
    for (const [index, [{ low, high }, truth]] of [
      [shareOf(own), 0.25],
      [shareDifference(own, control), 0.15],
    ].entries()) {
      if (low <= truth && truth <= high) covered[index]++;
    }
  }
  for (const count of covered) expect(Math.abs(count - 955)).toBeLessThan(30);
});
