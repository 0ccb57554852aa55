import { basename, resolve } from "node:path";
import type { Overview, Section } from "@agar/report-page";
import { type Audit, type AuditOptions, Auditor } from "../audit/audit.js";
import { AgarError } from "../base/errors.js";
import { count, shellWord } from "../base/format.js";
import { assertNotInterrupted, inJob } from "../base/job.js";
import { version } from "../base/locations.js";
import { CorpusCalls } from "../check/corpus-calls.js";
import { assertSafeOutputs, Output } from "../check/outputs.js";
import type { Spender } from "../embed/spender.js";
import { tokensOf } from "../export/inspect.js";
import type { RenderOptions } from "../render/renderer.js";
import { readCurrent } from "../run/current-rows.js";
import { evalSection, isEvalResult } from "./evals.js";
import { assertRereadable, findingsIn, type RuleOptions } from "./findings.js";
import { writePage } from "./html.js";
import { Lineage } from "./lineage.js";
import { openNearness } from "./nearness.js";
import { overviewOf, type Survey } from "./overview.js";
import { type PackedRow, ReaderRows } from "./rows.js";

export interface ReportOptions
  extends AuditOptions,
    RuleOptions,
    Pick<RenderOptions, "tokenizer" | "chatTemplate" | "reasoning"> {
  /** The HTML file. */
  out: string;
  /** Folders that `agar eval` wrote, or their JSON files. */
  evals?: readonly string[];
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

async function survey(corpus: string, options: ReportOptions, spender: Spender): Promise<Survey> {
  const auditor = await Auditor.open(corpus, options);
  const rendering = options.tokenizer ?? options.chatTemplate ?? options.reasoning;
  if (rendering !== undefined) assertRereadable(corpus);
  const tokens =
    rendering === undefined ? undefined : await tokensOf(corpus, { ...options, partial: true, skipUnfit: true });
  const findings = await findingsIn(corpus, options);
  const nearness = await openNearness(corpus, { ...options, spender });
  const rows = new ReaderRows();
  for await (const batch of readCurrent(corpus, options)) {
    await auditor.add(batch);
    const entries = batch.filter((entry) => "record" in entry);
    for (const entry of entries) rows.add(entry, findings?.of(entry));
    for (const one of nearness) await one.add(entries);
    assertNotInterrupted();
  }
  const { manifest } = auditor;
  if (manifest) {
    await rows.addRejected(corpus, (line) => {
      for (const one of nearness) one.addRejected(line);
    });
  }
  return { audit: await auditor.result(), manifest, findings, nearness, rows, tokens };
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
    const sections = [evalSection(corpus), ...evals];
    await writePage(output, partsOf({ title, subtitle: made, notices: [], figures: [], sections }));
    return { sampling: [] };
  }
  const calls = new CorpusCalls(corpus, options);
  const surveyed = await survey(corpus, options, calls).finally(() => calls.close());
  const { audit, manifest, findings } = surveyed;
  const { rows, notes } = surveyed.rows.chosen();
  const lineage = manifest && (await Lineage.read(corpus, manifest, rows));
  if (lineage && lineage.chosen.size < rows.length)
    notes.push(`Lineage is held for a sample of ${count(lineage.chosen.size)} of the ${count(rows.length)} rows.`);
  const { sections, ...summary } = overviewOf(surveyed);
  const overview: Overview = {
    title,
    subtitle: manifest ? `${manifest.flavor.name} · seed ${manifest.seed} · ${made}` : made,
    ...summary,
    sections: [...evals, ...sections],
    reader: {
      rows: rows.length,
      partRows: PART_ROWS,
      labels: Object.fromEntries(audit.mix.map(({ label, values }) => [label, values.map(({ value }) => value)])),
      rules: [...surveyed.rows.rules].sort(),
      notes,
      dropCommand: manifest && `agar check ${shellWord(corpus)} --fix --drop drop.txt`,
    },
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
    const inputs = [corpus, ...bans, ...against].filter((path) => /\.html?$/i.test(path));
    assertSafeOutputs({ "--out": out }, inputs);
    const sections = evals.map(evalSection);
    const output = await Output.open(out);
    try {
      const result = await writeReport(output, corpus, sections, options);
      await output.finish();
      return { out, ...result };
    } finally {
      await output.discard();
    }
  });
}
