import { existsSync } from "node:fs";
import { join } from "node:path";
import { AgarError, suggest } from "../base/errors.js";
import { JOURNAL_FILE } from "../call/standalone.js";
import { assertSafeOutputs } from "../check/outputs.js";
import type { Arm, EvalPrompt, Evaluation } from "../flavor/evaluation.js";
import type { Model } from "../model/model.js";
import { assertReplaceable, realPath } from "../store/guard.js";
import { assertOneMode, readArms } from "./answers.js";
import { askAll, type Decoding, type Subject } from "./ask.js";
import type { EvalJournal } from "./journal.js";
import { type EvaluateOptions, listOf, modelName } from "./options.js";
import { EVAL_FILES } from "./result.js";
import { saveInFolder } from "./save.js";

function assertNoIdleFlag(options: EvaluateOptions, { reads = [] }: Evaluation, asks: boolean): void {
  const unread = (["baseline", "regrade"] as const).find((key) => options[key] && !reads.includes(key));
  const unused = (["thinking", "temperature", "maxTokens"] as const).find((key) => !asks && options[key] !== undefined);
  if (!unread && !unused) return;
  throw new AgarError("idle-flag", {
    at: `--${(unread ?? unused)?.replace("T", "-t")}`,
    problem: unread ? "This flavor's evaluation has no use for it." : "No model is asked, so it does nothing.",
    fix: unread === "baseline" ? "For a baseline model, use --control." : "Leave it out.",
  });
}

export interface ArmPlan {
  saved: Arm[];
  /** The models to ask. */
  wanted: { model: string | Model; control: boolean }[];
  decoding: Decoding;
}

/** Reads the saved answers, and refuses what can be refused before anything is paid for. */
export async function planArms(
  prompts: EvalPrompt[],
  evaluation: Evaluation,
  folder: string,
  options: EvaluateOptions,
): Promise<ArmPlan> {
  const files = [
    ...listOf(options.answers).map((path) => ({ path, control: false })),
    ...listOf(options.controlAnswers).map((path) => ({ path, control: true })),
  ];
  const saved = await readArms(files, prompts);
  const configs = saved.map(({ name }) => name);
  const controls = listOf(options.control);
  for (const arm of saved) arm.control ||= controls.includes(arm.name);
  const unknown = controls.find((one) => typeof one === "string" && !one.includes("/") && !configs.includes(one));
  if (typeof unknown === "string") {
    const problem = `"${unknown}" is neither PROVIDER/MODEL nor a config of the answers.`;
    throw new AgarError("unknown-config", {
      at: "--control",
      problem,
      fix: configs.length > 0 ? suggest(unknown, configs) : "Name a model.",
    });
  }
  const wanted = [
    ...listOf(options.model).map((model) => ({ model, control: false })),
    ...controls.filter((one) => !configs.includes(one as string)).map((model) => ({ model, control: true })),
  ];
  assertNoIdleFlag(options, evaluation, wanted.length > 0);
  const {
    thinking = evaluation.defaults?.thinking ?? false,
    maxTokens = evaluation.defaults?.maxTokens ?? (thinking ? 4096 : 1024),
    temperature = 0,
  } = options;
  const names = wanted.map(({ model }) => modelName(model));
  assertOneMode([...saved, ...names.map((name) => ({ name, thinking }))]);
  const plan = { saved, wanted, decoding: { thinking, temperature, maxTokens } };
  if (wanted.length === 0) return plan;

  const repeated = names.find((name, index) => configs.includes(name) || names.indexOf(name) < index);
  if (repeated) {
    throw new AgarError("repeated-config", { problem: `"${repeated}" is given twice.`, fix: "Give each model once." });
  }
  if (prompts.length === 0) {
    const fix = "List a file of prompts under `evals`, or give --answers.";
    throw new AgarError("nothing-to-measure", { problem: "The flavor has no eval prompts to ask.", fix });
  }
  assertSafeOutputs(
    { "--out": join(folder, EVAL_FILES.answers) },
    files.map(({ path }) => path),
  );
  if (!existsSync(join(folder, JOURNAL_FILE))) {
    for (const name of Object.values(EVAL_FILES)) assertReplaceable(realPath(join(folder, name)));
  }
  return plan;
}

/** The saved arms, and then one for each model asked. */
export async function gatherArms(
  { saved, wanted, decoding }: ArmPlan,
  prompts: EvalPrompt[],
  journal: EvalJournal,
  options: EvaluateOptions,
): Promise<Arm[]> {
  if (wanted.length === 0) return saved;
  const path = join(journal.folder, EVAL_FILES.answers);
  const opened: Omit<Subject, "attempt">[] = [];
  for (const { model, control } of wanted) opened.push({ model: await journal.openModel(model), control });
  const calls = await journal.callsTo(opened.map(({ model }) => model));
  const subjects = opened.map((subject) => ({ ...subject, attempt: journal.attemptOf(subject.model) }));
  const rows = await askAll(calls, subjects, prompts, decoding, options.onAnswer);
  saveInFolder(
    journal.folder,
    EVAL_FILES.answers,
    rows.map((row) => JSON.stringify(row)),
  );
  // Read back like any other file, so that grading it again later gives the same result.
  const arms = [...saved, ...(await readArms([{ path, control: false }], prompts))];
  assertOneMode(arms);
  return arms;
}
