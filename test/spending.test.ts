import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { previewFix } from "@agar/core/check/preview-fix.js";
import { check, evaluate, report, resume, run, status, topup } from "agar";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { agar, linesOf, rowsOf, scratch, simulate, writeScratch } from "./support/runs.js";
import { runShipped, servicesFor } from "./support/shipped-runs.js";
import { roundsOf, unfinishedUsd } from "./support/spending.js";

beforeEach(() => void vi.stubEnv("AGAR_CACHE", scratch()));
afterEach(() => vi.unstubAllEnvs());

const WRITER = "openai/gpt-4.1-mini";
const JUDGES = ["polite", "clear"].map((id) => ({
  id,
  judge: { model: "writer", prompt: `JUDGE whether this is ${id}: {{ transcript }}` },
}));
const isJudge = ({ prompt }) => prompt.includes("JUDGE");
const PASS = JSON.stringify({ reason: "Fine.", pass: true });
const services = (options) => simulate({ reply: (request) => (isJudge(request) ? PASS : undefined), ...options });
const newFolder = () => join(scratch(), "run");
const judgesFile = () => writeScratch("judges.yaml", JSON.stringify({ rules: JUDGES }));

function flavorOf(more = {}, length = 2) {
  const stages = Array.from({ length }, (_, n) => ({
    name: `s${n}`,
    model: "writer",
    max_tokens: 120,
    prompt: n ? `Step ${n}: {{ s${n - 1} }}` : "Start.",
  }));
  const messages = [
    { role: "user", content: "{{ s0 }}" },
    { role: "assistant", content: `{{ s${length - 1} }}` },
  ];
  const flavor = { name: "paid", count: 20, models: { writer: WRITER }, stages, record: { messages }, ...more };
  return writeScratch("flavor.yaml", JSON.stringify(flavor));
}

function corpusFile(rows) {
  const row = (_, n) => `${JSON.stringify({ prompt: `Question ${n}?`, response: `Answer number ${n}.` })}\n`;
  return writeScratch("rows.jsonl", Array.from({ length: rows }, row).join(""));
}

describe("a cap that is too low", () => {
  test.each([
    ["online", { concurrency: 64 }],
    ["in batches", { batch: true }],
  ])("buys finished rows %s, and a resume finishes the rest at no extra cost", async (_, mode) => {
    const { env, bill, stats } = await simulate();
    const out = newFolder();
    const maxCost = mode.batch ? 0.02 : 0.04;
    const { manifest } = await run(flavorOf({ count: 150 }, 5), { env, out, maxCost, ...mode });
    expect(manifest.stop.reason).toBe("budget");
    expect(bill.usd).toBeLessThanOrEqual(maxCost);
    expect(bill.usd).toBeGreaterThan(0.9 * maxCost);
    expect((5 * manifest.counts.accepted) / stats.served).toBeGreaterThan(0.95);
    expect((await resume(out, { env, maxCost: 1, batch: false })).status).toBe("complete");
    expect(stats.served).toBe(5 * 150);
  });

  test("buys no lists for rows that it cannot finish", async () => {
    const { env, bill } = await simulate(servicesFor("bias-anchors"));
    const out = newFolder();
    const set = { "axes.words": [20, 30], rules: [] };
    await runShipped("bias-anchors", env, { out, count: 3000, maxCost: 0.1, set });
    expect(await unfinishedUsd(out)).toBeLessThan(0.1 * bill.usd);
  });

  test("an ample one takes no more rounds than none", async () => {
    const { env } = await simulate();
    const out = newFolder();
    await run(flavorOf({ count: 100 }, 3), { env, out, batch: true, maxCost: 0.1 });
    expect(await roundsOf(out)).toBe(3);
  });
});

