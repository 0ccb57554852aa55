import { AgarError } from "agar/display";
import { parse } from "yaml";

/** Splits each `name=value`, and reads the value as YAML. */
export function assignments(flag: string, given: readonly string[] = []): Record<string, unknown> {
  const pairs = given.map((text) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    // The text is not echoed, in case it holds a key.
    if (name === undefined || value === undefined) {
      throw new AgarError("bad-setting", {
        at: flag,
        problem: "This needs a name and a value.",
        fix: `Write ${flag} name=value.`,
      });
    }
    // Prose is taken as typed: YAML would cut it at a # or make a map of it at a colon.
    if (!/^(\[|\{(?![{%])|["']|\S+$)/.test(value) || /^(#|\{[{%])/.test(value)) return [name.trim(), value];
    try {
      return [name.trim(), parse(value, { logLevel: "error" })];
    } catch {
      throw new AgarError("bad-setting", {
        at: `${flag} ${name}`,
        problem: "The value is not valid YAML.",
        fix: "Check its brackets and quotes.",
      });
    }
  });
  return Object.fromEntries(pairs);
}
