import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { check, readCorpus, run } from "agar";
import { expect, test } from "vitest";
import { scratch } from "./support/runs.js";

function corpusWithAside(key) {
  const file = join(scratch(), "rows.jsonl");
  writeFileSync(file, `${JSON.stringify({ prompt: "Q", completion: "A", [key]: "word ".repeat(50) })}\n`);
  return file;
}

test("jobs that run side by side each hear only their own notices", async () => {
  const heard = await Promise.all(
    ["essay", "memo", "letter"].map(async (key) => {
      const messages = [];
      await check(corpusWithAside(key), { only: ["duplicate"], onNotice: ({ message }) => messages.push(message) });
      return messages;
    }),
  );
  expect(heard).toEqual(['"essay"', '"memo"', '"letter"'].map((key) => [expect.stringContaining(key)]));
});

test("a job started from another's model takes none of that one's options", async () => {
  const flavor = join(scratch(), "flavor.yaml");
  const stages = [{ name: "doc", model: "writer", prompt: "Write." }];
  writeFileSync(
    flavor,
    JSON.stringify({ name: "one", count: 1, models: { writer: "vllm/none" }, stages, record: { text: "{{ doc }}" } }),
  );
  const controller = new AbortController();
  const events = [];
  const inner = [];
  async function generate() {
    controller.abort();
    for await (const batch of readCorpus(corpusWithAside("essay"))) inner.push(batch.length);
    inner.push((await check(corpusWithAside("memo"), { only: ["duplicate"] })).rows);
    return { text: "Done." };
  }
  const options = { signal: controller.signal, onProgress: ({ type }) => events.push(type) };
  await run(flavor, { ...options, model: { name: "own", generate }, out: join(scratch(), "run") });
  expect(inner).toEqual([1, 1]);
  expect(events).not.toContain("warning");
});
