import type { ExportResult, MixManifest, PublishResult, ShownRow, TokenStatistics } from "agar";
import { count, percent, plural } from "agar/display";
import colours from "picocolors";
import { stringify } from "yaml";
import { printable, table } from "../output.js";

const MOST_STRATA_SHOWN = 12;

function listed(counts: Record<string, number>): string {
  return printable(
    Object.entries(counts)
      .map(([name, rows]) => `${name}: ${count(rows)}`)
      .join("; "),
  );
}

function describeTokens(
  { rows, rendered, supervised, cut_off, max_seq_len }: TokenStatistics,
  advise: boolean,
): string[] {
  const figures = ["total", "mean", "min", "p50", "p95", "p99", "max"] as const;
  return [
    table([
      ["tokens", ...figures],
      ["rendered", ...figures.map((figure) => rendered[figure])],
      ["supervised", ...figures.map((figure) => supervised[figure])],
    ]),
    table([
      ["max_seq_len", "rows cut off", "share", "left with no loss"],
      ...cut_off.map((cut) => [cut.max_seq_len, cut.rows, percent(cut.rows / rows), cut.rows_left_unsupervised]),
    ]),
    `${percent(supervised.total / rendered.total)} of tokens are supervised.${advise ? ` Train with max_seq_len ${max_seq_len} (in TRL, max_length).` : ""}`,
  ];
}

function describeLeftOut({ undesirable, ...unfit }: ExportResult["skipped"]): string[] {
  return [
    ...(undesirable
      ? [`Left out ${plural(undesirable, "row")} labelled undesirable. Export them with --format kto.`]
      : []),
    ...(Object.keys(unfit).length > 0 ? [`Rows left out as unfit: ${listed(unfit)}.`] : []),
  ];
}

function withFindings(blocks: string[], result: Pick<ExportResult, "skipped" | "tokens" | "settings">): string {
  const { skipped, tokens, settings } = result;
  return [
    ...blocks,
    ...describeLeftOut(skipped),
    ...(tokens ? describeTokens(tokens, !settings) : []),
    ...(settings ? [printable(`Train with these settings:\n\n${stringify(settings).trimEnd()}`)] : []),
  ].join("\n\n");
}

export function describeExport(result: ExportResult): string {
  const lines = result.files.map(({ path, rows, strata }) => {
    const { length } = Object.keys(strata);
    const mix = length > 0 && length <= MOST_STRATA_SHOWN ? ` (${listed(strata)})` : "";
    return `Wrote ${plural(rows, "row")} of ${result.format} to ${printable(path)}${mix}`;
  });
  return withFindings([lines.join("\n")], result);
}

export function describeMix(manifest: MixManifest): string {
  const { plan, totals, sources, file, format } = manifest;
  const units = (["rows", "tokens", "supervised_tokens"] as const).filter((unit) => unit in totals);
  const shares = table([
    ["source", ...units, `share of ${plan.unit}`, "of the source"],
    ...sources.map(({ name, used, available }) => [
      name,
      ...units.map((unit) => used[unit] ?? 0),
      percent((used[plan.unit] ?? 0) / (totals[plan.unit] ?? 0)),
      percent((used[plan.unit] ?? 0) / (available[plan.unit] ?? 0)),
    ]),
  ]);
  const wrote = `Wrote ${plural(totals.rows ?? 0, "row")} of ${format} to ${printable(file)}, with a manifest beside it`;
  return withFindings([wrote, shares], manifest);
}

export function describePublished({ folder, files, upload }: PublishResult): string {
  const next = upload
    ? `Uploaded to ${upload.repo} (${upload.private ? "private" : "public"}): ${upload.url}`
    : "Read its README.md, then upload it by adding --repo OWNER/NAME.";
  return printable(`Wrote ${files.length} files to ${folder}\n${next}`);
}

/** Brackets stand in for colour in a pipe. A supervised line break is shown, since colour alone would hide it. */
export function describeRow({ at, id, segments, rendered_tokens, supervised_tokens }: ShownRow): string {
  const mark = (text: string): string =>
    colours.isColorSupported ? colours.green(text.replaceAll("\n", "↵\n")) : `⟦${text}⟧`;
  const body = segments.map(({ text, supervised }) => (supervised ? mark : colours.dim)(printable(text))).join("");
  const name = printable(id === undefined ? at : `${at} (${id})`);
  return `${body}\n\n${name}: ${count(supervised_tokens)} of ${count(rendered_tokens)} tokens are ${mark("supervised")}.`;
}
