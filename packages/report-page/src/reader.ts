import type { Overview, Query, ReaderRow, Step } from "./data.js";
import { button, count, el, fill, readPart } from "./dom.js";
import { Filters } from "./filters.js";
import { lineageView } from "./lineage.js";
import { rowView, statusBadge } from "./row.js";
import { Ticks } from "./ticks.js";

const PAGE_ROWS = 50;
const PREVIEW_CHARS = 200;

/** A list of rows, a page at a time, beside the one being read. */
export class Reader {
  readonly element: HTMLElement;
  private readonly rows: ReaderRow[] = [];
  private readonly filters: Filters;
  private readonly ticks: Ticks;
  private readonly tally = el("span", { role: "status" });
  private readonly list = el("ol", "list");
  private readonly previous = button("", () => this.select(this.page.first - PAGE_ROWS), "Previous");
  private readonly next = button("", () => this.select(this.page.first + PAGE_ROWS), "Next");
  private readonly range = el("small");
  private readonly pager = el("div", "pager", this.previous, this.range, this.next);
  private readonly detail = el("article", { className: "card detail", tabIndex: -1 });
  private matches: ReaderRow[] = [];
  /** The place in `matches` of the row being read. The list shows its page. */
  private current = 0;

  constructor(private readonly data: NonNullable<Overview["reader"]>) {
    this.filters = new Filters(data, () => this.filter());
    this.ticks = new Ticks(data.dropCommand, () => this.showTicks());
    this.element = el(
      "main",
      "reader",
      this.filters.element,
      el(
        "p",
        "note tally",
        this.tally,
        button("link", () => this.ticks.set(this.matches, true), "Tick them all"),
        ...data.notes.map((note) => el("span", {}, note)),
        el("span", "keys", "j and k move, x ticks, / searches"),
      ),
      el("div", "panes", el("div", "card rows", this.list, this.pager), this.detail),
      this.ticks.element,
    );
    document.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** The reader works from the first part on. */
  async load(): Promise<void> {
    for (let part = 0; this.rows.length < this.data.rows; part++) {
      const rows = await readPart<ReaderRow[]>(`rows-${part}`);
      document.getElementById(`rows-${part}`)?.remove();
      const onPage = this.list.childElementCount;
      this.rows.push(...rows);
      this.matches.push(...rows.filter(this.filters.test()));
      if (onPage === 0) this.select(0);
      else if (onPage < PAGE_ROWS) this.showList();
      this.ticks.restore(rows);
      this.showCounts();
    }
    this.showCounts();
  }

  browse(query: Query): void {
    this.filters.set(query);
    this.filter();
  }

  private filter(): void {
    this.matches = this.rows.filter(this.filters.test());
    this.element.classList.remove("reading");
    this.select(0);
  }

  private get page(): { first: number; rows: ReaderRow[] } {
    const first = this.current - (this.current % PAGE_ROWS);
    return { first, rows: this.matches.slice(first, first + PAGE_ROWS) };
  }

  private get chosen(): HTMLElement | null {
    return this.list.querySelector("[aria-current=true]");
  }

  private select(place: number): void {
    const hadFocus = this.list.contains(document.activeElement);
    this.current = Math.max(0, Math.min(place, this.matches.length - 1));
    this.showList();
    this.showCounts();
    void this.showDetail();
    this.chosen?.scrollIntoView({ block: "nearest" });
    if (hadFocus) this.chosen?.focus();
  }

  private showCounts(): void {
    const { length } = this.matches;
    const loading = this.rows.length < this.data.rows ? `, loading ${count(this.data.rows)}` : "";
    this.tally.textContent = `${count(length)} of ${count(this.rows.length)} rows${loading}`;
    const { first, rows } = this.page;
    this.range.textContent = `${count(first + 1)}–${count(first + rows.length)}`;
    this.previous.disabled = first === 0;
    this.next.disabled = first + PAGE_ROWS >= length;
    this.pager.hidden = length <= PAGE_ROWS;
  }

  private showList(): void {
    const { first, rows } = this.page;
    const items = rows.map((row, index) => {
      const name = row.id ?? row.at;
      const tick: HTMLInputElement = el("input", {
        type: "checkbox",
        ariaLabel: `Tick ${name}`,
        disabled: row.status === "rejected",
        onchange: () => this.ticks.set([row], tick.checked),
      });
      const onclick = (): void => {
        this.select(first + index);
        this.element.classList.add("reading");
        this.detail.focus();
      };
      const preview = row.fields.find(({ kind }) => kind !== "system")?.text.slice(0, PREVIEW_CHARS);
      const open = el(
        "button",
        { className: "item", onclick, ariaCurrent: String(first + index === this.current) },
        el("small", {}, [name, row.labels.bucket].filter(Boolean).join(" · ")),
        row.status !== "accepted" && statusBadge(row),
        el("span", "preview", preview),
      );
      return el("li", {}, tick, open);
    });
    fill(this.list, ...items);
    this.showTicks();
  }

  private showTicks(): void {
    const boxes = this.list.querySelectorAll("input");
    for (const [index, row] of this.page.rows.entries()) boxes.item(index).checked = this.ticks.rows.has(row);
  }

  private async showDetail(): Promise<void> {
    const row = this.matches[this.current];
    if (!row) return fill(this.detail, el("p", "note", "No row matches."));
    const back = button("back", () => this.backToList(), "← Rows");
    const place = row.id !== undefined && el("small", {}, row.at);
    const lineage = el("section", "lineage");
    fill(
      this.detail,
      el("header", {}, back, el("h3", {}, row.id ?? row.at), statusBadge(row, true), place),
      ...rowView(row, this.filters.search),
      lineage,
    );
    this.detail.scrollTop = 0;
    const [position, { partRows }] = [this.rows.indexOf(row), this.data];
    const id = `lineage-${Math.floor(position / partRows)}`;
    const part = document.getElementById(id) && (await readPart<(Step[] | null)[]>(id));
    if (part && lineage.isConnected)
      fill(lineage, el("h3", {}, "Lineage"), lineageView(part[position % partRows] ?? null));
  }

  private backToList(): void {
    this.element.classList.remove("reading");
    this.chosen?.focus();
  }

  private onKey(event: KeyboardEvent): void {
    const typing = event.target === this.filters.box || event.target instanceof HTMLSelectElement;
    if (this.element.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === this.filters.box && event.key === "Enter") this.detail.focus();
    if (typing) return;
    const row = this.matches[this.current];
    if (event.key === "j") this.select(this.current + 1);
    else if (event.key === "k") this.select(this.current - 1);
    else if (event.key === "x" && row) this.ticks.set([row], !this.ticks.rows.has(row));
    else if (event.key === "Escape") this.backToList();
    else if (event.key === "/") this.filters.box.focus();
    else return;
    event.preventDefault();
  }
}
