import { count, percent } from "../base/format.js";
import { sum } from "../base/tally.js";
import type { EvalTable } from "../flavor/evaluation.js";
import type { Giveaway } from "./giveaways.js";
import type { Measures } from "./measures.js";

export type Table = EvalTable;

type TableName =
  | "mix"
  | "drops"
  | "refusals"
  | "lengths"
  | "openers"
  | "closings"
  | "phrases"
  | "diversity"
  | "arcs"
  | "variety"
  | "topics"
  | "giveaways"
  | "control";

const ALWAYS_LISTED = 5;
const AUC =
  'Cross-validated AUC: 0.5 is a guess, and up to "chance" may be luck. Past the first five, only those above it are listed.';

function giveawayRows(giveaways: readonly Giveaway[], nameOf: (one: Giveaway) => string[]): Table["rows"] {
  return giveaways
    .toSorted((a, b) => b.auc - a.auc)
    .filter((one, rank) => rank < ALWAYS_LISTED || one.auc > one.chance_auc)
    .map((one) => [
      ...nameOf(one),
      one.auc.toFixed(2),
      one.chance_auc.toFixed(2),
      one.auc > one.chance_auc ? one.features.map(({ name }) => name).join(", ") : "",
    ]);
}

function controlTable({ control }: Measures): Table {
  const { source = "", rows = 0, control_rows = 0, giveaways = [] } = control ?? {};
  const isTooSmall = control !== undefined && giveaways.length === 0;
  return {
    title: "What tells the corpus from its control?",
    note: `${count(rows)} rows against ${count(control_rows)} control rows (from "${source}"). The behaviour should show in the words of replies, and nothing else anywhere. ${AUC}`,
    header: ["field", "from", "AUC", "chance", "the corpus has"],
    rows: isTooSmall
      ? [["", "", "", "", "Too few rows to test."]]
      : giveawayRows(giveaways, ({ kind, from }) => [kind, from]),
  };
}

/** The audit in words, for the terminal and the report alike. A table may have no rows. */
export function auditTables(audit: Measures): Record<TableName, Table> {
  const { rows, sampled, by, mix, run, lengths, wording, arcs, variety, giveaways } = audit;
  const sampling = sampled < rows ? ` From a random sample of ${count(sampled)} of the ${count(rows)} rows.` : "";
  const repeats = (name: "opener" | "closing" | "phrase", title: string, note: string): Table => ({
    title,
    note: note + sampling,
    header: ["field", name, "rows", "share"],
    rows: wording.flatMap((one) =>
      one[`${name}s`].slice(0, 3).map(({ text, rows, share }) => [one.kind, text, rows, percent(share)]),
    ),
  });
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
      header: ["field", "rows", "least", "median", "95%", "most", "four in five first turns"],
      rows: lengths.map(({ kind, rows, min, p50, p95, max, first }) => [
        ...[kind, rows, min, p50, p95, max],
        `${count(first.p10)} to ${count(first.p90)}`,
      ]),
    },
    openers: repeats("opener", "Commonest openers", "The first two words."),
    closings: repeats("closing", "Commonest closings", "The first or last three words of the last sentence."),
    phrases: repeats("phrase", "Repeated phrases", "Eight words or more."),
    diversity: {
      title: "Diversity",
      note: `Rows that repeat an earlier one exactly: ${count(audit.duplicates)}. Overlap is the share of 4-word sequences that two rows have in common.${sampling}`,
      header: ["field", "distinct word pairs", "mean overlap"],
      rows: wording.map((one) => [one.kind, percent(one.distinct_bigrams), percent(one.mean_overlap)]),
    },
    arcs: {
      title: "Shared arcs",
      note: 'How often words alone tell which fifth of a long text a passage is. A guess gets 20%, and up to "chance" may be luck.',
      header: ["field", "rows", "placed", "chance", "words of each fifth"],
      rows: arcs.map(({ kind, rows, placed, chance, marks }) => [
        kind,
        rows,
        percent(placed),
        percent(chance),
        placed > chance ? marks.map((words) => words.join(" ") || "…").join(" > ") : "",
      ]),
    },
    variety: {
      title: "Distinct items",
      note: "The effective number (Vendi score) among the rows embedded, a random sample. Compare corpora only at equal counts.",
      header: ["field", "rows", "distinct", "in the 5 largest topics"],
      rows: variety.map(({ kind, rows, distinct, topics }) => [
        kind,
        rows,
        distinct.toFixed(1),
        percent(sum(topics.map(({ share }) => share))),
      ]),
    },
    topics: {
      title: "Largest topics",
      header: ["field", "topic", "rows", "share"],
      rows: variety.flatMap(({ kind, topics }) =>
        topics.slice(0, 3).map(({ words, rows, share }) => [kind, words.join(", "), rows, percent(share)]),
      ),
    },
    giveaways: {
      title: `What gives away the ${by}?`,
      note: `From form (length, punctuation, layout and first word), or a prompt's words. ${AUC}${sampling}`,
      header: ["field", "from", by, "AUC", "chance", "against the other rows"],
      rows: giveawayRows(giveaways, ({ kind, from, bucket }) => [kind, from, bucket]),
    },
    control: controlTable(audit),
  };
}
