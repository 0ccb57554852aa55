import { itemAt } from "../../base/item-at.js";
import type { Span } from "../../record/finding.js";
import type { EvalItem } from "./eval-items.js";
import { type Grams, gramsOf } from "./grams.js";
import { IntList, Postings } from "./postings.js";

/** Below this share, a stretch of text is not worth a closer look. */
const LEAD_SHARE = 0.125;
const MAX_LEADS = 3;

/** How much longer than an item its quotation may be. */
const STRETCH = 1.5;

/** The stretch of a text that holds the largest share of an eval item's n-grams. */
export interface SharedWording extends Span {
  item: number;
  share: number;
  quoted: boolean;
}

interface Lead extends SharedWording {
  /** The span, grown by as much as the item has before and after the shared part. */
  aligned: Span;
}

interface Item extends EvalItem {
  gramCount: number;
  /** Its distinct n-grams are the entries from `first` up to `end`. */
  first: number;
  end: number;
}

/** Finds where a text repeats the letters of eval items. */
export class Containment {
  readonly #items: Item[];
  readonly #postings = new Postings();
  readonly #hashes = new IntList();
  readonly #owners = new IntList();
  /** Each entry's share of its item. */
  readonly #shares: Float32Array;

  constructor(items: readonly EvalItem[]) {
    const weights: number[] = [];
    const holders = new Map<number, number>();
    this.#items = items.map((source, item) => {
      const grams = gramsOf(source.quotedShare <= 1 ? source.text : "");
      const first = weights.length;
      grams.hashes.forEach((hash, position) => {
        const newest = this.#postings.first(hash);
        if (newest >= first) return;
        if (newest >= 0) holders.set(hash, (holders.get(hash) ?? 1) + 1);
        this.#postings.add(hash);
        this.#hashes.push(hash);
        this.#owners.push(item);
        weights.push(grams.weights[position] ?? 0);
      });
      return { ...source, gramCount: grams.hashes.length, first, end: weights.length };
    });
    // Wording that many items share, such as a template, says little about any one of them.
    this.#shares = Float32Array.from(
      weights,
      (weight, entry) => weight / Math.sqrt(holders.get(this.#hashes.at(entry)) ?? 1),
    );
    for (const { first, end } of this.#items) {
      const shares = this.#shares.subarray(first, end);
      const total = shares.reduce((sum, share) => sum + share, 0);
      shares.set(shares.map((share) => share / total));
    }
  }

  /** The best leads: quotations first, then by share. */
  leads(text: string): Lead[] {
    const grams = gramsOf(text);
    const positions = new Postings();
    const anywhere = new Float32Array(this.#items.length);
    for (const hash of grams.hashes) {
      const entries = positions.first(hash) < 0 ? this.#postings.first(hash) : -1;
      for (let entry = entries; entry >= 0; entry = this.#postings.next(entry)) {
        const item = this.#owners.at(entry);
        anywhere[item] = (anywhere[item] ?? 0) + (this.#shares[entry] ?? 0);
      }
      positions.add(hash);
    }
    const leads: Lead[] = [];
    anywhere.forEach((share, item) => {
      if (share >= LEAD_SHARE) leads.push(this.#locate(item, text, grams, positions));
    });
    return leads
      .filter(({ share }) => share >= LEAD_SHARE)
      .sort((left, right) => Number(right.quoted) - Number(left.quoted) || right.share - left.share)
      .slice(0, MAX_LEADS);
  }

  #locate(item: number, text: string, grams: Grams, positions: Postings): Lead {
    const { text: itemText, quotedShare, brief, gramCount, first, end } = itemAt(this.#items, item);
    const hits: Hit[] = [];
    for (let entry = first; entry < end; entry++) {
      for (let at = positions.first(this.#hashes.at(entry)); at >= 0; at = positions.next(at)) {
        hits.push({ at, gram: entry - first });
      }
    }
    hits.sort((left, right) => left.at - right.at);
    const { share, from, to } = richestStretch(hits, this.#shares.subarray(first, end), STRETCH * gramCount);
    const [opening, closing] = densestRun(hits.slice(from, to));
    const span = { start: grams.starts[opening.at] ?? 0, end: grams.ends[closing.at] ?? 0 };
    const lengthOf = (unmatched: number): number => Math.round((itemText.length * unmatched) / (end - first));
    const aligned = {
      start: Math.max(0, span.start - lengthOf(opening.gram)),
      end: span.end + lengthOf(end - first - 1 - closing.gram),
    };
    const runsOn = brief && /^ ?[\p{L}\p{N}]/u.test(text.slice(span.end, span.end + 2));
    return { item, share: Math.min(share, 1), quoted: share >= quotedShare && !runsOn, ...span, aligned };
  }
}

interface Hit {
  at: number;
  gram: number;
}

/** The hits, no more than `length` apart, whose distinct n-grams add up to most. */
function richestStretch(
  hits: Hit[],
  shares: Float32Array,
  length: number,
): { share: number; from: number; to: number } {
  const counts = new Int32Array(shares.length);
  let best = { share: 0, from: 0, to: 0 };
  let share = 0;
  let from = 0;
  const count = ({ gram }: Hit, step: 1 | -1): void => {
    const before = counts[gram] ?? 0;
    counts[gram] = before + step;
    if (before === 0 || before + step === 0) share += step * (shares[gram] ?? 0);
  };
  hits.forEach((hit, index) => {
    count(hit, 1);
    while (itemAt(hits, from).at < hit.at - length) count(itemAt(hits, from++), -1);
    if (share > best.share + 1e-6) best = { share, from, to: index + 1 };
  });
  return best;
}

/** Trims stray hits from the ends: each hit scores, and each letter passed costs a little. */
function densestRun(hits: Hit[]): [Hit, Hit] {
  let best = { score: 0, first: itemAt(hits, 0), last: itemAt(hits, 0) };
  let run = best;
  for (const hit of hits) {
    const carried = run.score - 0.2 * (hit.at - run.last.at);
    run = carried > 0 ? { score: carried + 1.2, first: run.first, last: hit } : { score: 1, first: hit, last: hit };
    if (run.score > best.score) best = run;
  }
  return [best.first, best.last];
}
