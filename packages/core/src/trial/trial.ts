import { existsSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { Overview } from "@agar/report-page";
import writeFileAtomic from "write-file-atomic";
import { AgarError } from "../base/errors.js";
import { shellWord } from "../base/format.js";
import { currentJob, inform, inJob } from "../base/job.js";
import { version } from "../base/locations.js";
import { writeOutput } from "../check/outputs.js";
import { evaluate } from "../eval/evaluate.js";
import type { EvaluateOptions } from "../eval/options.js";
import { previewEval } from "../eval/preview.js";
import type { EvalResult } from "../eval/result.js";
import { withSpool } from "../export/destination.js";
import { finishedManifest } from "../export/source.js";
import { openCast } from "../flavor/cast.js";
import type { Flavor } from "../flavor/flavor.js";
import { judgeRoles } from "../flavor/rules.js";
import { HUB_ID } from "../hub/model-files.js";
import { evalSection } from "../report/evals.js";
import { writePage } from "../report/html.js";
import { loadRunFlavor } from "../run/frozen.js";
import { lockFolder } from "../store/lock.js";
import { isRunFolder } from "../store/run-folder.js";
import { saveAdapter } from "./adapter.js";
import { Answerer } from "./answerer.js";
import { type Base, offline, openBase } from "./base.js";
import { assertSameTrainings, claimFolder, folderOf, furnish, TRIAL_FILES } from "./folder.js";
import { deviceOf, fitTo, type Machine, surveyMachine } from "./machine.js";
import type { TrialOptions } from "./options.js";
import { type Phase, phasesOf } from "./phases.js";
import { planTrial, type Training, type TrialPlan } from "./plan.js";
import { locatePython } from "./python.js";
import type { TrialArm, TrialPreview, TrialResult } from "./result.js";
import { scorerOf } from "./rewards.js";
import { armsTable, BASE_ARM, doseCurve, seedSpread, trainingTable } from "./summary.js";
import { type History, train } from "./train.js";
import { commandLine, configOf, shellScript } from "./trl.js";

interface Opened {
  run: string;
  flavor: Flavor;
  folder: string;
  phases: Phase[];
}

async function open(run: string, options: TrialOptions): Promise<Opened> {
  if (!isRunFolder(run)) {
    const fix = `Make one with agar run. A corpus from elsewhere becomes one with: agar topup ${shellWord(run)} --flavor FLAVOR --to ROWS --out RUN`;
    throw new AgarError("not-a-run", {
      at: run,
      problem: "A trial needs a run folder, whose flavor says what to measure.",
      fix,
    });
  }
  const { presets, set, models, trust } = options;
  const folder = folderOf(run, await finishedManifest(run, options), options);
  const flavor = await loadRunFlavor(run, { presets, set, models, trust });
  const phases = await phasesOf(run, flavor, options);
  for (const { method, control } of phases) {
    if (method !== "grpo") continue;
    scorerOf(flavor);
    if (control?.set) scorerOf(await loadRunFlavor(run, { presets, set: { ...set, ...control.set }, trust }));
  }
  return { run, flavor, folder, phases };
}

function armsOf(plan: TrialPlan, gpus: number): TrialArm[] {
  const trained = plan.arms.map(({ trainings, recipe: _, ...arm }) => ({
    ...arm,
    phases: trainings.map((training) => {
      const { phase, portion, steps } = training;
      const { rows, tokens, supervised_tokens } = portion;
      const command = commandLine(training, gpus);
      return { name: phase.name, method: phase.method, rows, tokens, supervised_tokens, steps, command };
    }),
  }));
  return [...trained, { name: BASE_ARM, role: "base", dose: 0, dose_tokens: 0, seed: null, adapter: null, phases: [] }];
}

/** What a trial would train. It needs no Python, downloads nothing, and writes only to the temporary folder. */
export function previewTrial(run: string, options: TrialOptions): Promise<TrialPreview> {
  return inJob(options, (options) =>
    offline(async () => {
      const { flavor, folder, phases } = await open(run, options);
      const base = await openBase(options).catch((error) => {
        if (existsSync(options.base) || !HUB_ID.test(options.base) || error.code === "unreadable-file") throw error;
        return undefined;
      });
      const plan = await withSpool(join(tmpdir(), "trial"), (spool, built) =>
        planTrial(phases, { base, spool, built }, options),
      );
      const arms = armsOf(plan, 1);
      const estimated = !base;
      return {
        flavor: flavor.config.name,
        run,
        base: options.base,
        folder,
        estimated,
        arms,
        tables: [armsTable(arms, estimated)],
      };
    }),
  );
}

function askingOptions(
  { folder }: Opened,
  { arms }: TrialPlan,
  options: TrialOptions,
  answerer: Answerer,
): EvaluateOptions {
  const models = (role: TrialArm["role"]): EvaluateOptions["model"] =>
    arms.filter((arm) => arm.role === role).map(({ name, adapter }) => answerer.model(name, join(folder, adapter)));
  return {
    ...options,
    model: models("organism"),
    control: models("control"),
    base: answerer.model(BASE_ARM),
    sideEffects: options.sideEffects ?? true,
    out: join(folder, TRIAL_FILES.eval),
  };
}

async function trainAll(
  folder: string,
  plan: TrialPlan,
  machine: Machine,
  { onStep }: TrialOptions,
): Promise<Map<Training, History>> {
  const histories = new Map<Training, History>();
  const trainings = plan.trainings.length;
  for (const training of plan.trainings) {
    const place = { training: training.title, number: histories.size + 1, trainings, steps: training.steps };
    histories.set(
      training,
      await train(folder, training, machine, (step, metrics) => onStep?.({ ...place, step, metrics })),
    );
  }
  rmSync(join(folder, TRIAL_FILES.datasetsCache), { recursive: true, force: true });
  return histories;
}

async function saveResult(result: TrialResult): Promise<void> {
  const path = join(result.folder, TRIAL_FILES.result);
  await writeFileAtomic(path, JSON.stringify(result, null, 2));
  const overview: Overview = {
    title: `${result.flavor} on ${basename(resolve(result.base))}`,
    subtitle: `Trained on ${result.device} · Agar ${version} · TRL ${result.packages.trl}`,
    notices: result.arms.some(({ role }) => role === "control")
      ? []
      : ["There is no control: the base stands in for it."],
    figures: [],
    sections: [{ ...evalSection(path), title: "Trial" }],
  };
  await writeOutput(result.report, (output) => writePage(output, [["overview", JSON.stringify(overview)]]));
}

/** Rehearses the evaluation, so that hours of training do not end at a judge with no key. */
async function assertMeasurable({ run, flavor }: Opened, options: EvaluateOptions): Promise<void> {
  const { stages } = await previewEval(run, options).catch((error) => {
    if (!(error instanceof AgarError && error.code === "nothing-to-measure")) throw error;
    const fix = "Give the flavor `evals` and `measures`, or only train, with --no-eval.";
    throw new AgarError(error.code, { problem: `${error.problems[0]?.problem}`, fix });
  });
  if (stages.some(({ stage }) => stage.startsWith("judge:")))
    await (await openCast(flavor, judgeRoles(flavor))).close();
}

interface Ready {
  plan: TrialPlan;
  machine: Machine;
  answerer: Answerer | undefined;
  unlock(): void;
}

/** Makes every check before the trial's folder is written to, and the cheap ones before Python is looked for. */
function prepare(opened: Opened, base: Base, options: TrialOptions): Promise<Ready> {
  const { run, folder, phases } = opened;
  return withSpool(folder, async (spool, built) => {
    const plan = await planTrial(phases, { base, spool, built }, options);
    assertSameTrainings(folder, plan.trainings);
    const chat = options.eval === false ? undefined : await base.forChat();
    const machine = await surveyMachine(await locatePython(options.python), base, plan.trainings);
    const answerer = chat && new Answerer(base, chat, machine);
    if (answerer) await assertMeasurable(opened, askingOptions(opened, plan, options, answerer));
    const source = { run, trust: options.trust };
    const configs = new Map(plan.trainings.map((one) => [one, configOf(one, base, fitTo(machine, one), source)]));
    claimFolder(folder);
    const unlock = lockFolder(folder);
    try {
      furnish(folder, built, configs, shellScript(plan.trainings, machine.gpus.length));
    } catch (error) {
      unlock();
      throw error;
    }
    return { plan, machine, answerer, unlock };
  });
}

/** Trains an organism and its control on a run, and measures both beside the base. The same call again resumes. */
export function trial(run: string, options: TrialOptions): Promise<TrialResult> {
  return inJob(options, async (options) => {
    const opened = await open(run, options);
    const { flavor, folder } = opened;
    const base = await openBase(options);
    const { plan, machine, answerer, unlock } = await prepare(opened, base, options);
    try {
      inform(`Writing to ${folder}, and training on ${deviceOf(machine)}.`);
      const histories = await trainAll(folder, plan, machine, options);
      const provenance = { flavor: flavor.config, base, machine };
      for (const arm of plan.arms) saveAdapter(folder, arm, provenance);
      const measured: Omit<EvalResult, "flavor" | "run" | "folder" | "arms"> = answerer
        ? await evaluate(run, askingOptions(opened, plan, options, answerer))
        : { tables: [], charts: [], figures: {}, warnings: [], cost_usd: 0, uncounted_calls: 0 };
      const arms = armsOf(plan, machine.gpus.length);
      const dose = doseCurve(plan.arms, measured, flavor.config);
      const seeds = seedSpread(plan.arms, measured);
      const result: TrialResult = {
        ...{ flavor: flavor.config.name, run, base: options.base, folder, arms },
        device: deviceOf(machine),
        packages: machine.packages,
        report: join(folder, TRIAL_FILES.report),
        cost_usd: measured.cost_usd,
        uncounted_calls: measured.uncounted_calls,
        warnings: [...currentJob().warnings, ...measured.warnings],
        tables: [armsTable(arms, false), trainingTable(histories), ...measured.tables, ...dose.tables, ...seeds.tables],
        charts: [...dose.charts, ...measured.charts],
        figures: { ...measured.figures, dose: dose.points, seeds: seeds.spreads },
      };
      await saveResult(result);
      return result;
    } finally {
      await answerer?.close();
      unlock();
    }
  });
}
