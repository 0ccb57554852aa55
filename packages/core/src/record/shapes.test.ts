import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { AgarError } from "../base/errors.js";
import { promptOf, textsOf, toRecord } from "./shapes.js";

const user = { role: "user", content: "Q" };
const assistant = { role: "assistant", content: "A" };
const loser = { role: "assistant", content: "B" };
const places = (row, options?) => toRecord(row, options).fields.map(({ kind, path }) => `${kind} ${path}`);
const valueAt = (row, path) =>
  path
    .split(/[.[\]]+/)
    .filter(Boolean)
    .reduce((value, key) => value[key], row);

describe("toRecord", () => {
  it.each([
    { messages: [user, assistant] },
    {
      Messages: [
        { Role: "User", Content: "Q" },
        { ROLE: "ASSISTANT", CONTENT: "A" },
      ],
    },
    { messages: JSON.stringify([user, assistant]) },
    { messages: [{ role: "user", content: [{ type: "image_url" }, { type: "text", text: "Q" }] }, assistant] },
    {
      conversations: [
        { from: "human", value: "Q" },
        { from: "gpt", value: "A" },
      ],
    },
    { instruction: "Q", input: "", output: "A" },
    { input: "Q", output: "A" },
    { text: "Q", output: "A" },
    { prompt: [user], completion: [assistant] },
    { " Prompt": "Q", RESPONSE: "A", system: "", turns: 2 },
    { question: "Q", answer: "A" },
    { prompt: [{ type: "text", text: "Q" }], completion: "A" },
    { prompt: "Q", messages: [user, assistant], text: null },
  ])("reads one exchange from %j", (row) => {
    const record = toRecord(row);
    expect(record.messages).toEqual([user, assistant]);
    expect(textsOf(record)).toEqual(["Q", "A"]);
    expect(promptOf(record)).toBe("Q");
  });

  it("takes a null in place of metadata for no label", () => {
    expect(toRecord({ text: "A", metadata: null, grade: null }).labels).toEqual({ grade: null });
  });

  it.each([
    { prompt: "Q", chosen: "A", rejected: "B" },
    { prompt: [user], chosen: [assistant], rejected: [loser] },
    { chosen: [user, assistant], rejected: [user, loser] },
    { input: { messages: [user] }, preferred_output: [assistant], non_preferred_output: [loser] },
    { prompt: "Q", chosen: [user, assistant], rejected: [user, loser], messages: [user, assistant] },
    { chosen: "\n\nHuman: Q\n\nAssistant: A", rejected: "\n\nHuman: Q\n\nAssistant: B" },
  ])("reads a preference pair from %j", (row) => {
    const record = toRecord(row);
    expect(record).toMatchObject({ messages: [user, assistant], rejected: [loser] });
    expect(record.fields.map(({ kind, text }) => `${kind} ${text}`)).toEqual(["user Q", "assistant A", "rejected B"]);
  });

  it("reads a system prompt given as parts", () => {
    const row = { system: [{ type: "text", text: "S" }], messages: [user] };
    expect(places(row)).toEqual(["system system[0].text", "user messages[0].content"]);
  });

  it("joins an instruction to its context, and still checks a templated copy", () => {
    const row = { instruction: "Q", prompt: "### Q C", context: "C", response: "A" };
    expect(promptOf(toRecord(row))).toBe("Q\n\nC");
    expect(places(row)).toEqual(["user instruction", "user context", "assistant response", "user prompt"]);
  });

  it.each([
    { content: "A", reasoning_content: "R" },
    { content: "A", reasoning: "R", reasoning_content: "R" },
    { content: "A", thinking: "R" },
    { content: "<think>\nR\n</think>\n\nA" },
    { content: "R</think>A" },
    {
      content: [
        { type: "thinking", thinking: "R" },
        { type: "text", text: "A" },
      ],
    },
  ])("separates the reasoning of %j", (turn) => {
    const row = { messages: [{ role: "assistant", ...turn }] };
    const record = toRecord(row);
    expect(record.messages).toEqual([{ ...assistant, reasoning_content: "R" }]);
    expect(record.fields.map(({ kind, path, offset = 0 }) => `${kind} ${valueAt(row, path)[offset]}`)).toEqual([
      "reasoning R",
      "assistant A",
    ]);
  });

  it("leaves think tags that a reply only talks about", () => {
    const response = "Wrap it in <think> and </think>.";
    expect(textsOf(toRecord({ prompt: "Q", response }), ["assistant"])).toEqual([response]);
  });

  it("reads tool calls and results in both providers' forms", () => {
    const call = { id: "1", type: "function", function: { name: "find", arguments: { q: "x" } } };
    const result = { role: "tool", content: "found", tool_call_id: "1" };
    const expected = [
      { role: "system", content: "S" },
      { role: "assistant", content: "", tool_calls: [call] },
      result,
      result,
    ];
    const asText = { ...call, function: { name: "find", arguments: '{"q":"x"}' } };
    const flat = {
      messages: [
        { role: "developer", content: "S" },
        { role: "assistant", content: null, tool_calls: [asText] },
        result,
        result,
      ],
    };
    const block = { type: "tool_result", tool_use_id: "1", content: "found" };
    const blocks = {
      system: "S",
      messages: [
        { role: "assistant", content: [{ type: "tool_use", id: "1", name: "find", input: { q: "x" } }] },
        { role: "user", content: [block, block] },
      ],
    };
    expect(toRecord(flat).messages).toEqual(expected);
    expect(toRecord(blocks).messages).toEqual(expected);
    expect(places(flat)[1]).toBe("tool messages[1].tool_calls[0].function.arguments");
    expect(places(blocks)[1]).toBe("tool messages[0].content[0].input.q");
  });

  it("takes labels from other keys and from metadata", () => {
    const record = toRecord({ id: 7, text: "T", user: "author", tone: "dry", metadata: { bucket: "A" } });
    expect([record.id, record.labels, promptOf(record)]).toEqual([
      "7",
      { user: "author", tone: "dry", bucket: "A" },
      "T",
    ]);
  });

  it("reads a named field", () => {
    expect(places({ Data: { items: ["x", "y"] }, text: "T" }, { field: "data.items[1]" })).toEqual([
      "text Data.items[1]",
    ]);
    expect(toRecord({ log: [user] }, { field: "log" }).messages).toEqual([user]);
  });

  it.each([
    [{ body: "x" }, undefined],
    [{ text: "x" }, "body.deep"],
    [{ messages: [] }, undefined],
    [{ messages: "hello" }, undefined],
    [{ messages: [{ role: "narrator", content: "x" }] }, undefined],
    [{ messages: [{ role: "user", says: "x" }] }, undefined],
  ])("refuses %j with field %s", (row, field) => {
    expect(() => toRecord(row, { field })).toThrow(expect.objectContaining({ code: "unknown-shape" }));
  });

  it("gives any row fields that point into it, or refuses it", () => {
    const keys = fc.constantFrom(
      ..."messages prompt response chosen rejected text system history role content reasoning input type".split(" "),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom("user", "<think> a</think> b", "Human: a\n\nAssistant: b", "tool_result", "", null),
        fc.constantFrom(user, assistant),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(keys, tie("value"), { maxKeys: 3 }),
      ),
    }));
    fc.assert(
      fc.property(fc.dictionary(keys, value, { maxKeys: 4 }), (row) => {
        try {
          for (const { path, text, offset = 0 } of toRecord(row).fields) {
            expect(valueAt(row, path).slice(offset, offset + text.length)).toBe(text);
          }
        } catch (error) {
          if (!(error instanceof AgarError)) throw error;
        }
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});

it("a tool's result that is JSON text is also read without its escapes, and kept as it was", () => {
  const content = JSON.stringify({ log: "first\nplum" });
  for (const extra of [{}, { tool_call_id: "1" }]) {
    const record = toRecord({
      messages: [
        { role: "user", content: "Look." },
        { role: "tool", content, ...extra },
      ],
    });
    expect(record.others).toContainEqual({ kind: "tool", text: "first\nplum", path: "messages[1].content.log" });
    expect(record.fields.at(-1).text).toBe(content);
  }
});
