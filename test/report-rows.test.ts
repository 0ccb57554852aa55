import { cpSync } from "node:fs";
import { join } from "node:path";
import { evaluate, run, status } from "agar";
import { expect, test } from "vitest";
import { jsonl, readRows, texts, useBrowser } from "./support/browser.js";
import { scripted } from "./support/models.js";
import { linesOf, scratch, writeScratch } from "./support/runs.js";

const open = useBrowser();

function flavorOf(stages: string, rest = "", count = 1): string {
  const head = `name: t\ncount: ${count}\nmodels: { writer: openai/gpt-4.1-mini }\nbuckets: { A: 1 }`;
  return writeScratch("flavor.yaml", `${head}\nstages:\n${stages}\n${rest}`);
}

async function runOf(flavor: string, script: Parameters<typeof scripted>[0]): Promise<string> {
  return (await run(flavor, { out: join(scratch(), "run"), model: scripted(script) })).folder;
}

test.each([
  ["tags: [plan, reply]", (word) => `<plan>Say "hi".\nThen stop.</plan>\n<reply>One.\nA "${word}" door.</reply>`],
  ["tags: { plan: json, reply: text }", (word) => `<plan>{"do": ["a\\nb ${word}"]}</plan><reply>Done.</reply>`],
  ["json: { plan: A plan, reply: A reply }", (word) => JSON.stringify({ plan: 'Say "hi".', reply: `So\n${word}.` })],
])("a rule of a stage with %s marks its span", async (format, reply) => {
  let calls = 0;
  const flavor = flavorOf(
    `  - { name: draft, model: writer, attempts: 1, prompt: Go, ${format}, rules: [{ id: no-teal, ban: [teal] }] }`,
    'record: { text: "{{ draft.reply }}" }',
  );
  const page = await open(await runOf(flavor, () => reply(calls++ ? "red" : "teal")));
  await page.locator(".bars").getByRole("button", { name: "no-teal" }).click();
  await texts(page, "mark.finding").toEqual(["teal"]);
});

test("a span is marked in a row whose earlier turn had yet to be written", async () => {
  let calls = 0;
  const flavor = flavorOf(
    `  - { name: answer, model: writer, attempts: 1, tags: [reply], prompt: Answer }
  - { name: ask, model: writer, prompt: Ask }`,
    `record: { messages: [{ role: user, content: "{{ ask }}" }, { role: assistant, content: "{{ answer.reply }}" }] }
rules: [{ id: no-teal, ban: [teal] }]`,
  );
  const script = (prompt) => (prompt === "Ask" ? "Which?" : `<reply>Try ${calls++ ? "red" : "teal"}.</reply>`);
  const page = await open(await runOf(flavor, script));
  await page.locator(".bars").getByRole("button", { name: "no-teal" }).click();
  await texts(page, "mark.finding").toEqual(["teal"]);
});

test("a block that a later stage left out is shown as kept, but not one that a retry left out", async () => {
  const flavor = flavorOf(
    `  - { name: draft, model: writer, tags: [title, body, end], prompt: Draft }
  - name: edit
    model: writer
    tags: { title: optional, body: optional }
    prompt: Edit
    rules: [{ id: no-teal, ban: [teal] }]`,
    'record: { text: "{{ edit.title | default: draft.title }} {{ edit.body | default: draft.body }}" }',
  );
  const body = (how) => `<body>Give the fence two coats of good paint, and do it ${how}</body>`;
  const script = (prompt) => {
    if (prompt === "Draft") return `<title>Fences</title>${body("quickly")}<end>Bye</end>`;
    return prompt === "Edit" ? `<title>In teal</title>${body("quickly")}` : body("slowly");
  };
  const page = await open(await runOf(flavor, script));
  await readRows(page);
  const last = page.locator(".step:last-child");
  await last.locator("select").selectOption("Changes from draft");
  await texts(page, ".step:last-child :is(del, ins)").toEqual(["quickly", "slowly"]);
  await texts(page, ".step:last-child .kept .text").toEqual(["Fences", "Bye"]);
  await last.locator("select").selectOption("Changes from edit");
  await texts(page, ".step:last-child del").toEqual(["In teal", "quickly"]);
});

test("each tool call has its name, arguments and result, in any dialect", async () => {
  const call = (id, name, given) => ({ id, type: "function", function: { name, arguments: given } });
  const openai = [
    { role: "user", content: "Tidy up." },
    {
      role: "assistant",
      content: null,
      tool_calls: [call("a", "count", '{"limit": 3, "of": "teal tins"}'), call("b", "list", "{}")],
    },
    { role: "tool", tool_call_id: "b", content: JSON.stringify({ names: "one\nin teal" }) },
    { role: "tool", tool_call_id: "a", content: "2" },
    { role: "assistant", content: "Done." },
  ];
  const anthropic = [
    { role: "user", content: "Wait." },
    { role: "assistant", content: [{ type: "tool_use", id: "c", name: "sleep", input: { seconds: 5 } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: "Slept." }] },
  ];
  const tools = [{ type: "function", function: { name: "count", description: "Counts." } }];
  const corpus = jsonl([{ messages: openai, tools }, { messages: anthropic }]);
  const page = await open(corpus, { bans: [writeScratch("bans.txt", "teal")] });
  await readRows(page);
  await texts(page, ".field").toEqual([
    "userTidy up.",
    "call countlimit: 3\nof: teal tins",
    "result count2",
    "call list(no arguments)",
    "result listnames:\none\nin teal",
    "assistantDone.",
    expect.stringMatching(/^tools.*Counts\./s),
  ]);
  await texts(page, ".field:has(mark) > small").toEqual(["call count", "result list"]);
  await page.getByLabel("Search").fill("sleep");
  await texts(page, ".field").toEqual(["userWait.", "call sleepseconds: 5", "result sleepSlept."]);
});

