import { entryOf } from "../../base/tally.js";

/** A text's letters and digits, without case, accents, spacing, punctuation or invisible characters. */
interface Letters {
  codes: Int32Array;
  /** Where each letter stands in the original text. */
  offsets: Int32Array;
  /** 1 for a letter that begins a word. In scripts without spaces, each one does. */
  wordStarts: Uint8Array;
}

interface Folding {
  codes: number[];
  /** Neither a letter nor invisible, or a word by itself. */
  breaksWord: boolean;
}

const UNSPACED = /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const NOT_SEEN = /[\p{Default_Ignorable_Code_Point}\p{sc=Inherited}'’ʼ]/gu;

const foldings = new Map<number, Folding>();
const ASCII = Array.from({ length: 128 }, (_, point) => fold(point));

function fold(point: number): Folding {
  // Upper case first, so that ß becomes ss.
  const seen = String.fromCodePoint(point).normalize("NFKD").toUpperCase().toLowerCase().replace(NOT_SEEN, "");
  const codes = (seen.match(/[\p{L}\p{N}\p{M}]/gu) ?? []).map((letter) => letter.codePointAt(0) ?? 0);
  return { codes, breaksWord: (seen !== "" && codes.length === 0) || UNSPACED.test(seen) };
}

function foldingOf(point: number): Folding {
  return entryOf(foldings, point, () => fold(point));
}

let scratch = allocate(4096);

function allocate(size: number): Letters {
  return { codes: new Int32Array(size), offsets: new Int32Array(size), wordStarts: new Uint8Array(size) };
}

/** The result is overwritten by the next call: allocating it would cost more than filling it. */
export function lettersOf(text: string): Letters & { count: number } {
  const { codes, offsets, wordStarts } = scratch;
  let count = 0;
  let atBreak = true;
  for (let offset = 0; offset < text.length; offset++) {
    const point = text.codePointAt(offset) ?? 0;
    const folding = (point < 128 && ASCII[point]) || foldingOf(point);
    for (let index = 0; index < folding.codes.length; index++) {
      codes[count] = folding.codes[index] ?? 0;
      offsets[count] = offset;
      wordStarts[count++] = atBreak || folding.breaksWord ? 1 : 0;
      atBreak = false;
    }
    atBreak ||= folding.breaksWord;
    if (point > 0xffff) offset++;
  }
  if (count <= codes.length) return { codes, offsets, wordStarts, count };
  scratch = allocate(2 * count);
  return lettersOf(text);
}

/** Folds one more value into a 32-bit hash. */
export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}