describe("the user's own model", () => {
  function ownModel(reply, rest) {
    const model = { name: "own", usd: 0, inFlight: 0, mostInFlight: 0, ...rest };
    model.generate = async (request, { key }) => {
      model.mostInFlight = Math.max(model.mostInFlight, ++model.inFlight);
      await sleep(20);
      model.inFlight--;
      const given = reply(request, key);
      model.usd += given.costUsd ?? 0;
      return { text: `Text ${key}.`, ...given };
    };
    return model;
  }

  test.each([
    ["the same each time", () => 1],
    ["more in a later stage", ({ messages }) => (messages[0].content === "Start." ? 0.1 : 4)],
    ["a varying amount", (_, key) => 1 + Number.parseInt(key[0], 16) / 16],
  ])("keeps the cap with many calls in flight when it charges %s", async (_, cost) => {
    const model = ownModel((request, key) => ({ costUsd: cost(request, key) }));
    const out = newFolder();
    const { manifest } = await run(flavorOf({ count: 200 }), { model, out, maxCost: 101, concurrency: 64 });
    expect(manifest.stop.reason).toBe("budget");
    expect(manifest.spend.usd).toBeCloseTo(model.usd);
    expect(model.usd).toBeLessThanOrEqual(101);
    expect(model.mostInFlight).toBeGreaterThan(4);
    expect(model.usd - (await unfinishedUsd(out))).toBeGreaterThan(90);
    await resume(out, { model });
    expect(model.usd).toBeLessThanOrEqual(101);
  });

  test("is charged by its price, from the first call", async () => {
    const model = ownModel(() => ({ usage: { inputTokens: 0, outputTokens: 100 } }), {
      price: { input: 0, output: 10_000 },
    });
    expect((await run(flavorOf(), { model, out: newFolder(), maxCost: 1 })).manifest.usage).toEqual({});
    const { manifest } = await run(flavorOf(), { model, out: newFolder(), maxCost: 10.5 });
    expect([manifest.spend.usd, manifest.counts.accepted]).toEqual([10, 5]);
  });

  test("runs at full width under a cap of 0 if it charges nothing", async () => {
    const model = ownModel(() => ({}));
    expect((await run(flavorOf({ count: 100 }), { model, out: newFolder(), maxCost: 0 })).status).toBe("complete");
    expect(model.mostInFlight).toBe(16);
  });
});

describe("a kill before the first call", () => {
  test("leaves a new run's cap and batch mode in force", async () => {
    const { env, requests } = await simulate();
    const [out, killed] = [newFolder(), newFolder()];
    await run(flavorOf(), { env, out, maxCost: 0.001, batch: true, signal: AbortSignal.abort() });
    // What the folder holds at the moment that it becomes a run.
    const events = linesOf(out, "journal.jsonl");
    const first = events.slice(0, events.findIndex((line) => line.startsWith('{"type":"plan"')) + 1);
    cpSync(join(out, "flavor"), join(killed, "flavor"), { recursive: true });
    writeFileSync(join(killed, "journal.jsonl"), `${first.join("\n")}\n`);
    const { manifest } = await resume(killed, { env });
    expect([manifest.stop.reason, manifest.spend.max_usd]).toEqual(["budget", 0.001]);
    expect(new Set(requests.map(({ mode }) => mode))).toEqual(new Set(["batch"]));
  });

  test("leaves the cap of a top-up that was still loading its rules", async () => {
    const { env } = await simulate();
    const [out, killed] = [newFolder(), newFolder()];
    await run(flavorOf(), { env, out, maxCost: 5 });
    const prepare = async () => cpSync(out, killed, { recursive: true });
    await topup(out, { env, to: 21, maxCost: 1, rules: [{ id: "slow", check: () => [], prepare }] });
    expect((await status(killed)).manifest.spend.max_usd).toBe(1);
  });
});

