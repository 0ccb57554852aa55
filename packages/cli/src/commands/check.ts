import type { CheckOptions, FixPreview, LocatedFinding } from "agar";
import { count, plural, Stop } from "agar/display";
import type { Command } from "commander";
import { describeEstimate, describeSpend } from "../describe-run.js";
import { describeCounts, describeErrors, describeFinding } from "../findings.js";
import { callingOptionsOf } from "../flavor-options.js";
import { addGenerateOptions, type GenerateFlags, jobOptionsOf, runJob } from "../generating.js";
import { interruptible } from "../interrupt.js";
import { inform, onNotice, showStatus } from "../notices.js";
import { addRuleOptions, CORPUS, FIELD, wholeNumber } from "../options.js";
import { EXIT, printable, printResult } from "../output.js";

interface Flags extends GenerateFlags, Omit<CheckOptions, keyof GenerateFlags> {
  show?: number;
  fix?: boolean;
  drop?: string;
}

const SHOWN_ON_TERMINAL = 50;

/** Runs a job that lints, and prints its findings as they come. */
async function withFindings<T>(flags: Flags, job: (hooks: CheckOptions) => Promise<T>): Promise<T> {
  const show = flags.json ? 0 : (flags.show ?? (process.stdout.isTTY ? SHOWN_ON_TERMINAL : Infinity));
  let found = 0;
  function onFinding(finding: LocatedFinding): void {
    if (found++ >= show) return;
    showStatus("");
    process.stdout.write(`${describeFinding(finding)}\n`);
  }
  const onRows = process.stderr.isTTY ? (rows: number): void => showStatus(plural(rows, "row")) : undefined;
  const result = await interruptible((signal) => job({ signal, onNotice, onRows, onFinding })).finally(() =>
    showStatus(""),
  );
  const more = found > show ? `… and ${count(found - show)} more: see --show or --rejects.\n` : "";
  if (found > 0 && !flags.json) process.stdout.write(`${more}\n`);
  return result;
}

function describeFixPreview({ result, skipped, replaced, estimate }: FixPreview): string {
  return [
    `${describeCounts(result)}\n`,
    `A fix would replace ${plural(replaced, "row")}.`,
    ...(skipped.length > 0
      ? [printable(`Rules that call a model were not run, and may add rows and cost: ${skipped.join(", ")}.`)]
      : []),
    ...(estimate.stages.length > 0 ? describeEstimate(estimate) : []),
  ].join("\n");
}

async function runCheck(corpus: string, flags: Flags, command: Command): Promise<void> {
  const { check } = await import("agar");
  const options = await callingOptionsOf(flags);
  if (flags.dryRun) {
    if (!flags.fix) command.error("--dry-run does nothing without --fix.");
    const { previewFix } = await import("agar");
    const job = await jobOptionsOf(flags);
    const preview = await withFindings(flags, (hooks) => previewFix(corpus, { ...options, ...job, ...hooks }));
    process.stderr.write(describeErrors(preview.result));
    return printResult(preview, flags.json, describeFixPreview);
  }
  if (flags.fix) return runJob(flags, { start: (job) => check(corpus, { ...options, ...job, fix: true }) });

  const result = await withFindings(flags, (hooks) => check(corpus, { ...options, ...hooks })).catch((error) => {
    if (error instanceof Stop && error.reason !== "interrupted") {
      inform("The verdicts so far are kept. Run this check again to go on.");
    }
    throw error;
  });
  process.stderr.write(describeErrors(result));
  if (result.spend) inform(`${describeSpend(result.spend)} (this corpus's total).`);
  printResult(result, flags.json, describeCounts);
  process.exitCode = result.broken > 0 ? EXIT.badInput : result.failed > 0 ? EXIT.violations : EXIT.done;
}

export function defineCheck(program: Command): void {
  const command = program
    .command("check")
    .description("Lint a run or any corpus. Exits with 1 if a row breaks a rule.")
    .argument(...CORPUS)
    .option("--flavor <flavor>", "use this flavor's rules (default for a run: its frozen flavor)");
  addRuleOptions(command)
    .option(...FIELD)
    .option("--quick", "have paraphrase find only close rewordings, in a fraction of the time")
    .option("--keep <file>", "write the passing rows as JSONL")
    .option("--rejects <file>", "write the other rows as JSONL, with their findings")
    .option(
      "--show <n>",
      `findings to print (default: ${SHOWN_ON_TERMINAL} on a terminal, or else all)`,
      wholeNumber(0),
    )
    .option("--fix", "on a run: replace the offenders, and keep the new rules for later top-ups")
    .option("--drop <file>", "with --fix: also replace the rows whose ids this file lists")
    .option("--drop-label <label>", "if that file holds labels or verdicts: the one whose rows to replace")
    .option("--dry-run", "with --fix: show the findings and the likely cost; needs no key");
  addGenerateOptions(command).action(runCheck);
}
