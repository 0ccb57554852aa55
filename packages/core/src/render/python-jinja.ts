import { Template } from "@huggingface/jinja";
import { holds } from "../base/holds.js";
import type { Row } from "../record/record.js";
import { mapRowLeaves } from "../record/values.js";

interface SyntaxNode {
  type: string;
  value?: unknown;
  callee?: SyntaxNode & { object?: SyntaxNode; property?: SyntaxNode };
  args?: SyntaxNode[];
  filter?: SyntaxNode;
  operand?: SyntaxNode;
  body?: SyntaxNode[];
  alternate?: SyntaxNode[];
}

function isSyntaxNode(value: object): value is SyntaxNode {
  return "type" in value && typeof value.type === "string";
}

/** Lists and objects reach a template function with each of their members still wrapped. */
type Wrapped = { value: unknown };

function repr(value: unknown): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map((item: Wrapped) => repr(item.value)).join(", ")}]`;
  if (value instanceof Map)
    return `{${[...value].map(([key, item]) => `${repr(key)}: ${repr(item.value)}`).join(", ")}}`;
  if (typeof value !== "string") return String(value ?? "None");
  const quoted = JSON.stringify(value);
  if (value.includes("'") && !value.includes('"')) return quoted;
  return `'${quoted.slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

function unwrapped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item: Wrapped) => unwrapped(item.value));
  if (!(value instanceof Map)) return value;
  return Object.fromEntries([...value].map(([key, item]) => [key, unwrapped(item.value)]));
}

/** Python's `in`, for a list or a string. */
function isAmong(value: unknown, whole: unknown): boolean {
  return Array.isArray(whole) ? whole.includes(value) : String(whole).includes(String(value));
}

export const PYTHON_FUNCTIONS = {
  dict: (...parts: Map<string, Wrapped>[]): unknown => unwrapped(new Map(parts.flatMap((part) => [...part]))),
  python_reject(items: Wrapped[], test: string, against: unknown): unknown {
    const unwanted = test === "in" ? unwrapped(against) : [against];
    return unwrapped(items.filter(({ value }) => !isAmong(value, unwanted)));
  },
  python_string: (value: unknown): string =>
    typeof value === "string" ? value : value === undefined ? "" : repr(value),
  python_strip(method: string, text: string, characters: string): string {
    let start = 0;
    let end = text.length;
    while (method !== "rstrip" && start < end && characters.includes(text.charAt(start))) start++;
    while (method !== "lstrip" && start < end && characters.includes(text.charAt(end - 1))) end--;
    return text.slice(start, end);
  },
};

function callOf(name: keyof typeof PYTHON_FUNCTIONS, ...args: SyntaxNode[]): SyntaxNode {
  return { type: "CallExpression", callee: { type: "Identifier", value: name }, args };
}

/**
 * Redirects what chat templates use and @huggingface/jinja lacks or does unlike Python. It ignores the argument of
 * `text.lstrip("\n")`, which would take a reply's indent, and it prints lists and booleans as JSON.
 */
function followPython(node: unknown): void {
  if (typeof node !== "object" || node === null) return;
  for (const child of node instanceof Map ? node.values() : Object.values(node)) followPython(child);
  if (!isSyntaxNode(node)) return;
  const { callee, args, filter, operand, body, alternate } = node;
  const method = String(callee?.property?.value);
  if (operand && filter?.value === "string") Object.assign(node, callOf("python_string", operand));
  else if (operand && filter?.callee?.value === "reject" && /^(in|equalto)$/.test(`${filter.args?.[0]?.value}`)) {
    Object.assign(node, callOf("python_reject", operand, ...(filter.args ?? [])));
  } else if (callee?.object && args?.length === 1 && /^[lr]?strip$/.test(method)) {
    Object.assign(node, callOf("python_strip", { type: "StringLiteral", value: method }, callee.object, ...args));
  }
  for (const block of [body ?? [], alternate ?? []]) {
    for (const [index, printed] of block.entries()) {
      if (/^(Identifier|MemberExpression|Ternary)$/.test(printed.type)) block[index] = callOf("python_string", printed);
    }
  }
}

/** Its `render` needs `PYTHON_FUNCTIONS` among the variables. */
export function parseAsPython(source: string): Template {
  const template = new Template(source.replace(/\bis (not )?sameas (?=true|false)/g, "is $1"));
  followPython(template.parsed);
  return template;
}

/** Stands in for an integer past 2^53 while a template runs. Its 16 digits are still exact as a number. */
const FIRST_STAND_IN = 7_391_846_205_000_000;
const STAND_IN = /7391846205\d{6}/g;

/** @huggingface/jinja has no type for such an integer, so its digits are put back into the rendered text. */
export function withExactIntegers(values: Row, render: (values: Row) => string): string {
  const integers: bigint[] = [];
  const standIn = (leaf: unknown): unknown =>
    typeof leaf === "bigint" ? FIRST_STAND_IN + integers.push(leaf) - 1 : leaf;
  if (!holds(values, (value) => typeof value === "bigint")) return render(values);
  return render(mapRowLeaves(values, standIn)).replace(
    STAND_IN,
    (digits) => `${integers[+digits - FIRST_STAND_IN] ?? digits}`,
  );
}
