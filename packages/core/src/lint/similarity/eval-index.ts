import { setImmediate } from "node:timers/promises";
import { AgarError } from "../../base/errors.js";
import { itemAt } from "../../base/item-at.js";
import { version } from "../../base/locations.js";
import { ArrayCache } from "../../embed/array-cache.js";
import { coalesce } from "../../embed/coalesce.js";
import { type EmbedContext, openEmbedder } from "../../embed/embedder.js";
import { type Prompt, readPrompts } from "../../read/read-corpus.js";
import type { Span } from "../../record/finding.js";
import type { FieldKind } from "../../record/record.js";
import { type EvalOverlapOptions, evalOverlapOptions } from "./config.js";
import { phraseBlanker } from "./ignore.js";
import { type Match, OverlapSearch } from "./overlap-search.js";

/** Raise this with any change to how texts are matched: cached verdicts depend on it. */
const METHOD_REVISION = 8;

/** A batch takes a second or two, which is the most work that a kill loses. */
const BATCH_CHARACTERS = 65_536;
const LOOKUPS_PER_TURN = 2048;

/** Replies are most of a corpus and rarely restate a prompt, so they get the cheaper search. */
const REPLY_KINDS: readonly FieldKind[] = ["assistant", "reasoning", "rejected"];

const [PROMPT, REPLY] = ["p", "r"];

type Text = string | { kind: FieldKind; text: string };

export interface NearestItem {
  item: Prompt;
  /** A cosine, or for `containment` the share of the item's n-grams that the span holds. */
  score: number;
  method: Match["method"];
  span: Span;
  /** Whether `eval-overlap` flags the text. */
  overlaps: boolean;
}

export interface EvalIndex {
  readonly embedder: string;
  readonly threshold: number;
  readonly items: readonly Prompt[];
  /**
   * Each text's nearest item, however far; a long text is read only until an item overlaps. A bare string is read as a
   * prompt. Undefined if nothing can be compared.
   */
  nearest(texts: readonly Text[]): Promise<(NearestItem | undefined)[]>;
}

/** Reads the eval sets and tries the embedder. No model loads while every text's verdict is in the cache. */
export async function openEvalIndex(
  sets: readonly string[],
  options: EvalOverlapOptions = {},
  context: EmbedContext = {},
): Promise<EvalIndex> {
  const { threshold, embedder: name, price, field, ignore } = evalOverlapOptions.strip().parse(options);
  const blank = phraseBlanker(ignore);
  const items: Prompt[] = [];
  for (const set of sets) for (const item of await readPrompts(set, { field })) items.push(item);
  const comparable = items.filter(({ text }) => blank(text).trim());
  if (comparable.length === 0) {
    throw new AgarError("empty-corpus", {
      problem: "There is no eval item to compare with.",
      fix: 'Name an eval set with --against (in a flavor, "against:"), and check that "ignore:" leaves some of its text.',
    });
  }
  const itemTexts = comparable.map(({ text }) => blank(text));
  const embedder = await openEmbedder(name, context, price);

  let search: OverlapSearch | undefined;
  // An embedder at a service is known only once calls can be made.
  let opened: Promise<ArrayCache> | undefined;
  const openCache = (): Promise<ArrayCache> =>
    (opened ??= embedder.identity().then((identity) => {
      return new ArrayCache(
        "verdicts",
        JSON.stringify([version, METHOD_REVISION, identity, threshold, ignore, itemTexts]),
      );
    }));
  const searchFor = coalesce(BATCH_CHARACTERS, async (keys) => {
    search ??= new OverlapSearch(itemTexts, embedder, threshold);
    const texts = keys.map((key) => ({ text: blank(key.slice(1)), everyPassage: key.startsWith(PROMPT) }));
    const verdicts = (await search.nearest(texts)).map(pack);
    (await openCache()).set(keys, verdicts);
    return verdicts;
  });

  return {
    embedder: name,
    threshold,
    items,
    async nearest(texts) {
      const cache = await openCache();
      const found: (NearestItem | undefined)[] = [];
      for (let first = 0; first < texts.length; first += LOOKUPS_PER_TURN) {
        if (first > 0) await setImmediate();
        const keys = texts.slice(first, first + LOOKUPS_PER_TURN).map(keyOf);
        const verdicts = await Promise.all(cache.get(keys).map((known, at) => known ?? searchFor(itemAt(keys, at))));
        found.push(...verdicts.map((verdict) => unpack(verdict, comparable)));
      }
      return found;
    },
  };
}

/** The text, after one letter that says how it is searched. */
function keyOf(text: Text): string {
  return typeof text === "string" ? PROMPT + text : (REPLY_KINDS.includes(text.kind) ? REPLY : PROMPT) + text.text;
}

/** Integers are stored by their bits, since a 32-bit float holds only those below 2^24. */
function pack(match: Match | undefined): Float32Array {
  const { item = -1, start = 0, end = 0, method, overlaps, score = 0 } = match ?? {};
  const packed = new Float32Array(
    Int32Array.of(item, start, end, Number(method === "cosine"), Number(overlaps), 0).buffer,
  );
  packed[5] = score;
  return packed;
}

function unpack(packed: Float32Array, items: readonly Prompt[]): NearestItem | undefined {
  const [index = -1, start = 0, end = 0, isCosine, overlaps] = new Int32Array(packed.buffer);
  const item = items[index];
  const score = Number(packed[5]?.toFixed(4));
  return (
    item && { item, score, method: isCosine ? "cosine" : "containment", span: { start, end }, overlaps: overlaps === 1 }
  );
}
