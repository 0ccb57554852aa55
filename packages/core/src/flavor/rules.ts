import { AgarError } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { type KeyPath, validate } from "../base/validate.js";
import type { EmbedContext } from "../embed/embedder.js";
import { compileRules, withSetsApart } from "../lint/compile-rules.js";
import type { JudgeConfig } from "../lint/judge-config.js";
import { oncePerItem } from "../lint/once-per-item.js";
import type { Rule } from "../lint/rule.js";
import { listOf, type RuleConfig, ruleConfigSchema, savedKeys } from "../lint/rule-config.js";
import type { Flavor } from "./flavor.js";
import { invalidFlavor } from "./invalid-flavor.js";
import { compileJudgeRequest, JUDGE_VARIABLES, Judge, type JudgeContext, type JudgePlan } from "./judge.js";
import { assertSelection } from "./mix.js";
import type { SavingJudge } from "./saved-verdicts.js";
import type { FlavorConfig } from "./schema.js";
import { compileTree } from "./tree.js";

interface RuleContext extends JudgeContext, EmbedContext {}

export interface FlavorRules {
  /** What every row must pass: the flavor's rules, the bans added since, the caller's own, and `duplicate`. */
  row: Rule[];
  /** Rules that only measure, select or grade. */
  graders: Rule[];
  /** Each stage's own, by its place under `stages`. */
  stages: Rule[][];
  /** The rules and graders whose verdicts go into a row's metadata. */
  saving: SavingJudge[];
  /** Every judge among them, for a job that wants its verdicts and not its findings. */
  judges: JudgeRule[];
}

interface JudgeRule extends Omit<SavingJudge, "key"> {
  config: JudgeConfig;
  /** The place under `stages` of the stage whose output it reads, if it reads no row. */
  stage: number | undefined;
}

interface Entry {
  config: RuleConfig;
  path: KeyPath;
}

/** Fills in the variables. A judge's prompt waits for its row. */
function rendered(flavor: Flavor, { judge, ...config }: RuleConfig, path: KeyPath): RuleConfig {
  const value = compileTree(config, path, flavor.locate).render({ scope: flavor.vars });
  const locate = (keys: KeyPath): string => flavor.locate([...path, ...keys]);
  return { ...validate(ruleConfigSchema, { value, locate }, "invalid-flavor"), ...(judge && { judge }) };
}

function entriesAt(flavor: Flavor, configs: readonly RuleConfig[], ...parent: KeyPath): Entry[] {
  return configs.map((config, index) => {
    const path = [...parent, index];
    return { path, config: parent[0] === "bans" ? config : rendered(flavor, config, path) };
  });
}

/** The flavor's rules and graders with their variables filled in, and the bans added since. */
export function ruleConfigs(flavor: Flavor): RuleConfig[] {
  const sections = ["rules", "bans", "graders"] as const;
  return sections.flatMap((section) => entriesAt(flavor, flavor.config[section], section)).map(({ config }) => config);
}

/** All that a flavor declares, its stages' own included. */
export function everyRule({ rules, bans, graders, stages }: FlavorConfig): RuleConfig[] {
  return [rules, bans, graders, ...stages.map((stage) => stage.rules)].flat();
}

/** The roles that judges use. */
export function judgeRoles({ config }: Flavor): string[] {
  return [...new Set(everyRule(config).flatMap(({ judge }) => judge?.model ?? []))];
}

function judgePlan(flavor: Flavor, { config, path }: Entry, labels: readonly string[]): JudgePlan {
  const plan = compileJudgeRequest(flavor, config, path);
  const known = [
    ...JUDGE_VARIABLES,
    ...Object.keys(flavor.vars),
    ...flavor.stages.flatMap(({ name, once }) => (once ? name : [])),
    ...flavor.mix.declared.keys(),
    ...labels,
  ];
  if (path[0] !== "graders" || config.judge?.save_as)
    for (const template of plan.templates) template.assertReadsOnly(known);
  if (plan.reads.some((name) => JUDGE_VARIABLES.includes(name))) return plan;
  const at = flavor.locate([...path, "judge"]);
  throw invalidFlavor(at, "This judge's prompt never shows it the row.", "Add {{ transcript }}.");
}

function assertCanSave({ config, mix, locate }: Flavor, { config: rule, path }: Entry, labels: string[]): void {
  const key = rule.judge?.save_as;
  if (key === undefined) return;
  const at = locate([...path, "judge", "save_as"]);
  if (path[0] === "stages") {
    const fix = "Move it to the flavor's `rules` or `graders`, with `in` for the fields that it reads.";
    throw invalidFlavor(at, "A stage's rule reads that stage's output, and has no row to save a verdict in.", fix);
  }
  const taken = ["id", ...mix.declared.keys(), ...labels, ...savedKeys(config)];
  if (taken.indexOf(key) === taken.lastIndexOf(key)) return;
  throw invalidFlavor(at, `Something else writes "${key}" in the row.`, "Choose another name.");
}

