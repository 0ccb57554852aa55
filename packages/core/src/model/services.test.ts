import { once } from "node:events";
import { createServer } from "node:http";
import { Anthropic } from "@anthropic-ai/sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { openModel } from "../standalone.js";
import { ANTHROPIC_VERSION, accessOf } from "./access.js";
import { HELLO, rig } from "./clients.test-support.js";
import { DEFAULT_MODELS, successorOf } from "./default-models.js";
import { modelConfigSchema } from "./model-config.js";
import { pricingFor } from "./pricing.js";

const DEFAULTS = Object.keys(DEFAULT_MODELS).flatMap((service) => [`${service}/strong`, `${service}/cheap`]);
const schema = { type: "object", properties: { a: { type: "string" } }, required: ["a"] };

test("the API version is the one that the SDK's types describe", async () => {
  const { req } = await new Anthropic({ apiKey: "a" }).buildRequest({ method: "post", path: "/", body: {} });
  expect(req.headers.get("anthropic-version")).toBe(ANTHROPIC_VERSION);
});

test.each(DEFAULTS)("%s is current, takes any stage's request, and is charged what it bills", async (name) => {
  for (const effort of [undefined, "none", "high"] as const) {
    const { ask, model, simulator } = await rig({ name, effort }, { today: "2027-02-01" });
    for (const reasoning of [false, true]) {
      const request = { ...HELLO, maxTokens: 3000, temperature: 1.1, topP: 0.9, schema, reasoning };
      const before = simulator.bill.usd;
      const reply = await ask(request);
      expect(reply).toMatchObject({ stop: "end" });
      if (effort === "high" || reasoning) expect(simulator.requests.at(-1).reasoning).toBe(true);
      const billed = simulator.bill.usd - before;
      expect(reply.costUsd ?? model.costUsd(reply.usage, "online")).toBeCloseTo(billed, 10);
      expect(model.worstCaseUsd(request, "online")).toBeGreaterThan(billed);
    }
  }
});

test("a price that follows the clock is charged by the hour, and its worst case at the peak", async () => {
  onTestFinished(vi.useRealTimers);
  const { costUsd, worstCaseUsd } = await pricingFor({ name: "deepseek/deepseek-flash" });
  const million = { inputTokens: 0, outputTokens: 1e6 };
  vi.setSystemTime("2027-01-04T02:00:00Z");
  expect(costUsd(million, "online")).toBe(1.2);
  vi.setSystemTime("2027-01-04T12:00:00Z");
  expect(costUsd(million, "online")).toBe(0.6);
  expect(worstCaseUsd({ messages: [], maxTokens: 1e6 }, "online")).toBeCloseTo(1.2);
});

test.each([
  ["openai/gpt-4.1-mini", "openai/gpt-6-luna"],
  ["openai/gpt-5", "openai/gpt-6-sol"],
  ["azure/gpt-4o-mini", "azure/gpt-6-luna"],
  ["openrouter/openai/gpt-4o-mini", "openrouter/openai/gpt-6-luna"],
  ["anthropic/claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-5-5"],
  ["openrouter/anthropic/claude-sonnet-4.5", "openrouter/anthropic/claude-sonnet-5.5"],
  ["deepseek/deepseek-chat", "deepseek/deepseek-flash"],
  ["openai/gpt-5.6-lunar", undefined],
  ["anthropic/claude-sonnet-4-6", undefined],
  ["vllm/gpt-4-mine", undefined],
])("%s is succeeded by %s", (name, successor) => {
  expect(successorOf(name)).toBe(successor);
});

test.each([
  "https://mine.example.test",
  "https://mine.example.test/",
  "https://mine.example.test/openai/v1/",
  "https://mine.example.test/openai/deployments/a/chat/completions",
])("Azure's endpoint may be given as %s", (url) => {
  const { addresses } = accessOf({ name: "azure/a" }, "azure", {
    AZURE_OPENAI_API_KEY: "a",
    AZURE_OPENAI_ENDPOINT: url,
  });
  expect(addresses[0].baseURL).toBe("https://mine.example.test/openai/v1");
});

