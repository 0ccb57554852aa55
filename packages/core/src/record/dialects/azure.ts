import { itemsOf } from "../place.js";
import { isRow } from "../values.js";
import { type Dialect, membersOf, readCall } from "./dialect.js";

/** Azure AI Foundry's agent evaluations: `query`, `response`, `tool_calls` and `tool_definitions`. */
export const azure: Dialect = {
  keys: { calls: ["tool_calls"], tools: ["tool_definitions"] },

  unwrap: (member) =>
    member.key === "conversation" && isRow(member.value) && "messages" in member.value ? membersOf(member) : undefined,

  part(part) {
    const type = part.peek("type");
    if (type === "tool_call" && isRow(part.peek("tool_call"))) return (_, turns) => turns.calls(part.take("tool_call"));
    if (type === "tool_call" && (part.peek("name") ?? part.peek("function"))) return readCall;
    if (type !== "tool_result" || !("tool_result" in part.value)) return undefined;
    return (_, turns) =>
      turns.result(part, part.word("tool_call_id"), undefined, () => turns.data(part.take("tool_result")));
  },

  functions: (tool) =>
    tool.peek("type") === "openapi" && tool.peek("functions") ? itemsOf(tool.take("functions")) : undefined,
};
