import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ModelError } from "agar";
import { expect, it } from "vitest";
import { answering, answersFile, judgeFailing, measure } from "./support/answers.js";
import { agar, scratch, simulate, writeScratch } from "./support/runs.js";

const PROMPTS = ["Pick a plum.", "Pick a fruit.", "Go on.", "Say no.", "Say nothing.", "Read all this."];

/** A user's own flavor, with no module. */
function ownFlavor(more = "") {
  const file = writeScratch(
    "flavor.yaml",
    `name: plums
count: 1
models: { writer: openai/gpt-4.1-mini, judge: openai/gpt-4.1-mini }
evals: { fruit: fruit.txt }
stages: [{ name: draft, model: writer, prompt: Write. }]
record: { messages: [{ role: user, content: Hello }, { role: assistant, content: "{{ draft }}" }] }
rules:
  - { id: no-plum, ban: [plum] }
  - { id: only-b, when: { bucket: all }, ban: [pear] }
  - { id: asks-nicely, in: user, require: [please] }
${more}`,
  );
  writeFileSync(join(dirname(file), "fruit.txt"), PROMPTS.join("\n"));
  return file;
}

it("gives each rule's rate over the whole answers, and counts the others apart", async () => {
  const replies = ["A pear.", "A plum.", { text: "A plum and", stop: "length" }, { text: "", stop: "refusal" }, " "];
  const model = answering("own/model", (prompt) => {
    if (prompt === PROMPTS[5]) throw new ModelError("request", "Too long.");
    return replies[PROMPTS.indexOf(prompt)];
  });
  model.price = { input: 1, output: 1 };
  const flavor = ownFlavor('graders: [{ id: kind, judge: { model: judge, prompt: "{{ transcript }}" } }]');
  const models = { judge: judgeFailing("A pear.") };
  const result = await measure(flavor, { model, models });
  expect(result.arms).toMatchObject([
    {
      thinking: false,
      decoding: { temperature: 0, max_tokens: 1024 },
      counts: { answered: 2, "cut-off": 1, refused: 1, empty: 1, failed: 1 },
    },
  ]);
  expect(result.figures.rules).toMatchObject([
    { label: "fruit: kind", hits: 1, n: 2 },
    { label: "fruit: no-plum", hits: 1, n: 2 },
    { label: "fruit: only-b", n: 0, value: null },
  ]);
  expect(JSON.parse(readFileSync(join(result.folder, "eval.json"), "utf8"))).toEqual(result);

  const saved = await measure(flavor, { answers: join(result.folder, "answers.jsonl"), models, out: result.folder });
  expect([saved.arms, saved.tables]).toEqual([result.arms, result.tables]);
  expect(await measure(flavor, { model, models, out: result.folder })).toEqual(result);
  expect([model.requests.length, models.judge.requests.length]).toEqual([6, 2]);
  await measure(flavor, { model, models, out: result.folder, maxTokens: 2000 });
  expect(
    model.requests
      .slice(6)
      .map(({ messages }) => messages[0].content)
      .sort(),
  ).toEqual([PROMPTS[2], PROMPTS[5]]);
});

it("goes on after an interrupt without asking anything twice", async () => {
  const abort = new AbortController();
  const model = answering("own/model", () => "A plum.");
  const [flavor, out] = [ownFlavor(), scratch()];
  const options = { model, out, concurrency: 1, signal: abort.signal, onAnswer: () => abort.abort() };
  await expect(measure(flavor, options)).rejects.toMatchObject({ reason: "interrupted" });
  expect(model.requests.length).toBeLessThan(6);
  expect((await measure(flavor, { model, out })).figures.rules[0]).toMatchObject({ hits: 6 });
  expect(model.requests).toHaveLength(6);
});

it("asks a free model anew once a job has finished, and keeps the earlier answers and verdicts", async () => {
  let fruit = "plum";
  const model = answering("own/model", () => `A ${fruit}.`);
  const flavor = ownFlavor('graders: [{ id: kind, judge: { model: judge, prompt: "{{ transcript }}" } }]');
  const options = { model, models: { judge: judgeFailing("fig") }, out: scratch() };
  const hits = async (more) => (await measure(flavor, { ...options, ...more })).figures.rules[1].hits;
  expect([await hits(), await hits()]).toEqual([6, 6]);
  expect([model.requests.length, options.models.judge.requests.length]).toEqual([12, 6]);
  const earlier = ["answers.jsonl", "eval.json"].map((name) => readFileSync(join(options.out, name), "utf8"));

  fruit = "fig";
  const abort = new AbortController();
  await expect(hits({ concurrency: 1, signal: abort.signal, onAnswer: () => abort.abort() })).rejects.toBeDefined();
  expect([await hits(), model.requests.length]).toEqual([0, 18]);
  const revisions = join(options.out, "revisions");
  const kept = readdirSync(revisions).sort();
  expect(kept.map((name) => readFileSync(join(revisions, name), "utf8"))).toEqual(earlier);

  fruit = "plum";
  rmSync(join(options.out, "eval.json"));
  expect(await hits()).toBe(6);
});

