import { itemAt } from "../base/item-at.js";
import { readJson } from "./json-in-text.js";

interface Line {
  raw: string;
  indent: number;
  /** Without its indent, and without its list mark if it has one. */
  text: string;
  /** The number or letter of its mark, or "" for a bullet. */
  ordinal?: string;
  /** A blank line, or nothing, is above it. */
  apart: boolean;
}

const ORDINAL = String.raw`\p{Nd}{1,3}|[一二三四五六七八九十]{1,3}|[ivx]{1,5}|[IVX]{1,5}|[a-zA-Z]`;
/** A sign, a decimal point or a colon between digits belongs to the item. */
const NUMBER_MARK = new RegExp(
  String.raw`^(?:#{1,6} )?(\*\*)?(?:[(（[](${ORDINAL})[)）\]]|(${ORDINAL})(?:[.:]\s|[)）、]|\.(?=\*\*))|(\p{Nd}{1,3})(?:[.．：](?!\p{Nd})| [-–—] (?!\p{Nd}))|([①-⑳]|\d(?=\uFE0F?\u20E3))\uFE0F?\u20E3?)\s*(\*\*(?=\s))?\s*`,
  "u",
);
const BULLET = /^(?:[-*+–]\s|[•◦▪●・])\s*/;
const FENCE = /^(?:```|~~~)[\w-]*$/;
const RULE = /^([-*_=])(?: ?\1){2,}$/;
const TITLE = /^#{1,6} |^\*\*[^*]+\*\*[:：]?$/;
const LEADS_ON = /[:：](?:\*\*)?$/;
const ANNOUNCES = /^(?:(?:Sure|Certainly|Of course)[!,.]|Here (?:are|is)\b|Here's\b|以下|下面)(?:.*[.!。])?$/;
const SIGNS_OFF =
  /^(?:(?:I )?hope|Let me know|Feel free|Would you like|Enjoy|These|希望|Espero|J'espère|Ich hoffe)|[!！]$/i;
const QUOTED = /^(?:"([^"]+)"|“([^“”]+)”)$/;

/** An indent up to this only lines the text up under its mark. */
const MARK_WIDTH = 4;

function lineOf(raw: string, above: string | undefined): Line {
  const text = raw.trim();
  const line = { raw, indent: raw.length - raw.trimStart().length, text, apart: !above?.trim() };
  const number = NUMBER_MARK.exec(text);
  if (!number) return BULLET.test(text) ? { ...line, text: text.replace(BULLET, ""), ordinal: "" } : line;
  // In "**1. Title**" the emphasis is the item's.
  const emphasis = number[6] ? "" : (number[1] ?? "");
  return { ...line, text: emphasis + text.slice(number[0].length), ordinal: number.slice(2, 6).find(Boolean) };
}

/** Numbers are marks if they count, and not in "1. Mai" and "3. Oktober". */
function counts(ordinals: string[]): boolean {
  const [first = "", second = ""] = ordinals;
  if (ordinals.length === 1) return /^[1１①一]$/.test(first);
  if (["11", "一二", "iii", "III"].includes(first + second)) return true;
  const code = (ordinal = ""): number => Number(ordinal) || ordinal.charCodeAt(ordinal.length - 1);
  return !/[b-z]/i.test(first) && ordinals.some((ordinal, index) => code(ordinals[index + 1]) === code(ordinal) + 1);
}

/** The lines that start the items of a marked list, or none. */
function headsOf(lines: Line[]): Line[] {
  const marked = lines.filter(({ ordinal }) => ordinal !== undefined);
  const outer = marked.filter(({ indent }) => indent <= (marked[0]?.indent ?? 0) + 1);
  const numbered = outer.filter(({ ordinal }) => ordinal);
  const ordinals = numbered.map(({ ordinal }) => ordinal as string);
  // Among numbers, bullets are parts of an item or notes, unless they just carry the list on.
  const last = numbered.length > 0 ? lines.indexOf(itemAt(numbered, -1)) : -1;
  const carriesOn =
    outer[numbered.length - 1] === lines[last] &&
    !LEADS_ON.test(lines[last]?.text ?? "") &&
    outer.slice(numbered.length).every((line, index) => line === lines[last + 1 + index] && !line.apart);
  const heads = !counts(ordinals) ? outer.filter(({ ordinal }) => !ordinal) : carriesOn ? outer : numbered;
  if (heads.some(({ ordinal }, index) => ordinal && index > 0 && ordinal !== heads[0]?.ordinal)) return heads;
  const plain = withoutTalk(lines).filter(({ ordinal, indent }) => ordinal === undefined && indent === 0);
  return heads.length > plain.length || (heads.length > 1 && heads.length * 2 >= plain.length) ? heads : [];
}

/** Without headings, and without the lone lines that announce the list and sign off. */
function withoutTalk(all: Line[]): Line[] {
  const lines = all.filter(({ raw }) => !FENCE.test(raw.trim()));
  const mostLeadOn = lines.filter(({ text }) => LEADS_ON.test(text)).length * 2 > lines.length + 1;
  const announcer = mostLeadOn ? -1 : lines.slice(0, 2).findIndex(({ text }) => LEADS_ON.test(text));
  const isItem = announcer === 1 && !lines[1]?.apart && !lines[2]?.apart;
  const greets = lines.length > 1 && ANNOUNCES.test(lines[0]?.text ?? "");
  const start = Math.max(isItem && !greets ? 0 : announcer + 1, Number(greets));
  const isSingleSpaced = lines.slice(start + 1).some(({ apart }) => !apart);
  return lines.filter(({ text, apart, ordinal }, index) => {
    if (ordinal !== undefined) return true;
    const next = lines[index + 1];
    if (index < start || /^#{1,6} /.test(text)) return false;
    if (!apart) return true;
    if (next && !next.apart)
      return !((TITLE.test(text) && !TITLE.test(next.text)) || (LEADS_ON.test(text) && !mostLeadOn));
    return !(isSingleSpaced && (index === 0 || !next));
  });
}

/** The lines under a mark that belong to its item. The last item ends at a blank line or a sign-off. */
function bodyOf(head: Line, below: Line[], isLast: boolean): Line[] {
  let fenced = false;
  let belongs = true;
  let above = head;
  const lastFence = below.findLastIndex(({ raw }) => FENCE.test(raw.trim()));
  return below.filter((line, index) => {
    const isFence = FENCE.test(line.raw.trim());
    const opens = isFence && !fenced && index < lastFence;
    const isOwn =
      fenced || opens || line.indent > head.indent || line.ordinal !== undefined || LEADS_ON.test(above.text);
    const isHeading = line.apart && index === below.length - 1 && (TITLE.test(line.text) || LEADS_ON.test(line.text));
    belongs &&= isOwn || (!isFence && !isHeading && (!isLast || (!line.apart && !SIGNS_OFF.test(line.text))));
    if (isFence) fenced = opens;
    above = line;
    return belongs;
  });
}

function markedItems(lines: Line[], heads: Line[]): string[] {
  const isHead = new Set(heads);
  const starts = lines.flatMap((line, index) => (isHead.has(line) ? index : []));
  const groups = heads.map((head, index) => {
    const below = lines.slice(itemAt(starts, index) + 1, starts[index + 1]);
    return { head, body: bodyOf(head, below, index === heads.length - 1) };
  });
  const isSection = ({ head, body }: (typeof groups)[number]): boolean =>
    TITLE.test(head.text) && body.length > 0 && body.every(({ ordinal }) => ordinal !== undefined);
  if (groups.every(isSection)) return groups.flatMap(({ body }) => body.map(({ text }) => text));
  return groups.map(({ head, body }) => {
    const margin = Math.min(head.indent + MARK_WIDTH, ...body.map(({ indent }) => indent));
    const rest = body.map(({ raw, apart }) => `${apart ? "\n\n" : "\n"}${raw.slice(margin).trimEnd()}`);
    return (head.text + rest.join("")).trimStart();
  });
}

/** The items of a list, word for word, without its marks, its headings and the talk around it. */
export function itemsIn(text: string): string[] {
  const json = /^\s*(?:```\w*\s*)?\[\s*"/.test(text) ? readJson(text) : undefined;
  if (json && "value" in json && Array.isArray(json.value) && json.value.every((item) => typeof item === "string"))
    return json.value.filter((item) => item.trim());
  const lines = text
    .split(/\r?\n/)
    .map((raw) => (RULE.test(raw.trimEnd()) ? "" : raw))
    .flatMap((raw, index, all) => (raw.trim() ? lineOf(raw, all[index - 1]) : []));
  const heads = headsOf(lines);
  const found = heads.length > 0 ? markedItems(lines, heads) : withoutTalk(lines).map(({ raw }) => raw.trim());
  const items = found.filter((item) => /[\p{L}\p{N}\p{S}]/u.test(item));
  // Quotes around every item are the list's. Around some, they are the item's.
  return items.length > 1 && items.every((item) => QUOTED.test(item)) ? items.map((item) => item.slice(1, -1)) : items;
}
