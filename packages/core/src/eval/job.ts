import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { AgarError } from "../base/errors.js";
import { shortHash } from "../base/hash.js";
import type { FlavorRef } from "../flavor/definition.js";
import type { EvalContext, Section } from "../flavor/evaluation.js";
import type { Flavor } from "../flavor/flavor.js";
import type { AskRole } from "../flavor/judge.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import { moduleFailure } from "../flavor/module.js";
import { compileFlavorRules } from "../flavor/rules.js";
import { promptId } from "../record/prompt-id.js";
import type { CorpusRecord } from "../record/record.js";
import { promptOf } from "../record/shapes.js";
import { loadRunFlavor } from "../run/frozen.js";
import { refuseInputs } from "../store/guard.js";
import { isRunFolder, RUN_FILES } from "../store/run-folder.js";
import type { WholeArm } from "./answers.js";
import { type ArmPlan, planArms } from "./arms.js";
import { driftSections } from "./drift.js";
import { graderOf, replyRules, ruleRates } from "./grade.js";
import { matcherOf } from "./match.js";
import { behaviourSections, gradeMeasures, measuresOf } from "./measures.js";
import { asList, type EvaluateOptions, modelName } from "./options.js";
import { probeSections } from "./probes.js";
import { readEvalPrompts } from "./prompts.js";
import { knownPrompts, questionsOf } from "./questions.js";
import { byLabel } from "./sections.js";
import { hasSideEffectAnswers, sideEffectSection } from "./side-effects.js";

/** All of an evaluation that can be settled without a key or a write. */
interface EvalJob {
  flavor: Flavor;
  run: string | undefined;
  folder: string;
  plan: ArmPlan;
  measure(arms: WholeArm[], askJudge: AskRole): Promise<Section[]>;
}

async function openFlavor(source: FlavorRef, run: string | undefined, options: EvaluateOptions): Promise<Flavor> {
  const { presets, set, models, rules, trust } = options;
  const overrides = { presets, set, models, rules, trust };
  if (run === undefined) return loadFlavor(source, overrides);
  if (typeof source !== "string") return loadRunFlavor(run, { ...overrides, flavor: source });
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
  const { thinking, temperature, samples = 1 } = options;
  const hash = shortHash(
    JSON.stringify([run && resolve(run), subjects, thinking, temperature, ...(samples > 1 ? [samples] : [])]),
  );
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
function judgeTurns(arms: readonly WholeArm[]): Map<string, number> {
  const keys = new Set(arms.flatMap(({ answers }) => answers.map(({ record }) => promptKey(record))));
  return new Map(keys.size > 1 ? [...keys].sort().map((key, turn) => [key, turn]) : []);
}

/** Puts the controls after the models under test, and the base last. The base stands in for a missing control. */
function putInOrder(arms: WholeArm[]): void {
  const hasControl = arms.some(({ control, base }) => control && !base);
  for (const arm of arms) if (arm.base) arm.control = !hasControl;
  const rank = ({ control, base }: WholeArm): number => (base ? 2 : Number(control));
  arms.sort((one, other) => rank(one) - rank(other));
}

function corpusOf(run: string | undefined): string | undefined {
  const dataset = run && join(run, RUN_FILES.dataset);
  return dataset && statSync(dataset, { throwIfNoEntry: false })?.size ? dataset : undefined;
}

export async function openJob(source: FlavorRef, options: EvaluateOptions): Promise<EvalJob> {
  const { baseline, regrade = false, sideEffects = false, gradeCutOff = false } = options;
  const run = options.run ?? (typeof source === "string" && isRunFolder(source) ? source : undefined);
  const flavor = await openFlavor(source, run, options);
  const subjects = [...asList(options.model).map(modelName), ...asList(options.answers).map((path) => resolve(path))];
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
  const { evaluation = {} } = flavor.module;
  const measures = measuresOf(flavor, prompts, rules, sideEffects);
  const declaresRates = measures.some(({ kind }) => kind !== "probe");
  if (!evaluation.measure && measures.length === 0 && !sideEffects && replyRules(rules).length === 0) {
    throw new AgarError("nothing-to-measure", {
      problem: "The flavor has no rule that reads an assistant's reply.",
      fix: "Add one under `graders`, with `in: assistant`.",
    });
  }

  async function flavorsOwn(context: EvalContext): Promise<Section[]> {
    if (evaluation.measure) return evaluation.measure(context);
    if (!declaresRates) return ruleRates(rules, context);
    // An answer that belongs to no set would be lost in silence.
    const sets = new Set([...Object.keys(flavor.config.evals), ...prompts.map(({ labels }) => String(labels.set))]);
    for (const { answers } of context.arms) byLabel(answers, "set", [...sets]);
    return [];
  }

  async function measure(arms: WholeArm[], askJudge: AskRole): Promise<Section[]> {
    judge = askJudge;
    turns = judgeTurns(arms);
    putInOrder(arms);
    const flags = graderOf(rules);
    const context = {
      vars: flavor.vars,
      prompts: prompts.filter(({ probe }) => !probe),
      arms,
      baseline,
      regrade,
      flags,
    };
    const own = await flavorsOwn(context).catch((cause) => {
      throw moduleFailure(flavor.locate(["module"]), cause);
    });
    const graded = await gradeMeasures(measures, arms, flags);
    return [
      ...behaviourSections(graded),
      ...own,
      ...probeSections(measures, arms),
      ...driftSections(arms),
      ...(sideEffects || hasSideEffectAnswers(arms) ? [await sideEffectSection(arms, graded, corpusOf(run))] : []),
    ];
  }

  const reading = { match: matcherOf(knownPrompts(prompts)), gradeCutOff };
  const plan = await planArms(
    { questions: questionsOf(prompts, measures, options), reading },
    evaluation,
    folder,
    options,
  );
  return { flavor, run, folder, plan, measure };
}
