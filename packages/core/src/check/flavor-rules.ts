import { AgarError } from "../base/errors.js";
import { warn } from "../base/job.js";
import { isOutOfReach } from "../flavor/consent.js";
import type { FlavorRef } from "../flavor/definition.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import { assertOwnRulesGiven, compileFlavorRules, everyRule } from "../flavor/rules.js";
import { savedConfig } from "../flavor/schema.js";
import { loadRunFlavor } from "../run/frozen.js";
import { status } from "../run/status.js";
import { stageRulesOnRows } from "../stage/stage-rules.js";
import { isRunFolder } from "../store/run-folder.js";
import { namedBuiltIns, tune } from "./choose-rules.js";
import { Judgements } from "./judgements.js";
import { journalOfRows, openJudging } from "./judging.js";
import type { CheckOptions } from "./options.js";
import { plainRules, type RuleSet } from "./rule-set.js";

/** Whether `only` asks for nothing but the user's own rules, which need no flavor and so no trust in it. */
async function namesNoRuleOf(run: string, { only, flavor }: CheckOptions): Promise<boolean> {
  if (!only || flavor !== undefined) return false;
  return !everyRule(savedConfig((await status(run)).manifest)).some(({ id }) => only.includes(id));
}

/** The rules of `options.flavor`, or else of the run's frozen flavor, and the new ones. */
export async function flavorRules(corpus: string, options: CheckOptions): Promise<RuleSet> {
  const { only, bans = [] } = options;
  const isRun = isRunFolder(corpus);
  const loading = isRun ? loadRunFlavor(corpus, options) : loadFlavor(options.flavor as FlavorRef, options);
  const flavor = await loading.catch(async (error) => {
    if (!(isOutOfReach(error) && isRun && (await namesNoRuleOf(corpus, options)))) throw error;
  });
  if (!flavor) return plainRules(corpus, options);
  if (!only) assertOwnRulesGiven(flavor);
  const { config, own } = flavor;
  const ofStages = config.stages.flatMap(({ rules }) => rules);
  const declared = [...everyRule(config), ...own.rules].map(({ id }) => id);
  config.bans.push(...namedBuiltIns(options, declared));
  const configs = [...config.rules, ...config.bans, ...config.graders];
  tune([...configs, ...ofStages], options);

  // A grader runs only when named. So does a rule for one of the flavor's other outputs, unless they are here.
  const others = [...config.graders, ...configs.filter(({ when }) => when?.output && !isRun)].map(({ id }) => id);
  // The sets of --against get a rule of their own, with a number, where the flavor's is for some rows only.
  const isNamed = (id: string): boolean =>
    Boolean(only?.includes(id) || only?.includes(id.replace(/(?<=^eval-overlap)-\d+$/, "")));
  const runs = ({ id }: { id: string }): boolean => (only ? isNamed(id) : !others.includes(id));
  const runsOnStage = ({ id }: { id: string }): boolean => !only || isNamed(id);
  const roles = [
    ...new Set([...configs.filter(runs), ...ofStages.filter(runsOnStage)].flatMap(({ judge }) => judge?.model ?? [])),
  ];
  const { calls, judges, close } = openJudging(corpus, flavor, roles, options);
  const judgements = new Judgements(options.onJudgement);
  const { row, graders, stages } = await compileFlavorRules(flavor, {
    ask: judges.ask,
    spender: calls,
    onJudgement: judgements.add,
    noVerdict: "error",
  });
  const stageRules = stageRulesOnRows(flavor, stages, {
    journal: await journalOfRows(corpus),
    onLost({ id }, problem) {
      if (!only || configs.some((other) => other.id === id)) return warn(problem);
      throw new AgarError("idle-rule", {
        at: corpus,
        problem,
        fix: "Check the run that wrote them, or leave the rule out.",
      });
    },
  });

  // A run's rows have met its frozen rules, with labels that the rows themselves may not carry.
  const asked = [...(only ?? []), ...own.rules.map(({ id }) => id)];
  const isNew = (id: string): boolean =>
    config.bans.some(
      (ban, index) => ban.id === id && bans.some((file) => flavor.locate(["bans", index]).startsWith(file)),
    );
  return {
    rules: [...[...row, ...graders].filter(runs), ...stageRules.filter(runsOnStage)],
    inputs: [...bans, ...flavor.files.used.values(), ...flavor.yamlFiles],
    mayIdle: ({ rule, lacks }) => !asked.includes(rule.id) && !isNew(rule.id) && (lacks === "value" || !options.flavor),
    calls,
    judgements,
    close,
  };
}
