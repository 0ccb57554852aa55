import { areVersions, editsOf } from "./changes.js";
import type { ReaderField, ReaderRow } from "./data.js";
import { count, el, folded } from "./dom.js";

const MAX_MATCHES = 200;
const SHORT_LABEL_CHARS = 32;

interface Span {
  start: number;
  end: number;
  wrap(text: string): HTMLElement;
}

/** The field's text, cut wherever a finding, a match of the search or an edit begins or ends. */
function highlighted(field: ReaderField, search: RegExp | undefined, edits: readonly Span[]): (Node | string)[] {
  const { text, marks = [] } = field;
  const findings = marks.map(
    ({ start, end, rule }): Span => ({
      start,
      end,
      wrap: (piece) => el("mark", { className: "finding", title: rule }, piece),
    }),
  );
  const matches = [...(search ? text.matchAll(new RegExp(search, `g${search.flags}`)) : [])].slice(0, MAX_MATCHES).map(
    ({ index, 0: match }): Span => ({
      start: index,
      end: index + match.length,
      wrap: (piece) => el("mark", "match", piece),
    }),
  );
  const spans = [...findings, ...matches, ...edits];
  const cuts = [...new Set([0, text.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const piece = text.slice(cuts[index], end);
    return spans.find((one) => one.start < end && one.end >= end)?.wrap(piece) ?? piece;
  });
}

function fieldView(field: ReaderField, search: RegExp | undefined, edits: readonly Span[] = []): HTMLElement {
  const { kind, name, cut } = field;
  const pieces = highlighted(field, search, edits);
  const text = el("p", "text", ...pieces);
  const isData = /(^| )(call|result|tools)$/.test(kind);
  return el(
    "div",
    { className: isData ? "field data" : "field", role: "group", ariaLabel: kind },
    el("small", {}, kind, name !== undefined && " ", name !== undefined && el("code", {}, name)),
    kind === "tools" && pieces.length === 1 ? folded("Definitions", text) : text,
    cut !== undefined && el("p", "note", `${count(cut)} more characters are not in this report.`),
  );
}

/** What only the earlier text has, and what only the later has. Texts that share little are left unmarked. */
function editSpans(before: string, after: string): Record<"del" | "ins", Span[]> {
  const spans: Record<"del" | "ins", Span[]> = { del: [], ins: [] };
  const at = { del: 0, ins: 0 };
  for (const { value, added, removed } of areVersions(before, after) ? editsOf(before, after) : []) {
    const tag = added ? "ins" : "del";
    if (added || removed)
      spans[tag].push({ start: at[tag], end: at[tag] + value.length, wrap: (piece) => el(tag, {}, piece) });
    if (!added) at.del += value.length;
    if (!removed) at.ins += value.length;
  }
  return spans;
}

/** Each field beside the earlier row's next of its kind. One that is the same in both is shown once. */
function sideBySide(
  fields: readonly ReaderField[],
  before: NonNullable<ReaderRow["before"]>,
  search: RegExp | undefined,
): HTMLElement {
  const left = [...before.fields];
  const pairs = fields.flatMap((now): (ReaderField | undefined)[][] => {
    const at = left.findIndex(({ kind }) => kind === now.kind);
    const passed = left.splice(0, at + 1);
    const old = passed.pop();
    return [...passed.map((gone) => [gone]), [old, now]];
  });
  const views = [...pairs, ...left.map((gone) => [gone])].map(([old, now]) => {
    if (now && old?.text === now.text && old.name === now.name) return fieldView(now, search);
    const { del, ins } = editSpans(old?.text ?? "", now?.text ?? "");
    return el(
      "div",
      "sides",
      el("div", "before", old && fieldView(old, search, del)),
      el("div", "after", now && fieldView(now, search, ins)),
    );
  });
  const match = el("p", "note", `Beside ${before.name}, which had the same ${before.by}.`);
  return el("div", "compared", match, ...views);
}

function findingViews({ findings }: ReaderRow): HTMLElement[] {
  const distinct = new Map(findings.map((finding) => [JSON.stringify(finding), finding]));
  return [...distinct.values()].map(({ rule, message, detail = {} }) => {
    const evidence = Object.entries(detail).map(([name, value]) => `${name}: ${value}`);
    return el("p", "callout adverse", el("strong", {}, rule), ` ${message}`, el("small", {}, evidence.join(" · ")));
  });
}

export function statusBadge({ status, stage, findings }: ReaderRow, long = false): HTMLElement {
  const text = long ? `${status}${stage ? ` at ${stage}` : ""}` : `${status}: ${findings[0]?.rule}`;
  return el("span", `badge ${status}`, status === "accepted" ? status : text);
}

export function withoutFindings(row: ReaderRow): ReaderRow {
  return { ...row, findings: [], fields: row.fields.map((field) => ({ ...field, marks: [] })) };
}

export function rowView(row: ReaderRow, search: RegExp | undefined): HTMLElement[] {
  const labels = Object.entries(row.labels);
  const chips = (some: typeof labels): HTMLElement =>
    el("div", "chips", ...some.map(([name, value]) => el("span", "chip", el("small", {}, name), value)));
  const long = labels.filter(([, value]) => value.length > SHORT_LABEL_CHARS);
  return [
    chips(labels.filter((label) => !long.includes(label))),
    ...(long.length > 0 ? [folded("More labels", chips(long))] : []),
    ...findingViews(row),
    ...(row.before
      ? [sideBySide(row.fields, row.before, search)]
      : row.fields.map((field) => fieldView(field, search))),
  ];
}
