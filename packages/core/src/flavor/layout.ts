import type { KeyPath } from "../base/validate.js";
import { savedKeys } from "../lint/rule-config.js";
import type { PlanValues } from "../plan/plan.js";
import { asText, type Scope, type Template } from "../prompt/template.js";
import type { Row } from "../record/record.js";
import type { Selection } from "../record/selector.js";
import { isRow } from "../record/values.js";
import { RUN_FILES } from "../store/run-folder.js";
import { invalidFlavor } from "./invalid-flavor.js";
import { assertSelection, selectedBy } from "./mix.js";
import type { FlavorParts } from "./parts.js";
import { compileTree, PENDING } from "./tree.js";

/** How a candidate's stage outputs become a row. */
export interface Layout extends Selection {
  /** The output that it lays out; undefined for the dataset's own row. */
  output: string | undefined;
  path: KeyPath;
  templates: Template[];
  /** The plan values that change its shape. */
  variesBy: string[];
  /** The labels that its rows have, beyond the plan's. */
  labels: string[];
  /** Values that wait for a `pending` variable come out as `PENDING`. */
  render(id: string, values: PlanValues, scope: Scope, pending?: ReadonlySet<string>): Row;
}

/** Stands for turns that a stage has yet to write, which might be anyone's. */
export const PENDING_TURNS = `${PENDING} turns`;

const MESSAGE_KEYS = ["role", "content", "reasoning_content", "tool_calls", "name", "tool_call_id", "when", "unless"];
const TURN_LISTS = ["messages", "prompt", "completion", "chosen", "rejected"];

/** The key of a row's metadata that holds the item which an axis numbers. */
export function itemLabel(axis: string): string {
  return `${axis}_text`;
}

function toolCallOf(call: unknown): unknown {
  if (!isRow(call) || "function" in call) return call;
  const { name, arguments: given = {}, ...rest } = call;
  return { ...rest, type: "function", function: { name, arguments: given } };
}

function messageOf(turn: unknown): unknown {
  if (turn === PENDING) return { role: "user", content: PENDING_TURNS };
  if (!isRow(turn)) return turn;
  const { role, content, reasoning_content, tool_calls, ...rest } = turn;
  // A list or an object is left as it is, for the rehearsal to refuse.
  const message: Row = { role, content: typeof content === "object" && content ? content : asText(content), ...rest };
  if (reasoning_content) message.reasoning_content = asText(reasoning_content);
  const calls = tool_calls ? [tool_calls].flat() : [];
  if (calls.length > 0) message.tool_calls = calls.map(toolCallOf);
  return message;
}

function assertMessageKeys(record: Row, path: KeyPath, { locate }: FlavorParts): void {
  for (const list of TURN_LISTS) {
    for (const [index, turn] of (Array.isArray(record[list]) ? record[list] : []).entries()) {
      const unknown = isRow(turn) ? Object.keys(turn).find((key) => !MESSAGE_KEYS.includes(key)) : undefined;
      if (unknown === undefined) continue;
      const fix = `Use one of: ${MESSAGE_KEYS.join(", ")}.`;
      throw invalidFlavor(locate([...path, list, index, unknown]), `A message has no key "${unknown}".`, fix);
    }
  }
}

function compileLayout(source: FlavorParts, record: Row, path: KeyPath, scope: Selection, output?: string): Layout {
  const { metadata = {}, ...keys } = record;
  if ("id" in keys || !isRow(metadata)) {
    const fix = "Agar writes `id`; put your own under `metadata`, which is a map.";
    throw invalidFlavor(
      source.locate([...path, "id" in keys ? "id" : "metadata"]),
      "This key is not yours to lay out.",
      fix,
    );
  }
  assertMessageKeys(keys, path, source);
  const numbered = [...source.mix.numbered.keys()];
  const tree = compileTree(record, path, source.locate);
  for (const { selection, path } of tree.selections) assertSelection(source, selection, path);
  return {
    ...scope,
    output,
    path,
    templates: tree.templates,
    variesBy: [scope, ...tree.selections.map(({ selection }) => selection)]
      .flatMap(selectedBy)
      .concat(tree.templates.flatMap(({ branchesOn }) => branchesOn)),
    labels: Object.keys({ ...keys, ...metadata }),
    render(id, values, scope, pending) {
      const { metadata, ...rendered } = tree.render({ scope, labels: values, pending }) as Row;
      if (rendered.messages === PENDING) rendered.messages = [PENDING];
      for (const key of TURN_LISTS) if (Array.isArray(rendered[key])) rendered[key] = rendered[key].map(messageOf);
      // Some chat templates announce tools even for an empty list.
      if (Array.isArray(rendered.tools) && rendered.tools.length === 0) delete rendered.tools;
      if ("text" in rendered) rendered.text = asText(rendered.text);
      const items = numbered.map((axis) => [
        itemLabel(axis),
        typeof values[axis] === "number" ? scope[axis] : undefined,
      ]);
      return {
        id,
        ...rendered,
        metadata: { ...values, ...Object.fromEntries(items), ...(metadata as Row | undefined) },
      };
    },
  };
}

export function compileLayouts(source: FlavorParts): [Layout, ...Layout[]] {
  const { config, locate } = source;
  const row = compileLayout(source, config.record, ["record"], {});
  const taken = new Set<string>(Object.values(RUN_FILES));
  const outputs = Object.entries(config.outputs).flatMap(([name, { file, record, when, unless }]) => {
    if (taken.has(file.toLowerCase()) || /^stage_\d/i.test(file)) {
      throw invalidFlavor(
        locate(["outputs", name, "file"]),
        `The run folder already has a ${file}.`,
        "Choose another name.",
      );
    }
    taken.add(file.toLowerCase());
    assertSelection(source, { when, unless }, ["outputs", name], record ? [] : [...row.labels, ...savedKeys(config)]);
    return record ? [compileLayout(source, record, ["outputs", name, "record"], { when, unless }, name)] : [];
  });
  return [row, ...outputs];
}
