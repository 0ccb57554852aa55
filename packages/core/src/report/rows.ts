import type { ReaderRow, Status } from "@agar/report-page";
import type { Reject } from "../annotate/rejects.js";
import { labelText } from "../audit/mix.js";
import { Sample } from "../audit/sample.js";
import { count } from "../base/format.js";
import { entryOf, increment } from "../base/tally.js";
import type { RecordEntry } from "../read/read-corpus.js";
import type { Finding } from "../record/finding.js";
import type { Labels } from "../record/record.js";
import { rowHash, rowName, shortPlace } from "../record/row-hash.js";
import { rejectedRecord } from "../store/rejected-record.js";
import { type Readable, readerFields } from "./fields.js";
import type { Verdicts } from "./verdicts.js";

/** As JSON bytes, which take less room than objects and keep no batch of the corpus alive. */
export interface PackedRow {
  id: string | undefined;
  status: Status;
  json: Buffer;
}

export interface Chosen {
  rows: PackedRow[];
  /** What was left out. */
  notes: string[];
}

const LIMITS: Record<Status, { items: number; size: number }> = {
  accepted: { items: 100_000, size: 150e6 },
  flagged: { items: 20_000, size: 30e6 },
  rejected: { items: 20_000, size: 30e6 },
};

export function pack(row: ReaderRow): PackedRow {
  return { id: row.id, status: row.status, json: Buffer.from(JSON.stringify(row)) };
}

export function unpack({ json }: PackedRow): ReaderRow {
  return JSON.parse(json.toString());
}

function contentOf(
  record: Readable & { labels: Labels },
  findings: readonly Finding[],
  reply?: string,
): Pick<ReaderRow, "labels" | "fields" | "findings"> {
  return {
    labels: Object.fromEntries(
      Object.entries(record.labels).flatMap(([label, value]) => {
        const text = labelText(value);
        return text === undefined ? [] : [[label, text]];
      }),
    ),
    fields: readerFields(record, findings, reply),
    findings: findings.map(({ rule, message, detail }) => ({ rule, message, detail })),
  };
}

/** The rows that the reader shows: all of them, or a sample of each status. */
export class ReaderRows {
  /** Candidates rejected, by stage and rule. */
  readonly rejections = new Map<string, Record<string, number>>();
  readonly rules = new Set<string>();
  private readonly samples = new Map<Status, Sample<PackedRow>>();

  constructor(private readonly verdicts?: Verdicts) {}

  add(entry: RecordEntry, findings: readonly Finding[] = []): void {
    const status = findings.length > 0 ? "flagged" : "accepted";
    const { record } = entry;
    const name = rowName(entry);
    const hash = rowHash(name, record);
    const verdict = this.verdicts?.of(name, hash);
    this.offer(status, findings, () => ({
      id: record.id,
      at: shortPlace(entry),
      hash,
      status,
      verdict,
      ...contentOf(record, findings),
    }));
  }

  addRejected(reject: Reject): void {
    const { id, bucket, stage, rule, findings, reply } = reject.row;
    increment(
      entryOf(this.rejections, stage, () => ({})),
      rule,
    );
    const record = rejectedRecord(reject.row);
    const hash = rowHash(id, record);
    // A flavor's judge is measured on what it rejected too, so such a row takes a label.
    const verdict = this.verdicts?.of(id, hash);
    this.offer("rejected", findings, () => {
      const content = contentOf({ ...record, labels: { bucket, ...record.labels } }, findings, reply);
      return { id, at: shortPlace(reject), status: "rejected", stage, ...(verdict && { hash, verdict }), ...content };
    });
  }

  /** Flagged rows come first, then accepted, then rejected. */
  chosen(): Chosen {
    const notes: string[] = [];
    const rows = (["flagged", "accepted", "rejected"] as const).flatMap((status) => {
      const sample = this.samples.get(status);
      const held = sample?.inOrder() ?? [];
      if (sample && held.length < sample.seen) {
        notes.push(
          `Search and filters cover a random sample of ${count(held.length)} of the ${count(sample.seen)} ${status} rows.`,
        );
      }
      return held;
    });
    return { rows, notes };
  }

  private offer(status: Status, findings: readonly Finding[], make: () => ReaderRow): void {
    for (const { rule } of findings) this.rules.add(rule);
    entryOf(this.samples, status, () => new Sample(LIMITS[status], ({ json }) => json.length)).offer(() =>
      pack(make()),
    );
  }
}
