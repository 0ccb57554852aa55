import { AgarError, suggest } from "../base/errors.js";
import type { Answer, EvalContext, Evaluation } from "../flavor/evaluation.js";
import { canGrade, costOf, createLinter } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { CorpusRecord, FieldKind } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { type RateRow, rateSection } from "./sections.js";
import { rateOf } from "./statistics.js";

const REPLY_KINDS: readonly FieldKind[] = ["assistant", "reasoning"];

/** Bounds the judge's calls that wait at once. */
const BATCH = 1000;

/** A judge sees the whole exchange. Other rules see only the reply, so that the prompt cannot be held against it. */
function viewOf(rule: Rule, { at, record, labels, outcome }: Answer): CorpusRecord | undefined {
  const start = record.fields.findLastIndex(({ kind }) => kind === "user") + 1;
  const reply = record.fields.slice(start).filter(({ kind, text }) => text && rule.in?.includes(kind) !== false);
  if (outcome !== "answered" || reply.length === 0) return undefined;
  return {
    ...record,
    id: record.id ?? at,
    labels,
    others: undefined,
    fields: costOf(rule) === "model" ? record.fields : reply,
  };
}

/** Whether a rule has a verdict on one reply by itself. */
function grades(rule: Rule): boolean {
  return (
    canGrade(rule) &&
    ["text", "model"].includes(costOf(rule)) &&
    (rule.in ?? REPLY_KINDS).some((kind) => REPLY_KINDS.includes(kind))
  );
}

export function graderOf(rules: readonly Rule[]): EvalContext["flags"] {
  const usable = rules.filter(grades);
  return async (id, answers) => {
    const rule = usable.find((one) => one.id === id);
    if (!rule) {
      const ids = usable.map((one) => one.id);
      throw new AgarError("unknown-rule", { problem: `No rule "${id}" can grade a reply.`, fix: suggest(id, ids) });
    }
    const linter = await createLinter([Object.assign(Object.create(rule), { when: undefined, unless: undefined })]);
    const verdicts: (boolean | undefined)[] = [];
    for (let start = 0; start < answers.length; start += BATCH) {
      const views = answers.slice(start, start + BATCH).map((answer) => viewOf(rule, answer));
      const findings = (await linter.lint(views.filter((view) => view !== undefined))).values();
      for (const view of views) verdicts.push(view && Boolean(findings.next().value?.length));
    }
    return verdicts;
  };
}

/** For a flavor with no evaluation of its own: how often each rule flags the answers to each eval set. */
export function ruleRates(rules: readonly Rule[]): Evaluation {
  const usable = rules.filter(grades);
  if (usable.length === 0) {
    throw new AgarError("nothing-to-measure", {
      problem: "The flavor has no rule that reads an assistant's reply.",
      fix: "Add one under `graders`, with `in: assistant`.",
    });
  }
  const setOf = ({ labels }: Answer): string => String(labels.set ?? "answers");
  return {
    async measure({ arms, flags }) {
      const rows: RateRow[] = [];
      for (const set of new Set(arms.flatMap(({ answers }) => answers.map(setOf)))) {
        for (const rule of usable) {
          for (const arm of arms) {
            const chosen = arm.answers.filter((answer) => setOf(answer) === set && inScope(rule, answer.labels));
            rows.push({ label: `${set}: ${rule.id}`, arm, rate: rateOf(await flags(rule.id, chosen)) });
          }
        }
      }
      const note =
        "A rule with a `when` grades only the prompts that have those labels. A dash means that it graded none.";
      return [rateSection({ key: "rules", title: "Answers that each rule flags", note }, rows)];
    },
  };
}
