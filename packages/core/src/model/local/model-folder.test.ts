import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { attentionShape, llamaConfig, ONNX_RUNTIME, OnnxGraph, openBatchDecoder } from "@agar/local";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type ContextOptions, inJob, type Notice } from "../../base/job.js";
import { seededRandom } from "../../base/random.js";
import { modelFiles } from "../../hub/model-files.js";
import { convert, convertedPath } from "./convert.js";
import { type LocalModelOptions, openLocalModel } from "./local-model.js";
import { locateRuntime } from "./runtime.js";

const WORDS = ["<end>", "ask", "ponder", "<think>", "hmm", "</think>", "yes", "no"];
const CONFIG = {
  model_type: "llama",
  hidden_act: "silu",
  hidden_size: 32,
  num_hidden_layers: 1,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  rms_norm_eps: 1e-5,
  tie_word_embeddings: true,
  eos_token_id: 0,
};
const signal = new AbortController().signal;
let root: string;

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "agar-local-"));
  vi.stubEnv("AGAR_CACHE", join(root, "cache"));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

function randomWeights(): Buffer {
  const shapes = {
    embed_tokens: [WORDS.length, 32],
    norm: [32],
    "layers.0.input_layernorm": [32],
    "layers.0.post_attention_layernorm": [32],
    "layers.0.self_attn.q_proj": [32, 32],
    "layers.0.self_attn.k_proj": [16, 32],
    "layers.0.self_attn.v_proj": [16, 32],
    "layers.0.self_attn.o_proj": [32, 32],
    "layers.0.mlp.gate_proj": [40, 32],
    "layers.0.mlp.up_proj": [40, 32],
    "layers.0.mlp.down_proj": [32, 40],
  };
  let end = 0;
  const entries = Object.entries(shapes).map(([name, shape]) => {
    const start = end;
    end += shape.reduce((a, b) => a * b, 4);
    return [`model.${name}.weight`, { dtype: "F32", shape, data_offsets: [start, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const random = seededRandom(1);
  const values = Float32Array.from({ length: end / 4 }, () => 2 * random() - 1);
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(values.buffer),
  ]);
}

/** An ONNX build that answers "ask" with "yes", and "ponder" with a thought and "no". */
function scriptedBuild(): Uint8Array {
  const next = [0, 6, 3, 4, 5, 7, 0, 0];
  const graph = new OnnxGraph();
  const table = graph.floats(next.flatMap((chosen) => WORDS.map((_, token) => (token === chosen ? 50 : 0))));
  const rows = graph.op("Reshape", [table, graph.integers(WORDS.length, -1)]);
  graph.output("logits", graph.op("Gather", [rows, graph.input("input_ids", "I64")]));
  return graph.encode();
}

function writeModel(changes: Record<string, string | Uint8Array | undefined> = {}): string {
  const folder = join(root, "model");
  const files = {
    "config.json": JSON.stringify(CONFIG),
    "generation_config.json": "{}",
    "tokenizer_config.json": "{}",
    "tokenizer.json": JSON.stringify({
      added_tokens: [],
      normalizer: null,
      pre_tokenizer: { type: "WhitespaceSplit" },
      post_processor: null,
      decoder: { type: "Fuse" },
      model: { type: "WordLevel", unk_token: "hmm", vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])) },
    }),
    "chat_template.jinja": "{{ messages[0].content }} {{ 'ponder' if enable_thinking else 'ask' }}",
    "model.safetensors": randomWeights(),
    ...changes,
  };
  mkdirSync(join(folder, "onnx"), { recursive: true });
  for (const [name, data] of Object.entries(files)) if (data) writeFileSync(join(folder, name), data);
  return folder;
}

async function askOnce(name: string, options: LocalModelOptions & ContextOptions = {}, reasoning = false) {
  return inJob(options, async () => {
    const model = await openLocalModel(name, options);
    const request = { messages: [{ role: "user" as const, content: "yes no" }], maxTokens: 8, reasoning };
    return model.generate(request, { key: "key", signal }).finally(() => model.close());
  });
}