/** Adds the judges among them to `found`. */
async function compile(
  flavor: Flavor,
  entries: Entry[],
  context: RuleContext,
  found: JudgeRule[] = [],
): Promise<Rule[]> {
  const labels = [...flavor.layouts.flatMap((layout) => layout.labels), "output"];
  const at = (index: number, ...keys: PropertyKey[]): string =>
    flavor.locate([...(entries[index]?.path ?? []), ...keys]);
  for (const [index, { config, path }] of entries.entries()) {
    // A grader may read labels that only eval rows have.
    if (path[0] !== "graders" || config.judge?.save_as) assertSelection(flavor, config, path, labels);
    assertCanSave(flavor, { config, path }, labels);
    const unknown = listOf(config.when?.output).find((name) => !flavor.config.outputs[name]?.record);
    if (unknown) throw invalidFlavor(at(index, "when"), `No output "${unknown}" has its own record.`, "Use `unless`.");
    for (const ref of listOf(config.against)) flavor.files.resolve(ref, at(index, "against"));
  }
  const judges = entries.map(
    (entry) => entry.config.judge && new Judge(flavor, entry.config.id, judgePlan(flavor, entry, labels), context),
  );
  const rules = await compileRules(
    entries.map(({ config }) => config),
    {
      ...context,
      locate: at,
      resolve: (ref) => flavor.files.resolve(ref, at(0)),
      checks: flavor.module.checks,
      judge: (_, index) => judges[index]?.checkRecords,
    },
  );
  for (const [index, rule] of rules.entries()) {
    const [{ config, path }, judge] = [itemAt(entries, index), judges[index]];
    const stage = path[0] === "stages" ? Number(path[1]) : undefined;
    if (config.judge && judge) found.push({ rule, judge, config: config.judge, stage });
  }
  return rules;
}

/** A rule for chats in a flavor of documents, or the reverse, would pass every row unread. */
function assertReadsSomething({ config, locate }: Flavor, rule: Rule, path: KeyPath): void {
  const records = [config, ...Object.values(config.outputs)].map(({ record }) => record);
  const isDocument = records.flatMap((record) => (record ? "text" in record : []));
  if (!rule.in || rule.in.some((kind) => isDocument.includes(kind === "text"))) return;
  const problem = `Rule "${rule.id}" reads ${rule.in.join(", ")}, which this flavor's rows do not have.`;
  throw invalidFlavor(
    locate([...path, "in"]),
    problem,
    `Set \`in\` to ${isDocument[0] ? "text" : "user, assistant or reasoning"}.`,
  );
}

/** The keys of the metadata that no model writes. A retry could not clear a finding there. */
function plannedMetadata({ config, mix, stages, locate }: Flavor): Set<string> {
  const written = stages.flatMap(({ requests, source, gives }) => (source || requests.length > 0 ? gives : []));
  const isWritten = (value: unknown): boolean =>
    compileTree(value, [], locate).templates.some(({ reads }) => reads.some((name) => written.includes(name)));
  const entries = [config, ...Object.values(config.outputs)].flatMap(({ record }) =>
    Object.entries(record?.metadata ?? {}),
  );
  const planned = new Set([...mix.declared.keys(), ...entries.map(([key]) => key), ...savedKeys(config)]);
  for (const [key, value] of entries) if (isWritten(value)) planned.delete(key);
  return planned;
}

/** Makes a fresh set of the flavor's rules. It loads no model or eval set: a linter prepares those it is given. */
export async function compileFlavorRules(flavor: Flavor, context: RuleContext): Promise<FlavorRules> {
  const { config } = flavor;
  const declared = [...entriesAt(flavor, config.rules, "rules"), ...entriesAt(flavor, config.bans, "bans")];
  // No flavor can switch off the rule against exact repeats, or narrow it to some rows.
  const own = declared.find((entry) => entry.config.id === "duplicate")?.config;
  if (
    !own ||
    Object.keys(own).some((key) => !["id", "in", "message"].includes(key)) ||
    flavor.module.checks?.duplicate
  ) {
    declared.push({ config: own ? { id: "duplicate-row", use: "duplicate" } : { id: "duplicate" }, path: [] });
  }
  const widened: Entry[] = [];
  for (const entry of declared) {
    const [own, named] = withSetsApart(entry.config, config.flags.against);
    entry.config = own;
    if (named) widened.push({ config: named, path: entry.path });
  }
  const judges: JudgeRule[] = [];
  const withGraders = [...declared, ...entriesAt(flavor, config.graders, "graders")];
  const all = await compile(flavor, withGraders, context, judges);
  for (const [index, { config, path }] of withGraders.entries()) {
    if (path[0] !== "graders" || config.judge?.save_as) assertReadsSomething(flavor, itemAt(all, index), path);
  }
  const stages = config.stages.map(async ({ rules }, index) => {
    const compiled = await compile(flavor, entriesAt(flavor, rules, "stages", index, "rules"), context, judges);
    // A stage's output is plain text, whichever kind of field the check would read in a row.
    return compiled.map((rule) => ({ ...("compare" in rule ? oncePerItem(rule) : rule), in: undefined }));
  });
  // A flavor may describe in its metadata what it bans from its rows. What the user adds must be nowhere.
  const planned = plannedMetadata(flavor);
  const isAdded = ({ config: { against }, path }: Entry): boolean =>
    path[0] === "bans" || listOf(against).some((set) => config.flags.against.includes(set));
  const entries = [...declared, ...widened];
  const row = [...all.slice(0, declared.length), ...(await compile(flavor, widened, context))].map((rule, index) =>
    isAdded(itemAt(entries, index)) ? { ...rule, readsMetadata: (key: string) => !planned.has(key) } : rule,
  );
  return {
    row: [...row, ...flavor.own.rules],
    graders: all.slice(declared.length),
    stages: await Promise.all(stages),
    saving: judges.flatMap(({ rule, judge, config: { save_as: key } }) => (key ? { key, rule, judge } : [])),
    judges,
  };
}

/** Rules given as objects cannot be frozen, and a run must not go on without them. */
export function assertOwnRulesGiven({ config, own }: Flavor): void {
  const missing = config.library_rules.filter((id) => !own.rules.some((rule) => rule.id === id));
  if (missing.length === 0) return;
  throw new AgarError("missing-rules", {
    problem: `This run was made with rules given as objects: ${missing.join(", ")}.`,
    fix: 'Pass them again in `rules`, or give them up with --set "library_rules=[]".',
  });
}
