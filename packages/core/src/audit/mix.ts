import { addTo, entryOf, sum } from "../base/tally.js";
import { countPlan, type Mix } from "../plan/plan.js";
import { bucketSizes, quotasFor } from "../plan/quotas.js";
import type { Labels } from "../record/record.js";
import type { Manifest } from "../store/manifest.js";

export interface LabelMix {
  label: string;
  /** `planned` is absent where there is no plan. */
  values: { value: string; rows: number; planned?: number }[];
}

/** Rows by label and value. `accepted` is a run's own count, for a label that its rows do not carry. */
export type Plan = Record<string, Record<string, { planned: number; accepted?: number }>>;

const MAX_LABELS = 100;
const MAX_VALUES = 1000;
const MAX_VALUE_CHARS = 300;

/** With more values than this, an unplanned label is a name or a measurement. */
const MAX_SHOWN_VALUES = 20;
export const MISSING = "(none)";
export const OTHERS = "(others)";

/** A label's value as text, if it is one value. */
export function labelText(value: unknown): string | undefined {
  if (value === undefined || value === "" || typeof value === "object") return undefined;
  const text = String(value);
  return text.length > MAX_VALUE_CHARS ? `${text.slice(0, MAX_VALUE_CHARS)}…` : text;
}

export function planOfRun({ buckets, axes }: Manifest): Plan {
  return { bucket: buckets, ...axes };
}

/** What the flavor would plan for so many rows. */
export function planOfFlavor(mix: Mix, rows: number): Plan {
  const buckets = bucketSizes(mix, rows);
  const { cells } = countPlan([{ quotas: quotasFor(mix, [], buckets) }]);
  const plan: Plan = { bucket: {} };
  for (const [name, planned] of Object.entries(buckets)) plan.bucket = { ...plan.bucket, [name]: { planned } };
  for (const [axis, values] of Object.entries(cells)) {
    plan[axis] = Object.fromEntries(
      Object.entries(values).map(([value, byBucket]) => [value, { planned: sum(Object.values(byBucket)) }]),
    );
  }
  return plan;
}

export class LabelCounts {
  private readonly counts = new Map<string, Map<string, number>>();
  private rows = 0;

  add(labels: Labels): void {
    this.rows++;
    for (const label in labels) {
      const text = labelText(labels[label]);
      if (text === undefined || (this.counts.size >= MAX_LABELS && !this.counts.has(label))) continue;
      const values = entryOf(this.counts, label, () => new Map());
      const value = values.size < MAX_VALUES || values.has(text) ? text : OTHERS;
      addTo(values, value);
    }
  }

  get labels(): string[] {
    return [...this.counts.keys()];
  }

  /** Each planned label, `main`, and without a plan the labels that sort the rows into a few groups. */
  mix(main: string, plan: Plan | undefined): LabelMix[] {
    const groups = [...this.counts].filter(
      ([, { size }]) => size > 1 && size <= Math.min(MAX_SHOWN_VALUES, this.rows / 2),
    );
    const others = plan ? Object.keys(plan) : groups.map(([label]) => label);
    return [...new Set([main, ...others])]
      .map((label) => this.mixOf(label, plan?.[label]))
      .filter(({ values }) => values.length > 1);
  }

  private mixOf(label: string, plan: Plan[string] | undefined): LabelMix {
    const planned = new Map(Object.entries(plan ?? {}));
    const recorded = [...planned].map(([value, { accepted = 0 }]) => [value, accepted] as const);
    const counts = new Map(this.counts.get(label) ?? recorded);
    const unlabelled = this.rows - sum(counts.values());
    if (unlabelled > 0) counts.set(MISSING, unlabelled);
    const found = [...counts].sort(([, a], [, b]) => b - a).map(([value]) => value);
    const values = [...new Set([...planned.keys(), ...found])].map((value) => ({
      value,
      rows: counts.get(value) ?? 0,
      planned: plan && (planned.get(value)?.planned ?? 0),
    }));
    return { label, values };
  }
}
