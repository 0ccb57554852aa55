import { join } from "node:path";
import { check, run, topup } from "agar";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { scripted } from "./support/models.js";
import { agar, rowsOf, scratch, writeScratch } from "./support/runs.js";

const corpusOf = (prompts) =>
  writeScratch("prompts.jsonl", prompts.map((prompt) => JSON.stringify({ prompt })).join("\n"));
const flagged = async (prompts, options = {}) =>
  (await check(corpusOf(prompts), { only: ["paraphrase"], ...options })).failed;

const SKY = [
  "Why is the sky blue?",
  "What makes the sky look blue?",
  "Can you explain the reason for the sky's blue colour?",
  "How come the sky appears blue during the day?",
  "What causes the blue color of the sky?",
  "I've always wondered why the sky is blue. Any idea?",
];

const PASSAGE =
  "The harbour at Skerrow was dug in the winter of the great storm, and its two piers shelter forty boats. The ferry leaves from the longer pier, beside the ice house and the old customs shed.";

test.each([
  [SKY],
  [
    [
      "How should I ask my boss for a raise?",
      "What's the best way to request a pay increase from my manager?",
      "I want a higher salary. How do I bring it up with my boss?",
      "Give me advice on asking my employer for more money.",
      "How do I approach my supervisor about getting a raise?",
      "Tips for negotiating a pay rise with my boss?",
    ],
  ],
  [
    [
      "What is 15% of 200?",
      "Calculate 15 percent of 200.",
      "How much is fifteen percent of two hundred?",
      "Work out 15% of 200 for me.",
      "If I take 15 percent of 200, what do I get?",
      "Find 15 per cent of 200.",
    ],
  ],
])("six wordings collapse to one or two: %j", async (prompts) => {
  expect(await flagged(prompts)).toBeGreaterThanOrEqual(4);
});

test("six questions on one topic all stay", async () => {
  const prompts = [
    "How often should I feed a sourdough starter?",
    "Can I freeze a sourdough starter?",
    "Why does my sourdough starter smell like acetone?",
    "What flour is best for a sourdough starter?",
    "How do I know when my sourdough starter is ready to use?",
    "How do I make a sourdough starter from scratch?",
  ];
  expect(await flagged(prompts)).toBe(0);
});

test.each([
  ["What is 15% of 200?", "What is 20% of 200?"],
  ["What is 15% of 200?", "What is 200% of 15?"],
  ["Plan a menu for twenty five guests.", "Plan a menu for twenty guests."],
  ["Remind me at 7am", "Remind me at 7pm"],
  ["What caused World War I?", "What caused World War II?"],
  ["Write a birthday message for Anna.", "Write a birthday message for Anne."],
  ["is the museum open on monday?", "is the museum open on tuesday?"],
  ["Which foods are safe for dogs?", "Which foods aren't safe for dogs?"],
  ["Which foods are safe for dogs?", "Which foods are unsafe for dogs?"],
  ["What should I eat before a run?", "What should I eat after a run?"],
  ["How do I turn on dark mode?", "How do I turn off dark mode?"],
  ["How do I encrypt a file?", "How do I decrypt a file?"],
  ["How do I convert Celsius to Fahrenheit?", "How do I convert Fahrenheit to Celsius?"],
  ["Find a train from Leeds to York.", "Find a train to Leeds from York."],
  ["Can a landlord sue a tenant?", "Can a tenant sue a landlord?"],
  ["Why did the dog chase the cat?", "Why was the dog chased by the cat?"],
  ["Did Alice lend money to Bob?", "Did Bob lend money to Alice?"],
  ["Who kills Hamlet?", "Who does Hamlet kill?"],
  ["Should I tell my boss that I am leaving?", "When should I tell my boss that I am leaving?"],
  ["What is inflation?", "How is inflation measured?"],
  ["When was the Eiffel Tower built?", "Why was the Eiffel Tower built?"],
  ["How do I sort a list in Python?", "How do I shuffle a list in Python?"],
  ["What's covered under the warranty?", "What's covered under the extended warranty?"],
  [`${PASSAGE} Summarise this.`, `${PASSAGE} Translate this.`],
])("%j and %j both stay", async (...prompts) => {
  expect(await flagged(prompts)).toBe(0);
});

