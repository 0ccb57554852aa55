import { type Change, diffWordsWithSpace } from "diff";
import { button, count, el } from "./dom.js";

const DIFF_TIMEOUT_MS = 1000;
const CONTEXT_CHARS = 160;

/** Below this overlap of words, two texts are not two versions of one. */
const VERSION_OVERLAP = 0.4;

type Edit = Pick<Change, "value" | "added" | "removed">;

export function areVersions(one: string, other: string): boolean {
  const [a, b] = [new Set(one.split(/\s+/)), new Set(other.split(/\s+/))];
  const both = [...a].filter((word) => b.has(word)).length;
  return both / (a.size + b.size - both) >= VERSION_OVERLAP;
}

/** The pieces of both texts, in order. Changed words with only a space between them are one change. */
export function editsOf(before: string, after: string): Edit[] {
  const whole = [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  const changes = diffWordsWithSpace(before, after, { timeout: DIFF_TIMEOUT_MS }) ?? whole;
  const edits: Edit[] = [];
  let [gone, come] = ["", ""];
  const settle = (): void => {
    edits.push({ value: gone, added: false, removed: true }, { value: come, added: true, removed: false });
    [gone, come] = ["", ""];
  };
  for (const [index, change] of changes.entries()) {
    const isGap = change.value === " " && index > 0 && index < changes.length - 1;
    if (change.removed || (isGap && !change.added)) gone += change.value;
    if (change.added || (isGap && !change.removed)) come += change.value;
    if (change.added || change.removed || isGap) continue;
    settle();
    edits.push(change);
  }
  settle();
  return edits.filter(({ value }) => value);
}

function editView({ value, added, removed }: Edit): Node | string {
  return added || removed ? el(added ? "ins" : "del", {}, value) : value;
}

export function differences(before: string, after: string): (Node | string)[] {
  return editsOf(before, after).map(editView);
}

/** As `differences`, with the middle of each long unchanged stretch folded away. */
export function editsOnly(before: string, after: string): (Node | string)[] {
  return editsOf(before, after).flatMap((edit, index, { length }) => {
    const { value, added, removed } = edit;
    const from = index === 0 ? 0 : value.indexOf(" ", CONTEXT_CHARS);
    const to = index === length - 1 ? value.length : value.lastIndexOf(" ", value.length - CONTEXT_CHARS);
    if (added || removed || from < 0 || to - from < CONTEXT_CHARS) return editView(edit);
    const middle = value.slice(from, to);
    const unfold = button("unfold", () => unfold.replaceWith(middle), `${count(middle.length)} unchanged characters`);
    return [value.slice(0, from), unfold, value.slice(to)];
  });
}
