import { addTo, sum } from "../base/tally.js";
import { around, type Estimate, wilsonAround } from "../eval/statistics.js";
import type { Measure } from "./answers.js";
import type { Correction } from "./result.js";

/** Numbers, each with how often it came. */
export type Counted = readonly (readonly [value: number, times: number])[];

/** One labelled row's numbers. */
export type Pair = readonly [label: number, verdict: number];

const Z = 1.959963984540054;
/** A normal interval needs about this many observations that differ from the rest. */
const FEW = 10;
/** A G statistic with one degree of freedom passes this in one random sample of 2,000. */
const UNLIKELY = 12.1;

export const once = (values: readonly number[]): Counted => values.map((value) => [value, 1]);

function momentsOf(counted: Counted): { n: number; mean: number; variance: number } {
  const n = sum(counted.map(([, times]) => times));
  const mean = n && sum(counted.map(([value, times]) => value * times)) / n;
  return { n, mean, variance: n && sum(counted.map(([value, times]) => (value - mean) ** 2 * times)) / n };
}

/** How many are not the commonest value. */
function exceptionsIn(counted: Counted): number {
  const totals = new Map<number, number>();
  for (const [value, times] of counted) addTo(totals, value, times);
  return sum(totals.values()) - [...totals.values()].reduce((most, times) => Math.max(most, times), 0);
}

/** The estimate, with an interval that covers all of `others` too, and stays within the range. */
function spanning([least, most]: Measure["range"], own: Estimate, ...others: Estimate[]): Estimate {
  const clip = (value: number): number => Math.min(most, Math.max(least, value));
  return {
    value: clip(own.value),
    low: clip(Math.min(own.low, ...others.map(({ low }) => low))),
    high: clip(Math.max(own.high, ...others.map(({ high }) => high))),
  };
}

/** Wilson's interval for a share. For a mean it is Student's, and scores that hardly differ get one more at each end. */
export function estimateOf(counted: Counted, { unit, range }: Measure): Estimate | undefined {
  const { n, mean } = momentsOf(counted);
  if (n === 0) return undefined;
  if (unit === "share") return wilsonAround(Math.round(n * mean) / n, n);
  const padded = momentsOf(exceptionsIn(counted) < FEW ? [...counted, ...once(range)] : counted);
  const interval = around(padded.mean, padded.variance / padded.n, padded.n) as Estimate;
  return spanning(range, { value: mean, low: mean, high: mean }, interval);
}

/** How far to trust the verdicts, from 0 to 1: the weight that makes the interval narrowest. */
function weightOf(pairs: readonly Pair[], others: Counted): number {
  const labels = momentsOf(once(pairs.map(([label]) => label)));
  const all = momentsOf([...once(pairs.map(([, verdict]) => verdict)), ...others]);
  const unlabelled = all.n - pairs.length;
  if (unlabelled === 0 || all.variance === 0) return 0;
  const covariance = sum(pairs.map(([label, verdict]) => (label - labels.mean) * verdict)) / pairs.length;
  const spread = ((1 + pairs.length / unlabelled) * all.variance * all.n) / (all.n - 1);
  return Math.min(1, Math.max(0, covariance / spread));
}

function rectified(pairs: readonly Pair[], others: Counted, weight: number): Estimate {
  const errors = momentsOf(once(pairs.map(([label, verdict]) => label - weight * verdict)));
  const { n, mean, variance } = momentsOf(others);
  const value = weight * mean + errors.mean;
  const half = Z * Math.sqrt((n && (weight ** 2 * variance) / n) + errors.variance / errors.n);
  return { value, low: value - half, high: value + half };
}

/**
 * The mean that the labels would have over all rows, from the labelled `pairs` and the verdicts on the `others`, by
 * prediction-powered inference with power tuning (PPI++: Angelopoulos, Duchi and Zrnic, 2023).
 */
export function corrected(
  pairs: readonly Pair[],
  others: Counted,
  range: Measure["range"],
): Pick<Correction, "corrected" | "normal"> {
  const weight = weightOf(pairs, others);
  const normal = rectified(pairs, others, weight);
  const errors = pairs.filter(([label, verdict]) => label !== verdict).length;
  if (Math.min(errors, exceptionsIn(once(pairs.map(([label]) => label)))) >= FEW)
    return { corrected: spanning(range, normal) };
  // That no error has been seen does not mean that there is none. So each kind of row is supposed to have been seen
  // once more, as in Agresti and Coull's interval.
  const supposed = range.flatMap((label) => range.map((verdict): Pair => [label, verdict]));
  return { corrected: spanning(range, normal, rectified([...pairs, ...supposed], others, weight)), normal };
}

/** Whether two sets of verdicts differ by more than chance, in how many lie above the mean of both. */
export function areUnlike(one: Counted, other: Counted): boolean {
  const { mean } = momentsOf([...one, ...other]);
  const cells = [one, other].map((counted) =>
    [true, false].map((side) => sum(counted.map(([value, times]) => (value > mean === side ? times : 0)))),
  );
  const total = sum(cells.flat());
  const terms = cells.flatMap((row) =>
    row.map((seen, side) => {
      const expected = (sum(row) * sum(cells.map((each) => each[side] ?? 0))) / total;
      return seen && seen * Math.log(seen / expected);
    }),
  );
  return 2 * sum(terms) > UNLIKELY;
}

/** Cohen's kappa from a square table of counts. Null if chance alone would agree throughout. */
export function kappaOf(
  table: readonly (readonly number[])[],
  distance: (row: number, column: number) => number,
): number | null {
  const columns = table.map((_, column) => sum(table.map((row) => row[column] ?? 0)));
  const total = sum(columns);
  let [seen, expected] = [0, 0];
  for (const [row, counts] of table.entries()) {
    const share = sum(counts) / total;
    for (const [column, times] of counts.entries()) {
      seen += distance(row, column) * times;
      expected += distance(row, column) * share * (columns[column] ?? 0);
    }
  }
  return expected > 0 ? 1 - seen / expected : null;
}
