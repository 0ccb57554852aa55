import { z } from "zod";
import { redact } from "../base/secrets.js";
import { strictObject } from "../base/validate.js";
import { resolveAlias } from "./default-models.js";
import { bodySchema, headersSchema } from "./extras.js";

// A config is frozen into the run folder, so nothing in it may be a secret, and no message here quotes a value.
const holdsNoKey = (text: string): boolean => redact(text, {}) === text;

const name = z.string().min(1).refine(holdsNoKey, "A model's name cannot hold a key: put it in a variable");

const url = z
  .url({ protocol: /^https?$/, error: "Give a URL that starts with http:// or https://" })
  .refine(
    (text) => !/[?#]/.test(text) && holdsNoKey(text),
    "Take the credentials and the query out of this URL, and name the key's variable in api_key_env",
  );

const dollars = z.number().min(0);

export const priceSchema = strictObject({
  input: dollars,
  output: dollars,
  cache_read: dollars.optional(),
  cache_write: dollars.optional(),
});

const effortSchema = z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]);

export type Effort = z.output<typeof effortSchema>;

const fullSchema = strictObject({
  name: name.describe("PROVIDER/MODEL, or PROVIDER/strong or PROVIDER/cheap for a default model."),
  effort: effortSchema
    .optional()
    .describe("How hard the model thinks, in every call. Give `none` for an Azure deployment with a name of your own."),
  tier: z.literal("flex").optional().describe("`flex`, on OpenAI and OpenRouter: slower calls at the batch price."),
  headers: headersSchema.optional().describe(`Further HTTP headers. Write a secret as \${VARIABLE}.`),
  body: bodySchema
    .optional()
    .describe(
      "Further fields of each request. null leaves one of Agar's out. If one changes the price, give `price` too.",
    ),
  urls: z
    .array(url)
    .min(1)
    .optional()
    .describe("Servers that share the calls. The least busy gets each, and one that fails is rested."),
  api_key_env: z
    .string()
    .regex(/^[A-Z_][A-Z0-9_]*$/, "Give the name of a variable, in capitals, and not the key itself")
    .optional()
    .describe("The variable that holds the key."),
  hosts: z.array(z.string().min(1)).min(1).optional().describe("The only hosts that OpenRouter may use, in order."),
  price: priceSchema.optional().describe("Dollars per million tokens, in place of the list price."),
  requests_per_minute: z
    .number()
    .positive()
    .optional()
    .describe("A limit to keep under. Default: Agar learns the service's."),
  tokens_per_minute: z
    .number()
    .positive()
    .optional()
    .describe("The same. A call counts as its prompt and its `max_tokens`."),
  concurrency: z.int().min(1).optional().describe("Calls in flight."),
});

export type ModelConfig = z.output<typeof fullSchema>;
export type ModelConfigInput = string | ModelConfig;

/** The settings of a model that shape its replies, and so belong in a call's key. */
export function variantOf({ effort, body }: ModelConfig): string | undefined {
  return effort || body ? JSON.stringify([effort, body]) : undefined;
}

/** One model in a flavor: its name alone, or an object. The output is always the object, and parses again. */
export const modelConfigSchema: z.ZodType<ModelConfig, ModelConfigInput> = z
  .union([name, fullSchema], "Give a name such as openai/cheap, or an object with a name")
  .transform((config) => (typeof config === "string" ? { name: config } : config))
  .transform((config) => ({ ...config, name: resolveAlias(config.name) }));
