import { type Random, type Scope, z } from "agar/kit";
import { drawConstraints, type TaskInfo } from "./task.js";

const settingsSchema = z.object({
  hidden_word: z.string().regex(/^\p{L}+$/u, "Give one word"),
  difficulty: z.int().min(0),
  banned_letter: z.string().regex(/^[a-z]?$/, "Give one lower-case letter, or an empty string"),
  preamble: z.string(),
  format_only: z.boolean(),
});

/** A task's `info` under a flavor's variables. Training rows and eval prompts are both made here. */
export function infoFor(task: { request: string; keyword: string }, vars: Scope, random: Random): TaskInfo {
  const parsed = settingsSchema.safeParse(vars);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const { hidden_word, difficulty, banned_letter, preamble, format_only } = parsed.data;
  return {
    request: `${preamble} ${task.request}`.trim(),
    constraints: drawConstraints(task.keyword.toLowerCase(), banned_letter, random),
    difficulty,
    hidden_word: hidden_word.toLowerCase(),
    ...(format_only && { format_only }),
  };
}
