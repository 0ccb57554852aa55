import { join } from "node:path";
import { audit, fix, previewRun, resume, run, status, topup } from "agar";
import { expect, test } from "vitest";
import { ask, flavorOf, start } from "./support/flavors.js";
import { scripted } from "./support/models.js";
import { jsonl, rowsOf, scratch, simulate, writeScratch } from "./support/runs.js";

const chat = (n, more = {}) => ({
  messages: [
    { role: "user", content: `Question ${n}` },
    { role: "assistant", content: `Answer ${n}` },
  ],
  metadata: { topic: `topic ${n}` },
  ...more,
});
const chats = (count) => jsonl(Array.from({ length: count }, (_, index) => chat(index + 1)));

function rewrite(input, { prompt = "Rewrite {{ old.assistant }}", file = "old.jsonl", ...more } = {}) {
  const messages = [
    { role: "user", content: "{{ old.user }}" },
    { role: "assistant", content: "{{ new }}" },
  ];
  const stages = [{ name: "old", rows: [file] }, ask("new", prompt)];
  const rules = [{ id: "no-spam", ban: ["spam"] }];
  const record = { messages, metadata: { topic: "{{ old.metadata.topic }}" } };
  return flavorOf({ count: "all", stages, record, rules, ...more }, { [file]: input });
}

/** Spoils the answers whose numbers it is told to. */
const writer = (isSpoilt = () => false) =>
  scripted((prompt) => {
    const number = Number(/Answer (\d+)/.exec(prompt)?.[1]);
    return isSpoilt(number) ? "Just spam." : `Better ${number}`;
  });
const answersOf = (folder) => rowsOf(folder, "dataset.jsonl").map(({ messages }) => messages.at(-1).content);

test("each input row gives one row or one rejection, and a long stretch of bad rows holds up none", async () => {
  const model = writer((number) => number <= 90);
  const { folder, manifest } = await start(rewrite(chats(100)), model, { concurrency: 1 });
  expect(manifest).toMatchObject({ status: "complete", counts: { candidates: 100, accepted: 10, rejected: 90 } });
  expect(rowsOf(folder, "dataset.jsonl")[0]).toMatchObject({
    messages: [{ content: "Question 91" }, { content: "Better 91" }],
    metadata: { topic: "topic 91" },
  });
  const rejected = rowsOf(folder, "rejected.jsonl").sort((a, b) => a.slot - b.slot);
  expect(rejected.map(({ slot, rule }) => [slot, rule])).toEqual(Array.from({ length: 90 }, (_, n) => [n, "no-spam"]));
  expect((await status(folder)).status).toBe("complete");
});

test("a rejected row is tried again after an edit, and not by a plain resume or a fix", async () => {
  const { folder } = await start(
    rewrite(chats(4)),
    writer((number) => number === 2),
  );
  const model = writer();
  await resume(folder, { model });
  await fix(folder, { model, drop: [rowsOf(folder, "dataset.jsonl")[0].id] });
  expect(model.prompts).toEqual(["Rewrite Answer 1"]);
  await resume(folder, { model, set: { "stages.new.prompt": "Improve {{ old.assistant }}" } });
  expect(answersOf(folder)).toEqual(["Better 1", "Better 2", "Better 3", "Better 4"]);
});

test("a run in which no row passes is stuck, names the rule, and is tried again by a resume", async () => {
  const { folder, manifest } = await start(
    rewrite(chats(3)),
    writer(() => true),
  );
  expect(manifest.stop).toMatchObject({ reason: "stuck", short: [{ missing: 3, rule: "no-spam" }] });
  expect((await resume(folder, { model: writer() })).manifest.counts.accepted).toBe(3);
});

test("with a number as the count, rows are drawn at random and a rejected one is replaced", async () => {
  const { folder } = await start(
    rewrite(chats(40), { count: 10 }),
    writer((number) => number % 2 === 0),
  );
  const numbers = answersOf(folder).map((answer) => Number(answer.split(" ")[1]));
  expect(new Set(numbers.filter((number) => number % 2 === 1)).size).toBe(10);
  expect(Math.max(...numbers)).toBeGreaterThan(20);
});

test("the input may grow at its end, and may not change", async () => {
  const { folder } = await start(rewrite(chats(3)), writer());
  const model = writer();
  const grow = (input, to) => topup(folder, { model, to, flavor: rewrite(input) });
  await expect(grow(jsonl([chat(9)]) + chats(3), 4)).rejects.toMatchObject({ code: "plan-changed" });
  await expect(grow(chats(4), 5)).rejects.toMatchObject({ code: "bad-target" });
  await grow(chats(4), 4);
  expect(model.prompts).toEqual(["Rewrite Answer 4"]);
});

test.each([
  ["{{ old.metadata.topik }}", 'Did you mean "old.metadata.topic"?'],
  ["{{ old.text }}", "old.assistant"],
  ["{{ old.topic }}", "metadata"],
  ["{{ old.metadata.topic.name }}", "old.metadata.topic"],
  ["{{ old.messages[2].content }}", "old.messages"],
])("a column that no row has, as in %s, fails before any spend", async (prompt, advice) => {
  const model = writer();
  await expect(start(rewrite(chats(2), { prompt }), model)).rejects.toMatchObject({
    problems: [{ at: expect.stringMatching(/flavor\.yaml:\d+$/), fix: expect.stringContaining(advice) }],
  });
  expect(model.prompts).toEqual([]);
});

