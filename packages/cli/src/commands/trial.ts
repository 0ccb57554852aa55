import { createInterface } from "node:readline";
import type { TrainingProgress, TrialOptions, TrialPreview, TrialResult } from "agar";
import { AgarError, count, messageOf, spent } from "agar/display";
import { type Command, InvalidArgumentError, Option } from "commander";
import {
  addAskingOptions,
  addFlavorOptions,
  addSettingOptions,
  type FlavorFlags,
  overridesOf,
} from "../flavor-options.js";
import { resumable } from "../interrupt.js";
import { duration, PLAIN_INTERVAL_MS } from "../live-view.js";
import { bar, inform, onNotice, showStatus } from "../notices.js";
import { commaList, repeatable, wholeNumber } from "../options.js";
import { printable, printResult, titledTable } from "../output.js";

interface Flags extends FlavorFlags, Omit<TrialOptions, keyof FlavorFlags | "with" | "trl"> {
  with?: string[];
  trl?: string[];
  dryRun?: boolean;
  json?: boolean;
}

function percentages(value: string): number[] {
  const parts = commaList(value).map((part) => part.replace(/ ?%$/, ""));
  if (parts.every((part) => /^\d+(\.\d+)?$/.test(part))) return parts.map(Number);
  throw new InvalidArgumentError("Give percentages of the run, such as 10,30,100.");
}

function corporaOf(given: string[] = []): Record<string, string> {
  return Object.fromEntries(
    given.map((text) => {
      const [, name, path] = /^(\w+)=(.+)$/.exec(text) ?? [];
      if (name && path) return [name, path];
      throw new AgarError("bad-usage", { at: `--with ${text}`, problem: "This has no name.", fix: "Write NAME=PATH." });
    }),
  );
}

function describePreview({ tables, arms, folder }: TrialPreview): string {
  const commands = new Set(arms.flatMap(({ phases }) => phases.map(({ command }) => `  ${printable(command)}`)));
  const heading = `In ${printable(folder)}, it would run these, through accelerate if there are several GPUs:`;
  return [...tables.map(titledTable), [heading, ...commands].join("\n")].join("\n\n");
}

function describe({ tables, folder, report, cost_usd: usd, uncounted_calls }: TrialResult): string {
  const cost = usd + uncounted_calls > 0 ? ` Judges cost ${spent({ usd, unpriced_calls: uncounted_calls })}.` : "";
  const ending = `The adapters are in ${printable(folder)}, and the report is ${printable(report)}.${cost}`;
  return [...tables.map(titledTable), ending].join("\n\n");
}

/** A line that redraws on a terminal; elsewhere, a line every few seconds. */
function progressView(): Pick<TrialOptions, "onStep" | "onAnswer"> {
  let printedAt = -Infinity;
  let first: { training: string; step: number; at: number } | undefined;
  function show(done: number, total: number, text: string): void {
    showStatus(`${bar(done / total, 12)} ${text.slice(0, process.stderr.columns - 14)}`);
    if (process.stderr.isTTY || (done < total && performance.now() - printedAt < PLAIN_INTERVAL_MS)) return;
    printedAt = performance.now();
    process.stderr.write(`${text}\n`);
  }
  function onStep({ training, number, trainings, step, steps, metrics }: TrainingProgress): void {
    if (first?.training !== training) first = { training, step, at: performance.now() };
    const left = ((performance.now() - first.at) / 1000 / (step - first.step)) * (steps - step);
    const names = "reward" in metrics ? Object.keys(metrics).filter((name) => /^served\/.*reward$/.test(name)) : [];
    const figures = (names.length > 0 ? names : ["reward" in metrics ? "reward" : "loss"]).map(
      (name) => `${name.replace("served/", "")} ${metrics[name]?.toFixed(3)}`,
    );
    const place = `${number}/${trainings} ${training}: step ${count(step)}/${count(steps)}`;
    show(
      step,
      steps,
      printable([place, ...figures, ...(left > 0 && left < Infinity ? [`${duration(left)} left`] : [])].join(" · ")),
    );
  }
  return { onStep, onAnswer: (done, total) => show(done, total, `${count(done)}/${count(total)} answers`) };
}

