import type { CorpusRecord, Message, Row } from "../record/record.js";
import { isRow, unpacked } from "../record/values.js";
import { assertNotTooManyMessages } from "../render/renderer.js";
import { isMasked, isTrained } from "../render/thinking.js";
import { Unfit } from "../render/unfit.js";
import type { Format } from "./formats.js";

/** What one written row teaches. In a format that sets the prompt apart, the prompt's replies have weight 0. */
export interface Example extends Pick<CorpusRecord, "id" | "rejected" | "promptTurns" | "desirable" | "tools"> {
  messages: Message[];
  /** For the chat template, such as its thinking switch. */
  variables?: Row;
}

function asContext(messages: Message[]): Message[] {
  return messages.map((message) => (message.role === "assistant" ? { ...message, weight: 0 } : message));
}

function says(message: Message | undefined): boolean {
  return message?.role === "assistant" && Boolean(message.content.trim() || message.tool_calls);
}

function partOf(id: string | undefined, part: string | number): string | undefined {
  return id === undefined ? id : `${id}:${part}`;
}

export function cannotMask(messages: readonly Message[], what: string, fix: string): Unfit {
  const problem = `messages[${messages.findLastIndex(isMasked)}] has weight 0, and ${what} would train on it.`;
  return new Unfit("cannot-mask", problem, fix);
}

/** Each reply ends a row of its own, where every template writes it as the model did. */
function byReply(chat: Example): Example[] {
  const { id, messages } = chat;
  assertNotTooManyMessages(messages);
  const turns = messages.flatMap((reply, turn) => (isTrained(reply) && says(reply) ? { reply, turn } : []));
  if (turns.length === 0) return [chat];
  return turns.map(({ reply, turn }, index) => ({
    ...chat,
    id: turns.length > 1 ? partOf(id, index + 1) : id,
    messages: [...asContext(messages.slice(0, turn)), reply],
    promptTurns: turn,
  }));
}

function unmatchedPair(): Unfit {
  return new Unfit("wrong-shape", "The two sides of this pair do not answer one prompt.", "Give both the same prompt");
}

function withPromptApart(chat: Example): Example {
  const { messages, promptTurns = messages.length - (chat.rejected?.length ?? 1) } = chat;
  const completion = messages.slice(promptTurns);
  if (promptTurns < 1 || completion[0]?.role !== "assistant" || (!chat.rejected && !completion.some(says))) {
    throw chat.rejected
      ? unmatchedPair()
      : new Unfit("nothing-supervised", "This row does not end with a reply to a prompt.", "Use --format messages");
  }
  const fix = "Use --format tokens, or --format prompt-completion with --per-reply";
  if (completion.some(isMasked)) throw cannotMask(messages, "as part of the completion this format", fix);
  return { ...chat, promptTurns, messages: [...asContext(messages.slice(0, promptTurns)), ...completion] };
}

/** The losing side of a pair, as a chat. */
export function loserOf({ messages, promptTurns, rejected = [], ...rest }: Example): Example {
  return { ...rest, promptTurns, messages: [...messages.slice(0, promptTurns), ...rejected] };
}

function pairOf(chat: Example): Example {
  if (chat.rejected?.[0]?.role === "assistant") return withPromptApart(chat);
  if (chat.rejected) throw unmatchedPair();
  const fix = chat.desirable === undefined ? "Export a file of chosen and rejected pairs" : "Use --format kto";
  throw new Unfit("wrong-shape", "This row has no rejected reply.", fix);
}

/** A pair gives a row for each side. A chat with no label is one that was meant to be learnt. */
function unpaired(chat: Example): Example[] {
  if (!chat.rejected) return [{ ...withPromptApart(chat), desirable: chat.desirable ?? true }];
  const pair = pairOf(chat);
  return [
    { ...pair, id: partOf(chat.id, "chosen"), rejected: undefined, desirable: true },
    { ...loserOf(pair), id: partOf(chat.id, "rejected"), desirable: false },
  ];
}

/** The rows that a chat becomes in one format. The caller has already kept undesirable ones away from SFT. */
export function examplesOf(record: CorpusRecord, messages: Message[], format: Format, perReply: boolean): Example[] {
  const { id, rejected, promptTurns, desirable, tools, labels } = record;
  const own = unpacked(labels.chat_template_kwargs);
  const chat: Example = { id, messages, promptTurns, tools, variables: isRow(own) ? own : undefined };
  if (format === "preference") return [pairOf({ ...chat, rejected, desirable })];
  if (format === "kto") return unpaired({ ...chat, rejected, desirable });

  if (messages.some(isMasked) && !messages.some(isTrained)) {
    throw new Unfit("nothing-supervised", "Every reply in this row has weight 0.", "Give one of them weight 1");
  }
  const examples = perReply ? byReply(chat) : [chat];
  if (format === "prompt-completion") return examples.map(withPromptApart);
  const masked = format === "text" && examples.find((example) => example.messages.some(isMasked));
  if (masked) throw cannotMask(masked.messages, "plain text", "Use --format tokens");
  return examples;
}
