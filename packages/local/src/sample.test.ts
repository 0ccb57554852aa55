import { expect, test } from "vitest";
import { sampleToken } from "./sample.js";

const logits = Float32Array.from([0.15, 0.5, 0.05, 0.3], Math.log);

test.each([
  { temperature: 0, topP: 1, shares: [0, 1, 0, 0] },
  { temperature: 1, topP: 1, shares: [0.15, 0.5, 0.05, 0.3] },
  { temperature: 0.5, topP: 1, shares: [0.062, 0.685, 0.007, 0.247] },
  { temperature: 1, topP: 0.7, shares: [0, 0.625, 0, 0.375] },
  { temperature: 1, topP: 0, shares: [0, 1, 0, 0] },
])("draws at temperature $temperature and top-p $topP", ({ shares, ...sampling }) => {
  const drawn = Array.from({ length: 20_000 }, (_, at) => sampleToken(logits, sampling, () => at / 20_000));
  const seen = shares.map((_, token) => drawn.filter((other) => other === token).length / drawn.length);
  expect(seen).toEqual(shares.map((share) => (share ? expect.closeTo(share, 1.7) : 0)));
});

test("refuses logits that are not numbers", () => {
  expect(() => sampleToken(Float32Array.of(1, Number.NaN), { temperature: 1, topP: 1 }, Math.random)).toThrow();
});
