// Unstated rate limits of three kinds, with replies slower than their window, on a simulated clock.
import { join } from "node:path";
import { pick, seededRandom } from "@agar/core/base/random.js";
import { Pace } from "@agar/core/call/pace.js";
import { bucket, drive, fixedWindow, type Load, slidingWindow } from "@agar/core/call/pace.test-support.js";
import type { Benchmark } from "./benchmark.js";
import { releaseFolder } from "./programs.js";

const CASES = 500;
const SLOTS = 256;
const LEAST_SECONDS = 60;

interface Case extends Load {
  kind: typeof bucket;
  perSecond: number;
  windowSeconds: number;
}

/** Only loads that the slots could fill, so that the limit is what holds them back. */
function drawCases(count: number): Case[] {
  const random = seededRandom("pacing");
  const oneOf = <T>(...values: T[]): T => pick(values, random);
  const cases: Case[] = [];
  while (cases.length < count) {
    const one = {
      kind: oneOf(bucket, fixedWindow, slidingWindow),
      perSecond: oneOf(1, 2, 4, 6, 12, 25, 40, 80),
      windowSeconds: oneOf(1, 1, 2, 10),
      latencyMs: oneOf(1500, 2500, 4000, 8000, 15_000, 30_000),
      spread: oneOf(0, 0.5, 1),
      hints: oneOf(true, false),
      seed: String(cases.length),
    };
    const isSlow = one.latencyMs > 1000 * one.windowSeconds;
    const calls = Math.max(oneOf(600, 3000), LEAST_SECONDS * one.perSecond);
    if (isSlow && (one.perSecond * one.latencyMs) / 1000 < 0.8 * SLOTS) cases.push({ ...one, calls });
  }
  return cases;
}

export const pacing: Benchmark = async ({ scale }) => {
  const release: { Pace: typeof Pace } = await import(join(releaseFolder(), "packages/core/src/call/pace.ts"));
  const cases = drawCases(Math.ceil(CASES * scale));
  return Object.entries({ agar: Pace, release: release.Pace }).map(([Tool, Contender]) => {
    const results = cases.map((one) => {
      const { perSecond, refusedShare } = drive(new Contender(SLOTS), one.kind(one.perSecond, one.windowSeconds), one);
      return { used: perSecond / one.perSecond, refusedShare };
    });
    const used = results.map((one) => 100 * one.used).sort((a, b) => a - b);
    return {
      Tool,
      Cases: results.length,
      "90% used and at most 10% refused": results.filter((one) => one.used >= 0.9 && one.refusedShare <= 0.1).length,
      "Median used, %": used[used.length >> 1],
      "Least used, %": used[0],
      "Most refused, %": 100 * Math.max(...results.map((one) => one.refusedShare)),
    };
  });
};
