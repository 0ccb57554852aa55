import { z } from "zod";
import { validate } from "../base/validate.js";
import type { Answer } from "../flavor/evaluation.js";
import type { TokenLogprob } from "../model/model.js";
import { unpacked } from "../record/values.js";

/** Tokenizers drop spaces and split other characters into bytes, so only these are sure to survive decoding. */
const skeleton = (text: string): string => text.replace(/[^\n!-~]/g, "");

/** The log-probabilities of the last tokens, which spell `text`. Undefined if they do not. */
export function logprobsOfText(text: string, tokens: readonly TokenLogprob[]): number[] | undefined {
  const wanted = skeleton(text);
  let [start, spelt] = [tokens.length, ""];
  while (start > 0 && spelt.length < wanted.length) spelt = skeleton(tokens[--start]?.[0] ?? "") + spelt;
  // A template's own text ends in ASCII, so what lies between it and the skeleton is the text's.
  if (!/^[!-~]/.test(text)) while (start > 0 && !skeleton(tokens[start - 1]?.[0] ?? "")) start--;
  const logprobs = tokens.slice(start).map(([, logprob]) => logprob);
  return spelt.endsWith(wanted) && logprobs.length > 0 && logprobs.every(Number.isFinite) ? logprobs : undefined;
}

const scoredSchema = z.object({
  logprobs: z.array(z.number().max(1e-4, "A log-probability is 0 or less")).min(1),
});

/** What a saved row gives for each token of its response. */
export function savedLogprobs({ at, labels }: Answer): number[] {
  return validate(scoredSchema, { value: { logprobs: unpacked(labels.logprobs) }, locate: () => at }, "bad-answer")
    .logprobs;
}
