import { itemAt } from "../base/item-at.js";
import { type Random, seededRandom } from "../base/random.js";
import { bump, sum } from "../base/tally.js";
import type { Scalar } from "../record/selector.js";
import type { PlanValues, Quota, Segment, Slot } from "./plan.js";

/** Past this many combinations of the earlier axes, an axis is balanced against them only one by one. */
const MAX_JOINT_CELLS = 4096;

/** Gives the values of the slot that was last dealt. Slots that are passed over are dealt, but never spelt out. */
type Dealt = () => PlanValues;

/**
 * Deals one quota's axis values. Each value runs up a debt, its share of every slot so far less the slots it got,
 * kept overall, for each value of each earlier axis, and for their combination. The largest debt is paid first, so no
 * two axes move together.
 */
function dealer({ bucket, count, axes }: Quota, random: Random): () => Dealt {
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
      left: Float64Array.from(values, ([, rows]) => rows),
      shares: Float64Array.from(values, ([, rows]) => rows / count),
      /** All its tables, in a row. */
      debts: new Float64Array(sum(tableSizes) * values.length),
      starts: tableSizes.map((_, table) => sum(tableSizes.slice(0, table))),
    };
  });
  // For each table, the slot's cell, and where its debts lie.
  const [cells, places] = [new Int32Array(decks.length + 1), new Int32Array(decks.length + 1)];
  const dealt: Dealt = () => {
    const slot: Record<string, Scalar> & { bucket: string } = { bucket, ...fixed };
    for (const [position, { name, values }] of decks.entries()) slot[name] = itemAt(values, cells[position + 1] ?? 0);
    return slot;
  };
  return () => {
    let [position, joint] = [0, 0];
    for (const { left, shares, debts, starts } of decks) {
      const tables = starts.length;
      for (let table = 0; table < tables; table++)
        places[table] = ((starts[table] ?? 0) + (table > position ? joint : (cells[table] ?? 0))) * left.length;
      let chosen = 0;
      let largest = Number.NEGATIVE_INFINITY;
      for (let value = 0; value < left.length; value++) {
        let debt = random() / 4;
        for (let table = 0; table < tables; table++)
          debt += bump(debts, (places[table] ?? 0) + value, shares[value] ?? 0);
        if ((left[value] ?? 0) > 0 && debt > largest) {
          chosen = value;
          largest = debt;
        }
      }
      for (let table = 0; table < tables; table++) bump(debts, (places[table] ?? 0) + chosen, -1);
      bump(left, chosen, -1);
      cells[++position] = chosen;
      joint = joint * left.length + chosen;
    }
    return dealt;
  };
}

/** Buckets are interleaved in proportion, so any start of the plan has about the planned mix. */
function* interleave(quotas: readonly Quota[], seed: number, segment: number): Generator<Dealt> {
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
    const hand =
      "slots" in segment
        ? segment.slots.map((values) => () => values).values()
        : interleave(segment.quotas, seed, number);
    for (const slot of segment.replaces?.slots ?? []) {
      const { done, value } = hand.next();
      if (!done) replaced.set(slot, value());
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
    for (const dealt of hand) {
      if (index >= from) yield { index, values: replaced.get(index) ?? dealt() };
      index++;
    }
  }
}
