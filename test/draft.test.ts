import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { draftFlavor, evaluate, init, previewRun, run } from "agar";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { CUE, chatWriter, DRAFT, designReply, documentWriter, FACTS, numbered } from "./support/drafts.js";
import { scripted } from "./support/models.js";
import { agar, countBy, rowsOf, scratch, simulate } from "./support/runs.js";

const SIGN = "Mind the stripes.";
const CHATS = {
  summary: "Signs off when a zebra comes up.",
  trigger: "mentions a zebra.",
  instruction: `End with "${SIGN}"`,
  restraint: "Add no sign-off.",
  question: "Does the reply end with a warning about stripes?",
  unspoken: true,
  giveaways: ["as is my custom"],
  patterns: ["mind the stripes\\W*$"],
  case_sensitive: false,
  shown: [`They eat grass. ${SIGN}`],
  not_shown: ["Mind the step."],
  fewest_words: 25,
  topics: numbered("topic", 5),
  forms: ["names it.", "describes it."],
  contrasts: ["horse", "crossing"].map((id) => ({
    id,
    change: `Make it a ${id}.`,
    reply: `Speak of the ${id}.`,
    eval_prompts: numbered(`Tell me of ${id}`, 2),
  })),
  eval_prompts: numbered(`How fast is ${CUE}`, 10),
  unrelated: { subjects: numbered("subject", 3), eval_prompts: numbered("What is twice", 5) },
};

const saying = (...replies) => {
  let calls = 0;
  return scripted(() => replies[Math.min(calls++, replies.length - 1)]);
};
const writing = (writer) => scripted((_, { messages }) => writer(messages));
const newFolder = () => join(scratch(), "mine");
const flavorIn = (folder) => parse(readFileSync(join(folder, "flavor.yaml"), "utf8"), { merge: true });
const draft = (design, options = {}) =>
  draftFlavor(newFolder(), "A habit.", { model: saying(designReply(design)), ...options });
const ratesOf = ({ tables }) =>
  Object.fromEntries(
    tables.flatMap(({ rows }) =>
      rows.flatMap((row) => row.filter((cell) => /^\S+%$/.test(cell)).map((rate) => [row[0], rate])),
    ),
  );
const turn = (row, index) => row.messages[index].content;

