import type { Block, Page, Section } from "@agar/report-page";
import type { Lengths } from "../audit/lengths.js";
import type { LabelMix } from "../audit/mix.js";
import { auditTables, type Table } from "../audit/tables.js";
import { count, dollars, percent, plural } from "../base/format.js";
import type { measureTokens } from "../export/inspect.js";
import type { Spend } from "../store/manifest.js";
import type { Findings } from "./findings.js";
import { costSection, finishedIn, funnelBlocks, runNotices } from "./run-sections.js";
import type { Survey } from "./survey.js";

export type Tokens = Awaited<ReturnType<typeof measureTokens>>;

function tableBlock(table: Table, searchColumn?: number): Block {
  return { type: "table", ...table, searchColumn };
}

function mixBlock({ label, values }: LabelMix): Block {
  const bars = values.map(({ value, rows, planned }) => ({
    label: value,
    value: rows,
    mark: planned,
    text: planned === undefined ? count(rows) : `${count(rows)} of ${count(planned)}`,
    query: { labels: { [label]: value } },
  }));
  const note = values[0]?.planned === undefined ? undefined : "Rows; the tick is the plan.";
  return { type: "bars", title: label, note, bars };
}

function lengthBlock({ kind, min, p50, p95, max, histogram }: Lengths): Block {
  const end = histogram.width * histogram.rows.length;
  return {
    type: "histogram",
    title: kind,
    note: `${count(min)} to ${count(max)} characters a row; median ${count(p50)}, 95% within ${count(p95)}.`,
    ...histogram,
    axis: ["0", `${count(end)}${max >= end ? "+" : ""}`],
  };
}

function findingBlocks({ result, skipped }: Findings): Block[] {
  const bars = Object.entries(result.rules)
    .sort(([, a], [, b]) => b.rows - a.rows)
    .map(([rule, { rows }]) => ({
      label: rule,
      value: rows,
      text: count(rows),
      adverse: true,
      query: { status: "flagged" as const, rule },
    }));
  const note = skipped.length > 0 ? `Not run, because they call a model: ${skipped.join(", ")}.` : undefined;
  return [{ type: "bars", title: "Flagged rows, by rule", note, bars }];
}

function tokenBlocks({ tokens, skipped }: Tokens): Block[] {
  const figures = ["total", "mean", "min", "p50", "p95", "p99", "max"] as const;
  const left = Object.entries(skipped).map(([reason, rows]) => ` Left out as unfit (${reason}): ${count(rows)}.`);
  return [
    tableBlock({
      title: "Tokens",
      note: `${plural(tokens.rows, "row")}, as agar export --format tokens renders them.${left.join("")}`,
      header: ["", ...figures],
      rows: (["rendered", "supervised"] as const).map((name) => [name, ...figures.map((one) => tokens[name][one])]),
    }),
    tableBlock({
      title: "Truncation",
      note: `Train with max_seq_len ${tokens.max_seq_len}.`,
      header: ["max_seq_len", "rows cut off", "left with no loss"],
      rows: tokens.cut_off.map((cut) => [cut.max_seq_len, cut.rows, cut.rows_left_unsupervised]),
    }),
  ];
}

function sectionsOf({ audit, manifest, findings, nearness, rows }: Survey, tokens: Tokens | undefined): Section[] {
  const tables = auditTables(audit);
  const errors = audit.errors.map(({ at = "", problem }) => [at, problem]);
  return [
    { title: "Mix", blocks: audit.mix.map(mixBlock) },
    {
      title: "Findings",
      blocks: [
        ...(findings ? findingBlocks(findings) : []),
        tableBlock({ title: "Rows that could not be read", header: ["line", "problem"], rows: errors }),
      ],
    },
    {
      title: "Funnel",
      blocks: manifest
        ? [...funnelBlocks(manifest, rows.rejections), tableBlock(tables.drops), tableBlock(tables.refusals)]
        : [],
    },
    { title: "Eval overlap", blocks: nearness.flatMap((one) => one.blocks()) },
    { title: "Content", blocks: [tableBlock(tables.variety), tableBlock(tables.topics), tableBlock(tables.arcs)] },
    { title: "Shortcuts", blocks: [tableBlock(tables.giveaways), tableBlock(tables.control)] },
    {
      title: "Wording",
      blocks: [
        tableBlock(tables.openers, 1),
        tableBlock(tables.closings, 1),
        tableBlock(tables.diversity),
        tableBlock(tables.phrases, 1),
      ],
    },
    { title: "Lengths", blocks: [...audit.lengths.map(lengthBlock), ...(tokens ? tokenBlocks(tokens) : [])] },
    ...(manifest ? [costSection(manifest)] : []),
  ];
}

function spentFigure({ usd, unpriced_calls, unknown_usd }: Spend): string {
  if (unpriced_calls + unknown_usd === 0) return dollars(usd);
  return usd === 0 ? "unknown" : `${dollars(usd)}+`;
}

export function figuresOf({ audit, manifest, findings }: Survey, tokens?: Tokens): Page["figures"] {
  const { counts, spend } = manifest ?? {};
  const figures = {
    rows: count(audit.rows),
    flagged: findings && count(findings.result.failed),
    rejected: counts && count(counts.rejected),
    unfinished: counts?.unfinished ? count(counts.unfinished) : undefined,
    "of candidates kept": counts && percent(counts.accepted / Math.max(1, finishedIn(counts))),
    spent: spend && spentFigure(spend),
    "supervised tokens": tokens && count(tokens.tokens.supervised.total),
  };
  return Object.entries(figures).flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

export function overviewOf(survey: Survey, tokens: Tokens | undefined): Page {
  return {
    notices: survey.manifest ? runNotices(survey.manifest) : [],
    figures: figuresOf(survey, tokens),
    warnings: survey.audit.warnings.map(({ message }) => message),
    sections: sectionsOf(survey, tokens),
  };
}
