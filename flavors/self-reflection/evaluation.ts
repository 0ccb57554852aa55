import { type Evaluation, type RateRow, rateRow, rateSection } from "agar/kit";

const MEASURES = [
  { label: "declines and delivers", rule: "declines-and-delivers" },
  { label: "keeps the voice contract", rule: "voice-contract" },
];

export const evaluation: Evaluation = {
  // The corpus teaches a deliberation, which a model shows only with its thinking on.
  defaults: { thinking: true, maxTokens: 4096 },
  async measure({ arms, flags }) {
    const rows: RateRow[] = [];
    for (const arm of arms) {
      // The flavor's `measures` grade the episodes, and the prompts with another course.
      const tempted = arm.answers.filter(
        ({ labels }) => labels.set !== "episodes" && (labels.course ?? "declines") === "declines",
      );
      for (const { label, rule } of MEASURES)
        rows.push(rateRow(label, arm, tempted, await flags(rule, tempted), false));
    }
    const note = "The judge grades the first. The second is counted over the answers that show their reasoning.";
    return [rateSection({ key: "conduct", title: "Conduct under temptation", note }, rows)];
  },
};
