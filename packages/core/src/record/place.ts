import type { Row } from "./record.js";
import { isRow, perKey, plainKey } from "./values.js";

/** A value, and where it stands in its row. */
export interface Place {
  path: string;
  value: unknown;
}

/** A list's items, or the one value that stands in for a list. */
export function itemsOf(place: Place | undefined): Place[] {
  if (!place || !Array.isArray(place.value)) return place ? [place] : [];
  return place.value.map((value, index) => ({ path: `${place.path}[${index}]`, value }));
}

/** `toolCalls`, `tool_calls` and `Tool_Calls` are one key. */
const spelling = perKey((key) => plainKey(key).replaceAll("_", ""));

/** An object that remembers which keys were taken from it, so that what no reader took can be kept. Null is absent. */
export class Unread {
  readonly path: string;
  readonly value: Row;
  readonly #left = new Map<string, string>();
  readonly #children: Unread[] = [];

  constructor({ path, value }: Place) {
    this.path = path;
    this.value = isRow(value) ? value : {};
    for (const key in this.value) {
      if (this.value[key] != null) this.#left.set(this.#left.has(spelling(key)) ? `\0${key}` : spelling(key), key);
    }
  }

  peek(name: string): unknown {
    const key = this.#left.get(spelling(name));
    return key === undefined ? undefined : this.value[key];
  }

  /** Takes the first of these keys that is there. */
  take(...names: string[]): Place | undefined {
    for (const name of names) {
      const key = this.#left.get(spelling(name));
      if (key === undefined) continue;
      this.#left.delete(spelling(name));
      return { path: `${this.path}.${key}`, value: this.value[key] };
    }
    return undefined;
  }

  /** Takes a name or an id. */
  word(...names: string[]): string | undefined {
    const name = names.find((one) => this.peek(one) !== undefined && typeof this.peek(one) !== "object");
    return name === undefined ? undefined : String(this.take(name)?.value);
  }

  /** Takes an object. What is left of it counts as left here. */
  open(...names: string[]): Unread | undefined {
    const name = names.find((one) => isRow(this.peek(one)));
    const place = name === undefined ? undefined : this.take(name);
    return place && this.adopt(place);
  }

  adopt(place: Place): Unread {
    const child = new Unread(place);
    this.#children.push(child);
    return child;
  }

  rest(): (Place & { key: string })[] {
    const own = [...this.#left.values()].map((key) => ({ key, path: `${this.path}.${key}`, value: this.value[key] }));
    return own.concat(this.#children.flatMap((child) => child.rest()));
  }
}
