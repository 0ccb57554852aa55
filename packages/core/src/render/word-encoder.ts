import { entryOf } from "../base/tally.js";
import { type Encoded, NO_LOSS, type Rendered } from "./rendered.js";
import type { PreTokenizer, TokenizerJson } from "./tokenizer-files.js";

/** `size` is in bytes. */
interface Token {
  id: number;
  size: number;
}

type Word = readonly Token[];

/** The pair of lowest rank is joined first. */
interface Merge {
  rank: number;
  id: number;
}

/** A token of a word that is being merged. `merge` would join it to the next. */
interface Piece extends Token {
  next: Piece | undefined;
  merge: Merge | undefined;
}

const CONTRACTIONS = "'s|'t|'re|'ve|'m|'ll|'d";
const GPT2_WORDS = String.raw`${CONTRACTIONS}| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`;
/** The same after each digit has been set apart, so that a digit ends white space as the end of the text does. */
const GPT2_WORDS_AND_DIGITS = String.raw`${CONTRACTIONS}| ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+|\s+(?![^\s\p{N}])|\s+`;
/** Those of Qwen2 and Qwen3, Qwen3.5 and later, and Llama 3. */
const SPLIT_WORDS = [
  String.raw`\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]`,
  String.raw`[\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]`,
  String.raw`\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]`,
].map((core) => String.raw`(?i:${CONTRACTIONS})|[^\r\n\p{L}\p{N}]?${core}+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`);

/** Regex engines differ over what is a letter or a space, above all in the parts of Unicode that still grow. */
const DISPUTED = /[\x85\ufeff]|(?![\0-\u017e\u0180-\u052f]|\ufe0f)[\p{L}\p{N}\p{M}\p{Cn}\p{Cs}]/u;
/** Merging takes time with the square of a word's length. */
const LONGEST_WORD = 200;
const WORDS_KEPT = 200_000;
/** The id of what the vocabulary lacks. */
const UNKNOWN = -1;

/** Byte-level vocabularies write each unprintable byte as a letter from U+0100 on. */
let nextLetter = 256;
const BYTE_LETTERS = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173 ? nextLetter++ : byte),
);

function wordPattern(preTokenizer: PreTokenizer | null | undefined): string | undefined {
  const [bytes, first, ...others] = (preTokenizer?.pretokenizers ?? [preTokenizer]).toReversed();
  if (bytes?.type !== "ByteLevel" || bytes.add_prefix_space || others.length > 0) return undefined;
  if (bytes.use_regex !== false)
    return first ? (first.individual_digits ? GPT2_WORDS_AND_DIGITS : undefined) : GPT2_WORDS;
  const pattern = first?.pattern?.Regex ?? "";
  if (!SPLIT_WORDS.includes(pattern) || first?.behavior !== "Isolated" || first.invert) return undefined;
  const eitherCase = CONTRACTIONS.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  return pattern.replace(`(?i:${CONTRACTIONS})`, eitherCase);
}

/** Matches the longest of the strings at the first place that has one, as a tokenizer finds its added tokens. */
export function anyOf(strings: readonly string[]): RegExp {
  const escaped = strings.toSorted((a, b) => b.length - a.length).map((text) => text.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`(${escaped.join("|") || "(?!)"})`, "g");
}

/**
 * Byte-level BPE that merges each distinct word once, at under half the CPU of the native tokenizer (bench: word-encoder).
 * It declines every tokenizer and every row for which it might not give the same ids.
 */
export class WordEncoder {
  readonly #json: TokenizerJson;
  readonly #words: RegExp;
  readonly #addedTokens: RegExp;
  readonly #added: Map<string, Word>;
  readonly #byteIds: number[];
  /** By the left id, and then the right. */
  readonly #merges = new Map<number, Map<number, Merge>>();
  readonly #known = new Map<string, Word>();

  static for(json: TokenizerJson): WordEncoder | undefined {
    const { model, normalizer, added_tokens } = json;
    const pattern = wordPattern(json.pre_tokenizer);
    const plain =
      model.type === "BPE" &&
      !(model.dropout || model.continuing_subword_prefix || model.end_of_word_suffix) &&
      (!normalizer || normalizer.type === "NFC") &&
      // Tokens that are found before and after normalising are found in two passes.
      added_tokens.every(
        (token) =>
          !(token.single_word || token.lstrip || token.rstrip) && token.normalized === added_tokens[0]?.normalized,
      );
    return pattern && plain ? new WordEncoder(json, pattern) : undefined;
  }

