import { scriptFor } from "../../test/support/script.js";

/** Now and then a task sets its own length, holds the hidden word, or has two words for a keyword. */
export function reply(messages: readonly { content: string }[]): string {
  const { read, words, chance } = scriptFor(messages);
  const items = Array.from({ length: Number(read(/^Write (\d+)\.$/m)) }, () => ({
    request: `Describe the ${words(14)}${chance(0.1) ? " in two sentences" : ""}${chance(0.1) ? " with Silverware" : ""}.`,
    keyword: words(chance(0.1) ? 2 : 1),
    related: words(12),
  }));
  return JSON.stringify({ items });
}
