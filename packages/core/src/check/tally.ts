import type { Problem } from "../base/errors.js";
import { addTo, entryOf } from "../base/tally.js";
import type { BrokenEntry, RecordEntry } from "../read/entry.js";
import type { Finding } from "../record/finding.js";
import type { CorpusRecord } from "../record/record.js";
import { everyText } from "../record/shapes.js";
import type { Spend } from "../store/manifest.js";
import type { JudgementSummary } from "./judgements.js";

export interface LocatedFinding extends Finding {
  file: string;
  line: number;
  id?: string;
  bucket?: string;
  /** The text on each side of the match. A long match is cut short; its span is not. */
  context?: { before: string; after: string };
}

/** A row of a corpus, or what a run wrote for that row in one of its other outputs. */
export interface Linted {
  entry: RecordEntry;
  findings: readonly Finding[];
}

export interface CheckResult extends Partial<JudgementSummary> {
  /** No finding, and no broken row. */
  ok: boolean;
  /** Always passed + failed + broken. */
  rows: number;
  passed: number;
  failed: number;
  broken: number;
  /** Every rule that ran, with the rows that it failed. */
  rules: Record<string, { rows: number; findings: number }>;
  /** For rows that have a bucket. `rules` counts rows. */
  buckets: Record<string, { rows: number; failed: number; rules: Record<string, number> }>;
  /** The first 10,000. `onFinding` and the rejects file get them all. */
  findings: LocatedFinding[];
  findings_total: number;
  /** The first 100 rows that could not be read. */
  errors: (Problem & { file: string; line: number })[];
  /** If a journal was opened to pay from: its lifetime total, which for a run includes the writing. */
  spend?: Spend;
}

const MAX_FINDINGS = 10_000;
const MAX_ERRORS = 100;
const MAX_BUCKETS = 1000;
const CONTEXT_CHARS = 60;
const MATCH_CHARS = 400;

function bucketOf({ labels }: CorpusRecord): string | undefined {
  return labels.bucket == null || labels.bucket === "" ? undefined : String(labels.bucket).slice(0, 100);
}

function locate(finding: Finding, { file, line, record }: RecordEntry): LocatedFinding {
  const located: LocatedFinding = { file, line, id: record.id, bucket: bucketOf(record), ...finding };
  const { span, match } = finding;
  const field =
    span && everyText(record).findLast(({ path, offset = 0 }) => path === finding.field && offset <= span.start);
  if (!span || !field || match === undefined) return located;
  const start = span.start - (field.offset ?? 0);
  const end = start + match.length;
  const long = match.length > MATCH_CHARS;
  // Cutting may split a surrogate pair.
  located.match = long ? `${match.slice(0, MATCH_CHARS).toWellFormed()}…` : match;
  located.context = {
    before: field.text.slice(Math.max(0, start - CONTEXT_CHARS), start).toWellFormed(),
    after: long ? "" : field.text.slice(end, end + CONTEXT_CHARS).toWellFormed(),
  };
  return located;
}

/** Counts what a check finds, in bounded memory. */
export class Tally {
  private readonly counts = { passed: 0, failed: 0, broken: 0, findings_total: 0 };
  private readonly rules: Map<string, CheckResult["rules"][string]>;
  private readonly buckets = new Map<string, { rows: number; failed: number; rules: Map<string, number> }>();
  private readonly findings: LocatedFinding[] = [];
  private readonly errors: CheckResult["errors"] = [];

  constructor(
    ruleIds: readonly string[],
    private readonly onFinding?: (finding: LocatedFinding) => void,
  ) {
    this.rules = new Map(ruleIds.map((id) => [id, { rows: 0, findings: 0 }]));
  }

  addBroken({ file, line, error }: BrokenEntry): void {
    if (this.counts.broken++ < MAX_ERRORS) this.errors.push({ file, line, ...error });
  }

  /** The parts count as one row. */
  add(parts: readonly Linted[]): void {
    const findings: LocatedFinding[] = [];
    for (const { entry, findings: own } of parts) for (const finding of own) findings.push(locate(finding, entry));
    const bucket = this.bucketNamed(parts[0] && bucketOf(parts[0].entry.record));
    if (bucket) bucket.rows++;
    this.counts[findings.length > 0 ? "failed" : "passed"]++;
    if (findings.length === 0) return;
    if (bucket) bucket.failed++;
    const counted = new Set<string>();
    for (const finding of findings) {
      const rule = this.rules.get(finding.rule) as CheckResult["rules"][string];
      rule.findings++;
      if (!counted.has(finding.rule)) {
        counted.add(finding.rule);
        rule.rows++;
        if (bucket) addTo(bucket.rules, finding.rule);
      }
      // A slice of a string keeps the whole string alive, and a clone does not.
      if (this.counts.findings_total++ < MAX_FINDINGS) this.findings.push(structuredClone(finding));
      this.onFinding?.(finding);
    }
  }

  private bucketNamed(given: string | undefined): ReturnType<typeof this.buckets.get> {
    if (given === undefined) return undefined;
    const name = this.buckets.size < MAX_BUCKETS || this.buckets.has(given) ? given : "(others)";
    return entryOf(this.buckets, name, () => ({ rows: 0, failed: 0, rules: new Map() }));
  }

  result(): CheckResult {
    const { passed, failed, broken, findings_total } = this.counts;
    const buckets = [...this.buckets].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    return {
      ok: failed + broken === 0,
      rows: passed + failed + broken,
      passed,
      failed,
      broken,
      rules: Object.fromEntries(this.rules),
      buckets: Object.fromEntries(
        buckets.map(([name, one]) => [name, { ...one, rules: Object.fromEntries(one.rules) }]),
      ),
      findings_total,
      findings: this.findings,
      errors: this.errors,
    };
  }
}
