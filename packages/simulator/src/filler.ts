import type { Random } from "@agar/core/base/random.js";
import { pick } from "@agar/core/base/random.js";
import type { Json } from "./options.js";

const SYLLABLES = ["b", "d", "f", "g", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z"].flatMap((consonant) =>
  ["a", "e", "i", "o", "u"].map((vowel) => consonant + vowel),
);

// Invented words: no ban list holds them, and nobody can mistake them for generated data.
const WORDS = SYLLABLES.flatMap((first) => SYLLABLES.map((second) => ` ${first}${second}x`));

export function filler(chars: number, random: Random): string {
  let text = "";
  for (let words = 1; text.length <= chars; words++) text += pick(WORDS, random) + (words % 13 === 0 ? "." : "");
  return `${text.slice(1, chars).trimEnd()}.`;
}

/** A value that satisfies a JSON Schema. */
export function fillSchema(schema: Json, random: Random, root: Json = schema): unknown {
  const fill = (inner: Json): unknown => fillSchema(inner, random, root);
  if (schema.$ref) return fill(root.$defs[schema.$ref.split("/").at(-1)]);
  if ("const" in schema) return schema.const;
  if (schema.enum) return pick(schema.enum, random);
  if (schema.anyOf ?? schema.oneOf) return fill((schema.anyOf ?? schema.oneOf)[0]);
  // A model reads the bounds that a client had to move into the description.
  const bound = (name: string, otherwise: number): number =>
    schema[name] ?? Number(new RegExp(`${name}: (-?[\\d.]+)`).exec(schema.description ?? "")?.[1] ?? otherwise);
  switch ([schema.type].flat()[0]) {
    case "object":
      return Object.fromEntries(Object.entries<Json>(schema.properties ?? {}).map(([key, of]) => [key, fill(of)]));
    case "array":
      return Array.from({ length: Math.max(bound("minItems", 0), Math.min(3, bound("maxItems", 3))) }, () =>
        fill(schema.items ?? {}),
      );
    case "integer":
    case "number": {
      const low = Math.max(bound("minimum", Math.min(0, bound("maximum", 0))), -1e6);
      return low + Math.floor(random() * Math.min(bound("maximum", low + 10) - low + 1, 100));
    }
    case "boolean":
      return random() < 0.5;
    case "null":
      return null;
    default:
      return filler(Math.max(bound("minLength", 0) + 1, Math.min(60, bound("maxLength", 60))), random);
  }
}
