import { itemAt } from "../../base/item-at.js";
import type { Span } from "../../record/finding.js";
import { Containment, type SharedWording } from "./containment.js";
import type { EvalItem } from "./eval-items.js";
import { profileOf } from "./grams.js";
import { Subjects } from "./subjects.js";
import { passagesOf, runsAround, SLACK, sentencesOf, squeezed, trimmed } from "./windows.js";

/** Shorter passages, in Latin letters, are list numbers and greetings. */
const MIN_PASSAGE_SIZE = 12;

export interface Window extends Span {
  text: string;
  whole: boolean;
  nonLatin: boolean;
}

/** The half of the search that needs no model: it finds quotations, and chooses the windows to embed. */
export class WordingSearch {
  readonly #items: readonly EvalItem[];
  readonly #containment: Containment;
  #subjects: Subjects | undefined;
  readonly #bySpelling = new Map<string | undefined, number>();

  constructor(items: readonly EvalItem[]) {
    this.#items = items;
    this.#containment = new Containment(items);
    for (const [index, { spelling }] of items.entries()) {
      if (spelling && !this.#bySpelling.has(spelling)) this.#bySpelling.set(spelling, index);
    }
  }

  /** Without `everyPassage`, a passage becomes a window only where it shares wording or its subject with an item. */
  read(text: string, everyPassage: boolean): { lead: SharedWording | undefined; windows: Window[] } {
    const leads = this.#containment.leads(text);
    const sentences = sentencesOf(text);
    const all = trimmed(text, { start: 0, end: text.length });
    const spans = [
      all,
      ...leads.flatMap(({ aligned, item, quoted }) => {
        const {
          brief,
          text: { length },
        } = itemAt(this.#items, item);
        const runs = runsAround(aligned, sentences, length);
        // Cutting across sentences finds an item in unpunctuated text. In a short text it would only pick out a phrase.
        return text.length > SLACK * length && (quoted || !brief) ? [trimmed(text, aligned), ...runs] : runs;
      }),
      ...passagesOf(text, sentences).filter(
        ({ start, end }) => everyPassage || this.#isNearAnItem(text.slice(start, end)),
      ),
    ];
    let lead: SharedWording | undefined = leads[0];
    const windows = new Map<string, Window>();
    for (const { start, end } of spans) {
      const words = squeezed(text.slice(start, end));
      if (!words || windows.has(words)) continue;
      const whole = start === all.start && end === all.end;
      const { size, nonLatin, spelling } = profileOf(words);
      const item = this.#bySpelling.get(spelling);
      if (item !== undefined && !lead?.quoted && (whole || !this.#items[item]?.commonplace)) {
        lead = { item, share: 1, quoted: true, start, end };
      }
      if (whole || size >= MIN_PASSAGE_SIZE) windows.set(words, { start, end, text: words, whole, nonLatin });
    }
    return { lead, windows: [...windows.values()] };
  }

  #isNearAnItem(passage: string): boolean {
    this.#subjects ??= new Subjects(this.#items);
    return this.#subjects.areShared(passage);
  }
}
