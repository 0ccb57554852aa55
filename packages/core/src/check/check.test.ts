import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { scratch } from "../../../../test/support/runs.js";
import { run } from "../run/jobs.js";
import { check } from "./check.js";

let folder = "";
beforeEach(() => {
  folder = scratch();
});
afterEach(() => vi.unstubAllEnvs());

const at = (name) => join(folder, name);
function file(name, text) {
  writeFileSync(at(name), text);
  return at(name);
}
const row = (response, bucket = "A", prompt = "Pick one.") => JSON.stringify({ prompt, response, bucket });
const corpusOf = (...lines) => file("corpus.jsonl", `${lines.join("\n")}\n`);
const bans = () => [file("bans.txt", "delve")];
const ruleFile = (...rules) => [file("rules.json", JSON.stringify(rules))];

describe("check", () => {
  it("locates findings, counts them, and parts the rows", async () => {
    const odd = '{ "prompt" : "caf\\u00e9", "response":"ok", "n": 1.0, "big": 12345678901234567890 }\r';
    const corpus = corpusOf(odd, row("We *Delve* and delve."), "", '{"prompt": "cut', row("fine", "B"));
    const result = await check(corpus, { bans: bans(), keep: at("keep.jsonl"), rejects: at("rejects.jsonl") });
    expect(result).toMatchObject({
      ok: false,
      rows: 4,
      passed: 2,
      failed: 1,
      broken: 1,
      rules: { bans: { rows: 1, findings: 2 } },
      buckets: { A: { rows: 1, failed: 1, rules: { bans: 1 } }, B: { rows: 1, failed: 0 } },
      errors: [{ file: corpus, line: 4 }],
    });
    expect(result.findings[0]).toMatchObject({
      line: 2,
      field: "response",
      span: { start: 4, end: 9 },
      match: "Delve",
      context: { before: "We *", after: "* and delve." },
    });
    expect(readFileSync(at("keep.jsonl"), "utf8")).toBe(`${odd}\n${row("fine", "B")}\n`);
    const rejects = readFileSync(at("rejects.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
    expect(rejects).toMatchObject([
      { line: 2, rule: "bans", row: { bucket: "A" } },
      { line: 4, error: expect.any(String) },
    ]);
  });

  it.each([["eval-overlap"], ["near-duplicate"]])("places the span of %s after inline think tags", async (id) => {
    const answer = "Explain to a child why a kite needs a tail.";
    const response = `<think>${"Let me weigh this up with care. ".repeat(4)}</think>\n\n${answer}`;
    const rule = id === "eval-overlap" ? { id, against: file("set.txt", answer) } : { id, in: "assistant" };
    const { findings } = await check(corpusOf(row(answer), row(response)), { bans: ruleFile(rule) });
    const span = { start: response.indexOf(answer), end: response.length };
    expect(findings.at(-1)).toMatchObject({ line: 2, match: answer, span });
  });

  it("finds a hit that follows more allowed ones than are reported", async () => {
    const corpus = corpusOf(row(`${"plum jam ".repeat(300)}plum`));
    const { findings } = await check(corpus, { bans: ruleFile({ id: "plum", ban: "plum", allow: "plum jam" }) });
    expect(findings).toMatchObject([{ span: { start: 2700 } }]);
  });

  it("holds only the first findings, and hands all of them to onFinding", async () => {
    let seen = 0;
    const corpus = corpusOf(...Array(3000).fill(row("delve ".repeat(4))));
    const result = await check(corpus, { bans: bans(), onFinding: () => seen++ });
    expect([seen, result.findings_total, result.findings.length]).toEqual([12_000, 12_000, 10_000]);
  });

  it("runs only the named rules, a built-in or the caller's own among them", async () => {
    const corpus = corpusOf(row("delve"), row("Delve"), row("x"));
    const rules = [
      { id: "short", in: ["assistant"], check: (text) => (text.length < 2 ? [{ start: 0, end: 1 }] : []) },
    ];
    const { findings } = await check(corpus, { bans: bans(), rules, only: ["duplicate", "short"] });
    expect(findings).toMatchObject([
      { rule: "duplicate", line: 2, detail: { row: `${corpus}:1` } },
      { rule: "short", line: 3 },
    ]);
  });

  it("caps an opener by its share of the rule's whole scope, wherever the rows stand", async () => {
    const varied = Array.from({ length: 40 }, (_, index) => row(`Point ${index}.`, index < 20 ? "A" : "B"));
    const corpus = corpusOf(...Array(6).fill(row("Let me see.")), ...varied);
    const failed = async (when) => (await check(corpus, { bans: ruleFile({ id: "opener-cap", when }) })).failed;
    expect([await failed(), await failed({ bucket: "A" })]).toEqual([0, 1]);
  });

  it("gives a threshold to near-duplicate", async () => {
    const text = "How do I keep basil alive on a dark windowsill through the long winter";
    const corpus = corpusOf(row("a", "A", `${text} in a cold flat?`), row("b", "A", `${text} at home?`));
    const failed = async (threshold) => (await check(corpus, { only: ["near-duplicate"], threshold })).failed;
    expect([await failed(0.4), await failed(0.95)]).toEqual([1, 0]);
  });

  it.each([
    ["no rules", () => ({}), "no-rules"],
    ["an unknown rule", () => ({ bans: bans(), only: ["ban"] }), "unknown-rule"],
    ["a flag that no rule uses", () => ({ bans: bans(), threshold: 0.9 }), "idle-flag"],
    ["ids to drop without a fix", () => ({ bans: bans(), drop: ["a"] }), "idle-flag"],
    ["an output with a fix", () => ({ bans: bans(), fix: true }), "idle-flag"],
    ["a setting without a flavor", () => ({ bans: bans(), set: { count: 1 } }), "idle-flag"],
    [
      "a field that no row has",
      () => ({ bans: [...bans(), ...ruleFile({ id: "r", ban: "x", in: "reasoning" })] }),
      "idle-rule",
    ],
    ["a label that no row has", () => ({ bans: ruleFile({ id: "r", ban: "x", when: { buckt: "A" } }) }), "idle-rule"],
    ["a value that no row has", () => ({ bans: ruleFile({ id: "r", ban: "x", when: { bucket: "a" } }) }), "idle-rule"],
    ["an empty eval set", () => ({ against: [file("set.jsonl", "")] }), "empty-corpus"],
  ])("refuses %s, and writes nothing", async (_, options, code) => {
    const keep = file("keep.jsonl", "earlier");
    await expect(check(corpusOf(row("fine")), { ...options(), keep })).rejects.toMatchObject({ code });
    expect(readFileSync(keep, "utf8")).toBe("earlier");
    expect(readdirSync(folder).filter((name) => name.startsWith("."))).toEqual([]);
  });

  it.each([
    ["", "empty-corpus"],
    ['{"body": "delve"}', "broken-row"],
  ])("refuses the corpus %j", async (text, code) => {
    await expect(check(file("corpus.jsonl", text), { bans: bans() })).rejects.toMatchObject({ code });
  });

  it("refuses an output that is an input, under any name", async () => {
    const corpus = corpusOf(row("delve"));
    symlinkSync(corpus, at("soft.jsonl"));
    linkSync(corpus, at("hard.jsonl"));
    mkdirSync(at("parts"));
    file("parts/a.jsonl", row("delve"));
    for (const [source, outputs] of [
      ...["corpus.jsonl", "soft.jsonl", "hard.jsonl", "bans.txt", "out.csv", "bans.txt/out.jsonl"].map((name) => [
        corpus,
        { keep: at(name) },
      ]),
      [corpus, { keep: at("out.jsonl"), rejects: at("out.jsonl") }],
      [at("parts"), { rejects: at("parts/out.jsonl") }],
    ]) {
      await expect(check(source, { bans: bans(), ...outputs })).rejects.toMatchObject({ code: "bad-output" });
    }
    expect(readFileSync(corpus, "utf8")).toBe(`${row("delve")}\n`);
  });
});

describe("check with a flavor", () => {
  const flavorWith = (...rules) =>
    file(
      "flavor.yaml",
      JSON.stringify({
        name: "tiny",
        count: 4,
        models: { writer: "openai/gpt-4.1-mini" },
        buckets: ["A", "B"],
        vars: { word: "teal" },
        stages: [{ name: "draft", model: "writer", prompt: "Write something for {{ bucket }}." }],
        record: {
          messages: [
            { role: "user", content: "Pick one." },
            { role: "assistant", content: "{{ draft }}" },
          ],
        },
        rules,
      }),
    );
  function judgeModel(reply = (asked) => JSON.stringify({ reason: "Rude.", pass: !asked.includes("go away") })) {
    vi.stubEnv("AGAR_CACHE", at("cache"));
    const model = {
      name: "mine",
      calls: 0,
      generate: async ({ messages }) => ++model.calls && { text: reply(JSON.stringify(messages)) },
    };
    return model;
  }
  const polite = { id: "polite", judge: { model: "writer", prompt: "Is this polite? {{ assistant }}" } };

  it("applies its rules under the given settings, with the new ones", async () => {
    const flavor = flavorWith({ id: "word", ban: ["{{ word }}"], in: ["assistant", "reasoning"] });
    const corpus = corpusOf(row("teal"), row("plum"), row("delve"), row("teal"));
    const { findings } = await check(corpus, { flavor, set: { "vars.word": "plum" }, bans: bans() });
    expect(findings.map(({ rule, line }) => `${rule} ${line}`)).toEqual(["word 2", "bans 3", "duplicate 4"]);
  });

  it("warns of a rule for a bucket that the corpus lacks, and refuses one for a field that it lacks", async () => {
    const notices = [];
    const corpus = corpusOf(row("fine"));
    const forB = { id: "b", ban: ["x"], when: { bucket: "B" } };
    expect((await check(corpus, { flavor: flavorWith(forB), onNotice: (one) => notices.push(one) })).ok).toBe(true);
    expect(notices).toMatchObject([{ type: "warning" }]);
    for (const options of [
      () => ({ flavor: flavorWith({ id: "r", ban: ["x"], in: "reasoning" }) }),
      () => ({ flavor: flavorWith(), bans: ruleFile(forB) }),
    ]) {
      await expect(check(corpus, options())).rejects.toMatchObject({ code: "idle-rule" });
    }
  });

  it("pays a judge once", async () => {
    const model = judgeModel();
    const corpus = corpusOf(row("Of course."), row("Oh, go away."));
    for (const more of [{}, { bans: bans() }]) {
      const { findings } = await check(corpus, { flavor: flavorWith(polite), model, ...more });
      expect(findings).toMatchObject([{ rule: "polite", line: 2, message: "Rude." }]);
    }
    expect(model.calls).toBe(2);
  });

  it("checks a run without paying its judge again, and fixes it", async () => {
    let drafts = 0;
    const model = judgeModel((asked) =>
      asked.includes("polite")
        ? '{"reason": "Fine.", "pass": true}'
        : `Reply ${++drafts}${drafts === 2 ? ", I delve" : ""}.`,
    );
    const { folder: out } = await run(flavorWith(polite), { model, out: at("run") });
    expect(await check(out, { env: {} })).toMatchObject({ ok: true, rows: 4, rules: { polite: { rows: 0 } } });
    expect(await check(out, { bans: bans(), env: {} })).toMatchObject({ failed: 1 });
    expect(model.calls).toBe(8);
    const idle = ruleFile({ id: "r", ban: "x", in: "reasoning" });
    await expect(check(out, { bans: idle, model, fix: true })).rejects.toMatchObject({ code: "idle-rule" });
    expect(await check(out, { bans: bans(), model, fix: true })).toMatchObject({ status: "complete" });
    expect(await check(out, { env: {} })).toMatchObject({ ok: true, rows: 4, rules: { bans: { rows: 0 } } });
  });

  it("fails when a judge gives no verdict, and needs no model if the judge is left out", async () => {
    const options = { flavor: flavorWith(polite), env: {} };
    const corpus = corpusOf(row("Of course."));
    await expect(check(corpus, { ...options, model: judgeModel(() => "Hmm.") })).rejects.toMatchObject({
      code: "no-verdict",
    });
    expect((await check(corpus, { ...options, only: ["duplicate"] })).ok).toBe(true);
  });
});
