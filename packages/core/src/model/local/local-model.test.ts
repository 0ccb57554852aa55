import { afterAll, expect, test } from "vitest";
import type { ModelRequest } from "../model.js";
import { openLocalModel } from "./local-model.js";

const model = await openLocalModel("HuggingFaceTB/SmolLM2-135M-Instruct", { seed: 1 });
afterAll(() => model.close());

const ask = (
  content: string,
  settings: Partial<ModelRequest> = {},
  key = "key",
  signal = new AbortController().signal,
) =>
  model.generate(
    { messages: [{ role: "user", content }], maxTokens: 20, temperature: 0, ...settings },
    { key, signal },
  );

test("answers calls side by side, with usage and the reason for stopping", async () => {
  const [france, cut, japan, greeting] = await Promise.all([
    ask("What is the capital of France?"),
    ask("Tell me a long story.", { maxTokens: 3 }),
    ask("What is the capital of Japan?"),
    ask("Hi", { maxTokens: 80 }),
  ]);
  expect(france).toMatchObject({ text: expect.stringContaining("Paris"), usage: { inputTokens: 37 } });
  expect(greeting.stop).toBe("end");
  expect(greeting.text).not.toContain("<|");
  expect(cut).toMatchObject({ stop: "length", usage: { outputTokens: 3 } });
  expect(japan.text).toContain("Tokyo");
});

test("a call's key fixes its sample", async () => {
  const sample = async (key: string) => (await ask("Invent a name.", { temperature: 1.5, maxTokens: 6 }, key)).text;
  const first = await sample("a");
  expect(await sample("a")).toBe(first);
  expect(await sample("b")).not.toBe(first);
});

test("an aborted call leaves the others running", async () => {
  const controller = new AbortController();
  const long = ask("Tell me a long story.", { maxTokens: 4000 }, "key", controller.signal).catch((error) => error);
  const other = ask("What is the capital of France?");
  await ask("Hello", { maxTokens: 1 });
  controller.abort();
  expect(await long).toBe(controller.signal.reason);
  expect((await other).text).toContain("Paris");
});

test("a prompt beyond the context is that request's fault", async () => {
  await expect(ask("word ".repeat(9000))).rejects.toMatchObject({ kind: "request" });
});

test("scores a given reply as Python's transformers does in float32", async () => {
  const messages = [
    { role: "user", content: "What colour is a ripe banana?" },
    { role: "assistant", content: "It is yellow." },
  ];
  const { logprobs } = await ask("", { messages, score: true });
  expect(logprobs.map(([token]) => token)).toEqual(["It", " is", " yellow", "."]);
  for (const [index, exact] of [-6.47, -2.407, -6.573, -0.762].entries())
    expect(logprobs[index][1]).toBeCloseTo(exact, 0);
});

test("tools that the template would drop fail the request", async () => {
  await expect(ask("Hi", { tools: [{ type: "function", function: { name: "wave" } }] })).rejects.toMatchObject({
    kind: "request",
  });
});
