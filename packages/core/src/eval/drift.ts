import { warn } from "../base/job.js";
import { sum } from "../base/tally.js";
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
    if (arm === base) return [];
    const pairs = scoredBy(arm).flatMap((answer) => {
      const theirs = reference.get(keyOf(answer));
      return theirs ? { prompt: answer.prompt, theirs, own: savedLogprobs(answer) } : [];
    });
    const alike = pairs.filter(({ theirs, own }) => theirs.length === own.length);
    // A tokenizer that was saved again may split a few texts anew. Another tokenizer agrees only by chance.
    const usable = 2 * alike.length > pairs.length ? alike : [];
    if (usable.length < pairs.length) {
      warn(
        `"${arm.name}" and "${base.name}" split text into different tokens, so drift is measured on ${usable.length} of ${pairs.length} texts. Give both the same tokenizer.json.`,
      );
    }
    const observations = usable.map(({ prompt, theirs, own }) => ({ prompt, value: divergence(theirs, own) }));
    return usable.length > 0 ? { label: "KL", arm, observations } : [];
  });
  const note = "KL(base ‖ model) a token, over replies that the base sampled to unrelated prompts.";
  return rows.length > 0 ? [natsSection({ key: "drift", title: "Drift from the base", note }, rows)] : [];
}
