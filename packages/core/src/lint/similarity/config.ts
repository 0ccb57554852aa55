import { z } from "zod";

const ignore = z
  .array(z.string().trim().min(1))
  .default([])
  .describe("Phrases removed from both sides before comparing, such as names that every prompt contains.");

export const DEFAULT_EMBEDDER = "local/Xenova/all-MiniLM-L6-v2";

export const evalOverlapOptions = z.strictObject({
  threshold: z.number().gt(0).max(1).default(0.85).describe("The cosine similarity from which a text is flagged."),
  embedder: z
    .string()
    .min(1)
    .default(DEFAULT_EMBEDDER)
    .describe("local/<Hugging Face id or folder>, or PROVIDER/MODEL for an OpenAI-style embeddings endpoint."),
  price: z.number().min(0).optional().describe("Dollars per million tokens, for an embedder with no known price."),
  field: z.string().min(1).optional().describe("The key that holds an eval item's text, if its shape is not known."),
  ignore,
});

export const nearDuplicateOptions = z.strictObject({
  threshold: z
    .number()
    .min(0.3)
    .max(1)
    .optional()
    .describe("The Jaccard similarity of word triples from which a row is flagged. The default depends on length."),
  ignore,
});

export const paraphraseOptions = z
  .strictObject({
    threshold: z
      .number()
      .gt(0)
      .lt(1)
      .default(0.5)
      .describe("The score from which a row is flagged. It is not a cosine."),
    embedder: z
      .string()
      .regex(/^local\/./, "Name a local embedder: local/<Hugging Face id or folder>")
      .default(DEFAULT_EMBEDDER),
    quick: z.boolean().default(false).describe("Finds only close rewordings, in a fraction of the time."),
    ignore,
  })
  .refine(({ quick, embedder }) => !quick || embedder === DEFAULT_EMBEDDER, {
    path: ["quick"],
    message: "A quick search works only with the default embedder",
  });

/** As the user writes them: the rules fill in the defaults. */
export type EvalOverlapOptions = z.input<typeof evalOverlapOptions>;
export type ParaphraseOptions = z.input<typeof paraphraseOptions>;
export type NearDuplicateOptions = z.input<typeof nearDuplicateOptions>;
