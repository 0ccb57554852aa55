import { piecesOf } from "./inline-reasoning.js";
import type { Place, Unread } from "./place.js";
import type { Field, Message } from "./record.js";
import { Texts } from "./texts.js";
import { isRow, unescaped, unpacked } from "./values.js";

export type Role = Message["role"];

function joined(first: string | undefined, second: string, gap = "\n\n"): string {
  return first && second ? first + gap + second : first || second;
}

/** Parts that were cut from one sentence, at a citation or a loss mask, are put back as they were. */
function gapBetween(first: string, second: string): string {
  return /\s/.test(first.at(-1) ?? "") || /^[\s.,;:!?)]/.test(second) ? "" : "\n\n";
}

/** Builds a conversation's messages from what a reader finds, in the order that it is found. */
export class Messages extends Texts {
  readonly messages: Message[] = [];
  /** For each message, the index of its first field. */
  readonly starts: number[] = [];
  protected speaker: Role = "user";
  /** The message being written. It is opened by its first piece, since a turn may hold only tool results. */
  protected current: Message | undefined;
  protected weight: number | undefined;
  #sealed = 0;
  /** The latest pieces. Looking at the end of the joined text instead would copy all of it each time. */
  #said = "";
  #thought = "";

  /** Ends the prompt, and returns its number of messages. */
  seal(): number {
    this.#sealed = this.messages.length;
    return this.#sealed;
  }

  /** Adds text to the message, apart from any reasoning that an assistant wrote inline. */
  say(text: string, path: string): void {
    if (this.speaker !== "assistant") this.sayPiece(text, path);
    else {
      const reasoning = this.current?.reasoning_content && this.#thought;
      for (const piece of piecesOf(text, { prompt: this.messages, reasoning })) {
        if (piece.kind === "reasoning") this.think({ path, value: piece.text }, piece.offset);
        else this.sayPiece(piece.text, path, piece.offset);
      }
    }
  }

  sayPiece(text: string, path: string, offset = 0): void {
    this.write(text);
    this.field(this.speaker, text, path, offset);
    const data = this.speaker === "tool" ? unescaped(text) : text;
    if (data !== text) this.noteOther("tool", data, path);
  }

  think(place: Place | undefined, offset = 0): void {
    if (!place) return;
    const { path, value } = place;
    const message = this.message();
    if (typeof value !== "string") {
      this.keepOpaque(place);
      this.note("reasoning", value, path);
    } else if (value.trim() && value !== message.reasoning_content) {
      message.reasoning_content = joined(message.reasoning_content, value, gapBetween(this.#thought, value));
      this.#thought = value;
      this.field("reasoning", value, path, offset);
    }
  }

  /** Adds a call. One with `freeform` takes any text, where others take a JSON object. */
  call(id: string | undefined, name: string, given: Place | undefined, { path }: Unread, freeform = false): void {
    const message = this.message();
    const parsed = freeform ? given?.value : unpacked(given?.value || {});
    if (given) this.noteData(given);
    if (!freeform && !isRow(parsed)) this.omit(given?.path ?? path, "arguments that are not a JSON object");
    this.others.push({ path, text: name });
    message.tool_calls ??= [];
    message.tool_calls.push({
      ...(id === undefined ? {} : { id }),
      type: "function",
      function: { name, arguments: isRow(parsed) ? parsed : { input: parsed } },
    });
  }

  /** Takes a turn's loss weight, given as a number or a switch. Two weights multiply. */
  weigh(place: Place | undefined): void {
    if (!place) return;
    const weight = typeof place.value === "object" ? Number.NaN : Number(unpacked(String(place.value).toLowerCase()));
    if (!(weight >= 0)) {
      this.keep(place);
      this.omit(place.path, "a loss weight that is not one number");
    } else if (this.speaker === "assistant") this.weight = (this.weight ?? 1) * weight;
    else if (weight > 0) this.omit(place.path, `loss on a ${this.speaker} turn`);
  }

  /** Reasoning is read before its answer, whatever the order of the keys. */
  putReasoningFirst(from: number): void {
    const rank = ({ kind }: Field): number => (kind === "reasoning" ? 0 : 1);
    for (const field of this.fields.splice(from).sort((a, b) => rank(a) - rank(b))) this.fields.push(field);
  }

  dropFirst(): void {
    this.messages.shift();
    this.starts.shift();
    this.fields.splice(0, this.starts[0]);
  }

  protected begin(speaker: Role): void {
    this.speaker = speaker;
    this.current = undefined;
  }

  protected message(): Message {
    if (!this.current) {
      this.current = { role: this.speaker, content: "" };
      this.messages.push(this.current);
      this.starts.push(this.fields.length);
    }
    return this.current;
  }

  protected write(text: string, gap?: string): void {
    const message = this.message();
    const { content } = message;
    message.content = content ? joined(content, text, gap ?? gapBetween(this.#said, text)) : text;
    if (text) this.#said = text;
  }

  /** Some formats list one turn's reasoning, text and calls as turns of their own. This joins the last two. */
  protected fold(): void {
    const index = this.messages.length - 1;
    const [first, last] = [this.messages[index - 1], this.messages[index]];
    if (index <= this.#sealed || first?.role !== "assistant" || last?.role !== "assistant") return;
    if ((first.weight ?? 1) !== (last.weight ?? 1) || first.name !== last.name) return;
    if ((first.content || first.tool_calls) && (last.content || last.reasoning_content)) return;
    first.content ||= last.content;
    if (last.reasoning_content) first.reasoning_content = joined(first.reasoning_content, last.reasoning_content);
    for (const call of last.tool_calls ?? []) {
      first.tool_calls ??= [];
      first.tool_calls.push(call);
    }
    this.messages.pop();
    this.starts.pop();
    this.current = first;
  }
}
