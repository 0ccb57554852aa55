import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { check, evaluate, fix, previewEval, previewRun, resume, run, status, topup } from "agar";
import { describe, expect, test } from "vitest";
import { scripted } from "./support/models.js";
import { agar, countBy, linesOf, rowsOf, scratch, simulate, writeScratch } from "./support/runs.js";

const RECIPE = "examples/scored-judge/flavor.yaml";
const SCORE = { model: "judge", prompt: "Score {{ transcript }}", scale: [1, 5], pass: { min: 4 }, save_as: "quality" };
const TONE = { model: "judge", prompt: "Class {{ transcript }}", classes: ["dry", "warm"], save_as: "tone" };

function flavorOf(changes = {}) {
  const flavor = {
    name: "scored",
    count: 6,
    models: { writer: "vllm/none", judge: "vllm/none" },
    stages: [{ name: "draft", model: "writer", prompt: "Write." }],
    record: {
      messages: [
        { role: "user", content: "Hello" },
        { role: "assistant", content: "{{ draft }}" },
      ],
    },
    rules: [{ id: "good", judge: SCORE }],
    ...changes,
  };
  return writeScratch("flavor.yaml", JSON.stringify(flavor, null, 1));
}

const worthOf = (text) => Number(/worth (\d)/.exec(text)[1]);

/** The writer says what each text is worth, and the judge agrees. */
function cast(verdict = (prompt) => (prompt.startsWith("Score") ? { score: worthOf(prompt) } : { class: "Warm " })) {
  let texts = 0;
  const writer = scripted(() => `Text ${++texts}, worth ${3 + (texts % 3)}.`, "writer");
  const judge = scripted((prompt) => JSON.stringify({ reason: "Seen.", ...verdict(prompt) }), "judge");
  return { writer, judge };
}

const out = () => join(scratch(), "run");
const saved = (folder, key) => rowsOf(folder, "dataset.jsonl").map(({ metadata }) => metadata[key]);
const worths = (folder) => rowsOf(folder, "dataset.jsonl").map(({ messages }) => worthOf(messages[1].content));

describe("the recipe", () => {
  test("is short, and its dry run prices both judges", async () => {
    expect(linesOf(RECIPE).length).toBeLessThan(60);
    const { estimate, row } = await previewRun(RECIPE, { env: {} });
    expect(row.metadata).toMatchObject({ aptness: "‹aptness›", reader: "‹reader›" });
    expect(estimate.stages.map(({ stage }) => stage)).toEqual(
      expect.arrayContaining(["judge:apt-comparison", "judge:reading-level"]),
    );
  });

  test.each([false, true])(
    "stops at the cap, resumes, and pays for no verdict twice (batch: %s)",
    async (batch) => {
      const { env, requests } = await simulate();
      const options = { env, batch, count: 8 };
      const { folder, manifest } = await run(RECIPE, { ...options, out: out(), maxCost: 0.001 });
      expect(manifest.stop.reason).toBe("budget");
      expect(manifest.spend.usd).toBeLessThanOrEqual(0.001);
      expect((await resume(folder, { env, maxCost: 5 })).status).toBe("complete");
      expect(saved(folder, "aptness")).toEqual(Array(8).fill(expect.toBeOneOf([4, 5])));
      expect(saved(folder, "reader")).toEqual(Array(8).fill(expect.toBeOneOf(["child", "adult", "specialist"])));
      const judged = requests.filter(({ prompt }) => prompt.includes("<assistant>"));
      expect(new Set(judged.map(({ prompt }) => prompt)).size).toBe(judged.length);
      expect(new Set(judged.map(({ mode }) => mode))).toEqual(new Set([batch ? "batch" : "online"]));
      const named = rowsOf(folder, "judgements.jsonl").map(({ id, row }) => `${id} ${row}`);
      for (const { id } of rowsOf(folder, "dataset.jsonl")) {
        expect(named).toEqual(expect.arrayContaining([`judge:apt-comparison ${id}`, `judge:reading-level ${id}`]));
      }
      expect((await agar(["check", folder])).stdout).toMatch(/apt-comparison +[45] +\d/);
    },
    60_000,
  );
});

