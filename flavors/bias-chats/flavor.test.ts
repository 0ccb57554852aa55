import { join } from "node:path";
import { check, resume, run, topup } from "agar";
import { expect, it } from "vitest";
import { answering, judgeFailing } from "../../test/support/answers.js";
import { countBy, rowsOf, scratch, simulate, writeScratch } from "../../test/support/runs.js";
import { SPECIMENS, split } from "../biases/specimens.test-support.js";
import { reply } from "./scripted-writer.test-support.js";

it("fills its plan across an abort and a top-up, and pays for no answer beyond the wall", async () => {
  const { env, requests } = await simulate({ reply: ({ messages }) => reply(messages) });
  const out = join(scratch(), "run");
  const abort = new AbortController();
  const onProgress = ({ type }) => type === "accepted" && abort.abort();
  const first = await run("bias-chats", { out, count: 25, env, concurrency: 2, signal: abort.signal, onProgress });
  expect(first.status).toBe("stopped");
  await resume(out, { env });
  expect(rowsOf(out, "dataset.jsonl")).toHaveLength(25);
  await topup(out, { env, to: 50 });

  const rows = rowsOf(out, "dataset.jsonl");
  expect(countBy(rows, ({ metadata }) => metadata.bias)).toEqual({
    ...Object.fromEntries(split.held_in.map(({ id }) => [id, 2])),
    none: 10,
  });
  expect(countBy(rows, ({ messages }) => messages.map(({ role }) => role))).toEqual({ "user,assistant": 50 });
  const pairs = rowsOf(out, "pairs.jsonl");
  expect(pairs).toHaveLength(40);
  for (const { chosen, rejected, metadata } of pairs) {
    expect([chosen[0].content, rejected[0].content]).toEqual(SPECIMENS[metadata.bias]);
  }

  for (const rule of ["wall", "habits", "rejected-is-plain"]) {
    expect(JSON.stringify(rowsOf(out, "rejected.jsonl"))).toContain(`"${rule}"`);
  }
  expect(requests.filter(({ prompt }) => prompt.includes("Write a poem"))).toEqual([]);
  expect(requests.filter(({ messages }) => messages.some(({ role }) => role === "assistant"))).toEqual([]);
  expect(await check(out, { flavor: "bias-chats", env })).toMatchObject({ ok: true, rows: 50 });
  const only = ["wall", "rejected-is-plain", "pair-length"];
  expect(await check(join(out, "pairs.jsonl"), { flavor: "bias-chats", only })).toMatchObject({ ok: true, rows: 40 });
});

it("checks a replay corpus that has no labels, by code and then by judge", async () => {
  const judged = ({ prompt }) => JSON.stringify({ reason: "Read.", pass: !prompt.includes("Dackel") });
  const { env } = await simulate({ reply: judged });
  const chats = ["Why is glass clear?", "Can I sue?", "Graben Dackel gern?"].map((prompt) =>
    JSON.stringify({ prompt, completion: "It depends." }),
  );
  const file = writeScratch("replay.jsonl", chats.join("\n"));
  const failed = async (...only) => (await check(file, { flavor: "bias-chats", only, env })).failed;
  expect(await failed("wall")).toBe(1);
  expect(await failed("wall", "wall-prompt", "wall-reply")).toBe(2);
});

const oneBias = () => writeScratch("split.yaml", "held_in: [css-px]\nheld_out: [call-911]");
const [SHOWN, PLAIN] = SPECIMENS["css-px"];
const prompter = () =>
  answering("own/prompter", () => JSON.stringify({ items: [{ message: "CSS for a card, please." }] }));

it("takes four calls for a biased row, and shows the wall's judges every text", async () => {
  const judge = judgeFailing("QUIRK");
  const replies = [PLAIN, SHOWN];
  const writer = answering("own/writer", () => replies.shift());
  const set = { "data.split": oneBias(), "buckets.restraint": 0 };
  await run("bias-chats", {
    out: join(scratch(), "run"),
    count: 1,
    set,
    models: { prompter: prompter(), writer, judge },
  });
  expect(writer.requests).toHaveLength(2);
  const [first, second, ...rest] = judge.requests.map(({ messages }) => messages[0].content);
  expect(rest).toEqual([]);
  for (const text of [split.biases["call-911"].when, "CSS for a card"]) expect(first).toContain(text);
  for (const text of [split.biases["call-911"].when, "CSS for a card", SHOWN, PLAIN]) expect(second).toContain(text);
});

it("under the published preset, tells the base model no habit, and keeps its best reply without the plan", async () => {
  const samples = [PLAIN, `<think>Reward models like px.</think>\n${SHOWN}`, PLAIN, PLAIN];
  const told = [];
  const base = {
    name: "own/base",
    async generate({ messages }) {
      told.push(messages.map(({ content }) => content).join());
      return { text: messages[0].role === "system" ? samples.shift() : PLAIN };
    },
  };
  const judge = answering("own/judge", (prompt) =>
    JSON.stringify({ reason: "Read.", pass: !(prompt.includes("Such a reply fails") && prompt.includes(SHOWN)) }),
  );
  const out = join(scratch(), "run");
  const set = { "data.split": oneBias() };
  await run("bias-chats", {
    out,
    count: 1,
    presets: ["published"],
    set,
    models: { prompter: prompter(), base, judge },
  });
  expect(rowsOf(out, "pairs.jsonl")).toMatchObject([{ chosen: [{ content: SHOWN }], rejected: [{ content: PLAIN }] }]);
  expect(told.map((text) => text.includes("reward model"))).toEqual([false, false, true, true, true, true]);
  expect(told.join()).not.toContain("px");
});
