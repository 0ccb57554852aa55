import type { ExportOptions, MixOptions, PublishOptions } from "agar";
import { type Command, InvalidArgumentError, Option } from "commander";
import { printNotice } from "../notices.js";
import { addRenderOptions, commaList, FIELD, wholeNumber } from "../options.js";
import { EXIT, printResult } from "../output.js";

type Flags<Options> = Options & { json?: boolean };
type Pairs = [name: string, value: string][];

type ExportFlags = Flags<Omit<ExportOptions, "out" | "format" | "where">> &
  Partial<Pick<ExportOptions, "out" | "format">> & {
    bucket?: string[];
    where?: Pairs;
    templateVar?: Pairs;
    show?: string | true;
  };

/** Loaded late, so that other commands start without the YAML writer. */
function results(): Promise<typeof import("./hand-off-results.js")> {
  return import("./hand-off-results.js");
}

function pairs(text: string, earlier: Pairs = []): Pairs {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write NAME=VALUE.");
  return [...earlier, [name.trim(), value.trim()]];
}

function shares(text: string): Record<string, number> {
  const parts = commaList(text).flatMap((part) => pairs(part));
  const byName = Object.fromEntries(parts.map(([name, share]) => [name, Number(share.replace(/%$/, ""))]));
  if (Object.keys(byName).length < parts.length) throw new InvalidArgumentError("Name each part once.");
  return byName;
}

function literal(text: string): unknown {
  return /^(true|false|0|[1-9]\d*)$/i.test(text) ? JSON.parse(text.toLowerCase()) : text;
}

async function runExport(corpus: string, flags: ExportFlags, command: Command): Promise<void> {
  const { out, format, show, json, bucket, where = [], templateVar = [] } = flags;
  const selector: Record<string, string[]> = bucket ? { bucket } : {};
  for (const [label, values] of where) selector[label] = commaList(values, selector[label]);
  const templateVariables = Object.fromEntries(templateVar.map(([name, value]) => [name, literal(value)]));
  const options = { ...flags, where: selector, templateVariables, onNotice: printNotice };
  if (show !== undefined) {
    const { showRow } = await import("agar");
    printResult(await showRow(corpus, show === true ? undefined : show, options), json, (await results()).describeRow);
    return;
  }
  if (!format || !out) command.error("Give --format FORMAT and --out PATH, or --show to look at one row.");
  const { exportCorpus } = await import("agar");
  printResult(await exportCorpus(corpus, { ...options, format, out }), json, (await results()).describeExport);
}

/** An orderly exit lets core remove its scratch folder. */
function exitOnSignal(): void {
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(EXIT.interrupted));
}

const PARTIAL = ["--partial", "accept a run that has not finished"] as const;
const SKIP_UNFIT = ["--skip-unfit", "leave out and count rows that would not train as they read"] as const;
const ALLOW_CONTROL = ["--allow-control-tokens", "let a string such as <|im_end|> in a row become that token"] as const;

export function defineHandOff(program: Command): void {
  const command = program
    .command("export")
    .description("Write training files from a run or any corpus.")
    .argument("<corpus>", "a run folder, a file, a folder or hf://datasets/OWNER/NAME")
    .option("--format <format>", "messages, prompt-completion, preference, kto, text or tokens")
    .option("--trainer <name>", "trl, axolotl, llama-factory, llama-factory-v1 or tinker; prints the settings to use")
    .option("--per-reply", "make a row of each reply, with no loss on the earlier ones")
    .option("--out <path>", "a .jsonl or .parquet file; with --split or for llama-factory, a folder")
    .option("--parquet", "write the files of a folder as Parquet")
    .option("--output <name>", "one of the run's declared outputs, in place of its dataset")
    .option(...FIELD)
    .option(...PARTIAL)
    .optionsGroup("Choosing rows:")
    .option("--bucket <names>", "only these buckets, such as A,B", commaList)
    .option("--where <label=values>", "only rows with this label (repeatable)", pairs)
    .option("--split <shares>", "such as train=90,test=10; a scenario's rows stay together", shares)
    .option(
      "--take <n>",
      "a stratified sample, of the first split; with one seed, smaller ones lie inside larger",
      wholeNumber(1),
    )
    .option("--seed <n>", "for --split and --take (default: 0)", wholeNumber(0))
    .option(
      "--group-by <label>",
      "the label that names a row's scenario (default: scenario_id, group or prompt_id, or else the prompt)",
    )
    .option("--stratify <labels>", "the labels whose shares are kept (default: bucket)", commaList)
    .option(...SKIP_UNFIT)
    .optionsGroup("Rendering:");
  addRenderOptions(command)
    .option("--template-var <name=value>", "a variable for the template (repeatable)", pairs)
    .option("--max-seq-len <n>", "refuse longer rows; nothing is ever truncated", wholeNumber(1))
    .option(...ALLOW_CONTROL)
    .addOption(
      new Option("--show [row]", "show one row (an id or a number) with its supervised tokens coloured").conflicts(
        "out",
      ),
    )
    .hook("preAction", exitOnSignal)
    .action(runExport);

  program
    .command("mix")
    .description("Blend corpora by rows, tokens or supervised tokens.")
    .argument("<mix.yaml>", "the sources and their shares")
    .requiredOption("--out <path>", "a .jsonl or .parquet file; its manifest is written beside it")
    .option("--seed <n>", "in place of the file's seed", wholeNumber(0))
    .option(...PARTIAL)
    .option(...SKIP_UNFIT)
    .option(...ALLOW_CONTROL)
    .hook("preAction", exitOnSignal)
    .action(async (plan: string, flags: Flags<MixOptions>) => {
      const { mix } = await import("agar");
      printResult(await mix(plan, { ...flags, onNotice: printNotice }), flags.json, (await results()).describeMix);
    });

  program
    .command("publish")
    .description("Write a run as a Hub-ready folder with a card, and upload it.")
    .argument("<run>", "a run folder")
    .requiredOption("--out <folder>", "the folder to write")
    .option("--repo <owner/name>", "upload to this Hub dataset, with HF_TOKEN")
    .option("--public", "make the repository public (default: private)")
    .option(...PARTIAL)
    .hook("preAction", exitOnSignal)
    .action(async (run: string, flags: Flags<PublishOptions>) => {
      const { publish } = await import("agar");
      printResult(
        await publish(run, { ...flags, onNotice: printNotice }),
        flags.json,
        (await results()).describePublished,
      );
    });
}
