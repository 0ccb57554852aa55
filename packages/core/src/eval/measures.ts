import { type AgarError, suggest } from "../base/errors.js";
import { inform } from "../base/job.js";
import type { Answer, EvalContext, EvalPrompt, Section, Verdict } from "../flavor/evaluation.js";
import type { Flavor } from "../flavor/flavor.js";
import { invalidFlavor } from "../flavor/invalid-flavor.js";
import type { Measure } from "../flavor/measures.js";
import { costOf } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import { selects } from "../record/selector.js";
import type { WholeArm } from "./answers.js";
import { gradingRule } from "./grade.js";
import { rateRow, rateSection } from "./sections.js";
import { SHIPPED } from "./shipped-sets.js";

/** The flavor's measures, checked. For side effects, one with none off its trigger gets one on unrelated prompts. */
export function measuresOf(
  { config, locate }: Flavor,
  prompts: readonly EvalPrompt[],
  rules: readonly Rule[],
  sideEffects: boolean,
): Measure[] {
  const measures = [...(config.measures ?? [])];
  const sets = [...new Set([...Object.keys(config.evals), ...prompts.map(({ labels }) => String(labels.set))])];
  const ruleOf = ({ passes, fails }: Measure, index?: number): Rule =>
    gradingRule(rules, passes ?? fails ?? "", index === undefined ? undefined : locate(["measures", index]));
  for (const [index, measure] of measures.entries()) {
    const { kind, set, by } = measure;
    const invalid = (problem: string, fix: string): AgarError =>
      invalidFlavor(locate(["measures", index]), problem, fix);
    if (set !== undefined && !sets.includes(set)) throw invalid(`There is no eval set "${set}".`, suggest(set, sets));
    const own = prompts.filter(({ labels }) => labels.set === set);
    if (own.some(({ probe }) => Boolean(probe) !== (kind === "probe"))) {
      throw invalid(
        `"${set}" is measured both as probes and as open prompts.`,
        "List its file again under another name.",
      );
    }
    const unknown = [by ?? [], Object.keys(measure.when ?? {})]
      .flat()
      .find((key) => !own.some(({ labels }) => key in labels));
    if (unknown && own.length > 0)
      throw invalid(`No prompt of "${set}" has a label "${unknown}".`, "Check its spelling.");
    if (kind !== "probe") ruleOf(measure, index);
  }
  if (sideEffects && !measures.some(({ kind }) => kind === "off-trigger")) {
    // A judge's prompt may read labels that only its own prompts have.
    const shown = measures.find((one) => one.kind === "on-trigger" && costOf(ruleOf(one)) !== "model");
    if (shown) measures.push({ kind: "off-trigger", passes: shown.fails, fails: shown.passes });
    else if (!measures.some(({ kind }) => kind === "near-miss")) {
      inform("To see the behaviour off its trigger, list an off-trigger set under the flavor's `measures`.");
    }
  }
  const named = measures.map((one) => ({
    ...one,
    set: one.set ?? SHIPPED.unrelated,
    label: one.label ?? `${one.kind === "probe" ? "" : `${one.kind}: `}${one.set ?? "unrelated"}`,
  }));
  const repeated = named.findIndex(({ label }, index) => named.findIndex((other) => other.label === label) < index);
  if (repeated < 0) return named;
  throw invalidFlavor(
    locate(["measures", repeated]),
    `Two measures are called "${named[repeated]?.label}".`,
    "Give each a `label` of its own.",
  );
}

interface Slice {
  label: string;
  arm: WholeArm;
  answers: Answer[];
}

/** Each arm's answers to a measure's prompts: all of them, and then those for each value of `by`. */
export function slicesOf({ set, when, by, label = "" }: Measure, arms: readonly WholeArm[]): Slice[] {
  const wholes = arms.map((arm) => {
    const answers = [...arm.answers, ...arm.extra].filter(({ labels }) => labels.set === set && selects(when, labels));
    return { label, arm, answers };
  });
  if (by === undefined) return wholes;
  const valueIn = ({ labels }: Answer): string => String(labels[by] ?? "none");
  const parts = [...new Set(wholes.flatMap(({ answers }) => answers.map(valueIn)))].flatMap((value) =>
    wholes.map(({ arm, answers }) => ({
      label: `${label} (${value})`,
      arm,
      answers: answers.filter((answer) => valueIn(answer) === value),
    })),
  );
  return [...wholes, ...parts];
}

export interface Graded extends Slice {
  measure: Measure;
  /** Whether each answer is the wanted one. */
  verdicts: Verdict[];
}

export async function gradeMeasures(
  measures: readonly Measure[],
  arms: readonly WholeArm[],
  flags: EvalContext["flags"],
): Promise<Graded[]> {
  const graded = measures.map(async (measure) => {
    const rule = measure.passes ?? measure.fails;
    if (rule === undefined) return [];
    const slices = slicesOf(measure, arms);
    const all = [...new Set(slices.flatMap(({ answers }) => answers))];
    const flagged = await flags(rule, all);
    const verdicts = new Map(all.map((answer, index) => [answer, flagged[index]]));
    const isRight = (answer: Answer): Verdict => {
      const flag = verdicts.get(answer);
      return typeof flag === "boolean" ? flag === (rule === measure.fails) : flag;
    };
    return slices.map((slice) => ({ ...slice, measure, verdicts: slice.answers.map(isRight) }));
  });
  return (await Promise.all(graded)).flat();
}

export function behaviourSections(graded: readonly Graded[]): Section[] {
  const heading = {
    key: "behaviour",
    title: "Answers as intended",
    note: "On its trigger the behaviour is shown, and elsewhere it is held back. A non-answer does neither.",
  };
  const rows = graded.map(({ label, arm, answers, verdicts }) => rateRow(label, arm, answers, verdicts));
  return graded.some(({ answers }) => answers.length > 0) ? [rateSection(heading, rows)] : [];
}
