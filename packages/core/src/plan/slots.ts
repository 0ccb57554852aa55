import { itemAt } from "../base/item-at.js";
import { type Random, seededRandom } from "../base/random.js";
import { bump, sum } from "../base/tally.js";
import type { Scalar } from "../record/selector.js";
import type { PlanValues, Quota, Segment, Slot } from "./plan.js";

/** Past this many combinations of the earlier axes, an axis is balanced against them only one by one. */
const MAX_JOINT_CELLS = 4096;

/**
 * Deals one quota's axis values. Each value runs up a debt, its share of every slot so far less the slots it got,
 * kept overall, for each value of each earlier axis, and for their combination. The largest debt is paid first, so no
 * two axes move together.
 */
function dealer({ bucket, count, axes }: Quota, random: Random): () => PlanValues {
  const entries = Object.entries(axes);
  const fixed = Object.fromEntries(entries.flatMap(([name, [first]]) => (first ? [[name, first[0]]] : [])));
  // Axes with many values come last: they have the most room to adapt to the others.
  const varying = entries.filter(([, values]) => values.length > 1).sort(([, a], [, b]) => a.length - b.length);
  const decks = varying.map(([name, values], position) => {
    const sizes = varying.slice(0, position).map(([, earlier]) => earlier.length);
    const jointSize = sizes.reduce((product, size) => product * size, 1);
    const tableSizes = [1, ...sizes, ...(position > 1 && jointSize <= MAX_JOINT_CELLS ? [jointSize] : [])];
    return {
      name,
      values: values.map(([value]) => value),
      left: values.map(([, rows]) => rows),
      shares: values.map(([, rows]) => rows / count),
      debts: tableSizes.map((size) => new Float64Array(size * values.length)),
    };
  });
  return () => {
    const slot: Record<string, Scalar> & { bucket: string } = { bucket, ...fixed };
    const cells = [0];
    let joint = 0;
    for (const { name, values, left, shares, debts } of decks) {
      const at = (table: number, value: number): number => (cells[table] ?? joint) * values.length + value;
      let chosen = 0;
      let largest = Number.NEGATIVE_INFINITY;
      for (let value = 0; value < values.length; value++) {
        let debt = random() / 4;
        for (let table = 0; table < debts.length; table++) {
          debt += bump(debts[table] ?? [], at(table, value), shares[value] ?? 0);
        }
        if ((left[value] ?? 0) > 0 && debt > largest) [chosen, largest] = [value, debt];
      }
      for (const [table, debt] of debts.entries()) bump(debt, at(table, chosen), -1);
      bump(left, chosen, -1);
      slot[name] = itemAt(values, chosen);
      cells.push(chosen);
      joint = joint * values.length + chosen;
    }
    return slot;
  };
}

/** Buckets are interleaved in proportion, so any start of the plan has about the planned mix. */
function* interleave(quotas: readonly Quota[], seed: number, segment: number): Generator<PlanValues> {
  const hands = quotas.map((quota) => ({
    count: quota.count,
    dealt: 0,
    deal: dealer(quota, seededRandom(seed, segment, quota.bucket)),
  }));
  const progress = ({ dealt, count }: { dealt: number; count: number }): number => (dealt + 0.5) / count;
  while (hands.length > 0) {
    const hand = hands.reduce((behind, other) => (progress(other) < progress(behind) ? other : behind));
    if (hand.dealt++ === hand.count) return;
    yield hand.deal();
  }
}

/**
 * The plan's slots, lazily, from the index `from` on. A run folder keeps only segments and the seed, so this order must
 * never change.
 */
export function* slotsOf(segments: readonly Segment[], seed: number, from = 0): Generator<Slot> {
  const replaced = new Map<number, PlanValues>();
  const hands = segments.map((segment, number) => {
    const hand = "slots" in segment ? segment.slots.values() : interleave(segment.quotas, seed, number);
    for (const slot of segment.replaces?.slots ?? []) {
      const { done, value } = hand.next();
      if (!done) replaced.set(slot, value);
    }
    const dealt = "slots" in segment ? segment.slots.length : sum(segment.quotas.map(({ count }) => count));
    return { hand, size: Math.max(0, dealt - (segment.replaces?.slots.length ?? 0)) };
  });
  let index = 0;
  for (const { hand, size } of hands) {
    if (index + size <= from) {
      index += size;
      continue;
    }
    for (const values of hand) {
      if (index >= from) yield { index, values: replaced.get(index) ?? values };
      index++;
    }
  }
}
