import type { Json, SimulatedRequest } from "./options.js";
import type { Traits } from "./traits.js";

interface Asked extends Pick<SimulatedRequest, "model" | "mode" | "body" | "headers" | "reasoning"> {
  traits: Traits;
}

/**
 * What a service refuses, by id. A rule gives the service's words, or nothing if the request passes. An id that starts
 * with `unconfirmed-` is the harsher reading of a fact that no source settles.
 */
export type Rules = Record<string, (asked: Asked) => string | false | undefined>;

/** The first key that is not among the space-separated `known`. */
export function strayKey(object: Json | undefined, known: string): string | undefined {
  const names = known.split(/\s+/);
  return Object.keys(object ?? {}).find((key) => !names.includes(key));
}

/** Every content block, with plain text as a block of its own. */
export function blocksOf(body: Json): Json[] {
  return [body.system ?? [], ...body.messages.map(({ content }: Json) => content ?? [])]
    .flat()
    .map((block) => (typeof block === "string" ? { type: "text", text: block } : block));
}

/** A schema and every schema inside it. */
export function subschemas(schema: Json): Json[] {
  const { properties = {}, $defs = {}, items = [], anyOf = [], oneOf = [], allOf = [] } = schema;
  const inner = [Object.values(properties), Object.values($defs), items, anyOf, oneOf, allOf].flat();
  return [schema, ...inner.flatMap(subschemas)];
}

export function optionalFields({ properties = {}, required = [] }: Json): string[] {
  return Object.keys(properties).filter((key) => !required.includes(key));
}
