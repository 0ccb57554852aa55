import { z } from "zod";
import { sum } from "../base/tally.js";
import { strictObject } from "../base/validate.js";
import { anyMap, identifier } from "../kinds/call-config.js";
import type { Scope } from "../prompt/template.js";
import type { Labels } from "../record/record.js";

export const phaseSchema = strictObject({
  name: identifier.describe("For --phases, and for --set training.NAME.trl.KEY."),
  method: z.enum(["sft", "dpo", "grpo"]).default("sft"),
  corpus: identifier
    .optional()
    .describe("Another corpus, which --with names, and which is used whole at every dose. Default: the run."),
  output: z.string().optional().describe("One of that run's outputs, in place of its dataset."),
  beside: z
    .record(identifier, z.number().positive())
    .refine((shares) => sum(Object.values(shares)) < 100, "These percentages must leave room for the run's own rows")
    .default({})
    .describe("Other corpora to mix in, each with its percentage of the supervised tokens."),
  control: strictObject({ output: z.string().optional(), set: anyMap.optional() })
    .optional()
    .describe("What the control trains on: another output, or the rewards under other settings."),
  batch: z.int().min(1).optional().describe("Rows in one step, over all devices. For GRPO, answers."),
  trl: anyMap.default({}).describe("TRL's own settings."),
});

export const trainingSchema = z
  .array(phaseSchema)
  .min(1)
  .refine((phases) => new Set(phases.map(({ name }) => name)).size === phases.length, "Two phases have one name");

export type PhaseConfig = z.output<typeof phaseSchema>;
export type Method = PhaseConfig["method"];

/** `reward` is trained on, and the other figures are logged. */
export type Score = { reward: number } & Record<string, number>;

/** Called once for each training. The function that it returns scores one row's answers, and may keep state. */
export type Rewards = (vars: Scope) => (answers: string[], labels: Labels) => Score[] | Promise<Score[]>;
