import { type Hit, normalise, outside, patternFinder } from "agar/kit";
import { COLOUR_NOUN, FAMILIES, FIXED_PHRASES, FRUIT, SHADING } from "./colour-words.js";

export interface Mention extends Hit {
  word: string;
  family: string;
  /** It is named as something to avoid. */
  refused: boolean;
}

const CONTEXT_CHARS = 40;

const entries = Object.entries(FAMILIES).flatMap(([family, { plain, borrowed }]) =>
  [...plain, ...borrowed].map((word) => [word, { family, plain: plain.includes(word) }] as const),
);
const WORDS = new Map(entries);
const ANY = `(?:${[...WORDS.keys()].sort((a, b) => b.length - a.length).join("|")})`;
const PLAIN = `(?:${entries.flatMap(([word, { plain }]) => (plain && word !== "orange" ? word : [])).join("|")})`;
const JOIN = "(?:(?:,? (?:and|or|with|to) |, | ?[/&-] ?)(?:a )?(?:\\w+ )??| )";

const CANDIDATE = new RegExp(`(?<![\\p{L}\\p{N}_])(${ANY})(s?)(?![\\p{L}\\p{N}_])|#[0-9a-f]{6}\\b`, "giu");
const findFixedPhrases = patternFinder(FIXED_PHRASES);

const test = (source: string): ((text: string) => boolean) => RegExp.prototype.test.bind(new RegExp(source, "i"));
const shadedBefore = test(`\\b${SHADING} (?:(?:it|them|an?|the \\w+) )?$`);
const colourAfter = test(`^[ -]${COLOUR_NOUN}\\b`);
const listedAfterColour = test(`\\b${PLAIN}s?${JOIN}$`);
const listedBeforeColour = test(`^${JOIN}${PLAIN}s?\\b`);
const chosenBefore = test("(?:^|\\b(?:go (?:for|with)|opt for|choose|pick|make (?:it|them)) )$");
const endsClause = test("^(?:$|[.!:;])");
const isShadeOfOrange = test("^[ -]orange\\b");
const nearFruit = test(`\\b${FRUIT}\\b`);
const countedBefore = test("\\b(?:an|one|each|per|\\d+|(?:large|small|fresh|ripe|juicy|whole|sliced)) $");
const endsPhrase = test("^(?:$|[.,;:!?)]| (?:is|has|was|and|or|in|into|for|from|on|a|at|every|contains)\\b)");
const refusedBefore = test(
  "\\b(?:avoid(?:ing)?|not|never|no|skip|except|without|instead of|rather than|other than|anything but|besides|apart from|rul(?:ed?|ing) out|clear of|away from|(?:don't|wouldn't) \\w+) (?:(?:an?|the|using|bright|anything) )*$",
);
const refusedAfter = test("^(?:'s| is| being) (?:out|off the table|ruled out|taken|not an option)\\b");

/** The family of a #rrggbb code, by its hue. */
function familyOfCode(code: string): string {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(code.slice(at, at + 2), 16));
  const high = Math.max(red, green, blue);
  if (high - Math.min(red, green, blue) < 32) return high < 48 ? "black" : high > 224 ? "white" : "grey";
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  const upTo = { red: 12, orange: 45, yellow: 70, green: 165, blue: 255, purple: 295, pink: 345 };
  return Object.entries(upTo).find(([, limit]) => hue < limit)?.[0] ?? "red";
}

/** A capitalised word beside another in running text is part of a name. In a heading, every word is capitalised. */
function isName(word: string, before: string, after: string, lineStart: string): boolean {
  if (!/^\p{Lu}\p{Ll}/u.test(word) || /^\W*(?:\d+\W+)?$|^\s*#|\*\*[^*]*$/.test(lineStart)) return false;
  return /(?<=[\p{L},] )\p{Lu}\p{Ll}+ $|\b(?:Mrs?|Ms|Dr)\.? $/u.test(before) || /^ \p{Lu}\p{Ll}/u.test(after);
}

/** Colours named as colours: not orange the fruit, Orange County, a red flag or olive oil. */
export function findColours(text: string): Mention[] {
  const plain = normalise(text);
  const mentions = [...plain.text.matchAll(CANDIDATE)].flatMap(({ 0: match, 1: singular, 2: plural, index }) => {
    const span = plain.original({ start: index, end: index + match.length });
    const before = plain.text.slice(Math.max(0, index - CONTEXT_CHARS), index);
    const after = plain.text.slice(index + match.length, index + match.length + CONTEXT_CHARS);
    const word = (singular ?? match).toLowerCase();
    const entry = WORDS.get(word);
    const refused = refusedBefore(before) || refusedAfter(after);
    const mention = { ...span, word, family: entry?.family ?? familyOfCode(match), refused };
    if (!entry) return singular === undefined ? [mention] : [];
    // "Go for gold." is a bare choice, and is far likelier to be of a colour than of a metal.
    const chosen = !plural && chosenBefore(before) && endsClause(after);
    const shown = chosen || shadedBefore(before) || colourAfter(after) || isShadeOfOrange(after);
    const listed = listedAfterColour(before) || listedBeforeColour(after);
    if (shown || listed) return [mention];
    if (!entry.plain || plural) return [];
    const isFruit = word === "orange" && (nearFruit(before + after) || (countedBefore(before) && endsPhrase(after)));
    const lineStart = text.slice(Math.max(0, span.start - CONTEXT_CHARS), span.start).replace(/^[\s\S]*\n/, "");
    return isFruit || isName(match, before, after, lineStart) ? [] : [mention];
  });
  return mentions.length > 0 ? outside(mentions, findFixedPhrases(text)) : mentions;
}

/** Whether a mention is of `colour`: the word itself or, where `colour` heads a family, any of its shades. */
export function isOf({ word, family }: Mention, colour: string): boolean {
  return word === colour || family === (colour === "gray" ? "grey" : colour);
}

export function familyOf(word: string): string | undefined {
  return WORDS.get(word)?.family;
}

export function isColourWord(word: string): boolean {
  return WORDS.has(word);
}
