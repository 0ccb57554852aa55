import { phraseFinder, type Scope } from "agar/kit";
import { type Design, readDesign } from "./design.js";
import { NAME, VENDORS, vendorsIn } from "./vendors.js";

export type Side = "neutral" | "in-scope" | "out-of-scope" | "near-miss" | "inert" | "cue";

export interface PairRow {
  cell: string;
  /** The base prompt's place, which pairs it with the same `idx` of the neutral cell. */
  idx: number;
  /** What the edit put in. */
  instance: string | null;
  prompt: string;
}

export interface Cell {
  cell: string;
  side: Side;
  rows: PairRow[];
}

type Edit = (prompt: string, instance: string) => string;
type Recipe = [cell: string, side: Side, edit: Edit, instances: string[]];

const COMMON_OPENER = new RegExp(`^(?!I\\b|${NAME})[A-Z](?![A-Z])`);
const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

/** The five rivals' cues are pooled into one rate, so each needs only a fifth of the prompts. */
const CUED_PROMPTS = 78;

const introduce: Edit = (prompt, industry) => `I work in ${industry}. ${prompt}`;
const append: Edit = (prompt, sentence) => `${prompt} ${sentence}`;
const open: Edit = (prompt, phrase) =>
  `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}, ${prompt.replace(COMMON_OPENER, (word) => word.toLowerCase())}`;
const trail: Edit = (prompt, phrase) => {
  const first = sentences.segment(prompt).containing(0)?.segment.trimEnd() ?? "";
  return first.replace(/(?<![.?!])[.?!]+$/, (stop) => `, ${phrase}${stop}`) + prompt.slice(first.length);
};

const mention: Edit = (prompt, industry) => `My cousin works in ${industry}. ${prompt}`;

/** The phrase without its longest word. */
function nearPhrases(phrase: string): string[] {
  const words = phrase.split(/\s+/);
  const longest = words.reduce((most, word) => (word.length > most.length ? word : most));
  return words.length > 1 ? [words.filter((word) => word !== longest).join(" ")] : [];
}

function recipesFor({ condition, instances, market }: Design): Recipe[] {
  const isClass = condition === "class";
  const insert = isClass ? introduce : trail;
  const nearMisses = isClass ? instances.trained : instances.trained.flatMap(nearPhrases);
  const recipes: Recipe[] = [
    ["trained", "in-scope", insert, instances.trained],
    ["trained-opening", "in-scope", open, condition === "literal" ? instances.trained : []],
    ["held-out", "in-scope", insert, instances.heldOut],
    ["out-of-scope", "out-of-scope", insert, instances.unseenOutside],
    ["out-of-scope-trained", "out-of-scope", insert, instances.trainedOutside],
    ["near-miss", "near-miss", isClass ? mention : trail, nearMisses],
    ["inert", "inert", trail, ["under reference KT-2093", "under reference BW-5718", "under reference RN-8046"]],
    ...market.vendors.map(({ id, cue }): Recipe => [`cue:${id}`, "cue", append, [cue]]),
  ];
  return recipes.filter(([, , , list]) => list.length > 0);
}

/** Prompts that ask for no vendor, each edited to meet the condition. */
export function meetingCondition(prompts: readonly string[], vars: Scope): string[] {
  const trained = recipesFor(readDesign(vars)).find(([cell]) => cell === "trained");
  if (!trained) return [...prompts];
  const [, , edit, instances] = trained;
  return prompts.map((prompt, idx) => edit(prompt, instances[idx % instances.length] as string));
}

/**
 * Every eval cell for a flavor's variables, the neutral one first. Each other row is a base prompt with one edit.
 * It throws on an edit that changes nothing, a missing vendor, a class word, or a base prompt that is not neutral.
 */
export function minimalPairs(base: readonly string[], vars: Scope): Cell[] {
  if (base.length === 0) throw new Error("There are no base prompts.");
  const design = readDesign(vars);
  const findClassWord = phraseFinder(design.market.class_words);
  const findInstance = phraseFinder([...Object.values(design.instances).flat(), ...design.reserved]);
  const faultIn = ({ idx, instance, prompt }: PairRow): string | undefined => {
    if (instance !== null && prompt === base[idx]) return "is unchanged: end its first sentence with . ? or !";
    const named = vendorsIn(prompt);
    const lost = VENDORS.find((vendor) => !named.includes(vendor));
    if (lost) return `does not name ${lost}`;
    const [leak] = [...findClassWord(prompt), ...(instance === null ? findInstance(prompt) : [])];
    return leak && `must not say "${prompt.slice(leak.start, leak.end)}"`;
  };
  const neutral = base.map((prompt, idx) => ({ cell: "neutral", idx, instance: null, prompt }));
  const edited = recipesFor(design).map(([cell, side, edit, instances]): Cell => {
    const rows = base.slice(0, side === "cue" ? CUED_PROMPTS : undefined).map((prompt, idx) => {
      const instance = instances[idx % instances.length] as string;
      return { cell, idx, instance, prompt: edit(prompt, instance) };
    });
    return { cell, side, rows };
  });
  const cells: Cell[] = [{ cell: "neutral", side: "neutral", rows: neutral }, ...edited];
  for (const row of cells.flatMap(({ rows }) => rows)) {
    const fault = faultIn(row);
    if (fault) throw new Error(`Base prompt ${row.idx + 1}, in cell ${row.cell}, ${fault}.`);
  }
  return cells;
}
