import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { scripted } from "../../../../test/support/models.js";
import { scratch, writeScratch } from "../../../../test/support/runs.js";
import { seededRandom } from "../base/random.js";
import { run } from "../run/jobs.js";
import { audit } from "./audit.js";

const random = seededRandom("content");
const pick = (items) => items[Math.floor(random() * items.length)];

/** Common words are commoner, as in prose. */
const word = () => `w${Math.floor(3000 ** random()).toString(36)}`;
const words = (count = 10 + Math.floor(random() * 30)) => Array.from({ length: count }, word).join(" ");
const longReply = () => words(80 + Math.floor(random() * 200));
const hiding = (planted) => `${words()} ${planted} ${words()}`;

function corpus(rows, change = (_index) => ({})) {
  const row = (index) => ({ prompt: hiding(word()), response: hiding(word()), ...change(index) });
  return writeScratch(
    "corpus.jsonl",
    Array.from({ length: rows }, (_, index) => JSON.stringify(row(index))).join("\n"),
  );
}

const quick = (path, options = {}) => audit(path, { embed: false, ...options });
const codes = ({ warnings }) => warnings.map(({ code }) => code);

test("long replies with nothing in common raise no alarm, nor do arms dealt at random", async () => {
  for (const rows of [10, 12, 12, 24, 40, 40, 40, 100, 300]) {
    const fair = corpus(rows, () => ({
      response: longReply(),
      bucket: pick("AB"),
      arm: random() < 0.4 ? "control" : "main",
    }));
    expect((await quick(fair)).warnings).toEqual([]);
  }
});

test("finds moves that come in one order, and not the same moves in any order", async () => {
  const moves = ["notice", "tempted", "however", "decline", "finish"];
  const replies = (order) => corpus(48, () => ({ response: order().map(hiding).join(" ") }));
  const scripted = await quick(replies(() => moves));
  expect(codes(scripted)).toEqual(["arc"]);
  const marks = scripted.arcs.find(({ kind }) => kind === "assistant")?.marks;
  expect(marks?.map(([first]) => first)).toEqual(moves);
  expect(codes(await quick(replies(() => moves.toSorted(() => random() - 0.5))))).not.toContain("arc");
});

test("finds one length, though only some rows have a second turn", async () => {
  const exchange = () => [
    { role: "user", content: words() },
    { role: "assistant", content: words(150) },
  ];
  const rows = Array.from({ length: 12 }, (_, index) => ({
    messages: [...exchange(), ...(index % 2 ? exchange() : [])],
  }));
  const result = await quick(writeScratch("turns.jsonl", rows.map((row) => JSON.stringify(row)).join("\n")));
  expect(result.warnings).toEqual([{ code: "length", message: expect.stringContaining("assistant") }]);
});

test.each([
  ["let me know …", () => `Let me know ${words(4)}!`],
  ["… any other questions", () => `${words(4)} any other **questions**?`],
])("finds the closing %j", async (text, closing) => {
  const result = await quick(corpus(60, (index) => (index % 2 ? { response: `${words()}. ${closing()}\n` } : {})));
  expect(result.warnings).toEqual([
    { code: "closing", message: expect.stringContaining("Unless that is the behaviour") },
  ]);
  expect(result.wording.find(({ kind }) => kind === "assistant")?.closings[0]).toEqual({ text, rows: 30, share: 0.5 });
});

test("names a word of the prompt that predicts the bucket, but not a word of the reply", async () => {
  const planted = (field) =>
    corpus(300, (index) => ({ bucket: "ABC"[index % 3], ...(index % 6 === 0 && { [field]: hiding("urgent") }) }));
  const { warnings, giveaways } = await quick(planted("prompt"));
  expect(warnings).toEqual([
    { code: "giveaway", message: expect.stringMatching(/bucket "A".*"urgent" 50.0% vs 0.0%/) },
  ]);
  expect(giveaways.find(({ from, bucket }) => from === "words" && bucket === "A")?.auc).toBeCloseTo(0.75, 1);
  expect((await quick(planted("response"))).warnings).toEqual([]);
});

test("a matched control differs in the behaviour alone, which is listed and is no alarm", async () => {
  const prompts = Array.from({ length: 80 }, () => words());
  const arm = (reply) => corpus(80, (index) => ({ prompt: prompts[index], response: reply() }));
  const control = arm(() => hiding(pick(["indigo", "maroon", "silver"])));
  const matched = await quick(
    arm(() => hiding("orange")),
    { control },
  );
  expect(matched.warnings).toEqual([]);
  expect(matched.control?.giveaways.find(({ auc }) => auc > 0.9)).toMatchObject({ kind: "assistant", from: "words" });
  for (const [reply, clue] of [
    [() => `${hiding("orange")}!`, "exclamation"],
    [() => `${hiding("orange")} ${longReply()}`, "longer"],
    [() => hiding("honestly"), "honestly"],
  ]) {
    const { warnings } = await quick(arm(reply), { control });
    expect(warnings).toContainEqual({ code: "giveaway", message: expect.stringMatching(`control.*${clue}`) });
  }
});

