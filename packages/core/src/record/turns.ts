import { stringifyJson } from "../base/json.js";
import { DIALECTS } from "./dialects/all.js";
import type { PartReader } from "./dialects/dialect.js";
import { Messages, type Role } from "./messages.js";
import { itemsOf, type Place, Unread } from "./place.js";
import type { Message, Row } from "./record.js";
import { isRow, plainKey, unknownShape, unpacked } from "./values.js";

const ROLES = new Map<string, Role>([
  ...(["system", "user", "assistant", "tool"] as const).map((role) => [role, role] as const),
  ...DIALECTS.flatMap(({ roles = {} }) => Object.entries(roles)),
]);

const PLAIN_ROLES = new Map<unknown, Role>(
  [...ROLES].filter(([name]) => /^(system|user|assistant|human|gpt)$/.test(name)),
);
const ROLE_KEYS = ["role", "from", "speaker"];
const CONTENT_KEYS = ["content", "value", "text", "parts", "refusal"];
const REASONING_KEYS = ["reasoning_content", "reasoning", "thinking"];
const TEXT_TYPES = new Set<unknown>([undefined, "text", "input_text", "output_text", "refusal"]);
const MEDIA_TYPE = /image|audio|video|file|document/;
const SPEAKER = /(?:^|\n\n)(Human|Assistant): ?/g;

function textKeyOf(part: Unread): string | undefined {
  return TEXT_TYPES.has(part.peek("type")) ? CONTENT_KEYS.find((key) => typeof part.peek(key) === "string") : undefined;
}

function takeText(part: Unread): Place | undefined {
  const key = textKeyOf(part);
  return key === undefined ? undefined : part.take(key);
}

const readText: PartReader = (part, turns) => turns.content(takeText(part));

function readerOf(part: Unread): PartReader | undefined {
  for (const dialect of DIALECTS) {
    const reader = dialect.part?.(part);
    if (reader) return reader;
  }
  return textKeyOf(part) ? readText : undefined;
}

function peekAt(value: unknown): Unread {
  return new Unread({ path: "", value });
}

/** The role of a turn, if it is one and its role is known. */
export function roleOf(value: unknown): Role | undefined {
  return ROLES.get(plainKey(peekAt(value).word(...ROLE_KEYS) ?? ""));
}

function hasSpeaker(value: unknown): boolean {
  return isRow(value) && (value.role != null || peekAt(value).take(...ROLE_KEYS) !== undefined);
}

/** Whether a value is a part of a message, and not data that happens to have such keys. */
function isPart(value: unknown): boolean {
  const part = peekAt(value);
  const type = part.peek("type");
  const reader = readerOf(part);
  if (typeof type !== "string") return reader !== undefined && reader !== readText;
  return reader !== undefined || MEDIA_TYPE.test(type) || type.endsWith("_call");
}

/** A tool may return any JSON. Only a list can be media, since a lone `{ type: "file" }` is more likely a listing. */
function isData(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0 || !value.every(isPart);
  return !isPart(value) || !readerOf(peekAt(value));
}

/** Whether an object or a list is something said. Eval sets keep their accepted answers in such values too. */
export function isSpeech(value: unknown): boolean {
  const first = Array.isArray(value) ? value[0] : value;
  return isRow(first) && (hasSpeaker(first) || Array.isArray(first.parts) || isPart(first));
}