test("a row that lacks a column, or holds an image, is rejected for free, unless the column has a default", async () => {
  const pictured = chat(3);
  pictured.messages[0].content = [
    { type: "text", text: "Look" },
    { type: "image_url", image_url: { url: "x" } },
  ];
  const input = jsonl([chat(1, { level: 0 }), chat(2, { metadata: {} }), pictured, chat(4)]);
  const model = writer();
  const prompt = "{{ old.assistant }} {{ old.metadata.level | default: 'any' }}";
  const { folder } = await start(rewrite(input, { prompt }), model);
  expect(model.prompts).toEqual(["Answer 1 0", "Answer 4 any"]);
  expect(rowsOf(folder, "rejected.jsonl").map(({ rule }) => rule)).toEqual(["missing-column", "not-whole"]);
});

test("a broken line is named before any spend", async () => {
  await expect(start(rewrite(`${chats(2)}{"messages": [\n${chats(1)}`), writer())).rejects.toMatchObject({
    problems: [{ at: expect.stringMatching(/old\.jsonl:3$/) }],
  });
});

test("a table of no known shape is all metadata, whatever its headers' case", async () => {
  const stages = [
    { name: "seed", rows: "seeds.csv" },
    ask("doc", "{{ seed.metadata.animal }} in {{ seed.metadata.place }}"),
  ];
  const files = { "seeds.csv": "\ufeffAnimal;PLACE\r\notter;a river\r\nwren;a hedge\r\n" };
  const model = scripted();
  await start(flavorOf({ count: "all", stages, record: { text: "{{ doc }}" } }, files), model);
  expect(model.prompts).toEqual(["otter in a river", "wren in a hedge"]);
});

test("the example keeps every earlier turn and tool call, in batches, and its dry run sizes the real rows", async () => {
  const call = { id: "c1", type: "function", function: { name: "measure", arguments: { what: "path" } } };
  const context = [
    { role: "system", content: "Be brief." },
    { role: "user", content: "How long is the path?" },
    { role: "assistant", content: "", tool_calls: [call] },
    { role: "tool", content: "3 miles", tool_call_id: "c1" },
  ];
  const long = { id: "x", messages: [...context, { role: "assistant", content: "It is 3 miles. ".repeat(400) }] };
  const set = { "stages.old.rows": writeScratch("long.jsonl", jsonl([long])) };
  const [{ calls, input_tokens }] = (await previewRun("examples/rewrite", { set })).estimate.stages;
  expect([calls, input_tokens > 1500]).toEqual([1, true]);

  const { env } = await simulate({ reply: () => "It is 5 km." });
  const { folder } = await run("examples/rewrite", { env, set, batch: true, out: join(scratch(), "run") });
  expect(rowsOf(folder, "dataset.jsonl")).toMatchObject([
    { messages: [...context, { role: "assistant", content: "It is 5 km." }], metadata: { source_id: "x" } },
  ]);
  expect((await previewRun("examples/rewrite")).count).toBe(8);
});

test("a complete run with rejections says so in its status and audit, and asks for no plain resume", async () => {
  const { folder } = await start(
    rewrite(chats(4)),
    writer((number) => number === 2),
  );
  const { manifest, warnings } = await status(folder);
  expect([manifest.passed_over, warnings]).toEqual([1, [expect.stringContaining("lacks 1 input row")]]);
  const mix = (await audit(folder, { embed: false })).warnings.find(({ code }) => code === "mix");
  expect(mix.message).toContain("kept 3 of its 4 input rows");
});

test("a resume says when the input has rows that the run has no slot for", async () => {
  const { folder } = await start(rewrite(chats(3)), writer());
  const said = [];
  const onProgress = (event) => event.type === "warning" && said.push(event.message);
  await resume(folder, { model: writer(), flavor: rewrite(chats(5)), onProgress });
  expect(said).toEqual([expect.stringContaining("--to 5")]);
});

test("a turn may be named by its number, and a part that is tested may be in no row", async () => {
  const longer = { ...chat(2), messages: [...chat(2).messages, ...chat(3).messages] };
  const model = writer();
  const prompt =
    "{% if old.system %}{{ old.system }}{% endif %}{{ old.messages[3].content }} of {{ old.messages.size }}";
  const { folder } = await start(rewrite(jsonl([chat(1), longer]), { prompt }), model);
  expect(model.prompts).toEqual(["Answer 3 of 4"]);
  expect(rowsOf(folder, "rejected.jsonl")).toMatchObject([{ rule: "missing-column" }]);
});

test("rows with tools keep them, beside rows without", async () => {
  const tools = [{ type: "function", function: { name: "measure", parameters: { type: "object" } } }];
  const set = { "stages.old.rows": writeScratch("mixed.jsonl", jsonl([chat(1), chat(2, { tools })])) };
  const { folder } = await start("examples/rewrite", writer(), { set });
  expect(rowsOf(folder, "dataset.jsonl").map((row) => row.tools)).toEqual([undefined, tools]);
});
