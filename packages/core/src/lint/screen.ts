import { itemAt } from "../base/item-at.js";
import { entryOf } from "../base/tally.js";
import { foldCluster, isWordUnit } from "./normalise.js";

/**
 * Stretches of text that may hold a phrase, with at least one character to spare on each side. One text can have
 * millions, so each is three numbers in a row: the phrase's index, the start and the end.
 */
export type Leads = number[];

/**
 * Finds leads for many phrases in one pass, so that only those stretches are normalised. It is an Aho-Corasick
 * automaton over symbols: characters folded, stripped of all that normalising might drop or change, and hashed.
 * A lead may be false, but no occurrence goes without one.
 */
export type Screen = (text: string) => Leads;

export interface Screened {
  /** Normalised. */
  phrase: string;
  wholeWords: boolean;
}

interface Ending {
  index: number;
  symbols: number;
  startsWord: boolean;
  endsWord: boolean;
}

const WIDTH = 64;
/** Only the start of a long phrase is screened, which bounds the table. */
const DEPTH = 14;
/** Columns below the symbols': a code unit that has to be looked up, and one that gives no symbol. */
const [LOOK_UP, NONE] = [0, 1];
const FIRST_LETTER = 2;
const FIRST_OTHER = FIRST_LETTER + 26;
const LANES = 4;
const SPACE = 32;

const COLUMNS = new Uint8Array(0x10000);
const symbolCache = new Map<number, number[]>();

