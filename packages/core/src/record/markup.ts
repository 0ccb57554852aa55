/** Where a tag stands in a text. */
export interface Mark {
  start: number;
  end: number;
}

/** More than any sentence or line of code puts beside a tag. It bounds the work on a text that is full of tags. */
const REACH = 400;

const before = (text: string, { start }: Mark, reach = 8): string => text.slice(Math.max(0, start - reach), start);
const after = (text: string, { end }: Mark, reach = 8): string => text.slice(end, end + reach);

export function markOf(match: RegExpExecArray): Mark {
  return { start: match.index, end: match.index + match[0].length };
}

export function startsLine(text: string, mark: Mark): boolean {
  return /(?:^|\n)[ \t]*$/.test(before(text, mark, REACH));
}

/** It has quotes, brackets or emphasis to itself, as in `</think>`. */
export function isQuoted(text: string, mark: Mark): boolean {
  const pair = before(text, mark, 1) + after(text, mark, 1);
  return ["``", '""', "''", "“”", "‘’", "«»", "「」", "()", "（）", "**"].includes(pair);
}

/** A sentence is under way where it starts. Chinese and Japanese put no space before it. */
export function isLedInto(text: string, mark: Mark): boolean {
  return /[^\s.!?…。！？>][ \t]+$|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]$/u.test(before(text, mark));
}

/** A sentence goes on after it. */
export function runsOn(text: string, mark: Mark): boolean {
  return /^(?: \p{Ll}|['"]?[.,;:)?!](?:\s|$)|[。，、）])/u.test(after(text, mark));
}

/** It is a word of a sentence, and not markup. */
export function isMention(text: string, mark: Mark): boolean {
  return isQuoted(text, mark) || (isLedInto(text, mark) && runsOn(text, mark));
}

/** It is inside a code block, a code span or a string. Marks that do not pair up prove nothing. */
export function isEnclosed(text: string, mark: Mark): boolean {
  const odd = (part: string, pattern: RegExp): boolean => (part.match(pattern)?.length ?? 0) % 2 === 1;
  const between = (head: string, tail: string, pattern: RegExp): boolean => odd(head, pattern) && odd(tail, pattern);
  const [head, tail] = [text.slice(0, mark.start), text.slice(mark.end)];
  const line = [head.slice(head.lastIndexOf("\n") + 1), tail.split("\n", 1).join("")] as const;
  return between(head, tail, /^[ \t]*(?:```|~~~)/gm) || between(...line, /`+/g) || between(...line, /(?<!\\)"/g);
}

/** Without the space before it, except for an indent that belongs to the first of several lines, as in code. */
export function withoutLead(text: string): string {
  const body = text.trimStart();
  const indent = text.slice(0, text.length - body.length).replace(/^[\s\S]*\n/, "");
  return /^(?: {2}|\t)/.test(indent) && body.trimEnd().includes("\n") ? indent + body : body;
}
