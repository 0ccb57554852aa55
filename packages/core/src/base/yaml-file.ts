import { readFileSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { AgarError, messageOf, type Problem, suggest } from "./errors.js";

export type KeyPath = readonly PropertyKey[];

/** Gives `file:line` for a place in a parsed file. */
export type Locate = (path: KeyPath) => string;

export interface YamlFile {
  value: unknown;
  locate: Locate;
}

export function readText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new AgarError("unreadable-file", {
      at: path,
      problem: `Cannot read this file: ${messageOf(error)}`,
      fix: "Check the path, and that the file is saved as UTF-8.",
    });
  }
}

/** The offset of the deepest part of `path` that the document has: its key if it is in a map. */
function offsetOf(document: Document, path: KeyPath): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(path.at(-1)))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

export function readYaml(path: string): YamlFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(path), { lineCounter, merge: true, prettyErrors: false, logLevel: "error" });
  const at = (offset: number): string => `${path}:${lineCounter.linePos(offset).line}`;
  const invalid = (offset: number, problem: string): AgarError =>
    new AgarError("invalid-yaml", {
      at: at(offset),
      problem,
      fix: "Use plain spaces, not tabs or no-break spaces, and quote text that starts with {{ or holds a colon.",
    });
  const [error] = document.errors;
  if (error) throw invalid(error.pos[0], error.message);
  // Unquoted, {{ name }} is valid YAML: a map whose key is a map.
  visit(document, {
    Pair(_, { key }) {
      if (isMap(key)) throw invalid(key.range?.[0] ?? 0, "This template is not in quotes.");
    },
  });
  try {
    return { value: document.toJS(), locate: (keys) => at(offsetOf(document, keys)) };
  } catch (cause) {
    throw invalid(0, messageOf(cause));
  }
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
export function validate<T>(schema: z.ZodType<T>, { value, locate }: YamlFile, code: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new AgarError(
    code,
    result.error.issues.flatMap((issue) => problemsOf(issue, [], locate)),
  );
}
