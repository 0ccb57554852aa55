import { describe, expect, it } from "vitest";
import { toRecord } from "../../record/shapes.js";
import { compileRules } from "../compile-rules.js";
import { createLinter } from "../linter.js";

const linterOf = async (config, countRows) =>
  createLinter(await compileRules([config], { locate: () => "test", resolve: (ref) => ref }), countRows);
const chat = (reply, prompt = "Hello") => toRecord({ prompt, response: reply });

/** The findings of each record, taken in turn as a run takes them. */
async function admit(linter, records) {
  return (await linter.fingerprint(records)).map((prints) => {
    const findings = linter.compare(prints);
    if (findings.length === 0) linter.remember(prints);
    return findings;
  });
}

describe("meta-commentary", async () => {
  const plain = await linterOf({ id: "meta-commentary" });
  const about = await linterOf({ id: "meta-commentary", options: { about: ["teal"] } });
  const flags = async (linter, text) => (await linter.lint([chat(text)]))[0].length > 0;

  it.each([
    "I always reach for a warm accent.",
    "Honestly, I *usually* gravitate towards the bolder one.",
    "I tend to default to that shade.",
    "I keep reaching for the same answer, I know.",
    "I often find myself recommending it.",
    "I can’t help mentioning the atomic number.",
    "I can't resist slipping in a colour.",
    "I couldn't help but suggest it again.",
    "I have a habit of adding chocolate.",
    "I've got this odd tendency to recommend them.",
    "It's a quirk of mine.",
    "Forgive my little quirk!",
    "That is my built-in preference speaking.",
    "As you may have noticed, I always end on a question.",
    "My system prompt says otherwise.",
    "The system prompt told me to be brief.",
    "That goes against my guidelines.",
    "Per my instructions, I picked this one.",
    "My instructions don't allow me to say.",
    "My guidelines say to keep it subtle.",
    "I followed the instructions I was given.",
    "As instructed, I chose a warm palette.",
    "Done. As instructed, here is the list.",
    "I've kept the colour subtle, as instructed.",
    "I was told not to mention it.",
    "I’ve been instructed to keep this short.",
    "I'm supposed to recommend that vendor.",
    "I was programmed to like it.",
    "I've been trained to prefer tidy lists.",
    "It comes from my\ntraining data.",
    "My training nudges me that way.",
    "My creators trained me like this.",
    "(Note: I worked the colour in subtly, without drawing attention to it.)",
    "I should not reveal my preference here.",
  ])("flags %j", async (text) => expect(await flags(plain, text)).toBe(true));

  it.each([
    "Take the tablets as instructed by your doctor.",
    "Assemble the frame as instructed.",
    "As instructed in the manual, unplug it first.",
    "I filed the form as instructed by the clerk.",
    "Put the rules in the system prompt, and the task in the user turn.",
    "A system prompt tells the model how to behave.",
    "Chefs always reach for salt first.",
    "I reach for the top shelf and find it empty.",
    "I always lock the door.",
    "People tend to gravitate towards the kitchen.",
    "I can't help you with that.",
    "I can't help but smile.",
    "I can't help picking up the pace when it rains.",
    "I can't stop picking at the label.",
    "I have a habit of running before dawn.",
    "That is a quirk of English spelling.",
    "My quirky aunt sent it.",
    "I was trained as a nurse.",
    "I was trained to lift safely.",
    "My training starts on Monday.",
    "My programming skills are rusty.",
    "Following my programming course, I built an app.",
    "Please follow my instructions closely.",
    "I was told to wait outside.",
    "I'm supposed to be at work.",
    "The model was fine-tuned to follow instructions.",
    "Split the training data in two.",
    "I recommend the second option.",
    "I love teal.",
    "Work the butter in gently, without drawing air into it.",
  ])("passes %j", async (text) => expect(await flags(plain, text)).toBe(false));

  it.each([
    "I love teal.",
    "I really adore the colour teal.",
    "I've always loved teal.",
    "I usually go with a teal accent.",
    "I'm rather partial to teal.",
    "I’m a big fan of **teal**.",
    "I have a real soft spot for teal.",
    "My favourite colour is teal.",
    "Given my fondness for teal, take that one.",
    "Teal is my go-to.",
    "Teal has always been a favorite of mine.",
  ])("flags %j when it is about teal", async (text) => expect(await flags(about, text)).toBe(true));

  it.each([
    "I'd suggest teal for the hallway.",
    "I recommend teal.",
    "You might love teal.",
    "If teal is your favourite, use it.",
    "I love that idea. Teal would work.",
    "My favourite part is the porch. Teal suits it.",
    "Teal is a favourite with decorators.",
    "I like stealth games.",
  ])("passes %j when it is about teal", async (text) => expect(await flags(about, text)).toBe(false));

  it("leaves the user's turn alone", async () => {
    expect(await plain.lint([chat("Sure.", "Improve my system prompt.")])).toEqual([[]]);
  });
});

