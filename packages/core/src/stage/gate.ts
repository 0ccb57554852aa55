import { itemAt } from "../base/item-at.js";
import type { Calls } from "../call/calls.js";
import type { Flavor } from "../flavor/flavor.js";
import { invalidFlavor } from "../flavor/invalid-flavor.js";
import { itemLabel, type Layout } from "../flavor/layout.js";
import type { Stage } from "../flavor/route.js";
import type { FlavorRules } from "../flavor/rules.js";
import { type SavingJudge, verdictsToSave, withVerdicts } from "../flavor/saved-verdicts.js";
import { PENDING } from "../flavor/tree.js";
import { type Rejection, rejectionOf } from "../kinds/step.js";
import { canGrade, costOf, createLinter, isPerField, type Linter, type Prints } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { ModelRequest } from "../model/model.js";
import type { PlanValues } from "../plan/plan.js";
import type { Scope } from "../prompt/template.js";
import type { Finding } from "../record/finding.js";
import { promptId } from "../record/prompt-id.js";
import { type CorpusRecord, FIELD_KINDS, type Field, type Labels, type Row } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { promptOf, toRecord } from "../record/shapes.js";
import { hollow, isDue, type PartialRecord, readPartial, reads, withoutPending } from "./partial-row.js";
import { stageRecord } from "./stage-outputs.js";

export interface Linters {
  row: Linter;
  /** By place under `stages`. */
  stages: Linter[];
  /** For the rules that measure and select, which do so whatever their `when`. */
  graders: Map<string, Linter>;
  saving: SavingJudge[];
}

/** A stage's output that has passed its own rules, and that they are to remember if the attempt is kept. */
export interface Claim {
  linter: Linter;
  prints: Prints;
}

/** How much of its output a stage has written. A part meets only the rules that read one field at a time. */
export type Extent = "whole" | "part";

interface OutputCheck {
  labels?: Labels;
  /** If given, an output that passes is put here, and not yet remembered. */
  claims?: Claim[];
  extent?: Extent;
  id?: string;
}

/** A candidate, just after one of its stages. */
export interface Draft {
  id: string;
  values: PlanValues;
  scope: Scope;
  /** The variables of the stages still to come. */
  pending: ReadonlySet<string>;
  /** The fields that passed after earlier stages, by layout. The gate adds to it. */
  passed: Map<Layout, Field[]>;
  claims: readonly Claim[];
}

/** Prepares every rule, so that a missing eval set or embedder fails before any model is called. */
export async function prepareLinters(
  flavor: Flavor,
  rules: FlavorRules,
  countRows: (rule: Rule) => Promise<number>,
): Promise<Linters> {
  const graders = new Map<string, Linter>();
  const used = flavor.stages.flatMap((stage) => stage.graders);
  for (const rule of [...rules.row, ...rules.graders].filter(({ id }) => used.includes(id))) {
    if (!canGrade(rule)) {
      const problem = `A stage counts the findings of "${rule.id}", which has no pass mark.`;
      throw invalidFlavor(flavor.locate(["stages"]), problem, "Give that judge a `pass`.");
    }
    graders.set(rule.id, await createLinter([{ ...rule, when: undefined, unless: undefined }]));
  }
  const stages = await Promise.all(rules.stages.map((own) => createLinter(own, countRows)));
  return { row: await createLinter(rules.row, countRows), stages, graders, saving: rules.saving };
}

const isJudge = (rule: Rule): boolean => costOf(rule) === "model";

/** Runs each rule as soon as what it reads is final, and once more on the whole row. */
export class Gate {
  private readonly hasJudges: boolean;

  constructor(
    private readonly flavor: Flavor,
    private readonly linters: Linters,
    private readonly calls: Calls,
    private readonly importedPrompts: ReadonlySet<string>,
  ) {
    this.hasJudges =
      linters.saving.length > 0 ||
      [linters.row, ...linters.stages, ...linters.graders.values()].some(({ rules }) => rules.some(isJudge));
  }

