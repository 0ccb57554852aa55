import { isEnclosed, isLedInto, isMention, isQuoted, type Mark, markOf, runsOn, withoutLead } from "./markup.js";
import { REASONING_FORMS } from "./reasoning-forms.js";

/** A stretch of a reply, word for word, and where it starts. */
interface Piece {
  kind: "reasoning" | "answer";
  text: string;
  offset: number;
}

/** What is known of a reply besides its text. */
interface Setting {
  /** The turns that it answers. */
  prompt?: readonly { role: string; content: string }[];
  /** Blocks that it is known to have been asked for. */
  tags?: readonly string[];
  /** Reasoning that came in a field of its own. */
  reasoning?: string;
}

/** Each tag that is weighed costs a pass over the text. */
const MAX_TAGS = 50;

const anyOf = (patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join("|")})`;

const FORMS = REASONING_FORMS.map(({ open, close, alone = close, answer, word }) => ({
  word,
  leading: new RegExp(`^${anyOf([open])}`, "u"),
  opens: new RegExp(open, "gu"),
  closes: new RegExp(close, "gu"),
  alone: alone && new RegExp(alone, "gu"),
  answerOpen: answer?.[0].test("") === false && new RegExp(`^${anyOf([answer[0]])}`, "u"),
  answerClose: answer && new RegExp(`${anyOf([answer[1]])}\\s*$`, "u"),
}));
type Form = (typeof FORMS)[number];

// Most texts have no reasoning, and these tests are all that they cost.
const ANY_START = new RegExp(
  anyOf(FORMS.flatMap(({ leading, answerOpen }) => [leading, answerOpen || []].flat())),
  "u",
);
const ANY_ALONE = new RegExp(anyOf(FORMS.flatMap(({ alone }) => alone || [])));

/** Every closing mark has one of these, and looking for them is much quicker than `ANY_ALONE`. */
export function mayClose(text: string): boolean {
  return text.includes("<") || text.includes("[") || text.includes("◁") || text.includes("final");
}

/** The words that follow a tag which is the subject of a sentence. */
const PREDICATE = /^(?: (?:and|or|tag|block|token|can|will|\p{Ll}+s)\b|[,:] \p{Ll}| ?(?:是|标签|和|は|タグ))/u;

function marksOf(text: string, pattern: RegExp, from = 0): Mark[] {
  const marks: Mark[] = [];
  for (const match of text.matchAll(pattern)) if (match.index >= from && marks.push(markOf(match)) === MAX_TAGS) break;
  return marks;
}

/** With no prompt to go by, any such tag may have been asked for. */
function isAskedFor(word: string | undefined, { prompt, tags }: Setting): boolean {
  if (!word) return false;
  if (tags?.includes(word)) return true;
  const named = new RegExp(`</?${word}>|\\b${word}\\b.{0,60}\\btags?\\b|\\btags?\\b.{0,60}\\b${word}\\b`, "i");
  return prompt?.some(({ role, content }) => role !== "assistant" && named.test(content)) ?? true;
}

/** The block that opens `text`: where its reasoning starts, and its closing tag if it has one. */
function leadingBlock(text: string, { leading, closes }: Form): { start: number; close?: Mark } | undefined {
  const start = leading.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  const marks = marksOf(text, closes, start).filter((mark) => !isQuoted(text, mark));
  const close = marks.find((mark) => !isMention(text, mark) && !isEnclosed(text, mark)) ?? marks[0];
  const isSubject = (at: number): boolean => PREDICATE.test(text.slice(at, at + 30));
  // "<think> opens the block, and </think> ends it", or "<think>...</think> is the block".
  if (isSubject(start) && (!close || isLedInto(text, close))) return undefined;
  if (close && /^[ .…]*$/.test(text.slice(start, close.start)) && isSubject(close.end)) return undefined;
  return { start, close };
}

/** The end of a block that the chat template opened in the prompt. */
function loneClose(text: string, { alone, opens }: Form): Mark | undefined {
  const isMarkup = (mark: Mark): boolean => !isMention(text, mark) && !isEnclosed(text, mark);
  const close = (alone ? marksOf(text, alone) : []).find((mark) => {
    const [head, tail] = [text.slice(Math.max(0, mark.start - 20), mark.start), text.slice(mark.end)];
    if (!isMarkup(mark) || isLedInto(text, mark)) return false;
    // Code that is indented, or has no fence.
    if (/\n[ \t]+$/.test(head) || /^(?:<\/|\/|\\n)/.test(tail)) return false;
    if (runsOn(text, mark) && (!/\S$/.test(head) || !/^ /.test(tail))) return false;
    // A colon presents the tag, unless the line breaks are just those that templates teach.
    if (/[:：]\s*$/.test(head)) return /[:：] ?\r?\n$/.test(head) && /^(?:\r?\n){2}\s*\S/.test(tail);
    return /\S/.test(tail) || /[.!?。\n]$/.test(head);
  });
  return close && !marksOf(text, opens).some((mark) => mark.start < close.start && isMarkup(mark)) ? close : undefined;
}

function piecesIn(content: string, form: Form, opened: boolean): Piece[] | undefined {
  const pieces: Piece[] = [];
  let at = 0;
  const add = (kind: Piece["kind"], start: number, end: number): void => {
    const text = withoutLead(content.slice(start, end));
    const isWhole = kind === "answer" && end === content.length;
    pieces.push({ kind, text: isWhole ? text : text.trimEnd(), offset: end - text.length });
  };
  const nextWord = (): number => content.length - content.slice(at).trimStart().length;
  if (!opened) {
    const close = loneClose(content, form);
    if (!close) return undefined;
    add("reasoning", 0, close.start);
    at = close.end;
  }
  while (pieces.length < MAX_TAGS) {
    const from = nextWord();
    const block = leadingBlock(content.slice(from), form);
    if (!block) break;
    add("reasoning", from + block.start, block.close ? from + block.close.start : content.length);
    at = block.close ? from + block.close.end : content.length;
  }
  const from = nextWord();
  const wrapper = form.answerOpen ? form.answerOpen.exec(content.slice(from))?.[0] : undefined;
  if (wrapper && !PREDICATE.test(content.slice(from + wrapper.length))) at = from + wrapper.length;
  if (at === 0) return undefined;
  add("answer", at, at + (form.answerClose?.exec(content.slice(at))?.index ?? content.length - at));
  return pieces;
}

/**
 * A reply as reasoning and answer, in order. Reasoning counts only before the answer: a tag further in is being
 * talked about. A block that never closes leaves an empty answer.
 */
export function piecesOf(content: string, setting: Setting = {}): Piece[] {
  const given = setting.reasoning?.trim();
  const starts = ANY_START.test(content.trimStart());
  for (const opened of [true, false]) {
    if (!(opened ? starts : mayClose(content) && ANY_ALONE.test(content))) continue;
    for (const form of FORMS) {
      const pieces = piecesIn(content, form, opened);
      if (!pieces || isAskedFor(form.word, setting)) continue;
      // Some servers fill the field and leave the block too. Any other block is the answer's own.
      if (!given) return pieces;
      if (pieces.every(({ kind, text }) => kind === "answer" || !text || text.trim() === given))
        return pieces.slice(-1);
    }
  }
  return [{ kind: "answer", text: content, offset: 0 }];
}

/** After their reasoning, Hunyuan and GLM-V wrap the answer in the first of these, and Granite and Ernie in the second. */
const WRAPPED_ANSWER = /^\s*<(answer|response)>([\s\S]*)<\/\1>\s*$/;

/** Separates thinking that a server left in a model's reply. */
export function splitReasoning(content: string, setting: Setting = {}): { text: string; reasoning?: string } {
  const pieces = piecesOf(content, setting);
  const text = pieces.pop()?.text ?? "";
  const reasoning = pieces.flatMap((piece) => piece.text || []).join("\n\n") || setting.reasoning;
  if (!reasoning) return { text };
  const [, word, answer = ""] = WRAPPED_ANSWER.exec(text) ?? [];
  return { text: word && !isAskedFor(word, setting) ? withoutLead(answer).trimEnd() : text, reasoning };
}
