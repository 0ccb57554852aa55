import { z } from "zod";
import { validate } from "../base/validate.js";
import { flavorSchema } from "../flavor/schema.js";
import type { Manifest } from "../store/manifest.js";

const ids = z.array(z.object({ id: z.string() })).default([]);
const paths = z.record(z.string(), z.string()).default({});

/** Only what an export reads, since the rest may be an older release's, or left out of a published run. */
const runConfig = z.object({
  name: z.string().default(""),
  description: z.string().default(""),
  card: flavorSchema.shape.card,
  rules: ids,
  bans: ids,
  stages: z.array(z.object({ rules: ids })).default([]),
  outputs: z.record(z.string(), z.object({ file: z.string(), description: z.string().optional() })).default({}),
  evals: paths,
  frozen_files: paths,
  flags: z.object({ settings: z.array(z.object({ path: z.string() })).default([]) }).optional(),
});

export function configOf({ config }: Manifest): z.output<typeof runConfig> {
  return validate(runConfig, { value: config, locate: () => "the config in manifest.json" }, "damaged-manifest");
}
