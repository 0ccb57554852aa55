import { setImmediate } from "node:timers/promises";
import { itemAt } from "../../base/item-at.js";
import type { Encoder } from "../../embed/encoder.js";
import { dot, VectorSearch } from "../../embed/search.js";
import type { Span } from "../../record/finding.js";
import type { SharedWording } from "./containment.js";
import { type EvalItem, evalItem } from "./eval-items.js";
import { Shortlist } from "./shortlist.js";
import { type Window, WordingSearch } from "./wording-search.js";

/** Vectors held at once, however long a text is. */
const CHUNK_WINDOWS = 4096;

/** In characters. Up to here, the model reads every window of a text. */
const SHORT_TEXT = 1500;

export interface Match extends Span {
  item: number;
  score: number;
  method: "cosine" | "containment";
  overlaps: boolean;
}

/** One text under search, with its best matches so far. */
interface Query {
  cosine?: Match;
  containment?: Match;
}

type QueryWindow = Window & { query: Query };

interface Pair {
  window: QueryWindow;
  item: number;
  score: number;
}

/** Compares texts with eval items, by the cosine of their windows and by the n-grams that they share. */
export class OverlapSearch {
  readonly #items: EvalItem[];
  readonly #wording: WordingSearch;
  /** The item in each column of `#vectors`. */
  #columns: number[] = [];
  #vectors: VectorSearch | undefined;
  #shortlist: Shortlist | undefined;
  readonly #embedder: Encoder;
  readonly #threshold: number;

  constructor(items: readonly string[], embedder: Encoder, threshold: number) {
    this.#items = items.map(evalItem);
    this.#wording = new WordingSearch(this.#items);
    this.#embedder = embedder;
    this.#threshold = threshold;
  }

  async nearest(texts: readonly { text: string; everyPassage: boolean }[]): Promise<(Match | undefined)[]> {
    const allScripts = await this.#embedder.readsAllScripts();
    const queries: Query[] = [];
    const rounds: QueryWindow[][] = [];
    for (const [index, { text, everyPassage }] of texts.entries()) {
      if (index % 32 === 31) await setImmediate();
      const reading = this.#wording.read(text, everyPassage);
      const query = { containment: reading.lead && toMatch(reading.lead) };
      queries.push(query);
      const readable = reading.windows.filter(({ nonLatin }) => allScripts || !nonLatin);
      for (const [round, windows] of (text.length > SHORT_TEXT
        ? await this.#likeliest(readable)
        : [readable]
      ).entries()) {
        rounds[round] ??= [];
        for (const window of windows) rounds[round].push({ ...window, query });
      }
    }
    for (const [round, all] of rounds.entries()) {
      // One overlap settles a text. Even a quotation gets the first round, so that a copy is reported with its cosine.
      const windows = all.filter(
        ({ query }) => round === 0 || !(query.cosine?.overlaps || query.containment?.overlaps),
      );
      for (let first = 0; first < windows.length; first += CHUNK_WINDOWS) {
        await this.#scoreWindows(windows.slice(first, first + CHUNK_WINDOWS), allScripts);
      }
    }
    return queries.map(({ cosine, containment }) =>
      cosine?.overlaps || (cosine && !containment?.overlaps) ? cosine : containment,
    );
  }

  async #likeliest(windows: Window[]): Promise<Window[][]> {
    const table = await this.#embedder.tokenTable?.();
    if (!table) return [windows];
    this.#shortlist ??= await Shortlist.open(
      table,
      (this.#embedder.screen ?? this.#embedder).encode,
      this.#items.map(({ text }) => text),
      this.#threshold,
    );
    return this.#shortlist.roundsOf(windows);
  }

  async #scoreWindows(windows: readonly QueryWindow[], allScripts: boolean): Promise<void> {
    const { encode, margin } = this.#embedder.screen ?? { encode: this.#embedder.encode, margin: 0 };
    if (!this.#vectors) {
      this.#columns = [...this.#items.keys()].filter((item) => allScripts || !this.#items[item]?.nonLatin);
      this.#vectors = new VectorSearch(await encode(this.#columns.map((item) => this.#textOf(item))));
    }
    if (this.#columns.length === 0) return;
    const floor = this.#threshold - margin;
    const close: Pair[] = [];
    const best = new Map<Query, Pair>();
    await this.#vectors.scan(await encode(windows.map(({ text }) => text)), (scores, index) => {
      const window = itemAt(windows, index);
      let top = best.get(window.query)?.score ?? -Infinity;
      for (let column = 0; column < scores.length; column++) {
        const score = scores[column] ?? 0;
        // A pair further than twice the margin behind the best one cannot overtake it.
        if (score <= top && (score < floor || score < top - 2 * margin)) continue;
        const pair = { window, item: this.#columns[column] ?? 0, score };
        if (!window.whole && this.#items[pair.item]?.commonplace) continue;
        if (score >= floor) close.push(pair);
        if (score > top) best.set(window.query, pair);
        top = Math.max(top, score);
      }
    });
    const contenders = close.filter(
      ({ window, score }) => score >= (best.get(window.query)?.score ?? score) - 2 * margin,
    );
    const distant = [...best.values()].filter(({ score }) => score < floor);
    for (const pair of [...distant, ...(await this.#rescored(contenders))]) this.#record(pair);
  }

  /** At full precision, so that no verdict rests on the screening model. */
  async #rescored(pairs: readonly Pair[]): Promise<Pair[]> {
    const vectors = await this.#embedder.encode(pairs.flatMap(({ window, item }) => [window.text, this.#textOf(item)]));
    const vectorAt = (index: number): Float32Array => itemAt(vectors, index);
    return pairs.map((pair, index) => ({ ...pair, score: dot(vectorAt(2 * index), vectorAt(2 * index + 1)) }));
  }

  #record({ window: { query, start, end }, item, score }: Pair): void {
    if (query.cosine && query.cosine.score >= score) return;
    // Rounding leaves the cosine of two equal texts just under 1.
    query.cosine = { item, score, method: "cosine", overlaps: score >= this.#threshold - 1e-6, start, end };
  }

  #textOf(item: number): string {
    return itemAt(this.#items, item).text;
  }
}

function toMatch({ item, share, quoted, start, end }: SharedWording): Match {
  return { item, score: share, method: "containment", overlaps: quoted, start, end };
}
