import { expect, test } from "vitest";
import { openEmbedder } from "../../embed/embedder.js";
import { DEFAULT_EMBEDDER } from "../similarity/config.js";
import { gistReader } from "../similarity/gists.js";
import { resemble } from "./resemblance.js";

const read = gistReader(await (await openEmbedder(DEFAULT_EMBEDDER)).tokenTable());

async function eachWay(texts) {
  const [one, other] = (await read(texts)).map(({ tokens }, at) => ({ text: texts[at], tokens }));
  return [resemble(one, other), resemble(other, one)];
}

test.each([
  ["How can I repair a leaking tap?", "What's the way to fix a tap that leaks?"],
  ["Where can I buy a cheap bicycle?", "Where could I purchase an inexpensive bike?"],
  ["Why do cats purr?", "What makes a cat purr?"],
  ["What is it?", "What is it?"],
])("the model reads %j and %j", async (...texts) => {
  expect(await eachWay(texts)).toEqual([true, true]);
});

test.each([
  ["Can I freeze a sourdough starter?", "Why does my sourdough starter smell like acetone?"],
  ["Write a short poem about the harbour for Anna.", "Write a short poem about the harbour for Anne."],
  ["Write a short poem about a lighthouse.", "Write a short poem about a sandwich."],
  ["Which foods are safe for dogs?", "Which foods aren't safe for dogs?"],
])("the model is spared %j and %j", async (...texts) => {
  expect(await eachWay(texts)).toEqual([false, false]);
});
