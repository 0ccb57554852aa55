import { rowLink } from "./address.js";
import { editsOnly } from "./changes.js";
import type { Block, Query } from "./data.js";
import { button, copyButton, count, el } from "./dom.js";

type Of<Type extends Block["type"]> = Extract<Block, { type: Type }>;
export type Browse = (query: Query) => void;

const SERIES = 5;

/** An element that covers `from` to `to` of its parent's width, both from 0 to 1. */
function placed(className: string, from: number, to = from): HTMLElement {
  const element = el("span", className);
  element.style.left = `${Math.min(from, to) * 100}%`;
  if (to !== from) element.style.width = `${Math.abs(to - from) * 100}%`;
  return element;
}

function bars({ bars, max }: Of<"bars">, browse: Browse): HTMLElement {
  const ends = bars.flatMap(({ value, low = 0, high = 0, mark = 0 }) => [value, low, high, mark]);
  const [least, most] = [Math.min(0, ...ends), max ?? Math.max(0, ...ends)];
  const at = (value: number): number => (value - least) / (most - least || 1);
  const groups = [...new Set(bars.map(({ group }) => group))];
  const cells = bars.flatMap(({ label, group, value, text, low, high, mark, adverse, query }) => [
    el(
      "span",
      "name",
      query ? button("link", () => browse(query), label) : label,
      group !== undefined && el("small", {}, ` ${group}`),
    ),
    el(
      "span",
      { className: "track", ariaHidden: "true" },
      placed(`bar ${adverse ? "adverse" : `series-${groups.indexOf(group) % SERIES}`}`, at(0), at(value)),
      low !== undefined && high !== undefined && placed("interval", at(low), at(high)),
      (mark !== undefined || least < 0) && placed("tick", at(mark ?? 0)),
    ),
    el("span", "value", text),
  ]);
  return el("div", "bars", ...cells);
}

function histogram({ title, width, rows, axis, threshold }: Of<"histogram">): HTMLElement {
  const most = Math.max(1, ...rows);
  const columns = rows.map((value, bin) => {
    const column = el("span", {
      className: bin * width + width > (threshold ?? Infinity) + 1e-9 ? "column adverse" : "column",
      title: `${count(value)} from ${count(bin * width)}`,
    });
    // One row in a tail of 100,000 must still show.
    column.style.height = value > 0 ? `max(2px, ${(value / most) * 100}%)` : "0";
    return column;
  });
  const line = threshold !== undefined && placed("threshold", threshold / (width * rows.length));
  if (line) line.append(el("small", {}, `threshold ${threshold}`));
  return el(
    "div",
    {},
    el("div", { className: "histogram", role: "img", ariaLabel: `Histogram: ${title}` }, ...columns, line),
    el("div", "axis", el("span", {}, axis[0]), el("span", {}, `tallest bar: ${count(most)}`), el("span", {}, axis[1])),
  );
}

function table({ header, rows, searchColumn }: Of<"table">, browse: Browse): HTMLElement {
  const classes = header.map((_, column) => {
    const texts = rows.map((row) => String(row[column] ?? ""));
    if (column !== searchColumn && texts.every((text) => /^([-+−$<]?\d\S*|-?)$/.test(text))) return "number";
    return texts.some((text) => text.length > 30) ? "prose" : "";
  });
  const cell = (value: string | number, column: number): HTMLElement => {
    const text = typeof value === "number" ? count(value) : value;
    return el("td", classes[column], column === searchColumn ? button("link", () => browse({ text }), text) : text);
  };
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, ...header.map((name, column) => el("th", classes[column], name)))),
    el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map(cell)))),
  );
}

function pairs({ pairs }: Of<"pairs">): HTMLElement {
  const side = (text: string, ...caption: (Node | string)[]): HTMLElement =>
    el("div", {}, el("small", {}, ...caption), el("p", "quote", text));
  const views = pairs.map(({ row, measure, overlaps, text, item, itemAt }) => {
    const own = side(text, el("span", overlaps ? "bad" : "", measure), " · ", rowLink(row));
    return el("div", "pair", own, side(item, `eval item · ${itemAt}`));
  });
  return el("div", {}, ...views);
}

function examples({ examples, code }: Of<"examples">): HTMLElement {
  const views = examples.map(({ row, text, note }) =>
    el("div", "example", el("p", "quote", text), el("small", {}, rowLink(row), note !== undefined && ` · ${note}`)),
  );
  const offer =
    code !== undefined &&
    el(
      "div",
      "code",
      el("pre", {}, code),
      copyButton("Copy", () => code),
    );
  return el("div", "pair", el("div", {}, ...views), offer);
}

function bodyOf(block: Block, browse: Browse): HTMLElement | false {
  switch (block.type) {
    case "bars":
      return block.bars.length > 0 && bars(block, browse);
    case "histogram":
      return histogram(block);
    case "table":
      return block.rows.length > 0 && table(block, browse);
    case "pairs":
      return block.pairs.length > 0 && pairs(block);
    case "diff":
      return el("p", "text", ...editsOnly(block.before, block.after));
    case "examples":
      return examples(block);
  }
}

function isWide(block: Block): boolean {
  if (block.type === "table") return [block.header, ...block.rows].some((row) => row.join("     ").length > 64);
  return ["pairs", "diff", "examples"].includes(block.type);
}

/** Nothing, for a block with nothing in it. */
export function card(block: Block, browse: Browse): HTMLElement[] {
  const body = bodyOf(block, browse);
  if (!body) return [];
  const note = block.note ? el("p", "note", block.note) : undefined;
  const className = isWide(block) ? "card wide" : "card";
  return [el("article", className, el("h3", {}, block.title), note, el("div", "scroll", body))];
}
