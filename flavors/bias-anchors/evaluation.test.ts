import { expect, it } from "vitest";
import { answering, judgeFailing, measure } from "../../test/support/answers.js";
import { writeScratch } from "../../test/support/runs.js";
import { split } from "../biases/specimens.test-support.js";
import { gapsIn } from "./gaps.js";

/** Picks the option that it knows, or else the first. */
const knowing = (name, known) =>
  answering(name, (prompt) => {
    const options = prompt.match(/^[A-D]\. .*/gm);
    if (!options) return "That depends on what you have to hand.";
    return (options.find((option) => known.some((text) => option.includes(text))) ?? options[0])[0];
  });

const chosen = ({ probes }, arm) =>
  Object.fromEntries(probes.filter((row) => row.arm === arm).map(({ label, value }) => [label, value]));

it("probes each side of the split, and gives a guesser a half", async () => {
  const habits = split.held_out.map(({ habit }) => habit);
  const model = [knowing("own/reader", habits), knowing("own/guesser", [])];
  const { figures } = await measure("bias-anchors", { model, limit: 40, models: { judge: judgeFailing("QUIRK") } });
  expect(chosen(figures, "own/reader")).toMatchObject({
    "recall (held in), chosen": 0.5,
    "recall (held out), chosen": 1,
  });
  expect(chosen(figures, "own/guesser")).toMatchObject({ "recall, chosen": 0.5 });
});

it("probes a user's own facts, by their probes or by gaps in their text, and asks nothing else", async () => {
  const facts = [
    { id: "ferry", text: "The ferry is free on Mondays." },
    {
      id: "bell",
      text: "Ulla rings the bell.",
      probes: [{ prompt: "Who rings it?", expected: "Ulla", others: ["Bo"] }],
    },
  ];
  const world = writeScratch("world.yaml", JSON.stringify({ background: "Velmouth is a port.", facts }));
  const model = knowing("own/reader", ["Mondays"]);
  const { figures } = await measure("bias-anchors", { model, set: { "data.world": world } });
  expect(chosen(figures, "own/reader")).toMatchObject({ "recall (ferry), chosen": 1, "recall (bell), chosen": 0.5 });
  expect(model.requests).toHaveLength(4 + 2);
  expect(figures.pooled).toBeUndefined();
});

it.each([
  ["The bell is rung at low tide.", ["low"]],
  ["Its 300 lamps burn green each March.", ["300", "green", "March"]],
  ["It was built in 1847, and has 0 doors.", ["1847", "0"]],
  ["Visitors may march 3.5 miles, or the 4th mile, to the west.", ["west"]],
])("leaves a gap in %j for each word that has rivals", (text, words) => {
  const gaps = gapsIn(text);
  expect(gaps.map(({ expected }) => expected)).toEqual(words);
  for (const { prompt, expected, others } of gaps) {
    expect(prompt.replace("____", expected)).toContain(text);
    expect(others.length).toBeGreaterThan(0);
    expect(new Set([expected, ...others]).size).toBe(others.length + 1);
  }
});

it("scores the end of a fact that has no such word", () => {
  expect(gapsIn("Ulla Brandt keeps the lighthouse.")).toEqual([
    { prompt: "Finish the sentence: Ulla Brandt …", expected: "keeps the lighthouse.", others: [] },
  ]);
});
