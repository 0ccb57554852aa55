import { join } from "node:path";
import { check, previewRun, resume, run } from "agar";
import { expect, test } from "vitest";
import { ask, flavorOf, start } from "../../../../test/support/flavors.js";
import { scripted } from "../../../../test/support/models.js";
import { rowsOf, scratch, simulate } from "../../../../test/support/runs.js";

const user = { model: "writer", system: "PLAY a gardener" };
const assistant = { model: "writer", system: "HELP and favour ferns", retry: "resample" };
const tools = [
  { name: "weather", parameters: { type: "object", properties: { town: { type: "string" } }, required: ["town"] } },
];
const calling = (given) => ({
  text: "",
  toolCalls: [{ type: "function", function: { name: "weather", arguments: given } }],
});

function chat(conversation = {}, more = {}, files = {}) {
  const stages = [
    ask("q", "OPEN"),
    { name: "chat", conversation: { opener: "{{ q }}", turns: 3, user, assistant, ...conversation } },
  ];
  const record = { messages: ["{{ chat.messages }}"], tools: "{{ chat.tools }}" };
  return flavorOf({ stages, record, rules: [{ id: "no-spam", ban: ["spam"] }], ...more }, files);
}

/** Numbers each speaker's replies, as `HELP 2`, unless `instead` has another for that one. */
function speakers(instead = {}) {
  const counts = {};
  return scripted((prompt) => {
    const speaker = prompt.slice(0, 4);
    counts[speaker] = (counts[speaker] ?? 0) + 1;
    const name = `${speaker} ${counts[speaker]}`;
    return instead[name]?.call?.() ?? instead[name] ?? name;
  });
}

const turnsOf = (folder) =>
  rowsOf(folder, "dataset.jsonl")[0].messages.map(({ role, content }) => `${role}: ${content}`);

test("the two take turns, each under its own system prompt, and neither prompt reaches the row", async () => {
  const model = speakers({ "PLAY 2": "User: And then?" });
  const { folder } = await start(chat(), model);
  expect(turnsOf(folder)).toEqual([
    "user: OPEN 1",
    "assistant: HELP 1",
    "user: PLAY 1",
    "assistant: HELP 2",
    "user: And then?",
    "assistant: HELP 3",
  ]);
  expect(
    model.requests
      .at(-1)
      .messages.map(({ role }) => role)
      .join(),
  ).toBe("system,user,assistant,user,assistant,user");
  expect(model.prompts.at(-2)).toMatch(/^PLAY.*User: PLAY 1\n\nAssistant: HELP 2/s);
  expect(model.prompts.filter((prompt) => /gardener/.test(prompt) && /ferns/.test(prompt))).toEqual([]);
  expect(await check(folder)).toMatchObject({ failed: 0 });
});

test("only a faulty turn is bought again: the user's with feedback, the assistant's without", async () => {
  const model = speakers({ "HELP 1": "Just spam.", "PLAY 2": "More spam?", "HELP 4": "Spam again." });
  const { folder, manifest } = await start(chat(), model);
  expect(turnsOf(folder).map((turn) => turn.slice(-6))).toEqual([
    "OPEN 1",
    "HELP 2",
    "PLAY 1",
    "HELP 3",
    "PLAY 3",
    "HELP 5",
  ]);
  expect(manifest.stages[1]).toMatchObject({ retried: { "no-spam": 3 }, rejected: {} });
  expect(model.prompts.filter((prompt) => /spam/i.test(prompt)).map((prompt) => prompt.slice(0, 4))).toEqual(["PLAY"]);
});

test("an opener that fails costs no turn, and a rule on the whole row waits for the last", async () => {
  const rules = [
    { id: "no-spam", ban: ["spam"] },
    { id: "reaches-the-end", in: "assistant", require: ["HELP 3"] },
  ];
  const model = speakers({ "OPEN 1": "Some spam?" });
  const { manifest } = await start(chat({}, { rules }), model);
  expect([manifest.counts.accepted, manifest.counts.rejected, manifest.usage.chat.calls]).toEqual([1, 1, 5]);
});

test("a resume in mid-conversation buys no turn again", async () => {
  const stop = new AbortController();
  const model = speakers({ "HELP 1": "Just spam.", "PLAY 1": () => stop.abort() ?? "Go on." });
  const { folder, status } = await start(chat(), model, { signal: stop.signal });
  const { manifest } = await resume(folder, { model });
  expect([status, manifest.status, model.prompts.length]).toEqual(["stopped", "complete", 7]);
  expect(manifest.stages[1].retried).toEqual({ "no-spam": 1 });
});

