import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { z } from "zod";
import { AgarError } from "../base/errors.js";
import { type Locate, strictObject, validate } from "../base/validate.js";
import { readYaml } from "../base/yaml-file.js";
import { selectorSchema } from "../record/selector.js";
import { REASONING_MODES } from "../render/renderer.js";
import { FORMATS } from "./formats.js";
import { TRAINER_NAMES } from "./trainers/trainers.js";

export const UNITS = ["rows", "tokens", "supervised_tokens"] as const;
export type Unit = (typeof UNITS)[number];

const AS_IN_EXPORT = "As in `agar export`.";

const sourceSchema = strictObject({
  corpus: z.string().min(1),
  share: z.preprocess(
    (share: number | string) => (/^[\d.]+ ?%$/.test(`${share}`) ? Number.parseFloat(`${share}`) : share),
    z.number().positive(),
  ),
  whole: z
    .boolean()
    .optional()
    .describe("In place of `total`: uses every row of this source, and sizes the others to it."),
  output: z.string().optional(),
  field: z.string().optional(),
  where: selectorSchema.optional(),
});

export const planSchema = strictObject({
  unit: z.enum(UNITS),
  total: z.int().positive().optional().describe("The mix's size, in `unit`."),
  match: z
    .string()
    .optional()
    .describe(
      "In place of `total`: another mix's manifest, whose total this one takes. The tokenizer and template must be the same.",
    ),
  seed: z.int().nonnegative().default(0),
  format: z.enum(FORMATS).optional().describe("Default: `tokens` with a tokenizer, and otherwise `messages`."),
  trainer: z.enum(TRAINER_NAMES).optional(),
  per_reply: z.boolean().optional().describe(AS_IN_EXPORT),
  tokenizer: z.string().optional().describe(AS_IN_EXPORT),
  chat_template: z.string().optional().describe(AS_IN_EXPORT),
  template_variables: z.record(z.string(), z.unknown()).optional().describe(AS_IN_EXPORT),
  reasoning: z.enum(REASONING_MODES).optional(),
  max_seq_len: z.int().positive().optional().describe(AS_IN_EXPORT),
  sources: z
    .record(z.string(), sourceSchema)
    .refine((all) => Object.keys(all).length > 0, "Give at least one source")
    .describe(
      "By name. Paths start at the mix file. Each is read and tokenised whole, so name one shard of a very large one.",
    ),
});

/** The contents of a mix file. */
export type MixPlan = z.input<typeof planSchema>;

export interface LoadedPlan {
  plan: z.output<typeof planSchema>;
  locate: Locate;
  /** Where a path in the plan leads: they are relative to the mix file. */
  near: (path: string) => string;
}

export function loadPlan(given: string | MixPlan): LoadedPlan {
  const file = typeof given === "string" ? readYaml(given) : { value: given, locate: () => "mix" };
  const plan = validate(planSchema, file, "invalid-mix");
  const wholes = Object.values(plan.sources).filter(({ whole }) => whole);
  if (wholes.length + Number(plan.total !== undefined) + Number(plan.match !== undefined) !== 1) {
    throw new AgarError("invalid-mix", {
      at: file.locate(["total"]),
      problem: "A mix needs exactly one thing to set its size.",
      fix: 'Give "total: N", or "match: OTHER.manifest.json", or "whole: true" on one source.',
    });
  }
  const folder = typeof given === "string" ? dirname(given) : ".";
  const near = (path: string): string => (isAbsolute(path) || path.startsWith("hf://") ? path : join(folder, path));
  if (plan.tokenizer && existsSync(near(plan.tokenizer))) plan.tokenizer = near(plan.tokenizer);
  return { plan, locate: file.locate, near };
}
