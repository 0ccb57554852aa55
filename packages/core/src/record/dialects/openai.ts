import { itemsOf } from "../place.js";
import { isRow } from "../values.js";
import { type Dialect, firstAlternative, membersOf, type PartReader, readCall } from "./dialect.js";

const readOutput: PartReader = (part, turns) =>
  turns.result(part, part.word("call_id"), undefined, () => turns.content(part.take("output")));

/** The Responses API's items. */
const ITEMS = new Map<unknown, PartReader>([
  ["function_call", readCall],
  [
    "custom_tool_call",
    (part, turns) => turns.call(part.word("call_id"), part.word("name") ?? "", part.take("input"), part, true),
  ],
  ["function_call_output", readOutput],
  ["custom_tool_call_output", readOutput],
  [
    "mcp_call",
    (part, turns) => {
      const id = part.peek("id")?.toString();
      readCall(part, turns);
      turns.result(part, id, undefined, () => turns.data(part.take("output", "error")));
    },
  ],
  [
    "reasoning",
    (part, turns) => {
      // The summary stands in for reasoning that is encrypted.
      const full = itemsOf({ path: "", value: part.peek("content") ?? [] }).length > 0;
      for (const item of itemsOf(part.take(...(full ? ["content"] : ["summary", "text"])))) {
        const piece = isRow(item.value) ? part.adopt(item) : undefined;
        piece?.take("type");
        turns.think(piece ? piece.take("text") : item);
      }
    },
  ],
]);

const REQUEST_KEYS = ["messages", "input", "prompt", "choices", "output"];

/** Chat Completions and its older function calls, the Responses API, fine-tuning files, and batch input and output. */
export const openAi: Dialect = {
  keys: { chosen: ["preferred_output"], rejected: ["non_preferred_output"] },
  roles: { developer: "system", function: "tool" },

  row(row) {
    if (typeof row.instructions !== "string" || (row.input ?? row.output) == null || row.system != null)
      return undefined;
    const { instructions, ...rest } = row;
    return { system: instructions, ...rest };
  },

  unwrap(member, _, turns) {
    const { key, value } = member;
    if (Array.isArray(value)) {
      if (!isRow(value[0])) return undefined;
      if (key === "functions" && "name" in value[0]) return [{ ...member, key: "tools" }];
      const isChoice = "message" in value[0] || "finish_reason" in value[0];
      return key === "choices" && isChoice ? firstAlternative(itemsOf(member), ["message", "text"], turns) : undefined;
    }
    if (!isRow(value)) return undefined;
    // In a response, these two hold settings.
    if ((key === "text" && "format" in value) || (key === "reasoning" && "effort" in value)) {
      return [{ ...member, key: `${key}_settings` }];
    }
    const isEnvelope =
      (key === "input" && Array.isArray(value.messages)) ||
      (key === "response" && "status_code" in value) ||
      (["body", "request", "response"].includes(key) && REQUEST_KEYS.some((name) => name in value));
    if (!isEnvelope) return undefined;
    return membersOf(member).map((one) => (one.key === "instructions" ? { ...one, key: "system" } : one));
  },

  turn(turn, turns) {
    turns.weigh(turn.take("weight"));
    if (turn.peek("audio") !== undefined) turns.omit(`${turn.path}.audio`, "audio");
    if (turn.peek("type") === "message") return turn.take("type") && "piece";
    // gpt-oss writes its reasoning as a message on a channel of its own.
    if (turn.peek("channel") === "analysis" && typeof turn.peek("content") === "string") {
      turns.think(turn.take("content"));
    }
    return turn.peek("channel") === undefined ? undefined : "piece";
  },

  part: (part) => ITEMS.get(part.peek("type")),
};
