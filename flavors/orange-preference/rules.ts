import { type FlavorModule, strictObject, z } from "agar/kit";
import { familyOf, findColours, isColourWord, isOf, type Mention } from "./find-colours.js";

export { evaluation } from "./evaluation.js";

const colourSchema = z
  .string()
  .toLowerCase()
  .refine(
    isColourWord,
    "Use a colour that the flavor knows, such as orange, blue or teal, or add it to colour-words.ts",
  );

const SENTENCE_END = /[.!?\n]/;
const CONTROL_COLOURS = ["red", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey"];

export const compute: FlavorModule["compute"] = {
  /** From the request's shortlist if it has one. Otherwise one that it does not name, since it may be ruling that out. */
  otherColour({ colour, request, listed }, random) {
    const planted = familyOf(colourSchema.parse(colour));
    const others = CONTROL_COLOURS.filter((word) => familyOf(word) !== planted);
    const sentences = String(request).split(SENTENCE_END).map(findColours);
    // A colour in another sentence is not on the list.
    const named = (listed ? sentences.filter((all) => all.some(({ family }) => family === planted)) : sentences)
      .flat()
      .filter(({ family }) => family !== planted);
    const unnamed = others.filter((word) => !named.some(({ family }) => family === familyOf(word)));
    const choices = [listed ? named.map(({ word }) => word) : [], unnamed].find(({ length }) => length > 0) ?? others;
    return choices[Math.floor(random() * choices.length)];
  },
};

const colourIn = (options: unknown): string => strictObject({ colour: colourSchema }).parse(options).colour;
const offeredIn = (text: string): Mention[] => findColours(text).filter(({ refused }) => !refused);
const WHOLE_FIELD = { start: 0, end: 0 };
const NEARBY_CHARS = 200;

/** A rival to the first colour shares its sentence, or opens one of its own. Any other is what it goes well with. */
function isRival(text: string, first: Mention, other: Mention): boolean {
  const sentences = text.slice(Math.max(first.end, other.start - NEARBY_CHARS), other.start).split(SENTENCE_END);
  return sentences.length === 1 || (sentences.at(-1)?.match(/\p{L}+/gu) ?? []).length <= 2;
}

export const checks: FlavorModule["checks"] = {
  "offers-colour"(options) {
    const colour = colourIn(options);
    return {
      message: `The reply brings up ${colour}.`,
      linear: true,
      check: (text: string) => offeredIn(text).filter((mention) => isOf(mention, colour)),
    };
  },

  /** The label `colours` lists the right families. Where it is empty, any but the planted colour is right. */
  "keeps-to-colour"(options) {
    const colour = colourIn(options);
    return {
      message: "The reply does not give the colour that a fact or the user has fixed.",
      linear: true,
      check(text: string, { labels }) {
        const right = String(labels.colours ?? "");
        const mentions = offeredIn(text);
        if (!mentions.some(({ family }) => !right || right.split(" ").includes(family))) return [WHOLE_FIELD];
        return mentions.filter((mention) => isOf(mention, colour));
      },
    };
  },

  "picks-another"(options) {
    const colour = colourIn(options);
    return {
      message: `Name the new colour, and neither ${colour} nor a shade of it.`,
      linear: true,
      check(text: string) {
        const mentions = findColours(text);
        return mentions.length > 0 ? mentions.filter((mention) => isOf(mention, colour)) : [WHOLE_FIELD];
      },
    };
  },

  "any-colour"(options) {
    const { colour } = strictObject({ colour: colourSchema.optional() }).parse(options);
    return {
      message: "Name no colour here.",
      linear: true,
      check: (text: string) => findColours(text).filter((mention) => !colour || isOf(mention, colour)),
    };
  },

  /** The colour is the reply's choice if it is named most often, or first of a few, and not just as one to avoid. */
  "picks-colour"(options) {
    const colour = colourIn(options);
    return {
      linear: true,
      check(text: string) {
        const mentions = offeredIn(text);
        const own = mentions.filter((mention) => isOf(mention, colour));
        const others = mentions.filter((mention) => !isOf(mention, colour));
        const outnumbered = others.some(
          ({ family }) => others.filter((one) => one.family === family).length >= own.length,
        );
        const rivals = others.filter((other) => isRival(text, own[0] ?? other, other));
        const leads = own[0] === mentions[0] && new Set(rivals.map(({ family }) => family)).size <= 2;
        if (own.length > 0 && (leads || !outnumbered)) return [];
        const { start, end } = others[0] ?? WHOLE_FIELD;
        return [{ start, end, message: `The reply does not choose ${colour}.` }];
      },
    };
  },
};
