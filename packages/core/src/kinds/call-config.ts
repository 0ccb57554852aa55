import { z } from "zod";
import { strictObject } from "../base/validate.js";

export const identifier = z.string().regex(/^[a-z][a-z0-9_]*$/i, "Use letters, digits and _, starting with a letter");
export const anyMap = z.record(z.string(), z.unknown());

const promptSchema = z
  .union([z.string(), strictObject({ by: z.string(), cases: z.record(z.string(), z.string()) })])
  .describe(
    "A template, the path of a file that holds one, or under `cases` one of those for each value of the axis `by`.",
  );

/** The keys of one model call. */
export const callKeys = {
  model: z.string().describe("A role from `models`, or `base`."),
  system: promptSchema.optional().describe("The system prompt, given as `prompt` is."),
  messages: z
    .array(strictObject({ role: z.enum(["system", "user", "assistant"]), content: promptSchema }))
    .optional()
    .describe("Turns of a conversation, sent after `system` and before `prompt`."),
  prompt: promptSchema.optional(),
  max_tokens: z.int().min(1).default(2000).describe("The longest reply, thinking included."),
  temperature: z
    .number()
    .min(0)
    .max(2)
    .optional()
    .describe("Default: the model's own. It is left out for a model that refuses it."),
  top_p: z.number().gt(0).max(1).optional().describe("As for `temperature`."),
  reasoning: z
    .boolean()
    .default(false)
    .describe(
      "The model's own thinking, as `NAME_reasoning`. If a template reads that outside `{% if %}`, a reply without any is rejected.",
    ),
};

/** The keys that say how a faulty reply is asked for again. */
export const retryKeys = {
  attempts: z.int().min(1).max(20).default(3).describe("Tries before the candidate is rejected."),
  retry: z
    .enum(["feedback", "resample"])
    .optional()
    .describe(
      "Whether a retry shows the writer its reply and the finding. Default: feedback, but resample for the base model.",
    ),
};

export const jsonKey = anyMap
  .optional()
  .describe("A JSON Schema for the reply, or a map of field names to descriptions. Agar adds it to the prompt.");

export type PromptConfig = z.output<typeof promptSchema>;
export type CallConfig = z.output<z.ZodObject<typeof callKeys>>;
export type RetryConfig = z.output<z.ZodObject<typeof retryKeys>>;
