import type { AnnotateOptions, AnnotatePreview, AnnotationResult, ScanOptions, ScanResult, Spend, Table } from "agar";
import { count, dollars, percent, plural, shellWord } from "agar/display";
import { type Command, InvalidArgumentError } from "commander";
import colours from "picocolors";
import { describeSpend } from "../describe-run.js";
import { describeErrors } from "../findings.js";
import { addBatchOptions, addFlavorOptions, type CallingFlags, callingOptionsOf } from "../flavor-options.js";
import { resumable } from "../interrupt.js";
import { bar, inform, onNotice, showStatus } from "../notices.js";
import { CORPUS, commaList, FIELD, wholeNumber } from "../options.js";
import { EXIT, printable, printResult, shortened, table, titledTable } from "../output.js";

type Options = AnnotateOptions & ScanOptions;

type Flags = CallingFlags & Omit<Options, keyof CallingFlags>;

const WIDEST_CELL = 100;

function scale(value: string): [number, number] {
  const [, low, high] = /^\s*(-?\d+(?:\.\d+)?)\s*(?:[-–,:]|\.\.|to)\s*(-?\d+(?:\.\d+)?)\s*$/.exec(value) ?? [];
  if (low === undefined) throw new InvalidArgumentError("Give the lowest and the highest score, as 1-5.");
  return [Number(low), Number(high)];
}

/** Runs a job that asks a model about a corpus, and says what it left behind: broken rows, and its spend. */
async function runAsking<Result extends Parameters<typeof describeErrors>[0] & { spend?: Spend }>(
  flags: Flags,
  job: (options: Options) => Promise<Result>,
  describe: (result: Result) => string,
): Promise<Result> {
  const onRows = (done: number, total: number): void =>
    showStatus(`${bar(done / total)} ${count(done)}/${count(total)}`);
  const options = { ...(await callingOptionsOf(flags)), onNotice };
  const result = await resumable(
    (signal) => job({ ...options, signal, onRows: process.stderr.isTTY ? onRows : undefined }),
    "The replies so far are kept. Run this command again to go on.",
  );
  process.stderr.write(describeErrors(result));
  if (result.spend) inform(`${describeSpend(result.spend)} (this corpus's total).`);
  printResult(result, flags.json, describe);
  if (result.broken > 0) process.exitCode = EXIT.badInput;
  return result;
}

function describePreview({ calls, answered, usd, worst_usd }: AnnotatePreview, lead = ""): string {
  const known = answered > 0 ? ` Already answered: ${count(answered)}.` : "";
  if (calls === 0) return `No model would be called.${known}`;
  const cost =
    usd === null || worst_usd === null
      ? "at an unknown cost, since the model has no price"
      : `about ${dollars(usd)}, and ${dollars(worst_usd)} if every reply reaches its token cap`;
  return `${lead}${plural(calls, "call")}, ${cost}.${known}`;
}

function describeAnnotation({ rule, out }: AnnotationResult, tables: Table[]): string {
  return [
    ...tables.map((one) => titledTable({ ...one, rows: shortened(one.rows, WIDEST_CELL) }).trimEnd()),
    ...(rule ? [`${colours.bold("To paste under a flavor's rules")}\n${printable(rule.trimEnd())}`] : []),
    out ? `Wrote ${printable(out)}` : "Add --out FILE for each row's verdict and reason. That buys nothing again.",
  ].join("\n\n");
}

async function runAnnotate(corpus: string, flags: Flags): Promise<void> {
  const { annotate, annotationTables, previewAnnotate } = await import("agar");
  if (flags.dryRun)
    return void (await runAsking(flags, (options) => previewAnnotate(corpus, options), describePreview));
  const { judged } = await runAsking(
    flags,
    (options) => annotate(corpus, options),
    (result) => describeAnnotation(result, annotationTables(result)),
  );
  if (judged === 0) process.exitCode = EXIT.badInput;
}

function describeScan(corpus: string, { patterns, readings, read, out = "" }: ScanResult): string {
  const rows = patterns.map(({ name, in: kind, rate, phrases, examples }) => [
    name.replace(/\s+/g, " "),
    kind,
    percent(rate.value),
    `${count(rate.hits)} of ${count(rate.n)}`,
    phrases ? "phrase" : "judge",
    examples[0]?.id ?? "",
  ]);
  return [
    `A model read ${plural(read, "row")} in ${plural(readings, "sample")}.`,
    rows.length > 0
      ? table([["pattern", "in", "rate", "rows", "counted by", "example"], ...shortened(rows, WIDEST_CELL)])
      : "No pattern recurs.",
    printable(`Wrote ${out}. For examples and rules: agar report ${shellWord(corpus)} --patterns ${shellWord(out)}`),
  ].join("\n\n");
}

async function runScan(corpus: string, flags: Flags): Promise<void> {
  const { previewScan, scan } = await import("agar");
  await (flags.dryRun
    ? runAsking(
        flags,
        (options) => previewScan(corpus, options),
        (preview) => describePreview(preview, "At most "),
      )
    : runAsking(
        flags,
        (options) => scan(corpus, options),
        (result) => describeScan(corpus, result),
      ));
}

function addAskingOptions(command: Command): Command {
  command
    .argument(...CORPUS)
    .option("--in <kinds>", "show the model only these fields, such as user,assistant", commaList)
    .option("--seed <n>", "seeds the sample (default: 0)", wholeNumber(0))
    .option(...FIELD);
  return addFlavorOptions(addBatchOptions(command), "the model that reads the rows").option(
    "--dry-run",
    "show the calls and their cost; needs no key",
  );
}

export function defineAnnotate(program: Command): void {
  const annotate = program
    .command("annotate")
    .description("Ask a model one question about every row, and measure it, or a flavor's judge, against your labels.")
    .option("--ask <question>", "the question: yes or no, unless it has --scale or --classes")
    .option("--scale <low-high>", "ask for a score, such as 1-5", scale)
    .option("--classes <names>", "ask for one of these, such as dry,warm", commaList)
    .option("--max-tokens <n>", "the longest reply (default: 600)", wholeNumber(1))
    .option("--judge <rule>", "in place of --ask: one of a flavor's judges")
    .option("--flavor <flavor>", "the flavor that has it (default for a run: its frozen flavor)")
    .option("--labels <file>", "JSONL or CSV with id and label: gives agreement, kappa and a corrected rate")
    .option("--out <file>", "write each row's id, verdict and reason as JSONL")
    .option("--by <label>", "the label that stands for the bucket (default: bucket)")
    .option("--sample <n>", "ask about this many rows, drawn at random, and the labelled ones", wholeNumber(1));
  addAskingOptions(annotate).action(runAnnotate);

  const scan = program
    .command("scan")
    .description("Have a model read samples and name what recurs, and count each pattern.")
    .option("--out <file>", "the JSON file, for agar report --patterns", "patterns.json")
    .option("--readings <n>", "samples of 20 rows to read (default: 10)", wholeNumber(1))
    .option("--sample <n>", "rows on which a judge counts a pattern (default: 1,000)", wholeNumber(1));
  addAskingOptions(scan).action(runScan);
}
