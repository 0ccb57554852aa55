import type { Bar, Block, Section } from "@agar/report-page";
import { count, dollars, percent, plural } from "../base/format.js";
import { ranked, sum } from "../base/tally.js";
import { PLAN_STAGE } from "../run/revise.js";
import type { Manifest, StageUsage, Tally } from "../store/manifest.js";
import type { ReaderRows } from "./rows.js";

export const finishedIn = (tally?: Tally): number => (tally ? tally.accepted + tally.rejected : 0);

export function runNotices({ replayed, status, stop }: Manifest): string[] {
  return [
    replayed && "Replies were replayed from a recording; no model wrote them for this run.",
    status === "running" && "This run was still going when the report was written.",
    status === "stopped" && `This run stopped short. ${stop?.problem ?? ""}`,
  ].filter((notice) => notice !== false);
}

export function funnelBlocks({ counts, stages }: Manifest, rejections: ReaderRows["rejections"]): Block[] {
  const finished = finishedIn(counts);
  const barOf = (label: string, value: number): Bar => ({
    label,
    value,
    text: `${count(value)} · ${percent(value / Math.max(1, finished))}`,
  });
  // An edit of the plan rejects candidates wherever they stand, and a fix rejects rows after every stage.
  const replanned = rejections.has(PLAN_STAGE) ? [PLAN_STAGE] : [];
  const names = [...new Set([...replanned, ...stages.map(({ name }) => name), ...rejections.keys()])];
  const lost = names.map((name) => sum(Object.values(rejections.get(name) ?? {})));
  const left = names.map((name, index) => barOf(`after ${name}`, finished - sum(lost.slice(0, index + 1))));
  const ruleBars = (stage: string, byRule: Record<string, number> = {}): Bar[] =>
    ranked(byRule).map(([rule, value]) => ({ label: rule, group: stage, value, text: count(value) }));
  return [
    {
      type: "bars",
      title: "Candidates left, by stage",
      note: counts.unfinished > 0 ? `Unfinished, and left out: ${count(counts.unfinished)}.` : undefined,
      bars: [barOf("candidates", finished), ...left, barOf("accepted", counts.accepted)],
    },
    {
      type: "bars",
      title: "Rejected, by rule and stage",
      bars: names
        .flatMap((name) => ruleBars(name, rejections.get(name)))
        .map((bar) => ({ ...bar, adverse: true, query: { status: "rejected", rule: bar.label } })),
    },
    {
      type: "bars",
      title: "Retried, by rule and stage",
      note: "Replies that were asked for again within a candidate.",
      bars: stages.flatMap(({ name, retried }) => ruleBars(name, retried)),
    },
  ];
}

export function costSection({ usage, spend }: Manifest): Section {
  const stages = Object.entries(usage);
  const servers = ({ sent }: StageUsage): string =>
    [...new Set(sent.map(({ model, host }) => (host ? `${model} at ${host}` : model)))].join(", ");
  const gaps = [
    spend.unknown_usd > 0 && `up to ${dollars(spend.unknown_usd)} for calls whose outcome is unknown`,
    spend.unpriced_calls > 0 && `${plural(spend.unpriced_calls, "call")} with no known price`,
  ].filter(Boolean);
  return {
    title: "Cost",
    blocks: [
      {
        type: "bars",
        title: "Dollars, by stage",
        bars: stages
          .filter(([, { cost_usd }]) => cost_usd > 0)
          .map(([label, { cost_usd }]) => ({ label, value: cost_usd, text: dollars(cost_usd) })),
      },
      {
        type: "table",
        title: "Calls and tokens",
        note: gaps.length > 0 ? `The cost leaves out ${gaps.join(", and ")}.` : undefined,
        header: ["stage", "model", "calls", "failed", "input", "cached", "output"],
        rows: stages.map(([name, used]) => [
          name,
          servers(used),
          used.calls,
          used.failed_calls,
          used.input_tokens,
          used.cache_read_tokens,
          used.output_tokens,
        ]),
      },
    ],
  };
}
