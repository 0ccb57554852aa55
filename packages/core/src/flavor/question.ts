import type { JudgeConfig } from "../lint/judge-config.js";
import type { ModelRequest } from "../model/model.js";
import { jsonFormat, type ReplyFormat, schemaOf } from "../prompt/reply-format.js";
import { asText } from "../prompt/template.js";
import type { Row } from "../record/record.js";
import type { Scalar } from "../record/selector.js";
import { isRow } from "../record/values.js";

/** What a judge is asked for: yes or no, a score, or a class. */
export interface Question {
  /** The key of the reply that holds the answer. */
  key: "pass" | "score" | "class";
  /** It never says where the pass mark lies, so moving the mark buys no new verdicts. */
  format: ReplyFormat;
  /** The answer in the flavor's own spelling, or undefined if it is none of those allowed. */
  read(given: unknown): Scalar | undefined;
  passes(value: Scalar): boolean;
  /** Whether prose around the JSON gives another answer. */
  isGainsaid(talk: string, value: Scalar): boolean;
  /** What a finding says before the judge's reason. */
  describe(value: Scalar): string;
}

export const REASON = "One or two sentences of evidence, written before deciding.";
const SAYS_FAIL = /\bpass\W{1,6}false|\b(?:verdict|result|decision)\W{1,8}(?:is )?(?:a )?(?:fail|reject)/i;
const SAYS_SCORE =
  /\b(?:scor(?:e[sd]?)|rat(?:ing|e[sd]?))[^\w-]{1,8}(?:(?:is|of|it|this|as|an?|to|be|should) ){0,3}(-?\d+(?:\.\d+)?)|(\d+(?:\.\d+)?) ?(?:\/|out of) ?\d/gi;
const SAYS_CLASS = /\b(?:class|category|label|verdict)\W{1,8}(?:(?:is|as|be|should) ){0,2}\W?(?=([^\n]{1,100}))/gi;

export const YES_OR_NO: Question = {
  key: "pass",
  format: jsonFormat(
    schemaOf({ reason: REASON, pass: { type: "boolean", description: "true only if it meets every requirement." } }),
  ),
  read: (given) => (typeof given === "boolean" ? given : undefined),
  passes: (value) => value === true,
  isGainsaid: (talk) => SAYS_FAIL.test(talk),
  describe: () => "",
};

function formatWith(task: string, rubric: JudgeConfig["rubric"], answer: Row): ReplyFormat {
  const format = jsonFormat(schemaOf({ reason: REASON, ...answer }));
  const lines = isRow(rubric)
    ? Object.entries(rubric).map(([value, meaning]) => `${value}: ${asText(meaning).trim()}`)
    : [];
  const text = [task, ...(typeof rubric === "string" ? [rubric.trim()] : lines)].join("\n");
  return { ...format, instruction: `${text}\n\n${format.instruction}` };
}

function scoreQuestion([low, high]: [number, number], { rubric, pass }: JudgeConfig): Question {
  const { min = low, max = high } = typeof pass === "object" && !Array.isArray(pass) ? pass : {};
  const isWhole = Number.isInteger(low) && Number.isInteger(high) && high - low > 1;
  const score = { type: isWhole ? "integer" : "number", minimum: low, maximum: high };
  return {
    key: "score",
    format: formatWith(`Give a score from ${low} to ${high}.`, rubric, { score }),
    read(given) {
      const value = typeof given === "string" && /^\s*-?\d+(\.\d+)?\s*$/.test(given) ? Number(given) : given;
      return typeof value === "number" && value >= low && value <= high ? value : undefined;
    },
    passes: (value) => Number(value) >= min && Number(value) <= max,
    isGainsaid: (talk, value) =>
      [...talk.matchAll(SAYS_SCORE)].some(([, one, other]) => Number(one ?? other) !== value),
    describe: (value) =>
      `Scored ${value} on a scale of ${low} to ${high}, which is too ${Number(value) < min ? "low" : "high"}. `,
  };
}

function classQuestion(classes: string[], { rubric, pass = classes }: JudgeConfig): Question {
  const plain = (text: string): string => text.trim().toLowerCase();
  const longestFirst = classes.toSorted((one, other) => other.length - one.length);
  const startOf = (text: string): string | undefined =>
    longestFirst.find((name) => plain(text).startsWith(plain(name)));
  return {
    key: "class",
    format: formatWith(`Choose one class: ${classes.join(", ")}.`, rubric, {
      class: { type: "string", enum: classes },
    }),
    read: (given) =>
      isRow(given) || Array.isArray(given)
        ? undefined
        : classes.find((name) => plain(name) === plain(String(given ?? ""))),
    passes: (value) => [pass].flat().includes(String(value)),
    isGainsaid: (talk, value) =>
      [...talk.matchAll(SAYS_CLASS)].some(([, rest = ""]) => (startOf(rest) ?? value) !== value),
    describe: (value) => `Classed as "${value}", which does not pass. `,
  };
}

export function questionOf(judge: JudgeConfig): Question {
  if (judge.scale) return scoreQuestion(judge.scale, judge);
  return judge.classes ? classQuestion(judge.classes, judge) : YES_OR_NO;
}

/** A reply that the judge who sent this request can read, for a dry run. */
export function rehearsedVerdict({ schema }: ModelRequest): string {
  const { score, class: named } = (schema?.properties ?? {}) as Record<string, { maximum?: number; enum?: string[] }>;
  return JSON.stringify({ reason: "Rehearsed.", pass: true, score: score?.maximum, class: named?.enum?.[0] });
}
