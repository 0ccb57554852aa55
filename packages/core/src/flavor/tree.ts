import { type KeyPath, type Locate, validate } from "../base/validate.js";
import { type Scope, Template } from "../prompt/template.js";
import type { Labels } from "../record/record.js";
import { inScope, type Selection, selectorSchema } from "../record/selector.js";
import { isRow } from "../record/values.js";

/** Stands for a value whose stage has not run yet. */
export const PENDING = "\0pending";

interface TreeContext {
  scope: Scope;
  /** The slot's plan values, for `when` and `unless`. */
  labels?: Labels;
  /** Variables that have no value yet. */
  pending?: ReadonlySet<string>;
}

/** YAML whose every text is a template. */
interface Tree {
  templates: Template[];
  selections: { selection: Selection; path: KeyPath }[];
  render(context: TreeContext): unknown;
}

export function inlineTemplate(source: string, at: string): Template {
  const [, file = at, line = 0] = /^(.*):(\d+)$/.exec(at) ?? [];
  // Text of several lines is a block, which starts below its key.
  return new Template(source, { file, line: Number(line) && Number(line) + Number(source.includes("\n")) });
}

export function compileTree(root: unknown, rootPath: KeyPath, locate: Locate): Tree {
  const templates: Template[] = [];
  const selections: Tree["selections"] = [];

  function compileEntry(entry: unknown, path: KeyPath): (context: TreeContext) => unknown[] {
    if (!isRow(entry) || !("when" in entry || "unless" in entry)) {
      const render = compile(entry, path);
      return (context) => (typeof entry === "string" ? [render(context)].flat() : [render(context)]);
    }
    const { when, unless, ...rest } = entry;
    const checked = (value: unknown): Selection["when"] =>
      validate(selectorSchema.optional(), { value, locate: () => locate(path) }, "invalid-flavor");
    const selection = { when: checked(when), unless: checked(unless) };
    selections.push({ selection, path });
    const render = compile(rest, path);
    return (context) => (inScope(selection, context.labels ?? {}) ? [render(context)] : []);
  }

  function compile(value: unknown, path: KeyPath): Tree["render"] {
    if (typeof value === "string" && /\{[{%]/.test(value)) {
      const template = inlineTemplate(value, locate(path));
      templates.push(template);
      return ({ scope, pending }) =>
        pending && template.reads.some((name) => pending.has(name)) ? PENDING : template.value(scope);
    }
    if (Array.isArray(value)) {
      const entries = value.map((entry, index) => compileEntry(entry, [...path, index]));
      return (context) => entries.flatMap((render) => render(context));
    }
    if (!isRow(value)) return () => value;
    const parts = Object.entries(value).map(([key, part]) => [key, compile(part, [...path, key])] as const);
    return (context) => {
      const rendered: Record<string, unknown> = {};
      for (const [key, render] of parts) rendered[key] = render(context);
      return rendered;
    };
  }

  return { templates, selections, render: compile(root, rootPath) };
}