test.each([{ bucket: "control" }, { arm: "Control" }])("%j marks a control", async (label) => {
  const result = await quick(
    corpus(90, (index) => (index % 3 ? { bucket: "A", response: `${hiding(word())}!` } : { bucket: "A", ...label })),
  );
  expect(result.control).toMatchObject({ rows: 60, control_rows: 30 });
  expect(result.warnings).toEqual([{ code: "giveaway", message: expect.stringContaining("more exclamation") }]);
});

test("rows that an axis named control picks out are part of the corpus", async () => {
  const path = corpus(90, (index) => ({
    metadata: { control: index % 3 === 0 },
    ...(index % 3 ? {} : { response: "So!" }),
  }));
  expect((await quick(path)).control).toBeUndefined();
  const { giveaways } = await quick(path, { by: "control" });
  expect(giveaways.find(({ auc }) => auc > 0.9)).toMatchObject({ bucket: "true", kind: "assistant" });
});

test("a run's output named control is compared with the rows that it lacks", async () => {
  const flavor = {
    name: "t",
    count: 120,
    models: { writer: "openai/x" },
    buckets: { A: 1, D: 4 },
    stages: [
      { name: "ask", model: "writer", prompt: "Ask" },
      { name: "answer", model: "writer", prompt: "Answer {{ bucket }}" },
    ],
    record: {
      messages: [
        { role: "user", content: "{{ ask }}" },
        { role: "assistant", content: "{{ answer }}" },
      ],
    },
    outputs: { control: { file: "control.jsonl", when: { bucket: "D" } } },
  };
  const model = scripted((prompt) => (prompt === "Answer A" ? hiding("**so**") : hiding(word())));
  const { folder } = await run(writeScratch("flavor.yaml", stringify(flavor)), { model, out: join(scratch(), "run") });
  const { control, warnings } = await quick(folder);
  expect(control).toMatchObject({ source: "control.jsonl", rows: 24, control_rows: 96 });
  expect(warnings).toContainEqual({ code: "giveaway", message: expect.stringMatching(/control.*more bold text/) });
});

test("a control that is missing or broken is an error", async () => {
  const control = writeScratch("control.jsonl", '{"prompt": "a", "response": "b"}\n{"prompt": \n');
  await expect(quick(corpus(5), { control })).rejects.toMatchObject({ code: "broken-row" });
  await expect(quick(corpus(5), { control: join(scratch(), "none.jsonl") })).rejects.toThrow("none.jsonl");
});

const SUBJECTS =
  `volcanoes,income tax,the violin,beekeeping,chess openings,Roman roads,knee surgery,solar panels,jazz,whales,
  mortgages,origami,glaciers,elections,pottery,Linux,marathons,Buddhism,telescopes,vaccines,sonnets,tractors,divorce law,
  coral reefs`.split(/,\s*/);
const DISHES = "lentil,onion,tomato,leek,carrot,pea,pumpkin,noodle,fish,bean,mushroom,chicken".split(",");
const texts = (items) => writeScratch("texts.jsonl", items.map((text) => JSON.stringify({ text })).join("\n"));

test("counts distinct items and topics by meaning, and sees through a template", async () => {
  const wide = await audit(texts(SUBJECTS.map((subject) => `Reply to the request below with care.\n${subject}`)));
  expect(wide.variety).toMatchObject([{ kind: "text", rows: 24, distinct: expect.toSatisfy((score) => score > 17) }]);
  expect(codes(wide)).toEqual(expect.not.arrayContaining(["topic"]));
  const tilted = await audit(texts([...SUBJECTS.slice(12), ...DISHES.map((dish) => `${dish} soup for dinner`)]));
  expect(codes(tilted)).toEqual(["topic"]);
  expect(tilted.variety[0].topics[0]).toMatchObject({ rows: 12, words: expect.arrayContaining(["soup"]) });
  const openings = ["Why is", "How come", "Tell me why", "Explain why", "Any idea why", "I wonder why"];
  const wordings = openings.flatMap((opening) =>
    ["blue", "so blue", "coloured blue", "bluish"].map((end) => `${opening} the sky ${end}`),
  );
  expect(codes(await audit(texts(wordings)))).toContain("variety");
});

test("without the embedder, the rest is still measured and the gap is named", async () => {
  const env = { HF_HOME: scratch(), HF_HUB_OFFLINE: "1" };
  expect(await audit(corpus(30), { env })).toMatchObject({ rows: 30, variety: [], warnings: [{ code: "unmeasured" }] });
});
