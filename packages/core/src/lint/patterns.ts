import { itemAt } from "../base/item-at.js";
import type { Span } from "../record/finding.js";
import { isWordUnit, normalise, splitsWord } from "./normalise.js";
import { foundAsShown } from "./shown-text.js";

/** Finds spans of the original text, in order. None lies inside another. */
export type Finder = (text: string) => Span[];

export interface FindOptions {
  /** Default: true. */
  wholeWords?: boolean;
  /** Default: false. */
  caseSensitive?: boolean;
  /** Spans after this many may be left out, to bound memory. Default: all are found. */
  enough?: number;
}

export function outermost<T extends Span>(spans: T[]): T[] {
  if (spans.length < 2) return spans;
  let reach = -1;
  return spans
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ end }) => {
      const further = end > reach;
      reach = Math.max(reach, end);
      return further;
    });
}

/** The spans that lie inside none of `allowed`, which is as a finder gives it. */
export function outside<T extends Span>(spans: readonly T[], allowed: readonly Span[]): T[] {
  let next = 0;
  return spans
    .toSorted((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      while (next < allowed.length && itemAt(allowed, next).start <= start) next++;
      return (allowed[next - 1]?.end ?? -1) < end;
    });
}

let wordRanges: string | undefined;

/** Spelt out as ranges, because `\p{L}` needs the `u` flag, which makes a caseless search ten times slower. */
function wordClass(): string {
  if (!wordRanges) {
    const units = Array.from({ length: 0x3000 }, (_, code) => String.fromCharCode(code));
    const marked = units.map((unit) => (isWordUnit(unit) ? unit : " ")).join("");
    wordRanges = marked.replace(/ *([^ ]+) */g, (_, run: string) => `${run[0]}-${run.at(-1)}`);
  }
  return wordRanges;
}

/** As written, except that `\b` and `\w` know letters outside English. Throws a SyntaxError for a bad pattern. */
export function compilePattern(pattern: string | RegExp, options: FindOptions = {}): RegExp {
  const { wholeWords = true, caseSensitive = false } = options;
  const source = typeof pattern === "string" ? pattern : pattern.source;
  const unicode = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source);
  const flags = `g${caseSensitive ? "" : "i"}${unicode ? "u" : ""}`;
  const word = `[${wordClass()}]`;
  const widened = new RegExp(source, flags).source.replace(/\\.|\[(?:\\.|[^\\\]])*\]/g, (token) => {
    if (token === "\\b") return `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
    if (token === "\\w") return word;
    if (token === "\\W") return `[^${wordClass()}]`;
    // The closing \w keeps a hyphen after it literal.
    return token[0] === "[" ? token.replace(/\\./g, (one) => (one === "\\w" ? `\\w${wordClass()}\\w` : one)) : token;
  });
  return new RegExp(wholeWords ? `(?:${widened})(?:(?!${word})|(?<!${word}))` : widened, flags);
}

/** The start of a word is checked here: a leading lookbehind would stop the regex engine from skipping ahead. */
export function search(text: string, regex: RegExp, { wholeWords = true, enough = Infinity }: FindOptions): Span[] {
  const spans: Span[] = [];
  regex.lastIndex = 0;
  for (let match = regex.exec(text); match && spans.length < enough; match = regex.exec(text)) {
    const start = match.index;
    if (match[0] && !(wholeWords && splitsWord(text, start))) spans.push({ start, end: regex.lastIndex });
    else regex.lastIndex = start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
  }
  return spans;
}

/**
 * Matches patterns against the normalised text, so write them with straight quotes and single spaces. A RegExp's own
 * flags are not read. With `asWritten` the original is searched too, for patterns about line breaks or Markdown.
 */
export function patternFinder(
  patterns: readonly (string | RegExp)[],
  options: FindOptions & { asWritten?: boolean } = {},
): Finder {
  const regexes = patterns.map((pattern) => compilePattern(pattern, options));
  const searchAll = (text: string): Span[] => regexes.flatMap((regex) => search(text, regex, options));
  const searchIn = (text: string, asWritten = false): Span[] => {
    const plain = normalise(text);
    const spans = searchAll(plain.text).map(plain.original);
    return asWritten && plain.text !== text ? spans.concat(searchAll(text)) : spans;
  };
  return (text) => outermost(searchIn(text, options.asWritten).concat(foundAsShown(text, searchIn)));
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The text as written, with any white space between its words. */
export function literalPattern(text: string): string {
  return escapePattern(text).replace(/\s+/g, "\\s+");
}
