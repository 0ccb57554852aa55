import { questionOf } from "../flavor/question.js";
import type { Verdict } from "../flavor/verdict.js";
import type { JudgeConfig } from "../lint/judge-config.js";
import { labelKey } from "../record/label-value.js";
import type { Answer, Figure } from "./result.js";

export const YES_NO = ["yes", "no"];
const PASS_FAIL = ["pass", "fail"];

/** A number that each answer gives, and whose mean is reported. */
export interface Measure extends Pick<Figure, "of" | "unit"> {
  range: readonly [number, number];
  valueOf(answer: Answer): number;
}

/** What a judge may answer. */
export interface Answers {
  /** Absent for scores. */
  names?: readonly string[];
  /** For an error: what a label may be. */
  allowed: string;
  measures: Measure[];
  /** A label in the judge's own spelling, or undefined if it is no answer of this judge's. */
  read(label: string): Answer | undefined;
  /** Where scores or classes have a pass mark. */
  passes?(answer: Answer): boolean;
}

const AFFIRMS = /^(?:yes|pass(?:ed|es)?)$/;
const DENIES = /^(?:no|fail(?:ed|s)?)$/;

function shareOf(of: string, holds: (answer: Answer) => boolean = (answer) => answer === of): Measure {
  return { of, unit: "share", range: [0, 1], valueOf: (answer) => Number(holds(answer)) };
}

function twoAnswers([first = "", second = ""]: readonly string[]): Answers {
  return {
    names: [first, second],
    allowed: `${first} or ${second}, true or false, 1 or 0`,
    measures: [shareOf(first)],
    read(label) {
      const word = labelKey(label);
      return AFFIRMS.test(word) ? first : DENIES.test(word) ? second : undefined;
    },
  };
}

export const PASS_OR_FAIL: Answers = twoAnswers(PASS_FAIL);

export function answerOf({ value }: Verdict): Answer {
  return typeof value === "boolean" ? (value ? "pass" : "fail") : value;
}

function ownAnswers(config: JudgeConfig): Answers {
  const { scale, classes = [] } = config;
  const { read } = questionOf(config);
  if (scale) {
    return {
      allowed: `a score from ${scale[0]} to ${scale[1]}`,
      measures: [{ of: "mean", unit: "score", range: scale, valueOf: Number }],
      // Some spreadsheets write a decimal comma.
      read: (label) => read(label.replace(/^(-?\d+),(\d\d?)$/, "$1.$2")) as number | undefined,
    };
  }
  if (classes.join().toLowerCase() === YES_NO.join()) return twoAnswers(classes);
  return {
    names: classes,
    allowed: `one of ${classes.join(", ")}`,
    measures: classes.map((name) => shareOf(name)),
    read: (label) => read(label) as string | undefined,
  };
}

export function answersOf(config: JudgeConfig): Answers {
  if (!config.scale && !config.classes) return PASS_OR_FAIL;
  const answers = ownAnswers(config);
  if (config.pass === undefined) return answers;
  const { passes } = questionOf(config);
  return { ...answers, passes, measures: [...answers.measures, shareOf("pass", passes)] };
}
