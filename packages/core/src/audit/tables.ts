import { count, percent } from "../base/format.js";
import type { Measures } from "./measures.js";

export interface Table {
  title: string;
  note?: string;
  header: string[];
  rows: (string | number)[][];
}

type TableName = "mix" | "drops" | "refusals" | "lengths" | "openers" | "phrases" | "diversity" | "giveaways";

/** The audit in words, for the terminal and the report alike. A table may have no rows. */
export function auditTables(audit: Measures): Record<TableName, Table> {
  const { rows, sampled, by, mix, run, lengths, wording, giveaways } = audit;
  const sampling = sampled < rows ? ` From a random sample of ${count(sampled)} of the ${count(rows)} rows.` : "";
  const repeats = (key: "openers" | "phrases"): Table["rows"] =>
    wording.flatMap((one) =>
      one[key].slice(0, 3).map(({ text, rows, share }) => [one.kind, text, rows, percent(share)]),
    );
  return {
    mix: {
      title: "Mix",
      header: ["label", "value", "rows", "share", "planned"],
      rows: mix.flatMap(({ label, values }) =>
        values.map((one) => [label, one.value, one.rows, percent(one.rows / Math.max(1, rows)), one.planned ?? "-"]),
      ),
    },
    drops: {
      title: "Rejections by bucket",
      header: ["bucket", "candidates", "rejected", "share", "most by"],
      rows: (run?.drops ?? []).map(({ bucket, candidates, rejected, rule = "" }) => [
        bucket,
        candidates,
        rejected,
        percent(rejected / Math.max(1, candidates)),
        rule,
      ]),
    },
    refusals: {
      title: "Refusals",
      header: ["bucket", "host", "category", "calls"],
      rows: (run?.refusals ?? []).map(({ bucket, host, category = "", count }) => [bucket, host, category, count]),
    },
    lengths: {
      title: "Lengths",
      note: "Characters in a row.",
      header: ["field", "rows", "least", "median", "95%", "most"],
      rows: lengths.map(({ kind, rows, min, p50, p95, max }) => [kind, rows, min, p50, p95, max]),
    },
    openers: {
      title: "Commonest openers",
      note: `The first two words.${sampling}`,
      header: ["field", "opener", "rows", "share"],
      rows: repeats("openers"),
    },
    phrases: {
      title: "Repeated phrases",
      note: `Eight words or more.${sampling}`,
      header: ["field", "phrase", "rows", "share"],
      rows: repeats("phrases"),
    },
    diversity: {
      title: "Diversity",
      note: `Rows that repeat an earlier one exactly: ${count(audit.duplicates)}. Overlap is the share of 4-word sequences that two rows have in common.${sampling}`,
      header: ["field", "distinct word pairs", "mean overlap"],
      rows: wording.map((one) => [one.kind, percent(one.distinct_bigrams), percent(one.mean_overlap)]),
    },
    giveaways: {
      title: `Does form give away the ${by}?`,
      note: `Cross-validated AUC from length, punctuation, layout and first word: 0.5 is a guess, and up to "chance" may be luck.${sampling}`,
      header: ["field", by, "AUC", "chance", "against the other rows"],
      rows: giveaways
        .toSorted((a, b) => b.auc - a.auc)
        .map(({ kind, bucket, auc, chance_auc, features }) => [
          kind,
          bucket,
          auc.toFixed(2),
          chance_auc.toFixed(2),
          auc > chance_auc ? features.map(({ name }) => name).join(", ") : "",
        ]),
    },
  };
}
