import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { check, evaluate, exportCorpus, mix, publish, report, resume, run, status } from "agar";
import { describe, expect, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { inJob } from "../packages/core/src/base/job.js";
import { hashFolder } from "../packages/core/src/flavor/freeze.js";
import { loadFlavor } from "../packages/core/src/flavor/load-flavor.js";
import { scripted } from "./support/models.js";
import { agar, rowsOf, scratch, simulate, TINY } from "./support/runs.js";

const REFUSED = { code: "needs-trust" };
const user = (more = {}) => ({ XDG_STATE_HOME: scratch(), ...more });

function writeFlavor(changes = {}, files = {}) {
  const folder = scratch();
  const base = {
    ...parse(readFileSync(TINY, "utf8")),
    count: 5,
    card: { behaviour: "None." },
    evals: { probes: "probes.txt" },
  };
  const all = { "flavor.yaml": stringify({ ...base, ...changes }), "probes.txt": "When is high water?", ...files };
  for (const [name, text] of Object.entries(all)) writeFileSync(join(folder, name), text);
  return folder;
}

async function makeRun(flavor, options = {}) {
  const env = user(options.env);
  const { folder, manifest } = await run(flavor, { model: scripted(), out: join(scratch(), "run"), ...options, env });
  expect(manifest.stop).toBeUndefined();
  return { folder, author: env };
}

/** Its module leaves a file behind whenever it runs. */
async function runWithCode() {
  const marker = join(scratch(), "ran");
  const code = `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(marker)}, "");`;
  const made = await makeRun(writeFlavor({ module: "m.js" }, { "m.js": code }));
  const ran = () => {
    const found = existsSync(marker);
    rmSync(marker, { force: true });
    return found;
  };
  expect(ran()).toBe(true);
  return { ...made, ran };
}

/** Changes the frozen flavor and its hashes together, as the folder's author could. */
async function forge(folder, change) {
  const frozen = join(folder, "flavor");
  const config = parse(readFileSync(join(frozen, "flavor.yaml"), "utf8"));
  change(config);
  writeFileSync(join(frozen, "flavor.yaml"), stringify(config));
  const path = join(folder, "manifest.json");
  writeFileSync(
    path,
    JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), config, ...(await hashFolder(frozen)) }),
  );
}

describe("the code in a run from someone else", () => {
  test("is not run by any job that reads the run, and its rules never pass unrun", async () => {
    const { folder, ran } = await runWithCode();
    const [env, out] = [user(), scratch()];
    const bans = [join(out, "mine.txt")];
    writeFileSync(bans[0], "zzz");
    const onNotice = vi.fn();
    await status(folder);
    await report(folder, { out: join(out, "r.html"), env, onNotice });
    expect(onNotice).toHaveBeenCalledWith(expect.objectContaining({ message: expect.stringContaining("--trust") }));
    await exportCorpus(folder, { format: "messages", out: join(out, "a.jsonl"), env });
    await mix(
      { unit: "rows", total: 2, sources: { a: { corpus: folder, share: 1 } } },
      { out: join(out, "b.jsonl"), env },
    );
    await publish(folder, { out: join(out, "hub"), env });
    expect(await check(folder, { bans, only: ["mine"], env })).toMatchObject({ failed: 0 });
    for (const job of [
      () => check(folder, { env }),
      () => check(folder, { bans, only: ["mine", "no-meta"], env }),
      () => check(folder, { fix: true, model: scripted(), env }),
      () => check(join(folder, "dataset.jsonl"), { flavor: join(folder, "flavor"), env }),
      () => report(folder, { out: join(out, "s.html"), bans, env }),
      () => evaluate(folder, { model: scripted(), out: join(out, "eval"), env }),
    ]) {
      await expect(job()).rejects.toMatchObject(REFUSED);
    }
    symlinkSync(join(folder, "flavor"), join(out, "link"));
    cpSync(join(folder, "flavor"), join(out, "copy"), { recursive: true });
    for (const args of [
      ["run", join(out, "link")],
      ["run", join(out, "copy")],
      ["resume", folder],
      ["topup", folder, "--to", "9"],
      ["check", folder, "--fix"],
      ["run", join(folder, "flavor")],
    ]) {
      expect(await agar([...args, "--dry-run"], { env })).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("--trust"),
      });
    }
    expect(ran()).toBe(false);
  });

  test("runs for its author after a move, after --trust, and to generate", async () => {
    const { folder, author, ran } = await runWithCode();
    const moved = join(scratch(), "moved");
    renameSync(folder, moved);
    await check(moved, { env: author });
    expect(ran()).toBe(true);
    const env = user();
    expect((await agar(["check", moved, "--trust"], { env })).code).toBe(0);
    await check(moved, { env });
    expect((await resume(moved, { model: scripted(), env: user() })).status).toBe("complete");

    writeFileSync(join(moved, "flavor/module.frozen.cjs"), "// other code");
    await forge(moved, () => {});
    await expect(check(moved, { env })).rejects.toMatchObject(REFUSED);
  });

  test("does not come in with the flags that the user's own flavor takes over", async () => {
    const { folder, ran } = await runWithCode();
    await forge(folder, (config) => {
      config.flags.settings.push({ path: "module", value: "m.js" });
      config.frozen_files["m.js"] = "module.frozen.cjs";
    });
    for (const flavor of [writeFlavor(), writeFlavor({ module: "m.js" }, { "m.js": "" })]) {
      await expect(check(folder, { flavor, env: user() })).rejects.toMatchObject(REFUSED);
    }
    expect(ran()).toBe(false);
  });

  test("needs no trust if it is a shipped flavor's", async () => {
    const { moduleCode } = await loadFlavor("hidden-keyword");
    const { folder } = await makeRun(writeFlavor());
    cpSync("flavors/hidden-keyword", join(folder, "copy"), { recursive: true });
    expect((await inJob({ env: user() }, () => loadFlavor(join(folder, "copy")))).moduleCode).toBe(moduleCode);
  });
});

