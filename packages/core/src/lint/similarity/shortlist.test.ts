import { describe, expect, it } from "vitest";
import { openEmbedder } from "../../embed/embedder.js";
import { DEFAULT_EMBEDDER } from "./config.js";
import { OverlapSearch } from "./overlap-search.js";
import { Shortlist } from "./shortlist.js";

// All of these texts are model-written. Each rewording shares few words with its item.
const PAIRS = [
  ["Recommend some attractions in Tokyo.", "I'm going to Tokyo, so what are the must-see places?"],
  ["How can I save more money each month?", "What are some ways to increase my monthly savings?"],
  ["What's a good way for a beginner to prepare for a marathon?", "How should a novice get ready to run a marathon?"],
  [
    "Can you explain the plot of House of Cards season 1?",
    "Summarise the storyline of the first season of House of Cards.",
  ],
  ["What causes the seasons on Earth?", "What is the reason our planet goes through seasons?"],
];

const crossed = (subjects, predicates) => subjects.flatMap((one) => predicates.map((other) => `${one} ${other}.`));
const UNRELATED = crossed(
  ["The harbour office", "Our village bakery", "A retired carpenter", "The county library", "Her youngest cousin"],
  [
    "repaints the shutters",
    "lends out ladders",
    "keeps bees behind the shed",
    "sells pickled walnuts",
    "mends old nets",
    "collects brass keys",
    "hums while sweeping",
    "owns a grey parrot",
  ],
).join(" ");
const RELATED = crossed(
  ["My aunt in Tokyo", "A marathon runner", "Every savings bank", "The cast of House of Cards"],
  ["has a new roof", "pays rent each month", "dislikes the rainy season", "sends cards to beginners"],
).join(" ");

const embedder = await openEmbedder(DEFAULT_EMBEDDER);

async function search(text, { threshold = 0.85, ...changes } = {}) {
  const read: string[] = [];
  const encode = (texts) => read.push(...texts) && embedder.screen.encode(texts);
  const watched = { ...embedder, ...changes, screen: { ...embedder.screen, encode } };
  const items = PAIRS.map(([item]) => item);
  const [match] = await new OverlapSearch(items, watched, threshold).nearest([{ text, everyPassage: true }]);
  return { match, windows: read.filter((one) => one.includes(" ") && text.includes(one)).length };
}

describe("the shortlist of a long text", () => {
  it.each(PAIRS)("holds the rewording of %j, among sentences on the same topics", async (item, rewording) => {
    const text = `${UNRELATED} ${RELATED} ${rewording} ${RELATED}`;
    const { match } = await search(text);
    expect(match).toMatchObject({ overlaps: true, item: PAIRS.findIndex(([one]) => one === item) });
    expect(match).toEqual((await search(text, { tokenTable: undefined })).match);
  });

  it("spares the model most of an unrelated text, and still names its nearest item", async () => {
    const { match, windows } = await search(UNRELATED);
    expect(match).toMatchObject({ overlaps: false, method: "cosine" });
    expect(windows).toBeLessThan(15);
  });

  it("is read only until a window overlaps, and to its end if the likeliest do not", async () => {
    const [item, rewording] = PAIRS[2];
    // They have more of the item's words than its rewording has, but say something else.
    const decoys = crossed(
      ["She", "He", "Nobody", "My son", "Her cat", "The band"],
      ["sold a book called Beginner Marathon", "did not prepare the beginner film marathon", "met a marathon beginner"],
    ).join(" ");
    const clean = await search(`${UNRELATED} ${decoys}`);
    const late = await search(`${UNRELATED} ${decoys} ${rewording}`);
    const early = await search(`${UNRELATED} ${decoys} ${item}`);
    expect([clean, late, early].map(({ match }) => match.overlaps)).toEqual([false, true, true]);
    expect(early.match).toMatchObject({ method: "cosine", item: 2 });
    expect(early.windows).toBeLessThan(Math.min(clean.windows, late.windows));
  });

  it("ranks an item's subject, as the model does, above its instructions about format", async () => {
    const item =
      "How did Slovak and Hungarian farmers regard the Ottoman sultan? Keep your answer under ninety words, use no commas, and finish with a short question.";
    const format = { text: "Keep each answer under ninety words, with a question." };
    const subject = { text: "Slovak and Hungarian farmers regarded the Ottoman sultan with a mixture of feelings." };
    const first = async (encode) => {
      const shortlist = await Shortlist.open(await embedder.tokenTable(), encode, [item], 0.85);
      return (await shortlist.roundsOf([format, subject]))[0][0];
    };
    expect(await first(embedder.screen.encode)).toBe(subject);
    expect(await first(async (texts) => texts.map(() => Float32Array.of(1)))).toBe(format);
  });

  it("is not used on a short text, and leaves out nothing under a low threshold", async () => {
    expect((await search(UNRELATED.split(/(?<=\.) /, 30).join(" "))).windows).toBe(31);
    expect((await search(UNRELATED, { threshold: 0.6 })).windows).toBe(41);
  });
});
