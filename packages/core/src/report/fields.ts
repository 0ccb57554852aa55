import type { ReaderField } from "@agar/report-page";
import { stringifyJson } from "../base/json.js";
import type { Finding } from "../record/finding.js";
import type { CorpusRecord, Field, Message, ToolCall } from "../record/record.js";
import { Texts } from "../record/texts.js";
import { usesTools } from "../record/tools.js";
import { isRow, unescaped, unpacked } from "../record/values.js";

const FIELD_CHARS = 100_000;
/** A finding quotes only the start of a long span. */
const QUOTED_CHARS = 100;

/** A text that a rule may have read. */
type Source = Omit<Field, "kind"> & { kind?: string };
type Shown = Pick<ReaderField, "kind" | "name" | "text">;
export type Readable = Pick<CorpusRecord, "fields" | "others" | "messages" | "rejected" | "tools">;

const isFilled = (value: unknown): value is object =>
  typeof value === "object" && value !== null && Object.keys(value).length > 0;

/** Data as indented lines, with every string as it stands: JSON's escapes make code and prose hard to read. */
export function outline(value: unknown, indent = ""): string {
  if (!isFilled(value)) return typeof value === "string" ? value : stringifyJson(value ?? null);
  const lines = Object.entries(value).map(([key, part]) => {
    const text = outline(part, `${indent}  `);
    return `${indent}${Array.isArray(value) ? "-" : `${key}:`}${isFilled(part) || text.includes("\n") ? "\n" : " "}${text}`;
  });
  return lines.join("\n");
}

/** Each result follows its own call, which is found by id, or else by name and order. */
function turnsOf(messages: readonly Message[], speaker?: string): Shown[] {
  const groups: Shown[][] = [];
  const unanswered: (ToolCall & { group: Shown[] })[] = [];
  for (const { role, content, reasoning_content: reasoning, tool_calls = [], name, tool_call_id: id } of messages) {
    if (role === "tool") {
      const byId = unanswered.findLastIndex((call) => id !== undefined && call.id === id);
      const byName = unanswered.findIndex((call) => !(id && call.id) && (!name || call.function.name === name));
      const [call] = Math.max(byId, byName) < 0 ? [] : unanswered.splice(byId < 0 ? byName : byId, 1);
      const data = unescaped(content);
      const result = {
        kind: "result",
        name: call?.function.name ?? name,
        text: isFilled(data) ? outline(data) : content,
      };
      if (call) call.group.push(result);
      else groups.push([result]);
      continue;
    }
    if (reasoning) groups.push([{ kind: "reasoning", text: reasoning }]);
    if (content) groups.push([{ kind: speaker ?? role, text: content }]);
    if (tool_calls.length > 0) unanswered.length = 0;
    for (const call of tool_calls) {
      const { name, arguments: given } = call.function;
      const group = [
        { kind: speaker ? `${speaker} call` : "call", name, text: isFilled(given) ? outline(given) : "(no arguments)" },
      ];
      groups.push(group);
      unanswered.push({ ...call, group });
    }
  }
  return groups.flat();
}

function shownOf({ fields, messages = [], rejected = [], tools }: Readable): Shown[] {
  if (!usesTools([...messages, ...rejected]) && !tools?.length) return [...fields];
  const turns = [...turnsOf(messages), ...turnsOf(rejected, "rejected")];
  const whole = new Set(turns.map(({ text }) => text));
  const beside = fields.filter(
    ({ kind, text }) => kind !== "tool" && !whole.has(text) && !turns.some((turn) => turn.text.includes(text)),
  );
  const declared = tools?.map((tool) => outline((isRow(tool) && tool.function) || tool)).join("\n\n");
  return [...turns, ...beside, ...(declared ? [{ kind: "tools", text: declared }] : [])];
}

/** A stage's rules read the blocks or keys of its output one by one, and the reject holds them as JSON. */
function replyOf(reply: string, findings: readonly Finding[]): { shown: Shown[]; sources: Source[] } {
  const [stage] = findings.flatMap(({ field = "" }) => /^[^.[]+(?=[.[])/.exec(field) ?? []);
  const value = stage && unpacked(reply);
  if (!stage || !isFilled(value)) {
    const whole = { kind: "reply", path: "", text: reply };
    return { shown: [whole], sources: [whole] };
  }
  const texts = new Texts();
  texts.note("text", value, stage);
  const blocks = Object.entries(value).map(([name, part]) => ({ kind: "reply", name, text: outline(part) }));
  return { shown: blocks.filter(({ text }) => text), sources: texts.fields };
}

/** Where the span of `source` that starts at `start` is on the page. */
function placeOf(
  source: Source,
  start: number,
  match: string,
  sources: readonly Source[],
  shown: readonly Shown[],
): [Shown, number] | undefined {
  const own = shown.find((one) => one === source);
  if (own) return [own, start];
  // Arguments that were given as JSON text are shown as an outline.
  const data = source.kind === "tool" && unpacked(source.text);
  for (const form of isFilled(data) ? [source.text, outline(data)] : [source.text]) {
    const holders = shown.filter(({ text }) => text.includes(form));
    const holder = holders[sources.filter(({ text }) => text.includes(source.text)).indexOf(source)] ?? holders.at(-1);
    if (!holder) continue;
    const from = holder.text.indexOf(form);
    if (form === source.text) return [holder, from + start];
    const earlier = source.text.slice(0, start).split(match).length;
    const at = form.split(match, earlier).join(match).length;
    if (form.startsWith(match, at)) return [holder, from + at];
  }
  return undefined;
}

/** What the reader shows of a row, and of the reply that was rejected in its place, with each finding's span marked. */
export function readerFields(record: Readable, findings: readonly Finding[], reply?: string): ReaderField[] {
  const refused = reply ? replyOf(reply, findings) : undefined;
  const shown = [...shownOf(record), ...(refused?.shown ?? [])];
  const sources: Source[] =
    findings.length > 0 ? [...(refused?.sources ?? []), ...record.fields, ...(record.others ?? [])] : [];
  const marks = new Map<Shown, NonNullable<ReaderField["marks"]>>();
  for (const { rule, field, span, match = "" } of findings) {
    const holding = sources.filter(({ text, offset = 0 }) => {
      return !span || (span.start >= offset && text.startsWith(match.slice(0, QUOTED_CHARS), span.start - offset));
    });
    // The path may be a stage's, or that of a turn which moved up when the unwritten ones were left out.
    const source = holding.find(({ path }) => path === field) ?? (span && match ? holding[0] : undefined);
    if (!source) continue;
    const start = (span?.start ?? 0) - (source.offset ?? 0);
    let place = placeOf(source, start, match.slice(0, QUOTED_CHARS), sources, shown);
    if (!place) {
      const apart = { kind: source.path, text: source.text };
      shown.push(apart);
      place = [apart, start];
    }
    const [holder, at] = place;
    if (span) marks.set(holder, [...(marks.get(holder) ?? []), { start: at, end: at + span.end - span.start, rule }]);
  }
  return shown.map((one) => {
    const { kind, name, text } = one;
    const cut = text.length > FIELD_CHARS ? text.length - FIELD_CHARS : undefined;
    return { kind, name, text: text.slice(0, FIELD_CHARS), cut, marks: marks.get(one) };
  });
}