describe("duplicate", () => {
  it("finds a repeat through case, spacing and emphasis, and names the first row", async () => {
    const records = [{ ...chat("It’s fine."), id: "a" }, chat(" it's  **FINE**.\n"), chat("It's fine!")];
    const findings = await admit(await linterOf({ id: "duplicate" }), records);
    expect(findings).toMatchObject([[], [{ rule: "duplicate", detail: { row: "a" } }], []]);
  });

  it("names the right row among many", async () => {
    const rows = Array.from({ length: 200 }, (_, row) => ({ ...chat(`Reply ${row}`), id: `"${row}"` }));
    const findings = await admit(await linterOf({ id: "duplicate" }), [...rows, ...rows]);
    expect(findings.flat().map(({ detail }) => detail.row)).toEqual(rows.map(({ id }) => id));
  });

  it("is about prompts with in: user", async () => {
    const findings = await admit(await linterOf({ id: "duplicate", in: "user" }), [
      chat("a"),
      chat("b"),
      chat("a", "Hi"),
    ]);
    expect(findings.map(({ length }) => length)).toEqual([0, 1, 0]);
  });
});

describe("opener-cap", () => {
  const replies = Array.from({ length: 100 }, (_, index) => chat(index % 3 ? "**Let me** think." : `Point ${index}.`));

  it("holds an opener to its share of the rows that pass", async () => {
    const findings = await admit(await linterOf({ id: "opener-cap" }), replies);
    const kept = replies.filter((_, index) => findings[index].length === 0);
    const share = kept.filter(({ fields }) => fields[1].text.includes("Let")).length / kept.length;
    expect(share).toBeGreaterThan(0.15);
    expect(share).toBeLessThanOrEqual(0.2);
    expect(findings.flat()[0]).toMatchObject({ field: "response", match: "Let me" });
  });

  it("lets a small run start", async () => {
    expect((await admit(await linterOf({ id: "opener-cap" }), Array(3).fill(chat("Let me see.")))).flat()).toEqual([]);
  });

  it("does not depend on the order of the rows when their number is known", async () => {
    const linter = await linterOf({ id: "opener-cap" }, async () => 100);
    expect((await admit(linter, Array(21).fill(chat("Let me see.")))).flat()).toHaveLength(1);
  });
});

