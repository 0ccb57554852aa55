import type { Encoding, Tokenizer } from "tokenizers";
import { messageOf } from "../base/errors.js";
import { type Encoded, NO_LOSS, type Rendered } from "./rendered.js";
import { invalidTokenizer, openTokenizer, type TokenizerFiles } from "./tokenizer-files.js";
import { WordEncoder } from "./word-encoder.js";

function labelled(encoding: Encoding, { text, supervised }: Rendered): Encoded {
  // The tokenizer counts code points.
  const inPoints = (offset: number): number => text.slice(0, offset).replace(/[\ud800-\udbff]/g, "").length;
  const spans = supervised.map(({ start, end }) => ({ start: inPoints(start), end: inPoints(end) }));
  const input_ids = encoding.getIds();
  const offsets = encoding.getOffsets();
  let span = spans.shift();
  const labels = input_ids.map((id, token) => {
    const [start = 0, end = 0] = offsets[token] ?? [];
    while (span && span.end <= start) span = spans.shift();
    return span && span.start < end ? id : NO_LOSS;
  });
  return { input_ids, labels };
}

/** Turns rendered text into ids and labels. Hugging Face's native tokenizer takes whatever `WordEncoder` declines. */
export class Encoder {
  readonly #files: TokenizerFiles;
  readonly #byWord: WordEncoder | undefined;
  #tokenizer: Promise<Tokenizer> | undefined;

  constructor(files: TokenizerFiles) {
    this.#files = files;
    this.#byWord = WordEncoder.for(files.json);
  }

  async encode(rows: readonly Rendered[]): Promise<Encoded[]> {
    const encoded = rows.map((row) => this.#byWord?.encode(row) ?? row);
    const declined = encoded.filter((row) => "text" in row);
    const texts = declined.map(({ text }) => text);
    const encodings =
      texts.length > 0 ? await (await this.#native()).encodeBatch(texts, { addSpecialTokens: false }) : [];
    let next = 0;
    return encoded.map((row) => {
      if (!("text" in row)) return row;
      const encoding = encodings[next++];
      if (!encoding) throw invalidTokenizer(this.#files.name, "It left a row without tokens.");
      return labelled(encoding, row);
    });
  }

  async decode(runs: number[][]): Promise<string[]> {
    return (await this.#native()).decodeBatch(runs, false);
  }

  #native(): Promise<Tokenizer> {
    this.#tokenizer ??= openTokenizer(this.#files).catch((error) => {
      throw invalidTokenizer(this.#files.name, messageOf(error));
    });
    return this.#tokenizer;
  }
}
