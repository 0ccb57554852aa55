import { nameOf } from "./address.js";
import type { ReaderRow } from "./data.js";
import { button, copyButton, count, el, fill, saveButton } from "./dom.js";
import { Marks } from "./marks.js";

/** The rows that the user has ticked to drop, and the bar that hands them over. */
export class Ticks {
  readonly element = el("aside", { className: "bar-below ticks", hidden: true, ariaLabel: "Ticked rows" });
  private readonly marks = new Marks("agar-ticks");

  constructor(
    private readonly rows: readonly ReaderRow[],
    private readonly command: string | undefined,
    private readonly onChange: () => void,
  ) {}

  has(row: ReaderRow): boolean {
    return this.marks.of(row) !== undefined;
  }

  set(rows: readonly ReaderRow[], ticked: boolean): void {
    this.marks.set(rows, () => (ticked ? "" : undefined));
    this.show();
    this.onChange();
  }

  show(): void {
    const ticked = this.marks.among(this.rows);
    fill(
      this.element,
      el("strong", {}, `${count(ticked.length)} ticked`),
      saveButton("drop.jsonl", () => ticked.map((row) => ({ id: nameOf(row), hash: row.hash }))),
      copyButton("Copy ids", () => ticked.map((row) => `${nameOf(row)}\n`).join("")),
      button("", () => this.set(ticked, false), "Clear ticks"),
      this.command !== undefined && el("code", {}, this.command),
    );
    this.element.hidden = ticked.length === 0;
  }
}
