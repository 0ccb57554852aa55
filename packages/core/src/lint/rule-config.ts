import { z } from "zod";
import { strictObject } from "../base/validate.js";
import { FIELD_KINDS } from "../record/record.js";
import type { Scalar } from "../record/selector.js";
import { selectorSchema } from "../record/selector.js";
import { judgeConfigSchema } from "./judge-config.js";

function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> {
  return z.union([item, z.array(item).min(1)], { error: "Give one value, or a list of them" });
}

/** YAML reads a bare 911 as a number. */
export const phraseSchema = z.union([
  z.string().regex(/^\s*[^\s\p{Cc}][\s\P{Cc}]*$/u, "Give some text, with no control codes"),
  z.int(),
]);

const kind = z.enum(FIELD_KINDS);
const phrases = oneOrMore(phraseSchema);
const patterns = oneOrMore(z.string().min(1));
const limit = z.int().min(0).optional();

const exampleSchema = z.union([
  z.string(),
  strictObject({ text: z.string(), labels: z.record(z.string(), z.unknown()).optional(), in: kind.optional() }),
]);

export const ruleConfigSchema = strictObject({
  id: z
    .string()
    .regex(/^[^\s,]+$/, "Use one word, such as no-colour")
    .describe("Its name. With nothing else to check, it means the built-in of that name."),
  in: z
    .union([kind, z.array(kind).min(1)], { error: `Use one of ${FIELD_KINDS.join(", ")}, or a list of them` })
    .optional()
    .describe(`The kinds of field that the rule reads: ${FIELD_KINDS.join(", ")}. Default: all.`),
  when: selectorSchema.optional().describe("Only rows with these labels."),
  unless: selectorSchema.optional().describe("Not rows with these labels."),
  message: z.string().optional().describe("What a finding says. A retry shows it to the writer."),
  ban: phrases.optional().describe("Phrases that must not appear."),
  ban_patterns: patterns
    .optional()
    .describe("JavaScript regular expressions that must not match. In YAML, put them in single quotes."),
  allow: phrases.optional().describe("A hit inside one of these phrases does not count."),
  allow_patterns: patterns.optional().describe("The same, as regular expressions."),
  require: phrases.optional().describe("Phrases that must appear in the rule's fields."),
  require_patterns: patterns.optional().describe("The same, as regular expressions."),
  match: z.enum(["any", "all"]).optional().describe("How many of the required must appear. Default: any."),
  whole_words: z.boolean().optional().describe("For phrases and patterns alike. Default: true."),
  case_sensitive: z.boolean().optional().describe("Default: false."),
  length: strictObject({ min_chars: limit, max_chars: limit, min_words: limit, max_words: limit })
    .optional()
    .describe("Limits on each field."),
  use: z.string().optional().describe("A built-in check, or one from the flavor's module."),
  options: z.record(z.string(), z.unknown()).optional().describe("For that check."),
  against: oneOrMore(z.string().min(1)).optional().describe("The eval sets that no row may resemble."),
  judge: judgeConfigSchema.optional().describe("Asks a model. It needs a flavor."),
  valid: z
    .array(exampleSchema)
    .optional()
    .describe("Examples that must pass, tried at load unless the rule judges, embeds or compares rows."),
  invalid: z.array(exampleSchema).optional().describe("Examples that must fail."),
});

export type RuleConfig = z.infer<typeof ruleConfigSchema>;

/** The values of a key that takes one or a list. */
export function listOf(value: Scalar | readonly Scalar[] | undefined): string[] {
  return [value ?? []].flat().map(String);
}

/** The keys of a row's metadata that judges write. */
export function savedKeys({ rules, bans, graders }: Record<"rules" | "bans" | "graders", RuleConfig[]>): string[] {
  return [...rules, ...bans, ...graders].flatMap(({ judge }) => judge?.save_as ?? []);
}
