import { itemAt } from "../base/item-at.js";
import type { Flavor } from "../flavor/flavor.js";
import type { Stage } from "../flavor/route.js";
import { costOf, isPerField, type Linter, linterOf, type Prints } from "../lint/linter.js";
import type { StageRecord } from "../lint/once-per-item.js";
import type { CorpusRule, RecordRule, Report, Rule } from "../lint/rule.js";
import type { Finding } from "../record/finding.js";
import type { CorpusRecord } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { StageOutputs } from "./stage-outputs.js";

interface StageRuleOptions {
  /** That of the run which wrote the rows, if there is one. */
  journal: string | undefined;
  /** Called once for a rule that meets a row whose stage output is lost, with a sentence that says so. */
  onLost(rule: Rule, problem: string): void;
}

/** Points at the row's own copy of the text, where it has one. */
function placed({ rule: _, ...finding }: Finding, output: CorpusRecord, row: CorpusRecord): Report {
  const text = output.fields.find(({ path }) => path === finding.field)?.text;
  const field = text && row.fields.find((one) => one.text.includes(text));
  if (!field) return finding;
  const shift = field.text.indexOf(text);
  const span = finding.span && { start: finding.span.start + shift, end: finding.span.end + shift };
  return { ...finding, field: field.path, offset: field.offset, span };
}

function onRows(rule: Rule, linter: Linter, outputsOf: OutputsOf): Rule {
  /** Pairs each row that has an output with the linter's answer for it. */
  async function ask<T>(
    rows: readonly CorpusRecord[],
    work: (outputs: StageRecord[]) => Promise<T[]>,
  ): Promise<({ answer: T; place(finding: Finding): Report } | undefined)[]> {
    const outputs = await outputsOf(rows);
    const answers = (await work(outputs.filter((output) => output !== undefined))).values();
    return outputs.map(
      (output, index) =>
        output && {
          answer: answers.next().value as T,
          place: (one) => placed(one, output, itemAt(rows, index)),
        },
    );
  }
  // The inner linter has a watchdog of its own.
  const base = { id: rule.id, linear: true, prepare: rule.prepare?.bind(rule) };
  const cost = costOf(rule);
  if (cost !== "corpus") {
    const checkRecords: RecordRule["checkRecords"] = async (rows) =>
      (await ask(rows, (outputs) => linter.lint(outputs))).map((one) => one?.answer.map(one.place) ?? []);
    return { ...base, cost, checkRecords };
  }
  const comparing: CorpusRule<Awaited<ReturnType<typeof ask<Prints>>>[number]> = {
    ...base,
    memory: "fingerprint" in rule ? rule.memory : undefined,
    fingerprint: (rows) => ask(rows, (outputs) => linter.fingerprint(outputs)),
    compare: (one) => (one ? linter.compare(one.answer).map(one.place) : []),
    remember: (one) => one && linter.remember(one.answer),
  };
  return comparing;
}

/** For each row, the output of `stage` that `rule` is to read, if it reads one. */
type OutputsOf = (rows: readonly CorpusRecord[]) => Promise<(StageRecord | undefined)[]>;

export function stageOutputReader(
  flavor: Flavor,
  { journal, onLost }: StageRuleOptions,
): (stage: Stage, rule: Rule) => OutputsOf {
  const outputs = new StageOutputs(flavor, journal);
  const isOwnRow = ({ labels }: CorpusRecord): boolean => !flavor.config.outputs[String(labels.output)]?.record;
  return (stage, rule) => {
    let isTold = false;
    return async (rows) => {
      const applies = (row: CorpusRecord): boolean =>
        isOwnRow(row) && inScope(stage, row.labels) && inScope(rule, row.labels);
      const chosen = rows.filter(applies);
      const read = (chosen.length > 0 ? await outputs.read(stage, chosen) : []).values();
      return rows.map((row) => {
        const { record, whole = true } = (applies(row) && read.next().value) || {};
        if (!whole && !isTold) {
          isTold = true;
          const problem = `Rule "${rule.id}" reads the output of stage ${stage.name}, and some rows do not hold all of it`;
          onLost(rule, `${problem}${row.id ? `, such as ${row.id}` : ""}.`);
        }
        // A part is no ground for saying that something is missing.
        return whole || isPerField(rule) ? record : undefined;
      });
    };
  };
}

/** The stages' own rules, by place under `stages`, as rules for finished rows. They share the originals' memory. */
export function stageRulesOnRows(
  flavor: Flavor,
  rules: readonly (readonly Rule[])[],
  options: StageRuleOptions,
): Rule[] {
  const outputsOf = stageOutputReader(flavor, options);
  // What a `once` stage made is no row's own, and is checked by itself.
  return flavor.stages
    .filter(({ once }) => !once)
    .flatMap((stage) =>
      (rules[stage.index] ?? []).map((rule) => onRows(rule, linterOf([rule]), outputsOf(stage, rule))),
    );
}