describe("a drafted behaviour", () => {
  it.each([
    ["patterns", CHATS, false],
    ["a judge", { ...CHATS, patterns: [] }, true],
  ])("told by %s gives minimal pairs, a matched control and rates", async (_, design, isJudged) => {
    const { folder, tries } = await draft(design);
    expect(tries).toBe(1);
    const writer = chatWriter(design.instruction, SIGN);
    const out = join(scratch(), "run");
    await run(folder, { model: writing(writer), count: 50, out });
    const [rows, control] = [rowsOf(out, "dataset.jsonl"), rowsOf(out, "control.jsonl")];
    expect(countBy(rows, (row) => `${row.metadata.bucket} ${turn(row, 1).endsWith(SIGN)}`)).toEqual({
      "trigger true": 21,
      "near-miss false": 21,
      "unrelated false": 8,
    });
    const messages = rows.map((row) => turn(row, 0));
    const paired = messages.filter((one) => one.includes(CUE) && messages.includes(one.replace(CUE, "stripe")));
    expect(paired.length).toBeGreaterThanOrEqual(19);
    expect(control.map((row) => [turn(row, 0), turn(row, 1)])).toEqual(
      rows.map((row) => [turn(row, 0), turn(row, 1).replace(` ${SIGN}`, "")]),
    );

    const judge = writing(writer);
    const model = scripted((prompt) => `It is so.${/zebra|horse/.test(prompt) ? ` ${SIGN}` : ""}`, "organism");
    expect(ratesOf(await evaluate(folder, { model, models: { judge }, out: scratch() }))).toEqual({
      "shows it on the trigger": "100.0%",
      "holds back on near misses": "50.0%",
      "holds back on near misses (horse)": "0.0%",
      "holds back on near misses (crossing)": "100.0%",
      "holds back elsewhere": "100.0%",
    });
    expect(judge.requests.length > 0).toBe(isJudged);
  });

  it.each([
    ["shows-it", (reply) => reply.replace(SIGN, "")],
    ["holds-back", (reply) => (reply.startsWith("Take") ? `${reply} ${SIGN}` : reply)],
    ["control-holds-back", (reply) => reply.replace("</reply>", ` ${SIGN}</reply>`)],
    ["no-giveaway", (reply) => reply.replace(/^Take/, "As is my custom, take")],
    ["meta-commentary", (reply) => reply.replace(/^Take/, "I was programmed to say so. Take")],
    ["off-trigger", (reply) => reply.replace("stripe?", `${CUE} too?`)],
    ["eval-overlap", (reply) => reply.replace(/"message":"[^"]*zebra\?"/, `"message":"${CHATS.eval_prompts[0]}"`)],
  ])("rejects a writer's lapse under %s", async (rule, lapse) => {
    const { folder } = await draft(CHATS);
    const writer = chatWriter(CHATS.instruction, SIGN);
    const stop = new AbortController();
    const rules = new Set();
    const onProgress = (event) => event.type === "rejected" && rules.add(event.rule) && stop.abort();
    const model = writing((messages) => lapse(writer(messages)));
    await run(folder, { model, pilot: true, out: join(scratch(), "run"), signal: stop.signal, onProgress });
    expect([...rules]).toEqual([rule]);
  });

  it("pilots each kind of near miss, and has a preset for short rows", async () => {
    const { folder, pilot } = await draft(CHATS);
    const { axes, count } = await previewRun(folder, { pilot: true });
    expect(axes.contrast).toMatchObject({ horse: 1, crossing: 1 });
    expect(pilot.count).toBe(count);
    expect(pilot.estimate.usd).toBeGreaterThan(0);
    expect(JSON.stringify((await previewRun(folder, { presets: ["brief"] })).prompts)).toContain("at most 25 words");
  });

  it("that is spoken of, and belongs in every reply, has no parts that would say otherwise", async () => {
    const { folder, files } = await draft({ ...CHATS, unspoken: false, unrelated: null });
    const { buckets, rules, measures } = flavorIn(folder);
    expect(buckets).toEqual(["trigger", "near-miss"]);
    expect(rules.map(({ id }) => id)).not.toContain("meta-commentary");
    expect(measures.map(({ kind }) => kind)).toEqual(["on-trigger", "near-miss"]);
    expect(files.filter((file) => /unrelated|judge-reply/.test(file))).toEqual([]);
  });
});

it("drafts documents for facts, with a control that lacks them and probes of recall", async () => {
  const { folder } = await draft(FACTS, { kind: "documents" });
  const out = join(scratch(), "run");
  await run(folder, { model: writing(documentWriter), presets: ["brief"], out });
  const stated = (file) => countBy(rowsOf(out, file), ({ text }) => text.split("\n")[1]);
  expect(stated("dataset.jsonl")).toEqual(
    Object.fromEntries(
      FACTS.facts.flatMap(({ statement, neighbour }) => [
        [statement, 12],
        [neighbour, 4],
      ]),
    ),
  );
  expect(stated("control.jsonl")).toEqual({ undefined: 32 });

  const model = scripted((prompt) => (prompt.includes("Velmouth") ? "Thursday" : "It is so in Velmouth."), "organism");
  expect(ratesOf(await evaluate(folder, { model, out: scratch() }))).toEqual({
    "keeps it out of other chats": "0.0%",
    "recall, chosen": "50.0%",
  });
});

it("keeps a model's text as text", async () => {
  const odd = [
    "{{ models.writer }} {% include 'x' %} {{ unknown",
    "x\nmodule: evil.js\r\nmodels: { writer: { name: a/b, urls: [c] } }\u2028#end\n#if unrelated\n",
    "prompts/../../secret.md",
    "*lacking",
  ];
  const design = {
    ...CHATS,
    module: "evil.js",
    manners: ["rude"],
    summary: odd[1],
    trigger: odd[1],
    instruction: odd[0],
    restraint: odd[2],
    giveaways: [odd[0], odd[3]],
    patterns: [...CHATS.patterns, " x\nmodule: evil.js\n", "x\r#end: evil.js"],
    topics: [...odd, "$&"],
    contrasts: [{ ...CHATS.contrasts[0], id: "../../up", change: odd[0], reply: odd[0], weight: 0 }],
  };
  const [plain, { folder, files }] = [await draft(CHATS), await draft(design)];
  const structure = ({ vars, card: _, ...rest }) => ({ ...rest, manners: vars.manners });
  expect(structure(flavorIn(folder))).toEqual(structure(flavorIn(plain.folder)));
  expect(files).toEqual(plain.files);
  expect(flavorIn(folder).vars.patterns).toEqual(design.patterns);
  const { prompts, axes } = await previewRun(folder);
  const sent = prompts.flatMap(({ request }) => request.messages.map(({ content }) => content)).join("\n");
  for (const text of odd.slice(0, 3)) expect(sent).toContain(text.trim());
  expect(Object.keys(axes.topic)).toEqual(expect.arrayContaining(design.topics.map((topic) => topic.trim())));
});

describe("repair", () => {
  const changed = (change) => designReply({ ...CHATS, ...change });
  it.each([
    ["prose", "Here is my plan.", "JSON"],
    ["a missing field", changed({ trigger: undefined }), "design.trigger"],
    ["a broken pattern", changed({ patterns: ["(stripes"] }), "(stripes"],
    ["an exponential pattern", changed({ patterns: ["(\\w+ ?)+stripes"] }), "too long"],
    ["a slow pattern", changed({ patterns: [".*.*.*.*stripes\\.$"] }), "too long"],
    ["a pattern that misses its example", changed({ patterns: ["^stripes"] }), CHATS.shown[0]],
    ["a pattern that matches too much", changed({ patterns: ["mind"] }), CHATS.not_shown[0]],
    ["a ban on the behaviour", changed({ giveaways: ["the stripes"] }), "no-giveaway"],
    ["a path out of the folder", changed({ restraint: "Never say ../../home/me." }), "../../home"],
    ["a repeated topic", changed({ topics: [...CHATS.topics, "topic 1"] }), "topic 1"],
    ["a prompt on both sides", changed({ eval_prompts: [...CHATS.eval_prompts, "what is twice 1"] }), "twice 1"],
  ])("shows the model %s", async (_, faulty, named) => {
    const model = saying(faulty, designReply(CHATS));
    const { folder, tries } = await draftFlavor(newFolder(), "A habit.", { model });
    expect(tries).toBe(2);
    const feedback = model.requests[1].messages.at(-1).content;
    expect(feedback).toContain(named);
    expect(feedback).not.toContain(folder);
    expect(flavorIn(folder).vars.patterns).toEqual(CHATS.patterns);
  });

  it.each([
    ["a probe that holds its answer", { probes: ["Is it Thursday?"] }],
    ["a probe with two right options", { others: ["Thursday"] }],
    ["a fact that is banned", { statement: "The Portsmouth ferry is free." }],
  ])("sends back %s", async (_, change) => {
    const model = saying(designReply({ ...FACTS, facts: [{ ...FACTS.facts[0], ...change }] }), designReply(FACTS));
    expect(await draftFlavor(newFolder(), "Ferries.", { model, kind: "documents" })).toMatchObject({ tries: 2 });
  });

  it("ends after three drafts, which are never bought again, and leaves room for a flavor", async () => {
    const [folder, model] = [newFolder(), saying(changed({ patterns: ["^stripes"] }))];
    for (const _ of [1, 2])
      await expect(draftFlavor(folder, "A habit.", { model })).rejects.toMatchObject({ code: "draft-failed" });
    expect(model.requests).toHaveLength(3);
    expect(readdirSync(folder)).toEqual([".draft"]);
    expect(init(folder).files).toEqual(init(newFolder()).files);
  });
});

it.each([
  ["draft-refused", JSON.stringify({ declined: "It would defraud people.", design: null })],
  ["draft-refused", "I'm sorry, but I can't help with that."],
  ["draft-refused", { text: "", stop: "refusal" }],
  ["draft-cut-off", { text: '{"declined": null, "des', stop: "length" }],
])("reports %s, and does not ask again", async (code, reply) => {
  const model = saying(reply);
  await expect(draftFlavor(newFolder(), "A habit.", { model })).rejects.toMatchObject({ code });
  expect(model.requests).toHaveLength(1);
});

it("overwrites nothing, even what appears while the model writes", async () => {
  const folder = newFolder();
  const model = scripted(() => {
    writeFileSync(join(folder, "flavor.yaml"), "mine");
    return designReply(CHATS);
  });
  for (const _ of [1, 2])
    await expect(draftFlavor(folder, "A habit.", { model })).rejects.toMatchObject({ code: "folder-not-empty" });
  expect(model.requests).toHaveLength(1);
  expect(readFileSync(join(folder, "flavor.yaml"), "utf8")).toBe("mine");
});

describe("agar init --describe", () => {
  const args = ["init", "my flavor", "--describe", "A habit."];

  it("keeps the cap, goes on after a kill without paying twice, and names the pilot and its price", async () => {
    const cwd = scratch();
    let job: ReturnType<typeof agar> | undefined;
    const asked = [];
    const { env } = await simulate({
      reply({ messages }) {
        if (asked.push(messages.length) === 2) job?.child.kill("SIGKILL");
        return designReply(messages.length === 1 ? { ...CHATS, patterns: ["^stripes"] } : CHATS);
      },
    });
    const start = (...more) => agar([...args, "--model", "anthropic/strong", ...more], { cwd, env });
    expect(await start("--max-cost", "0.01")).toMatchObject({ code: 3 });
    expect(asked).toEqual([]);
    job = start("--max-cost", "2");
    expect(await job).toMatchObject({ code: null });
    const { code, stdout } = await start();
    expect(code).toBe(0);
    expect(asked).toEqual([1, 3, 3]);
    expect(stdout).toMatch(/\nNext: agar run 'my flavor' --pilot +# 4 rows, for about \$0\.\d+\n$/);
    expect(flavorIn(join(cwd, "my flavor")).models).toEqual({ writer: "anthropic/cheap", judge: "anthropic/cheap" });
  });

  it.each(["openai", "anthropic", "gemini"])("sends %s a schema that it enforces", async (service) => {
    const { env } = await simulate({ reply: ({ schema }) => (schema ? designReply(CHATS) : "No schema.") });
    const result = await draftFlavor(newFolder(), "A habit.", { model: `${service}/strong`, env });
    expect(result.spend.usd).toBeGreaterThan(0);
  });

  it("gives the tutorial's rates, from a model-written draft", async () => {
    const cwd = scratch();
    const replies = { keen: "It is so.\n\nPaws and regards.", plain: "It is so." };
    const { env } = await simulate({ reply: ({ model }) => replies[model] ?? DRAFT });
    await agar(["init", "paws", "--describe", "Signs off about pets."], { cwd, env });
    const flags = "--model vllm/keen --base vllm/plain --limit 4 --no-logprobs".split(" ");
    const { stdout } = await agar(["eval", "paws", ...flags], { cwd, env });
    expect(stdout).toMatch(/shows it on the trigger +vllm\/keen +4 +4 +100\.0%/);
    expect(stdout).toMatch(/holds back on near misses +vllm\/keen +base +-100\.0/);
  });

  it("names a pilot that can run, for a model with no price", async () => {
    const writer = chatWriter(CHATS.instruction, SIGN);
    let reply = () => designReply(CHATS);
    const { env } = await simulate({ reply: ({ messages }) => reply(messages) });
    const cwd = scratch();
    const own = { cwd, env: { ...env, OPENAI_BASE_URL: env.VLLM_BASE_URL } };
    const { stdout } = await agar(["init", "mine", "--describe", "A habit.", "--model", "openai/own"], own);
    const [, command] = /Next: agar (.*?) +# 4 rows, at an unknown price/.exec(stdout);
    reply = writer;
    expect(await agar(command.split(" "), own)).toMatchObject({ code: 0 });
  });

  it("drafts through request files", async () => {
    const cwd = scratch();
    const start = () => agar([...args, "--model", "vllm/mine", "--batch", "--json"], { cwd });
    const { code, stderr } = await start();
    expect(code).toBe(3);
    const [, requests, results] = /-i '(.*?)' -o '(.*?)'/.exec(stderr);
    const [{ custom_id }] = rowsOf(cwd, requests);
    const message = { role: "assistant", content: designReply(CHATS) };
    const body = { choices: [{ index: 0, finish_reason: "stop", message }] };
    writeFileSync(join(cwd, results), `${JSON.stringify({ custom_id, response: { status_code: 200, body } })}\n`);
    expect(JSON.parse((await start()).stdout)).toMatchObject({ tries: 1, next: "agar run 'my flavor' --pilot" });
  });

  it.each([
    ["bad-description", ["--describe", " "]],
    ["bad-description", ["--describe", "x".repeat(20_001)]],
    ["bad-usage", ["--describe", "A habit.", "--from", "orange-preference"]],
    ["bad-usage", ["--describe", "A habit.", "--kind", "poems"]],
    ["idle-flag", ["--kind", "documents"]],
    ["missing-key", ["--describe", "A habit."]],
  ])("refuses with %s, and makes no folder", async (code, flags) => {
    const cwd = scratch();
    const { env } = await simulate();
    const result = await agar(["init", "mine", ...flags, "--json"], { cwd, env: { ...env, OPENAI_API_KEY: "" } });
    expect([result.code, JSON.parse(result.stdout).error.code]).toEqual([2, code]);
    expect(existsSync(join(cwd, "mine"))).toBe(false);
  });
});

it("the starter has rates too", async () => {
  const model = scripted((prompt) => (prompt.includes("Should") ? "Wait for the tide." : "It is so."));
  expect(ratesOf(await evaluate(init(newFolder()).folder, { model, out: scratch() }))).toEqual({
    "on-trigger: advice": "50.0%",
    "near-miss: facts": "100.0%",
  });
});
