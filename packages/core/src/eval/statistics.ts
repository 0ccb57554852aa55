import { addTo, sum } from "../base/tally.js";
import type { Verdict } from "../flavor/evaluation.js";

/** For 95% intervals. */
const Z = 1.96;

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** With nothing to count there is no estimate, which is not the same as a rate of 0. */
export type Rate = { hits: number; n: number; non_answers?: number } & (Estimate | { value: null });

/** What one answer gave. Answers to one prompt are not independent, within a model or between two. */
export interface Observation {
  prompt: string;
  /** For a share, 0 or 1. */
  value: number;
}

export function wilsonAround(value: number, size: number): Estimate {
  const centre = (size * value + Z ** 2 / 2) / (size + Z ** 2);
  const half = (Z * Math.sqrt(size * value * (1 - value) + Z ** 2 / 4)) / (size + Z ** 2);
  return { value, low: value === 0 ? 0 : centre - half, high: value === 1 ? 1 : centre + half };
}

/** A share of independent trials, with its Wilson interval. */
export function wilson(hits: number, n: number): Rate {
  return n === 0 ? { hits, n, value: null } : { hits, n, ...wilsonAround(hits / n, n) };
}

/** The share of `wanted` among the verdicts that were given. A non-answer is never a hit. */
export function rateOf(verdicts: readonly Verdict[], wanted = true): Rate {
  const count = (kind: Verdict): number => verdicts.filter((verdict) => verdict === kind).length;
  return { ...wilson(count(wanted), verdicts.length - count(undefined)), non_answers: count(null) };
}

interface Grouped {
  mean: number;
  /** How far each prompt's answers pull the mean. The squares add up to its cluster-robust variance. */
  pulls: Map<string, number>;
  /** Each prompt's share of the answers. */
  weights: number[];
}

const squares = (values: Iterable<number>): number => sum([...values].map((value) => value ** 2));

function grouped(observations: readonly Observation[]): Grouped {
  const n = observations.length;
  const mean = sum(observations.map(({ value }) => value)) / n;
  const [pulls, weights] = [new Map<string, number>(), new Map<string, number>()];
  for (const { prompt, value } of observations) {
    addTo(pulls, prompt, (value - mean) / n);
    addTo(weights, prompt, 1 / n);
  }
  return { mean, pulls, weights: [...weights.values()] };
}

function covariance(one: Grouped, other: Grouped): number {
  return sum([...one.pulls].map(([prompt, pull]) => pull * (other.pulls.get(prompt) ?? 0)));
}

type Share = Grouped & Estimate & { size: number };

/** Wilson's interval at the effective sample size. Where all answers agree, each prompt counts once. */
function share(observations: readonly Observation[]): Share {
  const group = grouped(observations);
  const spread = group.mean * (1 - group.mean);
  const size = Math.min(
    observations.length,
    spread > 0 ? spread / squares(group.pulls.values()) : 1 / squares(group.weights),
  );
  return { ...group, size, ...wilsonAround(group.mean, size) };
}

/** A share, with an interval that allows for several answers to one prompt. */
export function shareOf(observations: readonly Observation[]): Rate {
  const [hits, n] = [sum(observations.map(({ value }) => value)), observations.length];
  if (n === 0) return { hits, n, value: null };
  const { value, low, high } = share(observations);
  return { hits, n, value, low, high };
}

/** With Newcombe's correction for continuity, which keeps two models that agree throughout from seeming identical. */
function correlation(one: Share, other: Share): number {
  const scale = Math.sqrt(covariance(one, one) * covariance(other, other));
  const joint = covariance(one, other);
  return scale > 0 ? (joint > 0 ? Math.max(0, joint - 0.5 / (one.size * other.size)) : joint) / scale : 0;
}