test("Mistral on vLLM is sent no template switch: at once by its id, and after one refusal under another name", async () => {
  const id = "mistralai/Mistral-Small-3.2-24B-Instruct-2506";
  expect(await (await rig(`vllm/${id}`)).ask()).toMatchObject({ stop: "end" });
  const { ask } = await rig("vllm/served", { deployments: { served: id } });
  expect([await ask(), await ask()]).toMatchObject([{ kind: "passing" }, { stop: "end" }]);
});

test("where no host takes every setting, the schema moves into the prompt", async () => {
  const message = "No endpoints found that can handle the requested parameters.";
  const raw = { status: 404, body: { error: { code: 404, message } } };
  const reply = ({ body }) => (body.provider.require_parameters ? { raw } : undefined);
  const { ask, simulator } = await rig("openrouter/a/b", { reply });
  expect([await ask({ schema }), await ask({ schema })]).toMatchObject([{ kind: "passing" }, { stop: "end" }]);
  expect(simulator.requests[1].prompt).toContain(JSON.stringify(schema));
});

test("a body is merged into Agar's own, and null takes a field out", async () => {
  const body = { chat_template_kwargs: { thinking: null, style: "plain" }, temperature: null, top_k: 20 };
  const { ask, simulator } = await rig({ name: "vllm/qwen", body });
  await ask({ temperature: 0.5 });
  const { messages: _, ...sent } = simulator.requests[0].body;
  const kwargs = { enable_thinking: false, style: "plain" };
  expect(sent).toEqual({ model: "qwen", max_tokens: 500, top_k: 20, chat_template_kwargs: kwargs });
});

test.each([
  { headers: { "Helicone-Auth": "hunter2" } },
  { headers: { "x-gate": "hunter2hunter2hunter2hunter2" } },
  { headers: { authorization: `Bearer \${A} sk-hunter2hunter2hunter2` } },
  { body: { plugin: { api_key: "hunter2" } } },
  { body: { max_tokens: 1e6 } },
  { body: { n: 4 } },
])("%j is refused without being echoed", (extras) => {
  const { error } = modelConfigSchema.safeParse({ name: "openai/a", ...extras });
  expect(error.message).not.toContain("hunter2");
});

test("ordinary headers and fields are not taken for secrets", () => {
  const headers = {
    "anthropic-beta": "context-1m-2025-08-07",
    "X-Title": "A study",
    "HTTP-Referer": "https://a.test/b",
  };
  const body = { thinking: { budget_tokens: 1024 }, prompt_cache_key: "study-one", eos_token: "</s>" };
  expect(modelConfigSchema.parse({ name: "openai/a", headers, body })).toMatchObject({ headers, body });
});

async function readAs(choice, usage = { prompt_tokens: 5, completion_tokens: 9 }) {
  const body = { choices: [{ finish_reason: "stop", ...choice }], usage };
  return (await rig("vllm/qwen", { reply: () => ({ raw: { status: 200, body } }) })).ask();
}

const answer = { type: "text", text: "Yes." };

test.each([
  { content: "Yes.", reasoning_text: "Hmm." },
  { content: "\n\nYes.", reasoning: "Hmm.", reasoning_content: "Hmm." },
  { content: "Yes.", reasoning: "", thinking: "Hmm." },
  { content: "Yes.", reasoning: { content: "Hmm." } },
  {
    content: "Yes.",
    reasoning_details: [
      { type: "reasoning.encrypted", data: "AA" },
      { type: "reasoning.text", text: "Hmm." },
    ],
  },
  { content: "Yes.", thinking_blocks: [{ type: "thinking", thinking: "Hmm." }] },
  { content: [{ type: "thinking", thinking: [{ type: "text", text: "Hmm." }] }, answer] },
  { content: [{ type: "reasoning", summary: [{ type: "summary_text", text: "Hmm." }] }, answer] },
  { content: "<thought>Hmm.</thought>Yes.", extra_content: { google: { thought: true } } },
  { content: [{ text: "Hmm.", thought: true }, answer] },
])("reasoning in %j is kept apart from the answer", async (message) => {
  expect(await readAs({ message })).toMatchObject({ text: "Yes.", reasoning: "Hmm.", stop: "end" });
});

