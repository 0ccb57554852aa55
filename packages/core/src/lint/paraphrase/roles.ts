import { entryOf } from "../../base/tally.js";
import { DETERMINERS, SYMMETRIC } from "./english.js";
import { isContent, type Term } from "./terms.js";

/** Words that stand between two things, as "to" does in "Celsius to Fahrenheit". Each side lists its nearest first. */
interface Link {
  between: string[];
  left: string[];
  right: string[];
}

/** The longest name of a thing, in words. */
const REACH = 3;

/** How many things apart two may stand. */
const SPAN = 5;

const PEOPLE = new Map(
  Object.entries({ i: "i", me: "i", we: "we", us: "we", you: "you", he: "he", him: "he", she: "she", her: "she" }),
);
const SAME_GLUE = new Map(Object.entries({ into: "to", onto: "to" }));
const AUXILIARY = /^(?:is|are|was|were|be|been|being|has|have|had)$/;

function linksOf(all: readonly Term[]): Link[] {
  const terms = all.filter(({ word, kind }) => kind === "name" || !DETERMINERS.has(word));
  const stems = terms.map(({ word, stem }) => PEOPLE.get(word) ?? SAME_GLUE.get(word) ?? stem);
  const things = terms.flatMap((term, at) => (isContent(term) || PEOPLE.has(term.word) ? [at] : []));
  const named = (places: number[]): string[] => places.flatMap((at) => stems[at] ?? []);
  return things.flatMap((start, index) =>
    things.slice(index + 1, index + 1 + SPAN).flatMap((end, skipped) => {
      const between = stems.slice(start + 1, end);
      if (between.length === 0) return [];
      const left = named(things.slice(Math.max(0, index + 1 - REACH), index + 1)).reverse();
      return [{ between, left, right: named(things.slice(index + 1 + skipped).slice(0, REACH)) }];
    }),
  );
}

const meets = ([nearest = ""]: string[], side: string[]): boolean => side.includes(nearest);
const isCrossed = (one: Link, other: Link): boolean => meets(one.left, other.right) && meets(one.right, other.left);
const isParallel = (one: Link, other: Link): boolean => one.left[0] === other.left[0] && meets(one.right, other.right);

/** "Was chased by" points the other way than "chased". */
function directionOf({ between }: Link): { key: string; isReversed: boolean } {
  const core = between.filter((stem) => !AUXILIARY.test(stem));
  const isReversed = core.length > 1 && core.at(-1) === "by";
  return { key: (isReversed ? core.slice(0, -1) : core).join(" "), isReversed };
}

/** Whether one text goes from something that the other goes to. */
function turnsBack(first: readonly Term[], second: readonly Term[]): boolean {
  const after = (all: readonly Term[], marker: string): string[] => {
    const terms = all.filter(({ word }) => !DETERMINERS.has(word));
    const follows = (at: number): boolean =>
      (SAME_GLUE.get(terms[at - 1]?.word ?? "") ?? terms[at - 1]?.word) === marker;
    return terms.filter((term, at) => isContent(term) && follows(at)).map(({ stem }) => stem);
  };
  const [sources, targets] = [after(second, "from"), after(second, "to")];
  return after(first, "from").some((stem) => targets.includes(stem) && !sources.includes(stem));
}

/** "Who kills Hamlet", and "who does Hamlet kill". */
function asksForTheOther(first: readonly Term[], second: readonly Term[]): boolean {
  const afterWho = (terms: readonly Term[]): Term | undefined =>
    terms.find((_, at) => /^whom?$/.test(terms[at - 1]?.word ?? ""));
  const verb = afterWho(first);
  if (verb?.kind !== "subject" || !/^(?:do|does|did)$/.test(afterWho(second)?.word ?? "")) return false;
  return second.some(({ stem }) => stem === verb.stem);
}

/** Whether two things have changed places around the same words. */
export function swapsRoles(first: readonly Term[], second: readonly Term[]): boolean {
  if ([turnsBack, asksForTheOther].some((test) => test(first, second) || test(second, first))) return true;
  const byKey = new Map<string, (Link & { isReversed: boolean })[]>();
  for (const link of linksOf(second)) {
    const { key, isReversed } = directionOf(link);
    entryOf(byKey, key, () => []).push({ ...link, isReversed });
  }
  return linksOf(first).some((link) => {
    const { key, isReversed } = directionOf(link);
    const stems = key.split(" ");
    if (key === "" || (stems.length <= 2 && stems.some((stem) => SYMMETRIC.has(stem)))) return false;
    const rivals = byKey.get(key) ?? [];
    const agrees = (rival: Link, isSameWay: boolean): boolean =>
      isSameWay ? isParallel(link, rival) : isCrossed(link, rival) && isCrossed(rival, link);
    return (
      rivals.some((rival) => agrees(rival, rival.isReversed !== isReversed)) &&
      !rivals.some((rival) => agrees(rival, rival.isReversed === isReversed))
    );
  });
}
