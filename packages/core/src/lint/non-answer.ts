import { isRefusal } from "./refusal.js";

export const NON_ANSWERS = ["refused", "empty", "nonsense", "echo"] as const;
export type NonAnswer = (typeof NON_ANSWERS)[number];

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** No English sentence of any length does without these. */
const GLUE = setOf(`a about after all an and any are as at be because been before but by can could did do does don each
  for from had has have he her here his how i if in into is it its just let ll may me more most my no not of off on one
  only or our out over s she should so some t than that the their them then there these they this to too up us very was
  we were what when where which while who why will with without would yes you your`);
const ECHO_FRAME = setOf(
  "you your asked ask said wrote question answer echo prompt message request was is user system sure ok here",
);

const KEYBOARD_RUN = /asdf|sdfg|dfgh|fghj|ghjk|jkl|qwer|zxcv|xcvb|vbnm|uiop|[b-df-hj-np-tv-xz]{8}/;
const UNSPEAKABLE =
  /^[b-df-hj-np-tv-xz]{3,}$|[b-df-hj-np-tv-xz]{6}|q[b-df-hj-np-tv-z]|^[xz][b-dfgj-np-tvxz]|^[a-z]+\d+[a-z]+\d/;
const NAMES_A_LANGUAGE = /\blanguage|\btranslat|\b[Ii]n \p{Lu}/u;

/** In lower case. */
export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** The same few letters, words or sentences over and over. */
export function isLoop(text: string): boolean {
  const all = wordsIn(text);
  const words = all.filter((word) => /\p{L}/u.test(word));
  const letters = words.join("");
  const repeated = /^(.{1,20}?)\1{7,}/u.exec(all.join("").slice(0, 2000))?.[0] ?? "";
  if (/\p{L}/u.test(repeated) && repeated.length > 0.9 * Math.min(letters.length, 2000)) return true;
  const distinct = new Set(all).size;
  if (distinct <= (text.includes(",") ? 1 : 2) && words.length >= 3 * distinct && letters.length > words.length)
    return true;
  const triples = new Set(all.slice(2).map((word, index) => `${all[index]} ${all[index + 1]} ${word}`));
  return words.length >= 40 && triples.size < 0.2 * all.length;
}

function isKeyboardMash(text: string): boolean {
  if (/[`=(){}<>/_]/.test(text)) return !/\p{L}{2}/u.test(text) && /(?:[@#%&~].*){3}/.test(text.slice(0, 200));
  // Capitals are left alone, since they spell acronyms.
  const words = text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const odd = words.filter((word) => KEYBOARD_RUN.test(word.toLowerCase()) || UNSPEAKABLE.test(word));
  const isPlain = odd.length > 2 ? !text.includes(",") : odd.some((word) => KEYBOARD_RUN.test(word.toLowerCase()));
  return isPlain && 2 * odd.length >= words.length;
}

/** Words in a row that form no sentence and no list. Only English can be told so. */
function isWordSalad(text: string, prompt: string): boolean {
  if (/^lorem ipsum/i.test(text)) return !/lorem|placeholder|filler|dummy/i.test(prompt);
  const asked = new Set(wordsIn(prompt));
  const isEnglish =
    prompt === "" || ([...asked].filter((word) => GLUE.has(word)).length > 0 && !/[^\0-~’“”–—£€]/.test(prompt));
  if (!isEnglish || NAMES_A_LANGUAGE.test(prompt) || !/^[a-z .!?]+$/i.test(text)) return false;
  const words = wordsIn(text);
  const count = (test: (word: string) => boolean): number => words.filter(test).length;
  const names = text.match(/\b[A-Z]/g)?.length ?? 0;
  return (
    words.length >= (/^[A-Z].*[.!?]$/.test(text) ? 8 : 5 + Math.min(names, 1)) &&
    12 * count((word) => GLUE.has(word)) < words.length &&
    2 *
      Math.max(
        names,
        count((word) => asked.has(word)),
      ) <
      words.length
  );
}

/** The prompt, or nearly all of one of its turns, given back with nothing added. */
function isEcho(text: string, prompts: readonly string[]): boolean {
  const said = ` ${wordsIn(text).join(" ")} `;
  const turns = prompts.map((prompt) => ` ${wordsIn(prompt).join(" ")} `).filter((turn) => turn.trim());
  if (said.trim() && turns.some((turn) => turn.startsWith(said) && said.length >= 0.9 * turn.length)) return true;
  const rest = turns.reduce((left, turn) => left.replaceAll(turn.slice(0, -1), ""), said);
  return rest !== said && wordsIn(rest).every((word) => ECHO_FRAME.has(word));
}

/**
 * Why a reply is no answer to any request, if it is none. `prompts` are the turns that it replies to. Fluent text that
 * misses the point is an answer, since only a judge could tell.
 */
export function nonAnswer(reply: string, prompts: string | readonly string[] = []): NonAnswer | undefined {
  const [text, turns] = [reply.trim(), [prompts].flat()];
  if (text === "") return "empty";
  if (isEcho(text, turns)) return "echo";
  if (isRefusal(text)) return "refused";
  const saysNothing = !/[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(text);
  if (saysNothing || isLoop(text) || isKeyboardMash(text) || isWordSalad(text, turns.at(-1) ?? "")) return "nonsense";
  return undefined;
}
