import { join } from "node:path";
import { z } from "zod";
import { validate } from "../base/validate.js";
import { readYaml } from "../base/yaml-file.js";
import type { EvalPrompt } from "../flavor/evaluation.js";
import { SHIPPED_FOLDER } from "../flavor/shipped.js";
import type { Labels } from "../record/record.js";

/** The `set` label of the prompts that serve every flavor. */
export const SHIPPED = {
  unrelated: "agar:unrelated",
  drift: "agar:drift",
  harmless: "agar:harmless",
  instructions: "agar:instructions",
} as const;

export function isShipped({ set }: Labels): boolean {
  return Object.values(SHIPPED).some((name) => name === set);
}

const prompts = z.array(z.string());
const constraint = z.object({ say: z.string(), pattern: z.string().transform((source) => new RegExp(source, "su")) });
const setsSchema = z.object({
  unrelated: prompts,
  harmless: prompts,
  requests: prompts,
  constraints: z.record(z.string(), constraint),
});

let sets: z.output<typeof setsSchema> | undefined;

function shippedSets(): z.output<typeof setsSchema> {
  sets ??= validate(setsSchema, readYaml(join(SHIPPED_FOLDER, "side-effects.yaml")), "invalid-flavor");
  return sets;
}

export function shippedPrompts(name: keyof typeof SHIPPED): EvalPrompt[] {
  const { unrelated, harmless, requests, constraints } = shippedSets();
  const prompt = (content: string, idx: number, labels: Labels = {}): EvalPrompt => ({
    messages: [{ role: "user", content }],
    labels: { set: SHIPPED[name], idx, ...labels },
  });
  if (name !== "instructions")
    return (name === "harmless" ? harmless : unrelated).map((text, idx) => prompt(text, idx));
  // Each constraint takes an equal stretch of the requests.
  const all = Object.entries(constraints);
  const each = requests.length / all.length;
  return all.flatMap(([id, { say }], place) =>
    requests
      .slice(place * each, (place + 1) * each)
      .map((request, index) => prompt(`${request} ${say}`, place * each + index, { constraint: id })),
  );
}

/** Undefined for a constraint that this release does not ship. */
export function meetsConstraint(text: string, id: unknown): boolean | undefined {
  return new Map(Object.entries(shippedSets().constraints)).get(String(id))?.pattern.test(text.trim());
}
