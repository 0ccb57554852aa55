import type { Bar, Block, Page, Query } from "@agar/report-page";
import { count, NO_FIGURE, percent } from "../base/format.js";
import { increment } from "../base/tally.js";
import { wilson } from "../eval/statistics.js";
import { flavorChanges } from "./flavor-changes.js";
import { type Matching, matchRows } from "./match-rows.js";
import { figuresOf } from "./overview.js";
import type { Chosen, PackedRow } from "./rows.js";
import { finishedIn } from "./run-sections.js";
import type { Survey } from "./survey.js";

type Sides = readonly [before: Survey, after: Survey];

/** Hits by name, and how many chances each had. */
interface Counted {
  hits: Record<string, number>;
  outOf(name: string): number;
}

const SIDES = ["before", "after"];

function added(tallies: Iterable<Record<string, number>>): Record<string, number> {
  const total: Record<string, number> = {};
  for (const tally of tallies) for (const [name, hits] of Object.entries(tally)) increment(total, name, hits);
  return total;
}

/** A pair of bars for each name, the largest change first. Nothing unless both sides can be counted. */
function shareBlocks(
  sides: Sides,
  heading: { title: string; note: string },
  countIn: (survey: Survey) => Counted | undefined,
  queryOf: (name: string) => Query,
): Block[] {
  const [before, after] = sides.map(countIn);
  if (!before || !after) return [];
  const pairs = Object.keys({ ...after.hits, ...before.hits }).map((label) =>
    [before, after].map(({ hits, outOf }, side): Bar => {
      const {
        hits: found,
        n,
        value,
        ...interval
      } = wilson(Object.hasOwn(hits, label) ? (hits[label] ?? 0) : 0, outOf(label));
      const text = `${count(found)} of ${count(n)} · ${percent(value)}`;
      return {
        label,
        group: SIDES[side],
        value: value ?? 0,
        ...interval,
        text,
        query: side ? queryOf(label) : undefined,
      };
    }),
  );
  const change = ([old, now]: Bar[]): number => Math.abs((now?.value ?? 0) - (old?.value ?? 0));
  const note = `${heading.note} Lines are 95% intervals.`;
  return [{ type: "bars", ...heading, note, bars: pairs.sort((a, b) => change(b) - change(a)).flat() }];
}

/** The figures that either side has, by name. */
function figureTable(sides: Sides, title: string, read: (survey: Survey) => (readonly [string, string])[]): Block {
  const maps = sides.map((survey) => new Map(read(survey)));
  const names = new Set(maps.flatMap((figures) => [...figures.keys()]));
  const rows = [...names].map((name) => [name, ...maps.map((figures) => figures.get(name) ?? NO_FIGURE)]);
  return { type: "table", title, header: ["", ...SIDES], rows };
}

function rateBlocks(sides: Sides): Block[] {
  return [
    ...shareBlocks(
      sides,
      { title: "Rejected, by rule", note: "Of finished candidates." },
      ({ manifest, rows }) =>
        manifest && { hits: added(rows.rejections.values()), outOf: () => finishedIn(manifest.counts) },
      (rule) => ({ status: "rejected", rule }),
    ),
    ...shareBlocks(
      sides,
      { title: "Flagged, by rule", note: "Of rows." },
      ({ findings, audit }) =>
        findings && {
          hits: Object.fromEntries(Object.entries(findings.result.rules).map(([rule, { rows }]) => [rule, rows])),
          outOf: () => audit.rows,
        },
      (rule) => ({ status: "flagged", rule }),
    ),
    ...shareBlocks(
      sides,
      { title: "Kept, by bucket", note: "Of finished candidates." },
      ({ manifest }) =>
        manifest && {
          hits: Object.fromEntries(Object.entries(manifest.buckets).map(([name, { accepted }]) => [name, accepted])),
          outOf: (bucket) => finishedIn(manifest.buckets[bucket]),
        },
      (bucket) => ({ labels: { bucket } }),
    ),
    figureTable(sides, "Retries for every 100 candidates", ({ manifest }) =>
      Object.entries(added(manifest?.stages.map(({ retried }) => retried) ?? [])).map(([rule, retries]) => [
        rule,
        ((100 * retries) / Math.max(1, manifest?.counts.candidates ?? 0)).toFixed(1),
      ]),
    ),
  ];
}

