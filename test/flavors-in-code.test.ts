import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { audit, check, defineFlavor, evaluate, exportCorpus, fix, previewRun, report, resume, run, topup } from "agar";
import { expect, test } from "vitest";
import { scripted } from "./support/models.js";
import { agar, rowsOf, scratch, simulate, writeScratch } from "./support/runs.js";

const plain = defineFlavor({
  name: "coded",
  count: 4,
  models: { writer: "openai/cheap" },
  stages: [{ name: "draft", model: "writer", prompt: "Write." }],
  record: {
    messages: [
      { role: "user", content: "Hello" },
      { role: "assistant", content: "{{ draft }}" },
    ],
  },
  rules: [{ id: "no-meta", in: "assistant", ban: ["as an ai"] }],
});

const withCode = (banned) =>
  defineFlavor({
    extends: plain,
    models: { writer: scripted() },
    module: {
      compute: { die: (_, random) => 1 + Math.floor(random() * 6) },
      checks: { without: () => ({ check: (text) => (banned.includes(text) ? [{ start: 0, end: 1 }] : []) }) },
    },
    stages: [{ name: "roll", compute: "die" }],
    record: { metadata: { roll: "{{ roll }}" } },
    rules: [{ id: "without" }, { id: "own", check: () => [] }],
  });

const out = () => join(scratch(), "run");

test("one that is only data is frozen, and the CLI goes on with it", async () => {
  const { env } = await simulate();
  const prompt = relative(".", writeScratch("draft.md", "Write from a file."));
  const flavor = defineFlavor({ ...plain, stages: [{ name: "draft", model: "writer", prompt }] });
  const before = structuredClone(flavor);
  const rows = [];
  const onProgress = (event) => event.type === "accepted" && rows.push(event.row);
  const { folder, dataset } = await run(flavor, { env, count: 3, out: out(), onProgress });
  expect(rows.sort((one, other) => one.id.localeCompare(other.id))).toEqual(rowsOf(dataset));
  expect(flavor).toEqual(before);
  expect((await agar(["topup", folder, "--to", "5"], { env })).code).toBe(0);
  expect(rowsOf(dataset)).toHaveLength(5);
});

test("one with functions must be given again, and its rows then meet the code as it is now", async () => {
  const flavor = withCode([]);
  const { folder, dataset } = await run(flavor, { out: out(), signal: AbortSignal.abort() });
  for (const job of [resume, fix, check]) await expect(job(folder)).rejects.toMatchObject({ code: "missing-module" });
  expect((await resume(folder, { flavor })).manifest).toMatchObject({ status: "complete", flavor: { version: 1 } });

  const banned = rowsOf(dataset)[0].messages[1].content;
  expect(await check(folder, { flavor: withCode([banned]) })).toMatchObject({ failed: 1, rules: { own: { rows: 0 } } });
  await topup(folder, { flavor: withCode([banned]), to: 6 });
  expect(rowsOf(dataset).map(({ metadata }) => metadata.roll)).toEqual(Array(6).fill(expect.any(Number)));
  expect(rowsOf(dataset).map(({ messages }) => messages[1].content)).not.toContain(banned);

  expect((await exportCorpus(folder, { format: "messages", out: join(scratch(), "train.jsonl") })).rows).toBe(6);
  expect((await report(folder, { out: join(scratch(), "report.html") })).audit.rows).toBe(6);
});

test("every job that takes a flavor takes one in code", async () => {
  const flavor = defineFlavor({ ...plain, evals: { set: writeScratch("set.txt", "One?\nTwo?") } });
  const corpus = writeScratch("rows.jsonl", '{"prompt": "Hi", "completion": "As an AI, hello."}');
  const model = scripted();
  expect((await previewRun(flavor)).count).toBe(4);
  expect((await check(corpus, { flavor })).failed).toBe(1);
  expect((await audit(corpus, { flavor })).rows).toBe(1);
  expect((await report(corpus, { flavor, out: join(scratch(), "report.html") })).flagged).toBe(1);
  const { folder, manifest } = await topup(corpus, { flavor, model, to: 3, out: out() });
  expect(manifest.counts.accepted).toBe(3);
  for (const where of [{}, { run: folder }]) {
    expect((await evaluate(flavor, { ...where, model, out: out() })).arms[0].counts.answered).toBe(2);
  }
});

test.each([
  [{ vars: { shout: () => "" } }, "vars.shout"],
  [{ vars: { seen: new Set() } }, "vars.seen"],
  [{ stages: [{ name: "draft", model: "writer", prompt: "{{ nothing }}" }] }, "stages[0].prompt"],
  [
    {
      rules: [
        { id: "own", check: () => [] },
        { id: "a", bann: "x" },
      ],
    },
    "rules[1].bann",
  ],
])("a fault is named by its key (%#)", async (change, at) => {
  const { problems } = await previewRun({ ...plain, ...change }).catch((error) => error);
  expect(problems[0].at).toBe(`defineFlavor("coded").${at}`);
});

test("its types refuse what loading would", () => {
  const folder = scratch();
  const source = `import { defineFlavor, run } from "agar";
const whole = { name: "a", count: 1, record: { text: "x" }, stages: [{ name: "s", model: "w", prompt: "p" }] } as const;
run(defineFlavor(whole), { onProgress: (event) => event.type === "accepted" && event.row.id });
defineFlavor({ ...whole, module: { compute: { die: (_scope, random) => random() } }, rules: [{ id: "r", check: (text: string) => [{ start: 0, end: text.length }] }] });
defineFlavor({ extends: whole, stages: [{ name: "s", max_tokens: 5 }], rules: [{ id: "r", judge: { pass: { min: 2 } } }] });
defineFlavor({ ...whole, module: "kinds.ts", stages: [{ name: "s", kind: "mine", depth: 2 }] });
// @ts-expect-error
defineFlavor({ name: "a", count: 1, record: {} });
// @ts-expect-error
defineFlavor({ ...whole, cuont: 2 });
// @ts-expect-error
defineFlavor({ ...whole, stages: [{ name: "s", model: "w", promt: "p" }] });
// @ts-expect-error
defineFlavor({ ...whole, rules: [{ id: "r", in: "assistent", ban: ["x"] }] });
// @ts-expect-error
defineFlavor({ extends: "b", stages: [{ name: "s", max_tokens: "many" }] });
`;
  writeFileSync(join(folder, "use.mts"), source);
  const compilerOptions = { rootDir: "/", typeRoots: [resolve("node_modules/@types")] };
  const config = {
    extends: resolve("tsconfig.json"),
    compilerOptions,
    include: ["use.mts", resolve("packages/**/*.d.ts")],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  const tsc = spawnSync(process.execPath, [resolve("node_modules/typescript/bin/tsc"), "-p", folder], {
    encoding: "utf8",
  });
  expect([tsc.stdout, tsc.status]).toEqual(["", 0]);
}, 120_000);
