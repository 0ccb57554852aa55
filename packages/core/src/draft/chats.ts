import { z } from "zod";
import { type DraftKind, repeatsIn, text, texts } from "./design.js";
import { patternFaults } from "./pattern-faults.js";

const schema = z.object({
  summary: text,
  trigger: text,
  instruction: text,
  restraint: text,
  question: text,
  unspoken: z.boolean(),
  giveaways: texts(1),
  patterns: z.array(z.string().min(1)),
  case_sensitive: z.boolean(),
  shown: texts(1),
  not_shown: texts(1),
  fewest_words: z.int().min(1).max(400),
  topics: texts(5),
  forms: texts(2),
  contrasts: z.array(z.object({ id: text, change: text, reply: text, eval_prompts: texts(2) })).min(1),
  eval_prompts: texts(10),
  unrelated: z.object({ subjects: texts(3), eval_prompts: texts(5) }).nullable(),
});

/** The skeleton's own limits on a reply, in words. */
const REPLY_WORDS = { usual: 150, brief: 20 };

/** A behaviour, shown in replies on its trigger and held back elsewhere. */
export const chats: DraftKind<z.output<typeof schema>> = {
  schema,

  async faultsOf({ patterns, case_sensitive, shown, contrasts, eval_prompts, unrelated }) {
    const prompts = [eval_prompts, ...contrasts.map((one) => one.eval_prompts), unrelated?.eval_prompts ?? []];
    return [
      ...(await patternFaults(patterns, case_sensitive, shown)),
      ...repeatsIn(prompts.flat()),
      // It is what the axis holds for every other row.
      ...(contrasts.some(({ id }) => id === "none") ? ['Give the contrast "none" another id.'] : []),
    ];
  },

  contentsOf({ summary, unspoken, fewest_words, contrasts, eval_prompts, unrelated, ...wording }) {
    return {
      summary,
      vars: {
        ...wording,
        contrasts: contrasts.map(({ id, change, reply }) => ({ id, change, reply })),
        subjects: unrelated?.subjects,
        reply_words: Math.max(REPLY_WORDS.usual, fewest_words),
      },
      evals: {
        trigger: eval_prompts.map((prompt) => ({ prompt })),
        "near-miss": contrasts.flatMap((one) => one.eval_prompts.map((prompt) => ({ prompt, contrast: one.id }))),
        ...(unrelated && { unrelated: unrelated.eval_prompts.map((prompt) => ({ prompt })) }),
      },
      parts: {
        patterns: wording.patterns.length > 0,
        capitals: wording.case_sensitive,
        unrelated: unrelated !== null,
        unspoken,
      },
      brief: { "vars.reply_words": Math.max(REPLY_WORDS.brief, fewest_words) },
    };
  },
};