function symbolsOf(codePoint: number): number[] {
  let symbols = symbolCache.get(codePoint);
  if (!symbols) {
    const bare = foldCluster(String.fromCodePoint(codePoint), true)
      .normalize("NFD")
      .replace(/[\s\x85\p{M}\p{Cs}*_~`'>]/gu, "");
    symbols = Array.from(bare, (character) => {
      const code = character.codePointAt(0) ?? 0;
      return code >= 97 && code <= 122 ? FIRST_LETTER + code - 97 : FIRST_OTHER + (code % (WIDTH - FIRST_OTHER));
    });
    symbolCache.set(codePoint, symbols);
    const isWholeUnit = codePoint < 0xd800 || (codePoint > 0xdfff && codePoint <= 0xffff);
    if (isWholeUnit && symbols.length < 2) COLUMNS[codePoint] = symbols[0] ?? NONE;
  }
  return symbols;
}

/** Steps from `at` until it has passed `symbols` symbols, or the text's edge. */
function walk(text: string, at: number, step: 1 | -1, symbols: number): number {
  for (let left = symbols; left > 0 && at >= 0 && at < text.length; ) {
    at += step;
    const column = COLUMNS[text.charCodeAt(at) | 0];
    if (column !== NONE) left -= column === LOOK_UP ? symbolsOf(text.codePointAt(at) ?? 0).length : 1;
  }
  return at;
}

function isAsciiLetter(code: number): boolean {
  return (code | 32) >= 97 && (code | 32) <= 122;
}

function addLeads(leads: Leads, text: string, last: number, endings: readonly Ending[]): void {
  for (const { index, symbols, startsWord, endsWord } of endings) {
    // The common false lead, "red" in "required", is told from the original text alone.
    if (endsWord && isAsciiLetter(text.charCodeAt(last + 1)) && isAsciiLetter(text.charCodeAt(last))) continue;
    const spare = symbolsOf(text.codePointAt(last) ?? 0).length - 1;
    const first = walk(text, last, -1, Math.min(symbols, DEPTH) - 1);
    if (startsWord && !spare && isAsciiLetter(text.charCodeAt(first - 1)) && isAsciiLetter(text.charCodeAt(first)))
      continue;
    const start = Math.max(0, walk(text, first, -1, 1));
    const after = walk(text, last, 1, Math.max(0, symbols - DEPTH) + 1);
    const end = after + ((text.codePointAt(after) ?? 0) > 0xffff ? 2 : 1);
    leads.push(index, start, Math.min(end, text.length));
  }
}

export function buildScreen(phrases: readonly Screened[]): Screen {
  const paths = phrases.map(({ phrase }) => [...phrase].flatMap((one) => symbolsOf(one.codePointAt(0) ?? 0)));
  // A state is its row's offset in `next`.
  const next = new Int32Array(WIDTH * paths.reduce((rows, path) => rows + Math.min(path.length, DEPTH), 1));
  const endings = new Map<number, Ending[]>();
  const unscreened: number[] = [];
  let newest = 0;
  for (const [index, path] of paths.entries()) {
    let state = 0;
    for (const symbol of path.slice(0, DEPTH)) {
      if (next[state + symbol] === 0) next[state + symbol] = newest += WIDTH;
      state = next[state + symbol] ?? 0;
    }
    const { phrase, wholeWords } = itemAt(phrases, index);
    const ending = {
      index,
      symbols: path.length,
      startsWord: wholeWords && isWordUnit(phrase[0]),
      endsWord: wholeWords && path.length <= DEPTH && isWordUnit(phrase.at(-1)),
    };
    if (state === 0) unscreened.push(index);
    else entryOf(endings, state, () => []).push(ending);
  }

  const queue = [{ state: 0, fallback: 0 }];
  for (const { state, fallback } of queue) {
    const inherited = endings.get(fallback);
    if (inherited) endings.set(state, [...(endings.get(state) ?? []), ...inherited]);
    for (let symbol = FIRST_LETTER; symbol < WIDTH; symbol++) {
      const child = next[state + symbol] ?? 0;
      const otherwise = state === 0 ? 0 : (next[fallback + symbol] ?? 0);
      if (child === 0) next[state + symbol] = otherwise;
      else queue.push({ state: child, fallback: otherwise });
    }
  }
  // A step that needs attention is stored as its state's complement, so the inner loop has a single test.
  for (const { state } of queue) {
    for (let cell = state + FIRST_LETTER; cell < state + WIDTH; cell++) {
      if (endings.has(next[cell] ?? 0)) next[cell] = ~(next[cell] ?? 0);
    }
    next[state + LOOK_UP] = ~state;
    next[state + NONE] = state;
  }
  return screenOf(next, endings, unscreened);
}

let scratch = Buffer.alloc(0);
let scratchUnits = new Uint16Array(0);

/** `charCodeAt` slows down once it has met several kinds of string, and a typed array does not. Spaces pad the end. */
function unitsOf(text: string): Uint16Array {
  const { length } = text;
  if (scratchUnits.length < length + LANES) {
    scratchUnits = new Uint16Array(length + 0x10000);
    scratch = Buffer.from(scratchUnits.buffer);
  }
  scratch.write(text, "utf16le");
  scratchUnits[length] = scratchUnits[length + 1] = scratchUnits[length + 2] = SPACE;
  return scratchUnits;
}

function screenOf(table: Int32Array, endings: ReadonlyMap<number, Ending[]>, unscreened: readonly number[]): Screen {
  // V8 compiles a closure's constants into the loop, which takes a quarter off its time.
  const next = table;
  const columns = COLUMNS;
  columns[SPACE] = NONE;

  /** Deals with a step that ended a phrase or needs a look-up, and returns the state to go on from. */
  function attend(state: number, column: number, text: string, at: number, leads: Leads): number {
    if (column !== LOOK_UP) addLeads(leads, text, at, endings.get(state) ?? []);
    else {
      for (const symbol of symbolsOf(text.codePointAt(at) ?? 0)) {
        state = next[state + symbol] ?? 0;
        if (state < 0) state = attend(~state, symbol, text, at, leads);
      }
    }
    return state;
  }

  /** Carries a lane on into the next one, for as long as a phrase that began in it may still end. */
  function overrun(state: number, text: string, from: number, leads: Leads): void {
    for (let at = from, left = DEPTH; state !== 0 && left > 0 && at < text.length; at++) {
      const column = columns[scratchUnits[at] ?? 0] ?? 0;
      state = next[state + column] ?? 0;
      if (state < 0) state = attend(~state, column, text, at, leads);
      if (column >= FIRST_LETTER) left--;
    }
  }

  // Each step waits for the one before, so the quarters of the text are walked side by side.
  return (text) => {
    const leads: Leads = [];
    for (const index of unscreened) leads.push(index, 0, text.length);
    const units = unitsOf(text);
    const lane = ((text.length + LANES - 1) / LANES) | 0;
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let at = 0; at < lane; at++) {
      const columnA = columns[units[at] ?? 0] ?? 0;
      const columnB = columns[units[at + lane] ?? 0] ?? 0;
      const columnC = columns[units[at + 2 * lane] ?? 0] ?? 0;
      const columnD = columns[units[at + 3 * lane] ?? 0] ?? 0;
      a = next[a + columnA] ?? 0;
      b = next[b + columnB] ?? 0;
      c = next[c + columnC] ?? 0;
      d = next[d + columnD] ?? 0;
      if ((a | b | c | d) >= 0) continue;
      if (a < 0) a = attend(~a, columnA, text, at, leads);
      if (b < 0) b = attend(~b, columnB, text, at + lane, leads);
      if (c < 0) c = attend(~c, columnC, text, at + 2 * lane, leads);
      if (d < 0) d = attend(~d, columnD, text, at + 3 * lane, leads);
    }
    overrun(a, text, lane, leads);
    overrun(b, text, 2 * lane, leads);
    overrun(c, text, 3 * lane, leads);
    return leads;
  };
}
