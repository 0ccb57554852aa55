import { expect, test } from "vitest";
import { seededRandom } from "../base/random.js";
import { compact, cosine } from "./compact-vector.js";
import { dot } from "./search.js";
import { SignIndex } from "./sign-index.js";

const random = seededRandom("signs");
const unit = (values: Float32Array) => {
  const length = Math.sqrt(dot(values, values));
  return values.map((value) => value / length);
};
const anywhere = (width: number) =>
  unit(Float32Array.from({ length: width }, () => random() + random() + random() - 1.5));

function near(vector: Float32Array, similarity: number) {
  const noise = anywhere(vector.length);
  return unit(vector.map((value, at) => similarity * value + Math.sqrt(1 - similarity ** 2) * noise[at]));
}

test.each([300, 384])("among many fairly near vectors of %i numbers, the nearest comes first", (width) => {
  const centre = anywhere(width);
  const crowd = Array.from({ length: 600 }, () => near(centre, 0.8));
  const index = new SignIndex<number>();
  for (const [row, vector] of crowd.entries()) index.add(compact(vector), row);
  for (const row of [0, 1, 300, 599]) {
    const query = near(crowd[row], 0.95);
    expect(index.nearest(compact(query), 16)).toEqual([row, ...Array(15).fill(expect.any(Number))]);
    expect(cosine(compact(query), compact(crowd[row]))).toBeCloseTo(dot(query, crowd[row]), 2);
  }
  expect(index.nearest(compact(anywhere(width)), 16)).toEqual([]);
});
