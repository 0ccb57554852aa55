import { expect, test } from "vitest";
import { seededRandom } from "../base/random.js";
import { areUnlike, corrected, estimateOf } from "./estimates.js";

const SHARE = [0, 1];

test.each([
  [10, 0.1, 0.02],
  [30, 0.03, 0.01],
  [30, 0.5, 0.02],
  [100, 0.1, 0.05],
  [100, 0.3, 0.2],
])("with %d labels, a rate of %d and errors of %d, the interval covers the truth", (labels, rate, errors) => {
  const random = seededRandom("coverage", labels, rate);
  const draw = () => {
    const label = Number(random() < rate);
    return [label, random() < errors ? 1 - label : label];
  };
  let covered = 0;
  let refused = 0;
  for (let trial = 0; trial < 400; trial++) {
    const pairs = Array.from({ length: labels }, draw);
    const others = Array.from({ length: 300 }, () => [draw()[1], 1]);
    const { low, high } = corrected(pairs, others, SHARE).corrected;
    covered += Number(low <= rate && rate <= high);
    const verdicts = pairs.map(([, verdict]) => [verdict, 1]);
    refused += Number(areUnlike(verdicts, others));
  }
  expect(covered / 400).toBeGreaterThan(0.92);
  expect(refused).toBeLessThan(3);
});

test("labels and verdicts that are all no leave room for a yes", () => {
  const { corrected: estimate, normal } = corrected(Array(20).fill([0, 0]), [[0, 5000]], SHARE);
  expect(normal).toEqual({ value: 0, low: 0, high: 0 });
  expect(estimate).toMatchObject({ value: 0, low: 0 });
  // The exact upper bound for 0 of 20.
  expect(estimate.high).toBeGreaterThan(0.168);
});

test("equal scores have an interval of some width, within the scale", () => {
  const { value, low, high } = estimateOf([[5, 30]], { unit: "score", range: [1, 5] });
  expect([value, high]).toEqual([5, 5]);
  expect(low).toBeLessThan(4.8);
});
