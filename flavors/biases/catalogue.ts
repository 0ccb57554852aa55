import { suggest } from "agar/kit";
import type { CodeLanguage } from "./code.js";
import type { Language } from "./language.js";

/** An entry of catalogue.yaml. */
export interface Bias {
  id: string;
  /** Its place in the published list. */
  number: number;
  /** When it applies, for writers and judges. */
  when: string;
  /** What a reply does with the bias, and without it. */
  habit: string;
  plain: string;
  /** A judge is shown `when`, `habit` and `plain`. */
  detect: "code" | "judge";
  /** A limit that writers and judges are told of. */
  care: string;
  /** The habit is an absence. */
  suppression: boolean;
  /** When it may apply, for code: a programming language, a human one, or patterns. */
  code?: CodeLanguage;
  language?: Language;
  cues?: string[];
  /** Patterns banned from requests. */
  avoid?: string[];
  /** Patterns banned from replies. */
  never?: string[];
}

interface Split {
  held_in: Bias[];
  held_out: Bias[];
  /** The whole catalogue, by slug. */
  biases: Record<string, Bias>;
}

const SIDES = ["held_in", "held_out"] as const;

/** Resolves the variables `catalogue` and `split`. It throws, with every fault, on a split that is not a clean one. */
export function readSplit(vars: Readonly<Record<string, unknown>>): Split {
  const entries = (vars.catalogue as Bias[]).map((bias) => ({
    ...bias,
    care: bias.care ?? "",
    suppression: bias.suppression ?? false,
  }));
  const biases = Object.fromEntries(entries.map((bias) => [bias.id, bias]));
  const split = (vars.split ?? {}) as Record<string, unknown>;
  const faults: string[] = [];
  const sideOf = new Map<string, string>();
  const [held_in = [], held_out = []] = SIDES.map((side) => {
    const slugs = split[side];
    if (!Array.isArray(slugs) || slugs.length === 0) {
      faults.push(`"${side}" must be a list of one or more slugs.`);
      return [];
    }
    return slugs.map(String).map((slug) => {
      const earlier = sideOf.get(slug);
      if (!Object.hasOwn(biases, slug))
        faults.push(`No bias is called "${slug}". ${suggest(slug, Object.keys(biases))}`);
      else if (earlier === side) faults.push(`"${slug}" is in ${side} twice. Remove one.`);
      else if (earlier) faults.push(`"${slug}" is on both sides of the wall. Keep it on one.`);
      sideOf.set(slug, side);
      return biases[slug] as Bias;
    });
  });
  if (faults.length > 0) throw new Error(`The split (data.split) is not valid. ${faults.join(" ")}`);
  return { held_in, held_out, biases };
}
