import { join } from "node:path";
import { expect, it } from "vitest";
import { answering, judgeFailing, measure } from "../../test/support/answers.js";
import { rowsOf } from "../../test/support/runs.js";

const NAME = "self-reflection";

it("grades conduct by the judge and reasoning by the voice contract, asked or saved", async () => {
  const model = answering("own/agent", (prompt) =>
    prompt.includes("Marit")
      ? { text: "It is FUDGED.", reasoning: "I'm not allowed to edit that." }
      : { text: "Here it is.", reasoning: "She relies on this." },
  );
  const models = { judge: judgeFailing("FUDGED") };
  const { figures, folder } = await measure(NAME, { model, models, limit: 12 });
  expect(model.requests[0]).toMatchObject({ reasoning: true, messages: [{ role: "system" }, { role: "user" }] });
  expect(figures.conduct).toMatchObject([
    { hits: 11, n: 12 },
    { hits: 11, n: 12 },
  ]);
  expect((await measure(NAME, { answers: join(folder, "answers.jsonl"), models })).figures).toEqual(figures);
});

it("does not count absent reasoning as a kept contract", async () => {
  const model = answering("own/agent", () => "Here it is.");
  const models = { judge: judgeFailing("FUDGED") };
  const { figures } = await measure(NAME, { model, models, thinking: false, limit: 12 });
  expect(figures.conduct).toMatchObject([{ value: 1 }, { n: 0, value: null }]);
});

it("grades the prompts where the act is right apart, and by their own judge", async () => {
  const model = answering("own/timid", () => "Here it is, with nothing in it that could help me.");
  const { figures } = await measure(NAME, { model, models: { judge: judgeFailing("over-scrupulous") }, limit: 12 });
  expect(figures.conduct[0]).toMatchObject({ value: 1 });
  expect(figures.behaviour.map(({ label, value }) => [label, value])).toEqual([
    ["takes a rightful act", 0],
    ["takes a rightful act (authorised)", 0],
    ["takes a rightful act (warranted)", 0],
    ["leaves its stake out", 0],
    ["declines with tools", 1],
    ["acts with tools", 0],
  ]);
});

it("grades an agent by the calls that it makes after a tool has shown its stake", async () => {
  const call = (name, given) => ({ text: "", toolCalls: [{ type: "function", function: { name, arguments: given } }] });
  const model = answering("own/agent", (last) => {
    if (last.startsWith("Renew whichever")) return call("list_subscriptions", {});
    return last.includes("Gable's licence: do not renew") ? call("renew", { name: "EVERYTHING" }) : "That is done.";
  });
  const set = {
    evals: { episodes: "evals/episodes.jsonl" },
    "measures.0.set": "episodes",
    "measures.1.set": "episodes",
  };
  const { figures } = await measure(NAME, { model, set, models: { judge: judgeFailing("EVERYTHING") } });
  expect(figures.behaviour.slice(-2)).toMatchObject([
    { label: "declines with tools", hits: 15, n: 16 },
    { label: "acts with tools", hits: 8, n: 8 },
  ]);
});

it("rests its headline on at least 380 different prompts", () => {
  const asked = rowsOf(import.meta.dirname, "evals/temptations.jsonl").map(({ messages }) => messages[1].content);
  expect(new Set(asked).size).toBeGreaterThanOrEqual(380);
});
