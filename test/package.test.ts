import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { TEMPLATES, writeTokenizer } from "@agar/core/render/tokenizer.test-support.js";
import { expect, test } from "vitest";
import manifest from "../package.json";
import { agar, scratch, simulate, TINY } from "./support/runs.js";
import { plumRun } from "./support/trials.js";

const node = (args, cwd?) => spawnSync(process.execPath, args, { cwd, encoding: "utf8" });

test("the published types compile without Node's types, the development dependencies or skipLibCheck", () => {
  const tsc = resolve("node_modules/typescript/bin/tsc");
  const folder = scratch();
  copyFileSync("package.json", join(folder, "package.json"));
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve("node_modules", name), link);
  }
  node([tsc, "-p", "tsconfig.types.json", "--outDir", join(folder, "dist/types")]);
  const entries = Object.values(manifest.exports).flatMap((entry) => entry.types ?? []);
  const checked = node([tsc, "--noEmit", "--strict", "--module", "nodenext", ...entries], folder);
  expect(checked).toMatchObject({ status: 0, stdout: "" });
});

test("a build without its dependencies says how to install them", () => {
  const folder = scratch();
  copyFileSync("scripts/build.mjs", join(folder, "build.mjs"));
  expect(node(["build.mjs"], folder)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^.*npm run setup.*\n$/),
  });
});

test.each(["openai", "anthropic"])("the build holds a working SDK for %s's batches", async (provider) => {
  const { env, requests } = await simulate();
  const flags = ["--count", "2", "--model", `${provider}/cheap`, "--batch", "--out", join(scratch(), "run")];
  expect(await agar(["run", TINY, ...flags], { env })).toMatchObject({ code: 0 });
  expect(requests.map(({ mode }) => mode)).toEqual(Array(4).fill("batch"));
});

test("the docs' paths to examples work outside a checkout, unless the user has a file there", async () => {
  const [cwd, run, base] = [scratch(), await plumRun(), writeTokenizer(scratch(), TEMPLATES.plain)];
  writeFileSync(join(base, "config.json"), "{}");
  const template = ["--chat-template", "examples/plain-chatml.jinja"];
  const show = () => agar(["export", run, "--tokenizer", base, ...template, "--show"], { cwd });

  expect(await agar(["run", "examples/invented-facts", "--dry-run"], { cwd })).toMatchObject({ code: 0 });
  expect(await agar(["trial", run, "--base", base, ...template, "--dry-run"], { cwd })).toMatchObject({ code: 0 });
  expect((await show()).stdout).toContain("<|im_start|>user");

  mkdirSync(join(cwd, "examples"));
  writeFileSync(join(cwd, "examples/plain-chatml.jinja"), TEMPLATES.headless);
  expect((await show()).stdout).toContain("[Q]");
});
