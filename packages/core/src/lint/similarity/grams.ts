import { lettersOf, mix } from "./letters.js";

/** In Latin letters. Two Han characters or four kana say about as much. */
const GRAM_LENGTH = 8;

/** The n-grams of a text's letters, one starting at each letter that has enough after it. */
export interface Grams {
  hashes: Int32Array;
  /** How much each one says, in Latin letters. */
  weights: Float32Array;
  /** Where each one starts and ends in the original text. */
  starts: Int32Array;
  ends: Int32Array;
}

const isHan = (code: number): boolean => (code >= 0x3400 && code <= 0x9fff) || code >= 0x20000;
const isKana = (code: number): boolean => code >= 0x3040 && code <= 0x30ff;
const lengthOf = (code: number): number => (isHan(code) ? 4 : isKana(code) ? 2 : 1);

/** Hiragana spell grammar and politeness, which unrelated Japanese sentences share. */
const weightOf = (code: number): number => (isKana(code) && code < 0x30a0 ? 0.5 : lengthOf(code));

export function gramsOf(text: string): Grams {
  const { codes, offsets, count } = lettersOf(text);
  const hashes = new Int32Array(count);
  const weights = new Float32Array(count);
  const ends = new Int32Array(count);
  let first = 0;
  for (; first < count; first++) {
    let [hash, length, weight, next] = [0, 0, 0, first];
    for (; next < count && length < GRAM_LENGTH; next++) {
      const code = codes[next] ?? 0;
      hash = mix(hash, code);
      length += lengthOf(code);
      weight += weightOf(code);
    }
    if (length < GRAM_LENGTH) break;
    hashes[first] = hash;
    weights[first] = weight;
    ends[first] = (offsets[next - 1] ?? 0) + ((codes[next - 1] ?? 0) > 0xffff ? 2 : 1);
  }
  return { hashes: hashes.subarray(0, first), weights, starts: offsets.slice(0, first), ends };
}

export interface Profile {
  /** How much the text says, in Latin letters. */
  size: number;
  /** Whether over a third of it is in other scripts. */
  nonLatin: boolean;
  /** Its letters, if it is short. */
  spelling: string | undefined;
}

export function profileOf(text: string): Profile {
  const { codes, count } = lettersOf(text);
  let size = 0;
  let nonLatin = 0;
  for (let index = 0; index < count; index++) {
    const code = codes[index] ?? 0;
    size += weightOf(code);
    if (code >= 0x370) nonLatin += weightOf(code);
  }
  const spelling = count > 0 && count < 64 ? String.fromCodePoint(...codes.subarray(0, count)) : undefined;
  return { size, nonLatin: nonLatin > size / 3, spelling };
}
