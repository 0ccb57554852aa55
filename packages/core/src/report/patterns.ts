import type { Bar, Block, Section } from "@agar/report-page";
import type { Pattern, ScanFile } from "../annotate/scan-file.js";
import { count, percent, plural } from "../base/format.js";

function barOf({ name, in: kind, phrases, rate: { value, low, high } }: Pattern): Bar {
  // A search has counted every row, so its share has no error.
  return { label: `${name} (${kind})`, value, text: percent(value), ...(!phrases && { low, high }) };
}

function examplesOf({ name, question, phrases, rate, unreadable, examples, rule }: Pattern): Block {
  const method = phrases ? `have ${phrases.map((phrase) => `“${phrase}”`).join(" or ")}.` : `got a yes to: ${question}`;
  const apart = unreadable > 0 ? ` Left out for want of a verdict: ${count(unreadable)}.` : "";
  return {
    type: "examples",
    title: name,
    note: `${count(rate.hits)} of ${plural(rate.n, "row")} ${method}${apart} The rule shown rejects such rows.`,
    examples: examples.map(({ id, quote, reason }) => ({ row: id, text: quote, note: reason || undefined })),
    code: rule,
  };
}

/** What a scan found, for the report on a corpus of `rows` rows. */
export function patternSection({ patterns, read, readings, rows: scanned }: ScanFile, rows: number): Section {
  const found = patterns.length > 0 ? "named these. A behaviour that you planted should be among them" : "found none";
  const note = `A model read ${plural(read, "row")} in ${plural(readings, "sample")}, and ${found}.`;
  return {
    title: "Patterns",
    warnings:
      scanned === rows
        ? []
        : [`The scan was of ${plural(scanned, "row")}, and this corpus has ${count(rows)}. Scan it again.`],
    blocks: [
      { type: "bars", title: "What recurs", note, bars: patterns.map(barOf), max: 1 },
      ...patterns.map(examplesOf),
    ],
  };
}