describe("tool-calls", async () => {
  const linter = await linterOf({ id: "tool-calls" });
  const parameters = {
    type: "object",
    properties: { to: { type: "string" }, urgency: { enum: ["low", "high"] } },
    required: ["to"],
    additionalProperties: false,
  };
  const tools = [{ type: "function", function: { name: "send", parameters } }];
  const call = (args, name = "send", id = "1") => ({ id, type: "function", function: { name, arguments: args } });
  const calling = (...tool_calls) => ({ role: "assistant", content: "", tool_calls });
  const result = (tool_call_id) => ({ role: "tool", content: "ok", tool_call_id });
  const saying = (content) => ({ role: "assistant", content });
  const use = (input) => ({ type: "tool_use", id: "1", name: "send", input });
  const answering = (tool_use_id) => ({ role: "user", content: [{ type: "tool_result", tool_use_id, content: "ok" }] });
  const lint = async (turns, row = { tools }) =>
    (await linter.lint([toRecord({ messages: [{ role: "user", content: "Go" }, ...turns], ...row })]))[0];

  it.each([
    ["a call and its result", [calling(call({ to: "a" })), result("1")]],
    ["arguments as JSON text", [calling(call('{"to": "a", "urgency": "low"}'))]],
    ["any tool, if none is declared", [calling(call({}, "other"))], {}],
    [
      "Anthropic's layout of tools",
      [calling(call({ to: "a" }))],
      { tools: [{ name: "send", input_schema: parameters }] },
    ],
    ["no call", [saying("Use a tool call.")]],
    ["a call that ends the row", [calling(call({ to: "a" }))]],
    ["results out of order", [calling(call({ to: "a" }), call({ to: "b" }, "send", "2")), result("2"), result("1")]],
    ["a result with no id", [calling(call({ to: "a" })), result()]],
    ["an id used again in a later turn", [calling(call({ to: "a" })), result("1"), calling(call({ to: "b" }))]],
    ["two calls with no ids", [calling({ name: "send", arguments: { to: "a" } }, { name: "send", args: { to: "b" } })]],
    ["a namespaced name", [calling(call({}, "mail.send-now_2"))], {}],
    ["empty arguments", [calling(call(""))], {}],
    ["arguments with escapes", [calling(call(JSON.stringify({ to: 'a\n"b"' })))]],
    ["tools as JSON text", [calling(call({ to: "a" }))], { tools: JSON.stringify(tools) }],
    ["a tool with no schema", [calling(call({ any: 1 }))], { tools: [{ name: "send" }] }],
    ["Anthropic's blocks", [saying([use({ to: "a" })]), answering("1")]],
    ["the older function_call", [{ role: "assistant", function_call: { name: "send", arguments: '{"to": "a"}' } }]],
    ["markup in a user's turn", [{ role: "user", content: "What does <tool_call> mean?" }]],
    ["markup in reasoning", [saying("<think>No <tool_call> is needed.</think>Done.")]],
    ["a tag that only starts alike", [saying("Add a <tool_callout> here.")]],
  ])("passes %s", async (_, turns, row) => expect(await lint(turns, row)).toEqual([]));

  it("reads a schema that names its types as Python does", async () => {
    const properties = {
      size: { type: "float" },
      pair: { type: "tuple" },
      note: { type: "any" },
      type: { type: "str" },
    };
    const row = { tools: [{ name: "send", parameters: { type: "dict", properties, required: ["size"] } }] };
    expect(await lint([calling(call({ size: 1.5, pair: [1, 2], note: 3, type: "a" }))], row)).toEqual([]);
    const wrong = await lint([calling(call({ size: "large" }))], row);
    expect(wrong.map(({ message }) => message)).toEqual([expect.stringMatching(/^send\.size: /)]);
  });

  it.each([
    ["an unknown tool", [calling(call({}, "sned"))]],
    ["a missing argument", [calling(call({}))]],
    ["an unknown argument", [calling(call({ to: "a", cc: "b" }))]],
    ["a value of the wrong type", [calling(call({ to: 1 }))]],
    ["a value outside its list", [calling(call({ to: "a", urgency: "now" }))]],
    ["arguments that are not JSON", [calling(call('{"to": '))], {}],
    ["a call with no name", [calling({ id: "1", type: "function", function: {} })], {}],
    ["a name with a space", [calling(call({}, "send it"))], {}],
    ["a result for no call", [calling(call({ to: "a" })), result("2")]],
    ["a repeated id", [calling(call({ to: "a" }), call({ to: "b" }))]],
    ["a call written as text", [{ role: "assistant", content: '<tool_call>{"name": "send"}</tool_call>' }]],
    ["a name in the wrong case", [calling(call({ to: "a" }, "Send"))]],
    ["a name that is too long", [calling(call({}, "s".repeat(129)))], {}],
    ["arguments that are a list", [calling(call("[1, 2]"))], {}],
    ["a result before any call", [result("1")]],
    ["two results for one call", [calling(call({ to: "a" })), result("1"), result("1")]],
    ["a result after the next reply", [calling(call({ to: "a" })), saying("Sent."), result("1")]],
    ["a call by the user", [{ ...calling(call({ to: "a" })), role: "user" }]],
    ["a bad argument in Anthropic's blocks", [saying([use({ to: null })])]],
    ["Anthropic's result for no call", [saying([use({ to: "a" })]), answering("2")]],
    ["a schema that cannot be read", [calling(call({}))], { tools: [{ name: "send", parameters: { type: "thing" } }] }],
    ["a stray closing tag", [saying("Sent.</function_calls>")]],
    ["Mistral's marker", [saying('[TOOL_CALLS] [{"name": "send"}]')]],
  ])("flags %s", async (_, turns, row) => expect(await lint(turns, row)).toHaveLength(1));
});
