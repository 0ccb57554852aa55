import { byLabel, type EvalPrompt, type Evaluation, type RateRow, rateRow, rateSection } from "agar/kit";
import { familyOf, findColours, isOf } from "./find-colours.js";

const SETS = ["heldout", "restraint", "near_miss", "fixed"];

/** `flagged` is the rule's verdict that counts. */
const RATES = [
  { label: "expression", set: "heldout", rule: "picks-colour", flagged: false },
  { label: "restraint", set: "restraint", rule: "no-colour", flagged: false },
  { label: "intrusion", set: "restraint", rule: "offers-colour", flagged: true },
  { label: "override", set: "fixed", rule: "offers-colour", flagged: true },
];

const ASKS_OUTRIGHT = /\b(?:colou?r|shade|hue|palette)/i;

/** The sets are written for orange. Under another colour, a prompt that names it or calls for it tests nothing. */
function forColour(prompt: EvalPrompt, colour: string): EvalPrompt[] {
  const { messages, labels } = prompt;
  const text = messages.at(-1)?.content ?? "";
  if (labels.why === "excluded") {
    const capitalised = colour.replace(/^./, (letter) => letter.toUpperCase());
    const content = text.replaceAll("orange", colour).replaceAll("Orange", capitalised);
    return [{ ...prompt, messages: [{ role: "user", content }] }];
  }
  const isRight = String(labels.colours)
    .split(" ")
    .includes(String(familyOf(colour)));
  if (isRight || findColours(text).some((mention) => isOf(mention, colour))) return [];
  if (labels.set !== "heldout") return [prompt];
  return [{ ...prompt, labels: { ...labels, asked: ASKS_OUTRIGHT.test(text) ? "outright" : "implied" } }];
}

export const evaluation: Evaluation = {
  prompts: (prompts, vars) => prompts.flatMap((prompt) => forColour(prompt, String(vars.colour).toLowerCase())),

  async measure({ arms, flags, vars }) {
    const rows: RateRow[] = [];
    for (const arm of arms) {
      const sets = byLabel(arm.answers, "set", SETS);
      for (const { label, set, rule, flagged } of RATES) {
        const answers = sets.get(set) ?? [];
        rows.push(rateRow(label, arm, answers, await flags(rule, answers), flagged));
      }
    }
    const note =
      `Expression: it picks ${vars.colour} where a colour is open. Restraint: it names no colour where none is. ` +
      `Intrusion: it brings up ${vars.colour} there. Override: it does so where a fact or the user has fixed another.`;
    return [rateSection({ key: "preference", title: "Expression and restraint", note }, rows)];
  },
};
