import { z } from "zod";
import { strictObject } from "../base/validate.js";
import { KINDS, kindOf } from "../kinds/all.js";
import { anyMap, identifier } from "../kinds/call-config.js";
import { stageKeys } from "../kinds/kind.js";
import { ruleConfigSchema } from "../lint/rule-config.js";
import { modelConfigSchema } from "../model/model-config.js";
import { MAX_ROWS } from "../plan/grow.js";
import { scalarSchema, selectionKeys } from "../record/selector.js";
import { isRow } from "../record/values.js";
import { measureSchema } from "./measures.js";
import { trainingSchema } from "./training.js";

const weight = z.number().min(0);
const weights = z.record(z.string(), weight);

/** Its other keys are checked by its kind, once the module is loaded. */
const ownStage = z.looseObject({ ...stageKeys, kind: z.string().describe("One of the module's `kinds`.") });
const stageSchema = z.union([...Object.values(KINDS).map(({ schema }) => schema), ownStage]);

const axisSchema = z.union([
  z.array(scalarSchema).min(1),
  weights,
  strictObject({
    values: z
      .union([z.string(), z.array(z.union([scalarSchema, anyMap])).min(1), weights])
      .describe(
        "A list, a map of weights, or the path of a list in the variables. A value may be an object with an `id`, which the row's metadata holds.",
      ),
    weights: weights.default({}).describe("By value. The others keep their own `weight`, or 1."),
    when: strictObject({ bucket: z.union([scalarSchema, z.array(scalarSchema)]) })
      .optional()
      .describe("The buckets in which the axis varies."),
    otherwise: scalarSchema.default("none").describe("Its value in the other buckets."),
  }),
]);

export const roleSchema = z.union([modelConfigSchema, z.array(modelConfigSchema).min(1)]);

