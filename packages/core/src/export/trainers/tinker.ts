import { stringifyJson } from "../../base/json.js";
import type { Message, Row } from "../../record/record.js";
import { isRow } from "../../record/values.js";
import { isTrained, withReasoningIn } from "../../render/thinking.js";
import { withArgumentsAsText } from "./axolotl.js";
import type { Job, Trainer, Traits } from "./trainer.js";

/** Its loader puts all rows in one Arrow table, and its renderers want `trainable` on every message or on none. */
function typedMessage(message: Message, { reasoning, masks }: Traits, { format }: Job): Row {
  const { reasoning_content: thinking, weight: _, content: text, ...rest } = message;
  const parts = [
    ...(thinking ? [{ type: "thinking", thinking }] : []),
    ...(text || !thinking ? [{ type: "text", text }] : []),
  ];
  return {
    ...withArgumentsAsText({ ...rest, content: text }),
    content: reasoning ? parts : text,
    ...(masks && format === "messages" && { trainable: isTrained(message) }),
  };
}

export const TINKER: Trainer = {
  title: "Tinker",
  formats: ["messages", "preference"],
  metadataAsText: true,
  jsonlOnly: true,
  columns({ messages, promptTurns, rejected, tools }, { inlineReasoning, warn }) {
    if (tools?.length || [...messages, ...(rejected ?? [])].some(({ tool_calls }) => tool_calls)) {
      warn(
        "tools",
        "Tinker's own file loaders pass on neither tools nor calls. Load this file with Agar's examples/tinker_loader.py.",
      );
    }
    const placed = (turns: Message[]): Message[] => (inlineReasoning ? withReasoningIn("inline", turns) : turns);
    const specs = tools?.map((tool) => (isRow(tool) && tool.function) || tool);
    const listed = specs?.length ? { tools: stringifyJson(specs) } : {};
    if (!rejected) return { messages: placed(messages), ...listed };
    const comparison = {
      prompt_conversation: placed(messages).slice(0, promptTurns),
      completion_A: placed(messages).slice(promptTurns),
      completion_B: placed(rejected),
    };
    return { comparison, label: "A", ...listed };
  },
  finish: (traits, job) => (row) => {
    const typed = (turns: unknown): Row[] => (turns as Message[]).map((turn) => typedMessage(turn, traits, job));
    if (!isRow(row.comparison)) return { ...row, messages: typed(row.messages) };
    const sides = Object.entries(row.comparison).map(([name, turns]) => [name, typed(turns)]);
    return { ...row, comparison: Object.fromEntries(sides) };
  },
  settings({ paths, traits }, { format }) {
    const [train, test] = Object.values(paths);
    // Its renderers are its own, so no count of ours is sure to hold a row.
    const length = { max_length: null };
    if (format === "preference") return { train_path: train, ...(test && { test_path: test }), ...length };
    return { file_path: train, train_on_what: traits.masks ? "customized" : "all_assistant_messages", ...length };
  },
};
