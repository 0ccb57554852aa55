import { itemAt } from "../base/item-at.js";
import type { Span } from "../record/finding.js";
import { normalise, splitsWord } from "./normalise.js";
import { compilePattern, type Finder, type FindOptions, literalPattern, outermost, search } from "./patterns.js";
import { buildScreen, type Leads, type Screen, type Screened } from "./screen.js";
import { foundAsShown, shownText } from "./shown-text.js";

interface Entry extends Screened {
  foldCase: boolean;
}

const NOTHING: readonly Span[] = [];

function occurrences(text: string, lead: Span, { phrase, wholeWords, foldCase }: Entry): Span[] {
  const plain = normalise(text.slice(lead.start, lead.end), { foldCase });
  const spans: Span[] = [];
  for (let from = plain.text.indexOf(phrase); from >= 0; from = plain.text.indexOf(phrase, from + 1)) {
    const to = from + phrase.length;
    // What touches the edge of the lead cannot be judged here, and has a lead of its own.
    if ((from === 0 && lead.start > 0) || (to === plain.text.length && lead.end < text.length)) continue;
    if (wholeWords && (splitsWord(plain.text, from) || splitsWord(plain.text, to))) continue;
    const { start, end } = plain.original({ start: from, end: to });
    spans.push({ start: lead.start + start, end: lead.start + end });
  }
  return spans;
}

/** Makes finders that share one pass over each text, so fifty rules of one phrase cost what one rule of fifty does. */
export class PhraseBook {
  private readonly entries: Entry[] = [];
  private screen: Screen | undefined;
  private hasLiterals = false;
  private lastText: string | undefined;
  private lastLeads: Leads = [];
  /** In the last text as it is shown, if it has markup. */
  private lastShownLeads: Leads | undefined;

  finder(phrases: readonly string[], options: FindOptions = {}): (text: string) => readonly Span[] {
    const { wholeWords = true, caseSensitive = false, enough = Infinity } = options;
    const foldCase = !caseSensitive;
    const first = this.entries.length;
    const literals: RegExp[] = [];
    const marks = (text: string): string => text.replace(/[^*_~`]/g, "");
    for (const written of phrases) {
      const phrase = normalise(written, { foldCase }).text.trim();
      if (phrase && marks(phrase) === marks(written)) this.entries.push({ phrase, wholeWords, foldCase });
      // A phrase such as "*sighs*" is about the very marks that normalising drops.
      else literals.push(compilePattern(literalPattern(written.trim()), options));
    }
    const end = this.entries.length;
    this.hasLiterals ||= literals.length > 0;
    this.screen = this.lastText = undefined;
    const spansIn = (text: string, leads: Leads): Span[] => {
      let spans: Span[] = [];
      let horizon = Infinity;
      for (let at = 0; at < leads.length; at += 3) {
        const index = leads[at] ?? 0;
        const lead = { start: leads[at + 1] ?? 0, end: leads[at + 2] ?? 0 };
        if (index < first || index >= end || lead.start > horizon) continue;
        for (const span of occurrences(text, lead, itemAt(this.entries, index))) spans.push(span);
        // Leads come out of order, so the earliest spans are known only by sorting.
        if (spans.length < 2 * enough) continue;
        spans = outermost(spans).slice(0, enough);
        horizon = spans[enough - 1]?.start ?? horizon;
      }
      for (const literal of literals) for (const span of search(text, literal, options)) spans.push(span);
      return spans;
    };
    return (text) => {
      if (!this.hasLeads(text) && literals.length === 0) return NOTHING;
      // A phrase may be in a link's target or a tag, so the text as written is searched too.
      const shown = foundAsShown(text, (one) => spansIn(one, this.lastShownLeads ?? []));
      return outermost(spansIn(text, this.lastLeads).concat(shown));
    };
  }

  /** False if none of this book's finders would find anything. */
  readonly mayFind = (text: string): boolean => this.hasLiterals || this.hasLeads(text);

  private hasLeads(text: string): boolean {
    if (this.lastText !== text) {
      this.screen ??= buildScreen(this.entries);
      this.lastLeads = this.screen(text);
      const shown = shownText(text);
      this.lastShownLeads = shown && this.screen(shown.text);
      this.lastText = text;
    }
    return this.lastLeads.length > 0 || Boolean(this.lastShownLeads?.length);
  }
}

/** Finds phrases whatever their case, quotes, Unicode form, line breaks, invisible characters or markup. */
export function phraseFinder(phrases: readonly string[], options?: FindOptions): Finder {
  const find = new PhraseBook().finder(phrases, options);
  return (text) => [...find(text)];
}
