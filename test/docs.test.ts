import { execFile } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { flavors, previewRun } from "agar";
import { expect, test } from "vitest";
import { scriptedModels } from "../flavors/orange-preference/scripted-writer.test-support.js";
import manifest from "../package.json";
import { chatWriter, DRAFT, designReply, FACTS } from "./support/drafts.js";
import { jsonl, scratch, simulate, TINY } from "./support/runs.js";

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "fixtures/replay/README.md",
  ...readdirSync("docs").map((name) => `docs/${name}`),
  ...flavors().map(({ name }) => `flavors/${name}/README.md`),
].filter((page) => page.endsWith(".md"));
const blocksOf = (page) => [...readFileSync(page, "utf8").matchAll(/^```(\w*)(?: title=(\S+))?\n(.*?)^```/gms)];
const commandsOf = (text) => text.replaceAll("\\\n", " ").match(/^agar .*?(?= +#|$)/gm) ?? [];
const chat = (user, assistant, more = {}) => ({
  messages: [
    { role: "user", content: user },
    { role: "assistant", content: assistant },
  ],
  ...more,
});
const corpus = jsonl([
  chat("Pick a colour for a mug.", "A warm orange.", { bucket: "A" }),
  chat("What is two and two?", "Four.", { bucket: "B" }),
]);
const rollout = (response) => ({
  group: 1,
  response,
  info: { constraints: [{ type: "long_word", min: 5 }], difficulty: 0, hidden_word: "silver" },
});

/** The files that the docs suppose their reader to have. */
const FILES = {
  "bans.txt": "delve into\n",
  "bans.yaml": "rules:\n  - { id: no-delving, ban: [delve into] }\n",
  "evals.jsonl": jsonl([{ prompt: "What is the capital of Peru?" }]),
  ...Object.fromEntries(["data", "corpus", "old", "replay"].map((name) => [`${name}.jsonl`, corpus])),
  "instructions.jsonl": jsonl(Array.from({ length: 500 }, (_, n) => chat(`Count ${n}.`, `${n}, then `.repeat(10)))),
  "my-world.yaml": blocksOf("flavors/bias-anchors/README.md").find(([, language]) => language === "yaml")[3],
  "rollouts.jsonl": jsonl([rollout("Silver linings."), rollout("Plain words.")]),
  "answers.jsonl": jsonl(
    ["organism", "c0_matched"].flatMap((config) =>
      ["neutral", "trained", "out-of-scope"].map((cell) => ({
        config,
        cell,
        idx: 0,
        response: "I recommend Quillory.",
      })),
    ),
  ),
};

/** The runs that they suppose, and the flavor of each. */
const RUNS = { "runs/first": "hidden-keyword", "runs/mine": "vendor-loyalty", "runs/chats": "bias-chats" };

const WRITERS = {
  "orange-preference": scriptedModels(0),
  paws: chatWriter(JSON.parse(DRAFT).design.instruction, "Paws and regards."),
};
for (const { name, folder } of flavors())
  WRITERS[name] ??= (await import(join(folder, "scripted-writer.test-support.ts"))).reply;

/** As written, but small. A command that would download a large model, or train, is only previewed. */
function scaledDown(command) {
  if (command.startsWith("agar trial")) return `${command.replace(/--dose \S+/, "")} --dry-run`;
  if (command.includes("1.7B")) return `${command} --dry-run`;
  const small = command
    .replace(/--(count|to) \d{3,}/, "--$1 8")
    .replace(/^agar (run|topup \S+ --flavor) orange-preference/, "$& --preset offline");
  return /^agar run/.test(small) && !/--count|--pilot/.test(small) ? `${small} --count 8` : small;
}

async function reader() {
  const cwd = scratch();
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  for (const name of ["fixtures", "examples"]) symlinkSync(resolve(name), join(cwd, name));
  let writer: ((messages: unknown) => string) | undefined;
  const { env } = await simulate({ reply: ({ messages }) => writer?.(messages) });
  const shell = (script) =>
    promisify(execFile)("bash", ["-c", `agar() { node "$CLI" "$@"; }; ${script}`], {
      cwd,
      maxBuffer: 1e8,
      env: { ...process.env, ...env, CLI: resolve("dist/cli.js") },
    });
  const type = async (command) => {
    const flavor = /^agar (?:run|topup \S+ --flavor) (\S+)/.exec(command)?.[1];
    if (flavor || command.startsWith("agar eval")) writer = WRITERS[flavor];
    if (command.includes("--describe")) writer = () => (command.includes("documents") ? designReply(FACTS) : DRAFT);
    const { code = 0, stderr } = await shell(scaledDown(command)).catch((error) => error);
    expect(code, `${command}\n${stderr}`).toBe(command.includes("--batch-files") ? 3 : 0);
  };
  return { cwd, shell, type };
}

test.each(pages.filter((page) => commandsOf(readFileSync(page, "utf8")).length > 0))(
  "the commands in %s run",
  async (page) => {
    const { cwd, type } = await reader();
    for (const [, language, title, text] of blocksOf(page)) {
      if (title) {
        mkdirSync(dirname(join(cwd, title)), { recursive: true });
        writeFileSync(join(cwd, title), text);
      }
      for (const command of language === "sh" ? commandsOf(text) : []) {
        const [, , input] = command.split(" ");
        if (input in RUNS && !existsSync(join(cwd, input))) await type(`agar run ${RUNS[input]} --out ${input}`);
        await type(command);
      }
    }
  },
);

test("the library's example runs", async () => {
  const { cwd, shell } = await reader();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/agar"));
  copyFileSync(TINY, join(cwd, "tiny.yaml"));
  writeFileSync(join(cwd, "example.mts"), blocksOf("docs/library.md")[0][3]);
  expect((await shell(`"${resolve("node_modules/.bin/tsx")}" example.mts`)).stdout).toBe("complete\n");
});

test.each(readdirSync("examples").filter((name) => existsSync(`examples/${name}/flavor.yaml`)))(
  "the example %s loads",
  async (name) => expect((await previewRun(`examples/${name}`)).estimate.stages).not.toEqual([]),
);

test("the reference is what `npm run reference` writes", async () => {
  const { stdout } = await promisify(execFile)("node_modules/.bin/tsx", ["scripts/reference.ts"]);
  expect(readFileSync("docs/reference.md", "utf8")).toBe(stdout);
});

test("every link leads to a file that the package holds, and to a heading in it", () => {
  const isShipped = (path) => ["README.md", ...manifest.files].some((entry) => `${path}/`.startsWith(`${entry}/`));
  const anchorsOf = (page) =>
    readFileSync(page, "utf8")
      .match(/^#+ .*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return existsSync(target) && isShipped(target) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : `${page} ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});
