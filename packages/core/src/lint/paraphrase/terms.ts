import { CALENDAR, FRAMING, GRAMMAR, NUMBER_WORDS, OPENING_VERBS } from "./english.js";
import { stemOf } from "./stem.js";

export interface Term {
  word: string;
  stem: string;
  kind: "grammar" | "framing" | "subject" | "name" | "number";
}

const TOKEN = /(?<![\w)])-?\d+(?:[.,:]\d+)*|\d+(?:[.,:]\d+)*|\p{L}[\p{L}\p{M}]{0,40}(?:\+\+|#)?|[.?!:\n]/gu;

const SPELT_OUT: [RegExp, string | ((found: string) => string)][] = [
  [/\b(?:can't|cant|cannot)\b/gi, "can not"],
  [/\bwon'?t\b/gi, "will not"],
  [/n't\b|(?<=\b(?:do|does|did|is|are|was))nt\b/gi, " not"],
  [/'(?:s|d|m|re|ll|ve)\b/gi, ""],
  [/%|\bper cent\b/gi, " percent "],
  [/(?<=\d)(?:st|nd|rd|th)\b/g, ""],
  [/(?<=\d ?)\+(?= ?\d)/g, " plus "],
  [/(?<=\d) - (?=\d)/g, " minus "],
  [/(?<=\d ?)[*×x](?= ?\d)/g, " times "],
  [/(?<=\d ?)[/÷](?= ?\d)/g, " divided by "],
  [/(?<=\b\p{Lu})\.(?=\p{Lu}\b)/gu, ""],
  [/^(?:work|figure) out\b/gi, "find"],
  [/\bhow come\b/gi, "why"],
  [/\bwhat (?:can|should|do) I do\b/gi, "how can I"],
  [/\bwhere(?= (?:can|do) I (?:find out|go to|check)\b)/gi, "how"],
  [/(?<=\d ?)a\.?m\b/gi, " morning"],
  [/(?<=\d ?)p\.?m\b/gi, " afternoon"],
  // A numeral after a name, as in World War I.
  [/(?<=\p{Ll} \p{Lu}\p{Ll}+ )I{1,3}(?=[.?,]|$)|\bI{2,3}\b/gu, (ones) => String(ones.length)],
];

const AMOUNT = /^(?:many|much|long|often|far|old|tall|big|large|high|deep|fast|heavy|wide|hot|soon)$/;

function termOf(token: string, { mayBeName, opensRequest }: { mayBeName: boolean; opensRequest: boolean }): Term {
  const word = token.toLowerCase();
  const value = /\d/.test(word) ? word.replace(/,(?=\d{3})|[.:]0+$/g, "") : NUMBER_WORDS.get(word);
  if (value !== undefined) return { word, stem: String(value), kind: "number" };
  const stem = stemOf(word);
  if (CALENDAR.has(word) || (mayBeName && token !== word && !/^(?:I|AI|OK|TV)$/.test(token)))
    return { word, stem, kind: "name" };
  if (GRAMMAR.has(word)) return { word, stem, kind: "grammar" };
  return { word, stem, kind: FRAMING.has(stem) || (opensRequest && OPENING_VERBS.has(word)) ? "framing" : "subject" };
}

/** The value of a number that goes on into the next word, as in "two hundred" and "forty five". */
function joined(before: Term | undefined, term: Term): number | undefined {
  const [left, right] = [Number(before?.stem), NUMBER_WORDS.get(term.word)];
  if (before?.kind !== "number" || right === undefined || Number.isNaN(left)) return undefined;
  if (right >= 100) return left * right;
  return NUMBER_WORDS.has(before.word) && left >= 20 && left % 10 === 0 ? left + right : undefined;
}

export function termsOf(text: string): Term[] {
  const plain = text.normalize("NFKC").replace(/[’‘ʼ]/g, "'");
  const tokens =
    SPELT_OUT.reduce((spelt, [from, to]) => spelt.replace(from, typeof to === "string" ? () => to : to), plain).match(
      TOKEN,
    ) ?? [];
  // In a title or a shout, a capital says nothing.
  const hasCase = tokens.some((token) => /^\p{Ll}/u.test(token));
  const terms: Term[] = [];
  let opensSentence = true;
  for (const token of tokens) {
    const isStop = /^[.?!:\n]$/.test(token);
    if (!isStop) {
      const before = terms.at(-1);
      const opensRequest = opensSentence || before?.word === "you" || before?.word === "please";
      const term = termOf(token, { mayBeName: hasCase && !opensSentence, opensRequest });
      const number = joined(before, term);
      if (before && number !== undefined) before.stem = String(number);
      else terms.push(term);
      if (before?.word === "how" && AMOUNT.test(term.word)) before.stem = "how-much";
    }
    opensSentence = isStop;
  }
  return terms;
}

/** "One" is more often a pronoun than a number. */
export function isContent({ kind, word, stem }: Term): boolean {
  return kind !== "grammar" && kind !== "framing" && !(word === "one" && stem === "1");
}

/** The terms whose stem the other text lacks, each once. */
export function unshared(terms: readonly Term[], others: readonly Term[]): Term[] {
  const known = new Set(others.map(({ stem }) => stem));
  return terms.filter(({ stem }) => known.size < known.add(stem).size);
}
