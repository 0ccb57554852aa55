import { type Cast, readConversation } from "./conversation.js";
import { DIALECTS } from "./dialects/all.js";
import type { Member, Part } from "./dialects/dialect.js";
import { verdictOf } from "./dialects/trl.js";
import { readLabels } from "./labels.js";
import { meaningOf, membersIn } from "./members.js";
import { showsPadding, withoutPadding } from "./padding.js";
import type { Place } from "./place.js";
import type { CorpusRecord, FieldKind, OtherText, Row } from "./record.js";
import { toolsOf } from "./tools.js";
import { isSpeech, Turns } from "./turns.js";
import { isRow, keyIn, orEmpty, perKey, plainKey, unknownShape, unpacked } from "./values.js";

export interface ShapeOptions {
  /** The one place to read, such as `data.turns[0]`. */
  field?: string;
  /** No flavor laid this row out, so its labels may be text that someone trains on, and all of them are linted. */
  foreign?: boolean;
}

/** Comparing texts is cheaper than hashing them, up to a point. Past it, a repeat is merely checked twice. */
const MAX_FIELDS_COMPARED = 64;

const KINDS: Partial<Record<Part, FieldKind>> = {
  system: "system",
  prompt: "user",
  context: "user",
  reasoning: "reasoning",
  calls: "tool",
  reply: "assistant",
  chosen: "assistant",
  rejected: "rejected",
};

const isMediaKey = perKey((key) => /^(rejected_)?(image|video|audio)s?$/.test(key));
const REWRITING = DIALECTS.filter(({ row }) => row);

/** `turns: 3` and `reasoning: true` describe a row, but an answer may be a number. */
function isLabel(value: unknown, part: Part): boolean {
  const isNumber = typeof value === "number" || typeof value === "bigint";
  return typeof value === "boolean" || (isNumber && part !== "reply" && part !== "text");
}

/** Whether a table's column of this name holds text that Agar knows. */
export function isTextKey(key: string): boolean {
  return meaningOf(key) !== undefined;
}

/** Reads a row of any known shape. */
export function toRecord(given: Row, options?: ShapeOptions): CorpusRecord {
  const turns = new Turns();
  const record: CorpusRecord = { id: undefined, fields: turns.fields, labels: {} };
  let labels: Member[];
  let spare: Member[] = [];
  if (options?.field === undefined) {
    let row = showsPadding(given.tools) ? withoutPadding(given) : given;
    for (const dialect of REWRITING) row = dialect.row?.(row) ?? row;
    [labels, spare] = readShape(row, turns, record);
  } else {
    const field = findField(given, options.field);
    readField(field, turns, record);
    labels = Object.entries(given).flatMap(([key, value]) => (key === field.path ? [] : [{ key, path: key, value }]));
  }
  const linted = options?.field === undefined ? (options?.foreign ? "all" : "prose") : "none";
  readLabels(labels, spare, linted, turns, record);
  if (turns.messages.length > 0) {
    record.messages = turns.messages;
    const verdict = record.rejected ? undefined : verdictOf(labels, given);
    if (verdict !== undefined && turns.messages.some(({ role }) => role === "assistant")) record.desirable = verdict;
    for (const { key, path, value } of labels) {
      if (isMediaKey(key) && [value].flat().some((one) => one && one !== true)) turns.omit(path, "media");
    }
  }
  if (turns.others.length > 0) record.others = turns.others.filter(({ text }) => !isRepeat(text, turns));
  if (turns.omitted) record.omitted = turns.omitted;
  return record;
}

function isRepeat(text: string, { fields }: Turns, count = MAX_FIELDS_COMPARED): boolean {
  for (let index = Math.min(fields.length, count) - 1; index >= 0; index--)
    if (fields[index]?.text === text) return true;
  return false;
}