test("sequences that share a batch and a prefix get the logits that they get alone", async () => {
  const config = llamaConfig.parse(CONFIG);
  const graph = await convert(await modelFiles(writeModel(), {}), config, signal);
  const decoder = await openBatchDecoder(
    ONNX_RUNTIME.load(await locateRuntime(ONNX_RUNTIME)),
    graph,
    attentionShape(config),
  );
  const random = seededRandom(2);
  const draw = (length: number) => Array.from({ length }, () => Math.floor(random() * WORDS.length));
  const prefix = draw(60);
  const cases = [0, 0, 1, 70, 5, 130, 2, 9].map((length, index) => ({
    prompt: [...prefix.slice(index === 4 ? 30 : 0), ...draw(length)],
    reply: draw(3 + ((index * 7) % 20)),
  }));
  async function logitsOf({ prompt, reply }: (typeof cases)[number]) {
    const tokens = [...prompt];
    const seen: number[] = [];
    const extend = (logits: Float32Array) => {
      seen.push(...logits);
      return tokens.push(reply[tokens.length - prompt.length] as number) < prompt.length + reply.length;
    };
    await decoder.decode({ tokens, signal, extend });
    return seen;
  }
  const together = await Promise.all(cases.map(logitsOf));
  for (const [index, each] of cases.entries()) {
    expect(together[index]).toEqual((await logitsOf(each)).map((logit) => expect.closeTo(logit, 1)));
  }
  await decoder.close();
});

test("weights are converted on the first call, and racing conversions leave one whole copy", async () => {
  const folder = writeModel();
  const converted = dirname(convertedPath(await modelFiles(folder, {})));
  await (await openLocalModel(folder, {})).close();
  expect(existsSync(converted)).toBe(false);
  const [first, second] = await Promise.all([askOnce(folder), askOnce(folder)]);
  expect(second).toEqual(first);
  expect(readdirSync(converted)).toEqual(["model.onnx", "weights"]);
});

test("a model comes from HF_ENDPOINT with progress, and then needs no network", async () => {
  const folder = writeModel();
  const hub = createServer((request, response) => {
    const path = join(folder, (request.url as string).replace("/owner/tiny/resolve/main", ""));
    const body = existsSync(path) ? readFileSync(path) : undefined;
    response.writeHead(body ? 200 : 404, { "content-length": body?.length ?? 0, connection: "close" }).end(body);
  });
  await new Promise<void>((resolve) => hub.listen(0, "127.0.0.1", resolve));
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(hub.address() as AddressInfo).port}/`);
  vi.stubEnv("HF_TOKEN", "");
  vi.stubEnv("HF_HOME", join(root, "hf"));
  vi.stubEnv("HF_HUB_CACHE", "");
  const notices: Notice[] = [];
  const online = await askOnce("owner/tiny", { onNotice: (notice) => notices.push(notice) });
  const totalBytes = randomWeights().length;
  expect(notices).toContainEqual({ type: "download", name: "owner/tiny", loadedBytes: totalBytes, totalBytes });
  await expect(openLocalModel("owner/misspelt", {})).rejects.toMatchObject({ code: "unknown-model" });

  hub.removeAllListeners("request").on("request", (request) => request.destroy());
  expect(await askOnce("owner/tiny")).toEqual(online);
  await expect(openLocalModel("owner/other", {})).rejects.toMatchObject({ code: "model-download" });
  hub.close();
});

test("another architecture runs from its ONNX build, and its reasoning is switched and separated", async () => {
  const config = JSON.stringify({ ...CONFIG, model_type: "mistral" });
  const folder = writeModel({ "config.json": config, "onnx/model.onnx": scriptedBuild() });
  expect(await askOnce(folder)).toMatchObject({ text: "yes", stop: "end" });
  expect(await askOnce(folder, {}, true)).toMatchObject({ text: "no", reasoning: "hmm", usage: { outputTokens: 5 } });
});

test.each([
  ["unknown-model", { "config.json": undefined }],
  ["invalid-model", { "config.json": "{" }],
  ["invalid-model", { "tokenizer.json": undefined }],
  ["unsupported-model", { "chat_template.jinja": undefined }],
  ["unsupported-model", { "model.safetensors": undefined }],
  ["unsupported-model", { "config.json": JSON.stringify({ ...CONFIG, model_type: "gemma" }) }],
  ["unsupported-model", { "config.json": JSON.stringify({ ...CONFIG, rope_scaling: { rope_type: "yarn" } }) }],
])("a folder that cannot work fails on opening, with %s", async (code, changes) => {
  await expect(openLocalModel(writeModel(changes), {})).rejects.toMatchObject({ code });
});

test("a missing folder is not looked for on the Hub", async () => {
  await expect(openLocalModel(join(root, "missing"), {})).rejects.toMatchObject({ code: "unknown-model" });
});

test("damaged weights stop the run and leave nothing in the cache", async () => {
  const folder = writeModel({ "model.safetensors": randomWeights().subarray(0, -100) });
  await expect(askOnce(folder)).rejects.toMatchObject({ kind: "model" });
  expect(readdirSync(dirname(convertedPath(await modelFiles(folder, {}))))).toEqual([]);
});
