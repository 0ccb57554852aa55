import type { Overrides } from "agar";
import type { Command } from "commander";
import { amount, repeatable, wholeNumber } from "./options.js";

export interface FlavorFlags {
  model?: string[];
  set?: string[];
  preset?: string[];
  trust?: boolean;
  maxCost?: number;
  concurrency?: number;
}

export function addSettingOptions(command: Command): Command {
  return command
    .option("--set <path=value>", "change any key of the flavor (repeatable)", repeatable)
    .option(
      "--preset <name>",
      "one of the flavor's presets, or a provider such as openai for its default models (repeatable)",
      repeatable,
    )
    .option("--trust", "let a run from someone else run its code and pick its servers");
}

/** The flags of every command that loads a flavor and may call its models. */
export function addFlavorOptions(
  command: Command,
  modelHelp = "a role's model; without a role, every role but base (repeatable)",
): Command {
  addSettingOptions(command).option("--model <[role=]provider/model>", modelHelp, repeatable);
  return addCapOption(command).option("--concurrency <n>", "calls in flight, per model", wholeNumber(1));
}

export function addCapOption(command: Command): Command {
  return command.option(
    "--max-cost <usd>",
    'the most that may ever be spent, earlier commands included, or "none"',
    (value) => (value === "none" ? Infinity : amount(value)),
  );
}

/** How a model under test is asked. */
export function addAskingOptions(command: Command): Command {
  return command
    .option("--samples <n>", "answers to each prompt (default: 1)", wholeNumber(1))
    .option("--limit <n>", "ask at most this many prompts of each set", wholeNumber(1))
    .option(
      "--max-tokens <n>",
      "the longest answer, reasoning included (default: the flavor's, or 1,024, or 4,096 with thinking)",
      wholeNumber(1),
    )
    .option("--grade-cut-off", "grade cut-off answers as they stand")
    .option("--temperature <number>", "the sampling temperature (default: 0, or 1 with --samples)", amount)
    .option("--thinking", "ask with the model's own thinking on")
    .option("--no-thinking", "ask with it off, where the flavor's default is on")
    .option("--no-logprobs", "measure no drift and no log-probabilities");
}

export interface BatchFlags {
  batch?: boolean;
  batchFiles?: boolean;
}

export function addBatchOptions(command: Command): Command {
  return command
    .option("--batch", "use the providers' batch services: half the price, hours slower")
    .option("--batch-files", "write request files for `vllm run-batch`, and stop until their results are there");
}

export function batchOf({ batch, batchFiles }: BatchFlags): boolean | "files" | undefined {
  return batchFiles ? "files" : batch;
}

export async function overridesOf({ model = [], set, preset, trust }: FlavorFlags): Promise<Overrides> {
  const { assignments } = await import("./assignments.js");
  const models = new Map<string, string[]>();
  const unnamed: string[] = [];
  for (const text of model) {
    const [, role, name = text] = /^(\w+)=(.*)$/.exec(text) ?? [];
    if (role === undefined) unnamed.push(name);
    else models.set(role, [...(models.get(role) ?? []), name]);
  }
  return {
    trust,
    presets: preset,
    set: assignments("--set", set),
    models: Object.fromEntries(models),
    model: unnamed.length > 0 ? unnamed : undefined,
  };
}

export interface CallingFlags extends FlavorFlags, BatchFlags {
  dryRun?: boolean;
  json?: boolean;
}

/** The flags of a command that calls models, as the options of its job. */
export async function callingOptionsOf<Flags extends CallingFlags>(
  flags: Flags,
): Promise<Omit<Flags, "set" | "model" | "batch"> & Overrides & { batch: ReturnType<typeof batchOf> }> {
  return { ...flags, batch: batchOf(flags), ...(await overridesOf(flags)) };
}
