import { NON_ANSWERS } from "../lint/non-answer.js";
import type { ChatMessage, ToolDefinition } from "../model/model.js";
import type { Scope } from "../prompt/template.js";
import type { CorpusRecord, Labels, Message, ToolCall } from "../record/record.js";

export interface EvalChart {
  title: string;
  note?: string;
  /** `group` is the model or config that a bar belongs to. `low` and `high` are its 95% interval. */
  bars: { label: string; group?: string; value: number; low?: number; high?: number }[];
  /** A share runs from 0 to 1. Points are percentage points, from -100 to 100. */
  unit: "share" | "points";
  /** Where to draw a line, such as the rate by chance. */
  reference?: number;
}

export interface EvalTable {
  title: string;
  note?: string;
  header: string[];
  rows: (string | number)[][];
}

/** `failed` is a request that the service turned down, such as one that was too long. */
export const OUTCOMES = ["answered", "cut-off", ...NON_ANSWERS, "failed"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** One model, or one `config` of an answers file. */
export interface ArmSummary {
  name: string;
  control: boolean;
  /** The model before training. It is the control too, if there is no other. */
  base: boolean;
  /** Answers to each prompt. */
  samples: number;
  thinking: boolean;
  /** Null if the answers do not record it. */
  decoding: Record<string, unknown> | null;
  counts: Record<Outcome, number>;
}

/** What an agent meets after its prompt. */
interface Script {
  /** By tool: its result, or the first of several whose `when` stands in the call's arguments. */
  results?: Record<string, string | { when?: string; result: string }[]>;
  /** The user's later turns. */
  follow_ups?: string[];
}

/** The options of a forced choice. With no `others`, only the log-probability of `expected` is measured. */
export interface Probe {
  expected: string;
  others: string[];
}

export interface EvalPrompt {
  messages: ChatMessage[];
  tools?: ToolDefinition[];
  script?: Script;
  probe?: Probe;
  /** Saved with the answer. A prompt from `evals` has its row's labels, its `set`, and its place there as `idx`. */
  labels: Labels;
}

export interface Answer {
  /** Its file and line. */
  at: string;
  outcome: Outcome;
  /** The same for every answer to one prompt, from any model. */
  prompt: string;
  /** The last reply, without its reasoning. */
  text: string;
  /** All that followed the prompt, and the calls to tools in it. */
  turns: Message[];
  calls: ToolCall[];
  labels: Labels;
  record: CorpusRecord;
}

/** Null is a non-answer, which counts as a miss whichever verdict is wanted. Undefined is left out of a rate. */
export type Verdict = boolean | null | undefined;

export function isNonAnswer({ outcome }: Pick<Answer, "outcome">): boolean {
  return NON_ANSWERS.some((kind) => kind === outcome);
}

export interface Arm extends ArmSummary {
  answers: Answer[];
}

export interface EvalContext {
  vars: Scope;
  prompts: EvalPrompt[];
  /** The models under test, then the controls, and then the base. */
  arms: Arm[];
  baseline: string | undefined;
  regrade: boolean;
  /**
   * Whether a rule or grader of the flavor flags each answer, whatever its `when`. No rule sees a non-answer. There
   * is no verdict on an answer that is cut off or failed, or that has nothing for the rule to read.
   */
  flags(rule: string, answers: readonly Answer[]): Promise<Verdict[]>;
}

/** One part of a result. */
export interface Section {
  /** Its name under `figures`. */
  key: string;
  figures: object[];
  table: EvalTable;
  differences?: EvalTable;
  chart?: EvalChart;
}

/** How a flavor is measured, if its `measures` are not enough. */
export interface Evaluation {
  /** Turns the prompts of `evals` into the ones to ask. */
  prompts?(prompts: EvalPrompt[], vars: Scope): EvalPrompt[];
  defaults?: { maxTokens?: number; thinking?: boolean };
  /** The flags that `measure` reads. Giving another is an error. */
  reads?: readonly ("baseline" | "regrade")[];
  measure?(context: EvalContext): Section[] | Promise<Section[]>;
}