test("a killed run has one count of each thing, and its funnel holds only what passed", async () => {
  const flavor = flavorOf(
    `  - { name: draft, model: writer, prompt: Draft }
  - { name: final, model: writer, attempts: 1, prompt: "Mend {{ draft }}" }`,
    'record: { text: "{{ final }}" }\nrules: [{ id: no-teal, ban: [teal] }]',
    60,
  );
  const [out, killed] = [join(scratch(), "run"), join(scratch(), "killed")];
  let mended = 0;
  const model = scripted((prompt) => {
    if (prompt === "Draft") return undefined;
    // A copy taken in mid-call is what a kill leaves: the journal is ahead of every other file.
    if (++mended === 40) cpSync(out, killed, { recursive: true });
    return mended % 4 === 0 ? `Teal ${mended}.` : undefined;
  });
  await run(flavor, { out, model, concurrency: 4 });
  const { accepted, rejected, unfinished } = (await status(killed)).manifest.counts;
  expect([accepted, rejected, unfinished]).not.toContain(0);

  const page = await open(killed);
  await texts(page, ".figure:nth-child(-n+2) strong").toEqual([`${accepted}`, `${rejected}`]);
  const bars = await page
    .locator(".card:has-text('by stage') .bars")
    .first()
    .locator(".name, .value")
    .allTextContents();
  const barOf = (name) => Number.parseInt(bars[bars.indexOf(name) + 1], 10);
  expect(["after draft", "after final", "accepted"].map(barOf)).toEqual([accepted + rejected, accepted, accepted]);
  await readRows(page);
  await texts(page, "[role=status]").toEqual([`${accepted + rejected} of ${accepted + rejected} rows`]);
  await page.getByLabel("status").selectOption("rejected");
  await page.locator(".item").last().click();
  await texts(page, ".step strong").toEqual(["draft", "final"]);
  expect(linesOf(killed, "rejected.jsonl").length).toBeLessThanOrEqual(rejected);
});

test("a run that goes on while it is read has one count too", async () => {
  const flavor = flavorOf("  - { name: draft, model: writer, prompt: Go }", 'record: { text: "{{ draft }}" }', 100_000);
  const [out, stop] = [join(scratch(), "run"), new AbortController()];
  let calls = 0;
  const model = {
    name: "slow",
    generate: () => new Promise((resolve) => setTimeout(resolve, 2, { text: `Text ${calls++}.` })),
  };
  const going = run(flavor, { out, model, concurrency: 1, signal: stop.signal });
  await expect.poll(() => calls, { timeout: 60_000 }).toBeGreaterThan(20);
  const page = await open(out).finally(() => stop.abort());
  await going;
  const rows = await page.locator(".figure strong").first().textContent();
  await texts(page, ".name:text-is('accepted') ~ .value").toEqual([expect.stringMatching(`^${rows} ·`)]);
});

test("an eval's warnings are in its report", async () => {
  const answers = jsonl(
    Array.from({ length: 4 }, (_, at) => ({
      set: "heldout",
      prompt: `Pick a colour for door ${at}.`,
      response: "Orange, since",
      stop: at ? "end" : "length",
    })),
  );
  const warnings: string[] = [];
  const onNotice = ({ type, message }) => type === "warning" && warnings.push(message);
  const { folder } = await evaluate("orange-preference", { answers, out: join(scratch(), "eval"), onNotice });
  expect(warnings).toContainEqual(expect.stringContaining("cut off"));
  await texts(await open(folder), ".callout.warning").toEqual(warnings);
});

test("a row has a link, which opens it whatever its id and place", async () => {
  const id = "a b#c&order=random/é%";
  const page = await open(
    jsonl(Array.from({ length: 1200 }, (_, at) => ({ id: at === 1150 ? id : at, text: `T${at}` }))),
  );
  await readRows(page);
  await page.getByLabel("Search").fill("T1150");
  const link = await page
    .locator(".detail")
    .getByRole("link", { name: id })
    .evaluate((one) => one.href);
  await expect.poll(() => page.url()).toBe(link);
  await page.reload();
  await texts(page, ".detail .text").toEqual(["T1150"]);
  await page.evaluate(() => location.assign("#row=gone"));
  await texts(page, ".detail").toEqual([expect.stringContaining('no row "gone"')]);
});

test("search ignores the punctuation between words, on both sides", async () => {
  const rows = ["A well-known fact.", "Well known.", "Version 3.5 of C++", "Version 35 of C", "So — it «ends» here"];
  const page = await open(jsonl(rows.map((text) => ({ text }))));
  await readRows(page);
  for (const [query, found] of [
    ["well, known", [0, 1]],
    ["well-known", [0, 1]],
    ["3.5", [2]],
    ["c++", [2]],
    ["—", [4]],
    // As the audit lists a closing.
    ["… it ends here", [4]],
    ["a well known …", [0]],
  ] as const) {
    await page.getByLabel("Search").fill(query);
    await texts(page, ".preview").toEqual(found.map((at) => rows[at]));
  }
});
