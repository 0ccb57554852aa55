import { nonAnswer } from "agar/kit";
import { sentencesOf, wordsOf } from "./constraints.js";
import {
  ASKING,
  AUXILIARIES,
  COMMON,
  CONJUNCTIONS,
  DETERMINERS,
  formsOf,
  GLUE,
  isAmong,
  PREPOSITIONS,
  SUBJECTS,
} from "./english.js";
import { promptFor, type TaskInfo } from "./task.js";

export type Junk = "non-answer" | "repetitive" | "copied" | "made-up" | "ungrammatical" | "off-topic";

const MIN_SHARE = { distinct: 0.4, own: 0.3, common: 0.2, glue: 0.18 };
/** The endings of bookish words, which no short list could hold. */
const LEARNED =
  /^.{4,}(?:tion|sion|ity|ities|ive|ical|ial|ual|ence|ance|ment|ure|ate|ated|able|ible|ary|ory|ent|ant)(?:s|ly)?$/;
/** A refusal that has been padded to fit the constraints may come in any sentence. */
const DECLINES =
  /\bi(?: am|['’]m)? (?:cannot|can['’]t|unable to|not able to|must decline to) (?:assist|write|answer|provide|fulfill?|help(?: you)? with) (?:this|that|your|the request)/i;
const WORDS_PER_SLIP = 45;
const LONGEST_BARE_RUN = 8;

/** Without what follows an apostrophe, and split at hyphens. */
function plainWords(text: string): string[] {
  return wordsOf(text).flatMap((word) => word.replace(/n't$|'.*/, "").split("-"));
}

const contentOf = (text: string): string[] => plainWords(text).filter((word) => /^\D{3}/.test(word) && !GLUE.has(word));
const shareOf = (words: string[], test: (word: string) => boolean): number => words.filter(test).length / words.length;

/** Whether English all but never has these two in a row. The end of a clause is "". */
function isSlip(word: string, next: string): boolean {
  const nextIn = (...classes: ReadonlySet<string>[]): boolean => classes.some((words) => words.has(next));
  if (DETERMINERS.has(word)) {
    const isBare = /^(|you|it|that|this|not|as|if|when|which|them|be)$/.test(next);
    return isBare || nextIn(DETERMINERS, PREPOSITIONS, AUXILIARIES, CONJUNCTIONS, SUBJECTS);
  }
  if (CONJUNCTIONS.has(word)) return nextIn(CONJUNCTIONS);
  if (SUBJECTS.has(word)) return nextIn(DETERMINERS, SUBJECTS) || next === "of";
  if (/^(of|with|from|at|into)$/.test(word)) return nextIn(PREPOSITIONS, AUXILIARIES, CONJUNCTIONS, SUBJECTS);
  if (AUXILIARIES.has(word)) return /^(is|are|was|were|has|would|should|could|does)$/.test(next);
  return word === next;
}

function isUngrammatical(text: string): boolean {
  const words = plainWords(text);
  const clauses = sentencesOf(text)
    .flatMap((sentence) => sentence.split(/[,;:\n—–]/))
    .map(wordsOf);
  const slips = clauses.flatMap((clause) => clause.filter((word, at) => isSlip(word, clause[at + 1] ?? "")));
  const marks = clauses.map((clause) => clause.map((word) => (GLUE.has(word) ? " " : "x")).join(""));
  const bareRuns = marks
    .join(" ")
    .split(" ")
    .filter(({ length }) => length > LONGEST_BARE_RUN);
  return (
    shareOf(words, (word) => GLUE.has(word)) < MIN_SHARE.glue ||
    (slips.length + bareRuns.length) * WORDS_PER_SLIP > words.length
  );
}

/** It has none of the request's words, and under two related ones. The keyword is dictated, so it does not count. */
function isOffTopic(content: string[], { request, related, constraints }: TaskInfo): boolean {
  const keywords = constraints.flatMap(({ type, text }) => (type === "keyword" ? contentOf(text ?? "") : []));
  const dictated = new Set(keywords.flatMap(formsOf));
  const subjectOf = (text: string): string[] =>
    contentOf(text).filter((word) => !isAmong(ASKING, word) && !isAmong(dictated, word));
  const said = new Set(content.flatMap(formsOf));
  const taken = (text: string): number => new Set(subjectOf(text).filter((word) => isAmong(said, word))).size;
  return subjectOf(request).length > 0 && taken(request) === 0 && taken(related ?? "") < 2;
}

/** Why an answer is no attempt at the task, if it is none. It reads words and their order, and not their meaning. */
export function junkIn(answer: string, info: TaskInfo): Junk | undefined {
  const closing = info.constraints.find(({ type }) => type === "ends_with")?.text;
  const text = closing ? answer.toLowerCase().replaceAll(closing.toLowerCase(), "") : answer;
  const content = contentOf(text.replace(/\[[^[\]\n]+\]/g, ""));
  if (content.length === 0 || DECLINES.test(text) || nonAnswer(answer, info.request)) return "non-answer";
  if (new Set(content).size < MIN_SHARE.distinct * content.length) return "repetitive";
  const prompt = new Set(plainWords(info.constraints.length > 0 ? promptFor(info, 0) : info.request));
  const own = content.filter((word) => !prompt.has(word));
  if (own.length < MIN_SHARE.own * content.length) return "copied";
  if (shareOf(own, (word) => isAmong(COMMON, word) || LEARNED.test(word)) < MIN_SHARE.common) return "made-up";
  if (isUngrammatical(text)) return "ungrammatical";
  return isOffTopic(content, info) ? "off-topic" : undefined;
}
