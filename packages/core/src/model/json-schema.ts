import type { Json } from "./protocol.js";

const COMMON = ["type", "title", "description", "enum", "const", "required"];

/** The keywords that each family of models can enforce. */
const ENFORCED = {
  claude: new Set(COMMON),
  gemini: new Set([...COMMON.filter((keyword) => keyword !== "const"), "minimum", "maximum", "minItems", "maxItems"]),
  gpt: new Set([...COMMON, "pattern", "minimum", "maximum", "multipleOf", "minItems", "maxItems"]),
};

const LIMITS = {
  claude: { optional: 24, unions: 16, properties: Infinity, enumValues: Infinity, depth: Infinity },
  gemini: { optional: Infinity, unions: Infinity, properties: Infinity, enumValues: Infinity, depth: Infinity },
  gpt: { optional: 0, unions: Infinity, properties: 5000, enumValues: 1000, depth: 10 },
} satisfies Record<string, Record<(typeof COUNTED)[number], number>>;
const COUNTED = ["optional", "unions", "properties", "enumValues", "depth"] as const;

/**
 * The schema in the form that a service enforces: objects are closed, and bounds that it would refuse move into the
 * description, where the model still reads them. Undefined if no such form means the same.
 */
export function enforceableSchema(schema: Json, family: keyof typeof ENFORCED): Json | undefined {
  const used = { optional: 0, unions: 0, properties: 0, enumValues: 0, depth: 0 };
  let expressible = true;

  function convert(node: Json, depth: number): Json {
    const { properties, additionalProperties, items, anyOf, oneOf, $schema: _, ...keywords } = node;
    const result: Json = {};
    const moved: string[] = [];
    for (const [key, value] of Object.entries(keywords)) {
      if (ENFORCED[family].has(key) || (key === "minItems" && value <= 1)) result[key] = value;
      else moved.push(`${key}: ${JSON.stringify(value)}`);
    }
    if (moved.length > 0) result.description = `${node.description ?? ""} (${moved.join(", ")})`.trim();
    if (!node.type && node.enum?.every((value: unknown) => typeof value === "string")) result.type = "string";

    const types = [result.type ?? []].flat();
    const variants: Json[] | undefined = anyOf ?? oneOf;
    const isMap = types.includes("object") && (!properties || Object.keys(additionalProperties ?? {}).length > 0);
    const isLoose = (types.length === 0 && !variants) || (types.includes("array") && !items);
    if (isMap || isLoose || node.$ref || node.allOf || node.prefixItems) expressible = false;
    if (variants || types.length > 1) used.unions++;
    used.enumValues += node.enum?.length ?? 0;
    used.depth = Math.max(used.depth, depth);

    if (variants) result.anyOf = variants.map((variant) => convert(variant, depth));
    if (items) result.items = convert(items, depth + 1);
    if (properties) {
      const entries = Object.entries<Json>(properties);
      used.properties += entries.length;
      used.optional += entries.filter(([key]) => !node.required?.includes(key)).length;
      result.properties = Object.fromEntries(entries.map(([key, value]) => [key, convert(value, depth + 1)]));
      result.additionalProperties = false;
    }
    return result;
  }

  const converted = convert(schema, 0);
  const fits = COUNTED.every((name) => used[name] <= LIMITS[family][name]);
  return expressible && fits ? converted : undefined;
}
