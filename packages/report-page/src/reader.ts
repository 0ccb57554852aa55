import { nameOf, notePlace, rowLink } from "./address.js";
import type { Query, ReaderRow, Reading, Step } from "./data.js";
import { button, count, el, fill, readPart } from "./dom.js";
import { Filters } from "./filters.js";
import { LabelPad } from "./label-pad.js";
import { Labels } from "./labels.js";
import { lineageView } from "./lineage.js";
import { RowList } from "./list.js";
import { rowView, statusBadge, withoutFindings } from "./row.js";
import { Ticks } from "./ticks.js";

const WHY_RANDOM = "Label in this order, with no filter, for a rate that is corrected for the judge's errors.";

/** A list of rows beside the one being read, and the means to label it. */
export class Reader {
  readonly element: HTMLElement;
  /** Settles when every row is here. The reader works from the first part on. */
  private readonly loaded: Promise<void>;
  private readonly rows: ReaderRow[] = [];
  private readonly filters: Filters;
  private readonly ticks: Ticks;
  private readonly labels: Labels;
  private readonly pad: LabelPad;
  private readonly list: RowList;
  private readonly tally = el("span", { role: "status" });
  private readonly random = el("input", { type: "checkbox", disabled: true, onchange: () => this.reorder() });
  private readonly detail = el("article", { className: "detail", tabIndex: -1 });
  private ordered = this.rows;
  private matches: ReaderRow[] = [];
  /** The place in `matches` of the row being read. */
  private current = 0;

  constructor(
    private readonly data: Reading,
    isCompared: boolean,
  ) {
    this.ticks = new Ticks(this.rows, data.dropCommand, () => this.showMarks());
    this.labels = new Labels(this.rows, data, () => this.showMarks());
    this.pad = new LabelPad(this.labels, data.verdicts?.question, () => this.select(this.current + 1));
    this.filters = new Filters(data, isCompared, this.labels.menus, () => this.filter(this.row));
    this.list = new RowList(this.ticks, this.labels, (place, isOpened) => this.select(place, isOpened));
    this.element = el(
      "main",
      "reader",
      this.filters.element,
      el(
        "p",
        "note tally",
        this.tally,
        el("label", { title: WHY_RANDOM }, this.random, " Random order"),
        button("link", () => this.ticks.set(this.matches, true), "Tick them all"),
        ...data.notes.map((note) => el("span", {}, note)),
        el("span", "keys", "j and k move, x ticks, u unlabels, / searches"),
      ),
      el("div", "panes", this.list.element, el("div", "card sheet", this.detail, this.pad.element)),
      el("div", "bars-below", this.labels.element, this.ticks.element),
    );
    document.addEventListener("keydown", (event) => this.onKey(event));
    this.loaded = this.load();
  }

  browse(query: Query): void {
    this.filters.set(query);
    this.setRandom(false);
    this.filter();
  }

  /** Follows a link to a row, past any filter that hides it. */
  async open(name: string, isRandom: boolean): Promise<void> {
    await this.loaded;
    const row = this.rows.find((one) => nameOf(one) === name);
    if (isRandom && !this.random.checked) {
      this.setRandom(true);
      this.filter();
    }
    if (row && !this.matches.includes(row)) this.browse({});
    this.element.classList.add("reading");
    if (row) return this.select(this.matches.indexOf(row), true);
    this.current = -1;
    this.pad.show(undefined);
    fill(this.detail, el("header", {}, this.backButton(), el("p", "note", `This report has no row "${name}".`)));
  }

  private get row(): ReaderRow | undefined {
    return this.matches[this.current];
  }

  private async load(): Promise<void> {
    for (let part = 0; this.rows.length < this.data.rows; part++) {
      const rows = await readPart<ReaderRow[]>(`rows-${part}`);
      document.getElementById(`rows-${part}`)?.remove();
      const wasEmpty = this.matches.length === 0;
      this.rows.push(...rows);
      this.matches.push(...rows.filter(this.filters.test()));
      if (wasEmpty) this.select(0);
      else if (!this.list.isFull) this.showMarks();
      this.showTally();
    }
    this.random.disabled = false;
    this.ticks.show();
    this.labels.show();
    this.showMarks();
    this.showTally();
  }

