import { readFileSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { AgarError, messageOf } from "./errors.js";
import type { KeyPath, Located } from "./validate.js";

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

export function readYaml(path: string): Located {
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
