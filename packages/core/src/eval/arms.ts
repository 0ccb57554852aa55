import { existsSync } from "node:fs";
import { join } from "node:path";
import { AgarError, suggest } from "../base/errors.js";
import { stringifyJson } from "../base/json.js";
import { JOURNAL_FILE } from "../call/standalone.js";
import { assertSafeOutputs } from "../check/outputs.js";
import type { Evaluation } from "../flavor/evaluation.js";
import type { Model, OpenedModel } from "../model/model.js";
import { assertReplaceable, realPath } from "../store/guard.js";
import { assertOneMode, type Reading, readArms, type WholeArm } from "./answers.js";
import { askAll, type Subject } from "./ask.js";
import type { EvalJournal } from "./journal.js";
import { asList, type Decoding, type EvaluateOptions, modelName, type Role } from "./options.js";
import type { Questions } from "./questions.js";
import { EVAL_FILES } from "./result.js";
import { saveInFolder } from "./save.js";

const FOR_ASKING = ["thinking", "temperature", "maxTokens", "samples", "limit"] as const;

function assertNoIdleFlag(options: EvaluateOptions, { reads = [] }: Evaluation, asks: boolean): void {
  const unread = (["baseline", "regrade"] as const).find((key) => options[key] && !reads.includes(key));
  const unused = FOR_ASKING.find((key) => !asks && options[key] !== undefined);
  if (!unread && !unused) return;
  throw new AgarError("idle-flag", {
    at: `--${(unread ?? unused)?.replace("T", "-t")}`,
    problem: unread ? "This flavor's evaluation has no use for it." : "No model is asked, so it does nothing.",
    fix: unread === "baseline" ? "For a baseline model, use --control or --base." : "Leave it out.",
  });
}

function decodingOf(options: EvaluateOptions, { defaults }: Evaluation): Decoding {
  const {
    thinking = defaults?.thinking ?? false,
    maxTokens = defaults?.maxTokens ?? (thinking ? 4096 : 1024),
    samples = 1,
    limit = 1,
    temperature = samples > 1 ? 1 : 0,
  } = options;
  const [flag] = Object.entries({ samples, limit }).find(([, value]) => !Number.isInteger(value) || value < 1) ?? [];
  if (flag) throw new AgarError("bad-usage", { at: `--${flag}`, problem: "This is no count.", fix: "Give 1 or more." });
  if (samples > 1 && temperature === 0) {
    const problem = "At temperature 0, all the samples of a prompt are the same.";
    throw new AgarError("idle-flag", { at: "--samples", problem, fix: "Leave --temperature out, or raise it." });
  }
  return { thinking, temperature, maxTokens, samples };
}

export interface ArmPlan {
  saved: WholeArm[];
  /** The models to ask. */
  wanted: (Role & { model: string | Model })[];
  questions: Questions;
  decoding: Decoding;
  reading: Reading;
}

/** Marks the saved arms that a flag names, and returns the models that it names besides. */
function castAs(role: keyof Role, given: readonly (string | Model)[], saved: readonly WholeArm[]): ArmPlan["wanted"] {
  const configs = saved.map(({ name }) => name);
  for (const arm of saved) arm[role] ||= given.includes(arm.name);
  return given.flatMap((model) => {
    if (configs.some((name) => name === model)) return [];
    if (typeof model !== "string" || model.includes("/")) return { model, control: false, base: false, [role]: true };
    throw new AgarError("unknown-config", {
      at: `--${role}`,
      problem: `"${model}" is neither PROVIDER/MODEL nor a config of the answers.`,
      fix: configs.length > 0 ? suggest(model, configs) : "Name a model.",
    });
  });
}

/** Reads the saved answers, and refuses what can be refused before anything is paid for. */
export async function planArms(
  { questions, reading }: Pick<ArmPlan, "questions" | "reading">,
  evaluation: Evaluation,
  folder: string,
  options: EvaluateOptions,
): Promise<ArmPlan> {
  const files = [
    ...asList(options.answers).map((path) => ({ path, control: false })),
    ...asList(options.controlAnswers).map((path) => ({ path, control: true })),
  ];
  const saved = await readArms(files, reading);
  const configs = saved.map(({ name }) => name);
  const wanted = [
    ...asList(options.model).map((model) => ({ model, control: false, base: false })),
    ...castAs("control", asList(options.control), saved),
    ...castAs("base", asList(options.base), saved),
  ];
  if ([...saved, ...wanted].filter(({ base }) => base).length > 1) {
    const fix = 'Take "is_base" out of the answers, or leave --base out.';
    throw new AgarError("repeated-config", { problem: "Two models are marked as the base.", fix });
  }
  assertNoIdleFlag(options, evaluation, wanted.length > 0);
  const decoding = decodingOf(options, evaluation);
  const names = wanted.map(({ model }) => modelName(model));
  assertOneMode([...saved, ...names.map((name) => ({ name, thinking: decoding.thinking }))]);
  const plan = { saved, wanted, questions, decoding, reading };
  if (wanted.length === 0) return plan;

  const repeated = names.find((name, index) => configs.includes(name) || names.indexOf(name) < index);
  if (repeated) {
    throw new AgarError("repeated-config", { problem: `"${repeated}" is given twice.`, fix: "Give each model once." });
  }
  if (questions.open.length + questions.choices.length + questions.probes.length === 0) {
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
  { saved, wanted, questions, decoding, reading }: ArmPlan,
  journal: EvalJournal,
  { onAnswer }: EvaluateOptions,
): Promise<WholeArm[]> {
  if (wanted.length === 0) return saved;
  const path = join(journal.folder, EVAL_FILES.answers);
  const opened: (Role & { model: OpenedModel })[] = [];
  for (const { model, ...role } of wanted) opened.push({ ...role, model: await journal.openModel(model) });
  const calls = await journal.callsTo(opened.map(({ model }) => model));
  const subjects = opened.map(({ model, ...role }): Subject => {
    const attempt = journal.attemptOf(model, calls);
    return {
      ...role,
      name: model.name,
      scores: Boolean(model.scores),
      ask: (call) => calls.ask({ ...call, attempt, model }),
    };
  });
  const rows = await askAll(subjects, questions, decoding, { window: calls.window, onAnswer });
  saveInFolder(
    journal.folder,
    EVAL_FILES.answers,
    rows.map((row) => stringifyJson(row)),
  );
  // Read back like any other file, so that grading it again later gives the same result.
  const arms = [...saved, ...(await readArms([{ path, control: false }], reading))];
  assertOneMode(arms);
  return arms;
}