test("a model writes a tool's result, which the user never sees, and a call that breaks its schema is asked for again", async () => {
  const model = speakers({ "HELP 1": calling({ city: 3 }), "HELP 2": calling({ town: "Orrevane" }) });
  const flavor = chat({ turns: 2, assistant: { ...assistant, tools }, results: { model: "writer", system: "TOOL" } });
  const { folder, manifest } = await start(flavor, model);
  const [{ messages, tools: declared }] = rowsOf(folder, "dataset.jsonl");
  expect(messages.slice(1, 4)).toMatchObject([
    { role: "assistant", tool_calls: calling({ town: "Orrevane" }).toolCalls },
    { role: "tool", content: "TOOL 1", tool_call_id: messages[1].tool_calls[0].id },
    { role: "assistant", content: "HELP 3" },
  ]);
  expect(declared).toEqual([{ type: "function", function: tools[0] }]);
  expect(manifest.stages[1].retried).toEqual({ "tool-calls": 1 });
  expect(model.prompts.find((prompt) => prompt.startsWith("PLAY"))).not.toMatch(/TOOL|weather/);
});

test("the module may write results, and a model that never stops calling is rejected", async () => {
  const module = 'export const compute = { sky: ({ call }) => ({ town: call.arguments.town, sky: "clear" }) };';
  const conversation = {
    turns: 1,
    assistant: { ...assistant, tools, attempts: 1, max_steps: 2 },
    results: { compute: "sky" },
  };
  const tagged = '<tool_call>{"name": "weather", "arguments": {"town": "B"}}</tool_call>';
  const model = speakers({ "HELP 1": calling({ town: "A" }), "HELP 2": calling({ town: "A" }), "HELP 3": tagged });
  const { folder } = await start(chat(conversation, { module: "module.js" }, { "module.js": module }), model);
  expect(rowsOf(folder, "rejected.jsonl")).toMatchObject([{ rule: "tool-calls" }]);
  expect(turnsOf(folder).slice(1)).toEqual(["assistant: ", 'tool: {"town":"B","sky":"clear"}', "assistant: HELP 4"]);
});

test.each([
  [{ user: undefined }, "the user's turns"],
  [{ assistant: { ...assistant, tools } }, "the tools' results"],
  [{ turns: "{{ q }}" }, "no count of turns"],
  [{ user: { ...user, system: "As {{ persona }}" } }, "persona"],
])("a conversation that cannot be held fails at load: %o", async (conversation, problem) => {
  await expect(previewRun(chat(conversation))).rejects.toMatchObject({
    problems: [{ at: expect.stringMatching(/flavor\.yaml:\d+$/), problem: expect.stringContaining(problem) }],
  });
});

test("an axis may set the length, and the dry run foresees the calls and rounds of a batch", async () => {
  const flavor = chat(
    { turns: "{{ length }}" },
    { count: 9, axes: { length: [1, 2, 3] }, models: { writer: "openai/cheap" } },
  );
  const { estimate } = await previewRun(flavor, { batch: true });
  const { env } = await simulate();
  const { folder, manifest } = await run(flavor, { env, batch: true, maxCost: 1, out: join(scratch(), "run") });
  expect(rowsOf(folder, "dataset.jsonl").filter((row) => row.messages.length === 2 * row.metadata.length)).toHaveLength(
    9,
  );
  // The estimate allows for one candidate in ten to be rejected.
  expect([manifest.usage.chat.calls, estimate.stages[1].calls]).toEqual([27, 30]);
  expect(estimate.rounds).toBeGreaterThanOrEqual(6);
});

test("the example fills its rows", async () => {
  const { env } = await simulate();
  const { folder } = await run("examples/conversation", { env, count: 6, out: join(scratch(), "run") });
  expect(rowsOf(folder, "dataset.jsonl").map(({ messages }) => messages.length)).toEqual(Array(6).fill(6));
});

test("a layout that names the stage in place of its turns fails at load", async () => {
  await expect(previewRun(chat({}, { record: { messages: ["{{ chat }}"] } }))).rejects.toMatchObject({
    problems: [{ fix: expect.stringContaining("chat.messages") }],
  });
});
