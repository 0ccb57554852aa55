import { setImmediate } from "node:timers/promises";
import { itemAt } from "../base/item-at.js";

/**
 * Joins the texts of many callers into batches of about `maxCharacters`, one batch at a time. A text that is already
 * waiting is not added again.
 */
export function coalesce<Result>(
  maxCharacters: number,
  work: (texts: string[]) => Promise<Result[]>,
): (text: string) => Promise<Result> {
  const waiting = new Map<string, Promise<Result>>();
  let open: { texts: string[]; characters: number; results: Promise<Result[]> } | undefined;
  let previous: Promise<unknown> = Promise.resolve();

  function openBatch(): NonNullable<typeof open> {
    const texts: string[] = [];
    const results = previous.then(async () => {
      await setImmediate();
      if (open?.texts === texts) open = undefined;
      return work(texts);
    });
    // A failure is passed on, so that a queue of batches does not wait out one outage after another.
    previous = results;
    const reset = (): void => {
      for (const text of texts) waiting.delete(text);
      if (open?.texts === texts) open = undefined;
      if (previous === results) previous = Promise.resolve();
    };
    results.then(reset, reset);
    return { texts, characters: 0, results };
  }

  return (text) => {
    let result = waiting.get(text);
    if (!result) {
      if (!open || open.characters >= maxCharacters) open = openBatch();
      const index = open.texts.push(text) - 1;
      open.characters += text.length;
      result = open.results.then((results) => itemAt(results, index));
      waiting.set(text, result);
    }
    return result;
  };
}
