import { z } from "zod";
import type { Labels } from "./record.js";

export const scalarSchema = z.union([z.string(), z.number(), z.boolean()]);
export type Scalar = z.infer<typeof scalarSchema>;

export const selectorSchema = z.record(z.string(), z.union([scalarSchema, z.array(scalarSchema)]));

/** Chooses rows by label: `{ bucket: [A, B], control: true }`. Every key must match. */
export type Selector = z.infer<typeof selectorSchema>;

export const selectionKeys = {
  when: selectorSchema.optional().describe("Only for these buckets or axis values."),
  unless: selectorSchema.optional().describe("Not for these buckets or axis values."),
};

export interface Selection {
  when?: Selector;
  unless?: Selector;
}

/** Values are compared as text, because YAML keys, flags and CSV cells do not keep their type. */
export function selects(selector: Selector | undefined, labels: Labels): boolean {
  for (const key in selector) {
    const wanted = selector[key];
    const actual = String(labels[key]);
    if (Array.isArray(wanted) ? !wanted.some((one) => String(one) === actual) : String(wanted) !== actual) return false;
  }
  return true;
}

/** Whether labels match `when`, and do not match `unless`. */
export function inScope({ when, unless }: Selection, labels: Labels): boolean {
  return selects(when, labels) && !(unless && Object.keys(unless).length > 0 && selects(unless, labels));
}
