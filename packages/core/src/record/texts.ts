import type { Place, Unread } from "./place.js";
import type { Field, FieldKind, OtherText, Row } from "./record.js";
import { isRow, perKey, unescaped } from "./values.js";

/** Keys whose values are made by machines, so that a word in one is chance. */
const OPAQUE_KEY = /(^|_)(id|ids|uuid|signature|encrypted_content)$|[a-z](Id|Signature)$/;
const ENCODED = /^(data:[\w.+/-]+;base64,|[\w+/=-]{200})[\w+/=-]*$/;

const KIND_HINTS: [RegExp, FieldKind][] = [
  [/reject/i, "rejected"],
  [/system/i, "system"],
  [/reasoning|think|thought|analysis|rationale|scratchpad/i, "reasoning"],
  [/response|answer|reply|completion|output|assistant|chosen/i, "assistant"],
  [/prompt|question|instruction|query/i, "user"],
];
const ABOUT_TEXT = /(type|kind|source|model|name|style|format|lang|language|effort|category)$/i;

/** "Model Answer" and `ideal_response` are replies, as far as a rule's `in` goes. `response_type` is not. */
export const kindSuggestedBy: (key: string) => FieldKind | undefined = perKey((key) =>
  ABOUT_TEXT.test(key) ? undefined : KIND_HINTS.find(([hint]) => hint.test(key))?.[1],
);

const isOpaque = perKey((key) => OPAQUE_KEY.test(key));

function isEmpty(value: unknown): boolean {
  return value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}

/** Collects a row's texts with their places, and what stands beside the conversation. */
export class Texts {
  readonly fields: Field[] = [];
  readonly others: OtherText[] = [];
  /** By path, the values inside the conversation that its messages have no key for. */
  kept: Row | undefined;
  omitted: string[] | undefined;

  field(kind: FieldKind, text: string, path: string, offset = 0): void {
    if (text) this.fields.push(offset ? { kind, path, text, offset } : { kind, path, text });
  }

  /** Makes a field of every string in `value`. */
  note(kind: FieldKind, value: unknown, path: string): void {
    if (typeof value === "string") this.field(kind, value, path);
    else if (Array.isArray(value))
      for (const [index, item] of value.entries()) this.note(kind, item, `${path}[${index}]`);
    else if (isRow(value)) for (const key in value) this.note(kind, value[key], `${path}.${key}`);
  }

  /** What passes to or from a tool. */
  noteData({ value, path }: Place): void {
    const data = unescaped(value);
    this.note("tool", data, path);
    this.#noteKeys(data, path);
  }

  /** Makes other text of every string in `value`. */
  noteOther(kind: FieldKind | undefined, value: unknown, path: string, key = ""): void {
    if (typeof value === "string") {
      if (value && !isOpaque(key) && !(value.length > 50 && ENCODED.test(value)))
        this.others.push({ kind, path, text: value });
    } else if (Array.isArray(value))
      for (const [index, item] of value.entries()) this.noteOther(kind, item, `${path}[${index}]`, key);
    else if (isRow(value)) for (const name in value) this.noteOther(kind, value[name], `${path}.${name}`, name);
  }

  /** Keeps a value that is not text. */
  keepOpaque(place: Place | undefined): void {
    if (!place || isEmpty(place.value)) return;
    this.kept ??= {};
    this.kept[place.path] = place.value;
  }

  keep(place: Place & { key?: string }, kind?: FieldKind): void {
    this.keepOpaque(place);
    this.noteOther(kind, place.value, place.path, place.key);
  }

  keepRest(object: Unread): void {
    for (const place of object.rest()) this.keep(place, kindSuggestedBy(place.key));
  }

  /** Names a part that messages cannot hold, so that the row is never passed on without it. */
  omit(path: string, what: string): void {
    this.omitted ??= [];
    this.omitted.push(`${path} (${what.slice(0, 80)})`);
  }

  /** A model is trained on the keys of arguments and results too. */
  #noteKeys(value: unknown, path: string): void {
    if (Array.isArray(value)) for (const [index, item] of value.entries()) this.#noteKeys(item, `${path}[${index}]`);
    else if (isRow(value)) {
      for (const key in value) {
        this.others.push({ path: `${path}.${key}`, text: key });
        this.#noteKeys(value[key], `${path}.${key}`);
      }
    }
  }
}
