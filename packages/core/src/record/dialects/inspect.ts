import type { Row } from "../record.js";
import { mapRowLeaves, orEmpty } from "../values.js";
import type { Dialect } from "./dialect.js";

const REFERENCE = /^(?:attachment|tc):\/\/(.+)$/;

export function isInspectSample(row: Row): row is Row & { messages: unknown[] } {
  return typeof row.epoch === "number" && "target" in row && "input" in row && Array.isArray(row.messages);
}

/** A log stores each long text once, under `attachments`, and refers to it elsewhere. */
function resolved(sample: Row, attachments: Row): Row {
  return mapRowLeaves(sample, (leaf) => {
    const hash = typeof leaf === "string" ? REFERENCE.exec(leaf)?.[1] : undefined;
    return hash !== undefined && Object.hasOwn(attachments, hash) ? attachments[hash] : leaf;
  });
}

/** Only the model's events list its tools. A grader's or a sub-agent's call wrote none of the sample's messages. */
function toolsOf(events: unknown, messages: unknown[]): unknown[] {
  const ids = new Set(messages.map((message) => orEmpty(message).id));
  const tools = new Map<unknown, unknown>();
  for (const event of Array.isArray(events) ? events : []) {
    if (event?.event !== "model" || !Array.isArray(event.tools)) continue;
    if (ids.has(event.output?.choices?.[0]?.message?.id)) for (const tool of event.tools) tools.set(tool?.name, tool);
  }
  return [...tools.values()];
}

/** The samples of Inspect's logs, and its chat messages wherever they stand. */
export const inspect: Dialect = {
  row(row) {
    if (!isInspectSample(row)) return undefined;
    const { events, events_data: _, timelines: __, attachments, ...own } = row;
    const whole = { tools: toolsOf(events, row.messages), ...own };
    const { id, epoch, task, model, messages, tools, metadata, scores, ...sample } = resolved(
      whole,
      orEmpty(attachments),
    );
    const turns = row.messages.length > 0 ? { messages } : { prompt: sample.input };
    const { choices } = orEmpty(sample.output);
    const { stop_reason } = orEmpty(Array.isArray(choices) && choices[0]);
    // Every epoch of a sample has the same id.
    return {
      id: epoch === 1 ? id : `${id}_epoch_${epoch}`,
      epoch,
      task,
      model,
      ...turns,
      tools,
      metadata,
      scores,
      stop_reason,
      sample,
    };
  },

  turn(turn, turns, speaker) {
    if (speaker !== "tool") return undefined;
    // The model was shown the error in place of a result.
    const error = turn.peek("content") ? undefined : turn.open("error")?.take("message");
    const name = turn.word("function");
    if (name === undefined && !error) return undefined;
    const content = turn.take("content");
    turns.result(turn, turn.word("tool_call_id"), name, () => turns.content(error ?? content));
    return undefined;
  },

  part(part) {
    const type = part.peek("type");
    if (type === "reasoning" && part.peek("reasoning") !== undefined) {
      return (_, turns) => {
        if (part.take("redacted")?.value === true) turns.keepOpaque(part.take("reasoning"));
        turns.think(part.take(...(part.peek("reasoning") ? ["reasoning"] : ["summary"])));
      };
    }
    if (type !== "tool_use" || part.peek("tool_type") === undefined) return undefined;
    // A tool that the provider ran has its call and its result in one part.
    return (_, turns) => {
      const [id, name, given] = [part.word("id"), part.word("name") ?? "", part.take("arguments")];
      turns.call(id, name, given, part, !/^\s*\{/.test(String(given?.value)));
      turns.result(part, id, name, () => turns.data(part.take(part.peek("result") ? "result" : "error")));
    };
  },
};
