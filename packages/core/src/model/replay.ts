import { sha256 } from "../base/hash.js";
import { entryOf } from "../base/tally.js";
import { checkedRows } from "./json-lines.js";
import { type ChatMessage, type Model, ModelError, type ModelReply } from "./model.js";
import type { Json } from "./protocol.js";

/** Recordings are matched by this: the SHA-256 of `[[role, content], ...]` as compact JSON. */
export function promptHash(messages: readonly ChatMessage[]): string {
  return sha256(JSON.stringify(messages.map(({ role, content }) => [role, content])));
}

function problemOf({ prompt_sha256, text, reasoning, stop }: Json): string | undefined {
  if (!/^[0-9a-f]{64}$/.test(prompt_sha256)) return '"prompt_sha256" is not 64 hex digits.';
  if (typeof text !== "string" || typeof (reasoning ?? "") !== "string") return '"text" and "reasoning" must be text.';
  if (!["end", "length", "refusal"].includes(stop ?? "end")) return '"stop" must be end, length or refusal.';
}

/** Serves recorded replies. Several recordings of one prompt are served in turn, and then again from the first. */
export async function replayModel(path: string): Promise<Model> {
  const recordings = new Map<string, { replies: ModelReply[]; served: number }>();
  const fix = 'Give each line as {"prompt_sha256", "text"}, with "reasoning" and "stop" if it has them.';
  for await (const { prompt_sha256, text, reasoning, stop } of checkedRows(path, "invalid-replay", fix, problemOf)) {
    const recorded = entryOf(recordings, prompt_sha256, () => ({ replies: [], served: 0 }));
    recorded.replies.push({ text, reasoning: reasoning ?? undefined, stop: stop ?? "end" });
  }
  return {
    name: `replay/${path}`,
    async generate({ messages }) {
      const hash = promptHash(messages);
      const recorded = recordings.get(hash);
      const reply = recorded?.replies[recorded.served++ % recorded.replies.length];
      if (!reply) throw new ModelError("model", `${path} has no recorded reply to this prompt (sha256 ${hash}).`);
      return { ...reply, host: "replay" };
    },
  };
}
