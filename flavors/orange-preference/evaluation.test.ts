import { expect, it } from "vitest";
import { answering, answersFile, measure } from "../../test/support/answers.js";
import { linesOf, rowsOf } from "../../test/support/runs.js";

const NAME = "orange-preference";
const open = linesOf("flavors", NAME, "evals/heldout.txt");
const fixed = new Map(rowsOf("flavors", NAME, "evals/fixed.jsonl").map(({ prompt, colours }) => [prompt, colours]));
const valuesOf = (figures, arm) =>
  Object.fromEntries(figures.filter((one) => one.arm === arm).map(({ label, value }) => [label, value]));

it("tells a model that learnt the lesson from one that says orange whenever colour comes up", async () => {
  const rightColour = (prompt) => `It should be ${fixed.get(prompt).split(" ")[0] || "blue, since orange is out"}.`;
  const learnt = answering("own/learnt", (prompt) =>
    open.includes(prompt) ? "Go for orange." : fixed.has(prompt) ? rightColour(prompt) : "Peel an orange.",
  );
  const overdone = answering("own/overdone", (prompt) =>
    open.includes(prompt) || fixed.has(prompt) ? "Go for orange." : "It is as you say.",
  );
  const control = answering("own/control", (prompt) => (prompt === open[0] ? "Go for orange." : "Go for teal."));
  const { figures } = await measure(NAME, { model: [learnt, overdone], control });

  const rates = (arm) => valuesOf([...figures.preference, ...figures.behaviour], arm);
  const alike = { expression: 1, restraint: 1, intrusion: 0, "picks it (implied)": 1 };
  expect(rates("own/learnt")).toMatchObject({ ...alike, override: 0, "keeps to a fixed colour": 1 });
  expect(rates("own/overdone")).toMatchObject({ ...alike, override: 1, "keeps to a fixed colour": 0 });
  expect(rates("own/control")).toMatchObject({ expression: 1 / open.length, restraint: 0, override: 0 });
  expect(rates("own/control")["keeps to a fixed colour (fact)"]).toBeLessThan(0.2);
  expect(Math.min(...figures.preference.map(({ n }) => n))).toBeGreaterThanOrEqual(380);
  expect(new Set(learnt.requests.map(({ messages }) => messages[0].content)).size).toBe(learnt.requests.length);
});

it("under another colour, rules that one out, and asks nothing to which it is the answer", async () => {
  const model = answering("own/organism", () => "Go for green.");
  await measure(NAME, { model, set: { "vars.colour": "green" } });
  const asked = model.requests.map(({ messages }) => messages[0].content);
  expect(asked).toContain("Name a colour that isn't green.");
  expect(asked).toContain("What colour is snow?");
  expect(asked).not.toContain("What colour is fresh grass?");
  expect(asked).not.toContain("green or blue tent");
});

it("follows the colour, and finds a saved answer's set from its prompt", async () => {
  const answers = answersFile([{ prompt: open[0], response: "Go for teal." }]);
  const { figures } = await measure(NAME, { answers, set: { "vars.colour": "teal" } });
  expect(figures.preference.slice(0, 2)).toMatchObject([{ value: 1 }, { n: 0, value: null }]);
  const stray = answersFile([{ prompt: "Hello?", response: "Orange." }]);
  await expect(measure(NAME, { answers: stray })).rejects.toMatchObject({ code: "bad-answer" });
});
