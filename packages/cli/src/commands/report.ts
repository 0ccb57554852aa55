import type { Audit, ReportOptions } from "agar";
import { count } from "agar/display";
import type { Command } from "commander";
import colours from "picocolors";
import { describeErrors } from "../findings.js";
import { addCapOption, addSettingOptions, type FlavorFlags, overridesOf } from "../flavor-options.js";
import { interruptible } from "../interrupt.js";
import { printNotice } from "../notices.js";
import { addRenderOptions, addRuleOptions, CORPUS, FIELD, repeatable } from "../options.js";
import { EXIT, printable, printResult, shortened, titledTable } from "../output.js";

interface Flags extends Pick<FlavorFlags, "set" | "preset">, Omit<ReportOptions, "set"> {
  eval?: string[];
  json?: boolean;
}

const WIDEST_CELL = 70;

async function optionsOf(flags: Flags): Promise<ReportOptions> {
  const { presets, set } = await overridesOf(flags);
  return { ...flags, presets, set, evals: flags.eval, onNotice: printNotice };
}

function describeWarnings({ warnings, rows }: Audit): string[] {
  if (warnings.length === 0) return [`${colours.green("ok")} The audit has no warnings; rows read: ${count(rows)}.`];
  return warnings.map(({ message }) => `${colours.yellow("warning")} ${printable(message)}`);
}

function reportBrokenRows(audit: Audit): void {
  process.stderr.write(describeErrors(audit));
  if (audit.broken > 0) process.exitCode = EXIT.badInput;
}

async function runAudit(corpus: string, flags: Flags): Promise<void> {
  const { audit, auditTables } = await import("agar");
  const result = await audit(corpus, await optionsOf(flags));
  reportBrokenRows(result);

  printResult(result, flags.json, () => {
    const tables = Object.values(auditTables(result))
      .filter(({ rows }) => rows.length > 0)
      .map((one) => titledTable({ ...one, rows: shortened(one.rows, WIDEST_CELL) }));
    return [...tables, describeWarnings(result).join("\n")].join("\n\n");
  });
}

async function runReport(corpus: string, flags: Flags): Promise<void> {
  const { report } = await import("agar");
  const options = await optionsOf(flags);
  const result = await interruptible(
    (signal) => report(corpus, { ...options, signal }),
    () => printNotice({ type: "info", message: "Stopping." }),
  );
  if (result.audit) reportBrokenRows(result.audit);
  printResult(result, flags.json, ({ out, audit, flagged, sampling }) =>
    [
      ...(audit ? describeWarnings(audit) : []),
      ...sampling,
      `Wrote ${printable(out)}${flagged === undefined ? "" : `; rows flagged: ${count(flagged)}`}`,
    ].join("\n"),
  );
}

function addCorpusOptions(command: Command): Command {
  return addSettingOptions(command)
    .argument(...CORPUS)
    .option("--by <label>", "the label that stands for the bucket (default: bucket)")
    .option("--control <corpus>", "the control to compare with (default: a run's output control, or rows labelled so)")
    .option("--no-embed", "leave out distinct items and topics, which need the local embedder")
    .option(...FIELD);
}

export function defineReport(program: Command): void {
  const audit = program
    .command("audit")
    .description("Show what no single row does: the mix, variety, repeated wording and arcs, and shortcuts.")
    .option("--flavor <flavor>", "compare a file's mix with this flavor's");
  addCorpusOptions(audit).action(runAudit);

  const report = program
    .command("report")
    .description("Write one offline HTML file to read and audit a corpus, or to show an eval's results.")
    .option("--out <file>", "the HTML file", "report.html")
    .option("--flavor <flavor>", "flag rows by this flavor's rules, judges apart, and compare with its mix")
    .option("--compare <corpus>", "set an earlier run or corpus beside this one")
    .option("--patterns <file>", "show what agar scan found, with examples and rules")
    .option("--verdicts <file>", "show what agar annotate wrote beside your own labels")
    .option("--eval <folder>", "add the charts and tables that agar eval wrote (repeatable)", repeatable);
  addCapOption(addCorpusOptions(addRenderOptions(addRuleOptions(report)))).action(runReport);
}
