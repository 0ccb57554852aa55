import { z } from "zod";
import { AgarError } from "../base/errors.js";
import { readJson } from "../base/json-file.js";
import { FIELD_KINDS } from "../record/record.js";

const patternSchema = z.object({
  /** That of its rule. */
  id: z.string(),
  name: z.string(),
  /** Answered yes by a row that has it. */
  question: z.string(),
  /** Where it stands. */
  in: z.enum(FIELD_KINDS),
  /** Set if it was counted by these, and not by a judge. */
  phrases: z.array(z.string()).optional(),
  /** How many of the readings named it. */
  named: z.int(),
  /** Of the rows that have such a field, or of a sample of them, with a 95% interval. */
  rate: z.object({ hits: z.int(), n: z.int(), value: z.number(), low: z.number(), high: z.number() }),
  unreadable: z.int(),
  /** Drawn at random from the rows that have it. `reason` is the judge's. */
  examples: z.array(z.object({ id: z.string(), quote: z.string(), reason: z.string().optional() })),
  /** YAML for a flavor's `rules`, which rejects the rows that have it. */
  rule: z.string(),
});

const scanSchema = z.object({
  agar_scan: z.literal(1),
  /** In the corpus. */
  rows: z.int(),
  /** The samples that a model read, and their rows together. */
  readings: z.int(),
  read: z.int(),
  /** The commonest first. */
  patterns: z.array(patternSchema),
});

export type Pattern = z.infer<typeof patternSchema>;

/** What `agar scan` writes, and `agar report --patterns` reads. */
export type ScanFile = z.infer<typeof scanSchema>;

export function readScanFile(path: string): ScanFile {
  const fix = "Name the file that agar scan wrote.";
  const { data } = scanSchema.safeParse(readJson(path, "bad-scan", fix));
  if (data) return data;
  throw new AgarError("bad-scan", { at: path, problem: "This is not the result of a scan.", fix });
}
