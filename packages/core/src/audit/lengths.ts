import { addTo, bump, sum } from "../base/tally.js";
import type { FieldKind } from "../record/record.js";

/** The characters that a row has of one kind of field. */
export interface Lengths {
  kind: FieldKind;
  rows: number;
  min: number;
  p50: number;
  p95: number;
  max: number;
  /** Of the first such field alone, since a varying number of turns would hide that each has one length. */
  first: { p10: number; p50: number; p90: number };
  /** Bins of equal width from 0. The last also holds every longer row. */
  histogram: { width: number; rows: number[] };
}

const BINS = 30;

/** `counts` holds the number of rows of each length. */
function quantilesOf(counts: ReadonlyMap<number, number>): (share: number) => number {
  const sorted = [...counts].sort(([a], [b]) => a - b);
  const rows = sum(counts.values());
  return (share) => {
    let passed = 0;
    for (const [length, count] of sorted) {
      passed += count;
      if (passed >= share * rows) return length;
    }
    return 0;
  };
}

export class LengthCounts {
  private readonly totals = new Map<number, number>();
  private readonly firsts = new Map<number, number>();

  add(total: number, first: number): void {
    addTo(this.totals, total);
    addTo(this.firsts, first);
  }

  lengths(kind: FieldKind): Lengths {
    const [at, firstAt] = [quantilesOf(this.totals), quantilesOf(this.firsts)];
    const least = (at(0.99) + 1) / BINS;
    const magnitude = 10 ** Math.floor(Math.log10(Math.max(1, least)));
    const width = Math.ceil(least / magnitude) * magnitude;
    const bins = new Array<number>(BINS).fill(0);
    for (const [length, count] of this.totals) bump(bins, Math.min(BINS - 1, Math.floor(length / width)), count);
    const first = { p10: firstAt(0.1), p50: firstAt(0.5), p90: firstAt(0.9) };
    const histogram = { width, rows: bins };
    return { kind, rows: sum(bins), min: at(0), p50: at(0.5), p95: at(0.95), max: at(1), first, histogram };
  }
}
