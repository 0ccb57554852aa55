import { itemAt } from "../base/item-at.js";
import type { Span } from "../record/finding.js";

export interface Normalised {
  text: string;
  /** Where a span of the normalised text stands in the original. */
  original(span: Span): Span;
}

/** A stretch whose length changed: `start` to `end` of the original became `from` to `to`. */
interface Edit extends Span {
  from: number;
  to: number;
}

/** White space, Markdown emphasis and the invisible characters that are not combining marks. */
const GAP = String.raw`\s*_~\x60\x85\xad\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f`;
const MARK = String.raw`[\p{M}\u1160-\u11ff\uff9e\uff9f]`;
const UNSETTLED = new RegExp(
  String.raw`((?! [^${GAP}])[${GAP}]+(?:(?<=\n *)>[${GAP}>]*)?)|[^]${MARK}{1,8}|[^\0-\x7f]`,
  "gu",
);

/** Han, kana, Thai and their like run words together, and Korean attaches its particles. */
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff\uf900-\ufaff\uff61-\uff9f]/;
const WORD = /(?![\u1100-\u11ff\u3000-\uffff])[\p{L}\p{M}\p{Nd}_]/u;

/** Whether a word goes on through this code unit, in a script that marks where words end. */
export function isWordUnit(unit: string | undefined): boolean {
  return unit !== undefined && WORD.test(unit) && !UNSPACED.test(unit);
}

/** One character and its marks, in the form that is compared. */
export function foldCluster(cluster: string, foldCase: boolean): string {
  // Spelt out, a trade mark sign or a footnote number would join the word before it.
  if (/^[\p{No}™℠]/u.test(cluster)) return cluster;
  const plain = cluster
    .replace(/[‘’‚‛′´ʼ]/g, "'")
    .replace(/[“”„‟″«»]/g, '"')
    .replace(/[‐‑‒−]/g, "-")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFKC");
  return foldCase ? plain.toLowerCase().toUpperCase().toLowerCase().replace("i\u0307", "i").normalize("NFKC") : plain;
}

const folded = { cased: new Map<string, string>(), caseless: new Map<string, string>() };

function foldCached(cluster: string, foldCase: boolean): string {
  const cache = foldCase ? folded.caseless : folded.cased;
  let plain = cache.get(cluster);
  if (plain === undefined) {
    plain = foldCluster(cluster, foldCase);
    if (cache.size < 50_000) cache.set(cluster, plain);
  }
  return plain;
}

function closeGap(gap: string, text: string, start: number): string {
  const before = text[start - 1] ?? "";
  const after = text[start + gap.length] ?? "";
  if (/[^\S\ufeff]|\x85/.test(gap)) {
    if (gap === " * " || gap === " ~ " || gap === " _ ") return gap;
    if (!gap.includes("\n")) return " ";
    // A line may be wrapped where no space was: after a hyphen, or anywhere in a script that has no spaces.
    const hyphenated = /[-‐]/.test(before) && isWordUnit(text[start - 2]) && isWordUnit(after);
    return hyphenated || (UNSPACED.test(before) && UNSPACED.test(after)) ? "" : " ";
  }
  if (!isWordUnit(before) || !isWordUnit(after)) return "";
  // Inside a word these are not emphasis: snake_case, 2*3, and a backtick typed for an apostrophe.
  if (gap === "`") return "'";
  return /^_+$/.test(gap) || /\d\d/.test(before + after) ? gap.replace(/[^*_~]/g, "") : "";
}

function lastEditBefore(edits: readonly Edit[], offset: number): Edit | undefined {
  let low = 0;
  for (let high = edits.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (itemAt(edits, middle).from <= offset) low = middle + 1;
    else high = middle;
  }
  return edits[low - 1];
}

/** The stretch of the original that gave one code unit of the normalised text. */
function sourceOf(edits: readonly Edit[], offset: number): Span {
  const edit = lastEditBefore(edits, offset);
  if (edit && offset < edit.to) return edit;
  const start = edit ? offset - edit.to + edit.end : offset;
  return { start, end: start + 1 };
}

/** As `text.replace`, with a way back to the original. `pattern` has one group. */
export function replaceMapped(
  text: string,
  pattern: RegExp,
  settle: (found: string, group: string | undefined, start: number) => string,
): Normalised {
  const edits: Edit[] = [];
  let shift = 0;
  const replaced = text.replace(pattern, (found: string, group: string | undefined, start: number) => {
    const settled = settle(found, group, start);
    if (settled.length !== found.length) {
      edits.push({ start, end: start + found.length, from: start + shift, to: start + shift + settled.length });
      shift += settled.length - found.length;
    }
    return settled;
  });
  return {
    text: replaced,
    original: ({ start, end }) => ({ start: sourceOf(edits, start).start, end: sourceOf(edits, end - 1).end }),
  };
}

function rewrite(text: string, foldCase: boolean): Normalised {
  const plain = replaceMapped(text, UNSETTLED, (found, gap, start) =>
    gap ? closeGap(gap, text, start) : foldCached(found, foldCase),
  );
  if (foldCase) plain.text = plain.text.toLowerCase();
  return plain;
}

/** Rules read a field one after another, so the last result is the one that is asked for again. */
const last: Partial<Record<"cased" | "caseless", { source: string; result: Normalised }>> = {};

/**
 * The text as a reader takes it in: straight quotes, one Unicode form, single spaces, and no emphasis marks or
 * invisible characters.
 */
export function normalise(text: string, options?: { foldCase?: boolean }): Normalised {
  const slot = options?.foldCase ? "caseless" : "cased";
  if (last[slot]?.source !== text) last[slot] = { source: text, result: rewrite(text, slot === "caseless") };
  return last[slot].result;
}

/** Whether `offset` lies inside a word. */
export function splitsWord(text: string, offset: number): boolean {
  return isWordUnit(text[offset - 1]) && isWordUnit(text[offset]);
}