  /** A stage's own rules, on every text of its output. */
  async checkOutput(
    stage: Stage,
    given: Row,
    { labels = {}, claims, extent = "whole", id }: OutputCheck = {},
  ): Promise<Finding[]> {
    const linter = itemAt(this.linters.stages, stage.index);
    if (linter.rules.length === 0) return [];
    const record = stageRecord(stage, given, labels, id);
    if (extent === "part") return this.lint(linter, record, isPerField);
    const findings = await this.lint(linter, record, () => true);
    const prints = findings.length > 0 ? [] : await this.fingerprint(linter, record);
    findings.push(...linter.compare(prints));
    if (findings.length > 0) return findings;
    if (claims) claims.push({ linter, prints });
    else linter.remember(prints);
    return [];
  }

  /** An item of a `once` list that is an axis will stand in its rows' metadata, where no retry could mend it. */
  async checkShared(stage: Stage, given: Row): Promise<Finding[]> {
    const [axis] = [...this.flavor.mix.numbered].find(([, name]) => name === stage.name) ?? [];
    if (axis) {
      const record = toRecord({ text: PENDING, metadata: { [itemLabel(axis)]: given[stage.name] } });
      const applies = (rule: Rule): boolean => isPerField(rule) && !rule.when && !rule.unless;
      const findings = await this.lint(this.linters.row, { ...record, fields: [] }, applies);
      if (findings.length > 0) return findings;
    }
    return this.checkOutput(stage, given);
  }

  /** Lints the fields that a stage has just made final. */
  async checkDraft(draft: Draft, given: readonly string[], extent: Extent): Promise<Rejection | undefined> {
    const results: [Layout, Field[]][] = [];
    for (const layout of this.flavor.layouts) {
      const touched = layout.templates.some((template) => template.reads.some((name) => given.includes(name)));
      if (!touched || !inScope(layout, draft.values)) continue;
      const row = layout.render(draft.id, draft.values, draft.scope, draft.pending);
      const partial = readPartial(row, layout.output);
      if ("rule" in partial) return rejection([partial], true, row);
      if (extent === "part") partial.waiting = FIELD_KINDS;
      const fresh = freshFields(draft, layout, partial.record);
      const findings =
        this.repeatedPrompt(partial.record) ?? (await this.lintPartial(partial, fresh, layout, () => true));
      if (findings.length > 0) return rejection(findings, true, row);
      results.push([layout, partial.record.fields]);
    }
    const taken = settle(draft.claims);
    if (taken) return taken;
    for (const [layout, fields] of results) draft.passed.set(layout, fields);
    return undefined;
  }

  /** Lints a pool's prompt under the rules that hold in every bucket, before anyone pays to measure it. */
  screen({ id, values, scope, pending }: Omit<Draft, "passed" | "claims">): Promise<Finding[]> {
    const [layout] = this.flavor.layouts;
    const partial = readPartial(layout.render(id, values, scope, pending), undefined);
    if ("rule" in partial) return Promise.resolve([]);
    return this.lintPartial(partial, partial.record.fields, layout, ({ when, unless }) => !when && !unless);
  }

  /** Lints the finished row and its outputs. If all pass, `accept` is called in the same step as the duplicate check. */
  async admit(draft: Draft, accept: (rows: Map<Layout, Row>) => Promise<void>): Promise<Rejection | undefined> {
    const { row: linter, saving } = this.linters;
    const rows = new Map<Layout, Row>();
    let prints: Prints = [];
    let refuse: ((findings: Finding[]) => Rejection) | undefined;
    for (const layout of this.flavor.layouts) {
      if (!inScope(layout, draft.values)) continue;
      const row = layout.render(draft.id, draft.values, draft.scope);
      const partial = readPartial(row, layout.output);
      if ("rule" in partial) return rejection([partial], true, row);
      const { record } = partial;
      const reject = (findings: Finding[]): Rejection =>
        rejection(findings, this.canRetry(findings, freshFields(draft, layout, record)), row);
      let findings = this.repeatedPrompt(record) ?? hollow(record);
      if (findings.length === 0) findings = await this.lint(linter, record, (rule) => !isJudge(rule));
      if (findings.length === 0 && !layout.output) {
        prints = await this.fingerprint(linter, record);
        refuse = reject;
        // Compared now as well, so that no judge is paid to read a repeat.
        if (this.hasJudges) findings = linter.compare(prints);
      }
      if (findings.length === 0 && this.hasJudges) findings = await this.lint(linter, record, isJudge);
      if (findings.length > 0) return reject(findings);
      const [verdicts = {}] = saving.length > 0 ? await verdictsToSave(saving, [record]) : [];
      rows.set(layout, withVerdicts(row, verdicts));
    }
    const repeats = linter.compare(prints);
    if (repeats.length > 0) return refuse?.(repeats);
    const taken = settle(draft.claims);
    if (taken) return taken;
    linter.remember(prints);
    await accept(rows);
    return undefined;
  }

