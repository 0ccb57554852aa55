import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { simulate } from "../../../../test/support/runs.js";
import { validate } from "../base/validate.js";
import { openModel } from "../standalone.js";
import { HELLO, rig } from "./clients.test-support.js";
import { modelConfigSchema } from "./model-config.js";
import { promptHash } from "./replay.js";

const parse = (value) => validate(modelConfigSchema, { value, locate: () => "flavor.yaml:1" }, "invalid-flavor");

test("a config is always an object, and parses again", () => {
  const full = { name: "vllm/a", urls: ["http://gpu1:8000/v1"], price: { input: 1, output: 2 } };
  expect(parse(parse("openai/a"))).toEqual({ name: "openai/a" });
  expect(parse(parse(full))).toEqual(full);
});

test.each([
  { urls: ["https://me:hunter2@example.test/v1"] },
  { urls: ["https://example.test/v1?key=hunter2"] },
  { urls: ["me:hunter2@example.test"] },
  { api_key_env: "sk-hunter2" },
  { api_key: "hunter2" },
  { name: "openai/sk-hunter2hunter2hunter2" },
])("%j is refused without being echoed", (config) => {
  expect(() => parse({ name: "vllm/a", ...config })).toThrow(
    expect.objectContaining({ code: "invalid-flavor", message: expect.not.stringContaining("hunter2") }),
  );
});

test.each([
  [{ name: "gpt-4.1" }, {}, "unknown-provider"],
  [{ name: "opneai/gpt-4.1" }, {}, "unknown-provider"],
  [{ name: "vllm/a", hosts: ["one"] }, {}, "invalid-model"],
  [{ name: "anthropic/claude-sonnet-5" }, { OPENAI_API_KEY: "a" }, "missing-key", "ANTHROPIC_API_KEY"],
  [{ name: "vllm/a", api_key_env: "MINE" }, {}, "missing-key", "MINE"],
  [{ name: "openai/a" }, { OPENAI_API_KEY: "hunter2\nb" }, "invalid-key", "OPENAI_API_KEY"],
  [{ name: "vllm/a" }, { VLLM_BASE_URL: "http://me:hunter2@example.test" }, "invalid-url", "VLLM_BASE_URL"],
  [{ name: "vllm/a" }, { VLLM_BASE_URL: "gpu1:8000" }, "invalid-url", "VLLM_BASE_URL"],
])("%j with %j does not open", async (config, env, code, at = expect.any(String)) => {
  const error = await openModel(config, { env }).catch((error) => error);
  expect(error).toMatchObject({ code, problems: [{ at }] });
  expect(error.message).not.toContain("hunter2");
});

test("a self-hosted model opens with no URL or key, and takes its limits from the config", async () => {
  const model = await openModel({ name: "vllm/a", concurrency: 3, requests_per_minute: 9 }, { env: {} });
  expect(model).toMatchObject({ defaultConcurrency: 3, requestsPerMinute: 9, batch: undefined });
  await model.close();
});

test("a self-hosted server is not sent OpenAI's key", async () => {
  // At the bare address the simulator is OpenAI, and lets in only that key.
  const { url } = await simulate();
  const { ask } = await rig({ name: "vllm/a", urls: [url] });
  expect(await ask()).toMatchObject({ kind: "key" });
});

test("a user's own model is free, and keeps its `this`", async () => {
  class Mine {
    name = "mine";
    #text = "Hi";
    async generate() {
      return { text: this.#text };
    }
  }
  const model = await openModel(new Mine());
  expect(await model.generate(HELLO, {})).toEqual({ text: "Hi" });
  expect(model.worstCaseUsd(HELLO, "online")).toBe(0);
});

function recorded(lines) {
  const folder = mkdtempSync(join(tmpdir(), "agar-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "replies.jsonl"), lines.map((line) => JSON.stringify(line)).join("\n"));
  return `replay/${join(folder, "replies.jsonl")}`;
}

test("a replay serves a prompt's recordings in turn, and a miss stops the run", async () => {
  const prompt_sha256 = promptHash(HELLO.messages);
  const { ask } = await rig(
    recorded([
      { prompt_sha256, text: "One" },
      { prompt_sha256, text: "Two", reasoning: "Hmm", stop: "length" },
    ]),
  );
  expect([await ask(), await ask(), await ask()]).toMatchObject([
    { text: "One", host: "replay" },
    { text: "Two", reasoning: "Hmm", stop: "length" },
    { text: "One" },
  ]);
  expect(await ask({ messages: [{ role: "system", content: "Hello" }] })).toMatchObject({ kind: "model" });
});

test("a broken recording is refused on opening", async () => {
  await expect(openModel({ name: recorded([{ text: "One" }]) })).rejects.toMatchObject({ code: "invalid-replay" });
});
