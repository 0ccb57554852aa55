import { expect, test } from "vitest";
import { vendiScore } from "./vendi.js";

function waves(count: number, width: number) {
  return Array.from({ length: count }, (_, i) => {
    const values = Array.from(
      { length: width },
      (_, j) => Math.sin((i + 1) * (j + 2) * (j + (i % 5) + 1) * 0.37) + 0.5,
    );
    return Float32Array.from(values, (value) => value / Math.hypot(...values));
  });
}

const axis = (index: number) => Float32Array.from({ length: 8 }, (_, at) => Number(at === index));

test.each([
  [[], 0],
  [[3], 1],
  [[3, 3, 3], 1],
  [[0, 1, 2, 3, 4], 5],
  [[0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2], 3],
])("unrelated items %j count as %i", (items, score) => {
  expect(vendiScore(items.map(axis))).toBeCloseTo(score, 6);
});

// The expected values come from numpy.linalg.eigvalsh of the items' similarities.
test.each([
  [7, 12, 4.8521813],
  [40, 12, 8.6425156],
  [900, 384, 86.663784],
])("%i vectors of %i numbers score as in numpy", (count, width, score) => {
  expect(vendiScore(waves(count, width)) / score).toBeCloseTo(1, 6);
});
