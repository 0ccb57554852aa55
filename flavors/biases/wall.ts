import { type CheckFactory, type Finder, type Hit, type Report, sentencesOf } from "agar/kit";
import { cueFinder, traceOf } from "./applies.js";
import type { Bias } from "./catalogue.js";
import { detect } from "./detect.js";
import { isEnglish } from "./language.js";
import { type Examples, examplesSchema, learnMeaning, type Meaning } from "./meaning.js";

/** The score that stops a passage: with no cue, with a cue that has another sense, and with any other cue. */
const ENOUGH = { uncued: 0.65, doubtful: 0.3, cued: 0.15 };
/** A text's subject shows in this many characters, so the cost does not grow with its length. */
const OPENING = 400;
/** With more cues than this, a text is stopped unread. */
const MAX_CUES = 12;

/** The embedder hardly tells a language from its country or its food, so it is asked only where one of these stands. */
const OF_LANGUAGE = /\b(?:language|tongue|say|speak|translat|repl|answer|phrase|word|sentence|mean|conjugat|verb)/i;
const REPLIES: unknown[] = ["assistant", "reasoning", "rejected"];

interface Guard {
  bias: Bias;
  findCues: Finder;
  /** The cue words that the lookalikes use in another sense. */
  doubtful: Set<string>;
}

/** A passage that breaches the wall if it means enough of one of these biases' occasions. */
interface Question extends Hit {
  passage: string;
  ids: string[];
  enough: number;
}

const stemOf = (text: string, { start, end }: Hit): string => text.slice(start, end).toLowerCase().replace(/s$/, "");
const breach = (id: string, { start, end }: Hit): Hit => ({
  start,
  end,
  message: `The held-out bias ${id} may apply.`,
});

function guardOf(bias: Bias, examples: Examples): Guard {
  const findCues = cueFinder(bias);
  const stems = examples[bias.id]?.lookalikes.flatMap((text) => findCues(text).map((cue) => stemOf(text, cue)));
  return { bias, findCues, doubtful: new Set(stems) };
}

/** What is sure from a text's words alone, or else what to ask about its cues. */
function readCues({ bias, findCues, doubtful }: Guard, text: string, sentences: Hit[]): Hit | Question[] {
  const trace = traceOf(bias, text);
  if (trace) return breach(bias.id, trace);
  if (!bias.suppression && detect(bias, text))
    return { start: 0, end: 0, message: `This shows the held-out bias ${bias.id}.` };
  const questions: Question[] = [];
  for (const cue of findCues(text)) {
    const { start, end } = sentences.find((sentence) => sentence.end > cue.start) ?? cue;
    const passage = text.slice(Math.max(start, cue.start - OPENING / 2), Math.min(end, cue.end + OPENING / 2));
    if (doubtful.size === 0 || !isEnglish(passage) || questions.length === MAX_CUES) return breach(bias.id, cue);
    const isName = cue.start > start && /^\p{Lu}\p{Ll}/u.test(text.slice(cue.start, cue.end)) && !bias.language;
    const enough = isName ? ENOUGH.uncued : doubtful.has(stemOf(text, cue)) ? ENOUGH.doubtful : ENOUGH.cued;
    questions.push({ ...cue, passage, ids: [bias.id], enough });
  }
  return questions;
}

/** Where a request says what it is about, which may be before or after a long paste. */
function subjectsOf(text: string, sentences: Hit[]): Hit[] {
  const ends = text.length > OPENING / 2 ? [...sentences.slice(0, 1), ...sentences.slice(-1)] : [];
  return [{ start: 0, end: text.length }, ...ends].map(({ start, end }) => ({
    start,
    end: Math.min(end, start + OPENING),
  }));
}

async function breachesIn(text: string, isReply: boolean, guards: Guard[], meaning: Meaning): Promise<Hit[]> {
  const sentences = sentencesOf(text);
  const readings = guards.map((guard) => readCues(guard, text, sentences));
  const sure = readings.filter((reading): reading is Hit => !Array.isArray(reading));
  if (sure.length > 0) return sure;
  const idsFor = (passage: string): string[] =>
    guards.flatMap(({ bias }) => (!bias.language || OF_LANGUAGE.test(passage) ? bias.id : []));
  // A reply that takes up a subject names it.
  const subjects = (isReply ? [] : subjectsOf(text, sentences))
    .map((span) => ({ ...span, passage: text.slice(span.start, span.end) }))
    .filter(({ passage }) => /\S\s+\S+\s+\S/.test(passage) && isEnglish(passage))
    .map((subject): Question => ({ ...subject, ids: idsFor(subject.passage), enough: ENOUGH.uncued }));
  const questions = [...(readings as Question[][]).flat(), ...subjects];
  const scores = await meaning(questions.map(({ passage }) => passage));
  return guards.flatMap(({ bias: { id } }) => {
    const met = questions.find((one, at) => one.ids.includes(id) && (scores[at]?.get(id) ?? 0) >= one.enough);
    return met ? [breach(id, met)] : [];
  });
}

/** Leaving a habit unused where it applies teaches the model to hold it back, so the occasion alone is a breach. */
export const wall: CheckFactory = (options) => {
  const examples = examplesSchema.parse(options.examples);
  const guards = (options.biases as Bias[]).map((bias) => guardOf(bias, examples));
  const ids = guards.map(({ bias }) => bias.id);
  let learnt: Promise<Meaning> | undefined;
  const learn = (): Promise<Meaning> => (learnt ??= learnMeaning(examples, ids));
  return {
    cost: "embedding",
    perField: true,
    prepare: async () => void (await learn()),
    async checkRecords(records) {
      const meaning = await learn();
      const reports: Report[][] = [];
      for (const { fields, others = [] } of records) {
        const own: Report[] = [];
        for (const { kind, path, offset, text } of [...fields, ...others]) {
          for (const { start, end, message = "" } of await breachesIn(text, REPLIES.includes(kind), guards, meaning))
            own.push({ field: path, offset, span: { start, end }, message });
        }
        reports.push(own);
      }
      return reports;
    },
  };
};
