import { basename, join } from "node:path";
import type { ReaderField, ReaderRow, Status } from "@agar/report-page";
import { labelText } from "../audit/mix.js";
import { Sample } from "../audit/sample.js";
import { AgarError } from "../base/errors.js";
import { count } from "../base/format.js";
import { entryOf, increment } from "../base/tally.js";
import { type RecordEntry, readRows } from "../read/read-corpus.js";
import type { Finding } from "../record/finding.js";
import type { CorpusRecord, Field, Labels } from "../record/record.js";
import { toRecord } from "../record/shapes.js";
import { orEmpty } from "../record/values.js";
import { isRejectedLine, type RejectedLine } from "../store/lines.js";
import { RUN_FILES } from "../store/run-folder.js";

/** As JSON bytes, which take less room than objects and keep no batch of the corpus alive. */
export interface PackedRow {
  id: string | undefined;
  status: Status;
  json: Buffer;
}

const LIMITS: Record<Status, { items: number; size: number }> = {
  accepted: { items: 100_000, size: 150e6 },
  flagged: { items: 20_000, size: 30e6 },
  rejected: { items: 20_000, size: 30e6 },
};
const FIELD_CHARS = 100_000;

type Text = Omit<Field, "kind"> & { kind: string };

/** A finding about a reply that never joined the row names a field of its own, so the quoted text places it. */
function readerField({ kind, path, text, offset = 0 }: Text, findings: readonly Finding[]): ReaderField {
  const marks = findings.flatMap(({ rule, field, span, match = "" }) => {
    if (!span || (field !== path && kind !== "reply")) return [];
    const [start, end] = [span.start - offset, span.end - offset];
    return start >= 0 && text.startsWith(match.slice(0, 100), start) ? [{ start, end, rule }] : [];
  });
  const cut = text.length > FIELD_CHARS ? text.length - FIELD_CHARS : undefined;
  return { kind, text: text.slice(0, FIELD_CHARS), cut, marks: marks.length > 0 ? marks : undefined };
}

function pack(
  head: Pick<ReaderRow, "id" | "at" | "status" | "stage">,
  labels: Labels,
  texts: readonly Text[],
  findings: readonly Finding[],
): PackedRow {
  const row: ReaderRow = {
    ...head,
    labels: Object.fromEntries(
      Object.entries(labels).flatMap(([label, value]) => {
        const text = labelText(value);
        return text === undefined ? [] : [[label, text]];
      }),
    ),
    fields: texts.map((text) => readerField(text, findings)),
    findings: findings.map(({ rule, message, detail }) => ({ rule, message, detail })),
  };
  return { id: head.id, status: head.status, json: Buffer.from(JSON.stringify(row)) };
}

/** A candidate may have been rejected before it had any text. */
function partialRecord({ row }: RejectedLine): Pick<CorpusRecord, "fields" | "labels"> {
  try {
    return toRecord(row);
  } catch (error) {
    if (!(error instanceof AgarError)) throw error;
    return { fields: [], labels: orEmpty(row.metadata) };
  }
}

/** The rows that the reader shows: all of them, or a sample of each status. */
export class ReaderRows {
  /** Candidates rejected, by stage and rule. */
  readonly rejections = new Map<string, Record<string, number>>();
  readonly rules = new Set<string>();
  private readonly samples = new Map<Status, Sample<PackedRow>>();

  add({ file, line, record }: RecordEntry, findings: readonly Finding[] = []): void {
    const status = findings.length > 0 ? "flagged" : "accepted";
    const head = { id: record.id, at: `${basename(file)}:${line}`, status } as const;
    const flagged = (record.others ?? []).filter(({ path }) => findings.some(({ field }) => field === path));
    const texts = [...record.fields, ...flagged.map((other) => ({ ...other, kind: other.path }))];
    this.offer(status, findings, () => pack(head, record.labels, texts, findings));
  }

  async addRejected(run: string, onRejected: (line: RejectedLine) => void): Promise<void> {
    for await (const batch of readRows(join(run, RUN_FILES.rejected))) {
      for (const entry of batch) {
        // A run that is going on may be half-way through a line.
        if ("error" in entry || !isRejectedLine(entry.row)) continue;
        const rejected = entry.row;
        const { id, bucket, stage, rule, findings, reply } = rejected;
        onRejected(rejected);
        increment(
          entryOf(this.rejections, stage, () => ({})),
          rule,
        );
        this.offer("rejected", findings, () => {
          const { labels, fields } = partialRecord(rejected);
          const texts = reply ? [...fields, { kind: "reply", path: "", text: reply }] : fields;
          const head = { id, at: `${RUN_FILES.rejected}:${entry.line}`, status: "rejected", stage } as const;
          return pack(head, { bucket, ...labels }, texts, findings);
        });
      }
    }
  }

  /** Flagged rows come first, then accepted, then rejected; `notes` says what was left out. */
  chosen(): { rows: PackedRow[]; notes: string[] } {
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

  private offer(status: Status, findings: readonly Finding[], make: () => PackedRow): void {
    for (const { rule } of findings) this.rules.add(rule);
    entryOf(this.samples, status, () => new Sample(LIMITS[status], ({ json }) => json.length)).offer(make);
  }
}
