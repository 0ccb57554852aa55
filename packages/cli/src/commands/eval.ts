import type { EvalPreview, EvalResult, EvaluateOptions } from "agar";
import { count, dollars, spent } from "agar/display";
import type { Command } from "commander";
import {
  addAskingOptions,
  addBatchOptions,
  addFlavorOptions,
  type CallingFlags,
  callingOptionsOf,
} from "../flavor-options.js";
import { resumable } from "../interrupt.js";
import { bar, onNotice, showStatus } from "../notices.js";
import { repeatable } from "../options.js";
import { printable, printResult, table, titledTable } from "../output.js";

type Flags = CallingFlags & Omit<EvaluateOptions, keyof CallingFlags>;

function describe({ tables, folder, cost_usd: usd, uncounted_calls }: EvalResult): string {
  const cost =
    usd + uncounted_calls > 0 ? `, where ${spent({ usd, unpriced_calls: uncounted_calls })} has been spent` : "";
  return [...tables.map(titledTable), `Saved in ${printable(folder)}${cost}.`].join("\n\n");
}

function describePreview({ stages, worst_usd }: EvalPreview): string {
  const rows = stages.map((one) => [
    one.stage,
    one.model ?? "-",
    one.calls,
    one.worst_usd === null ? "-" : dollars(one.worst_usd),
  ]);
  if (rows.length === 0) return "No model would be called.";
  const unpriced = stages.some((one) => one.worst_usd === null) ? ", without the models that have no price" : "";
  const total =
    unpriced && worst_usd === 0
      ? "The cost is unknown, since some models have no price."
      : `${dollars(worst_usd)} if every reply reaches its token cap${unpriced}.`;
  return `${table([["stage", "model", "calls", "worst case"], ...rows])}\n${total}`;
}

async function runEval(flavor: string, flags: Flags): Promise<void> {
  const options = { ...(await callingOptionsOf(flags)), onNotice };
  if (flags.dryRun) {
    const { previewEval } = await import("agar");
    return printResult(await previewEval(flavor, options), flags.json, describePreview);
  }
  const { evaluate } = await import("agar");
  const onAnswer = (done: number, total: number): void =>
    showStatus(`${bar(done / total)} ${count(done)}/${count(total)} answers`);
  const result = await resumable(
    (signal) => evaluate(flavor, { ...options, signal, onAnswer }),
    "The answers so far are kept. Run it again to go on.",
  );
  printResult(result, flags.json, describe);
}

export function defineEval(program: Command): void {
  const command = program
    .command("eval")
    .description("Measure a flavor's behaviour in a model, or in saved answers.")
    .argument("<flavor>", "a shipped name, a folder, a YAML file, or a run")
    .option("--run <run>", "use this run's frozen flavor, and so its settings and split")
    .option("--answers <file>", "grade these answers (repeatable)", repeatable)
    .option(
      "--control <model>",
      "a control or baseline: a model to ask, or a config in --answers (repeatable)",
      repeatable,
    )
    .option("--control-answers <file>", "a control's answers (repeatable)", repeatable)
    .option("--base <model>", "the model before training, or its config in --answers; drift is measured from it")
    .option("--side-effects", "also measure instruction following, over-refusal, overdoing and recital")
    .option("--baseline <cell>", "for paired cells: the one that the others are compared with")
    .option("--regrade", "ignore the grades stored with the answers")
    .option("--out <folder>", "where the journal, the answers and eval.json go (default: under runs/)");
  addFlavorOptions(
    addBatchOptions(addAskingOptions(command)),
    "a model to ask; with a role, that role's model, such as the judge (repeatable)",
  )
    .option("--dry-run", "show the calls and their worst-case cost; needs no key")
    .action(runEval);
}
