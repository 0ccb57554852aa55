import { type FoundJson, jsonIn } from "../prompt/json-in-text.js";
import { splitReasoning } from "../record/inline-reasoning.js";
import { type Mark, startsLine } from "../record/markup.js";
import type { Scalar } from "../record/selector.js";
import { isRow } from "../record/values.js";
import { type Question, REASON, YES_OR_NO } from "./question.js";

export interface Verdict {
  pass: boolean;
  /** The score, the class, or `pass` again. */
  value: Scalar;
  reason: string;
}

const ATTRIBUTES =
  /(?:\b(?:wrote|writes|says|said|claim(?:s|ed)|contain(?:s|ed)|print(?:s|ed)|would (?:be|say))\W*(?:json\s*)?|(?:^|\n)> *)$/i;
const SECOND_THOUGHTS = /\b(?:fail\w*|false|reject\w*|wrong|but|however|wait|actually|(?:not|n't|cannot) pass)\b/i;

/** A quotation survives new spacing, quotes and escapes in this form. */
const letters = (text: string): string =>
  text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\[nrt]|&#?\w+;|[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

/**
 * The judge's own verdict: not one that stands in the row that it was `shown`, nor one that it only weighs. Where the
 * reply could mean either, there is no verdict.
 */
export function readVerdict(
  reply: string,
  shown: readonly string[],
  question: Question = YES_OR_NO,
): Verdict | { fault: string } {
  const { key } = question;
  const { text } = splitReasoning(reply, { prompt: [] });
  const verdictsIn = ({ start, end, ...parsed }: FoundJson): (Verdict & Mark)[] => {
    const { reason, [key]: given } = "value" in parsed && isRow(parsed.value) ? parsed.value : {};
    const value = question.read(given);
    return value === undefined || typeof reason !== "string"
      ? []
      : [{ start, end, value, reason, pass: question.passes(value) }];
  };
  const found = jsonIn(text);
  const verdicts = found.flatMap(verdictsIn);
  const suspects = shown.filter((part) => part.toLowerCase().includes(key)).map(letters);
  const spelt = (value: Scalar): string => letters(`${key}${value}`);
  const own = verdicts.filter(({ value, reason }) => {
    return !suspects.some((part) => part.includes(spelt(value)) && part.includes(`reason${letters(reason)}`));
  });
  const last = own.at(-1);
  if (!last) {
    const parsed = question.format.parse(text);
    return verdicts.length === 0 && "fault" in parsed ? parsed : { fault: "It only repeats a verdict from the row." };
  }
  const { pass, value, reason } = last;
  // A doubtful no costs one row. A score or a class is kept and counted, so it must be sure whichever way it points.
  if (value === false) return { pass, value, reason };
  // A small model copies the schema, with the first answer that it lists.
  if (letters(reason) === letters(REASON)) return { fault: "It only repeats the schema." };
  const talk = (from: number, to: number): string => {
    const within = verdicts.filter(({ start, end }) => start >= from && end <= to);
    return [...within, { start: to }]
      .map(({ start }, index) => text.slice(within[index - 1]?.end ?? from, start))
      .join("\n");
  };
  const afterwards = talk(last.end, text.length);
  const isInSentence = !startsLine(text, last) && /^[^\n]*\p{L}/u.test(afterwards);
  // A quotation may be shortened or reworded, and no list of words covers what a judge then says of it.
  const mayBeQuoted =
    suspects.some((part) => part.includes(spelt(value))) && (/\p{L}/u.test(afterwards) || /\.{3}|…/.test(reason));
  const isInDoubt =
    mayBeQuoted ||
    own.some((other) => other.value !== value) ||
    isInSentence ||
    ATTRIBUTES.test(text.slice(Math.max(0, last.start - 40), last.start)) ||
    question.isGainsaid(talk(0, text.length), value) ||
    SECOND_THOUGHTS.test(afterwards) ||
    found.some((one) => one.start > last.start && verdictsIn(one).length === 0);
  if (!isInDoubt) return { pass, value, reason };
  return {
    fault: key === "pass" ? "It can be read as a pass or as a fail." : `It can be read as more than one ${key}.`,
  };
}
