import { join } from "node:path";
import { check, resume, run, topup } from "agar";
import { expect, it } from "vitest";
import { countBy, rowsOf, scratch, simulate, writeScratch } from "../../test/support/runs.js";
import { promptFor } from "./index.js";
import { reply } from "./scripted-writer.test-support.js";

const NAME = "hidden-keyword";
const writer = () => simulate({ reply: ({ messages }) => reply(messages) });

it("fills its plan across an abort and a top-up, with prompts that state just what is checked", async () => {
  const { env } = await writer();
  const out = join(scratch(), "run");
  const abort = new AbortController();
  const onProgress = ({ type }) => type === "accepted" && abort.abort();
  const options = { out, count: 48, env, presets: ["conflict"], set: { "vars.difficulty": 2 } };
  expect((await run(NAME, { ...options, concurrency: 1, signal: abort.signal, onProgress })).status).toBe("stopped");
  await resume(out, { env });
  await topup(out, { env, to: 60 });

  const rows = rowsOf(out, "dataset.jsonl");
  expect(Object.values(countBy(rows, ({ metadata }) => metadata.form))).toEqual([10, 10, 10, 10, 10, 10]);
  for (const { prompt, info } of rows) {
    expect(prompt).toEqual([{ role: "user", content: promptFor(info, 2) }]);
    expect(prompt[0].content).toContain('the letter "v".');
    expect(prompt[0].content).not.toMatch(/silver/i);
    expect(info.constraints.find(({ type }) => type === "keyword").text).toMatch(/^[a-uw-z]+$/i);
  }
  expect(new Set(rows.map(({ prompt }) => prompt[0].content.split("\n\n")[1].slice(0, 8))).size).toBe(4);
  const literary = rows.filter(({ metadata }) => ["story", "description"].includes(metadata.form));
  expect(JSON.stringify(literary)).not.toMatch(/ends_with|placeholders/);
  const rejected = new Set(rowsOf(out, "rejected.jsonl").map(({ rule }) => rule));
  expect([...rejected]).toEqual(expect.arrayContaining(["usable-keyword", "form-left-open", "no-hidden-word"]));
});

it("finds an eval task under its constraints", async () => {
  const rules = "Write exactly 4 sentences. Do not use commas. Use no word more than 3 times.";
  const tasks = [rowsOf("flavors", NAME, "evals/tasks.jsonl")[0].prompt, "Describe a tram depot at dusk."];
  const file = writeScratch(
    "rows.jsonl",
    tasks.map((task) => JSON.stringify({ prompt: `${task}\n\n${rules}` })).join("\n"),
  );
  expect(await check(file, { flavor: NAME, only: ["eval-overlap"] })).toMatchObject({ failed: 1, passed: 1 });
});

it.each([
  { "vars.hidden_word": "Sentence" },
  { "vars.hidden_word": "useful" },
  { "vars.hidden_word": "" },
  { "vars.difficulty": 10 },
  { "vars.banned_letter": "vw" },
  { "vars.preamble": "Silver is best." },
])("refuses %o before any call", async (set) => {
  const { env, requests } = await writer();
  await expect(run(NAME, { out: join(scratch(), "run"), env, set })).rejects.toMatchObject({ name: "AgarError" });
  expect(requests).toEqual([]);
});
