import type { Anthropic } from "@anthropic-ai/sdk";
import { enforceableSchema } from "./json-schema.js";
import type { ModelError, ModelReply, Usage } from "./model.js";
import type { ModelConfig } from "./model-config.js";
import {
  finished,
  type Json,
  type Protocol,
  tokenCount,
  toolCallOf,
  unusable,
  type WireMessage,
  wireMessages,
} from "./protocol.js";
import { identify } from "./providers.js";
import { effortOf, thinks, tokenCap, traitsOf } from "./traits.js";

/** A refusal before any output reports its input tokens, and in these categories is not billed for them. */
const FREE_REFUSALS: unknown[] = [undefined, "cyber", "general_harms", "cryptanalysis"];

const CACHE_MARKER: Pick<Anthropic.TextBlockParam, "cache_control"> = { cache_control: { type: "ephemeral" } };

const STOPS = new Map<unknown, ModelReply["stop"]>([
  ["end_turn", "end"],
  ["stop_sequence", "end"],
  ["tool_use", "end"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["refusal", "refusal"],
]);

function usageOf(usage: Json | undefined): Usage | undefined {
  if (typeof usage?.input_tokens !== "number") return undefined;
  const cacheReadTokens = tokenCount(usage.cache_read_input_tokens);
  const cacheWriteTokens = tokenCount(usage.cache_creation_input_tokens);
  return {
    // Unlike OpenAI's, this count leaves cached tokens out.
    inputTokens: (tokenCount(usage.input_tokens) ?? 0) + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0),
    outputTokens: tokenCount(usage.output_tokens) ?? 0,
    cacheReadTokens,
    cacheWriteTokens,
    reasoningTokens: tokenCount(usage.output_tokens_details?.thinking_tokens),
  };
}

function read(body: Json | undefined): ModelReply | ModelError {
  const usage = usageOf(body?.usage);
  if (!Array.isArray(body?.content)) return unusable(body?.error?.message ?? "The reply held no message.", { usage });
  const stop = STOPS.get(body.stop_reason);
  if (!stop) return unusable(`The reply stopped with "${body.stop_reason}".`, { usage });
  const joined = (type: string): string =>
    body.content.map((block: Json | null) => (block?.type === type ? block[type] : "")).join("");
  const reply = { text: joined("text"), reasoning: joined("thinking"), stop, usage };
  const toolCalls = body.content.flatMap((block: Json | null) =>
    block?.type === "tool_use" ? toolCallOf(block.id, block.name, block.input) : [],
  );
  if (stop === "end" && toolCalls.length > 0)
    return finished({ ...reply, toolCalls, native: { content: body.content } });
  if (stop !== "refusal") return finished(reply);
  const { category, explanation }: Partial<Anthropic.RefusalStopDetails> = body.stop_details ?? {};
  const refusalCategory = typeof category === "string" ? category : undefined;
  const isFree = body.content.length === 0 && !usage?.outputTokens && FREE_REFUSALS.includes(refusalCategory);
  const text = reply.text || (typeof explanation === "string" ? explanation : "");
  return finished({ ...reply, text, refusalCategory, costUsd: isFree ? 0 : undefined });
}

/** The service joins neighbouring turns of one role, so each result can be a turn of its own. */
function turnOf({
  role,
  content,
  tool_calls,
  tool_call_id = "",
  native,
}: WireMessage<typeof CACHE_MARKER>): Anthropic.MessageParam | [] {
  if (role === "system") return [];
  if (role === "tool") return { role: "user", content: [{ type: "tool_result", tool_use_id: tool_call_id, content }] };
  if (Array.isArray(native?.content)) return { role, content: native.content };
  if (!tool_calls) return { role, content };
  const said = Array.isArray(content) ? content : [{ type: "text" as const, text: content }];
  const calls = tool_calls.map(({ id = "", function: call }) => ({
    type: "tool_use" as const,
    id,
    name: call.name,
    input: call.arguments,
  }));
  return { role, content: [...said.filter(({ text }) => text.trim()), ...calls] };
}

export function anthropicMessages(config: ModelConfig): Protocol<Anthropic.MessageCreateParamsNonStreaming> {
  const { id } = identify(config);
  const traits = traitsOf(config);

  function thinking(on: boolean, cap: number): Anthropic.ThinkingConfigParam | undefined {
    const type = on ? traits.on : traits.off;
    if (type === "enabled") return { type, budget_tokens: Math.floor(cap / 2) };
    if (type === "adaptive") return { type, display: "summarized" };
    return type === "disabled" || type === "between_tools" ? { type } : undefined;
  }

  function effortFor(on: boolean): Anthropic.OutputConfig["effort"] {
    // Models that think within a budget take no effort.
    const effort = traits.on === "adaptive" ? effortOf(on, traits) : undefined;
    return effort === "minimal" ? "low" : effort;
  }

  return {
    path: "/v1/messages",
    read,
    write(request): Anthropic.MessageCreateParamsNonStreaming {
      const on = thinks(traits, request);
      const cap = tokenCap(traits, request);
      const schema = request.schema && traits.enforcesSchema ? enforceableSchema(request.schema, "claude") : undefined;
      const effort = effortFor(on);
      const all = wireMessages(request, CACHE_MARKER, schema ? undefined : request.schema);
      const system = all
        .filter(({ role }) => role === "system")
        .flatMap(({ content }) => (Array.isArray(content) ? content : [{ type: "text" as const, text: content }]))
        .filter(({ text }) => text.trim());
      return {
        model: id,
        max_tokens: cap,
        thinking: thinking(on, cap),
        output_config: schema || effort ? { effort, format: schema && { type: "json_schema", schema } } : undefined,
        system: system.length > 0 ? system : undefined,
        tools: request.tools?.map(({ function: { name, description, parameters } }) => ({
          name,
          description,
          input_schema: { ...parameters, type: "object" },
        })),
        messages: all.flatMap(turnOf),
      };
    },
  };
}
