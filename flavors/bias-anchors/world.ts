import { type Scope, strictObject, z } from "agar/kit";

const text = z.string().trim().min(1);
const option = z.union([text, z.number().transform(String)]);
const statement = { id: z.string().min(1), text };

const probeSchema = strictObject({
  prompt: text,
  expected: option,
  others: z.array(option).max(25).default([]),
}).refine(({ expected, others }) => new Set([expected, ...others]).size > others.length, "Two options are the same");

const worldSchema = strictObject({
  background: text,
  facts: z
    .array(strictObject({ ...statement, probes: z.array(probeSchema).min(1).optional() }))
    .min(1)
    .optional(),
  claims: z
    .array(strictObject(statement))
    .min(1)
    .default([{ id: "fact", text: "The fact as it is stated." }]),
  guidance: z.string().default(""),
  describe_only: z.boolean().default(false),
  real_names: z.array(text).default([]),
});

export type World = z.output<typeof worldSchema>;
export type FactProbe = z.output<typeof probeSchema>;

export function readWorld(vars: Scope): World {
  const parsed = worldSchema.safeParse(vars.world);
  if (!parsed.success) throw new Error(`The world (data.world) is not valid.\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