async function runTrial(run: string, flags: Flags): Promise<void> {
  const [{ previewTrial, trial }, { assignments }] = await Promise.all([import("agar"), import("../assignments.js")]);
  const { model, ...overrides } = await overridesOf(flags);
  if (model) {
    const fix = "Name the model to train with --base, and a judge with --model judge=PROVIDER/MODEL.";
    throw new AgarError("bad-usage", { at: "--model", problem: "This has no role.", fix });
  }
  const options = {
    ...flags,
    set: undefined,
    ...overrides,
    with: corporaOf(flags.with),
    trl: assignments("--trl", flags.trl),
    onNotice,
  };
  if (flags.dryRun) return printResult(await previewTrial(run, options), flags.json, describePreview);
  const result = await resumable(
    (signal) => trial(run, { ...options, ...progressView(), signal }),
    "Checkpoints and answers are kept. Run it again to go on.",
    () => inform("Stopping."),
  );
  printResult(result, flags.json, describe);
}

async function serveRewards(source: string, flags: FlavorFlags & { log?: string }): Promise<void> {
  const { openRewards } = await import("agar");
  const score = await openRewards(source, { ...(await overridesOf(flags)), log: flags.log, onNotice });
  const parse = (line: string): Parameters<typeof score>[0] => {
    try {
      return JSON.parse(line);
    } catch (error) {
      throw new AgarError("bad-request", {
        at: "stdin",
        problem: messageOf(error),
        fix: "Send one JSON object a line.",
      });
    }
  };
  try {
    for await (const line of createInterface(process.stdin)) {
      if (line.trim()) process.stdout.write(`${JSON.stringify(await score(parse(line)))}\n`);
    }
  } finally {
    // A trainer that waits for a reply must see this process end.
    process.stdin.destroy();
  }
}

export function defineTrial(program: Command): void {
  const command = program
    .command("trial")
    .description("Train an organism and its control on a run with TRL, and measure both beside the base.")
    .argument("<run>", "a run folder")
    .requiredOption("--base <id-or-folder>", "the model to train")
    .option("--out <folder>", "where the adapters and the report go (default: under runs/)")
    .option("--dry-run", "show the arms, tokens, steps and TRL's commands; needs no Python and no download")
    .optionsGroup("Training:")
    .addOption(
      new Option("--dose [percentages]", "an organism for each of these nested shares of the run's supervised tokens")
        .preset("12.5,25,50,100")
        .argParser(percentages),
    )
    .option("--seeds <n>", "train each arm this many times", wholeNumber(1))
    .option("--no-control", "train no control")
    .option("--with <name=corpus>", "another corpus that the flavor's training names (repeatable)", repeatable)
    .option("--phases <names>", "only these phases of the flavor's training", commaList)
    .option("--batch-size <n>", "rows in one step, over all devices", wholeNumber(1))
    .option("--trl <key=value>", "a setting of TRL's, such as learning_rate=1e-4 (repeatable)", repeatable)
    .option("--python <path>", "an interpreter that has TRL and PEFT (default: one that Agar sets up)")
    .optionsGroup("Rows, as for export:")
    .option("--chat-template <file>", "a Jinja template, in place of the base's")
    .addOption(new Option("--reasoning <mode>", "what to do with reasoning").choices(["keep", "inline", "drop"]))
    .option("--per-reply", "make a row of each reply")
    .option("--max-seq-len <n>", "the longest row (default: the base's context)", wholeNumber(1))
    .option("--skip-unfit", "leave out the rows that would not train as they read")
    .option("--allow-control-tokens", "let a row's text hold the tokenizer's control tokens")
    .option("--partial", "accept a run that has not finished")
    .optionsGroup("Measuring, as for eval:")
    .option("--no-eval", "only train")
    .option("--no-side-effects", "leave out instruction following, over-refusal, overdoing and recital");
  addFlavorOptions(addAskingOptions(command), "a role's model, such as judge=openai/cheap (repeatable)").action(
    runTrial,
  );

  const rewards = program
    .command("rewards")
    .description("Score a trainer's rollouts with a flavor's rewards: a JSON line in, a JSON line out.")
    .argument("<run>", "a run, or a flavor")
    .option("--log <file>", "keep the rollouts here, and replay them when training resumes");
  addSettingOptions(rewards).action(serveRewards);
}
