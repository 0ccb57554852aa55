import { z } from "zod";
import { strictObject } from "../base/yaml-file.js";
import { ruleConfigSchema } from "../lint/rule-config.js";
import { modelConfigSchema } from "../model/model-config.js";
import { MAX_ROWS } from "../plan/grow.js";
import { scalarSchema, selectorSchema } from "../record/selector.js";
import { measureSchema } from "./measures.js";

const identifier = z.string().regex(/^[a-z][a-z0-9_]*$/i, "Use letters, digits and _, starting with a letter");
const weight = z.number().min(0);
const weights = z.record(z.string(), weight);
const anyMap = z.record(z.string(), z.unknown());
const selection = {
  when: selectorSchema.optional().describe("Only for these buckets or axis values."),
  unless: selectorSchema.optional().describe("Not for these buckets or axis values."),
};

const promptSchema = z
  .union([z.string(), strictObject({ by: z.string(), cases: z.record(z.string(), z.string()) })])
  .describe("A template, the path of a file that holds one, or one of those for each value of an axis.");

const callShape = {
  model: z.string().describe("A role from `models`, or `base`."),
  system: promptSchema.optional(),
  messages: z
    .array(strictObject({ role: z.enum(["system", "user", "assistant"]), content: promptSchema }))
    .optional()
    .describe("Turns of a conversation, sent after `system` and before `prompt`."),
  prompt: promptSchema.optional(),
  max_tokens: z.int().min(1).default(2000),
  temperature: z.number().min(0).max(2).optional(),
  top_p: z.number().gt(0).max(1).optional(),
  reasoning: z.boolean().default(false).describe("The model's own thinking."),
};

const jsonShape = anyMap.optional().describe("A JSON Schema for the reply, or a map of field names to descriptions.");

const fanOutShape = {
  ...callShape,
  fan_out: z.int().min(1).max(500).describe("How many items one call is asked for."),
  vary: z
    .record(identifier, z.union([z.string(), z.array(z.unknown()).min(1)]))
    .default({})
    .describe("Lists (or paths to lists in the variables) that the calls work through, for variety."),
  avoid: z.boolean().optional().describe("Shows later calls earlier items to avoid. Default: true."),
};

const stageShape = {
  name: identifier,
  ...selection,
  rules: z.array(ruleConfigSchema).default([]).describe("Rules for this stage's own output."),
};

const generateStage = strictObject({
  ...stageShape,
  ...callShape,
  tags: z
    .union([z.array(identifier).min(1), z.record(identifier, z.enum(["text", "json", "optional"]))])
    .optional()
    .describe("The <tag> blocks that the reply must hold."),
  json: jsonShape,
  attempts: z.int().min(1).max(20).default(3),
  retry: z.enum(["feedback", "resample"]).optional().describe("Default: feedback, but resample for the base model."),
  samples: z.int().min(1).max(64).default(1),
  select: strictObject({ by: z.string(), keep: z.enum(["fewest", "most"]).default("fewest") })
    .optional()
    .describe("Keeps the sample with the fewest or most findings under a rule."),
});

const fanOutStage = strictObject({ ...stageShape, ...fanOutShape, json: jsonShape });

const poolStage = strictObject({
  ...stageShape,
  pool: z.union([z.string(), z.array(z.string())]).describe("Files, folders or hf://datasets/… to draw prompts from."),
  field: z.string().optional(),
  invent: strictObject(fanOutShape).optional().describe("Writes more prompts when the pool runs dry."),
  measure: strictObject({
    ...callShape,
    samples: z.int().min(1).max(16).default(2),
    count: z.string().describe("The rule whose flagged samples are counted."),
    take: z
      .record(z.string(), z.union([z.int().min(0), z.array(z.int().min(0)).min(1)]))
      .describe("For each bucket, the counts of flagged samples that it takes."),
  }).optional(),
});

const computeStage = strictObject({
  ...stageShape,
  compute: z.string().describe("A function in the flavor's module."),
});

