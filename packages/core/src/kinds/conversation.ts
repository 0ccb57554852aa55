import { z } from "zod";
import { strictObject } from "../base/validate.js";
import { callFaults } from "../lint/built-in/tool-calls.js";
import type { ChatMessage, ToolDefinition } from "../model/model.js";
import { toolsSchema, turnOf } from "../model/tool-turns.js";
import { type ReplyFormat, textFormat } from "../prompt/reply-format.js";
import { asText, lookUp } from "../prompt/template.js";
import type { Message, ToolCall } from "../record/record.js";
import { isRow } from "../record/values.js";
import { anyMap, callKeys, retryKeys } from "./call-config.js";
import { defineStageKind, type StageBuilder } from "./kind.js";
import { withRetries } from "./retries.js";
import {
  type Failure,
  type Outcome,
  type Output,
  type RequestPlan,
  type Retries,
  rejectionOf,
  type Step,
} from "./step.js";

const MAX_TURNS = 100;

const { messages: _, prompt: __, ...speakerKeys } = { ...callKeys, ...retryKeys };
const speakerSchema = strictObject(speakerKeys);

const conversationSchema = strictObject({
  opener: z.string().optional().describe("The first user turn. Default: the simulated user writes it."),
  turns: z.union([z.int().min(1).max(MAX_TURNS), z.string()]).describe("How many exchanges, or a template for that."),
  user: speakerSchema
    .optional()
    .describe("The simulated user: a call's keys, with `attempts` and `retry`. It sees no tool calls."),
  assistant: strictObject({
    ...speakerKeys,
    tools: z
      .union([z.string(), z.array(anyMap)])
      .optional()
      .describe("Each a name, a description and parameters."),
    max_steps: z.int().min(2).max(MAX_TURNS).default(8).describe("The most replies to one user turn."),
  }).describe("The same keys, for the assistant."),
  results: z
    .union([strictObject({ compute: z.string() }), speakerSchema])
    .optional()
    .describe(
      "What answers a tool call: a model, or a function in the flavor's module, which reads `call.name`, `call.arguments` and `messages`.",
    ),
});

/** The writer is shown a transcript, and may carry it on. */
const userFormat: ReplyFormat = {
  ...textFormat,
  parse: (text) =>
    /^\W*Assistant\W*:/m.test(text)
      ? { fault: "Write only the user's next message, and nothing for the assistant." }
      : textFormat.parse(text.replace(/^\s*(?:User:|\*\*User(?::\*\*|\*\*:))/, "")),
};

interface Speaker {
  plan: RequestPlan;
  retries: Retries;
}

function speakerOf(
  config: z.output<typeof speakerSchema>,
  key: string,
  build: StageBuilder,
  format?: ReplyFormat,
): Speaker {
  const path = ["conversation", key];
  return { plan: build.request(config, path, { format, continues: true }), retries: build.retries(config, path) };
}

function callText({ function: { name, arguments: given } }: ToolCall): string {
  return `${name}(${JSON.stringify(given)})`;
}

/** A model that is sent the turns with their roles swapped soon slips back into being the assistant. */
function transcriptOf(messages: readonly Message[], showsTools: boolean): string {
  const lines = messages.flatMap(({ role, content, tool_calls = [] }) => {
    if (role === "tool") return showsTools ? `Result: ${content}` : [];
    const said = content ? [`${role === "user" ? "User" : "Assistant"}: ${content}`] : [];
    return showsTools ? [...said, ...tool_calls.map((call) => `Call: ${callText(call)}`)] : said;
  });
  return lines.length > 0 ? `The conversation so far:\n\n${lines.join("\n\n")}\n\n` : "";
}

/** One candidate's conversation. A turn joins it only once it has passed. */
class Talk {
  readonly messages: Message[] = [];
  /** The same turns, as the assistant's service wants them back. */
  private readonly sent: ChatMessage[] = [];

  constructor(
    private readonly step: Step,
    readonly tools: ToolDefinition[],
  ) {}

  output(...next: Message[]): Output {
    return { value: { messages: [...this.messages, ...next], tools: this.tools } };
  }

  async add({ native, ...turn }: ChatMessage, reasoning?: string, isLast = false): Promise<Failure | undefined> {
    const message = reasoning ? { ...turn, reasoning_content: reasoning } : turn;
    const output = this.output(message);
    const rejection = await (isLast ? this.step.review(output) : this.step.reviewPart(output));
    if (rejection) return { rejection };
    this.messages.push(message);
    this.sent.push(native ? { ...turn, native } : turn);
    return undefined;
  }

  /** Has a model write a turn that is not the assistant's. */
  async simulate(
    { plan, retries }: Speaker,
    task: string,
    turn: Omit<ChatMessage, "content">,
  ): Promise<Failure | undefined> {
    const content = transcriptOf(this.messages, turn.role === "tool") + task;
    const first = plan.render(this.step.scope, [{ role: "user", content }]);
    const result = await withRetries(this.step, first, retries, async (request) => {
      const answer = await this.step.ask(plan, request);
      if ("rejection" in answer) return answer;
      const failure = await this.add({ ...turn, content: asText(answer.value) });
      return failure ? { ...failure, reply: answer.reply } : answer;
    });
    return "rejection" in result ? result : undefined;
  }

