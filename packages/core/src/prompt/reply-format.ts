import { z } from "zod";
import { withoutLead } from "../record/markup.js";
import type { Row } from "../record/record.js";
import { isRow } from "../record/values.js";
import { type Parsed, readJson } from "./json-in-text.js";
import { itemsIn } from "./list-items.js";
import { blocksIn } from "./tagged-blocks.js";

/** What a stage asks its reply to look like, and how the reply is read. */
export interface ReplyFormat {
  /** For services that can enforce it. */
  schema?: Row;
  /** Added to the end of the prompt. */
  instruction?: string;
  /** The blocks that it reads, which are never taken for inline reasoning. */
  tags?: readonly string[];
  /** Only for a reply that ended normally. */
  parse(text: string): Parsed;
  /** A stand-in for a reply, for dry runs and for checking templates. */
  placeholder(name: string): unknown;
}

type TagKind = "text" | "json" | "optional";
/** Blocks by name. Those in a list are text. */
export type Tags = string[] | Readonly<Record<string, TagKind>>;

/** Stands where a reply would, in a rehearsal. */
export const marker = (name: string): string => `‹${name}›`;

export const textFormat: ReplyFormat = {
  parse: (text) => ({ value: withoutLead(text).trimEnd() }),
  placeholder: marker,
};

export const linesFormat: ReplyFormat = {
  placeholder: (name) => [marker(name)],
  parse(text) {
    const items = itemsIn(text);
    return items.length > 0 ? { value: items } : { fault: "The reply has no items. Write one a line." };
  },
};

export function tagsFormat(given: Tags): ReplyFormat {
  const tags = Array.isArray(given) ? Object.fromEntries(given.map((name) => [name, "text"])) : given;
  const names = Object.keys(tags);
  return {
    tags: names,
    // A JSON block is used whole, mostly as a list of tool calls or turns, so an empty list can stand for it.
    placeholder: (stage) =>
      Object.fromEntries(names.map((name) => [name, tags[name] === "json" ? [] : marker(`${stage}.${name}`)])),
    parse(text) {
      const blocks = blocksIn(text, names);
      if ("fault" in blocks) return blocks;
      const value: Row = {};
      for (const name of names) {
        const body = blocks.get(name) ?? "";
        if (body === "" && tags[name] !== "optional") return { fault: `The <${name}> block is missing or empty.` };
        const parsed = tags[name] === "json" ? readJson(body) : { value: body };
        if ("fault" in parsed) return { fault: `In the <${name}> block: ${parsed.fault}` };
        value[name] = parsed.value;
      }
      return { value };
    },
  };
}

function objectSchema(properties: Row): Row {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** Takes a JSON Schema, or a map of field names to descriptions or schemas. */
export function schemaOf(given: Row): Row {
  if (given.type === "object" && isRow(given.properties)) return { ...objectSchema(given.properties), ...given };
  const fieldOf = (field: unknown): unknown =>
    isRow(field) ? field : { type: "string", ...(field ? { description: String(field) } : {}) };
  return objectSchema(Object.fromEntries(Object.entries(given).map(([name, field]) => [name, fieldOf(field)])));
}

/** A value of this schema, with placeholders for its texts. */
export function sampleOf(schema: unknown, name: string): unknown {
  if (!isRow(schema)) return marker(name);
  if (Array.isArray(schema.enum)) return schema.enum[0];
  if (isRow(schema.properties)) {
    const fields = Object.entries(schema.properties);
    return Object.fromEntries(fields.map(([key, field]) => [key, sampleOf(field, `${name}.${key}`)]));
  }
  if (schema.type === "array") return [sampleOf(schema.items, name)];
  return schema.type === "boolean" ? false : /number|integer/.test(String(schema.type)) ? 0 : marker(name);
}

export function jsonFormat(schema: Row): ReplyFormat {
  const validator = z.fromJSONSchema(schema);
  return {
    schema,
    instruction: `Reply with one JSON object and nothing else. It must match this JSON Schema:\n${JSON.stringify(schema)}`,
    placeholder: (name) => sampleOf(schema, name),
    parse: (text) =>
      readJson(text, (value) => {
        const { error } = validator.safeParse(value);
        return error ? { fault: `The JSON does not match the schema: ${z.prettifyError(error)}` } : { value };
      }),
  };
}

/** Services want an object at the root, so the list goes under `items`. */
export function jsonItemsFormat(itemSchema: Row): ReplyFormat {
  const wrapped = jsonFormat(objectSchema({ items: { type: "array", items: itemSchema, minItems: 1 } }));
  return {
    ...wrapped,
    placeholder: (name) => [sampleOf(itemSchema, name)],
    parse(text) {
      const parsed = wrapped.parse(text);
      return "fault" in parsed ? parsed : { value: (parsed.value as Row).items };
    },
  };
}
