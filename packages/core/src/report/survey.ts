import { join } from "node:path";
import { type Audit, type AuditOptions, Auditor } from "../audit/audit.js";
import { assertNotInterrupted } from "../base/job.js";
import { readRows } from "../read/read-corpus.js";
import { currentSnapshots, readCurrent } from "../run/current-rows.js";
import { isRejectedLine, type RejectedLine } from "../store/lines.js";
import type { Manifest } from "../store/manifest.js";
import { RUN_FILES } from "../store/run-folder.js";
import { type Findings, findingsIn, type RuleOptions } from "./findings.js";
import type { Nearness } from "./nearness.js";
import { ReaderRows } from "./rows.js";
import type { Verdicts } from "./verdicts.js";

/** What a report learns from reading one corpus. */
export interface Survey {
  corpus: string;
  audit: Audit;
  manifest: Manifest | undefined;
  findings: Findings | undefined;
  nearness: Nearness[];
  rows: ReaderRows;
}

/** A run that is going on may have rejected more since it was counted, or be half-way through a line. */
async function* rejectsOf(run: string, { counts }: Manifest): AsyncIterable<[RejectedLine, line: number]> {
  let left = counts.rejected;
  for await (const batch of readRows(join(await currentSnapshots(run), RUN_FILES.rejected))) {
    for (const entry of batch)
      if ("row" in entry && isRejectedLine(entry.row) && left-- > 0) yield [entry.row, entry.line];
  }
}

export async function survey(
  corpus: string,
  options: AuditOptions & RuleOptions,
  { openNearness, verdicts }: { openNearness?(): Promise<Nearness[]>; verdicts?: Verdicts } = {},
): Promise<Survey> {
  const auditor = await Auditor.open(corpus, options);
  const findings = await findingsIn(corpus, options);
  const nearness = (await openNearness?.()) ?? [];
  const rows = new ReaderRows(verdicts);
  for await (const batch of readCurrent(corpus, options)) {
    await auditor.add(batch);
    const entries = batch.filter((entry) => "record" in entry);
    for (const entry of entries) rows.add(entry, findings?.of(entry));
    for (const one of nearness) await one.add(entries);
    assertNotInterrupted();
  }
  const { manifest } = auditor;
  for await (const [rejected, line] of manifest ? rejectsOf(corpus, manifest) : []) {
    rows.addRejected(rejected, line);
    for (const one of nearness) one.addRejected(rejected);
  }
  verdicts?.assertUsed();
  return { corpus, audit: await auditor.result(), manifest, findings, nearness, rows };
}
