import type { ContextOptions } from "../base/job.js";
import type { EvaluateOptions } from "../eval/options.js";
import type { ConvertOptions } from "../export/convert.js";
import type { SourceOptions } from "../export/source.js";

export interface TrainingProgress {
  /** The arm and its phase. */
  training: string;
  /** Its place among all the trial's trainings, from 1. */
  number: number;
  trainings: number;
  step: number;
  steps: number;
  /** What TRL logged for the step, such as `loss`. A flavor's rewards begin with `served/`. */
  metrics: Record<string, number>;
}

type Asking = "samples" | "limit" | "maxTokens" | "temperature" | "thinking" | "gradeCutOff" | "logprobs" | "onAnswer";

export interface TrialOptions
  extends ContextOptions,
    Pick<SourceOptions, "partial">,
    Pick<ConvertOptions, "chatTemplate" | "reasoning" | "perReply" | "maxSeqLen" | "skipUnfit" | "allowControlTokens">,
    Pick<EvaluateOptions, Asking | "presets" | "set" | "models" | "trust" | "maxCost" | "concurrency"> {
  /** The model to train: a Hugging Face id, or a folder. */
  base: string;
  /** Default: a folder under runs/, named so that the same call finds its checkpoints. */
  out?: string;
  /** Percentages of the run's supervised tokens. Each trains an organism, on rows that the next one has too. */
  dose?: readonly number[];
  /** Trainings of each arm. */
  seeds?: number;
  /** The other corpora that the flavor's phases name. */
  with?: Record<string, string>;
  /** Only these phases. */
  phases?: readonly string[];
  /** False trains no control. */
  control?: boolean;
  /** Rows in one step, for every phase. */
  batchSize?: number;
  /** TRL's own settings, for every phase. */
  trl?: Record<string, unknown>;
  /** An interpreter that has TRL and PEFT. Default: AGAR_PYTHON, or else an environment of Agar's own. */
  python?: string;
  /** False only trains. */
  eval?: boolean;
  /** Default: true. */
  sideEffects?: boolean;
  onStep?: (progress: TrainingProgress) => void;
}
