import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { previewRun, previewTopup, resume, topup } from "agar";
import { expect, test } from "vitest";
import { ask, flavorOf, start } from "./support/flavors.js";
import { scripted } from "./support/models.js";
import { countBy, rowsOf, writeScratch } from "./support/runs.js";

function lister() {
  let serial = 0;
  return scripted((prompt) => {
    const [, count, about] = /^List (\d+) (.*)/.exec(prompt) ?? [];
    return count && Array.from({ length: count }, () => `${about} #${++serial}`).join("\n");
  });
}

const nested = {
  count: 24,
  axes: { topic: ["cats", "dogs"], tone: ["dry", "warm"] },
  stages: [
    ask("kind", "List {{ fan_out }} {{ topic }}", { fan_out: 4 }),
    ask("idea", "List {{ fan_out }} for {{ kind }}", { fan_out: 3 }),
    ask("draft", "Write {{ idea }} in a {{ tone }} way"),
  ],
  record: { text: "{{ draft }}", metadata: { kind: "{{ kind }}", idea: "{{ idea }}" } },
};

test("nested fan-outs give each slot its own item, under a parent that matches its plan values", async () => {
  const model = lister();
  const { folder, manifest } = await start(flavorOf(nested), model);
  const rows = rowsOf(folder, "dataset.jsonl").map(({ metadata }) => metadata);
  expect(
    rows.filter(({ topic, kind, idea }) => kind.startsWith(topic) && idea.startsWith(`for ${kind} #`)),
  ).toHaveLength(24);
  expect([manifest.usage.kind.calls, manifest.usage.idea.calls]).toEqual([2, 8]);
  await topup(folder, { model, to: 26 });
  await topup(folder, { model, to: 30 });
  expect(new Set(rowsOf(folder, "dataset.jsonl").map(({ metadata }) => metadata.idea)).size).toBe(30);
  expect(model.prompts.filter((prompt) => prompt.startsWith("List 3"))).toHaveLength(14);
});

test("reuse repeats the earlier run's draws, so only an edited stage is bought again", async () => {
  const first = await start(flavorOf(nested), lister());
  const model = lister();
  await start(flavorOf({ ...nested, stages: [...nested.stages, ask("title", "Name {{ draft }}")] }), model, {
    reuse: first.folder,
  });
  expect(countBy(model.prompts, (prompt) => prompt.split(" ")[0])).toEqual({ Name: 24 });
});

test("a fan-out that only repeats itself is given up", async () => {
  const model = scripted((prompt) => (prompt.startsWith("List") ? "same" : undefined));
  const { manifest } = await start(
    flavorOf({ count: 5, stages: [ask("idea", "List", { fan_out: 5 })], record: { text: "{{ idea }}" } }),
    model,
  );
  expect(manifest).toMatchObject({
    counts: { accepted: 1 },
    stop: { reason: "stuck", short: [{ rule: "duplicate" }] },
  });
  expect(model.prompts.length).toBeLessThan(12);
});

test("a pool skips no prompt and uses none twice across stops, and a dry one is rescued with more", async () => {
  const prompts = Array.from({ length: 30 }, (_, index) => `Prompt ${index}`);
  const flavor = flavorOf(
    {
      count: 35,
      stages: [{ name: "request", pool: "pool.txt" }, ask("answer", "{{ request }}")],
      record: { prompt: "{{ request }}", completion: "{{ answer }}" },
    },
    { "pool.txt": [...prompts, "PROMPT  0"].join("\n") },
  );
  const controller = new AbortController();
  const model = scripted(() => void (model.prompts.length === 10 && controller.abort()));
  const { folder } = await start(flavor, model, { signal: controller.signal, concurrency: 2 });
  const { manifest } = await resume(folder, { model });
  expect(
    rowsOf(folder, "dataset.jsonl")
      .map(({ prompt }) => prompt)
      .sort(),
  ).toEqual(prompts.toSorted());
  expect(manifest.stop).toMatchObject({
    short: [{ missing: 5, rule: "pool-empty" }],
    fix: expect.stringContaining("--pool"),
  });
  const more = writeScratch("more.txt", [...prompts, ..."abcde"].join("\n"));
  expect((await resume(folder, { model, pools: [more] })).status).toBe("complete");
  expect(model.prompts.toSorted()).toEqual([...prompts, ..."abcde"].sort());
});

