import { hash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../../../../test/support/runs.js";
import { startHub } from "../../../simulator/src/hub.js";
import { inJob } from "../base/job.js";
import { readPrompts } from "../standalone.js";
import { modelFiles, textOf } from "./model-files.js";
import { hubCache, hubToken, isOffline } from "./settings.js";

const COMMIT = "a".repeat(40);

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** As on the Hub, a renamed model redirects within the host, and a large file to storage with an ETag of its own. */
async function modelHub() {
  const state = { commit: COMMIT, files: { "config.json": "{}", "onnx/big.bin": "weights" }, cut: false, down: false };
  const seen = [];
  const note = (host, { method, url, headers }) => seen.push({ host, method, url, token: headers.authorization });
  const storage = await listen((request, response) => {
    note("storage", request);
    response.writeHead(200, { etag: `"${"f".repeat(64)}"` }).end(state.cut ? "wei" : state.files["onnx/big.bin"]);
  });
  const { url } = await listen((request, response) => {
    note("hub", request);
    if (state.down) return response.writeHead(503).end();
    if (request.url.includes("/old/"))
      return response.writeHead(307, { location: request.url.replace("old", "tiny") }).end();
    const name = request.url.split("/").slice(5).join("/");
    const text = state.files[name];
    response.setHeader("x-repo-commit", state.commit);
    if (text === undefined) return response.writeHead(404).end();
    const linked = {
      location: storage.url,
      "x-linked-etag": `"${hash("sha256", text)}"`,
      "x-linked-size": text.length,
    };
    if (name.endsWith(".bin")) return response.writeHead(302, linked).end();
    response.writeHead(200, { etag: `W/"${hash("sha1", text)}"`, "content-length": text.length }).end(text);
  });
  const env = { HF_ENDPOINT: url, HF_HOME: scratch() };
  const open = (more = {}, options = {}, id = "lab/tiny") =>
    inJob({ env: { ...env, ...more }, ...options }, () => modelFiles(id, { needs: ["config.json"], ...options }));
  return { state, seen, env, open, repo: join(env.HF_HOME, "hub", "models--lab--tiny") };
}

test.each([
  [{}, "/h/.cache/huggingface/hub"],
  [{ XDG_CACHE_HOME: "/x" }, "/x/huggingface/hub"],
  [{ XDG_CACHE_HOME: "/x", AGAR_CACHE: "/a" }, "/a/hub"],
  [{ AGAR_CACHE: "/a", HF_HOME: "~/hf" }, "/h/hf/hub"],
  [{ HF_HOME: "/f", HUGGINGFACE_HUB_CACHE: "/old" }, "/old"],
  [{ HUGGINGFACE_HUB_CACHE: "/old", HF_HUB_CACHE: "$WORK/c", WORK: "/w" }, "/w/c"],
])("the cache under %o is %s", (env, folder) => {
  expect(hubCache({ HOME: "/h", ...env })).toBe(folder);
});

test("the token is the variable's, or else the saved one", () => {
  const HOME = scratch();
  expect(hubToken({ HOME })).toBeUndefined();
  write(join(HOME, ".cache/huggingface/token"), "hf_saved\r\n");
  write(join(HOME, "other"), "\uFEFFhf_other");
  expect(hubToken({ HOME, HF_TOKEN: " ", AGAR_CACHE: "/a" })).toBe("hf_saved");
  expect(hubToken({ HOME, HF_TOKEN_PATH: "~/other" })).toBe("hf_other");
  expect(hubToken({ HOME, HF_TOKEN: "hf_set" })).toBe("hf_set");
  expect(() => hubToken({ HOME, HF_TOKEN: "hf_a\nb" })).toThrow(expect.objectContaining({ code: "invalid-key" }));
  expect(["1", "True", "on", "0", "false"].map((HF_HUB_OFFLINE) => isOffline({ HF_HUB_OFFLINE }))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

describe("a model", () => {
  test("is cached in huggingface_hub's layout, and then needs no request", async () => {
    const { open, repo, seen } = await modelHub();
    await (await open()).fetch(["onnx/big.bin", "absent.json"]);
    expect(readFileSync(join(repo, "refs/main"), "utf8")).toBe(COMMIT);
    expect(readlinkSync(join(repo, "snapshots", COMMIT, "onnx/big.bin"))).toBe(
      `../../../blobs/${hash("sha256", "weights")}`,
    );
    expect(readlinkSync(join(repo, "snapshots", COMMIT, "config.json"))).toBe(`../../blobs/${hash("sha1", "{}")}`);
    expect(existsSync(join(repo, ".no_exist", COMMIT, "absent.json"))).toBe(true);
    seen.length = 0;
    const again = await open();
    expect([await textOf(again, "onnx/big.bin"), await again.has("absent.json"), seen]).toEqual(["weights", false, []]);
  });

  test("follows its branch when asked, and downloads only what changed", async () => {
    const { open, state, seen } = await modelHub();
    await (await open()).fetch(["onnx/big.bin"]);
    Object.assign(state, { commit: "b".repeat(40), files: { ...state.files, "config.json": "[]" } });
    expect(await textOf(await open(), "config.json")).toBe("{}");
    seen.length = 0;
    const files = await open({}, { latest: true });
    expect([await textOf(files, "config.json"), await textOf(files, "onnx/big.bin")]).toEqual(["[]", "weights"]);
    expect(seen.filter(({ method }) => method === "GET")).toHaveLength(1);
  });

  test("comes from the cache when offline, and with a warning when the Hub is down", async () => {
    const { open, state, seen } = await modelHub();
    const offline = { HF_HUB_OFFLINE: "1" };
    await expect(open(offline)).rejects.toMatchObject({ code: "model-download" });
    expect(seen).toEqual([]);
    await open();
    seen.length = 0;
    expect(await textOf(await open(offline, { latest: true }), "config.json")).toBe("{}");
    await expect(open(offline, { needs: ["config.json", "onnx/big.bin"] })).rejects.toThrow("HF_HUB_OFFLINE");
    expect(seen).toEqual([]);
    state.down = true;
    for (const latest of [true, false]) {
      const onNotice = vi.fn();
      const files = await open({}, { latest, onNotice });
      expect(await inJob({ onNotice }, () => files.has("other.json"))).toBe(false);
      expect(onNotice).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ type: "warning" }));
    }
  });

  test("leaves nothing of a download that is cut short", async () => {
    const { open, state, repo } = await modelHub();
    state.cut = true;
    await expect((await open()).fetch(["onnx/big.bin"])).rejects.toMatchObject({ code: "model-download" });
    expect(readdirSync(join(repo, "blobs"))).toEqual([hash("sha1", "{}")]);
  });

  test("gets the token at the Hub alone, and only from the given environment", async () => {
    const { open, seen, env } = await modelHub();
    vi.stubEnv("HF_TOKEN", "hf_process");
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    onTestFinished(() => vi.unstubAllEnvs());
    write(join(env.HF_HOME, "token"), "hf_saved");
    await (await open({}, {}, "lab/old")).fetch(["onnx/big.bin"]);
    const sent = () => [...new Set(seen.splice(0).map(({ host, token }) => `${host} ${token}`))];
    expect(sent()).toEqual(["hub Bearer hf_saved", "storage undefined"]);
    await open({ HF_HUB_DISABLE_IMPLICIT_TOKEN: "1" });
    expect(sent()).toEqual(["hub undefined"]);
  });

  test("comes through the proxy", async () => {
    const { open, env } = await modelHub();
    const proxy = await listen();
    const tunnels = new Set();
    proxy.server.on("connect", ({ url }, socket) => {
      tunnels.add(url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      pipeline(socket, connect(Number(new URL(env.HF_ENDPOINT).port), "127.0.0.1"), socket, () => {});
    });
    const files = await open({ HF_ENDPOINT: "http://hub.invalid", HTTP_PROXY: proxy.url });
    expect([await textOf(files, "config.json"), [...tunnels]]).toEqual(["{}", ["hub.invalid:80"]]);
  });
});

describe("a dataset", () => {
  const shards = { "train-00000-of-00002.txt": "one", "train-00001-of-00002.txt": "two", "test.txt": "three" };

  async function datasetHub(main) {
    const hub = await startHub({ "lab/set": { revisions: { main } } });
    onTestFinished(hub.close);
    const HF_HUB_CACHE = scratch();
    const read = async (path, more = {}) => {
      const env = { HF_ENDPOINT: hub.url, HF_HOME: HF_HUB_CACHE, HF_HUB_CACHE, ...more };
      return (await readPrompts(`hf://datasets/lab/set/${path}`, { env })).map(({ text }) => text);
    };
    return { hub, read, repo: join(HF_HUB_CACHE, "datasets--lab--set") };
  }

  test("is read offline whole or not at all, with or without a list of its files", async () => {
    const { hub, read, repo } = await datasetHub(shards);
    await read("train");
    hub.requests.length = 0;
    const offline = (path) => read(path, { HF_HUB_OFFLINE: "yes" });
    await expect(offline("test.txt")).rejects.toMatchObject({ code: "hub-unavailable" });
    expect(await offline("train")).toEqual(["one", "two"]);
    rmSync(join(repo, "trees"), { recursive: true });
    expect(await offline("train")).toEqual(["one", "two"]);
    rmSync(join(repo, "snapshots", readFileSync(join(repo, "refs/main"), "utf8"), "train-00001-of-00002.txt"));
    await expect(offline("train")).rejects.toMatchObject({ code: "hub-unavailable" });
    expect(hub.requests).toEqual([]);
  });

  test("cannot name a file outside the cache", async () => {
    const { read, repo } = await datasetHub({ "a/../../../../x.txt": "out" });
    await expect(read("a/../../../../x.txt")).rejects.toThrow("not a name within");
    expect(existsSync(join(repo, "..", "x.txt"))).toBe(false);
  });
});