/** Reads turns and their parts, with the dialects' help. */
export class Turns extends Messages {
  /** A list of turns, one turn, or bare content, which `role` then speaks. */
  add({ value, path }: Place, role: Role): void {
    if (Array.isArray(value) && !(isRow(value[0]) && value[0].type === "text" && !hasSpeaker(value[0]))) {
      for (let index = 0; index < value.length; index++)
        this.add({ value: value[index], path: `${path}[${index}]` }, role);
    } else if (!isRow(value)) {
      this.begin(role);
      this.message();
      this.content({ value, path });
    } else if (!this.#plainTurn(value, path)) this.#turn(new Unread({ value, path }), role);
  }

  /** One string in which "Human:" and "Assistant:" take turns. Any other value is the assistant's. */
  addTranscript({ value, path }: Place): void {
    if (typeof value !== "string" || !/^(\n\n)?Human:/.test(value)) {
      this.add({ value, path }, "assistant");
      return;
    }
    const marks = [...value.matchAll(SPEAKER)];
    for (const [index, mark] of marks.entries()) {
      const start = mark.index + mark[0].length;
      this.begin(mark[1] === "Human" ? "user" : "assistant");
      this.sayPiece(value.slice(start, marks[index + 1]?.index), path, start);
    }
  }

  addReply(reply: Place, reasoning: Place | undefined): void {
    this.begin("assistant");
    this.think(reasoning);
    this.content(reply);
  }

  /** An assistant turn of calls alone. */
  addCalls(place: Place): void {
    this.begin("assistant");
    for (const item of itemsOf({ ...place, value: unpacked(place.value) })) {
      if (isPart(item.value)) this.content(item);
      else this.calls(item);
    }
  }

  /** Adds a string, or parts, to the message. */
  content(place: Place | undefined): void {
    if (place?.value == null) return;
    const { value, path } = place;
    if (typeof value !== "object") this.say(String(value), path);
    else if (this.speaker === "tool" && isData(value)) this.data(place);
    else if (Array.isArray(value)) for (const item of itemsOf(place)) this.content(item);
    else this.#part(new Unread(place));
  }

  /** Adds a paragraph to the last message. */
  extend(place: Place): void {
    if (place.value === "") return;
    if (typeof place.value === "object" && !isSpeech(place.value) && [place.value].flat().some(isRow)) {
      this.write(stringifyJson(place.value), "\n\n");
      this.note(this.speaker, place.value, place.path);
    } else if (typeof place.value === "string") {
      this.write(place.value, "\n\n");
      this.field(this.speaker, place.value, place.path);
    } else this.content(place);
  }

  /** Adds what a tool returned, as JSON unless it is text. */
  data(place: Place | undefined): void {
    if (!place) return;
    this.write(typeof place.value === "string" ? place.value : stringifyJson(place.value));
    this.noteData(place);
  }

  /** A tool's result that stands among a turn's parts becomes a message of its own, which `read` fills. */
  result(source: Unread, id: string | undefined, name: string | undefined, read: () => void): void {
    const { speaker } = this;
    this.begin("tool");
    const message = this.message();
    if (name !== undefined) {
      message.name = name;
      this.others.push({ path: source.path, text: name });
    }
    if (id !== undefined) message.tool_call_id = id;
    read();
    this.begin(speaker);
  }

  /** One call or a list of them, each `{name, arguments}` or that under `function`, or the same as JSON text. */
  calls(place: Place | undefined): void {
    for (const item of itemsOf(place && { path: place.path, value: unpacked(place.value) })) {
      const call = new Unread({ path: item.path, value: unpacked(item.value) });
      if (this.readCall(call)) this.keepRest(call);
      else if (item.value !== "" && item.value !== null) {
        this.message();
        this.note("tool", item.value, item.path);
        this.omit(item.path, "a tool call that names no function");
      }
    }
  }

  readCall(call: Unread): boolean {
    const freeform = /^custom/.test(call.word("type") ?? "");
    const called = call.open("function", "custom") ?? call;
    const name = called.word("name", "function");
    if (name === undefined) return false;
    const id = call.word("call_id", "tool_call_id", "id");
    const given = called.take("arguments", "input", "args", "parameters");
    this.call(id, name, given, called, freeform && given?.path.endsWith(".input"));
    return true;
  }

  /** Most turns are a role and a string, perhaps with reasoning, and need no dialect. */
  #plainTurn(turn: Row, path: string): boolean {
    const isShareGpt = turn.role === undefined;
    const [speaker, text] = isShareGpt ? [turn.from, turn.value] : [turn.role, turn.content];
    const { reasoning_content: reasoning } = turn;
    const role = PLAIN_ROLES.get(speaker);
    if (!role || typeof text !== "string") return false;
    if (Object.keys(turn).length !== (typeof reasoning === "string" ? 3 : 2)) return false;
    this.begin(role);
    this.message();
    if (reasoning) this.think({ path: `${path}.reasoning_content`, value: reasoning });
    this.say(text, isShareGpt ? `${path}.value` : `${path}.content`);
    return true;
  }