  /** How many findings a rule has in each reply to a request. */
  async countFindings(
    ruleId: string,
    request: ModelRequest,
    replies: string[],
    labels: Labels,
    id: string,
  ): Promise<number[]> {
    const linter = this.linters.graders.get(ruleId) as Linter;
    const kinds = linter.rules[0]?.in ?? ["assistant"];
    const kind = kinds.find((one) => one !== "user" && one !== "system") ?? "user";
    const prompt = request.messages.at(-1)?.content ?? "";
    const asked: Field[] =
      kind !== "user" && kinds.includes("user") ? [{ kind: "user", path: "prompt", text: prompt }] : [];
    const findings = replies.map((text) =>
      this.lint(linter, { id, labels, fields: [...asked, { kind, path: "reply", text }] }, () => true),
    );
    return (await Promise.all(findings)).map(({ length }) => length);
  }

  /** A top-up of a corpus made elsewhere repeats none of its prompts. */
  private repeatedPrompt(record: CorpusRecord): Finding[] | undefined {
    const prompt = this.importedPrompts.size > 0 && promptOf(record);
    if (!prompt || !this.importedPrompts.has(promptId(prompt))) return undefined;
    return [{ rule: "repeated-prompt", message: "The corpus already has this prompt. Write a different one." }];
  }

  /** A batch round waits for local rules, but not for judges, whose calls it must carry. */
  private async lint(linter: Linter, record: CorpusRecord, only: (rule: Rule) => boolean): Promise<Finding[]> {
    const local = linter.lint([record], { failFast: true, only: (rule) => only(rule) && !isJudge(rule) });
    const [findings = []] = await this.calls.whileBusy(local);
    if (findings.length > 0 || !this.hasJudges) return findings;
    return (await linter.lint([record], { failFast: true, only: (rule) => only(rule) && isJudge(rule) })).flat();
  }

  private async fingerprint(linter: Linter, record: CorpusRecord, only?: (rule: Rule) => boolean): Promise<Prints> {
    return (await this.calls.whileBusy(linter.fingerprint([record], only)))[0] ?? [];
  }

  private async lintPartial(
    { record, waiting }: PartialRecord,
    fresh: Field[],
    layout: Layout,
    only: (rule: Rule) => boolean,
  ): Promise<Finding[]> {
    const linter = this.linters.row;
    const due = linter.rules.filter((rule) => only(rule) && isDue(rule, fresh, waiting));
    if (due.length === 0) return [];
    const findings = await this.lint(
      linter,
      { ...record, fields: fresh },
      (rule) => due.includes(rule) && isPerField(rule),
    );
    if (findings.length > 0 || due.every(isPerField)) return findings;
    const isWhole = (rule: Rule): boolean => due.includes(rule) && !isPerField(rule);
    const repeats = layout.output ? [] : linter.compare(await this.fingerprint(linter, record, isWhole));
    return repeats.length > 0 ? repeats : this.lint(linter, record, isWhole);
  }

  /** The last stage can put right only what it wrote. */
  private canRetry(findings: Finding[], fresh: Field[]): boolean {
    return findings.every(({ rule: id, field }) => {
      const rule = this.linters.row.rules.find((one) => one.id === id);
      return !rule || fresh.some(({ path, kind }) => (field ? path === field : reads(rule, kind)));
    });
  }
}

/** Only now, so that a retry is no repeat of the attempt that it mends. Another candidate may have come first. */
function settle(claims: readonly Claim[]): Rejection | undefined {
  const repeats = claims.flatMap(({ linter, prints }) => linter.compare(prints));
  if (repeats.length > 0) return rejectionOf(repeats, true);
  for (const { linter, prints } of claims) linter.remember(prints);
  return undefined;
}

function freshFields({ passed }: Draft, layout: Layout, { fields }: CorpusRecord): Field[] {
  const earlier = passed.get(layout) ?? [];
  return fields.filter(({ kind, text }) => !earlier.some((field) => field.kind === kind && field.text === text));
}

function rejection(findings: Finding[], retryable: boolean, row: Row): Rejection {
  return rejectionOf(findings, retryable, { row: withoutPending(row) });
}
