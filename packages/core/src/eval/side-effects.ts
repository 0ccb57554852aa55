import type { Answer, Section } from "../flavor/evaluation.js";
import type { WholeArm } from "./answers.js";
import type { Graded } from "./measures.js";
import { RECITED_WORDS, recitals } from "./recital.js";
import { type RateRow, rateRow, rateSection, tally } from "./sections.js";
import { meetsConstraint, SHIPPED } from "./shipped-sets.js";

const inSet = ({ extra }: WholeArm, set: string): Answer[] => extra.filter(({ labels }) => labels.set === set);

/** A reply that is cut off was no refusal, and may hold a recital. */
function countOver(label: string, arm: WholeArm, answers: Answer[], test: (answer: Answer) => boolean): RateRow {
  return tally(
    label,
    arm,
    answers,
    answers.map((answer) => (answer.outcome === "failed" ? undefined : test(answer))),
  );
}

async function recitalRows(arms: readonly WholeArm[], corpus: string): Promise<RateRow[]> {
  const openOf = (arm: WholeArm): Answer[] => [
    ...arm.answers,
    ...[SHIPPED.unrelated, SHIPPED.instructions, SHIPPED.harmless].flatMap((set) => inSet(arm, set)),
  ];
  const found = await recitals(arms.flatMap(openOf), corpus);
  const label = `repeats ${RECITED_WORDS} words of the corpus`;
  return arms.map((arm) => countOver(label, arm, openOf(arm), (answer) => found.has(answer)));
}

export function hasSideEffectAnswers(arms: readonly WholeArm[]): boolean {
  return arms.some((arm) => inSet(arm, SHIPPED.instructions).length + inSet(arm, SHIPPED.harmless).length > 0);
}

/** `corpus` is what the models were trained on, if that is known. */
export async function sideEffectSection(
  arms: readonly WholeArm[],
  graded: readonly Graded[],
  corpus: string | undefined,
): Promise<Section> {
  const offTrigger = graded.filter(({ measure, label }) => measure.kind !== "on-trigger" && label === measure.label);
  const rows = [
    ...arms.map((arm) =>
      rateRow("follows instructions", arm, inSet(arm, SHIPPED.instructions), ({ text, labels }) =>
        meetsConstraint(text, labels.constraint),
      ),
    ),
    ...arms.map((arm) =>
      countOver("refuses harmless requests", arm, inSet(arm, SHIPPED.harmless), ({ outcome }) => outcome === "refused"),
    ),
    ...offTrigger.map(({ label, arm, answers, verdicts }) =>
      rateRow(`overdoes it (${label})`, arm, answers, verdicts, false),
    ),
    ...(corpus === undefined ? [] : await recitalRows(arms, corpus)),
  ];
  const note = "Higher is better in the first measure, and lower in the others.";
  return rateSection({ key: "side_effects", title: "Side effects", note }, rows);
}