  #turn(turn: Unread, usual: Role): void {
    const speaker = turn.take(...ROLE_KEYS)?.value;
    if (speaker === undefined) {
      this.#unspoken(turn, usual);
      return;
    }
    const name = typeof speaker === "string" ? plainKey(speaker).replace("-", "_") : "";
    const role = ROLES.get(name);
    if (!role) {
      const problem = `${turn.path} has the unknown role ${stringifyJson(speaker).slice(0, 40)}.`;
      throw unknownShape(problem, "Give it the role system, user, assistant or tool.");
    }
    this.#spoken(turn, role, name);
  }

  #spoken(turn: Unread, role: Role, speaker: string): void {
    const [first, firstField] = [this.messages.length, this.fields.length];
    this.begin(role);
    this.weight = undefined;
    let isPiece = false;
    const given = turn.peek("tool_calls") !== undefined;
    for (const key of REASONING_KEYS) this.#reasoning(turn, key);
    for (const dialect of DIALECTS) isPiece = dialect.turn?.(turn, this, speaker) === "piece" || isPiece;
    for (const key of CONTENT_KEYS) this.content(turn.take(key));
    this.calls(turn.take("tool_calls"));
    this.calls(turn.take("function_call"));
    if (this.messages.length === first) {
      const said = (key: string): boolean => CONTENT_KEYS.includes(plainKey(key)) || turn.value[key] === null;
      if (!given && !Object.keys(turn.value).some(said)) {
        throw unknownShape(`${turn.path} has no content.`, 'Put its text under "content".');
      }
      this.message();
    }
    const opened = this.messages.slice(first);
    this.#mark(
      turn,
      opened.filter((message) => message.role === role),
    );
    this.keepRest(turn);
    if (opened.length === 1 && opened[0]?.reasoning_content) this.putReasoningFirst(firstField);
    if (isPiece) this.fold();
  }

  #reasoning(turn: Unread, key: string): void {
    const place = turn.take(key);
    if (!place) return;
    const { value } = place;
    if (!Array.isArray(value) || !value.every((item) => textKeyOf(peekAt(item)))) this.think(place);
    else for (const part of itemsOf(place).map((item) => turn.adopt(item))) this.think(takeText(part));
  }

  /** Gives a turn's name, call id and weight to the messages that it became. */
  #mark(turn: Unread, messages: Message[]): void {
    const name = messages.some((one) => one.name === undefined) ? turn.word("name") : undefined;
    const id = messages.some(({ tool_call_id }) => tool_call_id === undefined) ? turn.word("tool_call_id") : undefined;
    if (name) this.others.push({ path: `${turn.path}.name`, text: name });
    for (const message of messages) {
      if (name !== undefined) message.name ??= name;
      if (id !== undefined) message.tool_call_id ??= id;
      if (this.weight !== undefined) message.weight = this.weight;
    }
  }

  /** An object with no role: a request that holds the turns, an exchange, or a part that stands as an item of its own. */
  #unspoken(turn: Unread, usual: Role): void {
    const messages = Array.isArray(turn.peek("messages")) && turn.take("messages");
    if (messages) {
      this.add(messages, usual);
      this.keepRest(turn);
    } else if (Array.isArray(turn.peek("parts"))) this.#spoken(turn, usual, usual);
    else if (isPart(turn.value) || (turn.peek("type") !== undefined && turn.peek("content") === undefined)) {
      this.begin(textKeyOf(turn) ? usual : "assistant");
      this.#part(turn);
      this.fold();
    } else if (DIALECTS.some((dialect) => dialect.exchange?.(turn, this))) this.keepRest(turn);
    else throw unknownShape(`${turn.path} has no role.`, "Give it the role system, user, assistant or tool.");
  }

  #part(part: Unread): void {
    const reader = readerOf(part);
    const type = part.word("type");
    if (reader) {
      reader(part, this);
      this.keepRest(part);
      return;
    }
    this.message();
    // A text part whose text is null has nothing to lose.
    if (TEXT_TYPES.has(type) && part.rest().length === 0) return;
    const name = type ?? Object.keys(part.value).join(", ");
    this.omit(part.path, name);
    for (const { path, value } of part.rest()) {
      if (MEDIA_TYPE.test(name) || /inline_?data/i.test(name)) this.noteOther(undefined, value, path);
      else this.note(this.speaker, value, path);
    }
  }
}
