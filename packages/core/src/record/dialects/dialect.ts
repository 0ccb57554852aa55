import type { Messages, Role } from "../messages.js";
import type { Place, Unread } from "../place.js";
import type { Row } from "../record.js";
import { orEmpty } from "../values.js";

/** A value that is read as if the row had it under `key`. */
export interface Member extends Place {
  key: string;
}

/** The parts that the top-level keys of a row play. */
export const PARTS = [
  "system",
  "history",
  "chat",
  "prompt",
  "context",
  "reasoning",
  "calls",
  "reply",
  "chosen",
  "rejected",
  "text",
  "tools",
] as const;
export type Part = (typeof PARTS)[number];

/** What a dialect may ask of the reader of turns, in `../turns.ts`. */
export interface Turns extends Messages {
  add(place: Place, role: Role): void;
  content(place: Place | undefined): void;
  data(place: Place | undefined): void;
  result(source: Unread, id: string | undefined, name: string | undefined, read: () => void): void;
  calls(place: Place | undefined): void;
  readCall(call: Unread): boolean;
}

export type PartReader = (part: Unread, turns: Turns) => void;

/**
 * What one tool's files add to the common shapes. Files mix dialects, so every dialect is offered every row. A reader
 * takes the keys that it knows, and the keys that none took are kept and linted.
 */
export interface Dialect {
  keys?: Partial<Record<Part, string[]>>;
  roles?: Record<string, Role>;
  /** Rewrites a whole row, before its keys are read. */
  row?(row: Row): Row | undefined;
  /** Replaces a top-level object or list, such as a request's envelope, with the members that it stands for. */
  unwrap?(member: Member, holder: Row, turns: Turns): Member[] | undefined;
  /** Takes keys of a turn before its content is read. A "piece" is joined to an assistant turn just before it. */
  turn?(turn: Unread, turns: Turns, speaker: string): "piece" | undefined;
  /** Reads an object that holds several turns and has no role. */
  exchange?(object: Unread, turns: Turns): boolean;
  /** The reader of a content part, if the part is this dialect's. It takes nothing yet. */
  part?(part: Unread): PartReader | undefined;
  /** The function definitions in an entry of the row's tools, if it holds several. */
  functions?(tool: Unread): Place[] | undefined;
}

export function membersOf({ path, value }: Place): Member[] {
  return Object.entries(orEmpty(value)).map(([key, item]) => ({ key, path: `${path}.${key}`, value: item }));
}

/** The first of a response's alternatives is the reply. The others are kept, and linted as replies. */
export function firstAlternative(alternatives: Place[], replyKeys: string[], turns: Turns): Member[] {
  for (const other of alternatives.slice(1)) turns.keep(other, "assistant");
  return alternatives
    .slice(0, 1)
    .flatMap(membersOf)
    .map((one) => (replyKeys.includes(one.key) ? { ...one, key: "completion" } : one));
}

export const readCall: PartReader = (part, turns) => {
  if (!turns.readCall(part)) turns.omit(part.path, "a tool call that names no function");
};
