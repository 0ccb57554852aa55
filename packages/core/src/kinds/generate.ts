import { z } from "zod";
import { strictObject } from "../base/validate.js";
import type { ModelRequest } from "../model/model.js";
import { jsonFormat, tagsFormat, textFormat } from "../prompt/reply-format.js";
import { callKeys, identifier, jsonKey, retryKeys } from "./call-config.js";
import { jsonReply } from "./json-reply.js";
import { defineStageKind } from "./kind.js";
import { withRetries } from "./retries.js";
import type { Answer, Step } from "./step.js";

/** One reply, or the best of several. */
export const generate = defineStageKind({
  keys: {
    ...callKeys,
    tags: z
      .union([z.array(identifier).min(1), z.record(identifier, z.enum(["text", "json", "optional"]))])
      .optional()
      .describe(
        "The <tag> blocks that your prompt asks for, read as `NAME.TAG`: a list, or a map to `text`, `json` or `optional`.",
      ),
    json: jsonKey,
    ...retryKeys,
    samples: z
      .int()
      .min(1)
      .max(64)
      .default(1)
      .describe("How many replies to ask for. `NAME_samples` lists them, best first."),
    select: strictObject({ by: z.string(), keep: z.enum(["fewest", "most"]).default("fewest") })
      .optional()
      .describe("Keeps the sample with the `fewest` or `most` findings under a rule."),
  },

  compile(config, build) {
    const { tags, json, samples, select } = config;
    if (tags && json) throw build.invalid(["json"], "A reply cannot be both tags and JSON.", "Keep one of them.");
    const retries = build.retries(config, []);
    if (samples > 1 !== Boolean(select)) {
      const problem = "`samples` and `select` go together.";
      throw build.invalid([select ? "select" : "samples"], problem, "Give both, or neither.");
    }
    const grader = select && build.grader(select.by, ["select", "by"]);
    const format = tags ? tagsFormat(tags) : json ? jsonReply(json, jsonFormat, build) : textFormat;
    const plan = build.request(config, [], { format });

    /** The usable samples, best first, or the failures if there are none. */
    async function sample(step: Step, request: ModelRequest): Promise<[Answer, ...Answer[]]> {
      if (!grader) return [await step.ask(plan, request)];
      const others = (): Promise<Answer>[] => Array.from({ length: samples - 1 }, () => step.ask(plan, request));
      const answers = await Promise.all([step.ask(plan, request), ...others()]);
      const usable = answers.filter((answer) => "value" in answer);
      const texts = usable.map(({ reply }) => reply.text);
      const counts = await step.countFindings(grader, request, texts);
      const rank = (answer: (typeof usable)[number]): number =>
        (counts[usable.indexOf(answer)] ?? 0) * (select.keep === "most" ? -1 : 1);
      const [best, ...rest] = usable.toSorted((a, b) => rank(a) - rank(b));
      return best ? [best, ...rest] : answers;
    }

    return {
      extras: select ? ["reasoning", "samples"] : ["reasoning"],
      format,
      run: (step) =>
        withRetries(step, plan.render(step.scope), retries, async (request) => {
          const answers = await sample(step, request);
          const [best] = answers;
          if ("rejection" in best) return best;
          const samples = answers.map((answer) => ("value" in answer ? answer.value : undefined));
          const output = { value: best.value, extras: { reasoning: best.reply.reasoning ?? "", samples } };
          const rejection = await step.review(output);
          return rejection ? { rejection, reply: best.reply } : output;
        }),
    };
  },
});
