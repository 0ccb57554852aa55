import { suggest } from "../base/errors.js";
import { sum } from "../base/tally.js";
import { MAX_ROWS } from "../plan/grow.js";
import type { Axis } from "../plan/plan.js";
import { invalidFlavor } from "./invalid-flavor.js";
import type { FlavorParts } from "./parts.js";

/** Of English prose, in the tokenizers of open models. */
const TOKENS_PER_WORD = 1.25;

/** The tokens that the least favoured value of an axis gets. */
export interface Dose {
  per: string;
  tokens: number;
}

/** The dose that a number of rows gives, if the flavor counts one. */
export function doseOf({ config: { dose }, mix, locate }: FlavorParts, rows: number): Dose | undefined {
  if (!dose) return undefined;
  const everywhere = mix.axes.filter(({ buckets }) => buckets.length === mix.buckets.length);
  const axisFor = (key: "per" | "words"): Axis => {
    const axis = everywhere.find(({ name }) => name === dose[key]);
    if (axis) return axis;
    const names = everywhere.map(({ name }) => name);
    throw invalidFlavor(locate(["dose", key]), `No axis "${dose[key]}" is in every bucket.`, suggest(dose[key], names));
  };
  const [shares, lengths] = [axisFor("per").weights, axisFor("words")];
  if (!lengths.values.every((value) => typeof value === "number" && value > 0)) {
    throw invalidFlavor(locate(["dose", "words"]), `"${dose.words}" does not hold lengths.`, "Give it word counts.");
  }
  const words = sum(lengths.weights.map((weight, at) => weight * Number(lengths.values[at]))) / sum(lengths.weights);
  const least = shares.reduce((low, share) => Math.min(low, share)) / sum(shares);
  return { per: dose.per, tokens: rows * least * words * TOKENS_PER_WORD };
}

/** The flavor's `count` or, without one, the rows that give its dose. */
export function plannedRows(parts: FlavorParts): number | "all" {
  const { config, locate } = parts;
  const ofOneRow = doseOf(parts, 1);
  if (config.count !== undefined) return config.count;
  if (!config.dose || !ofOneRow) throw invalidFlavor(locate([]), '"count" is missing.', "Give a count, or a dose.");
  // Without the allowance, a dose that is met exactly might get a row more.
  const rows = Math.ceil(config.dose.tokens / ofOneRow.tokens - 1e-6);
  if (rows <= MAX_ROWS) return Math.max(1, rows);
  throw invalidFlavor(locate(["dose", "tokens"]), `This takes ${rows} rows, and a run holds ${MAX_ROWS}.`, "Lower it.");
}
