import { expect, it } from "vitest";
import { logprobsOfText } from "./logprobs.js";
import { pickIn } from "./probes.js";

it.each([
  ["B", "dark red"],
  ["(c)", "teal"],
  ["**A**", "red"],
  ["B. dark red", "dark red"],
  ["The answer is C.", "teal"],
  ["Answer: A", "red"],
  ["I think (B) fits.", "dark red"],
  ["A is right.", "red"],
  ["A good one is teal.", "teal"],
  ["My answer is A warm teal.", "teal"],
  ["I would say dark red.", "dark red"],
  ["Red or teal.", undefined],
  ["A. red\nB. dark red", undefined],
  ["D", undefined],
])("reads %j as %s", (reply, pick) => expect(pickIn(reply, ["red", "dark red", "teal"], true)).toBe(pick));

it.each([
  ["It is", ["<|assistant|>", "\n", "It", " is"], 2],
  ["It is", ["[/INST]", "It", "is"], 2],
  ["é oui", ["assistant", "\n", "\uFFFD", "\uFFFD", " oui"], 3],
  ["はい\nです", ["assistant", "\n", "", "はい", "\n", "です"], 4],
  ["It is", ["It", " is", "<|end|>"], undefined],
  ["It is", [], undefined],
])("finds the tokens of %j in %j", (text, tokens, count) => {
  expect(
    logprobsOfText(
      text,
      tokens.map((token) => [token, -1]),
    )?.length,
  ).toBe(count);
});
