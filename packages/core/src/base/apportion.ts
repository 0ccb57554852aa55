import { itemAt } from "./item-at.js";
import { sum } from "./tally.js";

/**
 * Splits `total` by `weights`, by largest remainder. No part falls below its entry in `atLeast`; what is left goes to
 * the parts that are furthest behind their share.
 */
export function apportion(total: number, weights: readonly number[], atLeast: readonly number[] = []): number[] {
  const weightSum = sum(weights);
  const ideal = weights.map((weight) => (total * weight) / weightSum);
  const parts = ideal.map((share, index) => Math.max(Math.floor(share + 1e-9), atLeast[index] ?? 0));
  const lead = (index: number): number => itemAt(parts, index) - itemAt(ideal, index);
  const indexes = [...weights.keys()];
  for (let left = total - sum(parts); left !== 0; left -= Math.sign(left)) {
    const step = Math.sign(left);
    const movable = step > 0 ? indexes : indexes.filter((index) => itemAt(parts, index) > (atLeast[index] ?? 0));
    if (movable.length === 0) break;
    const chosen = movable.reduce((best, index) => (step * (lead(best) - lead(index)) > 1e-9 ? index : best));
    parts[chosen] = itemAt(parts, chosen) + step;
  }
  return parts;
}
