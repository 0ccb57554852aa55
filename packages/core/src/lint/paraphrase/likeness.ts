import { sum } from "../../base/apportion.js";
import { type CompactVector, cosine } from "../../embed/compact-vector.js";
import { isContent, type Term, unshared } from "./terms.js";

export interface Reading {
  terms: readonly Term[];
  vector: CompactVector;
}

/** The vector of each word that is not grammar, embedded by itself. */
export type Lexicon = ReadonlyMap<string, CompactVector>;

/** Bounds the work on a long text. */
const MAX_OWN_WORDS = 40;

/** Two words that are this close can stand for each other. */
const SYNONYM = 0.7;

/** A logistic regression. docs/similarity.md names the pairs that it was fitted to. */
const WEIGHTS = { bias: 2.72, cosine: 4.73, pull: -9.37, editDistance: -13.78, unmatched: -11.01 };

/** Texts from one template embed alike whatever fills it, so there the filling must be synonyms on the whole. */
const TEMPLATE = { copiedShare: 0.6, meanShortfall: 0.2 };

/** A word of substance that only one text has. */
interface OwnWord {
  /** How much nearer it is to its own text than to the other. */
  pull: number;
  /** How far it is from having a synonym among the words that only the other has. */
  shortfall: number;
}

function ownWords(one: Reading, other: Reading, lexicon: Lexicon): OwnWord[] {
  const vectorsOf = (terms: Term[]): CompactVector[] =>
    terms.slice(0, MAX_OWN_WORDS).flatMap(({ word }) => lexicon.get(word) ?? []);
  const rivals = vectorsOf(unshared(other.terms, one.terms).filter(({ kind }) => kind !== "grammar"));
  return vectorsOf(unshared(one.terms, other.terms).filter(isContent)).map((word) => ({
    pull: Math.max(0, cosine(word, one.vector) - cosine(word, other.vector)),
    shortfall: Math.max(0, SYNONYM - Math.max(0, ...rivals.map((rival) => cosine(word, rival)))),
  }));
}

/** The share of a text's neighbouring words that are neighbours in the other too. */
function copiedShare(terms: readonly Term[], others: readonly Term[]): number {
  const pairsOf = (some: readonly Term[]): string[] => some.map(({ stem }, at) => `${some[at - 1]?.stem} ${stem}`);
  const known = new Set(pairsOf(others));
  return pairsOf(terms).filter((pair) => known.has(pair)).length / Math.max(1, terms.length);
}

/**
 * From 0 to 1, how likely two texts are to say the same. A cosine alone will not do: 0.8 is high for texts that share
 * no wording, and low for texts that differ in one word.
 */
export function likenessOf(one: Reading, other: Reading, lexicon: Lexicon): number {
  const own = [...ownWords(one, other, lexicon), ...ownWords(other, one, lexicon)];
  const shortfall = sum(own.map((word) => word.shortfall)) / Math.max(1, own.length);
  const copied = [copiedShare(one.terms, other.terms), copiedShare(other.terms, one.terms)];
  if (Math.min(...copied) >= TEMPLATE.copiedShare && shortfall > TEMPLATE.meanShortfall) return 0;
  const contentIn = (...lists: Term[][]): number => lists.flat().filter(isContent).length;
  const ownShare =
    contentIn(unshared(one.terms, other.terms), unshared(other.terms, one.terms)) /
    Math.max(1, contentIn(unshared(one.terms, []), unshared(other.terms, [])));
  const similarity = Math.min(1, cosine(one.vector, other.vector));
  const logOdds =
    WEIGHTS.bias +
    WEIGHTS.cosine * similarity +
    WEIGHTS.pull * Math.hypot(...own.map(({ pull }) => pull)) +
    WEIGHTS.editDistance * Math.max(...copied) * Math.sqrt(1 - similarity) +
    WEIGHTS.unmatched * ownShare * shortfall;
  return 1 / (1 + Math.exp(-logOdds));
}
