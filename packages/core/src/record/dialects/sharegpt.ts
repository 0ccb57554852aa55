import { piecesOf } from "../inline-reasoning.js";
import type { Place } from "../place.js";
import { unpacked } from "../values.js";
import type { Dialect, Turns } from "./dialect.js";

/** A calling turn is JSON, bare or in `<tool_call>` tags, and may have reasoning and text before it. */
export function readCallingTurn(place: Place | undefined, turns: Turns): void {
  if (typeof place?.value !== "string" || typeof unpacked(place.value) === "object") {
    turns.calls(place);
    return;
  }
  const { path } = place;
  for (const { kind, text, offset } of piecesOf(place.value, { prompt: turns.messages })) {
    if (kind === "reasoning") turns.think({ path, value: text }, offset);
    else if (!text.includes("<tool_call>")) turns.calls({ path, value: text });
    else {
      let start = offset;
      let inCall = false;
      for (const stretch of text.split(/(<\/?tool_call>)/)) {
        if (/^<\/?tool_call>$/.test(stretch)) inCall = stretch === "<tool_call>";
        else if (inCall) turns.calls({ path, value: stretch });
        else if (stretch.trim()) turns.sayPiece(stretch.trimEnd(), path, start);
        start += stretch.length;
      }
    }
  }
}

/** `conversations` of `from` and `value`, with the tool roles that LLaMA-Factory added. */
export const shareGpt: Dialect = {
  keys: { chat: ["conversations", "conversation"] },
  roles: {
    human: "user",
    prompter: "user",
    ...Object.fromEntries(
      ["gpt", "chatgpt", "bard", "bing", "bot", "ai", "function_call"].map((name) => [name, "assistant"] as const),
    ),
    observation: "tool",
  },

  turn(turn, turns, speaker) {
    if (speaker !== "function_call") return undefined;
    readCallingTurn(turn.take("value", "content"), turns);
    return "piece";
  },
};