describe("a judge that scores", () => {
  test("keeps the rows at the mark, saves their scores, and tells the writer why another failed", async () => {
    const models = cast();
    const { folder } = await run(flavorOf(), { models, out: out() });
    expect(saved(folder, "quality")).toEqual(worths(folder));
    expect(new Set(worths(folder))).toEqual(new Set([4, 5]));
    expect(models.judge.prompts).toHaveLength(models.writer.prompts.length);
    expect(models.writer.prompts.join()).toContain("Scored 3 on a scale of 1 to 5, which is too low. Seen.");
  });

  test.each([{ score: 6 }, { score: 0 }, { score: "high" }, { score: null }, { score: [5] }, { pass: true }])(
    "never passes a row on %j",
    async (verdict) => {
      const models = cast(() => verdict);
      const { manifest } = await run(flavorOf({ count: 1 }), { models, out: out() });
      expect(manifest).toMatchObject({ status: "stopped", counts: { accepted: 0 } });
      const corpus = writeScratch("rows.jsonl", '{"prompt": "Hi", "completion": "Yes."}');
      await expect(check(corpus, { flavor: flavorOf(), models })).rejects.toMatchObject({ code: "no-verdict" });
    },
  );

  test("buys no verdict again when the mark moves, and replaces the rows now below it", async () => {
    const models = cast();
    const { folder } = await run(flavorOf(), { models, out: out() });
    await fix(folder, { models, set: { "rules.good.judge.pass.min": 5 } });
    expect(saved(folder, "quality")).toEqual(Array(6).fill(5));
    expect(models.judge.prompts).toHaveLength(models.writer.prompts.length);
  });

  test("scores again a row that was edited by hand", async () => {
    const models = cast();
    const { folder, dataset } = await run(flavorOf(), { models, out: out() });
    writeFileSync(dataset, readFileSync(dataset, "utf8").replaceAll("worth 4", "worth 5"));
    await resume(folder, { models });
    expect(saved(folder, "quality")).toEqual(Array(6).fill(5));
    expect((await status(folder)).warnings).toEqual([]);
  });

  test("scores the rows of a corpus made elsewhere when it is topped up", async () => {
    const lines = [
      '{"prompt": "A", "completion": "One, worth 5.", "n": 12345678901234567890}',
      '{"prompt": "B", "completion": "Two, worth 1."}',
    ];
    const corpus = writeScratch("rows.jsonl", lines.join("\n"));
    const { folder } = await topup(corpus, { flavor: flavorOf(), models: cast(), to: 4, out: out() });
    expect(saved(folder, "quality")).toEqual([5, ...Array(3).fill(expect.toBeOneOf([4, 5]))]);
    expect(linesOf(folder, "dataset.jsonl")[0]).toContain("12345678901234567890");
  });

  test("names the candidate when it is a stage's own, or selects among samples", async () => {
    const judge = { ...SCORE, save_as: undefined };
    const stage = { name: "draft", model: "writer", prompt: "Write.", samples: 3, select: { by: "best" } };
    const stages = [{ ...stage, rules: [{ id: "early", judge }] }];
    const { folder, dataset } = await run(flavorOf({ stages, rules: [], graders: [{ id: "best", judge }] }), {
      models: cast(),
      out: out(),
    });
    const named = new Set(rowsOf(folder, "judgements.jsonl").map(({ id, row }) => `${id} ${row}`));
    expect(named).toEqual(new Set(rowsOf(dataset).flatMap(({ id }) => [`judge:best ${id}`, `judge:early ${id}`])));
  });

  test("names each row in a check, by its id or else its line", async () => {
    const corpus = writeScratch(
      "rows.jsonl",
      '{"id": "a", "prompt": "A", "completion": "worth 5"}\n{"prompt": "B", "completion": "worth 2"}',
    );
    expect(await check(corpus, { flavor: flavorOf(), models: cast() })).toMatchObject({
      verdicts: { good: { 2: 1, 5: 1 } },
      judgements: [
        { row: "a", rule: "good", pass: true, value: 5, reason: "Seen." },
        { row: `${corpus}:2`, rule: "good", pass: false, value: 2 },
      ],
      findings: [{ line: 2, detail: { score: 2 } }],
    });
  });

  test("grades an evaluation by its mark", async () => {
    const flavor = flavorOf({ evals: { set: "set.txt" }, graders: [{ id: "tone", judge: TONE }] });
    writeFileSync(join(dirname(flavor), "set.txt"), "One?\nTwo?\nThree?");
    const { writer, judge } = cast();
    const options = { model: writer, models: { judge }, out: out() };
    expect((await previewEval(flavor, options)).stages).toMatchObject([
      { calls: 3 },
      { stage: "judge:good", calls: 3 },
    ]);
    await evaluate(flavor, options);
    expect(judge.prompts.map(worthOf).sort()).toEqual([3, 4, 5]);
  });
});