  private constructor(json: TokenizerJson, pattern: string) {
    this.#json = json;
    this.#words = new RegExp(pattern, "gu");
    this.#added = new Map(
      json.added_tokens.map(({ content, id }) => [content, [{ id, size: Buffer.byteLength(content) }]]),
    );
    this.#addedTokens = anyOf([...this.#added.keys()]);
    const { vocab, merges } = json.model;
    this.#byteIds = BYTE_LETTERS.map((letter) => vocab[letter] ?? UNKNOWN);
    merges.forEach((merge, rank) => {
      const [left = "", right = ""] = typeof merge === "string" ? merge.split(" ") : merge;
      const byRight = entryOf(this.#merges, vocab[left] ?? UNKNOWN, () => new Map<number, Merge>());
      byRight.set(vocab[right] ?? UNKNOWN, { rank, id: vocab[left + right] ?? UNKNOWN });
    });
  }

  encode({ text, supervised }: Rendered): Encoded | undefined {
    if (DISPUTED.test(text) || (this.#json.normalizer && text !== text.normalize())) return undefined;
    if (this.#known.size > WORDS_KEPT) this.#known.clear();
    const inBytes = (offset: number): number => Buffer.byteLength(text.slice(0, offset));
    const spans = supervised.map(({ start, end }) => ({ start: inBytes(start), end: inBytes(end) }));
    const input_ids: number[] = [];
    const labels: number[] = [];
    let position = 0;
    let span = spans.shift();
    for (const [index, part] of text.split(this.#addedTokens).entries()) {
      for (const spelling of index % 2 ? [part] : (part.match(this.#words) ?? [])) {
        const word = index % 2 ? this.#added.get(spelling) : (this.#known.get(spelling) ?? this.#merge(spelling));
        if (!word) return undefined;
        for (const { id, size } of word) {
          while (span && span.end <= position) span = spans.shift();
          position += size;
          input_ids.push(id);
          labels.push(span && span.start < position ? id : NO_LOSS);
        }
      }
    }
    return { input_ids, labels };
  }

  #merge(spelling: string): Word | undefined {
    if (spelling.length > LONGEST_WORD) return undefined;
    const { vocab, ignore_merges } = this.#json.model;
    const bytes = Buffer.from(spelling);
    const whole = ignore_merges && vocab[Array.from(bytes, (byte) => BYTE_LETTERS[byte]).join("")];
    const word = typeof whole === "number" ? [{ id: whole, size: bytes.length }] : this.#mergeBytes(bytes);
    if (word.some(({ id }) => id === UNKNOWN)) return undefined;
    // A copy, since a slice would keep its whole row in memory.
    this.#known.set(bytes.toString(), word);
    return word;
  }

  /** Joins the pair of lowest rank, the leftmost first, until none is left. */
  #mergeBytes(bytes: Buffer): Word {
    let first: Piece | undefined;
    for (let at = bytes.length - 1; at >= 0; at--) {
      first = { id: this.#byteIds[bytes[at] ?? 0] ?? UNKNOWN, size: 1, next: first, merge: undefined };
      this.#findMerge(first);
    }
    for (;;) {
      let best: Piece | undefined;
      let beforeBest: Piece | undefined;
      for (let piece = first, before: Piece | undefined; piece; before = piece, piece = piece.next) {
        if (!piece.merge || (best?.merge && best.merge.rank <= piece.merge.rank)) continue;
        best = piece;
        beforeBest = before;
      }
      if (!best?.merge || !best.next) break;
      best.id = best.merge.id;
      best.size += best.next.size;
      best.next = best.next.next;
      this.#findMerge(best);
      if (beforeBest) this.#findMerge(beforeBest);
    }
    const word: Token[] = [];
    for (let piece = first; piece; piece = piece.next) word.push(piece);
    return word;
  }

  #findMerge(piece: Piece): void {
    piece.merge = piece.next && this.#merges.get(piece.id)?.get(piece.next.id);
  }
}
