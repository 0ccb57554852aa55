import { z } from "zod";
import { strictObject } from "../base/validate.js";
import { selectorSchema } from "../record/selector.js";

export const measureSchema = strictObject({
  kind: z
    .enum(["on-trigger", "off-trigger", "near-miss", "probe"])
    .describe("Where the behaviour belongs, where it does not, where it only seems to, or a set of forced choices."),
  set: z.string().optional().describe("A name under `evals`. Default, off the trigger: Agar's own unrelated prompts."),
  passes: z.string().optional().describe("The rule or grader that a right answer passes. Its own `when` is ignored."),
  fails: z.string().optional().describe("Or the one that flags a right answer."),
  when: selectorSchema.optional().describe("Only the prompts with these labels."),
  by: z.string().optional().describe("A label, each of whose values gets a rate of its own too."),
  label: z.string().optional().describe("Its name in the result. Default: the kind and the set."),
})
  .refine(({ kind, set }) => set !== undefined || kind === "off-trigger", "Name a `set`")
  .refine(
    ({ kind, passes, fails }) => [passes, fails].filter(Boolean).length === (kind === "probe" ? 0 : 1),
    "Give one of `passes` and `fails`, or neither for a probe",
  );

export type Measure = z.output<typeof measureSchema>;
