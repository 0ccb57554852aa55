import { entryOf } from "../../base/tally.js";
import { type EvalItem, subjectWords } from "./eval-items.js";

/** Of the subject words of the passage or the item, whichever has more. */
const MIN_SHARE = 0.25;

/** Tells which passages are about the same things as some item, and so could be its paraphrase. */
export class Subjects {
  readonly #byWord = new Map<string, number[]>();
  readonly #sizes: number[];

  constructor(items: readonly EvalItem[]) {
    this.#sizes = items.map(({ text }, index) => {
      const words = subjectWords(text);
      for (const word of words) entryOf(this.#byWord, word, () => []).push(index);
      return words.size;
    });
  }

  areShared(passage: string): boolean {
    const words = subjectWords(passage);
    const shared = new Map<number, number>();
    for (const word of words) {
      for (const item of this.#byWord.get(word) ?? []) {
        const count = (shared.get(item) ?? 0) + 1;
        if (count >= MIN_SHARE * Math.max(words.size, this.#sizes[item] ?? 0)) return true;
        shared.set(item, count);
      }
    }
    return false;
  }
}
