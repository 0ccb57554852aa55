import type { Overview, Query, ReaderRow } from "./data.js";
import { el } from "./dom.js";

const TYPING_PAUSE_MS = 120;

/** Between words, any spaces and punctuation match, so that a phrase from the audit finds its rows. */
function searchPattern(text: string): RegExp | undefined {
  const escaped = text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const loose = escaped
    .replace(/['’]/g, "['’]")
    .replace(/\s+/g, "[\\s!-/:-@[-`{-~\\u2010-\\u2027\\u3000-\\u3003]{0,8}");
  return escaped ? new RegExp(loose, "i") : undefined;
}

/** The search box and the menus above the rows. */
export class Filters {
  readonly element: HTMLElement;
  readonly box: HTMLInputElement;
  private readonly status: HTMLSelectElement;
  private readonly rule: HTMLSelectElement;
  private readonly labels: [string, HTMLSelectElement][];

  constructor({ labels, rules }: NonNullable<Overview["reader"]>, onChange: () => void) {
    const menu = (name: string, values: readonly string[]): HTMLSelectElement =>
      el(
        "select",
        { ariaLabel: name, onchange: onChange, hidden: values.length === 0 },
        el("option", { value: "" }, `Any ${name}`),
        ...values.map((value) => el("option", { value }, value)),
      );
    let timer = 0;
    const oninput = (): void => {
      window.clearTimeout(timer);
      timer = window.setTimeout(onChange, TYPING_PAUSE_MS);
    };
    this.box = el("input", { type: "search", placeholder: "Search text and ids", ariaLabel: "Search", oninput });
    this.status = menu("status", rules.length > 0 ? ["accepted", "flagged", "rejected"] : []);
    this.rule = menu("rule", rules);
    this.labels = Object.entries(labels).map(([label, values]) => [label, menu(label, values)]);
    this.element = el("div", "filters", this.box, this.status, this.rule, ...this.labels.map(([, one]) => one));
  }

  get search(): RegExp | undefined {
    return searchPattern(this.box.value);
  }

  set({ text = "", status, rule = "", labels = {} }: Query): void {
    this.box.value = text;
    this.status.value = status ?? "";
    this.rule.value = rule;
    for (const [label, menu] of this.labels) menu.value = labels[label] ?? "";
  }

  test(): (row: ReaderRow) => boolean {
    const [search, status, rule] = [this.search, this.status.value, this.rule.value];
    const wanted = this.labels.flatMap(([label, { value }]) => (value ? [{ label, value }] : []));
    return (row) =>
      (!status || row.status === status) &&
      (!rule || row.findings.some((finding) => finding.rule === rule)) &&
      wanted.every(({ label, value }) => (row.labels[label] ?? "(none)") === value) &&
      (!search || search.test(row.id ?? row.at) || row.fields.some(({ text }) => search.test(text)));
  }
}
