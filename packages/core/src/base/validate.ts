import { z } from "zod";
import { AgarError, type Problem, suggest } from "./errors.js";

export type KeyPath = readonly PropertyKey[];

/** Gives `file:line` for a place in a parsed file. */
export type Locate = (path: KeyPath) => string;

export interface Located {
  value: unknown;
  locate: Locate;
}

/** An object schema that refuses unknown keys, and proposes the nearest known one. */
export function strictObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => suggest(key, Object.keys(shape))).join("\n")
        : undefined,
  }) as z.ZodObject<Shape, z.core.$strict>;
}

function problemsOf(issue: z.core.$ZodIssue, parent: KeyPath, locate: Locate): Problem[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    const fixes = issue.message.split("\n");
    return issue.keys.map((key, index) => ({
      at: locate([...path, key]),
      problem: `Unknown key "${[...path, key].join(".")}".`,
      fix: fixes[index],
    }));
  }
  if (issue.code === "invalid_union") {
    // The branch that the user meant is the one of the right type with the fewest faults.
    const [meant] = issue.errors
      .filter((issues) => !issues.some(({ code, path }) => path.length === 0 && code.startsWith("invalid_")))
      .sort((a, b) => a.length - b.length);
    if (meant) return meant.flatMap((inner) => problemsOf(inner, path, locate));
  }
  const name = path.join(".") || "the file";
  const missing = issue.code === "invalid_type" && issue.message.endsWith("undefined");
  return [
    missing
      ? { at: locate(path), problem: `"${name}" is missing.`, fix: `Add it, as ${issue.expected}.` }
      : { at: locate(path), problem: `"${name}" is not valid.`, fix: issue.message.replace(/[^?]$/, "$&.") },
  ];
}

/** Checks a value against a schema, and reports every fault at once, each with its file and line. */
export function validate<T>(schema: z.ZodType<T>, { value, locate }: Located, code: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new AgarError(
    code,
    result.error.issues.flatMap((issue) => problemsOf(issue, [], locate)),
  );
}
