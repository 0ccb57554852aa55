import { basename, resolve } from "node:path";
import type { Overview, Reading, Section } from "@agar/report-page";
import { readScanFile } from "../annotate/scan-file.js";
import type { Audit, AuditOptions } from "../audit/audit.js";
import { AgarError } from "../base/errors.js";
import { count, shellWord } from "../base/format.js";
import { inJob } from "../base/job.js";
import { version } from "../base/locations.js";
import { CorpusCalls } from "../check/corpus-calls.js";
import { assertSafeOutputs, type Output, writeOutput } from "../check/outputs.js";
import { tokensOf } from "../export/inspect.js";
import type { RenderOptions } from "../render/renderer.js";
import { currentSnapshots } from "../run/current-rows.js";
import { holdStanding } from "../run/status.js";
import { isRunFolder } from "../store/run-folder.js";
import { compare } from "./comparison.js";
import { evalSection, isEvalResult } from "./evals.js";
import { assertRereadable, type RuleOptions } from "./findings.js";
import { writePage } from "./html.js";
import { Lineage } from "./lineage.js";
import { openNearness } from "./nearness.js";
import { overviewOf, type Tokens } from "./overview.js";
import { patternSection } from "./patterns.js";
import type { PackedRow } from "./rows.js";
import { type Survey, survey } from "./survey.js";
import { Verdicts } from "./verdicts.js";

export interface ReportOptions
  extends AuditOptions,
    RuleOptions,
    Pick<RenderOptions, "tokenizer" | "chatTemplate" | "reasoning"> {
  /** The HTML file. */
  out: string;
  /** Folders that `agar eval` wrote, or their JSON files. */
  evals?: readonly string[];
  /** An earlier run or corpus, to set beside this one. */
  compare?: string;
  /** The file that `agar annotate` wrote about this corpus. */
  verdicts?: string;
  /** The file that `agar scan` wrote about it. */
  patterns?: string;
}

export interface ReportResult {
  out: string;
  /** Absent if the report holds only eval results. */
  audit?: Audit;
  /** The rows that fail a rule. Absent if no rule was run. */
  flagged?: number;
  /** Where the report holds a sample, in words. */
  sampling: string[];
}

const PART_ROWS = 500;

async function tokensIn(corpus: string, options: ReportOptions): Promise<Tokens | undefined> {
  if ((options.tokenizer ?? options.chatTemplate ?? options.reasoning) === undefined) return undefined;
  assertRereadable(corpus);
  return tokensOf(corpus, { ...options, partial: true, skipUnfit: true });
}

function readerOf({ corpus, audit, manifest, rows }: Survey, verdicts?: Verdicts): Omit<Reading, "rows" | "notes"> {
  return {
    partRows: PART_ROWS,
    labels: Object.fromEntries(audit.mix.map(({ label, values }) => [label, values.map(({ value }) => value)])),
    rules: [...rows.rules].sort(),
    dropCommand: manifest && `agar check ${shellWord(corpus)} --fix --drop drop.jsonl`,
    verdicts: verdicts && { question: verdicts.question ?? basename(verdicts.file), choices: verdicts.choices },
  };
}

function* partsOf(overview: Overview, rows: readonly PackedRow[] = [], lineage?: Lineage): Generator<[string, string]> {
  yield ["overview", JSON.stringify(overview)];
  for (let part = 0; part * PART_ROWS < rows.length; part++) {
    const some = rows.slice(part * PART_ROWS, (part + 1) * PART_ROWS);
    yield [`rows-${part}`, `[${some.map(({ json }) => json)}]`];
    if (lineage) yield [`lineage-${part}`, lineage.json(some)];
  }
}

async function writeReport(
  output: Output,
  corpus: string,
  evals: Section[],
  options: ReportOptions,
): Promise<Omit<ReportResult, "out">> {
  const title = corpus === "-" ? "stdin" : basename(resolve(corpus));
  const made = `Agar ${version} · ${new Date().toISOString().slice(0, 10)}`;
  if (isEvalResult(corpus)) {
    if ((options.compare ?? options.verdicts ?? options.patterns) !== undefined) {
      const problem = "--compare, --verdicts and --patterns need a corpus, and this is an eval's result.";
      throw new AgarError("idle-flag", { at: corpus, problem, fix: "To show two evals, add --eval FOLDER." });
    }
    const sections = [evalSection(corpus), ...evals];
    await writePage(output, partsOf({ title, subtitle: made, notices: [], figures: [], sections }));
    return { sampling: [] };
  }
  for (const one of [corpus, options.compare]) if (one !== undefined && isRunFolder(one)) await holdStanding(one);
  const verdicts = options.verdicts === undefined ? undefined : await Verdicts.read(options.verdicts);
  const scanned = options.patterns === undefined ? undefined : readScanFile(options.patterns);
  const earlier = options.compare === undefined ? undefined : await survey(options.compare, options);
  const tokens = await tokensIn(corpus, options);
  const spender = new CorpusCalls(corpus, options);
  const surveyed = await survey(corpus, options, {
    verdicts,
    openNearness: () => openNearness(corpus, { ...options, spender }),
  }).finally(() => spender.close());
  const { audit, manifest, findings } = surveyed;
  const chosen = surveyed.rows.chosen();
  const { notes } = chosen;
  const comparison = earlier && compare(earlier, surveyed, chosen);
  const rows = (comparison ?? chosen).rows;
  const lineage = manifest && (await Lineage.read(await currentSnapshots(corpus), manifest, rows));
  if (lineage && lineage.chosen.size < rows.length)
    notes.push(`Lineage is held for a sample of ${count(lineage.chosen.size)} of the ${count(rows.length)} rows.`);
  const { sections, ...summary } = overviewOf(surveyed, tokens);
  const overview: Overview = {
    title,
    subtitle: manifest ? `${manifest.flavor.name} · seed ${manifest.seed} · ${made}` : made,
    ...summary,
    sections: [...evals, ...(scanned ? [patternSection(scanned, audit.rows)] : []), ...sections],
    comparison: comparison?.page,
    reader: { rows: rows.length, notes, ...readerOf(surveyed, verdicts) },
  };
  await writePage(output, partsOf(overview, rows, lineage));
  return { audit, flagged: findings?.result.failed, sampling: notes };
}

/** Writes one offline HTML file about a run, any corpus, or the results of an eval. It calls no judge. */
export function report(corpus: string, options: ReportOptions): Promise<ReportResult> {
  return inJob(options, async (options) => {
    const { out, evals = [], bans = [], against = [] } = options;
    if (!/\.html?$/i.test(out))
      throw new AgarError("bad-output", { at: `--out ${out}`, problem: "A report is HTML.", fix: "End it in .html." });
    // A report may lie beside the files that it describes, but not replace one.
    const inputs = [corpus, options.compare ?? "", options.verdicts ?? "", ...bans, ...against].filter((path) =>
      /\.html?$/i.test(path),
    );
    assertSafeOutputs({ "--out": out }, inputs);
    const sections = evals.map(evalSection);
    return { out, ...(await writeOutput(out, (output) => writeReport(output, corpus, sections, options))) };
  });
}
