import { z } from "zod";
import { messageOf } from "../../base/errors.js";
import { entryOf } from "../../base/tally.js";
import { strictObject } from "../../base/validate.js";
import type { CorpusRecord, Field, Row, ToolCall } from "../../record/record.js";
import { isRow, unpacked } from "../../record/values.js";
import type { Check, Report } from "../rule.js";

/** What the OpenAI and Anthropic APIs accept, and the dots of namespaced tools. */
const NAME = /^[\w.-]{1,128}$/;
const MARKUP = /<\/?(?:tool_call|tool_use|function_calls?)\b[^<>\n]{0,80}>|\[TOOL_CALLS\]/;

/** Function-calling data sets such as BFCL name a schema's types as Python does. */
const PYTHON_TYPES = new Map<unknown, string | undefined>(
  Object.entries({
    dict: "object",
    list: "array",
    tuple: "array",
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    any: undefined,
  }),
);

function withJsonTypes(key: string, value: unknown): unknown {
  return key === "type" && PYTHON_TYPES.has(value) ? PYTHON_TYPES.get(value) : value;
}

const validators = new Map<string, z.ZodType>();

function validatorOf(schema: unknown): z.ZodType {
  const key = JSON.stringify(schema);
  if (validators.size > 1000) validators.clear();
  return entryOf(validators, key, () => z.fromJSONSchema(JSON.parse(key, withJsonTypes)));
}

export function callFaults({ function: call }: ToolCall, tools: readonly Row[] | undefined): string[] {
  if (!NAME.test(call.name)) return ["A tool's name must be letters, digits, dots, hyphens and underscores."];
  if (!tools) return [];
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return [`There is no tool "${call.name}". The tools are: ${tools.map(({ name }) => name).join(", ")}.`];
  try {
    const result = validatorOf(unpacked(tool.parameters ?? tool.input_schema ?? {})).safeParse(call.arguments);
    return (result.error?.issues ?? []).map(({ path, message }) => `${[call.name, ...path].join(".")}: ${message}.`);
  } catch (error) {
    return [`The schema of the tool "${call.name}" cannot be read: ${messageOf(error)}`];
  }
}

function reportsOf({ messages = [], fields, tools }: CorpusRecord): Report[] {
  const declared = tools?.length
    ? tools.filter(isRow).map((tool) => (isRow(tool.function) ? tool.function : tool))
    : undefined;
  const faults: string[] = [];
  let unanswered: ToolCall[] = [];
  for (const { role, tool_calls: calls = [], tool_call_id: id } of messages) {
    if (role === "tool") {
      const index = unanswered.findIndex((call) => id === undefined || call.id === undefined || call.id === id);
      if (index < 0) faults.push("A tool's result answers no call.");
      else unanswered.splice(index, 1);
    } else if (role === "assistant") unanswered = [...calls];
    else if (calls.length > 0) faults.push("Only the assistant may call a tool.");
    const ids = calls.flatMap((call) => call.id ?? []);
    if (new Set(ids).size < ids.length) faults.push("Two calls of one turn have the same id.");
    for (const call of calls) faults.push(...callFaults(call, declared));
  }
  return [...faults.map((message) => ({ message })), ...fields.flatMap(unreadCalls)];
}

/** The reader keeps a call that it cannot parse as plain text, in a field of its own. */
function unreadCalls({ kind, path, text, offset }: Field): Report[] {
  const report = (message: string, start = 0, length = text.length): Report[] => [
    { message, field: path, span: { start, end: start + length }, offset },
  ];
  const stray = kind === "assistant" && MARKUP.exec(text);
  if (stray) return report("A tool call is written into the reply's text.", stray.index, stray[0].length);
  if (/\.tool_calls(\[\d+\])?(\.type)?$/.test(path)) return report("A tool call must name a function.");
  const isArguments = /\.(tool_calls\[\d+\](\.function)?|function_call)\.arguments$/.test(path);
  return isArguments && !isRow(unpacked(text)) ? report("A call's arguments must be a JSON object.") : [];
}

export function toolCalls(options: Record<string, unknown>): Check {
  strictObject({}).parse(options);
  return { checkRecords: (records) => records.map(reportsOf) };
}
