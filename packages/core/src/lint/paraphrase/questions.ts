import { QUESTION_HINTS, QUESTION_WORDS } from "./english.js";
import type { Term } from "./terms.js";

const HELPING_VERB = /^(?:is|are|was|were|do|does|did|can|should|will|to)$/;

const kindsIn = (terms: readonly Term[], words: typeof QUESTION_WORDS): number[] =>
  terms.flatMap(({ stem }) => words.get(stem)?.map(({ side }) => side) ?? []);

/** A noun such as "year" makes a question only after "what", and "when" in mid-text only before a helping verb. */
function askedIn(terms: readonly Term[]): number[] {
  const asks = ({ kind, word }: Term, at: number): boolean => {
    if (kind !== "grammar")
      return terms.slice(Math.max(0, at - 3), at).some((term) => /^wh(?:at|ich)$/.test(term.word));
    return at === 0 || word === "how" || word === "why" || HELPING_VERB.test(terms[at + 1]?.word ?? "");
  };
  return kindsIn(terms.filter(asks), QUESTION_WORDS);
}

/** Whether the first text asks why, when, where, who, how or how much, and nothing in the second does. */
export function asksMore(terms: readonly Term[], others: readonly Term[]): boolean {
  const asked = askedIn(terms);
  const answered = [...kindsIn(others, QUESTION_WORDS), ...kindsIn(others, QUESTION_HINTS)];
  return asked.length > 0 && !asked.some((kind) => answered.includes(kind));
}