function textFigures({ audit }: Survey): [string, string][] {
  return [
    ...audit.lengths.map(({ kind, p50 }): [string, string] => [`${kind}: median characters`, count(p50)]),
    ...audit.wording.flatMap(({ kind, openers: [opener], distinct_bigrams }): [string, string][] => [
      [`${kind}: commonest opener`, opener ? `${opener.text} (${percent(opener.share)})` : NO_FIGURE],
      [`${kind}: distinct word pairs`, percent(distinct_bigrams)],
    ]),
    ...audit.variety.map(({ kind, distinct, rows }): [string, string] => [
      `${kind}: distinct items`,
      `${distinct.toFixed(1)} of ${rows}`,
    ]),
  ];
}

function warningTable(sides: Sides): Block {
  const [before = [], after = []] = sides.map(({ audit }) => audit.warnings.map(({ message }) => message));
  const rows = [
    ...before.filter((message) => !after.includes(message)).map((message) => ["before", message]),
    ...after.filter((message) => !before.includes(message)).map((message) => ["after", message]),
  ];
  return { type: "table", title: "Audit warnings that differ", header: ["", "warning"], rows };
}

function rowBlocks({ counts, gone, sampled, shifts }: Matching): Block[] {
  const bars = (["changed", "unchanged", "new"] as const).map(
    (match): Bar => ({ label: match, value: counts[match], text: count(counts[match]), query: { match } }),
  );
  return [
    {
      type: "bars",
      title: "Matched rows",
      note: "Follow a label to read them side by side.",
      bars: [...bars, { label: "gone", value: gone, text: count(gone) }],
    },
    {
      type: "table",
      title: "Words that came or went",
      note: `In ${count(sampled)} changed rows, beyond what chance would give.`,
      header: ["word", "only before", "only after"],
      rows: shifts.map(({ word, lost, gained }) => [word, lost, gained]),
      searchColumn: 0,
    },
  ];
}

function plannedIn([{ manifest: before }, { manifest: after }]: Sides): string[] {
  return before && after ? ["bucket", ...Object.keys(after.axes).filter((axis) => axis in before.axes)] : [];
}

/** Sets a corpus beside an earlier one. The `later` rows come back with their matches. */
export function compare(before: Survey, after: Survey, later: Chosen): { page: Page; rows: PackedRow[] } {
  const sides = [before, after] as const;
  const earlier = before.rows.chosen();
  const matching = matchRows(earlier.rows, later.rows, plannedIn(sides));
  const edits =
    before.manifest &&
    after.manifest &&
    flavorChanges({ ...before, manifest: before.manifest }, { ...after, manifest: after.manifest });
  const old = new Map(figuresOf(before).map(({ label, value }) => [label, value]));
  const isSampled = earlier.notes.length > 0 || later.notes.length > 0;
  const page: Page = {
    notices: [
      `Before is ${before.corpus}, and after is ${after.corpus}.`,
      edits?.length === 0 && "Their flavors are the same, so what differs is chance.",
      isSampled && "Only a sample of the rows was matched, so some that count as new or gone may have a match.",
    ].filter((notice) => notice !== false),
    figures: figuresOf(after).map(({ label, value }) => ({ label, value, before: old.get(label) })),
    sections: [
      { title: "The edit", blocks: edits ?? [] },
      { title: "Rows", blocks: rowBlocks(matching) },
      { title: "Rates", blocks: rateBlocks(sides) },
      { title: "Text", blocks: [figureTable(sides, "Length and wording", textFigures), warningTable(sides)] },
    ],
  };
  return { page, rows: matching.rows };
}
