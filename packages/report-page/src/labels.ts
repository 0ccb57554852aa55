import { nameOf } from "./address.js";
import type { ReaderRow, Reading } from "./data.js";
import { button, type Child, count, el, fill, saveButton } from "./dom.js";
import { Menu } from "./filters.js";
import { Marks } from "./marks.js";

const UNREADABLE = "unreadable";
const DIFFERS = "Verdict differs from label";

export const isScore = (label: string): boolean => Number.isFinite(Number(label)) && String(Number(label)) === label;

/** The user's labels for one question, a judge's verdicts beside them, and the bar that saves them. */
export class Labels {
  readonly element = el("aside", { className: "bar-below labels", ariaLabel: "Labelled rows" });
  /** The labels on offer. Each new one that is not a score joins them. */
  readonly choices: string[] = [];
  readonly menus: Menu[];
  private readonly labelMenu = new Menu("your label", "Any label");
  private readonly verdictMenu = new Menu("verdict", "Verdicts hidden");
  private readonly marks: Marks;
  private readonly judgeIsRule: boolean;

  constructor(
    private readonly rows: readonly ReaderRow[],
    { verdicts, rules }: Reading,
    private readonly onChange: () => void,
  ) {
    this.marks = new Marks(`agar-labels ${verdicts?.question ?? ""}`);
    this.judgeIsRule = verdicts !== undefined && rules.includes(verdicts.question);
    this.menus = [this.labelMenu, this.verdictMenu];
    this.labelMenu.add("Not labelled", (row) => row.hash !== undefined && this.of(row) === undefined);
    this.labelMenu.add("Labelled", (row) => this.of(row) !== undefined);
    for (const choice of verdicts?.choices ?? ["yes", "no"]) this.offer(choice);
    if (!verdicts) return;
    this.verdictMenu.add("Verdicts shown", () => true);
    this.verdictMenu.add(DIFFERS, (row) => this.differs(row));
    for (const value of [...verdicts.choices, null])
      this.verdictMenu.add(`Verdict: ${value ?? UNREADABLE}`, ({ verdict }) => verdict?.value === value);
  }

  of(row: ReaderRow): string | undefined {
    return this.marks.of(row);
  }

  set(row: ReaderRow, label: string | undefined): void {
    this.marks.set([row], () => label && this.spelt(label));
    this.changed();
  }

  /** The user's label and the verdict. A verdict seen first would sway the label, so it waits until asked for. */
  badges(row: ReaderRow): [label: Child, verdict: Child] {
    const [label, verdict] = [this.of(row), this.verdictOn(row)];
    return [
      label !== undefined && el("span", "badge label", label),
      verdict &&
        el("span", `badge verdict${this.differs(row) ? " adverse" : ""}`, `judge: ${verdict.value ?? UNREADABLE}`),
    ];
  }

  verdictOn(row: ReaderRow): ReaderRow["verdict"] {
    const isAskedFor = !["", DIFFERS].includes(this.verdictMenu.element.value);
    return isAskedFor || this.of(row) !== undefined ? row.verdict : undefined;
  }

  /** Where the judge is one of the run's rules, a row's status and findings would give a hidden verdict away. */
  isVeiled(row: ReaderRow): boolean {
    return this.judgeIsRule && row.verdict !== this.verdictOn(row);
  }

  show(problem?: string): void {
    const labelled = this.marks.among(this.rows);
    for (const label of new Set(labelled.map((row) => this.of(row) ?? ""))) if (!isScore(label)) this.offer(label);
    const lines = (): object[] =>
      labelled.map((row) => {
        const label = this.of(row) ?? "";
        return { id: nameOf(row), label: isScore(label) ? Number(label) : label, hash: row.hash };
      });
    const clear = (): void => {
      if (!confirm(`Forget the labels of ${count(labelled.length)} rows?`)) return;
      this.marks.set(labelled, () => undefined);
      this.changed();
    };
    const file = el("input", { type: "file", hidden: true, onchange: () => this.load(file.files?.[0]) });
    const judged = labelled.filter(({ verdict }) => verdict?.value != null);
    const agreed = judged.filter((row) => !this.differs(row));
    fill(
      this.element,
      el("strong", {}, `${count(labelled.length)} labelled`),
      labelled.length > 0 && saveButton("labels.jsonl", lines),
      button("", () => file.click(), "Load labels"),
      file,
      labelled.length > 0 && button("", clear, "Clear labels"),
      judged.length > 0 && el("small", {}, `The judge agrees on ${count(agreed.length)} of ${count(judged.length)}.`),
      problem !== undefined && el("small", { className: "bad", role: "alert" }, problem),
    );
  }

  /** Takes a file that this page saved. */
  private async load(file: File | undefined): Promise<void> {
    const lines = (await file?.text())?.split("\n").filter((line) => line.trim()) ?? [];
    const byHash = new Map<unknown, string>();
    try {
      for (const { hash, label } of lines.map((line) => JSON.parse(line))) byHash.set(hash, label.toString());
    } catch {
      return this.show("That is no labels.jsonl that a report saved.");
    }
    const rows = this.rows.filter(({ hash }) => hash !== undefined && byHash.has(hash));
    this.marks.set(rows, ({ hash }) => byHash.get(hash));
    const missed = lines.length - rows.length;
    this.changed(missed > 0 ? `Left out, since they were not saved for these rows: ${count(missed)}.` : undefined);
  }

  private changed(problem?: string): void {
    this.show(problem);
    this.onChange();
  }

  /** As the choices spell it. */
  private spelt(label: string): string {
    return this.choices.find((choice) => choice.toLowerCase() === label.toLowerCase()) ?? label;
  }

  private offer(choice: string): void {
    if (this.choices.includes(choice)) return;
    this.choices.push(choice);
    this.labelMenu.add(`Label: ${choice}`, (row) => this.of(row) === choice);
  }

  private differs(row: ReaderRow): boolean {
    const [label, verdict] = [this.of(row), row.verdict?.value];
    return label !== undefined && verdict != null && label.toLowerCase() !== verdict.toLowerCase();
  }
}
