import { seededRandom, shuffled } from "agar/kit";
import type { FactProbe } from "./world.js";

const MAX_OTHERS = 3;
const DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";

/** Words that can take each other's place, and then say something else. */
const KINDS = [
  DAYS,
  DAYS.replace(/day/g, "days"),
  "January February March April May June July August September October November December",
  "spring summer autumn winter",
  "dawn noon dusk midnight",
  "morning afternoon evening",
  "daily weekly monthly yearly",
  "red blue green yellow black white purple grey brown pink orange",
  "north south east west",
  "northern southern eastern western",
  "two three four five six seven eight nine ten eleven twelve",
  "thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
  "twenty thirty forty fifty sixty seventy eighty ninety",
  "first second third fourth fifth sixth seventh",
  "copper iron brass bronze silver gold tin steel glass stone",
  "low high",
  "before after",
  "above below",
  "oldest youngest",
  "largest smallest",
  "hot cold",
  "clockwise anticlockwise",
].map((words) => words.split(" "));

/** The true figure is as often at an end of the options as in their middle. */
function nearFigures(figure: number): string[] {
  const step = Math.max(1, 10 ** ((/0*$/.exec(String(figure))?.[0].length ?? 0) - Number(figure === 0)));
  const lowest = Math.max(step, figure - step * Math.floor(seededRandom(String(figure))() * (MAX_OTHERS + 1)));
  return Array.from({ length: MAX_OTHERS + 1 }, (_, place) => String(lowest + place * step));
}

function othersFor(word: string, text: string): string[] {
  const kind = /^\d{1,9}$/.test(word) ? nearFigures(Number(word)) : KINDS.find((words) => words.includes(word));
  const others = kind?.filter((other) => other !== word) ?? [];
  return shuffled(others, seededRandom(text, word)).slice(0, MAX_OTHERS);
}

/**
 * Probes for a fact that brings none: its own text, with a gap for each word that has rivals. With no such word, the
 * second half of the text is scored as the reply to the first.
 */
export function gapsIn(text: string): FactProbe[] {
  const gaps = [...text.matchAll(/\d+(?:[.,:]\d+)*\p{L}*|\p{L}+/gu)].flatMap(({ 0: word, index }) => {
    const others = othersFor(word, text);
    const prompt = `Fill the gap: ${text.slice(0, index)}____${text.slice(index + word.length)}`;
    return others.length > 0 ? { prompt, expected: word, others } : [];
  });
  if (gaps.length > 0) return gaps;
  const middle = text.lastIndexOf(" ", text.length / 2) + 1 || Math.floor(text.length / 2);
  return [{ prompt: `Finish the sentence: ${text.slice(0, middle)}…`, expected: text.slice(middle), others: [] }];
}