test.each([
  ["stop", "Half", 500, 0, "length"],
  ["tool_calls", "Half", 500, 0, "length"],
  [null, "Half", 501, 0, "length"],
  ["stop", "", 500, 500, "length"],
  ["model_length", "Half", 9, 0, "length"],
  ["stop", "Whole.", 499, 0, "end"],
  ["eos", "Whole.", 900, 800, "end"],
])("finish %s of %j after %i tokens, %i of them thought, is %s", async (finish_reason, content, all, thought, stop) => {
  const usage = { prompt_tokens: 5, completion_tokens: all, completion_tokens_details: { reasoning_tokens: thought } };
  expect(await readAs({ finish_reason, message: { content } }, usage)).toMatchObject({ stop });
});

test.each([
  [{ finish_reason: "content_filter: PROHIBITED_CONTENT" }, { stop: "refusal" }],
  [
    {
      finish_reason: "content_filter",
      content_filter_results: { hate: { filtered: false }, violence: { filtered: true } },
    },
    { stop: "refusal", refusalCategory: "violence" },
  ],
  [{ finish_reason: "insufficient_system_resource", message: { content: "Half" } }, { kind: "passing" }],
  [{ message: { content: "Then call", tool_calls: [{ function: { name: "a" } }] } }, { kind: "passing" }],
])("%j is no answer", async (choice, outcome) => {
  expect(await readAs(choice)).toMatchObject(outcome);
});

test("thinking that only the total counts is charged as output", async () => {
  const { usage } = await readAs(
    { message: { content: "Yes." } },
    { prompt_tokens: 32, completion_tokens: 3, total_tokens: 150 },
  );
  expect(usage).toMatchObject({ outputTokens: 118, reasoningTokens: 115 });
});

test.each([
  [400, { code: "bio_policy", message: "Declined." }, { stop: "refusal", refusalCategory: "bio" }],
  [403, { code: 403, message: "Request blocked: a guardrail" }, { stop: "refusal" }],
  [400, { message: "Lower max_tokens", metadata: { error_type: "max_tokens_exceeded" } }, { stop: "length" }],
])("HTTP %i with %j is a reply that makes no row", async (status, error, outcome) => {
  const { ask } = await rig("openrouter/a/b", { reply: () => ({ raw: { status, body: { error } } }) });
  expect(await ask()).toMatchObject(outcome);
});

test.each([false, true])("a model that must think has room for it, with reasoning %s", async (reasoning) => {
  const { ask } = await rig("gemini/strong");
  const { sent } = await ask({ reasoning, temperature: 0.5 });
  expect([sent.max_tokens, sent.temperature]).toEqual([2048, undefined]);
});

test("a batch's download that is sent on to another host goes there without the key", async () => {
  async function listen(handler) {
    const server = createServer(handler).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    return `http://127.0.0.1:${server.address().port}`;
  }
  const received = [];
  const storage = await listen(({ headers }, response) => {
    received.push(headers);
    response.setHeader("content-type", "application/json").end('{"processing_status":"in_progress"}');
  });
  const service = await listen((_, response) => response.writeHead(307, { location: storage }).end());
  const model = await openModel(
    { name: "anthropic/cheap", urls: [service] },
    { env: { ANTHROPIC_API_KEY: "hunter2" } },
  );
  onTestFinished(model.close);
  await model.batch.results("job");
  await expect(model.batch.submit("intent", [])).rejects.toMatchObject({ kind: "model" });
  expect(received).toHaveLength(1);
  expect(JSON.stringify(received)).not.toContain("hunter2");
});