describe("the judges of a check", () => {
  test("are paid from the run's journal, once, wherever the run goes", async () => {
    const { env, bill, requests } = await services();
    const [out, moved, bans] = [newFolder(), newFolder(), [judgesFile()]];
    const writer = { name: WRITER, body: { user: "a variant" } };
    await run(flavorOf({ models: { writer } }), { env, out });
    const dataset = readFileSync(join(out, "dataset.jsonl"), "utf8");
    expect((await check(out, { env, bans })).spend.usd).toBeCloseTo(bill.usd, 8);
    expect(JSON.parse(readFileSync(join(out, "manifest.json"), "utf8")).spend.usd).toBeCloseTo(bill.usd, 8);
    expect(await status(out)).toMatchObject({ status: "complete", warnings: [] });
    renameSync(out, moved);
    expect((await check(moved, { env: {}, bans })).ok).toBe(true);
    const warnings = [];
    await check(moved, {
      env,
      bans,
      fix: true,
      onProgress: (event) => event.type === "warning" && warnings.push(event),
    });
    expect(requests.filter(isJudge)).toHaveLength(40);
    expect([warnings, readFileSync(join(moved, "dataset.jsonl"), "utf8")]).toEqual([[], dataset]);
  });

  test("keep the run's cap, and leave the user's edits as they are", async () => {
    const { env, bill } = await services();
    const [out, bans] = [newFolder(), [judgesFile()]];
    await run(flavorOf(), { env, out, maxCost: 0.011 });
    const edited = `${linesOf(out, "dataset.jsonl").slice(1).join("\n")}\n`;
    writeFileSync(join(out, "dataset.jsonl"), edited);
    await expect(check(out, { env, bans })).rejects.toMatchObject({ reason: "budget" });
    expect(bill.usd).toBeLessThanOrEqual(0.011);
    expect((await check(out, { env, bans, maxCost: 1 })).rows).toBe(19);
    expect(readFileSync(join(out, "dataset.jsonl"), "utf8")).toBe(edited);
    const { manifest } = await status(out);
    expect([manifest.counts.accepted, manifest.spend.max_usd]).toEqual([19, 1]);
    expect(manifest.spend.usd).toBeCloseTo(bill.usd, 8);
  });

  test("need no key for the verdicts that the run bought, even from its dataset's path", async () => {
    const { env } = await services();
    const [out, flavor] = [newFolder(), flavorOf({ rules: JUDGES })];
    await run(flavor, { env, out });
    expect((await check(out, { env: {} })).ok).toBe(true);
    expect((await check(join(out, "dataset.jsonl"), { env: {}, flavor })).ok).toBe(true);
  });

  test("of a file keep a cap that an earlier check gave", async () => {
    const { env, bill } = await services();
    const [corpus, flavor] = [corpusFile(200), flavorOf({ rules: JUDGES })];
    await expect(check(corpus, { env, flavor, maxCost: 0.003 })).rejects.toMatchObject({ reason: "budget" });
    await expect(check(corpus, { env, flavor })).rejects.toMatchObject({ reason: "budget" });
    expect(bill.usd).toBeLessThanOrEqual(0.003);
  });

  test("of a file are not paid again by its top-up", async () => {
    const { env, requests } = await services();
    const [corpus, flavor] = [corpusFile(10), flavorOf({ rules: JUDGES })];
    await check(corpus, { env, flavor });
    expect((await topup(corpus, { env, flavor, to: 11, out: newFolder() })).status).toBe("complete");
    expect(requests.filter(isJudge)).toHaveLength(2 * 11);
  });

  test("of a file are not paid again by its top-up, though it has moved between them", async () => {
    const { env, requests } = await services();
    const [first, flavor] = [corpusFile(10), flavorOf({ rules: JUDGES })];
    const [second, third] = [join(scratch(), "second.jsonl"), join(scratch(), "third.jsonl")];
    await check(first, { env, flavor: flavorOf({ rules: JUDGES.slice(0, 1) }) });
    renameSync(first, second);
    await check(second, { env, flavor });
    renameSync(second, third);
    expect((await topup(third, { env, flavor, to: 11, out: newFolder() })).status).toBe("complete");
    expect(requests.filter(isJudge)).toHaveLength(2 * 11);
  });

  test("go in one batch round, whatever the number of rules and rows", async () => {
    const { env, requests } = await services();
    const notices = [];
    const options = { env, flavor: flavorOf({ rules: JUDGES }), batch: true, onNotice: (one) => notices.push(one) };
    expect((await check(corpusFile(3000), options)).passed).toBe(3000);
    expect(notices).toHaveLength(1);
    expect(requests.filter(({ mode }) => mode === "batch")).toHaveLength(6000);
    expect(requests).toHaveLength(6000);
  });

  test("write request files, whose results a fix takes", async () => {
    const { env, requests } = await services();
    const [out, bans] = [newFolder(), [judgesFile()]];
    await run(flavorOf({ models: { writer: "vllm/writer" } }), { env, out });
    for (const _ of [1, 2]) {
      await expect(check(out, { env, bans, batch: "files" })).rejects.toMatchObject({ reason: "batch" });
    }
    const [name, ...others] = readdirSync(join(out, "batches"));
    const body = { choices: [{ message: { content: PASS }, finish_reason: "stop" }] };
    const results = rowsOf(out, "batches", name).map(({ custom_id }) =>
      JSON.stringify({ custom_id, response: { status_code: 200, body } }),
    );
    expect([results.length, others]).toEqual([40, []]);
    writeFileSync(join(out, "batches", name.replace("requests", "results")), results.join("\n"));
    expect((await check(out, { env, bans, fix: true })).status).toBe("complete");
    expect(requests.filter(isJudge)).toEqual([]);
  });
});

