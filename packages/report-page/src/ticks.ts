import type { ReaderRow } from "./data.js";
import { button, count, el, fill } from "./dom.js";
import { SavedTicks } from "./saved-ticks.js";

/** The rows that the user has ticked, and the bar that hands over their ids. */
export class Ticks {
  readonly element = el("aside", { className: "ticks", hidden: true, ariaLabel: "Ticked rows" });
  readonly rows = new Set<ReaderRow>();

  private readonly saved = new SavedTicks();

  constructor(
    private readonly command: string | undefined,
    private readonly onChange: () => void,
  ) {}

  /** Ticks those of the rows that were ticked when a page last showed them. */
  restore(rows: readonly ReaderRow[]): void {
    const ticked = this.saved.among(rows);
    if (ticked.length > 0) this.show(ticked, true);
  }

  set(rows: readonly ReaderRow[], ticked: boolean): void {
    this.saved.set(
      rows.filter(({ status }) => status !== "rejected"),
      ticked,
    );
    this.show(rows, ticked);
  }

  private show(rows: readonly ReaderRow[], ticked: boolean): void {
    for (const row of rows) {
      if (ticked && row.status !== "rejected") this.rows.add(row);
      else this.rows.delete(row);
    }
    const ids = (): string => [...this.rows].map(({ id, at }) => `${id ?? at}\n`).join("");
    const copy = button(
      "primary",
      async () => {
        copy.textContent = await navigator.clipboard.writeText(ids()).then(
          () => "Copied",
          () => "Could not copy",
        );
      },
      "Copy ids",
    );
    const save = (): void =>
      el("a", { download: "drop.txt", href: URL.createObjectURL(new Blob([ids()], { type: "text/plain" })) }).click();
    fill(
      this.element,
      el("strong", {}, `${count(this.rows.size)} ticked`),
      copy,
      button("", save, "Save drop.txt"),
      button("", () => this.set([...this.rows], false), "Clear"),
      this.command !== undefined && el("code", {}, this.command),
    );
    this.element.hidden = this.rows.size === 0;
    this.onChange();
  }
}
