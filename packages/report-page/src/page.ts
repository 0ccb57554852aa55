import { type Browse, card } from "./blocks.js";
import type { Page } from "./data.js";
import { el } from "./dom.js";

function warningViews(warnings: readonly string[] = []): HTMLElement[] {
  return warnings.map((warning) => el("p", "callout warning", warning));
}

function figureView({ label, value, before }: Page["figures"][number]): HTMLElement {
  const earlier = before !== undefined && el("span", "earlier", `${before} → `);
  return el("p", "figure", el("strong", {}, earlier, value), el("small", {}, label));
}

/** A page of figures and cards: the overview, or the comparison. */
export function pageView({ notices, figures, warnings, sections }: Page, browse: Browse): HTMLElement {
  const audit =
    warnings &&
    el(
      "section",
      {},
      el("h2", {}, "Audit"),
      ...warningViews(warnings),
      warnings.length === 0 && el("p", "callout", "The audit has no warnings."),
    );
  const drawn = sections.map(({ title, warnings, blocks }) => {
    const [callouts, cards] = [warningViews(warnings), blocks.flatMap((block) => card(block, browse))];
    if (callouts.length + cards.length === 0) return undefined;
    return el("section", {}, el("h2", {}, title), ...callouts, el("div", "cards", ...cards));
  });
  const callouts = notices.map((notice) => el("p", "callout notice", notice));
  return el("main", "overview", ...callouts, el("div", "figures", ...figures.map(figureView)), audit, ...drawn);
}
