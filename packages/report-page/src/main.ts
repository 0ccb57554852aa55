import { type Browse, card } from "./blocks.js";
import type { Overview } from "./data.js";
import { el, readPart } from "./dom.js";
import { Reader } from "./reader.js";

function overviewView({ notices, figures, warnings, sections }: Overview, browse: Browse): HTMLElement {
  const tiles = figures.map(({ label, value }) => el("p", "figure", el("strong", {}, value), el("small", {}, label)));
  const audit =
    warnings &&
    el(
      "section",
      {},
      el("h2", {}, "Audit"),
      ...warnings.map((warning) => el("p", "callout warning", warning)),
      warnings.length === 0 && el("p", "callout", "The audit has no warnings."),
    );
  const drawn = sections.map(({ title, blocks }) => {
    const cards = blocks.flatMap((block) => card(block, browse));
    return cards.length > 0 && el("section", {}, el("h2", {}, title), el("div", "cards", ...cards));
  });
  const callouts = notices.map((notice) => el("p", "callout notice", notice));
  return el("main", "overview", ...callouts, el("div", "figures", ...tiles), audit, ...drawn);
}

const data = await readPart<Overview>("overview");
const reader = data.reader && new Reader(data.reader);
const overview = overviewView(data, (query) => {
  reader?.browse(query);
  location.hash = "rows";
});
const tabs = [el("a", { href: "#summary" }, "Overview"), el("a", { href: "#rows" }, "Rows")];

function showView(): void {
  const reading = reader !== undefined && location.hash === "#rows";
  overview.hidden = reading;
  if (reader) reader.element.hidden = !reading;
  for (const [index, tab] of tabs.entries()) tab.ariaCurrent = index === Number(reading) ? "page" : null;
}

document.title = `${data.title} · Agar report`;
const heading = el("div", {}, el("h1", {}, data.title), el("small", {}, data.subtitle));
const top = el("header", "top", heading, reader && el("nav", {}, ...tabs));
document.getElementById("loading")?.replaceWith(top, overview, reader?.element ?? "");
window.addEventListener("hashchange", showView);
showView();
await reader?.load();
