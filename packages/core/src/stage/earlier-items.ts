import { type Random, shuffled } from "../base/random.js";
import { sum } from "../base/tally.js";
import { isRow } from "../record/values.js";

/** The first call goes alone, and each later wave waits for those before it. In a batch, every wave is a round. */
export const WAVE_STARTS = [1, 4, 16];
/** About 1,500 tokens, which leaves room in a small model's context. */
const MAX_LIST_CHARS = 6000;
const MAX_ITEM_CHARS = 200;

/** How many of a queue's first calls its `nth`, from 0, is shown. It does not depend on timing, so a pilot can be replayed. */
export function callsShownTo(nth: number): number {
  return WAVE_STARTS.findLast((start) => start <= nth) ?? 0;
}

function gistOf(item: unknown): string {
  const parts = isRow(item) ? Object.values(item) : [item];
  const text = parts
    .flat()
    .filter((part) => typeof part === "string")
    .join(" | ")
    .replace(/\s+/g, " ");
  const letters = text.length > MAX_ITEM_CHARS ? [...text] : [];
  return letters.length > MAX_ITEM_CHARS ? `${letters.slice(0, MAX_ITEM_CHARS).join("")}…` : text;
}

/** Asks for items unlike these. Each call has its own sample of them, in its own order. */
export function avoiding(items: readonly unknown[], random: Random): string | undefined {
  let list = "";
  for (const gist of shuffled([...new Set(items.map(gistOf))].filter(Boolean), random)) {
    if (list.length + gist.length <= MAX_LIST_CHARS) list += `- ${gist}\n`;
  }
  if (!list) return undefined;
  return `These have been written already:\n${list}\nWrite none that is like one of them in subject, setting or wording. Other writers have this same list and will take the next most obvious ideas, so choose less likely ones that still meet all that is asked above, in the format asked for.`;
}

/** For a queue of so many calls: in how many waves they go, and the mean length of their lists. */
export function forecastHints(calls: number, size: number, itemChars: number): { waves: number; meanChars: number } {
  const starts = WAVE_STARTS.filter((start) => start < calls);
  const chars = starts.map((start, wave) => {
    const length = Math.min(MAX_LIST_CHARS, start * size * Math.min(itemChars, MAX_ITEM_CHARS));
    return ((starts[wave + 1] ?? calls) - start) * length;
  });
  return { waves: starts.length + 1, meanChars: sum(chars) / calls };
}
