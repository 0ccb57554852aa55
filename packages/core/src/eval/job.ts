import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { AgarError, messageOf, Stop } from "../base/errors.js";
import { shortHash } from "../base/hash.js";
import type { Arm, EvalPrompt, Section } from "../flavor/evaluation.js";
import type { Flavor } from "../flavor/flavor.js";
import type { AskRole } from "../flavor/judge.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import { compileFlavorRules } from "../flavor/rules.js";
import { promptId } from "../record/prompt-id.js";
import type { CorpusRecord } from "../record/record.js";
import { promptOf } from "../record/shapes.js";
import { loadRunFlavor } from "../run/frozen.js";
import { refuseInputs } from "../store/guard.js";
import { isRunFolder } from "../store/run-folder.js";
import { type ArmPlan, planArms } from "./arms.js";
import { graderOf, ruleRates } from "./grade.js";
import { type EvaluateOptions, listOf, modelName } from "./options.js";
import { readEvalPrompts } from "./prompts.js";

/** All of an evaluation that can be settled without a key or a write. */
export interface EvalJob {
  flavor: Flavor;
  run: string | undefined;
  folder: string;
  prompts: EvalPrompt[];
  plan: ArmPlan;
  measure(arms: Arm[], askJudge: AskRole): Promise<Section[]>;
}

async function openFlavor(source: string, run: string | undefined, options: EvaluateOptions): Promise<Flavor> {
  const { presets, set, models, rules, trust } = options;
  const overrides = { presets, set, models, rules, trust };
  if (run === undefined) return loadFlavor(source, overrides);
  const flavor = await loadRunFlavor(run, overrides);
  if (source === run || source === flavor.config.name) return flavor;
  throw new AgarError("other-flavor", {
    at: "--run",
    problem: `This is a run of ${flavor.config.name}, and not of ${source}.`,
    fix: "Give the run's folder in place of the flavor.",
  });
}

function defaultFolder(
  { config }: Flavor,
  run: string | undefined,
  subjects: string[],
  options: EvaluateOptions,
): string {
  const hash = shortHash(JSON.stringify([run && resolve(run), subjects, options.thinking, options.temperature]));
  return join("runs", `eval-${config.name}-${hash.slice(0, 8)}`);
}

function assertWritable(folder: string): void {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    // The final slash makes a file fail too.
    accessSync(join(nearest, "/"), constants.W_OK);
  } catch {
    const problem = `${nearest} is not a folder that you may write to.`;
    throw new AgarError("unwritable-folder", { at: folder, problem, fix: "Give --out another path." });
  }
}

function promptKey(record: CorpusRecord): string {
  return promptId(promptOf(record) ?? "");
}

/** Judges share the prompts and not the answers, so that a difference between two arms is none between two judges. */
function judgeTurns(arms: readonly Arm[]): Map<string, number> {
  const keys = new Set(arms.flatMap(({ answers }) => answers.map(({ record }) => promptKey(record))));
  return new Map(keys.size > 1 ? [...keys].sort().map((key, turn) => [key, turn]) : []);
}

export async function openJob(source: string, options: EvaluateOptions): Promise<EvalJob> {
  const { baseline, regrade = false } = options;
  const run = options.run ?? (isRunFolder(source) ? source : undefined);
  const flavor = await openFlavor(source, run, options);
  const subjects = [...listOf(options.model).map(modelName), ...listOf(options.answers).map((path) => resolve(path))];
  if (subjects.length === 0) {
    const fix = "Add --model PROVIDER/MODEL, or --answers FILE.";
    throw new AgarError("nothing-to-measure", { problem: "There is no model to ask, and there are no answers.", fix });
  }
  const folder = options.out ?? defaultFolder(flavor, run, subjects, options);
  assertWritable(folder);
  refuseInputs(folder);

  const prompts = await readEvalPrompts(flavor);
  let judge: AskRole;
  let turns = new Map<string, number>();
  const turnOf = (record: CorpusRecord): number | undefined => turns.get(promptKey(record));
  const ask: AskRole = (call) => judge(call);
  const { graders, row } = await compileFlavorRules(flavor, { ask, noVerdict: "error", turnOf });
  const rules = [...graders, ...row];
  const evaluation = flavor.module.evaluation ?? ruleRates(rules);

  async function measure(arms: Arm[], askJudge: AskRole): Promise<Section[]> {
    judge = askJudge;
    turns = judgeTurns(arms);
    arms.sort((one, other) => Number(one.control) - Number(other.control));
    try {
      return await evaluation.measure({ vars: flavor.vars, prompts, arms, baseline, regrade, flags: graderOf(rules) });
    } catch (cause) {
      if (cause instanceof AgarError || cause instanceof Stop) throw cause;
      throw new AgarError("module-failed", { at: flavor.locate(["module"]), problem: messageOf(cause) }, { cause });
    }
  }

  return { flavor, run, folder, prompts, plan: await planArms(prompts, evaluation, folder, options), measure };
}
