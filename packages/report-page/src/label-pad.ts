import type { ReaderRow } from "./data.js";
import { button, el, fill } from "./dom.js";
import { isScore, type Labels } from "./labels.js";

/** The reader's own, and those that type a label and take it away. */
const TAKEN_KEYS = "jkxlu";
const MAX_BUTTONS = 12;

/** A choice's key is its first letter, or else a free digit. With no classes, each digit is a score. */
function keysOf(choices: readonly string[]): Map<string, string> {
  const keys = new Map<string, string>();
  for (const choice of choices.filter((one) => !isScore(one))) {
    const letters = /^[a-z]/.exec(choice.toLowerCase()) ?? [];
    const key = [...letters, ..."123456789"].find((one) => !TAKEN_KEYS.includes(one) && !keys.has(one));
    if (key) keys.set(key, choice);
  }
  const takesScores = choices.length === 2 || choices.some(isScore);
  for (const digit of takesScores ? "0123456789" : "") if (!keys.has(digit)) keys.set(digit, digit);
  return keys;
}

/** The buttons and keys that label the row being read. */
export class LabelPad {
  readonly element: HTMLElement;
  private readonly buttons = el("span", "choices");
  /** A label that has no button. */
  private readonly other = el("span");
  private readonly verdict = el("p", "note");
  private readonly box = el("input", { placeholder: "Other label (l)", ariaLabel: "Other label" });
  private row: ReaderRow | undefined;

  constructor(
    private readonly labels: Labels,
    question: string | undefined,
    private readonly onLabelled: () => void,
  ) {
    const asked = question !== undefined && el("p", "question", question);
    this.element = el("footer", "pad", this.verdict, asked, this.buttons, this.box, this.other);
    this.box.onkeydown = ({ key, isComposing }) => {
      if (isComposing || (key !== "Enter" && key !== "Escape")) return;
      if (key === "Enter" && this.box.value.trim()) this.label(this.box.value.trim());
      this.box.value = "";
      this.box.blur();
    };
  }

  show(row: ReaderRow | undefined): void {
    const { labels } = this;
    this.row = row?.hash === undefined ? undefined : row;
    this.element.hidden = !this.row;
    if (!row) return;
    const keys = new Map([...keysOf(labels.choices)].map(([key, choice]) => [choice, key]));
    const offered = labels.choices.slice(0, MAX_BUTTONS);
    const buttons = offered.map((choice) => {
      const key = keys.get(choice);
      const isChosen = labels.of(row) === choice;
      const one = button(
        "",
        () => this.label(isChosen ? undefined : choice),
        key !== choice && key && el("kbd", { ariaHidden: "true" }, key),
        choice,
      );
      one.ariaPressed = String(isChosen);
      return one;
    });
    fill(this.buttons, ...buttons);
    const [label, verdict] = labels.badges(row);
    fill(this.other, !offered.includes(labels.of(row) ?? "") && label);
    fill(this.verdict, verdict, labels.verdictOn(row)?.reason);
  }

  /** False for a key that is not the pad's. */
  press({ key, repeat }: KeyboardEvent): boolean {
    const label = keysOf(this.labels.choices).get(key);
    if (key === "l") this.box.focus();
    else if (key !== "u" && label === undefined) return false;
    // A key that is held down would label rows unread.
    else if (!repeat) this.label(label);
    return true;
  }

  private label(label: string | undefined): void {
    if (!this.row) return;
    this.labels.set(this.row, label);
    if (label !== undefined) this.onLabelled();
  }
}