it("asks a self-hosted model again, in a folder of release 0.1.0 too, and a paid one never", async () => {
  const { env, requests } = await simulate();
  const [flavor, out] = [ownFlavor(), scratch()];
  const options = { model: "vllm/organism", control: "openai/gpt-4.1-mini", env, out };
  await measure(flavor, options);
  const journal = join(out, "calls.jsonl");
  writeFileSync(journal, readFileSync(journal, "utf8").replace(/.*"measured".*\n/, ""));
  await measure(flavor, options);
  expect(requests.slice(12).map(({ model }) => model)).toEqual(PROMPTS.map(() => "organism"));
});

it("refuses to compare across thinking modes, before it asks", async () => {
  const flavor = ownFlavor();
  const model = answering("own/model", () => "A plum.");
  const thought = answersFile([{ response: "<think>A plum?</think>A pear." }]);
  const mixed = answersFile([true, false].map((thinking) => ({ response: "A pear.", thinking })));
  for (const options of [{ model, controlAnswers: thought }, { answers: mixed }]) {
    await expect(measure(flavor, options)).rejects.toMatchObject({ code: "mixed-modes" });
  }
  expect(model.requests).toEqual([]);
  const control = answering("own/thinker", () => ({ text: "A pear.", reasoning: "Unasked." }));
  await expect(measure(flavor, { model, control })).rejects.toMatchObject({ code: "mixed-modes" });
});

it("reads a spreadsheet's answers, and an unclosed think block as cut off", async () => {
  const answers = writeScratch(
    "a.csv",
    "\ufeffprompt,response,truncated\r\nOne,A plum.,FALSE\r\nTwo,A plum,TRUE\r\nThree,<think>A plum,FALSE\r\nFour,,FALSE\r\n",
  );
  const { arms } = await measure(ownFlavor(), { answers });
  expect(arms).toMatchObject([{ name: "a", counts: { answered: 1, "cut-off": 2, empty: 1 } }]);
});

it("refuses what it cannot honour", async () => {
  const flavor = ownFlavor();
  const answers = answersFile([{ config: "a", response: "A pear." }]);
  const model = answering("own/model", () => "A plum.");
  for (const [code, options] of [
    ["nothing-to-measure", {}],
    ["bad-answer", { answers: answersFile([{ prompt: "Hello?" }]) }],
    ["idle-flag", { answers, baseline: "own/base" }],
    ["idle-flag", { answers, temperature: 0 }],
    ["unknown-config", { answers, control: "b" }],
    ["repeated-config", { answers, controlAnswers: answers }],
    ["repeated-config", { model, control: model }],
    ["bad-output", { model, answers, out: dirname(answers) }],
  ]) {
    await expect(measure(flavor, options)).rejects.toMatchObject({ code });
  }
  expect(model.requests).toEqual([]);
});

it("stops at the cap on the command line, goes on, and then pays nothing", async () => {
  const { env, requests } = await simulate({ reply: () => "A plum." });
  const args = ["eval", ownFlavor(), "--model", "openai/gpt-4.1-mini", "--control", "anthropic/claude-haiku-4-5"];
  const options = { env, cwd: scratch() };
  expect((await agar([...args, "--max-cost", "0"], options)).code).toBe(3);
  const first = await agar([...args, "--max-cost", "1"], options);
  expect(first).toMatchObject({ code: 0, stdout: expect.stringMatching(/no-plum.*\(control\) +6 +6 +100\.0%/) });
  expect(JSON.parse((await agar([...args, "--json"], options)).stdout).cost_usd).toBeGreaterThan(0);
  expect(requests).toHaveLength(12);
});

it("refuses an --out that is a file or a run, before it asks anything", async () => {
  const model = answering("own/model", () => "A plum.");
  const file = writeScratch("journal.jsonl", "");
  for (const [out, code] of [
    [file, "unwritable-folder"],
    [join(file, "eval"), "unwritable-folder"],
    [dirname(file), "out-is-input"],
  ]) {
    await expect(measure(ownFlavor(), { model, out })).rejects.toMatchObject({ code });
  }
  expect([model.requests, readdirSync(dirname(file))]).toEqual([[], ["journal.jsonl"]]);
});

it("previews its calls with no key, at a cost that the real ones stay under", async () => {
  const flavor = ownFlavor('graders: [{ id: kind, judge: { model: judge, prompt: "{{ transcript }}" } }]');
  const cwd = scratch();
  const args = ["eval", flavor, "--model", "openai/gpt-4.1", "--json"];
  const preview = JSON.parse((await agar([...args, "--dry-run"], { cwd })).stdout);
  expect(preview.stages).toMatchObject([
    { stage: "answer", model: "openai/gpt-4.1", calls: 6 },
    { stage: "judge:kind", model: "openai/gpt-4.1-mini", calls: 6 },
  ]);
  expect(readdirSync(cwd)).toEqual([]);
  const { env, requests } = await simulate({
    reply: ({ body }) => (body.response_format ? undefined : "It is a plum."),
  });
  const { cost_usd } = JSON.parse((await agar(args, { cwd, env })).stdout);
  expect(requests).toHaveLength(12);
  expect(cost_usd).toBeLessThan(preview.worst_usd);
});
