import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { openModel } from "../standalone.js";
import { modelConfigSchema } from "./model-config.js";

const CHAT = "/v1/chat/completions";

function recording(service, name) {
  const file = new URL(`../../../../fixtures/servers/${service}.jsonl`, import.meta.url);
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).find((one) => one.case === name);
}

/** Asks the first case's prompt through the real client. Each case answers its own path, with its recorded bytes. */
async function replay(service, cases, request = {}) {
  const recordings = [cases].flat().map((name) => recording(service, name));
  const received = {};
  const server = createServer(async (incoming, response) => {
    received[incoming.url] = incoming.method === "POST" ? await json(incoming) : null;
    const { status, body } = recordings.find(({ path }) => path === incoming.url) ?? { status: 404, body: "Not found" };
    response.writeHead(status).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { model: id, messages, max_tokens: maxTokens } = recordings[0].request;
  const urls = [`http://127.0.0.1:${(server.address() as AddressInfo).port}`];
  const model = await openModel(modelConfigSchema.parse({ name: `${service}/${id}`, urls }), { env: {} });
  onTestFinished(async () => {
    await model.close();
    server.close();
  });
  const options = { key: "key", signal: new AbortController().signal };
  const outcome = await model.generate({ messages, maxTokens, ...request }, options).catch((error) => error);
  return { outcome, received };
}

describe.each(["ollama", "transformers"])("replies recorded from %s", (service) => {
  test("a cut-off answer is not a finished one", async () => {
    const { outcome } = await replay(service, "cut-off");
    expect(outcome).toMatchObject({ stop: "length", usage: { outputTokens: 8 } });
  });

  test("thinking that was cut off is no answer", async () => {
    const { outcome } = await replay(service, "cut-off-thinking", { reasoning: true });
    expect(outcome).toMatchObject({ stop: "length", text: "", reasoning: expect.stringMatching(/^Okay, .*391/) });
  });

  test("an unknown model stops the run, in the server's words", async () => {
    const { outcome } = await replay(service, "unknown-model");
    expect(outcome).toMatchObject({ kind: "model", details: { cause: "unknown-model" } });
    expect(outcome.message).toContain("'no-such-model'");
  });

  test("a refused setting stops the run, and is named", async () => {
    const { outcome } = await replay(service, "refused-setting");
    expect(outcome).toMatchObject({ kind: "model", message: expect.stringMatching(/'minimal'|'top_k'/) });
  });
});

describe("Ollama", () => {
  test("an answer, with thinking turned off and the only cap that it reads", async () => {
    const { outcome, received } = await replay("ollama", "answer");
    expect(outcome).toMatchObject({ stop: "end", reasoning: undefined, usage: { inputTokens: 50, outputTokens: 42 } });
    expect(outcome.text).toMatch(/^A lighthouse traditionally .* maritime navigation\.$/);
    expect(received[CHAT]).toMatchObject({ max_tokens: 60, reasoning_effort: "none" });
  });

  test("thinking comes in its own field", async () => {
    const { outcome } = await replay("ollama", "thinking", { reasoning: true });
    expect(outcome).toMatchObject({ stop: "end", text: "6 times 7 equals 42." });
    expect(outcome.reasoning).toMatch(/^Okay, let's see\..*definitely be 42\.$/s);
  });

  test("a reply that the server turned into a tool call is not taken for an answer", async () => {
    const { outcome } = await replay("ollama", "tool-call");
    expect(outcome).toMatchObject({ kind: "passing", details: { usage: { outputTokens: 23 } } });
    expect(outcome.message).toContain("tool call");
  });

  test.each([
    ["a prompt cut at its start", ["long-prompt", "loaded"]],
    ["a reply that pushed the prompt out", ["long-reply", "loaded"]],
    ["a dropped turn", ["dropped-turn", "loaded", "dropped-turn-trial"]],
  ])("%s is refused, though the server calls it finished", async (_, cases) => {
    expect(JSON.parse(recording("ollama", cases[0]).body).choices[0].finish_reason).toBe("stop");
    const { outcome } = await replay("ollama", cases);
    expect(outcome).toMatchObject({ kind: "request", details: { cause: "too-long" } });
    expect(outcome.message).toMatch(/256 tokens.*OLLAMA_CONTEXT_LENGTH/);
  });

  test("a long conversation that fits is kept", async () => {
    const { outcome, received } = await replay("ollama", ["kept-turn", "loaded", "kept-turn-trial"]);
    expect(outcome.stop).toBe("end");
    expect(received["/api/chat"]).toEqual(recording("ollama", "kept-turn-trial").request);
  });
});

describe("transformers serve", () => {
  test("is told to sample, and given a schema in words, once", async () => {
    const schema = { type: "object", properties: { pass: { type: "boolean" } } };
    const stated = [{ role: "user", content: `Follow ${JSON.stringify(schema)}` }];
    for (const request of [{ schema }, { schema, messages: stated }]) {
      const { received } = await replay("transformers", "answer", request);
      const { messages, ...settings } = received[CHAT];
      expect(messages[0].content.split(JSON.stringify(schema))).toHaveLength(2);
      expect(settings).toEqual({
        model: "HuggingFaceTB/SmolLM3-3B",
        max_tokens: 60,
        chat_template_kwargs: { enable_thinking: false, thinking: false },
        generation_config: '{"do_sample":true}',
      });
    }
  });

  test("thinking comes inline, and is taken out of the answer", async () => {
    const { outcome } = await replay("transformers", "thinking", { reasoning: true });
    expect(outcome).toMatchObject({ stop: "end", text: "Hello!  How can I assist you today?" });
    expect(outcome.reasoning).toMatch(/^Okay, the user just said .* put that together\.$/);
  });

  test("a tool call comes inline, and its text is unchanged", async () => {
    const { outcome } = await replay("transformers", "tool-call");
    expect(outcome.text).toBe('<tool_call>\n{"name": "high_tide", "arguments": {"port": "Port Orrin"}}\n</tool_call>');
  });

  test("a prompt beyond the context is that request's own fault", async () => {
    const { outcome } = await replay("transformers", "long-prompt");
    expect(outcome).toMatchObject({ kind: "request", details: { cause: "too-long" } });
  });
});
