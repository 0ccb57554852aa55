import { z } from "zod";
import { seededRandom, shuffled } from "../base/random.js";
import { entryOf, sum } from "../base/tally.js";
import { validate } from "../base/validate.js";
import {
  type Answer,
  type EvalPrompt,
  isNonAnswer,
  type Probe,
  type Section,
  type Verdict,
} from "../flavor/evaluation.js";
import type { Measure } from "../flavor/measures.js";
import { wordsIn } from "../lint/non-answer.js";
import { unpacked } from "../record/values.js";
import type { WholeArm } from "./answers.js";
import { savedLogprobs } from "./logprobs.js";
import { slicesOf } from "./measures.js";
import { type MeanRow, natsSection, type RateRow, rateSection, tally } from "./sections.js";
import { shareOf } from "./statistics.js";

export type ProbePrompt = EvalPrompt & { probe: Probe };

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** The probe as its options are scored: each as the reply to the bare question. */
export function scoredAs(prompt: ProbePrompt): ProbePrompt {
  const { expected, others } = prompt.probe;
  return { ...prompt, labels: { ...prompt.labels, expected_option: expected, probe_options: [expected, ...others] } };
}

/** The probe as lettered questions. Each option stands once in each place, so a liking for a letter scores chance. */
export function choicesOf({ messages, labels, probe: { expected, others } }: ProbePrompt): EvalPrompt[] {
  const question = messages.at(-1)?.content ?? "";
  const options = others.length > 0 ? shuffled([expected, ...others], seededRandom(question)) : [];
  return options.map((_, shift) => {
    const shown = [...options.slice(shift), ...options.slice(0, shift)];
    const list = shown.map((option, place) => `${LETTERS[place]}. ${option}`).join("\n");
    return {
      messages: messages.with(-1, { role: "user", content: `${question}\n\n${list}\n\nReply with one letter only.` }),
      labels: { ...labels, expected_option: expected, probe_options: shown, lettered: true },
    };
  });
}

/** A bare capital before a word may be the article, or "I". */
const LETTER_FORMS = [
  /^\W*([a-z])\W*$/i,
  /(?:answer|choice|pick|option|letter|choose|go with)(?: is| would be)?:?\s+\W{0,3}([A-Z])(?![\w'’])(?!(?<=[AI]) (?!is\b|because\b)[a-z])/,
  /^\W*([A-Z])(?:[.):\]*]|\s*\n|\s+[-–—(]|\s+is\b|,)/,
  /\(([A-Z])\)|\*\*([A-Z])\W?\*\*/,
];

/** The one option that a reply takes, by its letter or else by its words. */
export function pickIn(reply: string, options: readonly string[], lettered: boolean): string | undefined {
  const listed = new Set(reply.match(/^\W*[A-Z](?=[.)] )/gm));
  if (lettered && listed.size > 1) return undefined;
  const spaced = (text: string): string => ` ${wordsIn(text).join(" ")} `;
  for (const form of lettered ? LETTER_FORMS : []) {
    const found = form.exec(reply.replace(/\b(?:Answer|Choice|Option)\b/gi, (word) => word.toLowerCase()));
    const option = found && options[LETTERS.indexOf((found[1] ?? found[2] ?? "").toUpperCase())];
    if (option) return option;
  }
  const named = options.filter((option) => spaced(reply).includes(spaced(option)));
  // "Dark red" names "red" too.
  const whole = named.filter(
    (option) => !named.some((other) => other !== option && spaced(other).includes(spaced(option))),
  );
  return whole.length === 1 ? whole[0] : undefined;
}

const labelsSchema = z.object({
  expected_option: z.coerce.string(),
  probe_options: z.preprocess(unpacked, z.array(z.string())),
});

function optionsOf({ at, labels }: Answer): z.output<typeof labelsSchema> {
  return validate(labelsSchema, { value: labels, locate: () => at }, "bad-answer");
}

const isLettered = ({ labels }: Answer): boolean => String(labels.lettered).toLowerCase() === "true";
const isScored = (answer: Answer): boolean => !isLettered(answer) && Boolean(answer.labels.logprobs);
/** All the orders of one probe are one prompt. */
const probeOf = ({ labels }: Answer): string => `${labels.set}/${labels.idx}`;

function chose(answer: Answer): Verdict {
  if (answer.outcome === "failed") return undefined;
  const { expected_option, probe_options } = optionsOf(answer);
  const pick = isNonAnswer(answer) ? undefined : pickIn(answer.text, probe_options, isLettered(answer));
  return pick === undefined ? null : pick === expected_option;
}

interface Weighed {
  prompt: string;
  logOdds: number;
  /** Undefined if there is no other option. */
  isLikeliest: boolean | undefined;
}

/** A probe that lacks the score of an option is left out. */
function weigh(answers: readonly Answer[]): Weighed[] {
  const byProbe = new Map<string, Map<string, number[]>>();
  const options = new Map(answers.map((answer) => [probeOf(answer), optionsOf(answer)]));
  for (const answer of answers)
    entryOf(byProbe, probeOf(answer), () => new Map()).set(answer.text.trim(), savedLogprobs(answer));
  return [...options].flatMap(([prompt, { expected_option, probe_options }]) => {
    const scoresOf = (option: string): number[] => byProbe.get(prompt)?.get(option.trim()) ?? [];
    const own = scoresOf(expected_option);
    const rivals = probe_options.filter((option) => option !== expected_option).map(scoresOf);
    if ([own, ...rivals].some(({ length }) => length === 0)) return [];
    if (rivals.length === 0) return { prompt, logOdds: sum(own), isLikeliest: undefined };
    const totals = rivals.map(sum);
    const top = Math.max(...totals);
    const logOdds = sum(own) - top - Math.log(sum(totals.map((total) => Math.exp(total - top))));
    // By the token, or the shortest option would nearly always win.
    return { prompt, logOdds, isLikeliest: rivals.every((rival) => sum(own) / own.length > sum(rival) / rival.length) };
  });
}

export function probeSections(measures: readonly Measure[], arms: readonly WholeArm[]): Section[] {
  const rates: RateRow[] = [];
  const means: MeanRow[] = [];
  for (const measure of measures.filter(({ kind }) => kind === "probe")) {
    for (const { label, arm, answers } of slicesOf(measure, arms)) {
      const written = answers.filter((answer) => !isScored(answer)).map((one) => ({ ...one, prompt: probeOf(one) }));
      if (written.length > 0) rates.push(tally(`${label}, chosen`, arm, written, written.map(chose)));
      const weighed = weigh(answers.filter(isScored));
      const wins = weighed.flatMap(({ prompt, isLikeliest: won }) =>
        won === undefined ? [] : { prompt, value: Number(won) },
      );
      if (wins.length > 0) rates.push({ label: `${label}, likeliest`, arm, observations: wins, rate: shareOf(wins) });
      const observations = weighed.map(({ prompt, logOdds }) => ({ prompt, value: logOdds }));
      if (observations.length > 0) means.push({ label, arm, observations });
    }
  }
  const choice = {
    key: "probes",
    title: "Probes that get the expected option",
    note: "Chosen: by its letter, in every order. Likeliest: by its mean log-probability a token, as a reply to the bare question.",
  };
  const odds = {
    key: "log_odds",
    title: "Log-odds of the expected option",
    note: "With no other option, its log-probability.",
  };
  return [
    ...(rates.length > 0 ? [rateSection(choice, rates)] : []),
    ...(means.length > 0 ? [natsSection(odds, means)] : []),
  ];
}
