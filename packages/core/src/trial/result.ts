import type { EvalResult } from "../eval/result.js";
import type { Method } from "../flavor/training.js";

/** One pass over a phase's rows. */
export interface Amount {
  rows: number;
  tokens: number;
  supervised_tokens: number;
}

interface PhaseSummary extends Amount {
  name: string;
  method: Method;
  steps: number;
  /** To run in the trial's folder. */
  command: string;
}

export interface TrialArm {
  name: string;
  role: "organism" | "control" | "base";
  /** As a percentage. */
  dose: number;
  /** What the run itself gives the arm: supervised tokens, and for GRPO those of the prompts. */
  dose_tokens: number;
  seed: number | null;
  /** In the trial's folder. */
  adapter: string | null;
  phases: PhaseSummary[];
}

export interface TrialPreview {
  flavor: string;
  run: string;
  base: string;
  folder: string;
  /** The tokenizer is not on this machine, so a token is taken to be four characters. */
  estimated: boolean;
  arms: TrialArm[];
  tables: EvalResult["tables"];
}

/** What `trial.json` holds. */
export interface TrialResult
  extends Omit<TrialPreview, "estimated">,
    Pick<EvalResult, "charts" | "figures" | "warnings" | "cost_usd" | "uncounted_calls"> {
  device: string;
  packages: Record<string, string>;
  report: string;
}
