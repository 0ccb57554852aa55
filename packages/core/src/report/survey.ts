import { rejectsOf } from "../annotate/rejects.js";
import { type Audit, type AuditOptions, Auditor } from "../audit/audit.js";
import { assertNotInterrupted } from "../base/job.js";
import { readCurrent } from "../run/current-rows.js";
import type { Manifest } from "../store/manifest.js";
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
  // A run that is going on may have rejected more since it was counted.
  let left = manifest?.counts.rejected ?? 0;
  for await (const batch of manifest ? rejectsOf(corpus) : []) {
    for (const reject of batch.filter(() => left-- > 0)) {
      rows.addRejected(reject);
      for (const one of nearness) one.addRejected(reject.row);
    }
  }
  verdicts?.assertUsed();
  return { corpus, audit: await auditor.result(), manifest, findings, nearness, rows };
}
