import { AgarError, suggest } from "../base/errors.js";
import type { KeyPath } from "../base/validate.js";
import type { Row } from "../record/record.js";

/** A place in a flavor's YAML that a dotted path reaches. */
interface Place {
  path: KeyPath;
  holder: Record<PropertyKey, unknown>;
  key: PropertyKey;
}

function badSetting(at: string, problem: string, fix: string): AgarError {
  return new AgarError("bad-setting", { at, problem, fix });
}

function descend(parent: unknown, [key = "", ...rest]: string[], done: KeyPath, at: string): Place[] {
  if (typeof parent !== "object" || parent === null || key === "" || key in Object.prototype) {
    throw badSetting(at, `"${done.join(".")}" has no part "${key}".`, "Set it as a whole.");
  }
  const names = Array.isArray(parent) ? parent.map((entry, index) => String(entry?.name ?? entry?.id ?? index)) : [];
  const matches = (index: number): boolean =>
    key === "*" ? (parent as Row[])[index]?.[rest[0] ?? ""] !== undefined : [names[index], `${index}`].includes(key);
  const keys = Array.isArray(parent) ? [...names.keys()].filter(matches) : [key];
  if (keys.length === 0 && key === "*")
    throw badSetting(at, `Nothing in "${done.join(".")}" has a "${rest[0]}".`, "Leave it out.");
  if (keys.length === 0) throw badSetting(at, `"${done.join(".")}" has no entry "${key}".`, suggest(key, names));
  const holder = parent as Place["holder"];
  return keys.flatMap((one) => {
    const path = [...done, one];
    if (rest.length === 0) return [{ path, holder, key: one }];
    // Copied on the way down, because a YAML alias shares one object between places.
    const child = structuredClone(holder[one] ?? {});
    holder[one] = done[0] === "models" && typeof child === "string" ? { name: child } : child;
    return descend(holder[one], rest, path, at);
  });
}

/** Free-form maps would swallow a typo, so a setting may change their keys but not add to them. */
function assertKnownKey(config: Row, [section = "", key = ""]: string[], at: string): void {
  const known = Object.keys(config[section] ?? {});
  if (["vars", "data", "buckets"].includes(section) && key && !known.includes(key)) {
    const adding =
      section === "buckets" ? " To add a bucket, give every share: --set 'buckets={OLD: 80, NEW: 20}'" : "";
    throw badSetting(at, `The flavor has no "${section}.${key}".`, suggest(key, known) + adding);
  }
  const holder = ["vars", "data"].find((name) => Object.keys(config[name] ?? {}).includes(section));
  if (holder && !(section in config)) throw badSetting(at, `"${section}" is a variable.`, `Set ${holder}.${section}.`);
}

/** Where a dotted path leads. A list entry goes by its position, `name` or `id`; `*` is each that has the next key. */
export function placesOf(config: Row, path: string, at: string): Place[] {
  assertKnownKey(config, path.split("."), at);
  return descend(config, path.split("."), [], at);
}
