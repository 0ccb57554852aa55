import type { Manifest, Preview, RunStatus, Spend } from "agar";
import { count, dollars, plural, ranked, spent } from "agar/display";
import colours from "picocolors";
import { printable, table } from "./output.js";

const MAX_VALUES_SHOWN = 12;

export function topFindings(findings: Record<string, number>): string {
  return ranked(findings)
    .slice(0, 4)
    .map(([rule, times]) => `${printable(rule)} ${count(times)}`)
    .join(", ");
}

export function describeSpend(spend: Spend): string {
  const { max_usd, unknown_usd, unknown_calls, reserved_usd, unpriced_calls } = spend;
  return [
    `Spent ${spent(spend)}${max_usd === null ? "" : ` of ${dollars(max_usd)}`}`,
    unknown_usd > 0 &&
      `up to ${dollars(unknown_usd)} more for ${unknown_calls > 0 ? plural(unknown_calls, "call") : "calls"} whose outcome is unknown`,
    reserved_usd > 0 && `${dollars(reserved_usd)} reserved`,
    unpriced_calls > 0 && `${plural(unpriced_calls, "call")} had no known price`,
  ]
    .filter(Boolean)
    .join("; ");
}

export function describeStop({ stop }: Manifest): string {
  if (!stop) return "";
  const heading = stop.reason === "interrupted" ? "" : `Stopped (${stop.reason}). `;
  return printable(`${heading}${stop.problem}${stop.fix ? `\n  Fix: ${stop.fix}` : ""}\n`);
}

export function describeRun({ folder, status, manifest, next }: Omit<RunStatus, "warnings">): string {
  const { counts, buckets, refusals, history } = manifest;
  const last = history.at(-1);
  return [
    `${colours.bold(printable(folder))}: ${status}, ${count(counts.accepted)} of ${plural(counts.planned, "row")}`,
    table([
      ["bucket", "accepted", "planned", "rejected", "mostly for"],
      ...Object.entries(buckets).map(([name, one]) => [
        name,
        one.accepted,
        one.planned,
        one.rejected,
        topFindings(one.rejected_by_rule),
      ]),
    ]),
    `${describeSpend(manifest.spend)}.`,
    ...refusals.map(({ bucket, host, category, count: times }) =>
      printable(
        `${host} refused ${plural(times, "call")}${bucket ? ` in bucket ${bucket}` : ""}${category ? ` (${category})` : ""}.`,
      ),
    ),
    last?.removed &&
      `Took out ${plural(last.removed, "row")}; the earlier dataset is ${printable(`${folder}/${last.revision}`)}.`,
    manifest.replayed && "Replies were replayed from a recording; no model wrote them for this run.",
    next && `Next: ${printable(next)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function describeCounts(counts: Record<string, number>): string {
  const entries = Object.entries(counts);
  if (entries.length <= MAX_VALUES_SHOWN)
    return entries.map(([value, rows]) => `${value} ${count(rows)}`).join(", ") || "none";
  const sizes = entries.map(([, rows]) => rows);
  return `${entries.length} values, ${count(Math.min(...sizes))} to ${count(Math.max(...sizes))} rows each`;
}

export function describeEstimate({ basis, stages, usd, max_usd, rounds }: Preview["estimate"]): string[] {
  const isPartial = stages.some((one) => one.usd === null);
  const source =
    basis === "pilot" ? "from measured tokens and yield" : "a rough guess; add --reuse PILOT_RUN for a measured one";
  return [
    table([
      ["stage", "role", "calls", "input tokens", "output tokens", "cost"],
      ...stages.map((one) => [
        one.stage,
        one.role,
        one.calls,
        one.input_tokens,
        one.output_tokens,
        one.usd === null ? "-" : dollars(one.usd),
      ]),
    ]),
    isPartial && usd === 0
      ? "The cost is unknown, since some stages have no price."
      : `About ${dollars(usd)}${isPartial ? ", without the stages that have no price" : ""} (${source}).`,
    ...(max_usd === null
      ? []
      : [`The cap is ${dollars(max_usd)}${usd > max_usd ? ", so the run would stop early: see --max-cost" : ""}.`]),
    ...(rounds === undefined ? [] : [`About ${plural(rounds, "batch round")}.`]),
  ];
}

/** The plan comes last, where it is still on the screen. */
export function describePreview({ flavor, count: rows, buckets, axes, dose, prompts, row, estimate }: Preview): string {
  const heading = (text: string): string => colours.bold(`── ${printable(text)}`);
  const variants = prompts.flatMap(({ stage, role, variant, request }) => [
    heading([`${stage} (${role})`, ...Object.entries(variant).map(([name, value]) => `${name}=${value}`)].join(" ")),
    ...request.messages.map((message) => `${colours.dim(`[${message.role}]`)} ${printable(message.content)}`),
    "",
  ]);
  return [
    ...variants,
    heading("row"),
    printable(JSON.stringify(row, null, 2)),
    "",
    heading(`plan: ${plural(rows, "row")} of ${flavor}`),
    table([
      ["axis", "rows"],
      ...Object.entries({ bucket: buckets, ...axes }).map(([name, counts]) => [name, describeCounts(counts)]),
    ]),
    ...(dose ? [`A dose of about ${plural(Number(dose.tokens.toPrecision(3)), "token")} for each ${dose.per}.`] : []),
    "",
    ...describeEstimate(estimate),
  ].join("\n");
}
