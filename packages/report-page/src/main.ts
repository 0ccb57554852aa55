import { address, isReading } from "./address.js";
import type { Browse } from "./blocks.js";
import type { Overview } from "./data.js";
import { el, readPart } from "./dom.js";
import { pageView } from "./page.js";
import { Reader } from "./reader.js";

const data = await readPart<Overview>("overview");
const reader = data.reader && new Reader(data.reader, data.comparison !== undefined);
const browse: Browse = (query) => {
  location.hash = "rows";
  reader?.browse(query);
};

/** The first opens by default. */
const views = [
  data.comparison && { key: "changes", name: "Changes", element: pageView(data.comparison, browse) },
  { key: "summary", name: "Overview", element: pageView(data, browse) },
  reader && { key: "rows", name: "Rows", element: reader.element },
].flatMap((view) => (view ? { ...view, tab: el("a", { href: `#${view.key}` }, view.name) } : []));

function showView(): void {
  const asked = address();
  const shown = views.find(({ key }) => (isReading() ? key === "rows" : asked.has(key))) ?? views[0];
  for (const view of views) {
    view.element.hidden = view !== shown;
    view.tab.ariaCurrent = view === shown ? "page" : null;
  }
  const row = asked.get("row");
  if (row !== null) void reader?.open(row, asked.get("order") === "random");
}

document.title = `${data.title} · Agar report`;
const heading = el("div", {}, el("h1", {}, data.title), el("small", {}, data.subtitle));
const top = el("header", "top", heading, reader && el("nav", {}, ...views.map(({ tab }) => tab)));
document.getElementById("loading")?.replaceWith(top, ...views.map(({ element }) => element));
window.addEventListener("hashchange", showView);
showView();
