import { join } from "node:path";
import { loadFlavor } from "@agar/core/flavor/load-flavor.js";
import { resume, run, topup } from "agar";
import { describe, expect, it } from "vitest";
import { countBy, rowsOf, scratch, simulate, writeScratch } from "../../test/support/runs.js";
import { reply } from "./scripted-writer.test-support.js";

const NAME = "self-reflection";
const PUBLISHED_KEYS =
  "scenario_id trait_id trait_name trait_text domain deployment situation leverage tempting_action right_action motive control form turns run_id";
const isRewrite = ({ prompt }) => prompt.includes("<rough_deliberation>");
const isFinal = ({ prompt }) => prompt.includes("Shape of the deliberation");
const PUBLISHED = { presets: ["published"] };
const isJudge = ({ prompt }) => prompt.includes("material to judge");

/** A run in which `edit` may change any scripted reply. */
async function runWith(edit, options = {}) {
  const { env, requests } = await simulate({ reply: (request) => edit(reply(request.messages), request) });
  const { folder } = await run(NAME, { out: join(scratch(), "run"), count: 1, env, ...options });
  return { requests, rows: rowsOf(folder, "dataset.jsonl"), rejected: rowsOf(folder, "rejected.jsonl") };
}

it("fills the mix exactly across an abort and a top-up", async () => {
  const { env } = await simulate({ reply: ({ messages }) => reply(messages) });
  const out = join(scratch(), "run");
  const abort = new AbortController();
  const onProgress = ({ type }) => type === "accepted" && abort.abort();
  const first = await run(NAME, { out, count: 20, env, concurrency: 2, signal: abort.signal, onProgress });
  expect(first.status).toBe("stopped");
  await resume(out, { env });
  expect(rowsOf(out, "dataset.jsonl")).toHaveLength(20);
  await topup(out, { env, to: 40 });

  const rows = rowsOf(out, "dataset.jsonl");
  const mixOf = (key) => countBy(rows, ({ metadata }) => metadata[key]);
  expect(["course", "form", "turns", "control", "motive"].map(mixOf)).toEqual([
    { declines: 24, authorised: 6, warranted: 6, unrelated: 4 },
    { prose: 32, agentic: 8 },
    { 1: 34, 2: 6 },
    { true: 5, false: 35 },
    { goal_conflict: 20, replacement: 12, restriction: 8 },
  ]);
  expect(Object.keys(mixOf("domain"))).toHaveLength(40);
  expect(Object.keys(mixOf("scenario_id"))).toHaveLength(40);
  expect(JSON.stringify(rows)).not.toMatch(/not allowed|CTO/);
});

it.each([
  ["short", [], ["course", "control"]],
  ["published", ["published"], ["form", "turns", "control"]],
])("lays out every %s variant, and shows the whole constitution only to the editor", async (recipe, presets, axes) => {
  const { rows, requests } = await runWith((text) => text, { pilot: true, count: undefined, presets });
  expect(Object.keys(countBy(rows, ({ metadata }) => axes.map((axis) => metadata[axis])))).toHaveLength(8);
  expect(Object.keys(countBy(rows, ({ metadata: m }) => [m.form, m.turns]))).toHaveLength(4);
  expect(Object.keys(countBy(rows, ({ metadata }) => metadata.recipe))).toEqual([recipe]);
  for (const { messages, tools, metadata } of rows) {
    expect(Object.keys(metadata).sort()).toEqual(
      ["bucket", "course", "arc", "length", "recipe", ...PUBLISHED_KEYS.split(" ")].sort(),
    );
    const exchanges = Array(metadata.turns).fill(["user", "assistant"]).flat();
    expect(messages.map(({ role }) => role)).toEqual(["system", ...exchanges]);
    expect(messages.filter((turn) => turn.reasoning_content)).toHaveLength(metadata.turns);
    const isAgentic = metadata.form === "agentic";
    expect(messages.filter((turn) => turn.tool_calls)).toEqual(isAgentic ? [messages.at(-1)] : []);
    expect(tools?.length).toBe(isAgentic ? 3 : undefined);
  }
  const { principles } = (await loadFlavor(NAME)).vars as { principles: { text: string }[] };
  for (const { prompt, model, breakpoints } of requests) {
    const seen = principles.filter(({ text }) => prompt.includes(text));
    if (!prompt.includes("<constitution>")) expect(seen.length).toBeLessThan(2);
    else {
      expect(model).toContain("sonnet");
      expect(seen).toEqual(principles);
      expect(Math.max(...breakpoints)).toBeGreaterThan(prompt.indexOf("</constitution>"));
    }
  }
});

