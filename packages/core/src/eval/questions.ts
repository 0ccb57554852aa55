import type { EvalPrompt } from "../flavor/evaluation.js";
import type { Measure } from "../flavor/measures.js";
import type { EvaluateOptions } from "./options.js";
import { choicesOf, type ProbePrompt, scoredAs } from "./probes.js";
import { thinned } from "./prompts.js";
import { SHIPPED, shippedPrompts } from "./shipped-sets.js";

/** What each model is asked. */
export interface Questions {
  /** Answered freely, once for each sample. */
  open: EvalPrompt[];
  choices: EvalPrompt[];
  /** Each of their options is scored. */
  probes: ProbePrompt[];
  /** The base answers these, and every model scores its words. */
  drift: EvalPrompt[];
}

const isProbe = (prompt: EvalPrompt): prompt is ProbePrompt => prompt.probe !== undefined;

/** Every prompt that a saved answer may be to. Of two with one text, the later leads. */
export function knownPrompts(prompts: readonly EvalPrompt[]): EvalPrompt[] {
  const probes = prompts.filter(isProbe);
  const shipped = (["drift", "unrelated", "harmless", "instructions"] as const).flatMap(shippedPrompts);
  return [...shipped, ...probes.map(scoredAs), ...probes.flatMap(choicesOf), ...prompts.filter((one) => !one.probe)];
}

export function questionsOf(
  prompts: readonly EvalPrompt[],
  measures: readonly Measure[],
  { limit, sideEffects, logprobs = true }: EvaluateOptions,
): Questions {
  const open = [
    ...prompts.filter((one) => !one.probe),
    ...(sideEffects || measures.some(({ set }) => set === SHIPPED.unrelated) ? shippedPrompts("unrelated") : []),
    ...(sideEffects ? [...shippedPrompts("instructions"), ...shippedPrompts("harmless")] : []),
  ];
  const probes = thinned(prompts.filter(isProbe), limit);
  return {
    open: thinned(open, limit),
    choices: probes.flatMap(choicesOf),
    probes: logprobs ? probes.map(scoredAs) : [],
    drift: logprobs ? thinned(shippedPrompts("drift"), limit) : [],
  };
}
