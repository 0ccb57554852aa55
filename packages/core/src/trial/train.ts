import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AgarError } from "../base/errors.js";
import { count } from "../base/format.js";
import { inform, warn } from "../base/job.js";
import { objectIn } from "../base/json.js";
import { TRIAL_FILES } from "./folder.js";
import type { Machine } from "./machine.js";
import type { Training } from "./plan.js";
import { launch } from "./python.js";
import { commandOf } from "./trl.js";

/** What TRL logged at each step. */
export type History = Record<string, number | null>[];

export const ADAPTER_FILES = ["adapter_config.json", "adapter_model.safetensors"];
/** Written last, so it marks a training as finished. */
const HISTORY_FILE = "history.jsonl";
const LOG_FILE = "log.txt";
const CHECKPOINT = /^checkpoint-\d+$/;

interface Checkpoint {
  name: string;
  step: number;
  isLast: boolean;
  history: History;
}

/** transformers writes a checkpoint's state last, so one that a kill cut short has none to read. */
function lastCheckpoint(path: string): Checkpoint | undefined {
  const whole = readdirSync(path).flatMap((name) => {
    const file = join(path, name, "trainer_state.json");
    if (!CHECKPOINT.test(name) || !existsSync(file)) return [];
    // Python's JSON has these words.
    const text = readFileSync(file, "utf8").replace(/: (NaN|-?Infinity)\b/g, ": null");
    const state = objectIn<{ global_step: number; max_steps: number; log_history: History }>(text);
    if (!state) return [];
    return { name, step: state.global_step, isLast: state.global_step >= state.max_steps, history: state.log_history };
  });
  return whole.sort((a, b) => a.step - b.step).at(-1);
}

/** transformers prints each step as a Python dict of rounded figures. */
function metricsIn(line: string): Record<string, number> | undefined {
  if (!line.startsWith("{'loss':")) return undefined;
  return Object.fromEntries(
    [...line.matchAll(/'([^']+)': '?([^',}]+)/g)].map(([, name, value]) => [name, Number(value)]),
  );
}

async function runTrl(
  folder: string,
  training: Training,
  machine: Machine,
  onStep: (step: number, metrics: Record<string, number>) => void,
): Promise<void> {
  const path = join(folder, training.folder);
  const resumed = lastCheckpoint(path);
  if (resumed?.isLast) {
    // Only the last save may be missing, and the checkpoint holds the same adapter.
    for (const name of ADAPTER_FILES)
      writeFileAtomic.sync(join(path, name), readFileSync(join(path, resumed.name, name)));
    return;
  }
  let step = resumed?.step ?? 0;
  inform(`Training ${training.title}: ${resumed ? `from step ${count(step)} of ` : ""}${count(training.steps)} steps.`);
  const command = commandOf(training, machine.python, machine.gpus.length);
  if (resumed) command.push("--resume_from_checkpoint", `${training.folder}/${resumed.name}`);
  const log = join(path, LOG_FILE);
  // If Agar is killed, TRL ends at its next step, when it prints to a closed pipe.
  const { failure, said } = await launch(command, {
    cwd: folder,
    env: { HF_DATASETS_CACHE: resolve(folder, TRIAL_FILES.datasetsCache) },
    onLine(line) {
      appendFileSync(log, `${line}\n`);
      const metrics = metricsIn(line);
      if (metrics) onStep(++step, metrics);
    },
  }).exit;
  if (!failure) return;
  const again = "the same command goes on from the last checkpoint";
  throw failure === "memory"
    ? new AgarError("too-little-memory", {
        at: log,
        problem: `TRL was killed or ran out of memory at step ${step + 1}.`,
        fix: `Free some memory, and ${again}. Or add --trl per_device_train_batch_size=1 --trl activation_checkpointing=true`,
      })
    : new AgarError("training-failed", { at: log, problem: `TRL failed:\n${said}`, fix: `Mend that, and ${again}.` });
}

/** Finishes one training, from wherever it stands. */
export async function train(
  folder: string,
  training: Training,
  machine: Machine,
  onStep: (step: number, metrics: Record<string, number>) => void,
): Promise<History> {
  const path = join(folder, training.folder);
  const file = join(path, HISTORY_FILE);
  if (!existsSync(file)) {
    await runTrl(folder, training, machine, onStep);
    const history = lastCheckpoint(path)?.history ?? [];
    writeFileAtomic.sync(file, history.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  }
  for (const name of readdirSync(path)) if (CHECKPOINT.test(name)) rmSync(join(path, name), { recursive: true });
  const history: History = readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  if (history.some(({ grad_norm }) => grad_norm === null)) {
    warn(`The gradients of ${training.title} were not finite at some steps. Lower --trl learning_rate.`);
  }
  return history;
}
