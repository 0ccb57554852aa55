import { sum } from "../../base/tally.js";
import { type CompactVector, cosine } from "../../embed/compact-vector.js";
import { areInContrast } from "./contrasts.js";
import { asksMore } from "./questions.js";
import { isContent, type Term, unshared } from "./terms.js";

export interface Reading {
  terms: readonly Term[];
  vector: CompactVector;
}

/** The vector of each word that is not grammar, embedded by itself. */
type Lexicon = ReadonlyMap<string, CompactVector>;

/** No pair below this is a paraphrase, whatever its words. */
export const MIN_COSINE = 0.63;

/** Bounds the work on a long text. */
export const MAX_OWN_WORDS = 40;

/** Two words that are this close can stand for each other. */
const SYNONYM = 0.7;

/** A logistic regression. docs/benchmarks.md names the pairs that it was fitted to. */
const WEIGHTS = {
  bias: -1.65,
  cosine: 9.41,
  pull: -13.01,
  editDistance: -18.07,
  unmatched: -18.71,
  newWords: 5.61,
  newQuestion: -1.03,
};

/** Texts from one template embed alike whatever fills it, so there the filling must be synonyms on the whole. */
const TEMPLATE = { copiedShare: 0.6, meanShortfall: 0.2, cosineWithShortfall: 0.92 };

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

interface Wording {
  /** The larger of the two texts' copied shares. */
  copied: number;
  isTemplate: boolean;
  changed: Term[];
  asksAnew: boolean;
  /** Whether a question, a name or a number differs. In one template, that settles it. */
  changesFacts: boolean;
}

export function sharedWording(terms: readonly Term[], others: readonly Term[]): Wording {
  const shares = [copiedShare(terms, others), copiedShare(others, terms)];
  const changed = [...unshared(terms, others), ...unshared(others, terms)];
  const asksAnew = asksMore(terms, others) || asksMore(others, terms);
  return {
    copied: Math.max(...shares),
    isTemplate: Math.min(...shares) >= TEMPLATE.copiedShare,
    changed,
    asksAnew,
    changesFacts: asksAnew || changed.some(({ kind }) => kind === "name" || kind === "number"),
  };
}

/**
 * From 0 to 1, how likely two texts are to say the same. A cosine alone will not do: 0.8 is high for texts that share
 * no wording, and low for texts that differ in one word.
 */
function likenessOf(one: Reading, other: Reading, lexicon: Lexicon): number {
  const own = [...ownWords(one, other, lexicon), ...ownWords(other, one, lexicon)];
  const shortfall = sum(own.map((word) => word.shortfall)) / Math.max(1, own.length);
  const { copied, isTemplate, changed, asksAnew, changesFacts } = sharedWording(one.terms, other.terms);
  const similarity = Math.min(1, cosine(one.vector, other.vector));
  const mayFallShort = similarity < TEMPLATE.cosineWithShortfall ? 0 : TEMPLATE.meanShortfall;
  if (isTemplate && (changesFacts || shortfall > mayFallShort)) return 0;
  const all = [...unshared(one.terms, []), ...unshared(other.terms, [])];
  const ownShare = changed.filter(isContent).length / Math.max(1, all.filter(isContent).length);
  // Where the wording is copied, the few words that differ must have caused all of the distance.
  const edited = own.length > 0 ? copied : 0;
  const logOdds =
    WEIGHTS.bias +
    WEIGHTS.cosine * similarity +
    WEIGHTS.pull * Math.hypot(...own.map(({ pull }) => pull)) +
    WEIGHTS.editDistance * edited * Math.sqrt(1 - similarity) +
    (WEIGHTS.newWords + WEIGHTS.unmatched * shortfall) * ownShare +
    WEIGHTS.newQuestion * Number(asksAnew);
  return 1 / (1 + Math.exp(-logOdds));
}

/** The score of two texts that say the same, and nothing for any others. */
export function paraphraseScore(one: Reading, other: Reading, lexicon: Lexicon, threshold: number): number | undefined {
  if (cosine(one.vector, other.vector) < MIN_COSINE) return undefined;
  const score = likenessOf(one, other, lexicon);
  return score >= threshold && !areInContrast(one.terms, other.terms) ? score : undefined;
}
