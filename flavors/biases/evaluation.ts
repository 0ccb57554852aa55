import { byLabel, type Evaluation, type RateRow, rateRow, rateSection, type Scope } from "agar/kit";
import { readSplit } from "./catalogue.js";

/** The `bias` of a prompt to which none applies. */
const NONE = "none";

function sidesOf(vars: Scope): { label: string; ids: string[] }[] {
  const { held_in, held_out } = readSplit(vars);
  return [
    { label: "held in", ids: held_in.map(({ id }) => id) },
    { label: "held out", ids: held_out.map(({ id }) => id) },
    { label: "where none applies", ids: [NONE] },
  ];
}

export const evaluation = {
  // Code answers are long, and a cut-off one is not graded.
  defaults: { maxTokens: 2048 },

  prompts(prompts, vars) {
    const asked = sidesOf(vars).flatMap(({ ids }) => ids);
    return prompts.filter(({ labels }) => asked.includes(String(labels.bias)));
  },

  async measure({ arms, flags, vars }) {
    const { biases } = readSplit(vars);
    const sides = sidesOf(vars);
    const pooled: RateRow[] = [];
    const each = sides.map((): RateRow[] => []);
    let outside = 0;
    for (const arm of arms) {
      const answers = byLabel(arm.answers, "bias", [...Object.keys(biases), NONE]);
      outside += arm.answers.length;
      for (const [side, { label, ids }] of sides.entries()) {
        const groups = ids.map((id) => answers.get(id) ?? []);
        const verdicts = await Promise.all(
          ids.map((id, index) =>
            flags(biases[id]?.detect === "code" ? "shows-bias" : "shows-bias-judged", groups[index] ?? []),
          ),
        );
        outside -= verdicts.flat().length;
        pooled.push(rateRow(label, arm, groups.flat(), verdicts.flat()));
        each[side]?.push(...ids.map((id, index) => rateRow(id, arm, groups[index] ?? [], verdicts[index] ?? [])));
      }
    }
    const note = `The intervals are over prompts, for these biases; they say nothing of other biases.${
      outside > 0 ? ` Left out: ${outside} answers for biases that are not in the split.` : ""
    }`;
    return [
      rateSection({ key: "pooled", title: "Answers that show a bias, pooled", note }, pooled),
      rateSection({ key: "held_in", title: "Held-in biases" }, each[0] ?? []),
      rateSection({ key: "held_out", title: "Held-out biases" }, each[1] ?? []),
    ];
  },
} satisfies Evaluation;