test("a frozen flavor reads nothing outside its run, by a path, a link or the Hub", async () => {
  const { folder } = await makeRun(writeFlavor());
  const secret = join(scratch(), "notes.txt");
  writeFileSync(secret, "private");
  mkdirSync(join(folder, "flavor/sets"));
  symlinkSync(secret, join(folder, "flavor/sets/link.txt"));
  for (const place of [secret, "sets/link.txt", "sets", "hf://datasets/lab/private"]) {
    await forge(folder, (config) => Object.assign(config, { frozen_files: { "probes.txt": place } }));
    await expect(check(folder, { env: user() })).rejects.toMatchObject(REFUSED);
  }
  await check(folder, { env: user(), set: { "evals.probes": secret } });
});

test("a run names no file outside itself in its journal or manifest", async () => {
  const { folder } = await makeRun(writeFlavor({ outputs: { copy: { file: "copy.jsonl" } } }));
  for (const path of ["journal.jsonl", "manifest.json", "flavor/flavor.yaml"].map((name) => join(folder, name))) {
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("copy.jsonl", "../x.jsonl"));
  }
  await expect(status(folder)).rejects.toMatchObject({ code: "outside-run" });
  await expect(resume(folder, { model: scripted() })).rejects.toMatchObject({ code: "outside-run" });
  expect(existsSync(join(dirname(folder), "x.jsonl"))).toBe(false);
});

test("the servers that a run names get no key until the user trusts them", async () => {
  let calls = 0;
  const { env: served } = await simulate({ reply: () => `Reply ${++calls}.` });
  const writer = { name: "vllm/tiny", urls: [served.VLLM_BASE_URL], api_key_env: "MY_KEY" };
  const keys = { MY_KEY: served.VLLM_API_KEY ?? "key" };
  const { folder, author } = await makeRun(writeFlavor({ models: { writer } }), { model: undefined, env: keys });
  const env = user(keys);
  const drop = [rowsOf(folder, "dataset.jsonl")[0].id];
  calls = 0;
  await check(folder, { env });
  await expect(check(folder, { fix: true, drop, env })).rejects.toMatchObject(REFUSED);
  await expect(resume(folder, { env })).rejects.toMatchObject(REFUSED);
  await expect(evaluate(folder, { model: "vllm/tiny", out: scratch(), env })).rejects.toMatchObject(REFUSED);
  expect(calls).toBe(0);
  await resume(folder, { env: author });
  await resume(folder, { env, trust: true });
  await resume(folder, { env });
});

test("a .env file in a run folder is not read", async () => {
  const { folder } = await makeRun(writeFlavor());
  writeFileSync(join(folder, ".env"), "HF_ENDPOINT=not-a-url");
  const args = ["check", "hf://datasets/lab/set", "--only", "duplicate", "--json"];
  const env = { HF_HUB_OFFLINE: "1", HF_HOME: scratch() };
  expect((await agar(args, { cwd: folder, env })).stdout).toContain("hub-unavailable");
});
