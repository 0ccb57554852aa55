import { DIALECTS } from "./dialects/all.js";
import { itemsOf, type Place, Unread } from "./place.js";
import type { Message, Row } from "./record.js";
import type { Texts } from "./texts.js";
import { isRow, unpacked } from "./values.js";

const SCHEMA_KEYS = ["parameters", "input_schema", "parameters_json_schema"];

/** A record's fields hold only the texts in calls and results. For their names and numbers, read such turns themselves. */
export function usesTools(turns: readonly Message[] = []): boolean {
  return turns.some(({ role, tool_calls }) => role === "tool" || tool_calls);
}

function definitionsOf(place: Place, texts: Texts): unknown[] {
  const tool = new Unread(place);
  if (isRow(tool.value.function)) return [place.value];
  let found: unknown[] | undefined;
  for (const dialect of DIALECTS) found ??= dialect.functions?.(tool)?.flatMap((one) => definitionsOf(one, texts));
  if (!found) {
    const hasSchema = SCHEMA_KEYS.some((key) => tool.peek(key) !== undefined);
    // A provider's own tool, such as a web search, has no counterpart.
    if (!tool.peek("name") || !(hasSchema || (tool.peek("type") ?? "function") === "function")) return [place.value];
    if (tool.peek("type") === "function") tool.take("type");
    const declared: Row = { name: tool.word("name") };
    const given = {
      description: tool.take("description"),
      parameters: tool.take(...SCHEMA_KEYS),
      strict: tool.take("strict"),
    };
    for (const [key, one] of Object.entries(given)) if (one) declared[key] = one.value;
    found = [{ type: "function", function: declared }];
  }
  for (const rest of tool.rest()) texts.keepOpaque(rest);
  return found;
}

/** A row's tools in OpenAI's chat form, which is what templates read. Nothing if the value is no list of definitions. */
export function toolsOf({ path, value }: Place, texts: Texts): unknown[] | undefined {
  const items = itemsOf({ path, value: unpacked(value || []) }).map((item) => ({
    ...item,
    value: unpacked(item.value),
  }));
  if (items.every((item) => isRow(item.value))) return items.flatMap((item) => definitionsOf(item, texts));
  if (items.some((item) => isRow(item.value) || /^\s*[[{]/.test(String(item.value))))
    texts.omit(path, "tools that are not valid JSON");
  return undefined;
}
