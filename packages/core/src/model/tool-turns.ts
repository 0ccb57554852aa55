import { z } from "zod";
import type { ToolCall } from "../record/record.js";
import { isRow, unpacked } from "../record/values.js";
import type { ChatMessage, ModelReply, ModelRequest } from "./model.js";
import { toolCallOf } from "./protocol.js";

export const toolsSchema = z.array(
  z.object({
    type: z.literal("function").default("function"),
    function: z.looseObject({
      name: z.string(),
      description: z.string().optional(),
      parameters: z.record(z.string(), z.unknown()).optional(),
    }),
  }),
);

const TAGGED_CALL = /<tool_call>(.*?)<\/tool_call>/gs;

function callIn(json: string): ToolCall | undefined {
  const call = unpacked(json.trim());
  const given = isRow(call) && typeof call.name === "string" && (call.arguments ?? call.parameters);
  return isRow(call) && given ? toolCallOf(undefined, call.name, given) : undefined;
}

/** Without a server's parser, calls come in the text: in tags from Qwen and SmolLM, and as bare JSON from Llama. */
function inlineCalls(text: string): { content: string; calls: ToolCall[] } {
  const bare = callIn(text);
  if (bare) return { content: "", calls: [bare] };
  const calls: ToolCall[] = [];
  const content = text.replace(TAGGED_CALL, (block, json: string) => {
    const call = callIn(json);
    if (call) calls.push(call);
    return call ? "" : block;
  });
  return { content: calls.length > 0 ? content.trim() : text, calls };
}

/** Nine letters and digits, which is the one form that every service takes. */
export function callId(turn: number, call: number): string {
  return `call${String(turn).padStart(3, "0")}${String(call).padStart(2, "0")}`;
}

/** A reply, whose reasoning is already apart, as the turn that follows its request. Each call has an id. */
export function turnOf(
  { text, toolCalls = [], native }: ModelReply,
  { messages, tools }: Pick<ModelRequest, "messages" | "tools">,
): ChatMessage {
  const { content, calls } = tools && toolCalls.length === 0 ? inlineCalls(text) : { content: text, calls: toolCalls };
  const tool_calls = calls.map((call, index) => ({ ...call, id: call.id ?? callId(messages.length, index) }));
  return { role: "assistant", content, ...(calls.length > 0 && { tool_calls }), ...(native && { native }) };
}
