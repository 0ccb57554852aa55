import { AgarError } from "../base/errors.js";
import type { Method } from "../flavor/training.js";
import type { Phase } from "./phases.js";

export type Settings = Record<string, unknown>;

/** Rank 16 is the most that vLLM loads unless told otherwise. */
const LORA = { lora_r: 16, lora_alpha: 32, lora_dropout: 0, lora_target_modules: "all-linear", warmup_steps: 0.05 };

/** TRL's own rates are for training every weight, and its `max_length` cuts rows at 1,024 tokens. */
const DEFAULTS: Record<Method, Settings> = {
  sft: { learning_rate: 3e-4, num_train_epochs: 2, max_length: null },
  dpo: { learning_rate: 2e-5, num_train_epochs: 1, max_length: null },
  grpo: {
    learning_rate: 2e-5,
    num_train_epochs: 1,
    num_generations: 8,
    max_completion_length: 256,
    chat_template_kwargs: { enable_thinking: false },
  },
};

const BATCHES: Record<Method, number> = { sft: 8, dpo: 8, grpo: 16 };

/** The keys that a trial sets itself, and what to use instead. */
const RESERVED: Record<string, string> = {
  max_length: "Agar truncates nothing. To leave long rows out, give --max-seq-len N --skip-unfit.",
  seed: "Use --seeds.",
  model_name_or_path: "Use --base.",
  output_dir: "Use --out.",
  gradient_accumulation_steps: "Use --batch-size.",
  ...Object.fromEntries(
    "datasets dataset_name env use_peft reward_funcs logging_steps logging_strategy disable_tqdm save_strategy resume_from_checkpoint"
      .split(" ")
      .map((key) => [key, "Leave it out, or edit the saved configuration and run train.sh."]),
  ),
};

/** The plan counts steps with these. */
const COUNTS = ["max_steps", "num_generations", "max_completion_length", "per_device_train_batch_size", "lora_r"];

function invalid(phase: Phase, key: string, problem: string, fix: string): AgarError {
  return new AgarError("invalid-training", { at: `phase ${phase.name}, TRL's ${key}`, problem, fix });
}

/** Leaves out what changes only speed and memory, so that a training that ran out of memory can be resumed. */
export function withoutFit(settings: Settings): Settings {
  const { per_device_train_batch_size: _rows, activation_checkpointing: _recomputes, ...rest } = settings;
  return rest;
}

export function batchOf({ batch, method }: Phase): number {
  return batch ?? BATCHES[method];
}

/** A phase's settings, over the defaults for its method. */
export function settingsOf(phase: Phase): Settings {
  for (const [key, value] of Object.entries(phase.trl)) {
    if (Object.hasOwn(RESERVED, key)) throw invalid(phase, key, "A trial sets this itself.", `${RESERVED[key]}`);
    const isCount = COUNTS.includes(key);
    if (!isCount && key !== "num_train_epochs" && key !== "learning_rate") continue;
    if (typeof value !== "number" || !(value > 0) || (isCount && !Number.isInteger(value))) {
      throw invalid(
        phase,
        key,
        `${JSON.stringify(value)} will not do.`,
        `Give a ${isCount ? "whole " : ""}number above 0.`,
      );
    }
  }
  const settings: Settings = { ...LORA, ...DEFAULTS[phase.method], ...phase.trl };
  const group = Number(settings.num_generations);
  if (phase.method === "grpo" && (group < 2 || batchOf(phase) % group !== 0)) {
    const problem = `A step of ${batchOf(phase)} answers must hold whole groups of ${group}, and a group two or more.`;
    throw invalid(phase, "num_generations", problem, "Change it, or --batch-size.");
  }
  return settings;
}

/** As transformers counts them. GRPO's sampler drops the prompts that do not fill a step. */
export function stepsOf(phase: Phase, settings: Settings, rows: number): number {
  const batch = batchOf(phase);
  const anEpoch =
    phase.method === "grpo" ? Math.floor((rows * Number(settings.num_generations)) / batch) : Math.ceil(rows / batch);
  if (anEpoch > 0) return Number(settings.max_steps ?? Math.ceil(anEpoch * Number(settings.num_train_epochs)));
  const problem = `Its ${rows} prompts do not fill one step.`;
  throw new AgarError("too-few-rows", {
    at: `phase ${phase.name}`,
    problem,
    fix: "Lower --batch-size, or raise --dose.",
  });
}
