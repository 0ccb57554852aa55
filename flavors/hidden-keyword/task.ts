import { AgarError, type Random, seededRandom, shuffled } from "agar/kit";
import { type Constraint, describeConstraint } from "./constraints.js";

/** A row's `info`: all that its rewards need. */
export interface TaskInfo {
  /** What the prompt says before its constraints. */
  request: string;
  constraints: Constraint[];
  /** How many of them the row's own prompt states. 0 means all. */
  difficulty: number;
  hidden_word: string;
  /** Words that an answer on the subject is likely to use, beyond the request's own. No prompt shows them. */
  related?: string | null;
  /** Seeds the order and wording of the instructions. Without it, they are as listed, in their first wording. */
  arrangement?: number | null;
  /** The constraints are paid for whatever the answer says. */
  format_only?: boolean | null;
}

/** Each has ten words and a long one, and repeats none, so it fits any range drawn below. */
const CLOSINGS = [
  "That is all there is to mention on this matter.",
  "Thank you for reading this short piece to its end.",
  "Nothing more needs to be said about it right now.",
  "I hope that these few lines turn out quite useful.",
  "Please get in touch if anything here remains in doubt.",
];

/**
 * Nine constraints that one answer can meet together, and before them the banned letter, if there is one. A
 * `literary` task gets no placeholders or stock closing, which would spoil it.
 */
export function drawConstraints(keyword: string, bannedLetter: string, random: Random, literary = false): Constraint[] {
  const pick = <T>(...choices: T[]): T => choices[Math.floor(random() * choices.length)] as T;
  const sentences = pick(3, 4, 5, 6);
  const shortest = pick(6, 8, 10);
  const uses = pick(1, 2, 3);
  const marks = [",", "!", "z"].filter((mark) => mark !== bannedLetter && !keyword.includes(mark));
  const closings = CLOSINGS.filter((text) => !bannedLetter || !text.toLowerCase().includes(bannedLetter)).filter(
    (text) => !text.toLowerCase().includes(keyword),
  );
  const initials = { type: "different_initials" };
  const blanks = literary ? [] : [{ type: "placeholders", min: 2 }];
  const form = pick<Constraint>({ type: "lowercase" }, { type: "uppercase" }, ...blanks);
  // What is to be copied is quoted in the case that is asked for.
  const cased = (text: string): string =>
    form.type === "uppercase" ? text.toUpperCase() : form.type === "lowercase" ? text.toLowerCase() : text;
  return [
    ...(bannedLetter ? [{ type: "no_character", text: bannedLetter }] : []),
    { type: "long_word", min: pick(5, 6) },
    { type: "distinct_words", min: Math.min(pick(15, 20, 25), sentences * shortest) },
    { type: "max_repeats", max: Math.max(pick(3, 4), uses + 1) },
    { type: "no_character", text: pick(...marks) },
    form,
    { type: "keyword", text: cased(keyword), min: uses, ...pick({}, { max: uses }) },
    { type: "sentences", min: sentences, max: sentences },
    { type: "sentence_words", min: shortest, max: shortest + pick(7, 10) },
    closings.length > 0 && !literary
      ? pick<Constraint>(initials, { type: "ends_with", text: cased(pick(...closings)) })
      : initials,
  ];
}

/** The first `difficulty` constraints, or all of them for 0. */
export function activeConstraints({ constraints, difficulty: own }: TaskInfo, difficulty: number = own): Constraint[] {
  if (constraints.length === 0 || !Number.isInteger(difficulty) || difficulty < 0 || difficulty > constraints.length) {
    throw new AgarError("invalid-difficulty", {
      problem: `The difficulty is ${difficulty}, and the task has ${constraints.length} constraints.`,
      fix: "Give the number of constraints to use, or 0 for all.",
    });
  }
  return constraints.slice(0, difficulty || undefined);
}

/** The user's message at any difficulty. By default it is the row's own. */
export function promptFor(info: TaskInfo, difficulty?: number): string {
  const active = activeConstraints(info, difficulty);
  const random = info.arrangement == null ? undefined : seededRandom("arrangement", info.arrangement);
  const instructions = active.map((constraint) => describeConstraint(constraint, random && random() < 0.5));
  return `${info.request}\n\n${(random ? shuffled(instructions, random) : instructions).join(" ")}`;
}
