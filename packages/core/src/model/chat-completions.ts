import type { OpenAI } from "openai";
import type { ChatBody } from "./chat-body.js";
import { readChatReply } from "./chat-reply.js";
import { enforceableSchema } from "./json-schema.js";
import type { ModelRequest } from "./model.js";
import type { ModelConfig } from "./model-config.js";
import { type Protocol, type WireMessage, wireMessages } from "./protocol.js";
import { identify } from "./providers.js";
import { thinkingFields } from "./thinking.js";
import { sampling, thinks, tokenCap, traitsOf } from "./traits.js";

type CacheMarker = Pick<OpenAI.ChatCompletionContentPartText, "prompt_cache_breakpoint"> & {
  cache_control?: { type: "ephemeral" };
};

const CLAUDE_MARKER: CacheMarker = { cache_control: { type: "ephemeral" } };
const GPT_MARKER: CacheMarker = { prompt_cache_breakpoint: { mode: "explicit" } };

/** With 0, each place lists only the token that stands there. */
const SCORING = { prompt_logprobs: 0, continue_final_message: true, add_generation_prompt: false };
/** vLLM otherwise takes these from the model's generation_config.json. */
const UNSHAPED = { top_p: 1, top_k: -1, min_p: 0, repetition_penalty: 1 };

function chatTurn({
  role,
  content,
  tool_calls,
  tool_call_id = "",
  native,
}: WireMessage<CacheMarker>): OpenAI.ChatCompletionMessageParam {
  if (role === "tool") return { role, content, tool_call_id };
  if (role !== "assistant" || !tool_calls) return { role, content };
  const calls = tool_calls.map(({ id = "", type, function: { name, arguments: given } }) => ({
    id,
    type,
    function: { name, arguments: JSON.stringify(given) },
  }));
  return { role, content, tool_calls: calls, ...native };
}

const LESSON_NAMES = ["mustThink", "noFullHost", "noCacheMarks", "noTemplateSwitch"] as const;
type Lesson = (typeof LESSON_NAMES)[number];

/** What a model turns out to refuse. No service lists it beforehand. */
const LESSONS: Record<Lesson, { said: RegExp; notice: string }> = {
  mustThink: { said: /reasoning is mandatory/i, notice: "cannot stop thinking, so it is asked for low effort." },
  noFullHost: {
    said: /handle the requested parameters/i,
    notice: "has no host that takes every setting, so a JSON schema is also given in the prompt.",
  },
  noCacheMarks: { said: /prompt_cache/i, notice: "takes no cache marks, so it is left to cache by itself." },
  noTemplateSwitch: {
    said: /chat_template/i,
    notice: "takes no chat_template_kwargs, so its thinking is left as the server has it.",
  },
};

/** vLLM gives these Mistral's own tokenizer, which has no chat template. A batch file cannot find that out. */
const MISTRAL = /^mistralai\//i;

interface ChatOptions {
  /** The most that a router's host may charge. */
  maxPrice?: NonNullable<ChatBody["provider"]>["max_price"];
}

/** Chat completions, in the dialect of the model's service. */
export function chatCompletions(config: ModelConfig, { maxPrice }: ChatOptions = {}): Protocol<ChatBody> {
  const { id, service } = identify(config);
  if (!service) throw new Error(`${config.name} is not served over HTTP.`);
  const listed = traitsOf(config);
  const { family } = listed;
  const isOpenAi = family === "gpt" && !service.router;
  const learnt = new Set<Lesson>(MISTRAL.test(id) ? ["noTemplateSwitch"] : []);

  const responseFormat = ({ schema }: ModelRequest): ChatBody["response_format"] => {
    if (!schema || !listed.enforcesSchema || service.schemas === "ignored") return undefined;
    if (service.schemas === "object") return { type: "json_object" };
    const enforced = family === "open" ? schema : enforceableSchema(schema, family);
    if (!enforced && family !== "gpt") return undefined;
    const strict = family === "open" ? service.schemas !== "loose" : enforced !== undefined;
    return { type: "json_schema", json_schema: { name: "reply", schema: enforced ?? schema, strict } };
  };

  return {
    path: "/chat/completions",
    read: readChatReply,
    write(request) {
      const traits = learnt.has("mustThink") ? { ...listed, alwaysThinks: true, leastEffort: "low" as const } : listed;
      const cap = tokenCap(traits, request);
      const format = responseFormat(request);
      const isHeld = format?.type === "json_schema" && !learnt.has("noFullHost");
      // Left to itself, OpenAI writes each whole prompt to its cache at a surcharge, though only the start is read again.
      const explicitCache = family === "gpt" && listed.marksCache && !learnt.has("noCacheMarks");
      const marker = explicitCache ? GPT_MARKER : family === "claude" ? CLAUDE_MARKER : undefined;
      const body: ChatBody = {
        model: id,
        max_completion_tokens: isOpenAi ? cap : undefined,
        max_tokens: isOpenAi ? undefined : cap,
        ...sampling(traits, request),
        ...thinkingFields(service, traits, thinks(traits, request)),
        prompt_cache_options: explicitCache ? { mode: "explicit" } : undefined,
        generation_config: service.isGreedy ? JSON.stringify({ do_sample: true }) : undefined,
        service_tier: config.tier,
        response_format: format,
        tools: request.tools,
        ...(request.score && SCORING),
        ...(request.unshaped && service.scores && UNSHAPED),
        messages: wireMessages(request, marker, isHeld ? undefined : request.schema).map(chatTurn),
      };
      if (learnt.has("noTemplateSwitch")) body.chat_template_kwargs = undefined;
      if (service.router) {
        const { hosts } = config;
        body.provider = {
          order: hosts,
          allow_fallbacks: hosts && false,
          max_price: maxPrice,
          require_parameters: isHeld || undefined,
        };
      }
      return body;
    },
    learn({ message }, body) {
      const wasSent: Record<Lesson, unknown> = {
        mustThink: service.router && body.reasoning?.enabled === false,
        noFullHost: body.provider?.require_parameters,
        noCacheMarks: body.prompt_cache_options,
        noTemplateSwitch: body.chat_template_kwargs,
      };
      const lesson = LESSON_NAMES.find((one) => wasSent[one] && LESSONS[one].said.test(message));
      if (lesson) learnt.add(lesson);
      return lesson && LESSONS[lesson].notice;
    },
  };
}
