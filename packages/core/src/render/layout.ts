import type { Span } from "../record/finding.js";
import type { Message } from "../record/record.js";
import { ANOTHER_TEMPLATE, type ChatTemplate } from "./chat-template.js";
import type { Rendered } from "./rendered.js";
import { MARKER, type Skeleton, type Slot } from "./skeleton.js";
import { isMasked, isTrained } from "./thinking.js";
import { Unfit } from "./unfit.js";

/** A rendered skeleton, and which of it the assistant writes. */
export interface Layout extends Rendered {
  markers: (Span & { slot: number })[];
  /** Turns with no think block in a chat that reasons elsewhere. They carry no loss. */
  bareTurns: number;
  /** Whether the template leaves out the reasoning of a turn that is only context, as it would when the model is asked. */
  dropsContextReasoning: boolean;
}

const EMPTY_THINK = /^\s*(<think>)?\s*<\/think>\n*/;

function markersIn(text: string): Layout["markers"] {
  return [...text.matchAll(MARKER)].map((match) => ({
    slot: Number(match[1]),
    start: match.index,
    end: match.index + match[0].length,
  }));
}

/**
 * How far into `whole` a render of its first turns reaches. Templates write earlier turns differently once a chat
 * goes on, so the two are compared only from the last marker of `part`.
 */
function align(part: string, whole: string): Span & { complete: boolean } {
  const before = markersIn(part);
  const anchor = before.at(-1);
  // A template may write a text twice, such as a tool's name again above its result.
  const sameSlot = ({ slot }: { slot: number }): boolean => slot === anchor?.slot;
  const start = markersIn(whole).filter(sameSlot).slice(0, before.filter(sameSlot).length).at(-1)?.end ?? 0;
  const tail = part.slice(anchor?.end ?? 0);
  let length = 0;
  while (length < tail.length && tail[length] === whole[start + length]) length++;
  const complete = length === tail.length;
  // Two different tags share their first characters.
  return { start, end: start + (complete ? length : tail.slice(0, length).replace(/<[^<>\s]*$/, "").length), complete };
}

/** A turn ends with its stop token. The line break after that is the template's, not the model's. */
function endOfTurn(through: string, whole: string, controlTokens: RegExp): number {
  const { start, end, complete } = align(through.trimEnd(), whole);
  if (complete) return end;
  const stops = [...whole.slice(start).matchAll(controlTokens)].map((match) => start + match.index + match[0].length);
  return stops.findLast((stop) => stop <= end) ?? stops[0] ?? end;
}

/** The control token that comes next, with any white space before it. */
function openerAt(text: string, at: number, controlTokens: RegExp): string {
  return new RegExp(`^\\s*(?:${controlTokens.source})`).exec(text.slice(at))?.[0] ?? "";
}

function dropped({ turn, kind }: Slot, isLast: boolean): Unfit {
  const inline = "for a model with no place for reasoning, write it into the reply with --reasoning inline";
  return kind === "reasoning"
    ? new Unfit(
        "reasoning-dropped",
        `The chat template drops the reasoning of messages[${turn}], which would teach answering without it.`,
        `Give a template that keeps every think block with --chat-template FILE; or ${isLast ? inline : "make a row of each reply with --per-reply"}; or train without it with --reasoning drop`,
      )
    : new Unfit(
        "text-dropped",
        `The chat template drops the ${kind === "call" ? "tool call" : "text"} of messages[${turn}].`,
        ANOTHER_TEMPLATE,
      );
}

/** Finds the assistant's output without generation markers: it runs from a turn's generation prompt to its stop. */
export function layOut({ chat, slots }: Skeleton, template: ChatTemplate, controlTokens: RegExp): Layout {
  const { messages } = chat;
  const text = template.render(chat);
  const markers = markersIn(text);
  const [masked, trained] = [messages.map(isMasked), messages.map(isTrained)];
  const missing = slots.filter((_, index) => !markers.some(({ slot }) => slot === index));
  const lost = missing.findLast(({ turn, kind }) => kind !== "reasoning" || !masked[turn]);
  if (lost) throw dropped(lost, lost.turn === messages.length - 1);
  if (chat.tools?.length && template.render({ ...chat, tools: undefined }) === text) {
    throw new Unfit("text-dropped", "The chat template drops this row's list of tools.", ANOTHER_TEMPLATE);
  }

  const reasoningTurns = new Set(
    slots.filter(({ turn, kind }) => kind === "reasoning" && trained[turn]).map(({ turn }) => turn),
  );
  const layout: Layout = { text, markers, supervised: [], bareTurns: 0, dropsContextReasoning: missing.length > 0 };
  for (const [turn, message] of messages.entries()) {
    if (!trained[turn] || !slots.some((slot) => slot.turn === turn)) continue;
    const upTo = (count: number): typeof chat => ({ ...chat, messages: messages.slice(0, count) });
    const reasons = reasoningTurns.has(turn);
    const prompt = align(template.render(upTo(turn), true), text);
    const start = prompt.end + (reasons ? 0 : (EMPTY_THINK.exec(text.slice(prompt.end))?.[0].length ?? 0));
    const end = endOfTurn(template.render(upTo(turn + 1)), text, controlTokens);

    const inside = markers.filter((marker) => marker.start >= start && marker.end <= end);
    const holdsOwn = slots.every((slot, index) => slot.turn !== turn || inside.some((one) => one.slot === index));
    // Some templates open another reply whether asked to or not.
    const runsOn = !message.tool_calls && /(?<!\/)assistant/.test(text.slice(inside.at(-1)?.end, end));
    if (!holdsOwn || runsOn || inside.some(({ slot }) => slots[slot]?.turn !== turn)) {
      throw new Unfit("template-error", `Cannot tell where the template puts messages[${turn}].`, ANOTHER_TEMPLATE);
    }
    // Where there are no think tags, as in Gemma, the words after a tool's result go on with the same turn.
    const goesOn = messages[turn - 1]?.role === "tool" && !text.includes("</think>");
    const isBare = !reasons && !goesOn && !text.slice(prompt.start, start).includes("</think>");
    if (isBare && reasoningTurns.size > 0) layout.bareTurns++;
    else if (!template.isOpenEnded) layout.supervised.push({ start, end });
    else if (turn < messages.length - 1)
      layout.supervised.push({ start, end: end + openerAt(text, end, controlTokens).length });
    else {
      const next: Message = { role: message.tool_calls ? "tool" : "user", content: "" };
      const longer = template.render({ ...chat, messages: [...messages, next] });
      layout.stop = openerAt(longer, align(text, longer).end, controlTokens);
      layout.supervised.push({ start, end: text.length + layout.stop.length });
    }
  }
  return layout;
}

/** Puts a row's texts in place of the markers, and moves the spans along with them. */
export function fill({ text, markers, supervised, stop }: Layout, slots: readonly Slot[]): Rendered {
  const textOf = (slot: number): string => slots[slot]?.text ?? "";
  const moved = (offset: number): number =>
    markers.reduce(
      (at, { start, end, slot }) => (end <= offset ? at + textOf(slot).length - (end - start) : at),
      offset,
    );
  return {
    text: text.replace(MARKER, (_, slot) => textOf(Number(slot))),
    supervised: supervised.map(({ start, end }) => ({ start: moved(start), end: moved(end) })),
    stop,
  };
}
