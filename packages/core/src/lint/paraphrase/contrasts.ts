import { DENIALS, DETERMINERS, DOUBTS, NEGATIONS, OPPOSED_PREFIXES, OPPOSITES } from "./english.js";
import { asksMore } from "./questions.js";
import { swapsRoles } from "./roles.js";
import { stemOf } from "./stem.js";
import { isContent, type Term, unshared } from "./terms.js";

/** One text of a pair. `own` is what the other lacks. */
interface Side {
  terms: readonly Term[];
  own: readonly Term[];
}

type Test = (one: Side, other: Side) => boolean;

const LIGHT_EDIT_WORDS = 10;

const eachWay =
  (test: Test): Test =>
  (one, other) =>
    test(one, other) && test(other, one);

const eitherWay =
  (test: Test): Test =>
  (one, other) =>
    test(one, other) || test(other, one);

const hasOwnNumber: Test = ({ own }) => own.some(({ kind }) => kind === "number");

const initialsOf = (terms: readonly Term[]): string =>
  terms.flatMap(({ word, kind }) => (kind === "grammar" ? [] : word.charAt(0))).join("");

/** Australia and Australian are one name, and so are UK and United Kingdom. */
function isSameName({ word, stem }: Term, other: Side): boolean {
  if (word.length > 1 && word.length <= 4 && initialsOf(other.own).includes(word)) return true;
  const root = (name: string): string => name.replace(/(?:i?an?|ish|ese?|y|e|o|and|ch|c)$/, "").replace("fren", "fran");
  return word.length > 3 && other.own.some((term) => root(term.stem) === root(stem) || term.stem === root(stem));
}

const hasOwnName: Test = ({ own }, other) => own.some((term) => term.kind === "name" && !isSameName(term, other));

function areOpposedByPrefix(word: string, other: string): boolean {
  return OPPOSED_PREFIXES.some(
    ([own, opposed]) =>
      word.startsWith(own) &&
      other.startsWith(opposed) &&
      word.length - own.length >= 3 &&
      stemOf(word.slice(own.length)) === stemOf(other.slice(opposed.length)),
  );
}

/** "On" and "off" are opposites only beside the same word, and so are any two where much else differs. */
function areInOnePlace(term: Term, one: Side, rival: Term, other: Side): boolean {
  const isLightEdit = [...one.own, ...other.own].filter(isContent).length <= LIGHT_EDIT_WORDS;
  if (isLightEdit && term.kind !== "grammar" && rival.kind !== "grammar") return true;
  const around = ({ terms }: Side, at: Term): (string | undefined)[] =>
    [-1, 1].map((step) => terms[terms.indexOf(at) + step]?.stem);
  const [[before, after], [rivalBefore, rivalAfter]] = [around(one, term), around(other, rival)];
  return before === rivalBefore || (after !== undefined && after === rivalAfter && !DETERMINERS.has(after));
}

/** The first word of substance after each negation. */
function negatedIn({ terms }: Side): string[] {
  const next = (at: number): string => terms.slice(at + 1).find(({ kind }) => kind !== "grammar")?.stem ?? "";
  return terms.flatMap(({ word }, at) => (NEGATIONS.has(word) ? [next(at)] : [])).filter((stem) => !DOUBTS.has(stem));
}

const negations = (side: Side): number => negatedIn(side).length;

const hasOpposite: Test = (one, other) => {
  const takes = ({ terms }: Side, choice: number, side: number): boolean =>
    terms.some(({ stem }) => OPPOSITES.get(stem)?.some((its) => its.choice === choice && its.side === side));
  const areOpposed = (term: Term, rival: Term): boolean =>
    (OPPOSITES.get(term.stem) ?? []).some(({ choice, side }) =>
      OPPOSITES.get(rival.stem)?.some(
        (its) =>
          its.choice === choice && its.side !== side && !(takes(other, choice, side) && takes(one, choice, its.side)),
      ),
    );
  return one.own.some((term) =>
    other.own.some(
      (rival) =>
        (areOpposed(term, rival) && areInOnePlace(term, one, rival, other)) ||
        // "Not safe" says what "unsafe" does.
        (areOpposedByPrefix(term.word, rival.word) && negations(one) === negations(other)),
    ),
  );
};

const isDenial = ({ word, stem }: Term): boolean => DENIALS.has(stem) || /^(?:un(?!der|i|til)|dis)...|less$/.test(word);
const denials = (side: Side): number => negations(side) + side.own.filter(isDenial).length;

/** A heavy rewording may hold a "not" in passing, so it counts only on a word that both have, or where little else differs. */
const negates: Test = (one, other) => {
  if (denials(one) <= denials(other)) return false;
  if ([...one.own, ...other.own].filter((term) => isContent(term) && !isDenial(term)).length <= 1) return true;
  const negated = negatedIn(other);
  return negatedIn(one).some((stem) => !negated.includes(stem) && other.terms.some((term) => term.stem === stem));
};

const CONTRASTS: Test[] = [
  eachWay(hasOwnNumber),
  eachWay(hasOwnName),
  eachWay((one, other) => asksMore(one.terms, other.terms)),
  eitherWay(negates),
  eitherWay(hasOpposite),
  (one, other) => swapsRoles(one.terms, other.terms),
];

/** Whether two texts differ in a way that changes their meaning, and that an embedder hardly sees. */
export function areInContrast(first: readonly Term[], second: readonly Term[]): boolean {
  const one = { terms: first, own: unshared(first, second) };
  const other = { terms: second, own: unshared(second, first) };
  return CONTRASTS.some((test) => test(one, other));
}