export const flavorSchema = strictObject({
  extends: z.string().optional().describe("The flavor that this one changes: a shipped name, a folder or a file."),
  remove: z.array(z.string()).optional().describe("What to take out of that flavor, such as rules.no-meta."),
  name: z
    .string()
    .regex(/^[^/\\]+$/, "Give a name without slashes")
    .describe("What `agar flavors` shows."),
  description: z.string().optional().describe("One line on what it teaches."),
  card: strictObject({
    behaviour: z.string(),
    intended_use: z.string().optional(),
    licence: z.string().optional(),
    sources: z.array(strictObject({ name: z.string(), licence: z.string(), url: z.string().optional() })).optional(),
  })
    .optional()
    .describe("For the dataset card. Each source has a `name`, a `licence` and a `url`."),
  count: z
    .union([z.int().min(1).max(MAX_ROWS), z.literal("all")], {
      error: `Give a whole number from 1 to ${MAX_ROWS}, or all`,
    })
    .optional()
    .describe("Rows to plan, or `all` for one from each input row. Default: those that give the dose."),
  dose: strictObject({
    tokens: z.number().min(1).describe("The tokens that each value of `per` is to get."),
    per: z.string().describe("An axis."),
    words: z.string().describe("The axis that holds a row's length in words."),
  })
    .optional()
    .describe("Sets the count in tokens, at 1.25 to a word."),
  seed: z.int().default(0).describe("Fixes the plan, and not the text."),
  max_cost: z.number().min(0).optional().describe("The cap in dollars, unless --max-cost gives another."),
  models: z
    .record(identifier, roleSchema)
    .default({})
    .describe("A model for each role. A list shares the role evenly, as the axis `ROLE_index`."),
  module: z.string().optional().describe("A TypeScript or JavaScript file with the flavor's own logic."),
  vars: z.record(identifier, z.unknown()).default({}).describe("Template variables."),
  data: z
    .record(identifier, z.string())
    .default({})
    .describe(
      "Files to load as variables. YAML and JSON give their value, `.txt` its lines, and `.md` its `text` and `sections`, each with an `id`, `title` and `text`.",
    ),
  evals: z.record(z.string(), z.string()).default({}).describe("The flavor's eval prompts, by name."),
  measures: z.array(measureSchema).optional().describe("The rates that `agar eval` gives."),
  training: trainingSchema.optional().describe("The phases of `agar trial`, in order. Default: SFT on the rows."),
  buckets: z
    .union([weights, z.array(z.string()).min(1)])
    .default({ all: 1 })
    .describe("The shares of `count`, met by largest remainder."),
  axes: z
    .record(identifier, axisSchema)
    .default({})
    .describe("Further variables with shares: a list, a map of weights, or an object with `values`."),
  stages: z.array(stageSchema).min(1).describe("The steps that write one row."),
  record: anyMap.describe("The row's layout: `messages` or `text`, `metadata`, and any further keys."),
  outputs: z
    .record(
      identifier,
      strictObject({
        file: z.string().regex(/^\w[\w.-]*\.jsonl$/, "Use a plain file name that ends in .jsonl"),
        description: z.string().optional(),
        ...selectionKeys,
        record: anyMap
          .optional()
          .describe(
            "Another layout of the same candidate, which rules see with the label `output`. Default: the row itself.",
          ),
        optional: z
          .boolean()
          .optional()
          .describe("A row made elsewhere that lacks its parts is left out, not refused."),
      }),
    )
    .default({})
    .describe("Further files, such as a control, which are rebuilt whenever the dataset changes."),
  rules: z.array(ruleConfigSchema).default([]).describe("What every row must pass."),
  graders: z.array(ruleConfigSchema).default([]).describe("Rules that measure, select or grade, and reject nothing."),
  presets: z.record(z.string(), anyMap).default({}).describe("Named sets of `path: value` settings."),
  online_preset: z
    .string()
    .optional()
    .describe(
      "A preset that a new run takes if the Hub datasets that it adds can be had. Otherwise it warns, and does without. A dry run never takes it.",
    ),
  bans: z.array(ruleConfigSchema).default([]).describe("Written by Agar: rules added to a run, taken literally."),
  flags: strictObject({
    settings: z.array(strictObject({ path: z.string(), value: z.unknown(), was: z.unknown().optional() })),
    against: z.array(z.string()),
  })
    .default({ settings: [], against: [] })
    .describe("Written by Agar: what flags and presets changed, so that an edited flavor can take it over."),
  library_rules: z.array(z.string()).default([]).describe("Written by Agar: the ids of rules given as objects."),
  library_module: z.boolean().optional().describe("Written by Agar: the module was given as an object."),
  frozen_files: z
    .record(z.string(), z.string())
    .default({})
    .describe("Written by Agar: where outside files were copied."),
});

/** A stage is checked as the kind that its keys mark it as, so that its faults are not those of another kind. */
const stageOfItsKind = z.unknown().transform((stage, { issues }) => {
  const schema: z.ZodType<StageConfig> = !isRow(stage)
    ? stageSchema
    : "kind" in stage
      ? ownStage
      : kindOf(stage).schema;
  const { data, error } = schema.safeParse(stage);
  issues.push(...(error?.issues.map((issue) => ({ ...issue, input: undefined })) ?? []));
  return data ?? z.NEVER;
});

/** For loading: it takes what `flavorSchema` does. */
export const flavorCheck = flavorSchema.extend({ stages: z.array(stageOfItsKind).min(1) });

export type FlavorConfig = z.output<typeof flavorSchema>;
export type StageConfig = z.output<typeof stageSchema>;
export type AxisConfig = FlavorConfig["axes"][string];

/** The flavor in a journal or a manifest, which had passed the schema when it was saved. */
export function savedConfig({ config }: { config: Record<string, unknown> }): FlavorConfig {
  return config as FlavorConfig;
}

export function modelNames({ models }: FlavorConfig): Record<string, string[]> {
  return Object.fromEntries(
    Object.entries(models).map(([role, given]) => [role, [given].flat().map(({ name }) => name)]),
  );
}
