import { sum } from "../base/tally.js";
import { aucOf, type Classifier, errorOf, FOLDS, ranksOf, type Split } from "./separation.js";
import { openersOf, repeatsIn } from "./wording.js";

interface Feature {
  more: string;
  less: string;
  values: number[];
}

const OPENERS = 15;

const MARKS: Record<string, RegExp> = {
  "line breaks": /\n/g,
  "list items": /^ *(?:[-*•]|\d+[.)]) /gm,
  headings: /^#+ /gm,
  "bold text": /\*\*/g,
  "code marks": /`/g,
  "question marks": /[?？]/g,
  "exclamation marks": /[!！]/g,
  "full stops": /[.。]/g,
  commas: /[,、，]/g,
  colons: /[:;]/g,
  dashes: /[—–]/g,
  brackets: /[([{<]/g,
  "quotation marks": /["“”]/g,
  "curly apostrophes": /’/g,
  digits: /\d/g,
  capitals: /\p{Lu}/gu,
  emoji: /\p{Emoji_Presentation}/gu,
};

function openerFeatures(words: readonly (string | undefined)[]): Feature[] {
  return repeatsIn(words)
    .slice(0, OPENERS)
    .map(({ text }) => ({
      more: `opens with "${text}"`,
      less: `seldom opens with "${text}"`,
      values: words.map((word) => Number(word === text)),
    }));
}

async function featuresOf(texts: readonly string[]): Promise<Feature[]> {
  const features: Feature[] = [
    { more: "longer", less: "shorter", values: texts.map(({ length }) => Math.log1p(length)) },
    ...Object.entries(MARKS).map(([name, mark]) => ({
      more: `more ${name}`,
      less: `${name.endsWith("text") ? "less" : "fewer"} ${name}`,
      values: texts.map((text) => Math.sqrt((text.match(mark)?.length ?? 0) / Math.max(1, text.length))),
    })),
    ...openerFeatures(await openersOf(texts, 1)),
  ];
  return features.flatMap(({ values, ...names }) => {
    const mean = sum(values) / values.length;
    const deviation = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length);
    return deviation > 1e-9 ? [{ ...names, values: values.map((value) => (value - mean) / deviation) }] : [];
  });
}

/** Nearest shrunken centroids: a feature weighs the gap between the class means in the other folds, less its noise. */
function heldOutScores(features: readonly Feature[], { isMember, folds }: Split): number[] {
  const rows = [...folds.keys()];
  const weights = Array.from({ length: FOLDS }, (_, fold) => {
    const own = rows.filter((row) => folds[row] !== fold && isMember[row]);
    const others = rows.filter((row) => folds[row] !== fold && !isMember[row]);
    if (own.length === 0 || others.length === 0) return [];
    const noise = Math.sqrt(1 / own.length + 1 / others.length);
    return features.map(({ values }) => {
      const meanOf = (some: number[]): number =>
        some.reduce((total, row) => total + (values[row] ?? 0), 0) / some.length;
      const gap = meanOf(own) - meanOf(others);
      return Math.sign(gap) * Math.max(0, Math.abs(gap) - noise) ** 2;
    });
  });
  return folds.map((fold, row) =>
    features.reduce((total, { values }, index) => total + (weights[fold]?.[index] ?? 0) * (values[row] ?? 0), 0),
  );
}

/** Sees length, punctuation, layout and the first word, and nothing of what a text says. */
export async function formClassifier(texts: readonly string[]): Promise<Classifier> {
  const features = (await featuresOf(texts)).map((feature) => ({ ...feature, ranks: ranksOf(feature.values) }));
  return (split) => ({
    scores: heldOutScores(features, split),
    features: features
      .map(({ more, less, ranks }) => {
        const auc = aucOf(ranks, split);
        return auc >= 0.5 ? { name: more, auc } : { name: less, auc: 1 - auc };
      })
      .filter(({ auc }) => auc > 0.5 + Math.max(0.05, 2 * errorOf(split)))
      .sort((a, b) => b.auc - a.auc)
      .slice(0, 3),
  });
}