test("an unparseable reply is retried with the reason; tags become turns and tool calls", async () => {
  const replies = [
    "<reply>Hi</reply>",
    '<thought>Hm</thought><reply>Hi</reply><calls>[{"name": "wave", "arguments": {"hand": 1}}]</calls>',
  ];
  const model = scripted(() => replies.shift());
  const turn = {
    role: "assistant",
    content: "{{ act.reply }}",
    reasoning_content: "{{ act.thought }}",
    tool_calls: "{{ act.calls }}",
  };
  const flavor = flavorOf({
    stages: [ask("act", "Act", { tags: { thought: "text", reply: "text", calls: "json" } })],
    record: {
      messages: [{ role: "user", content: "Go" }, turn, { role: "user", content: "Never", unless: { bucket: "all" } }],
    },
  });
  const { folder } = await start(flavor, model);
  expect(model.prompts[1]).toContain("<thought> block is missing");
  expect(rowsOf(folder, "dataset.jsonl")[0].messages.slice(1)).toEqual([
    {
      role: "assistant",
      content: "Hi",
      reasoning_content: "Hm",
      tool_calls: [{ type: "function", function: { name: "wave", arguments: { hand: 1 } } }],
    },
  ]);
});

test("samples are ranked by a grader, and an output's own layout is linted too", async () => {
  const replies = ["hm", "yes yes", "yes", "yes yes", "rude", "yes"].reverse();
  const flavor = flavorOf({
    count: 1,
    stages: [ask("answer", "Say", { samples: 3, select: { by: "yes", keep: "most" }, retry: "resample" })],
    record: { prompt: "Q", completion: "{{ answer }}" },
    outputs: {
      pairs: {
        file: "pairs.jsonl",
        record: { prompt: "Q", chosen: "{{ answer }}", rejected: "{{ answer_samples | last }}" },
      },
    },
    graders: [{ id: "yes", ban: ["yes"] }],
    rules: [{ id: "polite", ban: ["rude"] }],
  });
  const { folder } = await start(
    flavor,
    scripted(() => replies.shift()),
  );
  expect(rowsOf(folder, "pairs.jsonl")).toMatchObject([{ chosen: "yes yes", rejected: "hm" }]);
});

test("a judge that gives no verdict never passes a row, and its reason is fed back", async () => {
  const verdicts = ["?", "?", "?", '{"reason": "Too dull.", "pass": false}', '{"reason": "Fine.", "pass": true}'];
  const model = scripted((prompt) => (prompt.startsWith("Judge") ? verdicts.shift() : undefined));
  const flavor = flavorOf({
    stages: [ask("draft", "Write")],
    record: { text: "{{ draft }}" },
    rules: [{ id: "lively", judge: { model: "writer", prompt: "Judge {{ transcript }}" } }],
  });
  const { folder, manifest } = await start(flavor, model);
  expect(manifest.stages[0].retried).toEqual({ lively: 2 });
  expect(model.prompts.at(-2)).toContain("- Too dull.");
  expect(model.prompts.at(-1)).toContain(rowsOf(folder, "dataset.jsonl")[0].text);
});

test("several writers share every axis value evenly, and a module's code is frozen with the run", async () => {
  const flavor = flavorOf(
    {
      count: 40,
      module: "logic.ts",
      axes: { pick: ["x", "y"] },
      stages: [{ name: "die", compute: "die" }, ask("draft", "Write {{ die }}")],
      record: { text: "{{ draft }}", metadata: { writer: "{{ models.writer }}", die: "{{ die }}" } },
    },
    {
      "logic.ts":
        'import { shuffled } from "agar/kit"; import { faces } from "./faces.js"; export const compute = { die: (_: unknown, random: () => number) => shuffled(faces, random)[0] };',
      "faces.ts": "export const faces = [1, 2, 3];",
    },
  );
  const model = [scripted(undefined, "one"), scripted(undefined, "two")];
  const { folder } = await start(flavor, model);
  writeFileSync(join(dirname(flavor), "faces.ts"), "broken(");
  await topup(folder, { model, to: 80 });
  const rows = rowsOf(folder, "dataset.jsonl").map(({ metadata }) => metadata);
  expect(countBy(rows, ({ writer, pick }) => writer + pick)).toEqual({ onex: 20, oney: 20, twox: 20, twoy: 20 });
  expect([model[0].prompts.length, new Set(rows.map(({ die }) => die))]).toEqual([40, new Set([1, 2, 3])]);
});