  /** Hashes are as good as random, and the same in every report, so labelling can go on in a later one. */
  private setRandom(isRandom: boolean): void {
    this.random.checked = isRandom;
    this.ordered = isRandom
      ? this.rows.filter(({ hash }) => hash).sort(({ hash: one = "" }, { hash: other = "" }) => (one < other ? -1 : 1))
      : this.rows;
  }

  private reorder(): void {
    this.setRandom(this.random.checked);
    this.filter(this.ordered.find((row) => this.labels.of(row) === undefined));
  }

  /** Stays on `row` if it still matches. */
  private filter(row?: ReaderRow): void {
    this.matches = this.ordered.filter(this.filters.test());
    this.element.classList.remove("reading");
    this.select(row ? this.matches.indexOf(row) : 0);
    this.showTally();
  }

  private select(place: number, isOpened = false): void {
    this.current = Math.max(0, Math.min(place, this.matches.length - 1));
    this.showMarks();
    void this.showDetail();
    this.list.chosen?.scrollIntoView({ block: "nearest" });
    if (this.row && !this.random.disabled) notePlace(nameOf(this.row), this.random.checked);
    if (!isOpened) return;
    this.element.classList.add("reading");
    this.detail.focus();
  }

  private showTally(): void {
    const loading = this.rows.length < this.data.rows ? `, loading ${count(this.data.rows)}` : "";
    this.tally.textContent = `${count(this.matches.length)} of ${count(this.rows.length)} rows${loading}`;
    this.list.showPager(this.matches.length, Math.max(0, this.current));
  }

  private showMarks(): void {
    this.list.show(this.matches, Math.max(0, this.current));
    this.pad.show(this.row);
  }

  private async showDetail(): Promise<void> {
    const { row } = this;
    if (!row) return fill(this.detail, el("p", "note", "No row matches."));
    const isVeiled = this.labels.isVeiled(row);
    const standing = isVeiled ? [] : [statusBadge(row, true), row.id !== undefined && el("small", {}, row.at)];
    const lineage = el("section", "lineage");
    fill(
      this.detail,
      el("header", {}, this.backButton(), el("h3", {}, rowLink(nameOf(row))), ...standing),
      ...rowView(isVeiled ? withoutFindings(row) : row, this.filters.search),
      lineage,
    );
    this.detail.scrollTop = 0;
    const [position, { partRows }] = [this.rows.indexOf(row), this.data];
    const id = `lineage-${Math.floor(position / partRows)}`;
    const part = document.getElementById(id) && (await readPart<(Step[] | null)[]>(id));
    if (part && lineage.isConnected)
      fill(lineage, el("h3", {}, "Lineage"), lineageView(part[position % partRows] ?? null));
  }

  private backButton(): HTMLElement {
    return button("back", () => this.backToList(), "← Rows");
  }

  private backToList(): void {
    this.element.classList.remove("reading");
    this.list.chosen?.focus();
  }

  /** The keys work in a menu too, where a letter would otherwise change the filter. */
  private onKey(event: KeyboardEvent): void {
    const { key, target } = event;
    if (this.element.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target === this.filters.box && key === "Enter") this.detail.focus();
    if (target instanceof HTMLInputElement && target.type !== "checkbox") return;
    const { row } = this;
    if (key === "j") this.select(this.current + 1);
    else if (key === "k") this.select(this.current - 1);
    else if (key === "x" && row) this.ticks.set([row], !this.ticks.has(row));
    else if (key === "Escape") this.backToList();
    else if (key === "/") this.filters.box.focus();
    else if (!this.pad.press(event)) return;
    event.preventDefault();
  }
}
