import type { EvalPrompt } from "../flavor/evaluation.js";
import type { ChatMessage, ModelReply } from "../model/model.js";
import { turnOf } from "../model/tool-turns.js";
import { splitReasoning } from "../record/inline-reasoning.js";
import type { Message, ToolCall } from "../record/record.js";

/** The most replies to one user turn. An agent that is still calling tools then is graded on what it has done. */
export const MAX_STEPS = 6;
const UNSCRIPTED = "Done.";

function resultOf({ function: call }: ToolCall, { tools = [], script }: EvalPrompt): string {
  if (!tools.some((tool) => tool.function.name === call.name)) return `Error: there is no tool "${call.name}".`;
  const scripted = new Map(Object.entries(script?.results ?? {})).get(call.name);
  if (typeof scripted === "string") return scripted;
  const given = JSON.stringify(call.arguments).toLowerCase();
  const holds = (text: string): boolean =>
    [text, JSON.stringify(text).slice(1, -1)].some((form) => given.includes(form));
  return scripted?.find(({ when = "" }) => holds(when.toLowerCase()))?.result ?? UNSCRIPTED;
}

interface Episode {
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
    const { native, ...turn } = turnOf({ ...last, text }, { messages, tools: prompt.tools });
    turns.push({ ...turn, reasoning_content: reasoning });
    messages.push(native ? { ...turn, native } : turn);
    if ((last.stop ?? "end") !== "end") return { turns, last };
    if (turn.tool_calls) {
      if (step === MAX_STEPS) return { turns, last };
      for (const call of turn.tool_calls) add({ role: "tool", content: resultOf(call, prompt), tool_call_id: call.id });
      continue;
    }
    // Services take no empty turn.
    const next = turn.content.trim() ? followUps.shift() : undefined;
    if (next === undefined) return { turns, last };
    add({ role: "user", content: next });
    step = 0;
  }
}
