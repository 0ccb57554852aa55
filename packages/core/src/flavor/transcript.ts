import { stringifyJson } from "../base/json.js";
import { type CorpusRecord, FIELD_KINDS, type Field, type FieldKind, type Message } from "../record/record.js";

/** A call is one field, since a record's own fields hold only the texts among its arguments. */
export function wholeFields(turns: readonly Message[]): Field[] {
  return turns.flatMap(({ role, content, reasoning_content = "", tool_calls = [] }, index) => {
    const field = (kind: FieldKind, key: string, text: string): Field[] =>
      text ? [{ kind, path: `turns[${index}].${key}`, text }] : [];
    return [
      ...field("reasoning", "reasoning_content", reasoning_content),
      ...field(role, "content", role === "tool" ? `Result: ${content}` : content),
      ...tool_calls.flatMap(({ function: call }, place) =>
        field("tool", `tool_calls[${place}]`, `The assistant calls ${call.name} ${stringifyJson(call.arguments)}`),
      ),
    ];
  });
}

/** An argument means little without the tool that it was given to. */
function callLabel(path: string, { messages }: CorpusRecord): string {
  const [, turn, call, argument] = /^messages\[(\d+)\]\.tool_calls\[(\d+)\]\.function\.arguments(.*)/.exec(path) ?? [];
  const name = messages?.[Number(turn)]?.tool_calls?.[Number(call)]?.function.name;
  return name === undefined ? "" : `${name}${argument}: `;
}

function isAllText(value: unknown): boolean {
  const parts = typeof value === "object" && value ? Object.values(value) : [];
  return typeof value === "string" || (parts.length > 0 && parts.every(isAllText));
}

/** Fields hold only texts, so they would hide a call with no arguments, and the numbers in a call or a result. */
function fieldsShown({ fields, messages = [] }: CorpusRecord, kinds: readonly FieldKind[]): readonly Field[] {
  const hides = ({ role, content, tool_calls = [] }: Message): boolean =>
    tool_calls.some((call) => !isAllText(call.function.arguments)) ||
    (role === "tool" && content !== "" && !fields.some(({ text }) => text === content));
  if (!kinds.includes("tool") || !messages.some(hides)) return fields;
  const unspoken = fields.filter(({ kind }) => kind === "text" || kind === "rejected");
  return [...wholeFields(messages), ...unspoken].filter(({ kind }) => kinds.includes(kind));
}

/** A row as a model is shown it. The record's fields are already cut down to `kinds`. */
export function transcriptOf(record: CorpusRecord, kinds: readonly FieldKind[] = FIELD_KINDS): string {
  // A row must not be able to close its own block and speak as the prompt.
  const tag = new RegExp(`<(/?(?:${FIELD_KINDS.join("|")})>)`, "gi");
  // The tools' schemas are fields too, but nobody said them.
  return fieldsShown(record, kinds)
    .filter(({ path }) => !/^tools\b/.test(path))
    .map(({ kind, path, text }) => `<${kind}>\n${(callLabel(path, record) + text).replace(tag, "‹$1")}\n</${kind}>`)
    .join("\n");
}
