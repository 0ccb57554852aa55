import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch, TINY, writeScratch } from "../../../../test/support/runs.js";
import { previewRun } from "../run/dry-run.js";
import { readData } from "./files.js";
import { flavorJsonSchema, init } from "./init.js";
import { loadFlavor } from "./load-flavor.js";
import { flavors } from "./shipped.js";

const tiny = readFileSync(TINY, "utf8");
const edited = (from, to) => writeScratch("flavor.yaml", tiny.replace(from, to));
const failure = (source, overrides) =>
  loadFlavor(source, overrides).then(
    () => expect.unreachable(),
    (error) => error,
  );

test.each([
  ["a misspelt key", "max_tokens: 2000", "max_token: 2000", "invalid-flavor", 12, "max_tokens"],
  ["a misplaced key", "count: 100", "count: 100\nprompt: x", "invalid-flavor", 3, ""],
  ["an unknown variable", "{{ motive }}", "{{ motiv }}", "unknown-variable", 13, "motive"],
  [
    "one in a branch that no slot takes",
    "{{ motive }}",
    "{% if false %}{{ motiv }}{% endif %}",
    "unknown-variable",
    13,
    "motive",
  ],
  ["a later stage's output", "{{ motive }}", "{{ draft }}", "unknown-variable", 13, ""],
  [
    "a part that a stage does not give",
    "this: {{ scenario }}",
    "this: {{ scenario.title }}",
    "unknown-variable",
    17,
    "",
  ],
  ["an unknown role", "model: writer", "model: writr", "invalid-flavor", 11, "writer"],
  [
    "a variant with no prompt",
    '"Answer this: {{ scenario }}"',
    "{ by: tone, cases: { dry: Hello } }",
    "invalid-flavor",
    17,
    "Add a case",
  ],
  ["a missing prompt file", '"Answer this: {{ scenario }}"', "prompts/draft.md", "missing-file", 17, ""],
  [
    "a weight for no value",
    "[dry, warm]",
    "{ values: [dry, warm], weights: { wram: 2 } }",
    "invalid-flavor",
    7,
    "warm",
  ],
  ["a rule for no bucket", "in: assistant", "when: { bucket: Z }", "invalid-flavor", 24, ""],
  [
    "a stage that one bucket lacks",
    "  - name: draft\n",
    "  - name: draft\n    when: { bucket: A }\n",
    "unknown-variable",
    22,
    "",
  ],
  ["two stages of one name", "  - name: draft", "  - name: scenario", "unknown-variable", 21, ""],
  ["a misspelt message key", "assistant, content", "assistant, contents", "invalid-flavor", 21, "content"],
  ["an unquoted template", 'content: "{{ draft }}"', "content: {{ draft }}", "invalid-yaml", 21, "quote"],
  ["single braces", "this: {{ scenario }}", "this: {scenario}", "bad-template", 17, "{{ scenario }}"],
  ["a prompt file of any extension", '"Answer this: {{ scenario }}"', "prompts/draft.liquid", "missing-file", 17, ""],
  ["a rule for documents", "in: assistant", "in: text", "invalid-flavor", 24, "assistant"],
  [
    "a judge that is not shown the row",
    'ban: ["I always reach for"]',
    "judge: { model: writer, prompt: Is it kind? }",
    "invalid-flavor",
    25,
    "transcript",
  ],
  ["a reserved word", "[dry, warm]", "[dry, constructor]", "invalid-flavor", 7, ""],
  ["broken YAML", "[dry, warm]", "[dry, warm", "invalid-yaml", 8, ""],
])("%s fails at load, with its line", async (_, from, to, code, line, hint) => {
  const file = edited(from, to);
  const error = await failure(file);
  expect(error).toMatchObject({ code, problems: [{ at: `${file}:${line}`, fix: expect.stringContaining(hint) }] });
});

test("an error in a prompt file names that file", async () => {
  const file = edited('"Answer this: {{ scenario }}"', "draft.md");
  writeFileSync(join(dirname(file), "draft.md"), "One\r\nTwo {{ scenari }}\r\n");
  expect((await failure(file)).problems[0].at).toBe(`${join(dirname(file), "draft.md")}:2`);
});

