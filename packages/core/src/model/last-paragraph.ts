import type { ChatMessage } from "./model.js";

/** The messages, with a paragraph added to the last. */
export function withLastParagraph(messages: ChatMessage[], text: string | undefined): ChatMessage[] {
  const last = messages.at(-1);
  return last && text ? messages.with(-1, { ...last, content: `${last.content}\n\n${text}` }) : messages;
}
