import { nameOf } from "./address.js";
import type { Query, ReaderRow, Reading } from "./data.js";
import { el } from "./dom.js";
import { searchPattern } from "./search.js";

const TYPING_PAUSE_MS = 120;

type Test = (row: ReaderRow) => boolean;

/** A choice among tests of a row. Its first option lets every row through. */
export class Menu {
  readonly element: HTMLSelectElement;
  private readonly tests: Test[] = [() => true];

  constructor(name: string, any = `Any ${name}`) {
    this.element = el("select", { ariaLabel: name, hidden: true }, el("option", { value: "" }, any));
  }

  static of(name: string, values: readonly string[], has: (row: ReaderRow, value: string) => boolean): Menu {
    const menu = new Menu(name);
    for (const value of values) menu.add(value, (row) => has(row, value));
    return menu;
  }

  add(value: string, test: Test): void {
    this.element.append(el("option", { value }, value));
    this.element.hidden = false;
    this.tests.push(test);
  }

  get test(): Test | undefined {
    return this.element.selectedIndex > 0 ? this.tests[this.element.selectedIndex] : undefined;
  }
}

/** The search box and the menus above the rows. */
export class Filters {
  readonly element: HTMLElement;
  readonly box: HTMLInputElement;
  /** Each with the part of a query that sets it. */
  private readonly menus: [Menu, (query: Query) => string | undefined][];

  constructor({ labels, rules }: Reading, isCompared: boolean, others: readonly Menu[], onChange: () => void) {
    let timer = 0;
    const oninput = (): void => {
      window.clearTimeout(timer);
      timer = window.setTimeout(onChange, TYPING_PAUSE_MS);
    };
    this.box = el("input", { type: "search", placeholder: "Search text and ids", ariaLabel: "Search", oninput });
    const statuses = rules.length > 0 ? ["accepted", "flagged", "rejected"] : [];
    const matches = isCompared ? ["changed", "unchanged", "new"] : [];
    this.menus = [
      [Menu.of("change", matches, (row, value) => row.match === value), (query) => query.match],
      [Menu.of("status", statuses, (row, value) => row.status === value), (query) => query.status],
      [Menu.of("rule", rules, (row, value) => row.findings.some(({ rule }) => rule === value)), (query) => query.rule],
    ];
    for (const [label, values] of Object.entries(labels)) {
      const menu = Menu.of(label, values, (row, value) => (row.labels[label] ?? "(none)") === value);
      this.menus.push([menu, (query) => query.labels?.[label]]);
    }
    for (const menu of others) this.menus.push([menu, () => undefined]);
    for (const [menu] of this.menus) menu.element.onchange = onChange;
    this.element = el("div", "filters", this.box, ...this.menus.map(([menu]) => menu.element));
  }

  get search(): RegExp | undefined {
    return searchPattern(this.box.value);
  }

  set(query: Query): void {
    this.box.value = query.text ?? "";
    for (const [{ element }, partOf] of this.menus) {
      element.value = partOf(query) ?? "";
      element.selectedIndex = Math.max(0, element.selectedIndex);
    }
  }

  test(): Test {
    const { search } = this;
    const tests = this.menus.flatMap(([menu]) => menu.test ?? []);
    const isFound = (row: ReaderRow, pattern: RegExp): boolean =>
      pattern.test(nameOf(row)) ||
      [...row.fields, ...(row.before?.fields ?? [])].some(
        ({ name, text }) => pattern.test(text) || (name !== undefined && pattern.test(name)),
      );
    return (row) => tests.every((test) => test(row)) && (!search || isFound(row, search));
  }
}
