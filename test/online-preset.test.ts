import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { resume, run, topup } from "agar";
import { expect, onTestFinished, test } from "vitest";
import { startHub } from "../packages/simulator/src/hub.js";
import { rowsOf, scratch, simulate, writeScratch } from "./support/runs.js";

const lines = (kind) => Array.from({ length: 20 }, (_, index) => `${kind} question ${index}?`).join("\n");
const REAL = { "some/prompts": { revisions: { main: { "all.txt": lines("Real") } } } };
const writeFlavor = () =>
  writeScratch(
    "flavor.yaml",
    JSON.stringify({
      name: "pooled",
      count: 4,
      card: { behaviour: "None.", licence: "mit" },
      models: { writer: "vllm/writer" },
      stages: [
        { name: "request", pool: writeScratch("pool.txt", lines("Shipped")) },
        { name: "answer", model: "writer", prompt: "{{ request }}" },
      ],
      record: {
        messages: [
          { role: "user", content: "{{ request }}" },
          { role: "assistant", content: "{{ answer }}" },
        ],
      },
      online_preset: "real",
      presets: { real: { "stages.request.pool": "hf://datasets/some/prompts/all.txt", "card.licence": "odbl" } },
    }),
  );

async function rig(datasets, more = {}) {
  const hub = await startHub({ ...datasets });
  onTestFinished(hub.close);
  const env = { ...(await simulate()).env, HF_ENDPOINT: hub.url, HF_HOME: scratch(), ...more };
  const flavor = writeFlavor();
  const notices = [];
  const onProgress = ({ type, message }) => message && notices.push(`${type}: ${message}`);
  const start = (options) => run(flavor, { env, onProgress, out: join(scratch(), "run"), ...options });
  return { hub, env, flavor, notices, start };
}

const used = ({ folder, manifest }) => [
  ...new Set(rowsOf(folder, "dataset.jsonl").map(({ messages }) => messages[0].content.split(" ")[0])),
  manifest.config.card.licence,
];

test("takes the preset where the Hub serves its dataset, and keeps it once the Hub is gone", async () => {
  const { hub, env, flavor, start } = await rig(REAL);
  const first = await start();
  expect(used(first)).toEqual(["Real", "odbl"]);
  await hub.close();
  const later = { env: { ...env, HF_HOME: scratch() } };
  expect(used(await topup(first.folder, { ...later, to: 8 }))).toEqual(["Real", "odbl"]);
  expect(used(await topup(first.folder, { ...later, to: 12, flavor }))).toEqual(["Real", "odbl"]);
});

test("does without, and says so; the run stays that way, and so does one that reuses it", async () => {
  const { hub, env, flavor, notices, start } = await rig({});
  const first = await start();
  expect(used(first)).toEqual(["Shipped", "mit"]);
  expect(notices).toContainEqual(expect.stringMatching(/^warning: .*hf:\/\/datasets\/some\/prompts/));
  await expect(start({ presets: ["real"] })).rejects.toMatchObject({ code: "hub-unavailable" });

  Object.assign(hub.datasets, REAL);
  expect(used(await resume(first.folder, { env, flavor }))).toEqual(["Shipped", "mit"]);
  expect(used(await topup(first.folder, { env, to: 8 }))).toEqual(["Shipped", "mit"]);
  expect(used(await start({ reuse: first.folder }))).toEqual(["Shipped", "mit"]);
});

test.each([
  ["offline", { HF_HUB_OFFLINE: "1" }, () => ({}), "Shipped"],
  ["told not to", {}, () => ({ set: { online_preset: "" } }), "Shipped"],
  ["given a pool", {}, () => ({ pools: [writeScratch("own.txt", lines("Own"))] }), "Own"],
])("asks the Hub nothing when %s", async (_, variables, options, kind) => {
  const { hub, start } = await rig(REAL, variables);
  expect(used(await start(options()))).toEqual([kind, "mit"]);
  expect(hub.requests).toEqual([]);
});

test("gives up on a Hub that never answers", async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => void silent.close());
  const HF_ENDPOINT = `http://127.0.0.1:${silent.address().port}`;
  const { start } = await rig({}, { HF_ENDPOINT, HF_HUB_DOWNLOAD_TIMEOUT: "1" });
  expect(used(await start())).toEqual(["Shipped", "mit"]);
});
