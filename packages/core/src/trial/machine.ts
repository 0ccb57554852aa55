import { freemem } from "node:os";
import { z } from "zod";
import { AgarError, suggest } from "../base/errors.js";
import { count, shellWord } from "../base/format.js";
import type { Base } from "./base.js";
import type { Training } from "./plan.js";
import { launch, pythonFile, REQUIREMENTS } from "./python.js";
import { batchOf, type Settings } from "./settings.js";

const surveySchema = z.object({
  packages: z.record(z.string(), z.string()),
  device: z.enum(["cuda", "mps", "cpu"]),
  gpus: z.array(z.object({ name: z.string(), free_bytes: z.number() })),
  bfloat16: z.boolean(),
  model: z.object({ parameters: z.number(), layers: z.number(), width: z.number() }),
  /** The keys that TRL knows, by method. */
  settings: z.record(z.string(), z.array(z.string())),
});

export type Machine = z.output<typeof surveySchema> & { python: string };

/** Asks Python what it has, and refuses a setting that TRL's scripts would ignore. */
export async function surveyMachine(python: string, base: Base, trainings: readonly Training[]): Promise<Machine> {
  const methods = new Set(trainings.map(({ phase }) => phase.method));
  let answer = "";
  const { failure, said } = await launch([python, pythonFile("survey.py"), base.files.folder, ...methods], {
    onLine(line, stream) {
      if (stream === "stdout" && line.startsWith("{")) answer = line;
    },
  }).exit;
  if (failure && !/ModuleNotFoundError|PackageNotFoundError|ImportError/.test(said) && said.includes("transformers")) {
    throw new AgarError("unsupported-model", {
      at: `--base ${base.files.location}`,
      problem: `transformers cannot build this as a causal language model:\n${said}`,
      fix: "Choose another model, or name an environment with a newer transformers with --python.",
    });
  }
  if (failure || !answer) {
    throw new AgarError("missing-python", {
      at: python,
      problem: failure === "missing" ? "There is no such program." : `This cannot run TRL: ${said.split("\n").at(-1)}`,
      fix: `Leave out --python and AGAR_PYTHON, for an environment of Agar's own. Or, in yours: pip install -r ${shellWord(pythonFile(REQUIREMENTS))}`,
    });
  }
  const machine = { ...surveySchema.parse(JSON.parse(answer)), python };
  for (const { phase, settings } of trainings) {
    const known = machine.settings[phase.method] ?? [];
    const stray = Object.keys(settings).find((key) => !known.includes(key));
    if (stray === undefined) continue;
    const hint = suggest(stray, known);
    throw new AgarError("invalid-training", {
      at: `phase ${phase.name}`,
      problem: `TRL ${machine.packages.trl} has no setting "${stray}" for ${phase.method.toUpperCase()}.`,
      fix: hint.startsWith("Did")
        ? hint
        : `Remove it, or give it to its own phase: --set training.PHASE.trl.${stray}=VALUE`,
    });
  }
  return machine;
}

export function deviceOf({ device, gpus }: Machine): string {
  return gpus[0] ? `${gpus.length} × ${gpus[0].name}` : device === "cpu" ? "the CPU" : "Apple's GPU";
}

export function dtypeOf({ bfloat16 }: Machine): string {
  return bfloat16 ? "bfloat16" : "float32";
}

/** Values that a layer keeps for the backward pass, for each token and unit of its width. */
const KEPT_A_LAYER = 40;
const RUNTIME_BYTES = 1e9;

function freeBytes({ gpus }: Machine): number {
  if (gpus.length > 0) return Math.min(...gpus.map(({ free_bytes }) => free_bytes));
  return Math.min(freemem(), process.constrainedMemory() || Infinity);
}

/** A rough figure for one device, which holds the whole model. */
function neededBytes(
  machine: Machine,
  { phase, portion, settings }: Training,
  rows: number,
  recomputes: boolean,
): number {
  const { parameters, layers, width } = machine.model;
  const size = (settings.dtype ?? dtypeOf(machine)) === "float32" ? 4 : 2;
  const weights = parameters * (settings.load_in_4bit ? 0.6 : settings.load_in_8bit ? 1.1 : size);
  const length = portion.longest + Number(settings.max_completion_length ?? 0);
  const tokens = rows * length * (phase.method === "dpo" ? 2 : 1);
  return RUNTIME_BYTES + weights + tokens * width * size * (recomputes ? layers + KEPT_A_LAYER : layers * KEPT_A_LAYER);
}

/** The settings that fit a training to the machine. They change its speed and memory, and not its batch. */
export function fitTo(machine: Machine, training: Training): Settings {
  const { phase, settings } = training;
  const devices = Math.max(1, machine.gpus.length);
  const share = batchOf(phase) / devices;
  const given = settings.per_device_train_batch_size;
  const sizes = Array.from({ length: Math.floor(share) }, (_, index) => Math.floor(share) - index).filter(
    (rows) => share % rows === 0 && rows === (given ?? rows),
  );
  if (sizes.length === 0) {
    throw new AgarError("invalid-training", {
      at: `phase ${phase.name}`,
      problem: `A step of ${batchOf(phase)} rows cannot be shared evenly among ${devices} × ${given ?? 1}.`,
      fix: "Give a --batch-size that is a multiple of that, or choose GPUs with CUDA_VISIBLE_DEVICES.",
    });
  }
  const free = freeBytes(machine);
  const choices = [false, true].flatMap((recomputes) => sizes.map((rows) => ({ rows, recomputes })));
  const needs = choices.map(({ rows, recomputes }) => neededBytes(machine, training, rows, recomputes));
  // The figure is rough, so only the leanest choice may go near the limit.
  const choice = choices.find((_, at) => Number(needs[at]) <= (at < choices.length - 1 ? 0.7 : 1) * free);
  if (!choice) {
    const gigabytes = (bytes: number): string => `${count(Math.ceil(bytes / 1e8) / 10)} GB`;
    throw new AgarError("too-little-memory", {
      at: training.title,
      problem: `This needs about ${gigabytes(Math.min(...needs))}, and ${deviceOf(machine)} has ${gigabytes(free)} free.`,
      fix: "Free some memory, train a smaller --base, or leave long rows out with --max-seq-len N --skip-unfit.",
    });
  }
  return {
    per_device_train_batch_size: choice.rows,
    gradient_accumulation_steps: share / choice.rows,
    activation_checkpointing: choice.recomputes,
    dtype: dtypeOf(machine),
    bf16: machine.bfloat16,
    use_cpu: machine.device === "cpu",
  };
}
