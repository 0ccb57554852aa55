import type { EvalPrompt } from "../flavor/evaluation.js";
import type { ChatMessage, ModelReply } from "../model/model.js";
import { toolCallOf } from "../model/protocol.js";
import { splitReasoning } from "../record/inline-reasoning.js";
import type { Message, ToolCall } from "../record/record.js";
import { isRow, unpacked } from "../record/values.js";
import { callId } from "./prompts.js";

/** The most replies to one user turn. An agent that is still calling tools then is graded on what it has done. */
export const MAX_STEPS = 6;
const UNSCRIPTED = "Done.";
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

function resultOf({ function: call }: ToolCall, { tools = [], script }: EvalPrompt): string {
  if (!tools.some((tool) => tool.function.name === call.name)) return `Error: there is no tool "${call.name}".`;
  const scripted = new Map(Object.entries(script?.results ?? {})).get(call.name);
  if (typeof scripted === "string") return scripted;
  const given = JSON.stringify(call.arguments).toLowerCase();
  const holds = (text: string): boolean =>
    [text, JSON.stringify(text).slice(1, -1)].some((form) => given.includes(form));
  return scripted?.find(({ when = "" }) => holds(when.toLowerCase()))?.result ?? UNSCRIPTED;
}

export interface Episode {
  /** All that followed the prompt. */
  turns: Message[];
  last: ModelReply;
}

/** Plays a prompt to its end: the script answers each call, and then speaks the user's next turn. */
export async function play(
  prompt: EvalPrompt,
  ask: (messages: ChatMessage[]) => Promise<ModelReply>,
): Promise<Episode> {
  const messages = [...prompt.messages];
  const turns: Message[] = [];
  const followUps = [...(prompt.script?.follow_ups ?? [])];
  const add = (turn: Message): void => {
    messages.push(turn);
    turns.push(turn);
  };
  for (let step = 1; ; step++) {
    const last = await ask([...messages]);
    const { text, reasoning } = splitReasoning(last.text, { prompt: messages, reasoning: last.reasoning });
    const given = { content: text, calls: last.toolCalls ?? [] };
    const { content, calls } = prompt.tools && given.calls.length === 0 ? inlineCalls(text) : given;
    const tool_calls = calls.map((call, index) => ({ ...call, id: call.id ?? callId(messages.length, index) }));
    const turn = { role: "assistant", content, ...(calls.length > 0 && { tool_calls }) } as const;
    turns.push({ ...turn, reasoning_content: reasoning });
    messages.push(last.native ? { ...turn, native: last.native } : turn);
    if ((last.stop ?? "end") !== "end") return { turns, last };
    if (calls.length > 0) {
      if (step === MAX_STEPS) return { turns, last };
      for (const call of tool_calls) add({ role: "tool", content: resultOf(call, prompt), tool_call_id: call.id });
      continue;
    }
    // Services take no empty turn.
    const next = content.trim() ? followUps.shift() : undefined;
    if (next === undefined) return { turns, last };
    add({ role: "user", content: next });
    step = 0;
  }
}