/** One share less another, by Newcombe's (1998) square-and-add method: paired as far as the prompts are the same. */
export function shareDifference(own: readonly Observation[], control: readonly Observation[]): Estimate | undefined {
  if (own.length === 0 || control.length === 0) return undefined;
  const [one, other] = [share(own), share(control)];
  const phi = correlation(one, other);
  const reach = (first: number, second: number): number =>
    Math.sqrt(Math.max(0, first ** 2 + second ** 2 - 2 * phi * first * second));
  const value = one.value - other.value;
  return {
    value,
    low: value - reach(one.value - one.low, other.high - other.value),
    high: value + reach(one.high - one.value, other.value - other.low),
  };
}

/** One share as a multiple of another, by the same method (Donner and Zou, 2012). There is no multiple of 0. */
export function shareRatio(own: readonly Observation[], control: readonly Observation[]): Estimate | undefined {
  if (own.length === 0 || !control.some(({ value }) => value > 0)) return undefined;
  const [one, other] = [share(own), share(control)];
  const phi = correlation(one, other);
  const limit = (top: number, bottom: number, side: number): number => {
    const middle = one.value * other.value - phi * (top - one.value) * (other.value - bottom);
    const [above, below] = [top * (2 * one.value - top), bottom * (2 * other.value - bottom)];
    const root = Math.sqrt(Math.max(0, middle ** 2 - above * below));
    // Two forms of one root, each chosen so that it cannot divide by 0.
    return side < 0 ? (above > 0 ? above / (middle + root) : 0) : (middle + root) / below;
  };
  return { value: one.value / other.value, low: limit(one.low, other.high, -1), high: limit(one.high, other.low, 1) };
}

/** Student's t at 97.5%: from a table, and past that from its series in 1 / df. */
function studentT(df: number): number {
  return (
    [12.7062, 4.3027, 3.1824, 2.7764][df - 1] ??
    1.959964 + (2.372271 + (2.822499 + (2.55585 + 1.589534 / df) / df) / df) / df
  );
}

export function around(value: number, variance: number, prompts: number): Estimate | undefined {
  if (prompts < 2) return undefined;
  const half = studentT(prompts - 1) * Math.sqrt((Math.max(0, variance) * prompts) / (prompts - 1));
  return { value, low: value - half, high: value + half };
}

/** A mean, with a cluster-robust t interval. It needs two prompts. */
export function meanOf(observations: readonly Observation[]): Estimate | undefined {
  const group = grouped(observations);
  return around(group.mean, covariance(group, group), group.pulls.size);
}

/** One mean less another, paired as far as the prompts are the same. */
export function meanDifference(own: readonly Observation[], control: readonly Observation[]): Estimate | undefined {
  const [one, other] = [grouped(own), grouped(control)];
  const variance = covariance(one, one) + covariance(other, other) - 2 * covariance(one, other);
  return around(one.mean - other.mean, variance, Math.min(one.pulls.size, other.pulls.size));
}

/** A change in a share, from -1 to 1. */
export interface Change extends Estimate {
  n: number;
  /** Pairs in which only the second holds, and only the first. */
  gained: number;
  lost: number;
  p: number;
}

/** The exact two-sided McNemar test on one or more independent pairs, with the interval of `shareDifference`. */
export function mcnemar(pairs: readonly (readonly [before: boolean, after: boolean])[]): Change {
  const n = pairs.length;
  const gained = pairs.filter(([before, after]) => after && !before).length;
  const lost = pairs.filter(([before, after]) => before && !after).length;
  const changed = gained + lost;
  // In logarithms, since 2 ** -changed underflows from about a thousand pairs.
  let logTerm = -changed * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(gained, lost); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((changed - k) / (k + 1));
  }
  const side = (index: 0 | 1): Observation[] =>
    pairs.map((pair, at) => ({ prompt: `${at}`, value: Number(pair[index]) }));
  const { low = -1, high = 1 } = shareDifference(side(1), side(0)) ?? {};
  return { n, gained, lost, value: (gained - lost) / n, low, high, p: Math.min(1, 2 * tail) };
}
