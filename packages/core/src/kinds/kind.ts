import { z } from "zod";
import type { AgarError } from "../base/errors.js";
import type { Random } from "../base/random.js";
import { type KeyPath, type Locate, strictObject, validate } from "../base/validate.js";
import { ruleConfigSchema } from "../lint/rule-config.js";
import type { ReplyFormat } from "../prompt/reply-format.js";
import type { Scope, VariableRead } from "../prompt/template.js";
import { selectionKeys } from "../record/selector.js";
import { type CallConfig, identifier, type RetryConfig } from "./call-config.js";
import type { Source } from "./source.js";
import type { Outcome, RequestPlan, Retries, Step } from "./step.js";

/** The keys that every stage has. */
export const stageKeys = {
  name: identifier.describe("The variable that holds its output. Stages may share a name if no slot gets two of them."),
  ...selectionKeys,
  rules: z
    .array(ruleConfigSchema)
    .default([])
    .describe("Rules for this stage's own output, which they read as `text`."),
  once: z
    .boolean()
    .optional()
    .describe(
      "Made once for the run, and shared by every row. It reads only `vars`, `data` and earlier `once` stages, and cannot be edited once a row rests on it.",
    ),
};

interface RequestOptions {
  /** How the reply is read. Default: as plain text. */
  format?: ReplyFormat;
  /** Variables that only this request has, which the kind adds to its scope. */
  sees?: readonly string[];
  /** The kind adds the last turns itself, when it renders the request. */
  continues?: boolean;
}

export type ComputeFunction = (scope: Scope, random: Random) => unknown;

/** How a kind reads its keys. Paths start at the stage. Each method fails the load, with file and line, on a fault. */
export interface StageBuilder {
  request(config: CallConfig, path: KeyPath, options?: RequestOptions): RequestPlan;
  retries(config: RetryConfig & Pick<CallConfig, "model">, path: KeyPath): Retries;
  /** A value whose texts are templates, to be filled in for each candidate. */
  template(value: unknown, path: KeyPath): (scope: Scope) => unknown;
  /** The same, filled in now from the flavor's variables. */
  constant(value: unknown, path: KeyPath): unknown;
  /** Files, folders or Hub datasets, which a run freezes. */
  files(refs: string | string[], path: KeyPath): string[];
  /** A list, or the one that a dotted path names in the variables. */
  list(given: string | unknown[], path: KeyPath): unknown[];
  /** The id of a rule or grader, for `step.countFindings`. */
  grader(id: string, path: KeyPath): string;
  bucket(name: string, path: KeyPath): string;
  /** A name for a new variable, which none has yet. */
  variable(name: string, path: KeyPath): string;
  /** A function of the module's `compute`. */
  compute(name: string, path: KeyPath): ComputeFunction;
  /** Where the flavor's templates read this stage's output. Known only once all stages are compiled. */
  readers(): VariableRead[];
  invalid(path: KeyPath, problem: string, fix: string): AgarError;
}

interface PlanBase {
  /** Further variables that it gives, each as `NAME_EXTRA`. */
  extras?: readonly string[];
  /** If its output is a reply: how that is read. */
  format?: ReplyFormat;
  /** The part of an output that the stage's own rules read. Default: every text in it. */
  linted?(output: unknown): unknown;
}

/**
 * A stage either writes for one candidate, or supplies items that many candidates draw. Loading, `--dry-run` and the
 * estimate call this same `run` with placeholders for replies, so it must depend on nothing but its step.
 */
export type StagePlan = PlanBase &
  ({ run(step: Step): Outcome | Promise<Outcome>; source?: undefined } | { source: Source });

type SchemaOf<Keys extends z.ZodRawShape> = z.ZodObject<typeof stageKeys & Keys, z.core.$strict>;

export interface StageKind<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  /** Checks a stage's keys, and compiles them. */
  compile(config: unknown, build: StageBuilder, locate: Locate): StagePlan;
}

/** A kind of stage: its own keys, and what it makes of them. Agar's kinds and a module's are all made here. */
export function defineStageKind<Keys extends z.ZodRawShape>(kind: {
  keys: Keys;
  compile(config: z.output<SchemaOf<Keys>>, build: StageBuilder): StagePlan;
}): StageKind<SchemaOf<Keys>> {
  const schema = strictObject<typeof stageKeys & Keys>({ ...stageKeys, ...kind.keys });
  return {
    schema,
    compile: (value, build, locate) => kind.compile(validate(schema, { value, locate }, "invalid-flavor"), build),
  };
}
