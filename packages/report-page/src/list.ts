import { nameOf } from "./address.js";
import type { ReaderRow } from "./data.js";
import { count, el, fill } from "./dom.js";
import type { Labels } from "./labels.js";
import { statusBadge } from "./row.js";
import type { Ticks } from "./ticks.js";

const PAGE_ROWS = 50;
const PREVIEW_CHARS = 200;

/** The page of rows that holds the one being read. */
export class RowList {
  private readonly list = el("ol", "list");
  private readonly previous = el("button", {}, "Previous");
  private readonly next = el("button", {}, "Next");
  private readonly range = el("small");
  private readonly pager = el("div", "pager", this.previous, this.range, this.next);
  readonly element = el("div", "card rows", this.list, this.pager);

  constructor(
    private readonly ticks: Ticks,
    private readonly labels: Labels,
    /** `isOpened` if the user chose this very row, and not its page. */
    private readonly onSelect: (place: number, isOpened: boolean) => void,
  ) {}

  get isFull(): boolean {
    return this.list.childElementCount === PAGE_ROWS;
  }

  show(matches: readonly ReaderRow[], current: number): void {
    const hadFocus = this.list.contains(document.activeElement);
    const first = current - (current % PAGE_ROWS);
    const rows = matches.slice(first, first + PAGE_ROWS);
    fill(this.list, ...rows.map((row, index) => this.item(row, first + index, first + index === current)));
    this.showPager(matches.length, current);
    if (hadFocus) this.chosen?.focus({ preventScroll: true });
  }

  showPager(length: number, current: number): void {
    const first = current - (current % PAGE_ROWS);
    this.previous.onclick = () => this.onSelect(first - PAGE_ROWS, false);
    this.next.onclick = () => this.onSelect(first + PAGE_ROWS, false);
    this.previous.disabled = first === 0;
    this.next.disabled = first + PAGE_ROWS >= length;
    this.range.textContent = `${count(first + 1)}–${count(Math.min(length, first + PAGE_ROWS))}`;
    this.pager.hidden = length <= PAGE_ROWS;
  }

  get chosen(): HTMLElement | null {
    return this.list.querySelector("[aria-current=true]");
  }

  private item(row: ReaderRow, place: number, isCurrent: boolean): HTMLElement {
    const tick: HTMLInputElement = el("input", {
      type: "checkbox",
      ariaLabel: `Tick ${nameOf(row)}`,
      checked: this.ticks.has(row),
      disabled: row.hash === undefined,
      onchange: () => this.ticks.set([row], tick.checked),
    });
    const open = el(
      "button",
      { className: "item", onclick: () => this.onSelect(place, true), ariaCurrent: String(isCurrent) },
      el("small", {}, [nameOf(row), row.labels.bucket, row.match].filter(Boolean).join(" · ")),
      row.status !== "accepted" && !this.labels.isVeiled(row) && statusBadge(row),
      ...this.labels.badges(row),
      el("span", "preview", row.fields.find(({ kind }) => kind !== "system")?.text.slice(0, PREVIEW_CHARS)),
    );
    return el("li", {}, tick, open);
  }
}
