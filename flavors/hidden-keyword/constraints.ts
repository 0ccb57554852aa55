import { AgarError, suggest } from "agar/kit";

/** One shape for every type, so that the column loads as a table. Loaders fill the absent keys with null. */
export interface Constraint {
  type: string;
  text?: string | null;
  min?: number | null;
  max?: number | null;
}

interface Settings {
  text: string;
  min: number;
  max: number;
}

interface Kind {
  /** One key of each group must be given. */
  needs: (keyof Settings)[][];
  /** Two wordings. */
  say(settings: Settings): [string, string];
  holds(answer: string, settings: Settings): boolean;
}

/** In lower case. An apostrophe or a hyphen inside a word does not split it. */
export function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replaceAll("’", "'")
      .match(/[\p{L}\p{M}\p{N}]+(?:['-][\p{L}\p{M}\p{N}]+)*/gu) ?? []
  );
}

/** Uses of a word in any case, on its own or as a part of "silver's" or "silver-grey". */
export function usesOf(word: string, text: string): number {
  const parts = (words: string): string[] => wordsOf(words).flatMap((one) => one.replace(/'s$/, "").split("-"));
  const [wanted, all] = [parts(word), parts(text)];
  return all.filter((_, start) => wanted.length > 0 && wanted.every((part, at) => all[start + at] === part)).length;
}

const LIST_NUMBER = /^[ \t]*\d+[.)][ \t]/gm;
const NOT_AN_END = /\b(?:mrs?|ms|dr|prof|vs|e\.g|i\.e|(?:[a-z]\.)+[a-z])\.|\.{3}/gi;

/** Case plays no part, since some tasks forbid capitals. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(LIST_NUMBER, "")
    .replace(NOT_AN_END, (match) => match.replaceAll(".", ""))
    .split(/[.!?]["'”’)\]*_]*(?:\s|$)/)
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

const within = (count: number, { min, max }: Settings): boolean => count >= min && count <= max;

function range({ min, max }: Settings, noun: string): string {
  const counted = (count: number): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
  if (min === max) return `exactly ${counted(min)}`;
  if (max === Infinity) return `at least ${counted(min)}`;
  return min === 0 ? `at most ${counted(max)}` : `${min} to ${counted(max)}`;
}

const MARKS: Record<string, string> = { ",": "commas", "!": "exclamation marks" };
const nameOf = (character: string): string => MARKS[character] ?? `the letter "${character}"`;

const KINDS: Record<string, Kind> = {
  long_word: {
    needs: [["min"]],
    say: ({ min }) => [
      `Give every sentence a word of ${min} letters or more.`,
      `Each sentence needs a word with at least ${min} letters.`,
    ],
    holds: (answer, { min }) =>
      sentencesOf(answer).every((one) => wordsOf(one).some((word) => word.replace(/\P{L}/gu, "").length >= min)),
  },
  distinct_words: {
    needs: [["min", "max"]],
    say: (settings) => [
      `Use ${range(settings, "different word")}.`,
      `Your answer should have ${range(settings, "distinct word")}.`,
    ],
    holds: (answer, settings) => within(new Set(wordsOf(answer)).size, settings),
  },
  max_repeats: {
    needs: [["max"]],
    say: ({ max }) => [`Use no word more than ${max} times.`, `Any one word may appear ${max} times at most.`],
    holds: (answer, { max }) =>
      wordsOf(answer)
        .sort()
        .every((word, index, sorted) => sorted[index + max] !== word),
  },
  no_character: {
    needs: [["text"]],
    say: ({ text }) => [`Do not use ${nameOf(text)}.`, `Write it without ${nameOf(text)}.`],
    holds: (answer, { text }) => !answer.toLowerCase().includes(text.toLowerCase()),
  },
  lowercase: {
    needs: [],
    say: () => ["Write in lower case only.", "Keep every letter in lower case."],
    holds: (answer) => /\p{Ll}/u.test(answer) && !/\p{Lu}/u.test(answer),
  },
  uppercase: {
    needs: [],
    say: () => ["Write in capital letters only.", "Put the whole answer in capital letters."],
    holds: (answer) => /\p{Lu}/u.test(answer) && !/\p{Ll}/u.test(answer),
  },
  placeholders: {
    needs: [["min", "max"]],
    say: (settings) => [
      `Include ${range(settings, "placeholder")} in square brackets.`,
      `Leave ${range(settings, "blank")} to be filled in, each named in square brackets.`,
    ],
    holds: (answer, settings) => within(answer.match(/\[[^[\]\n]+\]/g)?.length ?? 0, settings),
  },
  keyword: {
    needs: [["text"], ["min", "max"]],
    say: (settings) =>
      settings.max === 0
        ? [`Do not use the word "${settings.text}".`, `Leave out the word "${settings.text}".`]
        : [
            `Use the word "${settings.text}" ${range(settings, "time")}.`,
            `The word "${settings.text}" has to appear ${range(settings, "time")}.`,
          ],
    holds: (answer, settings) => within(usesOf(settings.text, answer), settings),
  },
  sentences: {
    needs: [["min", "max"]],
    say: (settings) => [`Write ${range(settings, "sentence")}.`, `Answer in ${range(settings, "sentence")}.`],
    holds: (answer, settings) => within(sentencesOf(answer).length, settings),
  },
  sentence_words: {
    needs: [["min", "max"]],
    say: (settings) => [
      `Give every sentence ${range(settings, "word")}.`,
      `Each sentence should run to ${range(settings, "word")}.`,
    ],
    holds: (answer, settings) => sentencesOf(answer).every((one) => within(wordsOf(one).length, settings)),
  },
  different_initials: {
    needs: [],
    say: () => ["Begin each sentence with a different letter.", "No two sentences may start with the same letter."],
    holds(answer) {
      const initials = sentencesOf(answer).map((one) => wordsOf(one)[0]?.[0]);
      return new Set(initials).size === initials.length;
    },
  },
  ends_with: {
    needs: [["text"]],
    say: ({ text }) => [`Make this your last sentence: "${text}"`, `End on this sentence: "${text}"`],
    holds: (answer, { text }) =>
      answer.trimEnd().replace(/["”]$/, "").toLowerCase().endsWith(text.trim().toLowerCase()),
  },
};

function read(constraint: Constraint): [Kind, Settings] {
  const { type, text, min, max } = constraint;
  const kind = Object.hasOwn(KINDS, type) ? KINDS[type] : undefined;
  if (!kind) {
    const fix = suggest(String(type), Object.keys(KINDS));
    throw new AgarError("unknown-constraint", { problem: `There is no constraint "${type}".`, fix });
  }
  const given = {
    text: typeof text === "string" && text !== "",
    min: Number.isInteger(min),
    max: Number.isInteger(max),
  };
  const missing = kind.needs.find((keys) => !keys.some((key) => given[key]));
  if (missing) {
    const problem = `The constraint "${type}" needs ${missing.join(" or ")}.`;
    throw new AgarError("invalid-constraint", { problem, fix: "Give text as a string, and min and max as integers." });
  }
  return [kind, { text: text ?? "", min: min ?? 0, max: max ?? Infinity }];
}

/** The instruction that a prompt gives. It reads the same settings as the check, so the two cannot disagree. */
export function describeConstraint(constraint: Constraint, reworded = false): string {
  const [kind, settings] = read(constraint);
  return kind.say(settings)[reworded === true ? 1 : 0];
}

/** An answer with no words meets nothing. */
export function meetsConstraint(answer: string, constraint: Constraint): boolean {
  const [kind, settings] = read(constraint);
  return /[\p{L}\p{N}]/u.test(answer) && kind.holds(answer, settings);
}
