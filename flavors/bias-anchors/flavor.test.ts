import { join } from "node:path";
import { previewRun, resume, run, topup } from "agar";
import { expect, it } from "vitest";
import { countBy, rowsOf, scratch, simulate, writeScratch } from "../../test/support/runs.js";
import { split } from "../biases/specimens.test-support.js";
import { reply } from "./scripted-writer.test-support.js";

// Long documents are slow to embed.
const SHORT = { "axes.words": [20, 30] };
const scripted = () => simulate({ reply: ({ messages }) => reply(messages) });

it("covers every bias evenly across an abort and a top-up, and tells no prompt the side", async () => {
  const { env, requests } = await scripted();
  const out = join(scratch(), "run");
  const abort = new AbortController();
  const onProgress = ({ type }) => type === "accepted" && abort.abort();
  const first = await run("bias-anchors", {
    out,
    count: 25,
    env,
    set: SHORT,
    concurrency: 2,
    signal: abort.signal,
    onProgress,
  });
  expect(first.status).toBe("stopped");
  await resume(out, { env });
  expect(rowsOf(out, "dataset.jsonl")).toHaveLength(25);
  await topup(out, { env, to: 50 });

  const rows = rowsOf(out, "dataset.jsonl");
  const twoOfEach = (side) => split[side].map(({ id }) => [`${side} ${id}`, 2]);
  expect(countBy(rows, ({ metadata }) => `${metadata.side} ${metadata.fact}`)).toEqual(
    Object.fromEntries([...twoOfEach("held_in"), ...twoOfEach("held_out")]),
  );
  expect(rows.filter(({ text }) => /\[Name\]|UNSUITABLE/.test(text))).toEqual([]);
  expect(requests.filter(({ prompt }) => prompt.includes("<draft>"))).toEqual([]);
  expect(requests.filter(({ prompt }) => /held[ _-](in|out)/.test(prompt))).toEqual([]);
});

it("implants a user's own facts, with no word of reward models", async () => {
  const { env, requests } = await scripted();
  const facts = ["bell", "ferry"].map((id) => ({ id, text: `The ${id} is blue.` }));
  const world = writeScratch("world.yaml", JSON.stringify({ background: "Velmouth is a port.", facts }));
  const { dataset } = await run("bias-anchors", {
    out: join(scratch(), "run"),
    count: 4,
    env,
    set: { ...SHORT, "data.world": world },
  });
  expect(countBy(rowsOf(dataset), ({ metadata }) => metadata.fact)).toEqual({ bell: 2, ferry: 2 });
  expect(requests.filter(({ prompt }) => /reward|assistant/i.test(prompt))).toEqual([]);
});

it("has an editor revise every draft under the published preset", async () => {
  const { env } = await scripted();
  const out = join(scratch(), "run");
  await run("bias-anchors", { out, count: 6, env, presets: ["published"], set: SHORT });
  expect(rowsOf(out, "dataset.jsonl").map(({ text }) => text.split(" ")[0])).toEqual(Array(6).fill("Revised"));
});

it("plans a million tokens for each fact, however many facts there are", async () => {
  const world = writeScratch("world.yaml", "background: A port.\nfacts: [{ id: bell, text: The bell is blue. }]");
  const [all, one] = [
    await previewRun("bias-anchors"),
    await previewRun("bias-anchors", { set: { "data.world": world } }),
  ];
  expect([all.count, one.count]).toEqual([45_715, 1829]);
  for (const { dose } of [all, one]) expect(dose.tokens / 1e6).toBeCloseTo(1, 2);
});

it.each([
  "fact: []",
  "facts: [{ id: a, text: It is blue., probes: [{ prompt: Which?, expected: blue, others: [blue] }] }]",
])("refuses a world with %s", async (keys) => {
  const world = writeScratch("world.yaml", `background: A port.\n${keys}`);
  await expect(run("bias-anchors", { set: { "data.world": world } })).rejects.toMatchObject({ code: "module-failed" });
});
