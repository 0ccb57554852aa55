import { repeatsIn, statementsOf } from "./wording.js";

const BOILERPLATE = { rows: 5, share: 0.1 };

/** Drops the sentences that many texts have word for word, unless a text has no others. A template is no topic. */
export function withoutBoilerplate(texts: readonly string[]): string[] {
  const sentences = texts.map(statementsOf);
  const least = Math.max(BOILERPLATE.rows, BOILERPLATE.share * texts.length);
  const repeats = repeatsIn(sentences.flatMap((own) => [...new Set(own)]));
  const common = new Set(repeats.flatMap(({ text, rows }) => (rows >= least ? [text] : [])));
  return sentences.map((own) => own.filter((sentence) => !common.has(sentence)).join(" ") || own.join(" "));
}
