import { itemAt } from "../../base/item-at.js";
import { toUnitLength } from "../../embed/search.js";
import { TOKEN_WIDTH, type Token, type TokenTable } from "../../embed/token-table.js";
import { FRAMING, GRAMMAR } from "../paraphrase/english.js";
import { stemOf } from "../paraphrase/stem.js";

/** Rewordings add and drop such words freely. */
const DISCOUNT = { grammar: 0.3, framing: 0.4 };

export interface GistToken extends Token {
  /** The same number for all forms of a word. */
  stem: number;
  isSubject: boolean;
}

/** A text as the set of its tokens. It costs a hundredth of the model's reading, and tells which texts deserve one. */
export interface Gist {
  tokens: GistToken[];
  /** In tokens, repeats and punctuation included. */
  length: number;
}

export type ReadGists = (texts: readonly string[]) => Promise<Gist[]>;

export function gistReader({ tokens, idsOf }: TokenTable): ReadGists {
  const stems = new Map<string, number>();
  const weighted = tokens.map(({ text, vector, weight }, id): GistToken => {
    const stem = stemOf(text);
    if (!stems.has(stem)) stems.set(stem, id);
    const share = GRAMMAR.has(text) ? DISCOUNT.grammar : FRAMING.has(stem) ? DISCOUNT.framing : 1;
    return { text, vector, weight: share * weight, stem: stems.get(stem) ?? id, isSubject: share === 1 };
  });
  return async (texts) =>
    (await idsOf(texts)).map((ids) => ({
      tokens: [...new Set(ids)].map((id) => itemAt(weighted, id)).filter(({ weight }) => weight > 0),
      length: ids.length,
    }));
}

const NOTHING = { vector: new Float32Array(TOKEN_WIDTH), weight: 0 };

/** The weighted sum of the tokens' vectors, at unit length. Adding four at a time is faster. */
export function vectorOf(tokens: readonly Pick<Token, "vector" | "weight">[]): Float32Array {
  const total = new Float32Array(TOKEN_WIDTH);
  for (let first = 0; first < tokens.length; first += 4) {
    const { vector: a, weight: ofA } = tokens[first] ?? NOTHING;
    const { vector: b, weight: ofB } = tokens[first + 1] ?? NOTHING;
    const { vector: c, weight: ofC } = tokens[first + 2] ?? NOTHING;
    const { vector: d, weight: ofD } = tokens[first + 3] ?? NOTHING;
    for (let at = 0; at < total.length; at++)
      total[at] = (total[at] ?? 0) + ofA * (a[at] ?? 0) + ofB * (b[at] ?? 0) + ofC * (c[at] ?? 0) + ofD * (d[at] ?? 0);
  }
  return toUnitLength(total);
}
