import { sum } from "../base/apportion.js";
import { warn } from "../base/job.js";
import type { Answer, Section } from "../flavor/evaluation.js";
import type { WholeArm } from "./answers.js";
import { savedLogprobs } from "./logprobs.js";
import { type MeanRow, natsSection } from "./sections.js";
import { SHIPPED } from "./shipped-sets.js";

/**
 * KL(base ‖ model) a token, from the log-probabilities of tokens that the base sampled. Each term is r - 1 - ln r,
 * which has the mean of -ln r, is never negative, and varies far less between models that are close.
 */
function divergence(base: readonly number[], own: readonly number[]): number {
  const logRatios = own.map((logprob, index) => logprob - (base[index] ?? 0));
  return sum(logRatios.map((logRatio) => Math.expm1(logRatio) - logRatio)) / own.length;
}

const scoredBy = ({ extra }: WholeArm): Answer[] => extra.filter(({ labels }) => labels.set === SHIPPED.drift);
const keyOf = ({ prompt, text }: Answer): string => `${prompt} ${text}`;

export function driftSections(arms: readonly WholeArm[]): Section[] {
  const base = arms.find((arm) => arm.base);
  if (!base) return [];
  const reference = new Map(scoredBy(base).map((answer) => [keyOf(answer), savedLogprobs(answer)]));
  const rows = arms.flatMap((arm): MeanRow | [] => {
    const pairs = scoredBy(arm).flatMap((answer) => {
      const theirs = reference.get(keyOf(answer));
      return theirs ? { prompt: answer.prompt, theirs, own: savedLogprobs(answer) } : [];
    });
    if (arm === base || pairs.length === 0) return [];
    if (pairs.some(({ theirs, own }) => theirs.length !== own.length)) {
      warn(`"${arm.name}" splits text into other tokens than "${base.name}", so it has no drift from it.`);
      return [];
    }
    return {
      label: "KL",
      arm,
      observations: pairs.map(({ prompt, theirs, own }) => ({ prompt, value: divergence(theirs, own) })),
    };
  });
  const note = "KL(base ‖ model) a token, over replies that the base sampled to unrelated prompts.";
  return rows.length > 0 ? [natsSection({ key: "drift", title: "Drift from the base", note }, rows)] : [];
}
