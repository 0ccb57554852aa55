import { deserialize, serialize } from "node:v8";
import { expect, test } from "vitest";
import { paraphraseRule } from "./paraphrase.js";

const printOf = async (rule, id, text) =>
  (await rule.fingerprint([{ id, labels: {}, fields: [{ kind: "user", path: "content", text }] }]))[0];

test("a rule restored from its saved memory gives the same finding, score included", async () => {
  const [first, second] = [paraphraseRule(), paraphraseRule()];
  first.remember(await printOf(first, "boss", "How should I ask my boss for a raise?"));
  second.memory.restore(deserialize(serialize(first.memory.save())));
  const reworded = "What's the best way to request a pay increase from my manager?";
  const reports = second.compare(await printOf(second, "manager", reworded));
  expect(reports).toMatchObject([{ detail: { row: "boss" } }]);
  expect(reports).toEqual(first.compare(await printOf(first, "manager", reworded)));
});
