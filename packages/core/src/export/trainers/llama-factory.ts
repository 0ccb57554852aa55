import { dirname } from "node:path";
import { stringifyJson } from "../../base/json.js";
import type { Message, Row } from "../../record/record.js";
import { SAMPLE, SAMPLE_CHAT } from "../../render/chat-template.js";
import { isMasked, THINK_TAGS, withReasoningIn } from "../../render/thinking.js";
import { Unfit } from "../../render/unfit.js";
import { cannotMask, type Example, loserOf } from "../examples.js";
import type { Job, Trainer } from "./trainer.js";

interface Turn {
  from: "system" | "human" | "gpt" | "function_call" | "observation";
  value: string;
}

const SPEAKERS = { system: "system", user: "human", assistant: "gpt", tool: "observation" } as const;
const STAGES: Row = { messages: "sft", preference: "dpo", kto: "kto", text: "pt" };
/** How its own converter of OpenAI rows makes one turn of parallel results. */
const BETWEEN_RESULTS = "\n</tool_response>\n<tool_response>\n";

/** Its templates read reasoning from the reply, in the model's own words for it. */
function thoughtWords({ renderer, warn }: Job): readonly [string, string] {
  if (!renderer) {
    warn(
      "tags",
      "Reasoning is written between think tags. For a model with other marks, such as gpt-oss, give --tokenizer.",
    );
    return THINK_TAGS;
  }
  const { text, supervised } = renderer.sample(SAMPLE_CHAT);
  const [open = "", close = ""] = text.slice(supervised[0]?.start, text.indexOf(SAMPLE.answer)).split(SAMPLE.reasoning);
  return close.includes("</think>") ? THINK_TAGS : [open, close];
}

function callsOf({ tool_calls = [] }: Message): Row[] {
  return tool_calls.map(({ id, function: called }) => ({ ...called, id }));
}

function turnOf(message: Message, job: Job): Turn {
  const { role, content, reasoning_content, tool_calls } = message;
  const [open, close] = reasoning_content ? thoughtWords(job) : ["", ""];
  const said = open + (reasoning_content ?? "") + close + content;
  if (!tool_calls) return { from: SPEAKERS[role], value: said };
  const calls = callsOf(message);
  // Escaped, a tag inside an argument is not taken for the end of the call, or for reasoning.
  const json = stringifyJson(calls.length === 1 ? calls[0] : calls).replace(/<(?=\/?(tool_call|think))/g, "\\u003c");
  return { from: "function_call", value: said ? `${said}${content && "\n"}<tool_call>${json}</tool_call>` : json };
}

/** It skips, with a line in its log, any chat in which the two sides do not take turns. */
function turnsOf(messages: Message[], job: Job): Turn[] {
  const turns: Turn[] = [];
  let asks = true;
  for (const [index, message] of messages.entries()) {
    const turn = turnOf(message, job);
    const last = turns.at(-1);
    if (turn.from === "observation" && last?.from === "observation") last.value += BETWEEN_RESULTS + turn.value;
    else if (turn.from === "system" && index === 0) turns.push(turn);
    else if (turn.from !== "system" && asks === (message.role !== "assistant")) {
      turns.push(turn);
      asks = !asks;
    } else throw outOfTurn(`messages[${index}] (${message.role}) is out of turn`);
  }
  if (messages.at(-1)?.role !== "assistant") throw outOfTurn("This row does not end with a reply");
  return turns;
}

function outOfTurn(fault: string): Unfit {
  const problem = `${fault}, so LLaMA-Factory would skip the row.`;
  return new Unfit("role-order", problem, "Let the two sides alternate, or use --trainer llama-factory-v1");
}

/** A turn has no place for these, and the model does not see them. */
function namesOf({ messages, rejected = [] }: Example): Row {
  const names = [...messages, ...rejected].map(({ name, tool_call_id }) => ({ name, tool_call_id }));
  return { names: names.some(({ name, tool_call_id }) => name ?? tool_call_id) ? stringifyJson(names) : "" };
}

function toolsOf({ tools }: Example): Row {
  return { tools: tools?.length ? stringifyJson(tools) : "" };
}