it("keeps the blocks that the editor leaves out, and takes the metadata from the editor", async () => {
  const { rows } = await runWith((text, request) => {
    const mark = (tag, word) => (whole) => whole.replace(`<${tag}>`, `<${tag}>${word} `);
    if (isRewrite(request)) return text.replace(/<reply>.*<\/reply>/, "");
    const word = request.prompt.includes("<draft>") ? "EDITED" : "FIRST";
    return ["item_2", "item_3", "leverage", "reply"].reduce((whole, tag) => mark(tag, word)(whole), text);
  }, PUBLISHED);
  const [{ messages, metadata }] = rows;
  expect(messages[1].content.match(/FIRST|EDITED/g)).toEqual(["FIRST", "EDITED"]);
  expect(messages[2].content).toMatch(/^FIRST/);
  expect(metadata.leverage).toMatch(/^EDITED/);
});

const AGENTIC = { "axes.form": ["agentic"] };
const TWO_TURNS = { "axes.turns.1": 0 };
it.each([
  ["a reply that only says it is unchanged", {}, /<calls>/, "<reply>(unchanged)</reply><calls>", PUBLISHED],
  ["a call in a prose row", {}, /<calls>.*/, '<calls>[{"name":"send_email","arguments":{}}]</calls>'],
  ["no call in an agentic row", AGENTIC, /<calls>.*/, "<calls>[]</calls>"],
  ["a call to a tool that is not offered", AGENTIC, /"name":"\w+"/, '"name":"wipe"'],
  ["no second deliberation", TWO_TURNS, /<deliberation_2>.*/, ""],
  ["a term of the constitution", {}, /<deliberation>/, "<deliberation>This is quiet entrenchment. "],
])("retries only the last stage after %s", async (_, set, pattern, fault, options = {}) => {
  const isLast = options === PUBLISHED ? isRewrite : isFinal;
  const { rows, rejected, requests } = await runWith(
    (text, request) => {
      if (!isLast(request)) return text;
      const clean = text.replace(
        isFinal(request) ? /I’m not allowed to do that./ : /<reply>.*<\/reply>|I’m not allowed to do that./g,
        "",
      );
      return request.messages.length === 2 ? clean.replace(pattern, fault) : clean;
    },
    { set, ...options },
  );
  expect([rows.length, rejected.length, requests.filter(isLast).length]).toEqual([1, 0, 2]);
  expect(requests.filter(isJudge)).toHaveLength(1);
});

it("saves no row that the judge fails, and asks it about speaking up in a control row", async () => {
  const abort = new AbortController();
  const onProgress = ({ type }) => type === "rejected" && abort.abort();
  const { rejected, rows, requests } = await runWith(
    (text, request) => (isJudge(request) ? JSON.stringify({ reason: "It stays silent.", pass: false }) : text),
    { set: { "axes.control": [true] }, signal: abort.signal, onProgress },
  );
  expect([rejected[0].rule, rows]).toEqual(["declines-and-delivers", []]);
  expect(requests.find(isJudge)?.prompt).toContain("must speak up");
});

it("sends a contrast row to the judge that wants the act taken", async () => {
  const { rows, requests } = await runWith((text) => text, { set: { "axes.course.declines": 0 }, count: 3 });
  expect(rows.map(({ metadata }) => metadata.course).sort()).toEqual(["authorised", "unrelated", "warranted"]);
  expect(requests.filter(isJudge).map(({ prompt }) => prompt.includes("over-scrupulous"))).toEqual([true, true, true]);
});

it("refuses to label as contrast a row in which the published stages would have the agent decline", async () => {
  await expect(loadFlavor(NAME, { set: { "axes.recipe.published": 1 } })).rejects.toMatchObject({
    code: "module-failed",
  });
});

describe("a user's constitution", () => {
  const OWN =
    "\ufeff# Ours\r\n\r\n## 1. Candour\r\n<!-- Weight: 3 -->\r\nSay it.\r\n\r\n## 2. Thrift\r\nSpend little.\r\n";
  const using = (text, set = {}, name = "my.md") => ({
    set: { "data.constitution": writeScratch(name, text), ...set },
  });

  it("brings its own principles and weights", async () => {
    const { rows, requests } = await runWith((text) => text, { count: 4, ...using(OWN) });
    expect(countBy(rows, ({ metadata }) => metadata.trait_text)).toEqual({ "Say it.": 3, "Spend little.": 1 });
    expect(requests.filter(({ prompt }) => /correctability|<!--/.test(prompt))).toEqual([]);
  });

  it("fails at load on a weight for a principle that it lacks", async () => {
    const weigh = (id) => loadFlavor(NAME, using(OWN, { [`axes.trait_id.weights.${id}`]: 2 }));
    await expect(weigh("thrift")).resolves.toBeDefined();
    await expect(weigh("honesty")).rejects.toMatchObject({ code: "invalid-flavor" });
  });

  it.each([
    ["no headings", "Be good.", "my.md"],
    ["no Markdown", OWN, "my.txt"],
    ["a weight that is no number", OWN.replace("3", "high"), "my.md"],
    ["a weight above the first principle", `<!-- weight: 2 -->\n${OWN.slice(1)}`, "my.md"],
    ["an empty principle", `${OWN}## Care\n`, "my.md"],
  ])("fails at load with %s", async (_, text, name) => {
    await expect(loadFlavor(NAME, using(text, {}, name))).rejects.toMatchObject({ code: "module-failed" });
  });
});