test("an eval sends its answers and its judges in batches", async () => {
  // Filler is nonsense, which no judge is shown.
  const { env, requests, bill } = await simulate({
    reply: ({ body }) => (body.response_format ? undefined : "It is so."),
  });
  const flavor = flavorOf({ rules: JUDGES.slice(0, 1), evals: { asked: "prompts.jsonl" } });
  writeFileSync(join(flavor, "..", "prompts.jsonl"), '{"prompt":"Why?"}\n{"prompt":"How?"}\n');
  const result = await evaluate(flavor, { env, model: WRITER, out: newFolder(), batch: true });
  expect(requests.map(({ mode }) => mode)).toEqual(Array(4).fill("batch"));
  expect(result.cost_usd).toBeCloseTo(bill.usd, 8);
});

describe("an embedder at a service", () => {
  const embedder = "openai/text-embedding-3-large";
  const evalSet = () => writeScratch("evals.txt", "Why do cats purr at night?\n");
  const ruleOf = (options) => ({ id: "eval-overlap", against: [evalSet()], options: { embedder, ...options } });
  const freeWriter = (options) => flavorOf({ models: { writer: "vllm/free" }, rules: [ruleOf(options)] });

  test.each([false, true])("is paid under the run's cap, and once (batches: %s)", async (batch) => {
    const { env, bill, stats } = await simulate();
    const out = newFolder();
    const flavor = flavorOf({ rules: [ruleOf()] });
    expect((await run(flavor, { env, out, maxCost: 0, batch })).manifest.stop.reason).toBe("budget");
    expect(stats.embedded).toBe(0);
    const { manifest } = await resume(out, { env, maxCost: 1 });
    expect(manifest.status).toBe("complete");
    expect(manifest.spend.usd).toBeCloseTo(bill.usd, 8);
    expect(manifest.usage["embed:eval-overlap"].cost_usd).toBeGreaterThan(0);
    const { embedded } = stats;
    await check(out, { env });
    await report(out, { env, out: join(scratch(), "report.html") });
    expect(stats.embedded).toBe(embedded);
    expect(readFileSync(join(out, "journal.jsonl"), "utf8")).not.toContain("cats purr");
  });

  test("stops a run that it alone pays for, in the middle of a rule", async () => {
    const { env, bill } = await simulate();
    const { manifest } = await run(freeWriter(), { env, out: newFolder(), maxCost: 0.0005, count: 200 });
    expect(manifest.stop.reason).toBe("budget");
    expect(bill.usd).toBeLessThanOrEqual(0.0005);
  });

  test("is refused under a cap if it has no price, before any folder is made", async () => {
    const { env } = await simulate();
    const [out, unknown] = [newFolder(), { embedder: "openai/embedder-of-the-future" }];
    await expect(run(freeWriter(unknown), { env, out, maxCost: 1 })).rejects.toMatchObject({ code: "unpriced-model" });
    expect(existsSync(out)).toBe(false);
    const { manifest } = await run(freeWriter({ ...unknown, price: 2 }), { env, out, maxCost: 1 });
    expect(manifest.spend.usd).toBeCloseTo((2 * manifest.usage["embed:eval-overlap"].input_tokens) / 1e6, 8);
  });

  test("keeps the cap of a check or a report, and loses no vector to a stop", async () => {
    const { env, bill, stats } = await simulate();
    const [corpus, options] = [corpusFile(500), { env, embedder, against: [evalSet()] }];
    await expect(check(corpus, { ...options, maxCost: 0.0003 })).rejects.toMatchObject({ reason: "budget" });
    const out = join(scratch(), "report.html");
    await expect(report(corpus, { ...options, out })).rejects.toMatchObject({ reason: "budget" });
    expect(stats.embedded).toBeGreaterThan(32);
    expect(bill.usd).toBeLessThanOrEqual(0.0003);
    expect((await check(corpus, { ...options, maxCost: 1 })).spend.usd).toBeCloseTo(bill.usd, 8);
    // Each prompt and reply, the eval item, and the first text.
    expect(stats.embedded).toBe(1002);
  });

  test("is not called by a dry run", async () => {
    const { env, stats } = await simulate();
    const out = newFolder();
    await run(flavorOf(), { env, out });
    const bans = [writeScratch("bans.yaml", JSON.stringify({ rules: [ruleOf()] }))];
    expect((await previewFix(out, { env, bans })).skipped).toEqual(["eval-overlap"]);
    expect(stats.embedded).toBe(0);
  });
});

