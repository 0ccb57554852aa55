import { z } from "zod";
import { strictObject } from "../base/validate.js";
import { linesFormat, marker } from "../prompt/reply-format.js";
import { readPrompts } from "../read/read-corpus.js";
import { promptId } from "../record/prompt-id.js";
import { callKeys } from "./call-config.js";
import { compileFanOut, fanOutKeys } from "./fan-out.js";
import { defineStageKind, type StageBuilder } from "./kind.js";
import type { Measure, Stock } from "./source.js";

const measureSchema = strictObject({
  ...callKeys,
  samples: z.int().min(1).max(16).default(2).describe("Answers to each prompt."),
  count: z.string().describe("The rule whose flagged samples are counted."),
  take: z
    .record(z.string(), z.union([z.int().min(0), z.array(z.int().min(0)).min(1)]))
    .describe("For each bucket, the counts of flagged samples that it takes."),
});

function compileMeasure(config: z.output<typeof measureSchema>, name: string, build: StageBuilder): Measure {
  const count = build.grader(config.count, ["measure", "count"]);
  const take = Object.entries(config.take).map(([given, wanted]): [string, number[]] => {
    const path = ["measure", "take", given];
    const [bucket, counts] = [build.bucket(given, path), [wanted].flat()];
    if (counts.every((one) => one <= config.samples)) return [bucket, counts];
    const problem = `No prompt can have more than ${config.samples} flagged samples.`;
    throw build.invalid(path, problem, "Lower the count, or raise `samples`.");
  });
  const request = build.request(config, ["measure"], { sees: [name, `${name}_id`, `${name}_invented`] });
  return { request, samples: config.samples, count, take: Object.fromEntries(take) };
}

/** Prompts from files, and invented ones when those run dry. */
export const pool = defineStageKind({
  keys: {
    pool: z
      .union([z.string(), z.array(z.string())])
      .describe("Files, folders or hf://datasets/… to draw prompts from."),
    field: z.string().optional().describe("The column that holds the text, if Agar does not know it."),
    invent: strictObject(fanOutKeys)
      .optional()
      .describe(
        "A fan-out that writes more when the pool runs dry, and sets `NAME_invented`. From then on every bucket takes these, so that their style marks out none.",
      ),
    measure: measureSchema.optional().describe("Sorts prompts into buckets by how a model answers them."),
  },

  compile({ name, pool, field, invent, measure }, build) {
    const files = build.files(pool, ["pool"]);
    const stock: Stock = {
      files,
      noun: "prompts",
      flag: "--pool MORE_PROMPTS",
      placeholder: () => marker(name),
      async *read() {
        for (const file of files) {
          yield (await readPrompts(file, { field })).map(({ text }) => ({ id: promptId(text), value: text.trim() }));
        }
      },
    };
    const fanOut = invent && compileFanOut(invent, ["invent"], linesFormat, build);
    return { source: { stock, fanOut, measure: measure && compileMeasure(measure, name, build) } };
  },
});
