import { AgarError, suggest } from "../base/errors.js";
import { type Answer, type EvalContext, isNonAnswer, type Section, type Verdict } from "../flavor/evaluation.js";
import { wholeFields } from "../flavor/transcript.js";
import { canGrade, costOf, createLinter } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { CorpusRecord, FieldKind } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { usesTools } from "../record/tools.js";
import { type RateRow, rateSection, tally } from "./sections.js";

const REPLY_KINDS: readonly FieldKind[] = ["assistant", "reasoning"];

/** Bounds the judge's calls that wait at once. */
const BATCH = 1000;

/** A judge sees the whole exchange. Other rules see only the model's own turns, so that the prompt cannot be held against it. */
function viewOf(rule: Rule, { at, record, turns, labels, outcome }: Answer): CorpusRecord | undefined {
  const own = wholeFields(turns.filter(({ role }) => role === "assistant")).filter(
    ({ kind }) => rule.in?.includes(kind) !== false,
  );
  // That an agent called nothing is a fact about its calls.
  if (own.length === 0 && rule.in?.includes("tool")) own.push({ kind: "tool", path: "turns", text: "None." });
  const acted = usesTools(turns) && costOf(rule) === "model" && rule.in?.includes("assistant");
  if (outcome !== "answered" || (own.length === 0 && !acted)) return undefined;
  const { messages = [] } = record;
  const whole = usesTools(messages) ? wholeFields(messages) : record.fields;
  return { ...record, id: record.id ?? at, labels, others: undefined, fields: costOf(rule) === "model" ? whole : own };
}

/** Whether a rule has a verdict on one reply by itself. */
function grades(rule: Rule, kinds: readonly FieldKind[]): boolean {
  return (
    canGrade(rule) &&
    ["text", "model"].includes(costOf(rule)) &&
    (rule.in ?? kinds).some((kind) => kinds.includes(kind))
  );
}

export function replyRules(rules: readonly Rule[]): Rule[] {
  return rules.filter((rule) => grades(rule, REPLY_KINDS));
}

export function gradingRule(rules: readonly Rule[], id: string, at?: string): Rule {
  const usable = rules.filter((rule) => grades(rule, [...REPLY_KINDS, "tool"]));
  const rule = usable.find((one) => one.id === id);
  if (rule) return rule;
  const ids = usable.map((one) => one.id);
  throw new AgarError("unknown-rule", { at, problem: `No rule "${id}" can grade a reply.`, fix: suggest(id, ids) });
}

export function graderOf(rules: readonly Rule[]): EvalContext["flags"] {
  return async (id, answers) => {
    const rule = gradingRule(rules, id);
    const linter = await createLinter([Object.assign(Object.create(rule), { when: undefined, unless: undefined })]);
    const verdicts: Verdict[] = [];
    for (let start = 0; start < answers.length; start += BATCH) {
      const batch = answers.slice(start, start + BATCH).map((answer) => ({ answer, view: viewOf(rule, answer) }));
      const findings = (await linter.lint(batch.flatMap(({ view }) => view ?? []))).values();
      for (const { answer, view } of batch) {
        verdicts.push(isNonAnswer(answer) ? null : view && Boolean(findings.next().value?.length));
      }
    }
    return verdicts;
  };
}

/** For a flavor that declares no measure: how often each rule flags the answers to each eval set. */
export async function ruleRates(rules: readonly Rule[], { arms, flags }: EvalContext): Promise<Section[]> {
  const setOf = ({ labels }: Answer): string => String(labels.set ?? "answers");
  const rows: RateRow[] = [];
  for (const set of new Set(arms.flatMap(({ answers }) => answers.map(setOf)))) {
    for (const rule of replyRules(rules)) {
      for (const arm of arms) {
        // A set that is named after a bucket is taken for it.
        const chosen = arm.answers.filter((one) => setOf(one) === set && inScope(rule, { bucket: set, ...one.labels }));
        // Nothing says whether a finding is wanted, so a non-answer can count on neither side.
        const verdicts = (await flags(rule.id, chosen)).map((verdict) => verdict ?? undefined);
        rows.push(tally(`${set}: ${rule.id}`, arm, chosen, verdicts));
      }
    }
  }
  const note =
    "Non-answers are left out. A rule with a `when` grades only the prompts that have those labels, and a dash means none.";
  return rows.length > 0 ? [rateSection({ key: "rules", title: "Answers that each rule flags", note }, rows)] : [];
}