test.each([
  [{ set: { "stages.drafts.max_tokens": 1 } }, "bad-setting"],
  [{ set: { "buckets.Z": 1 } }, "bad-setting"],
  [{ set: { "__proto__.polluted": 1 } }, "bad-setting"],
  [{ set: { "stages.draft.max_tokens": "many" } }, "invalid-flavor"],
  [{ set: { description: "sk-abcdefghijklmnopqrstuvwxyz" } }, "secret-in-setting"],
  [{ models: { writr: "openai/x" } }, "unknown-role"],
  [{ presets: ["none"] }, "unknown-preset"],
])("the override %j is blamed on its flag", async (overrides, code) => {
  expect(await failure(TINY, overrides)).toMatchObject({ code, problems: [{ at: expect.stringMatching(/^--/) }] });
});

test("a dry run counts the plan and renders each variant, with literal braces intact", async () => {
  const file = edited(
    '"Answer this: {{ scenario }}"',
    `{ by: tone, cases: { dry: 'As {"a": {"b": 1}}: {{ scenario }}', warm: Hello } }`,
  );
  const preview = await previewRun(file, { env: {} });
  expect(preview).toMatchObject({
    buckets: { A: 20, B: 80 },
    axes: { motive: { conflict: 50, replacement: 30, restriction: 20 } },
  });
  expect(preview.prompts.slice(1).map(({ request }) => request.messages[0].content)).toEqual([
    'As {"a": {"b": 1}}: ‹scenario›',
    "Hello",
  ]);
  expect((await previewRun(file, { pilot: true })).count).toBe(2);
});

test("the stable start of a prompt is marked for caching", async () => {
  const { prompts } = await previewRun(TINY);
  expect(prompts.map(({ request }) => request.stablePrefix)).toEqual([
    { message: 0, length: "Invent a".length },
    { message: 0, length: "Answer this:".length },
  ]);
});

test("Markdown splits at its repeated heading level", () => {
  const path = writeScratch(
    "values.md",
    "\ufeff# Values\r\n\r\n## 1. Be honest\r\nA\r\n### Why\r\nB\r\n```\r\n## no\r\n```\r\n## Take care ##\r\nC",
  );
  expect(readData(path).sections).toEqual([
    { id: "be-honest", title: "Be honest", text: "A\n### Why\nB\n```\n## no\n```" },
    { id: "take-care", title: "Take care", text: "C" },
  ]);
});

test.each([undefined, ...flavors().map(({ name }) => name)])(
  "init --from %s gives a flavor that stands alone",
  async (from) => {
    const { folder } = init(join(scratch(), "mine"), { from });
    const { config, files } = await loadFlavor(folder);
    expect(config.name).toBe("mine");
    expect([...files.used.values()].filter((path) => !path.startsWith(folder))).toEqual([]);
  },
);

test("init --from copies the folders that a flavor uses, and none that it only mentions", async () => {
  const root = scratch();
  const mentions = `# Ideas are in ../private/notes.txt
description: See ../private/notes.txt for more.
module: module.js
data: { words: ../lists/words.txt }
vars: { pool: "../pools/{{ tone }}.txt", gone: ../private/gone.txt, ask: "Read ../private/{{ tone }}.txt" }
`;
  const files = {
    "theirs/flavor.yaml": mentions + tiny,
    "theirs/module.js": '// Like ../private/notes.txt\nexport { compute } from "../code/shared.js";\n',
    "code/shared.js": "export const compute = {};\n",
    "lists/words.txt": "plum\n",
    "pools/dry.txt": "Why?\n",
    "private/notes.txt": "Mine.\n",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const copy = init(join(scratch(), "mine"), { from: join(root, "theirs") });
  expect(copy.files.filter((file) => file.includes("/"))).toEqual([
    "code/shared.js",
    "lists/words.txt",
    "pools/dry.txt",
  ]);
  const { config, vars } = await loadFlavor(copy.folder);
  expect(config.description).toBe("See ../private/notes.txt for more.");
  expect(vars).toMatchObject({ words: ["plum"], pool: "./pools/{{ tone }}.txt" });
});

test("the editors' schema is current", () =>
  expect(flavorJsonSchema()).toMatchFileSnapshot("../../../../flavors/flavor.schema.json"));