  /** `mayCall` is false for the last reply that a user turn allows. */
  answer({ plan, retries }: Speaker, isLast: boolean, mayCall: boolean): Promise<{ calls: ToolCall[] } | Failure> {
    const tools = this.tools.length > 0 ? this.tools : undefined;
    const first = { ...plan.render(this.step.scope, this.sent), tools };
    return withRetries(this.step, first, retries, async (request) => {
      const answer = await this.step.ask(plan, request);
      if ("rejection" in answer) return answer;
      const turn = turnOf({ ...answer.reply, text: answer.reply.text.trim() && asText(answer.value) }, first);
      const calls = turn.tool_calls ?? [];
      // Feedback quotes the reply as text, since a service would want a result for each call.
      const reply = { ...answer.reply, text: [turn.content, ...calls.map(callText)].join("\n").trim() };
      const declared = this.tools.map((tool) => tool.function);
      const faults = calls.flatMap((call) =>
        mayCall ? callFaults(call, declared) : "Answer now, with no more calls.",
      );
      if (faults.length > 0) {
        const findings = faults.map((message) => ({ rule: "tool-calls", message }));
        return { rejection: rejectionOf(findings, true, { reply: reply.text }), reply };
      }
      const reasoning = request.reasoning ? answer.reply.reasoning : undefined;
      const failure = await this.add(turn, reasoning, isLast && calls.length === 0);
      return failure ? { ...failure, reply } : { calls };
    });
  }
}

function toolsIn(given: unknown, build: StageBuilder): ToolDefinition[] {
  const whole = [given ?? []].flat().map((tool) => (isRow(tool) && !("function" in tool) ? { function: tool } : tool));
  const { data, error } = toolsSchema.safeParse(whole);
  if (data) return data;
  const fix = "Give a list, and in each entry a `name`, a `description` and `parameters` as a JSON Schema.";
  throw build.invalid(["conversation", "assistant", "tools"], `These are not tools: ${z.prettifyError(error)}`, fix);
}

/** A simulated user and the assistant take turns. Each turn is linted as it is written, so only a faulty one is bought again. */
export const conversation = defineStageKind({
  keys: {
    conversation: conversationSchema.describe("Gives `NAME.messages`, without either system prompt, and `NAME.tools`."),
  },

  compile({ conversation: config }, build) {
    const opener = config.opener === undefined ? undefined : build.template(config.opener, ["conversation", "opener"]);
    const turnsFor = build.template(config.turns, ["conversation", "turns"]);
    const toolsFor = build.template(config.assistant.tools, ["conversation", "assistant", "tools"]);
    const user = config.user && speakerOf(config.user, "user", build, userFormat);
    const assistant = speakerOf(config.assistant, "assistant", build);
    const results =
      config.results &&
      ("compute" in config.results
        ? build.compute(config.results.compute, ["conversation", "results", "compute"])
        : speakerOf(config.results, "results", build));
    const lacking = (key: string, what: string): Error =>
      build.invalid(["conversation"], `Nobody writes ${what}.`, `Add \`${key}\`, with a \`model\`.`);

    async function run(step: Step): Promise<Outcome> {
      const turns = Number(turnsFor(step.scope));
      if (!(Number.isInteger(turns) && turns >= 1 && turns <= MAX_TURNS)) {
        throw build.invalid(
          ["conversation", "turns"],
          "This is no count of turns.",
          `Give 1 to ${MAX_TURNS}, or an axis of such.`,
        );
      }
      const talk = new Talk(step, toolsIn(toolsFor(step.scope), build));
      const random = step.random();

      async function userTurn(turn: number): Promise<Failure | undefined> {
        if (turn === 1 && opener) return talk.add({ role: "user", content: asText(opener(step.scope)) });
        if (!user) throw lacking("user", "the user's turns");
        const task = `You are the user. Write your ${turn === 1 ? "first" : "next"} message to the assistant, and nothing else.`;
        return talk.simulate(user, task, { role: "user" });
      }

      async function result(call: ToolCall): Promise<Failure | undefined> {
        if (!results) throw lacking("results", "the tools' results");
        const turn = { role: "tool", tool_call_id: call.id } as const;
        if (typeof results === "function") {
          const value = await results({ ...step.scope, call: call.function, messages: talk.messages }, random);
          return talk.add({ ...turn, content: typeof value === "string" ? value : JSON.stringify(value ?? null) });
        }
        const tool = JSON.stringify(talk.tools.find(({ function: { name } }) => name === call.function.name)?.function);
        return talk.simulate(
          results,
          `You are this tool: ${tool}\nWrite what ${callText(call)} returns, and nothing else.`,
          turn,
        );
      }

      for (let turn = 1; turn <= turns; turn++) {
        const unasked = await userTurn(turn);
        if (unasked) return unasked;
        for (let replies = 1, isCalling = true; isCalling; replies++) {
          const answered = await talk.answer(assistant, turn === turns, replies < config.assistant.max_steps);
          if ("rejection" in answered) return answered;
          for (const call of answered.calls) {
            const failure = await result(call);
            if (failure) return failure;
          }
          isCalling = answered.calls.length > 0;
        }
      }
      return talk.output();
    }

    const textsOf = (turn: unknown): unknown[] =>
      ["content", "reasoning_content", "tool_calls"].map((key) => lookUp(turn, [key]));
    return { run, linted: (output) => [lookUp(output, ["messages"])].flat().map(textsOf) };
  },
});