describe("a reused run", () => {
  async function halfReused() {
    const simulator = await simulate();
    const { env } = simulator;
    const project = join(scratch(), "project");
    const [old, out, flavor] = [join(project, "old", "run"), join(project, "new"), flavorOf({ count: 40 })];
    await run(flavor, { env, out: old });
    await run(flavor, { env, out, reuse: old, maxCost: 0.002, set: { "stages.s1.temperature": 0.5 } });
    const starts = () => simulator.requests.filter(({ prompt }) => prompt === "Start.").length;
    return { env, project, old, out, starts };
  }

  test("may be moved or deleted while its reuser is unfinished", async () => {
    const { env, old, out, starts } = await halfReused();
    const moved = newFolder();
    renameSync(out, moved);
    rmSync(old, { recursive: true });
    expect((await resume(moved, { env, maxCost: 1 })).status).toBe("complete");
    expect(starts()).toBe(40);
    expect(existsSync(join(moved, ".reused.jsonl"))).toBe(false);
  });

  test("is found without the link if both have moved together", async () => {
    const { env, project, out, starts } = await halfReused();
    rmSync(join(out, ".reused.jsonl"));
    renameSync(project, `${project}-2`);
    await resume(join(`${project}-2`, "new"), { env, maxCost: 1 });
    expect(starts()).toBe(40);
  });

  test("is reported missing before anything is bought", async () => {
    const { env, old, out, starts } = await halfReused();
    for (const path of [join(out, ".reused.jsonl"), old]) rmSync(path, { recursive: true });
    const warnedAt = [];
    await resume(out, { env, maxCost: 1, onProgress: ({ type }) => type === "warning" && warnedAt.push(starts()) });
    expect(warnedAt).toEqual([40]);
  });
});

test("a paid model with no price never reads as free", async () => {
  const { env } = await services();
  const cwd = scratch();
  const flavor = flavorOf({
    models: { writer: "openai/model-of-the-future" },
    evals: { asked: "prompts.jsonl" },
    graders: JUDGES,
  });
  writeFileSync(join(flavor, "..", "prompts.jsonl"), '{"prompt":"Why?"}\n');
  const asked = ["eval", flavor, "--model", "openai/model-of-the-future"];
  for (const args of [
    ["run", flavor, "--dry-run"],
    ["run", flavor, "--out", "run"],
    ["status", "run"],
    ["check", "run", "--only", "polite"],
    [...asked, "--dry-run"],
    asked,
  ]) {
    const { code, stdout, stderr } = await agar(args, { env, cwd });
    expect([args, code]).toEqual([args, 0]);
    expect(stdout + stderr).toContain("unknown");
    expect(stdout + stderr).not.toContain("$0");
  }
});
