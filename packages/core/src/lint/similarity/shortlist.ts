import { itemAt } from "../../base/item-at.js";
import type { Encode } from "../../embed/encoder.js";
import { dot, VectorSearch } from "../../embed/search.js";
import type { TokenTable } from "../../embed/token-table.js";
import { type Gist, type GistToken, gistReader, type ReadGists, vectorOf } from "./gists.js";
import type { Window } from "./wording-search.js";

/** The nearest windows of a text are read up to this many tokens, however far they are. */
const ALWAYS_READ_TOKENS = 100;

/** Each round of reading may be this many times as long as the last. */
const ROUND_GROWTH = 2;

/** Gists held at once, however long a text is. */
const CHUNK_WINDOWS = 4096;

/** The model leans on how an item begins, so a window may match this many characters of a long one and no more. */
const OPENING = 200;

/** The cosine of gists below which the model's seldom reaches `threshold` (bench/similarity/shortlist-recall.ts). */
const floorFor = (threshold: number): number => 0.38 - 2.5 * Math.max(0, 0.85 - threshold);

/** Long texts have more in common with anything, and with their own rewordings. The shorter of two raises their floor. */
const riseFor = ({ length }: Gist): number => 0.05 * Math.log2(Math.min(Math.max(length / 12, 1), 4));

interface Targets {
  vectors: VectorSearch;
  rises: Float32Array;
}

/** Without `stress`, every token has the same. Weights are evened out, since a name is often light and yet decides. */
function stressed({ tokens }: Gist, stress: (token: GistToken) => number = () => 1): Float32Array {
  return vectorOf(tokens.map((token) => ({ vector: token.vector, weight: token.weight ** 0.7 * stress(token) })));
}

const spellingOf = ({ text }: GistToken): string => text.replace(/^##(?=.)/, "");

/**
 * The model's vector of an item may rest on a few of its words, and pass over a long instruction about format. So each
 * token counts by how near its own vector is to that one.
 */
async function targetsOf(items: readonly string[], read: ReadGists, encode: Encode): Promise<Targets> {
  const meanings = await encode(items);
  const parts = items.flatMap((item, index) =>
    (item.length > 1.5 * OPENING ? [item, item.slice(0, OPENING)] : [item]).map((text) => ({ text, index })),
  );
  const gists = await read(parts.map(({ text }) => text));
  const words = [...new Set(gists.flatMap(({ tokens }) => tokens.map(spellingOf)))];
  const alone = new Map((await encode(words)).map((vector, at) => [itemAt(words, at), vector]));
  const vectors = gists.map((gist, at) => {
    const meaning = itemAt(meanings, itemAt(parts, at).index);
    return stressed(gist, (token) =>
      Math.sqrt(0.03 + Math.max(0, dot(alone.get(spellingOf(token)) ?? meaning, meaning))),
    );
  });
  return { vectors: new VectorSearch(vectors), rises: Float32Array.from(gists, riseFor) };
}

interface Candidate {
  window: Window;
  tokens: number;
  /** How far its best cosine lies above the floor. */
  surplus: number;
}

/** Chooses the windows of a long text that the model reads: those whose gist comes near an eval item's. */
export class Shortlist {
  private constructor(
    private readonly read: ReadGists,
    private readonly targets: Targets,
    private readonly threshold: number,
  ) {}

  static async open(
    table: TokenTable,
    encode: Encode,
    items: readonly string[],
    threshold: number,
  ): Promise<Shortlist> {
    const read = gistReader(table);
    return new Shortlist(read, await targetsOf(items, read, encode), threshold);
  }

  /** In rounds, the likeliest first, so that reading can stop at an overlap. */
  async roundsOf(windows: readonly Window[]): Promise<Window[][]> {
    const ranked: Candidate[] = [];
    for (let first = 0; first < windows.length; first += CHUNK_WINDOWS)
      ranked.push(...(await this.candidates(windows.slice(first, first + CHUNK_WINDOWS))));
    const rounds: Window[][] = [];
    let [read, roundEnd] = [0, 0];
    for (const { window, tokens, surplus } of ranked.sort((left, right) => right.surplus - left.surplus)) {
      if (surplus < 0 && read > 0 && read + tokens > ALWAYS_READ_TOKENS) continue;
      if (rounds.length === 0 || read + tokens > roundEnd) {
        roundEnd = read + ALWAYS_READ_TOKENS * ROUND_GROWTH ** rounds.length;
        rounds.push([]);
      }
      rounds.at(-1)?.push(window);
      read += tokens;
    }
    return rounds;
  }

  private async candidates(windows: readonly Window[]): Promise<Candidate[]> {
    const gists = await this.read(windows.map(({ text }) => text));
    const found: Candidate[] = [];
    const { vectors, rises } = this.targets;
    await vectors.scan(
      gists.map((gist) => stressed(gist)),
      (scores, index) => {
        const gist = itemAt(gists, index);
        const rise = riseFor(gist);
        let best = -1;
        for (let at = 0; at < scores.length; at++)
          best = Math.max(best, (scores[at] ?? 0) - Math.min(rise, rises[at] ?? 0));
        found.push({ window: itemAt(windows, index), tokens: gist.length, surplus: best - floorFor(this.threshold) });
      },
    );
    return found;
  }
}