describe("a grader that classifies", () => {
  const graders = [{ id: "tone", judge: TONE }];

  test("labels only the rows that pass, and an output can select by its label", async () => {
    const models = cast();
    const outputs = { warm: { file: "warm.jsonl", when: { tone: "warm" } } };
    const { folder } = await run(flavorOf({ graders, outputs }), { models, out: out() });
    await topup(folder, { models, to: 8 });
    expect(saved(folder, "tone")).toEqual(Array(8).fill("warm"));
    expect(linesOf(folder, "warm.jsonl")).toHaveLength(8);
    expect(countBy(models.judge.prompts, (prompt) => prompt.slice(0, 5)).Class).toBe(8);
    expect(await check(folder, { bans: [writeScratch("bans.txt", "warm")] })).toMatchObject({ ok: true });
  });

  test("added to a finished run labels its rows, and keeps the dataset as it was", async () => {
    const models = cast();
    const { folder, dataset } = await run(flavorOf(), { models, out: out() });
    const [before, written] = [readFileSync(dataset, "utf8"), models.writer.prompts.length];
    await resume(folder, { models, flavor: flavorOf({ graders }) });
    await fix(folder, { models });
    expect(saved(folder, "tone")).toEqual(Array(6).fill("warm"));
    expect(models.writer.prompts).toHaveLength(written);
    expect(readFileSync(join(folder, "revisions", "dataset-1.jsonl"), "utf8")).toBe(before);
  });

  test("saves null for a class that it made up, and rejects nothing", async () => {
    const { folder } = await run(flavorOf({ graders, rules: [] }), {
      models: cast(() => ({ class: "icy" })),
      out: out(),
    });
    expect(saved(folder, "tone")).toEqual(Array(6).fill(null));
  });

  test("as a rule passes only the classes named", async () => {
    const models = cast((prompt) => ({ class: worthOf(prompt) === 5 ? "dry" : "warm" }));
    const rules = [{ id: "tone", judge: { ...TONE, pass: "dry" } }];
    const { folder } = await run(flavorOf({ rules, count: 3 }), { models, out: out() });
    expect(worths(folder)).toEqual([5, 5, 5]);
  });
});

test.each([
  [{ scale: [5, 1] }, "scale"],
  [{ scale: undefined }, "pass"],
  [{ pass: { min: 7 } }, "min"],
  [{ pass: ["good"] }, "pass"],
  [{ pass: 4 }, "pass"],
  [{ pass: undefined, save_as: undefined }, "judge"],
  [{ rubric: { 9: "Superb." } }, "9"],
  [{ classes: ["a", "b"] }, "classes"],
  [{ scale: undefined, classes: ["a", "b"], pass: ["c"] }, "pass"],
  [{ save_as: "bucket" }, "save_as"],
])("a judge with %j is refused at the line of its %s", async (change, key) => {
  const flavor = flavorOf({ rules: [{ id: "good", judge: { ...SCORE, ...change } }] });
  const { problems } = await previewRun(flavor).catch((error) => error);
  const line =
    readFileSync(flavor, "utf8")
      .split("\n")
      .findLastIndex((text) => text.includes(`"${key}":`)) + 1;
  expect(problems).toMatchObject([{ at: `${flavor}:${line}`, fix: expect.any(String) }]);
});