/** Returns the members that are labels, and those that hold text but have no place in the conversation. */
function readShape(row: Row, turns: Turns, record: CorpusRecord): [Member[], Member[]] {
  const cast: Cast = {};
  const texts: Member[] = [];
  const labels: Member[] = [];
  for (const member of membersIn(row, turns)) {
    const { key, value } = member;
    const meaning = meaningOf(key);
    if (!meaning || isLabel(value, meaning.part)) labels.push(member);
    else if (value !== null) {
      texts.push(member);
      const rival = cast[meaning.part];
      const leads = !rival || rival.value === "" || (value !== "" && meaning.rank < (meaningOf(rival.key)?.rank ?? 0));
      if (leads) cast[meaning.part] = member;
    }
  }
  const used: Member[] = [];
  const { chat, context, reply, chosen, text, tools } = cast;
  // Beside a text and no reply, `user` is its author.
  const asked = text && !reply && plainKey(cast.prompt?.key ?? "") === "user" ? undefined : cast.prompt;
  cast.prompt = asked ?? (reply ? (context ?? text) : text ? undefined : context);
  // A trainer reads `text`, unless the row also has a whole exchange, of which `text` is then a rendering.
  const isDocument = text && !chat && !chosen && !reply && (text.value !== "" || !cast.prompt);
  if (isDocument) {
    readField(text, turns, record);
    used.push(text);
  }
  if (chat || cast.prompt || chosen || reply) {
    readConversation(cast, turns, record, used);
    const declared = tools && toolsOf(tools, turns);
    if (declared) record.tools = declared;
  } else if (!isDocument) throw unknownRow(row, "No key of this row is known to hold text.");
  // The prompt that a document was written from serves a pool, and is a label to a trainer.
  const beside = isDocument ? used.slice(1) : [];
  if (used.length === texts.length) return [labels, beside];
  const spare = texts.filter((member) => !used.includes(member) && noteSpare(member, turns));
  return [labels, record.tools && !isDocument ? spare.filter((member) => member !== tools) : [...beside, ...spare]];
}

/** Another trainer might read this key, a templated prompt for example, so what it adds is checked. False for a copy. */
function noteSpare(member: Member, turns: Turns): boolean {
  const { key, path, value } = member;
  const part = meaningOf(key)?.part;
  const spare = new Turns();
  if (part === "chat" && Array.isArray(value)) spare.add(member, "user");
  else if (part === "tools") spare.noteData(member);
  else spare.note((part && KINDS[part]) ?? "text", value, path);
  const known = Math.min(turns.fields.length, MAX_FIELDS_COMPARED);
  const fresh = spare.fields.filter(({ text }) => !isRepeat(text, turns, known));
  for (const field of fresh) turns.fields.push(field);
  if (part !== "tools") for (const other of spare.others) turns.others.push(other);
  const isCopy = typeof value === "string" || (part === "chat" && !spare.kept);
  return fresh.length > 0 || !isCopy;
}

function findField(row: Row, field: string): Place {
  let place: Place = { path: "", value: row };
  for (const step of keyIn(row, field) ? [field] : field.split(/[.[\]]+/).filter(Boolean)) {
    const { path } = place;
    const parent = unpacked(place.value);
    const key = isRow(parent) ? keyIn(parent, step) : undefined;
    if (Array.isArray(parent)) place = { path: `${path}[${step}]`, value: parent[Number(step)] };
    else place = { path: path ? `${path}.${key}` : String(key), value: key && orEmpty(parent)[key] };
  }
  if (place.value == null || place.value === row) throw unknownRow(row, `This row has nothing at "${field}".`);
  return place;
}

function readField(place: Place, turns: Turns, record: CorpusRecord): void {
  const { path, value } = place;
  if (isSpeech(value)) turns.add(place, "user");
  else {
    turns.note("text", typeof value === "object" ? value : String(value), path);
    record.text = turns.fields.map(({ text }) => text).join("\n\n");
    if (isRow(value) || (Array.isArray(value) && value.some((item) => typeof item !== "string")))
      turns.keepOpaque(place);
  }
}

function unknownRow(row: Row, problem: string): Error {
  const keys = Object.keys(row).map((key) => JSON.stringify(key.slice(0, 40)));
  return unknownShape(
    `${problem} Its keys: ${keys.slice(0, 30).join(", ") || "none"}${keys.length > 30 ? ", …" : ""}.`,
    'Name the key that holds the text with --field (in a flavor, "field:"). A dotted path reaches a nested key.',
  );
}

/** What a pool or an eval set takes from a record: the whole first user turn, or else the text. */
export function promptOf({ messages, text }: CorpusRecord): string | undefined {
  const prompt = messages?.find(({ role }) => role === "user")?.content ?? text;
  return prompt?.trim() ? prompt : undefined;
}

export function textsOf({ fields }: CorpusRecord, kinds?: readonly FieldKind[]): string[] {
  return fields.filter(({ kind }) => !kinds || kinds.includes(kind)).map(({ text }) => text);
}

/** A record's fields, and then its other text. */
export function everyText({ fields, others }: CorpusRecord): readonly OtherText[] {
  return others ? [...fields, ...others] : fields;
}
