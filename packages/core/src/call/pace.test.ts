import { expect, test } from "vitest";
import { seededRandom } from "../base/random.js";
import { Pace } from "./pace.js";
import { bucket, drive, fixedWindow, slidingWindow } from "./pace.test-support.js";

const conditions = [0, 200].flatMap((latencyMs) => [false, true].map((hints) => ({ latencyMs, hints, calls: 3000 })));
const limits = [bucket, fixedWindow, slidingWindow].flatMap((kind) =>
  [
    [5, 1],
    [20, 1],
    [100, 1],
    [5, 60],
  ].map(([perSecond, seconds]) => ({ kind, name: kind.name, perSecond, seconds })),
);

test.each(limits)(
  "an unstated $name of $perSecond a second over $seconds s is used well",
  ({ kind, perSecond, seconds }) => {
    for (const condition of conditions) {
      const result = drive(new Pace(64), kind(perSecond, seconds), condition);
      expect(result.perSecond / perSecond).toBeGreaterThan(0.9);
      expect(result.refusedShare).toBeLessThan(0.1);
    }
  },
);

test.each([
  [15, 10_000, 1],
  [8, 10_000, 0.5],
  [6, 30_000, 0.5],
  [1, 3000, 0],
  [1, 2500, 0],
])(
  "a rate of %i a second is not taken for a limit on calls in flight when replies take %i ms",
  (perSecond, latencyMs, spread) => {
    const result = drive(new Pace(256), bucket(perSecond, 1), { calls: 600, latencyMs, spread, hints: false });
    expect(result.perSecond / perSecond).toBeGreaterThan(0.9);
    expect(result.refusedShare).toBeLessThan(0.1);
  },
);

test.each([
  [80, 1],
  [40, 2],
])("the first wait in a window of %i a second over %i s does not hold back a minute's run", (perSecond, seconds) => {
  const load = { calls: 60 * perSecond, latencyMs: 2500, spread: 0, hints: true };
  expect(drive(new Pace(256), slidingWindow(perSecond, seconds), load).perSecond / perSecond).toBeGreaterThan(0.9);
});

test("a limit of one call in flight is learnt from replies that outlast every pause", () => {
  const load = { calls: 500, latencyMs: 20_000, spread: 0, hints: true };
  expect(drive(new Pace(64), (_, serving) => (serving < 1 ? 0 : 50), load).refusedShare).toBeLessThan(0.15);
});

test.each([1, 4, 20])("an unstated limit of %i calls in flight is used well", (most) => {
  const result = drive(new Pace(64), (_, serving) => (serving < most ? 0 : 50), {
    calls: 3000,
    latencyMs: 200,
    hints: true,
  });
  expect(result.meanInFlight / most).toBeGreaterThan(0.9);
  expect(result.refusedShare).toBeLessThan(0.1);
});

test.each([0, 0.1])("stray refusals of %d of the calls are not taken for a limit", (share) => {
  const random = seededRandom("strays");
  const result = drive(new Pace(64), () => (random() < share ? 10 : 0), { calls: 10_000, latencyMs: 200, hints: true });
  expect(result.meanInFlight / 64).toBeGreaterThan(0.9);
});

test.each([
  [10, 50],
  [50, 10],
])("the pace follows a limit that moves from %i to %i a second", (from, to) => {
  const [before, later] = [bucket(from, 1), bucket(to, 1)];
  const calls = 60 * (from + 5 * to);
  const result = drive(new Pace(64), (now) => (now < 60_000 ? before : later)(now), {
    calls,
    latencyMs: 200,
    hints: false,
  });
  expect(result.perSecond / (calls / 360)).toBeGreaterThan(0.9);
  expect(result.refusedShare).toBeLessThan(0.1);
});