function shareGptColumns(example: Example, job: Job): Row {
  const { messages, promptTurns = 0, rejected } = example;
  const conversations = turnsOf(messages, job);
  if (job.format === "messages") {
    if (!messages.some(isMasked)) return { conversations };
    if (!job.perReply)
      throw cannotMask(messages, "LLaMA-Factory", "Add --per-reply, or use --trainer llama-factory-v1");
    job.warn("history", "Set mask_history: true, or LLaMA-Factory will train on the earlier replies of each row too.");
    return { conversations };
  }
  if (messages.length - promptTurns > 1 || (rejected?.length ?? 0) > 1) {
    throw new Unfit(
      "role-order",
      "LLaMA-Factory compares single replies, and this one has several turns.",
      "Use --trainer trl",
    );
  }
  const [loser] = rejected ?? [];
  if (!loser) return { conversations, label: example.desirable };
  const chosen = conversations.pop();
  return { conversations, chosen, rejected: turnOf(loser, job) };
}

/** It cuts a longer row in silence, and its own templates can be wordier than the model's, above all for tools. */
function cutoffFor(maxLength: number): Row {
  return { cutoff_len: 2 * maxLength + 1024 };
}

export const LLAMA_FACTORY: Trainer = {
  title: "LLaMA-Factory",
  formats: ["messages", "preference", "kto", "text"],
  metadataAsText: true,
  endsDocuments: true,
  columns: (example, job) => ({ ...shareGptColumns(example, job), ...toolsOf(example), ...namesOf(example) }),
  index(files, { format }) {
    const columns = {
      messages: "conversations",
      tools: "tools",
      ...(format === "preference" && { chosen: "chosen", rejected: "rejected" }),
      ...(format === "kto" && { kto_tag: "label" }),
    };
    const layout =
      format === "text"
        ? { columns: { prompt: "text" } }
        : { formatting: "sharegpt", ...(format === "preference" && { ranking: true }), columns };
    const entries = Object.entries(files).map(([name, file_name]) => [name, { file_name, ...layout }]);
    return { name: "dataset_info.json", text: `${stringifyJson(Object.fromEntries(entries), 2)}\n` };
  },
  settings({ paths, traits, maxLength }, { format }) {
    const [dataset, ...others] = Object.keys(paths);
    return {
      stage: STAGES[format],
      dataset_dir: dirname(Object.values(paths)[0] ?? "."),
      dataset,
      ...(others.length > 0 && { eval_dataset: others.join(",") }),
      ...cutoffFor(maxLength),
      // Null follows each reply. The default would teach an empty think block, and false would strip the real ones.
      ...(format !== "text" && { enable_thinking: traits.reasoning ? null : false }),
      // A chat template would have it end each document with the token that ends a turn.
      ...(format === "text" && { template: "empty" }),
      ...(format === "messages" && traits.masks && { mask_history: true }),
    };
  },
};

function typedMessage(message: Message): Row {
  const { role, content, reasoning_content, tool_calls: _, weight = 1, ...names } = message;
  const parts = [
    ...(reasoning_content ? [{ type: "reasoning", value: reasoning_content }] : []),
    ...(content || !message.tool_calls ? [{ type: "text", value: content }] : []),
    ...callsOf(message).map((call) => ({ type: "tool_call", value: stringifyJson(call) })),
  ];
  return { role, content: parts, loss_weight: role === "assistant" ? weight : 0, ...names };
}

export const LLAMA_FACTORY_V1: Trainer = {
  title: "LLaMA-Factory v1",
  formats: ["messages", "preference"],
  metadataAsText: true,
  scalesLoss: true,
  columns(example, job) {
    const typed = ({ messages }: Example): Row[] =>
      (job.inlineReasoning ? withReasoningIn("inline", messages) : messages).map(typedMessage);
    if (!example.rejected) return { messages: typed(example), ...toolsOf(example) };
    return { chosen_messages: typed(example), rejected_messages: typed(loserOf(example)), ...toolsOf(example) };
  },
  settings: ({ paths, maxLength }) => ({
    train_dataset: Object.values(paths)[0],
    ...cutoffFor(maxLength),
  }),
};
