import type { ArmSummary, EvalChart, EvalTable } from "../flavor/evaluation.js";

export type { EvalChart, EvalTable };

export const EVAL_FILES = { result: "eval.json", answers: "answers.jsonl" } as const;

/** What `eval.json` holds. */
export interface EvalResult {
  flavor: string;
  /** The run whose frozen flavor was used. */
  run: string | null;
  folder: string;
  arms: ArmSummary[];
  /** The total over every job in this folder. */
  cost_usd: number;
  /** Calls that `cost_usd` leaves out, since their model has no known price or their bill was never seen. */
  uncounted_calls: number;
  /** As they were printed. */
  warnings: string[];
  tables: EvalTable[];
  charts: EvalChart[];
  /** The unrounded numbers behind each table, by a key that the flavor gives it. */
  figures: Record<string, object[]>;
}
