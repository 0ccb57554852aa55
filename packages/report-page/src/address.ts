import type { ReaderRow } from "./data.js";
import { el } from "./dom.js";

/** Browsers limit how often a page may change its address, and a held key would pass that. */
const PAUSE_MS = 200;

/** What links, labels and verdicts call a row. */
export function nameOf({ id, at }: ReaderRow): string {
  return id ?? at;
}

/** As in `#rows`, or `#row=ID&order=random`. */
export function address(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

export function isReading(): boolean {
  return address().has("rows") || address().has("row");
}

export function rowLink(row: string): HTMLElement {
  return el("a", { className: "link", href: `#${new URLSearchParams({ row })}`, title: "A link to this row" }, row);
}

let timer = 0;

/** Keeps the reader's place in the address, so that a reload comes back to it. */
export function notePlace(row: string, isRandom: boolean): void {
  const [from, to] = [location.hash, new URLSearchParams(isRandom ? { row, order: "random" } : { row })];
  window.clearTimeout(timer);
  timer = window.setTimeout(() => {
    if (isReading() && location.hash === from) history.replaceState(null, "", `#${to}`);
  }, PAUSE_MS);
}
