import { sum } from "../../base/tally.js";
import { dot } from "../../embed/search.js";
import type { GistToken } from "../similarity/gists.js";
import { areInContrast } from "./contrasts.js";
import { GRAMMAR } from "./english.js";
import { MAX_OWN_WORDS, sharedWording } from "./likeness.js";
import { termsOf } from "./terms.js";

interface TokenText {
  text: string;
  tokens: readonly GistToken[];
}

/** Two tokens that are this close can stand for each other. */
const SYNONYM = 0.35;

/**
 * A logistic regression, of pairs that the full search flags against the neighbours of 200,000 other prompts. With
 * this bias, the model reads about a seventh of the rows.
 */
const WEIGHTS = { bias: 4.25, unmatched: -3.87, matched: 15.65, newWords: -8.27, refilled: -2.84 };

/** A token that only one text has. `match` is how well, from 0 to 1, one that only the other has can stand for it. */
interface OwnToken {
  token: GistToken;
  match: number;
}

function ownTokens(tokens: readonly GistToken[], others: readonly GistToken[]): OwnToken[] {
  return tokens
    .filter(({ stem, text }) => !others.some((other) => other.stem === stem) && !GRAMMAR.has(text))
    .map((token) => ({ token, match: 0 }));
}

function matchUp(own: readonly OwnToken[], rivals: readonly OwnToken[]): void {
  for (const one of own.slice(0, MAX_OWN_WORDS)) {
    for (const rival of rivals.slice(0, MAX_OWN_WORDS)) {
      const match = Math.min(1, dot(one.token.vector, rival.token.vector) / SYNONYM);
      one.match = Math.max(one.match, match);
      rival.match = Math.max(rival.match, match);
    }
  }
}

/** `matched` and `unmatched` are shares of the text's weight. The others count its subject words and tokens. */
function tally(
  tokens: readonly GistToken[],
  own: readonly OwnToken[],
): Record<"matched" | "unmatched" | "words" | "ownWords" | "ownTokens" | "shortfall", number> {
  const subjects = own.filter(({ token }) => token.isSubject);
  const beginsWord = ({ isSubject, text }: GistToken): boolean => isSubject && !text.startsWith("##");
  const total = sum(tokens.map(({ weight }) => weight));
  return {
    matched: sum(subjects.map(({ token, match }) => token.weight * match)) / total,
    unmatched: sum(subjects.map(({ token, match }) => token.weight * (1 - match))) / total,
    words: tokens.filter(beginsWord).length,
    ownWords: subjects.filter(({ token }) => beginsWord(token)).length,
    ownTokens: subjects.length,
    shortfall: sum(subjects.map(({ match }) => 1 - match)),
  };
}

/** Whether two texts are likely enough to be paraphrases that the model should read them. The cheapest test is first. */
export function resemble(one: TokenText, other: TokenText): boolean {
  const [own, rivals] = [ownTokens(one.tokens, other.tokens), ownTokens(other.tokens, one.tokens)];
  matchUp(own, rivals);
  const [left, right] = [tally(one.tokens, own), tally(other.tokens, rivals)];
  const logOdds =
    WEIGHTS.bias +
    WEIGHTS.unmatched * (left.unmatched + right.unmatched) +
    WEIGHTS.matched * Math.min(left.matched, right.matched) +
    (WEIGHTS.newWords * (left.ownWords + right.ownWords)) / Math.max(1, left.words + right.words);
  if (logOdds < 0) return false;
  const [terms, others] = [termsOf(one.text), termsOf(other.text)];
  const { isTemplate, changesFacts } = sharedWording(terms, others);
  const shortfall = (left.shortfall + right.shortfall) / Math.max(1, left.ownTokens + right.ownTokens);
  if (isTemplate && (changesFacts || logOdds + WEIGHTS.refilled * shortfall < 0)) return false;
  return !areInContrast(terms, others);
}