test("a judge that falls silent takes back no accepted row", async () => {
  const rules = [{ id: "lively", judge: { model: "writer", prompt: "Judge {{ transcript }}" } }];
  const model = scripted((prompt) => (prompt.startsWith("Judge") ? '{"reason": "Fine.", "pass": true}' : undefined));
  const { folder } = await start(
    flavorOf({ count: 3, stages: [ask("draft", "Write")], record: { text: "{{ draft }}" }, rules }),
    model,
  );
  await expect(resume(folder, { model: scripted(undefined, "silent") })).rejects.toMatchObject({ code: "no-verdict" });
  expect((await resume(folder, { model })).manifest.counts).toMatchObject({ accepted: 3, rejected: 0 });
});

test("a reply that a later template cannot read costs one candidate, not the run", async () => {
  const plans = ['{"steps": []}', '{"steps": ["one"]}'];
  const flavor = flavorOf({
    stages: [
      ask("plan", "Plan", { json: { steps: { type: "array", items: { type: "string" } } } }),
      ask("draft", "Do {{ plan.steps[0] }}"),
    ],
    record: { text: "{{ draft }}" },
  });
  const { manifest } = await start(
    flavor,
    scripted(() => plans.shift()),
  );
  expect(manifest).toMatchObject({ status: "complete", buckets: { all: { rejected_by_rule: { unparseable: 1 } } } });
});

test("a fan-out that was given up is tried afresh on resume", async () => {
  const { folder, status } = await start(
    flavorOf({ ...nested, count: 200 }),
    scripted(() => " "),
  );
  expect([status, (await resume(folder, { model: lister() })).status]).toEqual(["stopped", "complete"]);
});

test("two pool stages share no prompt, and prompts turned down for free never make a bucket give up", async () => {
  const pool = Array.from({ length: 500 }, (_, index) => `${index % 25 ? "Bad" : "Good"} ${index}`).join("\n");
  const stages = [..."AB"].map((bucket) => ({ name: "request", pool: "pool.txt", when: { bucket } }));
  const flavor = flavorOf(
    { count: 20, buckets: [..."AB"], stages, record: { text: "{{ request }}" }, rules: [{ id: "bad", ban: ["bad"] }] },
    { "pool.txt": pool },
  );
  const { status, folder } = await start(flavor, scripted());
  expect([status, rowsOf(folder, "rejected.jsonl").filter(({ rule }) => rule === "duplicate")]).toEqual([
    "complete",
    [],
  ]);
});

test("a pair with nothing to prefer is rejected", async () => {
  const flavor = flavorOf({
    stages: [ask("good", "Good"), ask("bad", "Bad")],
    record: { prompt: "Q", chosen: "{{ good }}", rejected: "{{ bad }}" },
  });
  const replies = ["Same.", "Same.", "Other."];
  expect(
    rowsOf(
      (
        await start(
          flavor,
          scripted(() => replies.shift()),
        )
      ).folder,
      "dataset.jsonl",
    ),
  ).toMatchObject([{ rejected: "Other." }]);
});

test("a dry run says how far a pool goes, by bucket, after the rules and what a run has used", async () => {
  const pool = Array.from({ length: 30 }, (_, index) => `${index % 3 ? "Good" : "Bad"} ${index}`).join("\n");
  const flavor = flavorOf(
    {
      count: 30,
      buckets: [..."AB"],
      stages: [{ name: "request", pool: "pool.txt" }, ask("answer", "{{ request }}")],
      record: { prompt: "{{ request }}", completion: "{{ answer }}" },
      rules: [{ id: "bad", in: "user", ban: ["bad"] }],
    },
    { "pool.txt": pool },
  );
  const warnings = [];
  const onProgress = ({ message }) => warnings.push(message);
  expect((await previewRun(flavor, { count: 20, onProgress })).pools).toMatchObject([{ rows: 20, short: {} }]);
  expect(warnings).toEqual([]);
  expect((await previewRun(flavor, { onProgress })).pools).toEqual([
    { stage: "request", prompts: 30, rows: 30, rejected: { bad: 10 }, short: { A: 5, B: 5 } },
  ]);
  expect(warnings).toEqual([expect.stringContaining("bucket B would be about 5 short")]);
  const { folder, dataset } = await start(flavor, scripted(), { count: 10 });
  for (const [corpus, more] of [
    [folder, {}],
    [dataset, { flavor }],
  ]) {
    expect((await previewTopup(corpus, { ...more, bucket: "A", to: 18 })).pools[0].short).toEqual({ A: 3 });
  }
});
