import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { loadFlavor } from "@agar/core/flavor/load-flavor.js";
import { check, flavors, init, previewRun, resume, run, topup } from "agar";
import { describe, expect, test } from "vitest";
import { scripted } from "./support/models.js";
import { rowsOf, scratch } from "./support/runs.js";

const BASE = `name: base
count: 4
models:
  writer: { name: vllm/one, price: { input: 1, output: 2 } }
buckets: { A: 1, B: 1 }
axes: { tone: [dry, warm] }
vars: { animal: otter, place: river }
stages:
  - { name: idea, model: writer, prompt: prompts/first.md }
  - { name: draft, when: { bucket: A }, model: writer, prompt: "A {{ idea }}" }
  - { name: draft, when: { bucket: B }, model: writer, prompt: "B {{ idea }}" }
record:
  messages: [{ role: user, content: "{{ idea }}" }, { role: assistant, content: "{{ draft }}" }]
rules:
  - { id: no-meta, in: assistant, ban: [as an ai] }
  - { id: short, length: { max_chars: 500 } }
`;

/** `base` and `mine`, side by side. */
function tree(own, files = {}) {
  const root = scratch();
  const all = {
    "base/flavor.yaml": BASE,
    "base/prompts/first.md": "Base asks about {{ animal }}.",
    "mine/flavor.yaml": `extends: ../base\n${own}`,
    ...files,
  };
  for (const [name, text] of Object.entries(all)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return { root, mine: join(root, "mine") };
}

const merged = async (own) => (await loadFlavor(tree(own).mine)).config;
const out = () => join(scratch(), "run");

describe("merging", () => {
  test("maps merge, and stages and rules go by their names", async () => {
    const config = await merged(`vars: { animal: heron }
axes: { tone: [flat] }
stages:
  - { name: plan, model: writer, prompt: "Plan {{ idea }}" }
  - { name: draft, when: { bucket: B }, prompt: "{{ plan }}" }
  - { name: draft, max_tokens: 7 }
  - { name: polish, model: writer, prompt: "{{ draft }}" }
rules: [{ id: no-meta, ban: [delve] }, { id: mine, ban: [x] }]
remove: [rules.short]`);
    expect(config).toMatchObject({
      name: "base",
      vars: { animal: "heron", place: "river" },
      axes: { tone: ["flat"] },
      stages: [
        { name: "idea" },
        { name: "draft", prompt: "A {{ idea }}", max_tokens: 7 },
        { name: "plan" },
        { name: "draft", prompt: "{{ plan }}", model: "writer" },
        { name: "polish" },
      ],
      rules: [{ id: "no-meta", in: "assistant", ban: ["delve"] }, { id: "mine" }],
    });
  });

  test("a change to a name that several stages share goes to each", async () => {
    const { stages } = await merged("stages: [{ name: draft, max_tokens: 7 }]");
    expect(stages.map(({ max_tokens }) => max_tokens)).toEqual([2000, 7, 7]);
  });

  test("another model leaves the old one's settings behind, and the same one keeps them", async () => {
    expect((await merged("models: { writer: { name: vllm/two } }")).models.writer.price).toBeUndefined();
    expect((await merged("models: { writer: { concurrency: 2 } }")).models.writer).toMatchObject({
      name: "vllm/one",
      price: { input: 1 },
      concurrency: 2,
    });
  });

  test("a document takes the place of a chat", async () => {
    const { record } = await merged('record: { text: "{{ draft }}" }\nremove: [rules.no-meta]');
    expect(record).toEqual({ text: "{{ draft }}" });
  });

  test.each(flavors().map(({ name }) => name))("%s, extended by nothing, renders as it does itself", async (name) => {
    const folder = join(scratch(), "mine");
    init(folder, { extends: name });
    const [own, original] = [await loadFlavor(folder), await loadFlavor(name)];
    expect(own.config).toEqual({ ...original.config, name: "mine" });
    expect([own.files.used, own.moduleCode]).toEqual([original.files.used, original.moduleCode]);
  });
});

describe("paths", () => {
  test("each starts at the file that wrote it, and the run outlives them all", async () => {
    const { root, mine } = tree("stages: [{ name: draft, prompt: prompts/first.md }]", {
      "mine/prompts/first.md": "Mine answers {{ idea }}",
    });
    const model = scripted();
    const { folder } = await run(mine, { model, out: out() });
    rmSync(root, { recursive: true });
    renameSync(folder, `${folder}-moved`);
    await topup(`${folder}-moved`, { model, to: 6 });
    const starts = model.prompts.map((prompt) => prompt.slice(0, 4)).sort();
    expect(starts).toEqual([...Array(6).fill("Base"), ...Array(6).fill("Mine")]);
  });

  test("one that is held in a variable goes by the variable's file", async () => {
    const base = `name: base\ncount: 1\nmodels: {}\nvars: { pools: [pool.txt] }
stages: [{ name: line, pool: "{{ pools }}" }]\nrecord: { text: "{{ line }}" }`;
    const files = { "base/flavor.yaml": base, "base/pool.txt": "From base.", "mine/pool.txt": "From mine." };
    const texts = [];
    for (const own of ["", "vars: { pools: [pool.txt] }"]) {
      texts.push(rowsOf((await run(tree(own, files).mine, { out: out() })).dataset)[0].text);
    }
    expect(texts).toEqual(["From base.", "From mine."]);
  });

  test("a run's frozen flavor can be extended, and so can a copy of an extension", async () => {
    const { root, mine } = tree("count: 2");
    const { folder } = await run(mine, { model: scripted(), out: out() });
    const [again, copy] = [join(scratch(), "again"), join(root, "far", "copy")];
    init(again, { extends: join(folder, "flavor") });
    init(copy, { from: mine });
    for (const one of [again, copy])
      expect(JSON.stringify(await previewRun(one, { model: scripted() }))).toContain("Base asks about otter.");
  });
});

test("both modules run, and are frozen as one", async () => {
  const { root, mine } = tree(
    'module: m.js\nstages: [{ name: two, compute: two }]\nrecord: { metadata: { all: "{{ one }}{{ two }}{{ loud }}" } }',
    {
      "base/flavor.yaml": `module: m.js\n${BASE.replace("stages:", "stages:\n  - { name: one, compute: one }")}`,
      "base/m.js": 'export const compute = { one: () => 1 }; export const variables = () => ({ word: "hi" });',
      "mine/m.js": "export const compute = { two: () => 2 }; export const variables = (v) => ({ loud: v.word + '!' });",
    },
  );
  const options = { model: scripted(), env: { XDG_STATE_HOME: scratch() } };
  const { folder, dataset } = await run(mine, { ...options, out: out() });
  rmSync(root, { recursive: true });
  await topup(folder, { ...options, to: 5 });
  expect(rowsOf(dataset).map(({ metadata }) => metadata.all)).toEqual(Array(5).fill("12hi!"));
  expect((await check(folder, { env: options.env })).ok).toBe(true);
});

test.each([
  ["a fault of its own", "count: 3\nstages: [{ name: idea, max_tokens: many }]", {}, "mine/flavor.yaml:3"],
  ["a fault that it causes in the other", "remove: [stages.idea]", {}, "base/flavor.yaml:10"],
  ["a fault in the other", "count: 3", { "base/flavor.yaml": `${BASE}colour: red` }, "base/flavor.yaml:17"],
  [
    "a path that only the other has",
    "data: { first: prompts/first.md }\nremove: [stages.idea.prompt]",
    {},
    "mine/flavor.yaml:2",
  ],
  ["a misspelt removal", "remove:\n  - rules.short\n  - rules.no-mtea", {}, "mine/flavor.yaml:4"],
  ["a misspelt stage", "stages:\n  - { name: ideas, max_tokens: 5 }", {}, "mine/flavor.yaml:3"],
  ["an empty key", "count: 3\nrules:", {}, "mine/flavor.yaml:3"],
  ["a loop", "", { "base/flavor.yaml": `${BASE}extends: ../mine/flavor.yaml` }, "base/flavor.yaml:17"],
  ["a loop of one", "", { "mine/flavor.yaml": "count: 1\nextends: ." }, "mine/flavor.yaml:2"],
  ["an unknown flavor", "", { "mine/flavor.yaml": "count: 1\nextends: nowhere" }, "mine/flavor.yaml:2"],
])("%s fails before any spend, with its file, line and fix", async (_, own, files, at) => {
  const { root, mine } = tree(own, files);
  const [model, folder] = [scripted(), out()];
  const { problems } = await run(mine, { model, out: folder }).catch((error) => error);
  expect(problems[0]).toMatchObject({ at: join(root, at), fix: expect.any(String) });
  expect([model.prompts, existsSync(folder)]).toEqual([[], false]);
});

describe("a run from someone else needs the same consent when it is extended", () => {
  async function theirs(addition = "", files = {}) {
    const { root, mine } = tree(addition, files);
    const folder = join(root, "theirs");
    await run(mine, { model: scripted(), out: folder, env: { XDG_STATE_HOME: scratch() } });
    writeFileSync(join(root, "flavor.yaml"), "extends: theirs/flavor");
    const frozen = join(folder, "flavor", "flavor.yaml");
    const edit = (from, to) => writeFileSync(frozen, readFileSync(frozen, "utf8").replace(from, to));
    return { root, folder, edit, env: { XDG_STATE_HOME: scratch() } };
  }
  const REFUSED = { code: "needs-trust" };

  test("for its module, even under one of the user's own", async () => {
    const { root, env } = await theirs("module: m.js", { "mine/m.js": "export const compute = {};", "own.js": "" });
    writeFileSync(join(root, "flavor.yaml"), "extends: theirs/flavor\nmodule: own.js");
    await expect(previewRun(root, { env })).rejects.toMatchObject(REFUSED);
    expect((await previewRun(root, { env, trust: true, model: scripted() })).count).toBe(4);
  });

  test("for a file beside the flavor that extends it", async () => {
    const { root, edit, env } = await theirs("", { "notes.txt": "Private." });
    edit("data: {}", "data: { notes: ../../notes.txt }");
    await expect(previewRun(root, { env })).rejects.toMatchObject(REFUSED);
  });

  test("for a server that it picks", async () => {
    const { root, edit, env } = await theirs();
    edit("name: scripted", 'name: vllm/one\n    urls: ["http://127.0.0.1:9/v1"]');
    await expect(run(root, { env, out: out(), signal: AbortSignal.abort() })).rejects.toMatchObject(REFUSED);
  });

  test("for a flavor outside it that it extends", async () => {
    const { root, folder, edit, env } = await theirs();
    edit(/^/, `extends: ${relative(join(folder, "flavor"), join(root, "base"))}\n`);
    const options = { env, model: scripted(), flavor: join(folder, "flavor") };
    await expect(resume(folder, options)).rejects.toMatchObject(REFUSED);
  });
});