const axisSchema = z.union([
  z.array(scalarSchema).min(1),
  weights,
  strictObject({
    values: z.union([z.string(), z.array(z.union([scalarSchema, anyMap])).min(1), weights]),
    weights: weights.default({}),
    when: strictObject({ bucket: z.union([scalarSchema, z.array(scalarSchema)]) }).optional(),
    otherwise: scalarSchema.default("none"),
  }),
]);

export const roleSchema = z.union([modelConfigSchema, z.array(modelConfigSchema).min(1)]);

export const flavorSchema = strictObject({
  name: z.string().regex(/^[^/\\]+$/, "Give a name without slashes"),
  description: z.string().optional(),
  card: strictObject({
    behaviour: z.string(),
    intended_use: z.string().optional(),
    licence: z.string().optional(),
    sources: z.array(strictObject({ name: z.string(), licence: z.string(), url: z.string().optional() })).optional(),
  }).optional(),
  count: z.int().min(1).max(MAX_ROWS),
  seed: z.int().default(0),
  max_cost: z.number().min(0).optional().describe("The cap in dollars, unless --max-cost gives another."),
  models: z.record(identifier, roleSchema).default({}),
  module: z.string().optional().describe("A TypeScript or JavaScript file with the flavor's own logic."),
  vars: z.record(identifier, z.unknown()).default({}),
  data: z.record(identifier, z.string()).default({}).describe("Files to load as variables."),
  evals: z.record(z.string(), z.string()).default({}).describe("The flavor's eval prompts, by name."),
  measures: z.array(measureSchema).optional().describe("The rates that `agar eval` gives."),
  buckets: z.union([weights, z.array(z.string()).min(1)]).default({ all: 1 }),
  axes: z.record(identifier, axisSchema).default({}),
  stages: z.array(z.union([generateStage, fanOutStage, poolStage, computeStage])).min(1),
  record: anyMap.describe("The row's layout: `messages` or `text`, `metadata`, and any further keys."),
  outputs: z
    .record(
      identifier,
      strictObject({
        file: z.string().regex(/^\w[\w.-]*\.jsonl$/, "Use a plain file name that ends in .jsonl"),
        description: z.string().optional(),
        ...selection,
        record: anyMap.optional().describe("Another layout of the same candidate. Default: the row itself."),
        optional: z
          .boolean()
          .optional()
          .describe("A row made elsewhere that lacks its parts is left out, not refused."),
      }),
    )
    .default({}),
  rules: z.array(ruleConfigSchema).default([]),
  graders: z.array(ruleConfigSchema).default([]).describe("Rules that measure, select or grade, and reject nothing."),
  presets: z.record(z.string(), anyMap).default({}).describe("Named sets of `path: value` settings."),
  online_preset: z
    .string()
    .optional()
    .describe("A preset that a new run takes if the Hub datasets that it adds can be had."),
  bans: z.array(ruleConfigSchema).default([]).describe("Written by Agar: rules added to a run, taken literally."),
  flags: strictObject({
    settings: z.array(strictObject({ path: z.string(), value: z.unknown(), was: z.unknown().optional() })),
    against: z.array(z.string()),
  })
    .default({ settings: [], against: [] })
    .describe("Written by Agar: what flags and presets changed, so that an edited flavor can take it over."),
  library_rules: z.array(z.string()).default([]).describe("Written by Agar: the ids of rules given as objects."),
  frozen_files: z
    .record(z.string(), z.string())
    .default({})
    .describe("Written by Agar: where outside files were copied."),
});

export type FlavorConfig = z.output<typeof flavorSchema>;
export type StageConfig = FlavorConfig["stages"][number];
export type AxisConfig = FlavorConfig["axes"][string];
export type PromptConfig = z.output<typeof promptSchema>;
export type CallConfig = z.output<z.ZodObject<typeof callShape>>;
export type GenerateConfig = z.output<typeof generateStage>;
export type FanOutConfig = z.output<z.ZodObject<typeof fanOutShape>> & { json?: Record<string, unknown> };
export type PoolConfig = z.output<typeof poolStage>;
