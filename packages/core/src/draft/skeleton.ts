import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isSeq, parseDocument, type Scalar } from "yaml";
import { packageRoot } from "../base/locations.js";
import { readText } from "../base/yaml-file.js";
import { flavorJsonSchema, SCHEMA_FILE, SCHEMA_LINE } from "../flavor/init.js";
import { FLAVOR_FILE } from "../flavor/shipped.js";
import type { Contents } from "./design.js";

export const TEMPLATES = join(packageRoot, "templates", "describe");

/** A skeleton's optional lines stand between `#if PART` or `#unless PART`, and an `#end` as far indented. */
const OPTIONAL_PART = /^( *)#(if|unless) (\w+)\n(.*?)^\1#end\n/gms;
const PROMPT_FILE = /prompts\/[\w-]+\.md/g;

/** What the user chose, and no model has a say in. */
export interface Heading {
  name: string;
  description: string;
  /** For every role. Default: the skeleton's. */
  model: string | undefined;
}

function withParts(skeleton: string, parts: Contents["parts"]): string {
  return skeleton.replace(OPTIONAL_PART, (_all, _indent, test, part, lines) =>
    parts[part] === (test === "if") ? withParts(lines, parts) : "",
  );
}

/** Writes a kind's skeleton, with the contents set as YAML values and never pasted in as text. */
export function layOut(folder: string, kind: string, { name, description, model }: Heading, contents: Contents): void {
  const { summary, vars, evals, parts, brief = {} } = contents;
  const skeleton = withParts(readText(join(TEMPLATES, kind, FLAVOR_FILE)), parts);
  const document = parseDocument(skeleton, { merge: true });
  const fill = (parent: string[], values: object): void => {
    for (const [key, value] of Object.entries(values)) {
      const path = [...parent, key];
      if (value !== undefined && document.hasIn(path)) document.setIn(path, document.createNode(value));
    }
  };
  fill([], { name, description });
  fill(["card"], { behaviour: summary });
  fill(["models"], { writer: model, judge: model });
  fill(["vars"], vars);
  fill(["presets", "brief"], brief);
  // As a literal block, a pattern is neither folded nor escaped.
  const patterns = document.getIn(["vars", "patterns"]);
  if (isSeq<Scalar>(patterns)) for (const pattern of patterns.items) pattern.type = "BLOCK_LITERAL";

  const write = (file: string, text: string): void => {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  };
  write(FLAVOR_FILE, SCHEMA_LINE + document.toString({ lineWidth: 116, flowCollectionPadding: false }));
  write(SCHEMA_FILE, flavorJsonSchema());
  for (const file of skeleton.match(PROMPT_FILE) ?? []) write(file, readText(join(TEMPLATES, kind, file)));
  for (const [set, rows] of Object.entries(evals))
    write(`evals/${set}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}
