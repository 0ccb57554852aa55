import type { ModelReply, ModelRequest } from "../model/model.js";
import { splitReasoning } from "../record/inline-reasoning.js";

/** Only a stage can tell reasoning in `<thought>` from a block that it asked for, and a user's own model splits none. */
export function withReasoningApart(
  reply: ModelReply,
  { messages }: Pick<ModelRequest, "messages">,
  tags: readonly string[] = [],
): ModelReply {
  const { text, reasoning } = splitReasoning(reply.text, { prompt: messages, tags, reasoning: reply.reasoning });
  // Clients and servers take a think block for reasoning, whoever asked for it.
  const taken = reasoning && tags.includes("think") && !text.includes("<think>") ? `<think>${reasoning}</think>\n` : "";
  return Object.assign({}, reply, { text: taken + text, reasoning });
}
