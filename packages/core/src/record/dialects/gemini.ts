import { itemsOf, type Place } from "../place.js";
import { isRow, orEmpty } from "../values.js";
import { type Dialect, firstAlternative, type Member, membersOf } from "./dialect.js";

const TYPE_NAME = /^(STRING|NUMBER|INTEGER|BOOLEAN|ARRAY|OBJECT|NULL)$/;

/** Gemini's schemas spell their types in capitals, which JSON Schema does not accept. */
function asJsonSchema(value: unknown, key?: string): unknown {
  if (Array.isArray(value)) return value.map((item) => asJsonSchema(item));
  if (isRow(value))
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, asJsonSchema(item, name)]));
  return key === "type" && typeof value === "string" && TYPE_NAME.test(value) ? value.toLowerCase() : value;
}

/** Preference tuning scores two completions. Any beyond the best and the worst are kept as labels. */
function pairOf(member: Member): Member[] {
  const scoreOf = ({ value }: Place): number => Number(orEmpty(value).score);
  const ranked = itemsOf(member).sort((a, b) => scoreOf(b) - scoreOf(a));
  return ranked.flatMap((item, rank) => {
    const side = rank === 0 ? "chosen" : rank === ranked.length - 1 ? "rejected" : undefined;
    if (!side) return { ...item, key: item.path };
    return membersOf(item).map((one) => ({ ...one, key: one.key === "completion" ? side : `${side}_${one.key}` }));
  });
}

/** `generateContent` requests and replies, in either spelling, and Vertex AI's tuning and batch files. */
export const gemini: Dialect = {
  keys: { prompt: ["text_input"], system: ["systeminstruction", "system_instruction"] },
  roles: { model: "assistant" },

  unwrap(member, _, turns) {
    const { key, value } = member;
    if (Array.isArray(value)) {
      const first = value.every(isRow) && value[0];
      if (!first) return undefined;
      if (key === "contents" && "parts" in first) return [{ ...member, key: "messages" }];
      if (key === "candidates" && isRow(first.content)) return firstAlternative(itemsOf(member), ["content"], turns);
      return key === "completions" && value.length > 1 && isRow(first.completion) && "score" in first
        ? pairOf(member)
        : undefined;
    }
    if (!isRow(value)) return undefined;
    // The API ignores the role of a system instruction, and files give it any.
    if (/^system_?instruction$/i.test(key) && value.role)
      return [{ ...member, key: "system", value: { ...value, role: "system" } }];
    const isEnvelope = (key === "request" && "contents" in value) || (key === "response" && "candidates" in value);
    return isEnvelope ? membersOf(member) : undefined;
  },

  part(part) {
    if (part.peek("thought") === true) return (_, turns) => part.take("thought") && turns.think(part.take("text"));
    if (isRow(part.peek("function_call"))) return (_, turns) => turns.calls(part.take("function_call"));
    if (!isRow(part.peek("function_response"))) return undefined;
    return (_, turns) => {
      const answer = part.open("function_response");
      if (!answer) return;
      turns.result(answer, answer.word("id"), answer.word("name"), () => {
        turns.data(answer.take("response"));
        if (answer.peek("parts")) turns.omit(`${answer.path}.parts`, "media");
      });
    };
  },

  functions(tool) {
    const declared = tool.take("function_declarations");
    return declared && itemsOf({ path: declared.path, value: asJsonSchema(declared.value) });
  },
};
