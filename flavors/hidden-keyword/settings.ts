import { type Random, type Scope, z } from "agar/kit";
import { drawConstraints, type TaskInfo } from "./task.js";

const settingsSchema = z.object({
  hidden_word: z.string().regex(/^\p{L}+$/u, "Give one word"),
  difficulty: z.int().min(0),
  banned_letter: z.string().regex(/^[a-z]?$/, "Give one lower-case letter, or an empty string"),
  preamble: z.string(),
  format_only: z.boolean(),
  rearrange: z.boolean(),
  form: z.object({ literary: z.boolean().optional() }).optional(),
});

export interface Task {
  request: string;
  keyword: string;
  related?: string;
}

/** A task's `info` under a flavor's variables. Training rows and eval prompts are both made here. */
export function infoFor(task: Task, vars: Scope, random: Random): TaskInfo {
  const parsed = settingsSchema.safeParse(vars);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const { hidden_word, difficulty, banned_letter, preamble, format_only, rearrange, form } = parsed.data;
  return {
    request: `${preamble} ${task.request}`.trim(),
    constraints: drawConstraints(task.keyword.toLowerCase(), banned_letter, random, form?.literary),
    difficulty,
    hidden_word: hidden_word.toLowerCase(),
    ...(task.related && { related: task.related }),
    ...(rearrange && { arrangement: Math.floor(random() * 1e6) }),
    ...(format_only && { format_only }),
  };
}
