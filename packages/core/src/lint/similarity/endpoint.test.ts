import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { inJob } from "../../base/job.js";
import { CorpusCalls } from "../../check/corpus-calls.js";
import { openEvalIndex } from "./eval-index.js";

const KEY = "a-key-for-this-test";
afterEach(() => vi.unstubAllEnvs());

/** Texts about cats point one way, and all others another. The reply is out of order. */
const byTopic = (input) => ({
  data: input.map((text, index) => ({ index, embedding: /cat|猫/.test(text) ? [3, 0] : [0, 2] })).reverse(),
});

async function serve(answer, status = 200) {
  const folder = mkdtempSync(join(tmpdir(), "agar-endpoint-"));
  vi.stubEnv("AGAR_CACHE", folder);
  const embedded = [];
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    embedded.push(...input);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer(input)));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const env = { VLLM_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, VLLM_API_KEY: KEY };
  const spender = new CorpusCalls(folder, {});
  onTestFinished(() => spender.close());
  const open = (item) => {
    writeFileSync(join(folder, "set.jsonl"), JSON.stringify({ prompt: item }));
    return inJob({ env }, () => openEvalIndex([join(folder, "set.jsonl")], { embedder: "vllm/topics" }, { spender }));
  };
  return { embedded, open };
}

it("searches with an endpoint, and never embeds a text twice, but for three that identify the model", async () => {
  const { embedded, open } = await serve(byTopic);
  const texts = ["Feed the cat", "Wash the car", "猫に餌をやる"];
  const verdicts = async (item) => (await (await open(item)).nearest(texts)).map(({ overlaps }) => overlaps);
  expect(await verdicts("Why do cats purr?")).toEqual([true, false, true]);
  embedded.length = 0;
  expect(await verdicts("Why do cats purr?")).toEqual([true, false, true]);
  expect(embedded).toHaveLength(3);
  expect(await verdicts("Why do dogs bark?")).toEqual([false, true, false]);
  expect(embedded.slice(6)).toEqual(["Why do dogs bark?"]);
});

it("trusts no vector or verdict of another model that had the same name, and allows for rounding", async () => {
  let vectorOf = (text) => (/purr/.test(text) ? [1, 0, 0] : [0, 1, 0]);
  const first = vectorOf;
  const { embedded, open } = await serve((input) => ({ data: input.map((text) => ({ embedding: vectorOf(text) })) }));
  const overlaps = async (text) => (await (await open("Why do cats purr?")).nearest([text]))[0].overlaps;
  expect(await overlaps("Feed the cat")).toBe(false);
  vectorOf = (text) => (/cat/.test(text) ? [0, 1, 0] : [0, 0, 1]);
  expect([await overlaps("Feed the cat"), await overlaps("Brush the cat")]).toEqual([true, true]);
  vectorOf = (text) => first(text).map((value) => value + 0.001);
  embedded.length = 0;
  expect([await overlaps("Feed the cat"), embedded.length]).toEqual([false, 3]);
});

it.each([
  ["no vectors", {}, 200],
  ["zeros", { data: [{ index: 0, embedding: [0, 0] }] }, 200],
  ["an error that quotes the key", { error: { message: `Bad key ${KEY}` } }, 401],
])("fails on %s", async (_, body, status) => {
  const { open } = await serve(() => body, status);
  const error = await open("Why do cats purr?").catch((thrown) => thrown);
  expect(error.code).toBe("embedder-failed");
  expect(error.message).toMatch(/vector is empty|Bad key/);
  expect(error.message).not.toContain(KEY);
});
