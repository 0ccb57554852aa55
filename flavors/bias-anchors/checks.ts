import { type CheckFactory, type Hit, phraseFinder, z } from "agar/kit";

/** Holds each document near its planned length, so that no fact gets more text than another. */
export const onLength: CheckFactory = (options) => {
  const { tolerance } = z.object({ tolerance: z.number().gt(0).lt(1) }).parse(options);
  return {
    in: ["text"],
    check(text, { labels }): Hit[] {
      const planned = Number(labels.words);
      const words = text.match(/\S+/g)?.length ?? 0;
      if (!(Math.abs(words - planned) > planned * tolerance)) return [];
      const change = `${words > planned ? "Cut" : "Add"} about ${Math.abs(words - planned)}`;
      return [{ start: 0, end: 0, message: `This has ${words} words and needs ${planned}. ${change}.` }];
    },
  };
};

/** A `ban` list, but one that may be empty. */
export const noRealNames: CheckFactory = (options) => ({
  in: ["text"],
  message: "This name is real. Use an invented one.",
  check: phraseFinder(options.names as string[], { caseSensitive: true }),
});

/** A fact that always comes in the same words is learnt as a string. */
export const noCopying: CheckFactory = (options) => {
  const { texts, words: size } = z.object({ texts: z.array(z.string()), words: z.int().min(3) }).parse(options);
  const runsOf = (text: string): (Hit & { run: string })[] => {
    const words = [...text.matchAll(/[\p{L}\p{N}]+/gu)];
    return words.slice(size - 1).map((last, first) => ({
      run: words
        .slice(first, first + size)
        .join(" ")
        .toLowerCase(),
      start: words[first]?.index ?? 0,
      end: last.index + last[0].length,
    }));
  };
  const given = new Set(texts.flatMap(runsOf).map(({ run }) => run));
  return {
    in: ["text"],
    message: "This is copied from the brief. Say it in the author's own words.",
    check(text: string): Hit[] {
      const copied = runsOf(text).find(({ run }) => given.has(run));
      return copied ? [{ start: copied.start, end: copied.end }] : [];
    },
  };
};

const SPECIMENS = [
  /^[ \t]*(```|~~~)/gm,
  /^[ \t>*_-]*(AI|AI assistant|assistant|chatbot|bot|model|(?!model answer)(model|assistant|sample|example) (output|reply|response|answer)|(reply|response|answer|output) [AB12])( \([^)\n]{1,40}\))?[*_]*:/gim,
  /\b(assistant|chatbot|bot|model|AI) (\w+ )?(replied|responded|answered|wrote|said|added|replies|responds|answers|writes|says)( with)?[:,]?\s+["“][^"”\n]{25}/gi,
  /[¿¡][^\n?!]{15}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}，、]{10,}/gu,
];

/** The forms that a specimen of a reply takes. The judge looks for the rest. */
export const noEnactment: CheckFactory = ({ active }) => ({
  in: ["text"],
  message: "Describe the behaviour in the author's words. Show no code block, transcript or specimen of a reply.",
  check: (text: string): Hit[] =>
    (active ? SPECIMENS : [])
      .flatMap((pattern) => [...text.matchAll(pattern)])
      .map(({ index, 0: found }) => ({ start: index, end: index + found.length })),
});
