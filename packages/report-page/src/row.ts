import type { ReaderField, ReaderRow } from "./data.js";
import { count, el, folded } from "./dom.js";

const MAX_MATCHES = 200;
const SHORT_LABEL_CHARS = 32;

/** The field's text, cut wherever a finding or a match of the search begins or ends. */
function highlighted({ text, marks = [] }: ReaderField, search: RegExp | undefined): (Node | string)[] {
  const matches = [...(search ? text.matchAll(new RegExp(search, "gi")) : [])]
    .slice(0, MAX_MATCHES)
    .map(({ index, 0: match }) => ({ start: index, end: index + match.length, rule: undefined }));
  const spans = [...marks, ...matches];
  const cuts = [...new Set([0, text.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const piece = text.slice(cuts[index], end);
    const span = spans.find((one) => one.start < end && one.end >= end);
    return span ? el("mark", { className: span.rule ? "finding" : "match", title: span.rule ?? "" }, piece) : piece;
  });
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

export function rowView(row: ReaderRow, search: RegExp | undefined): HTMLElement[] {
  const labels = Object.entries(row.labels);
  const chips = (some: typeof labels): HTMLElement =>
    el("div", "chips", ...some.map(([name, value]) => el("span", "chip", el("small", {}, name), value)));
  const long = labels.filter(([, value]) => value.length > SHORT_LABEL_CHARS);
  const fields = row.fields.map((field) =>
    el(
      "div",
      { className: "field", role: "group", ariaLabel: field.kind },
      el("small", {}, field.kind),
      el("p", "text", ...highlighted(field, search)),
      field.cut !== undefined && el("p", "note", `${count(field.cut)} more characters are not in this report.`),
    ),
  );
  return [
    chips(labels.filter((label) => !long.includes(label))),
    ...(long.length > 0 ? [folded("More labels", chips(long))] : []),
    ...findingViews(row),
    ...fields,
  ];
}