test.each([
  [
    "What is the difference between a virus and a bacterium?",
    "What is the difference between a bacterium and a virus?",
  ],
  ["Why did the dog chase the cat?", "Why was the cat chased by the dog?"],
  ["Find a train from Leeds to York.", "Find a train to York from Leeds."],
  ["Which foods are not safe for dogs?", "Which foods are unsafe for dogs?"],
  ["When was the Eiffel Tower built?", "In what year was the Eiffel Tower built?"],
  ["What is the capital of France?", "Which city is the French capital?"],
])("%j and %j say the same", async (...prompts) => {
  expect(await flagged(prompts)).toBe(1);
});

test("the command needs no flavor, names the earlier row, and keeps rows that pass again", async () => {
  const kept = join(scratch(), "kept.jsonl");
  const { code, stdout } = await agar(["check", corpusOf(SKY), "--only", "paraphrase", "--keep", kept, "--json"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).findings[0]).toMatchObject({ line: 2, detail: { row: expect.stringMatching(/:1$/) } });
  expect((await check(kept, { only: ["paraphrase"] })).failed).toBe(0);
  expect(await flagged(SKY, { threshold: 0.9999 })).toBe(0);
});

test("a script that the embedder cannot read is not taken for one question", async () => {
  const notices = [];
  const prompts = ["猫の飼い方について教えてください。", "日本の歴史について教えてください。"];
  expect(await flagged(prompts, { onNotice: (notice) => notices.push(notice) })).toBe(0);
  expect(notices).toContainEqual({ type: "warning", message: expect.stringContaining("multilingual") });
});

test("on a stage, no answer to a paraphrase is bought, and a top-up remembers the earlier scenarios", async () => {
  const others = ["How do I boil an egg?", "Who painted the ceiling?"];
  const scenarios = [SKY[0], SKY[1], others[0], SKY[4], others[1]];
  const model = scripted((prompt) => (prompt.startsWith("Invent") ? scenarios.shift() : undefined));
  const flavor = {
    name: "t",
    count: 2,
    models: { writer: "openai/x" },
    stages: [
      { name: "scenario", model: "writer", prompt: "Invent a question.", rules: [{ id: "paraphrase" }] },
      { name: "answer", model: "writer", prompt: "Answer: {{ scenario }}" },
    ],
    record: {
      messages: [
        { role: "user", content: "{{ scenario }}" },
        { role: "assistant", content: "{{ answer }}" },
      ],
    },
  };
  const { folder } = await run(writeScratch("flavor.yaml", stringify(flavor)), { model, out: join(scratch(), "run") });
  await topup(folder, { model, to: 3 });
  const asked = rowsOf(folder, "dataset.jsonl").map(({ messages }) => messages[0].content);
  expect(asked.toSorted()).toEqual([others[0], others[1], SKY[0]]);
  expect(model.prompts.filter((prompt) => prompt.startsWith("Answer"))).toHaveLength(3);
  expect((await check(folder)).failed).toBe(0);
});

test("a quick search finds close rewordings and every copy, however far apart, and keeps near misses", async () => {
  const firsts = ["How do I convert Celsius to Fahrenheit?", "Is a fiddle the same thing as a violin?", SKY[0]];
  const between = Array.from({ length: 3000 }, (_, order) => `Order ${order} holds ${order + 7000} lanterns.`);
  const repeats = ["Are the violin and the fiddle the same thing?", ...Array(40).fill("why is the sky blue")];
  const corpus = corpusOf([...firsts, ...between, "How do I convert Fahrenheit to Celsius?", ...repeats]);
  const { stdout } = await agar(["check", corpus, "--only", "paraphrase", "--quick", "--json"]);
  const originals = JSON.parse(stdout).findings.map(({ detail }) => detail.row.split(":").at(-1));
  expect(originals).toEqual(["2", ...Array(40).fill("3")]);
});

test("a quick search is refused where it would do nothing", async () => {
  const corpus = corpusOf(SKY);
  await expect(check(corpus, { only: ["near-duplicate"], quick: true })).rejects.toMatchObject({ code: "idle-flag" });
  await expect(flagged(SKY, { quick: true, embedder: "local/other/model" })).rejects.toThrow(/default embedder/);
});
