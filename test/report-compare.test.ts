import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@agar/core/base/random.js";
import { filler } from "@agar/simulator";
import { run } from "agar";
import { expect, test } from "vitest";
import { jsonl, overflowOf, readRows, texts, useBrowser } from "./support/browser.js";
import { scripted } from "./support/models.js";
import { scratch, writeScratch } from "./support/runs.js";

const open = useBrowser();

const FLAVOR = `
name: fences
count: 24
models: { writer: openai/gpt-4.1-mini }
buckets: { A: 1, B: 1 }
stages:
  - { name: request, model: writer, prompt: "Ask something." }
  - { name: answer, model: writer, attempts: 1, prompt: prompts/answer.md }
record:
  messages:
    - { role: user, content: "{{ request }}" }
    - { role: assistant, content: "{{ answer }}" }
rules:
  - { id: no-teal, in: assistant, ban: [teal] }
`;

/** Under the edit, bucket A's answers change by a word, and its first three are rejected. */
async function runWith(edit: string, options = {}): Promise<string> {
  const folder = scratch();
  mkdirSync(join(folder, "prompts"));
  writeFileSync(join(folder, "flavor.yaml"), FLAVOR);
  writeFileSync(
    join(folder, "prompts/answer.md"),
    `${"Be clear. ".repeat(60)}${edit}Bucket {{ bucket }}: {{ request }}`,
  );
  let [asked, edited] = [0, 0];
  const model = scripted((prompt) => {
    if (prompt.startsWith("Ask")) return `Fence ${asked++} of ${options.seed ?? edit.length}?`;
    const how = !/Take care.*Bucket A/.test(prompt) ? "quickly" : edited++ < 3 ? "teal" : "slowly";
    return `Paint the whole fence ${how} today. ${prompt.split(": ").at(-1)}`;
  });
  return (await run(folder, { out: join(folder, "run"), model, ...options })).folder;
}

const cells = (title) => `.card:has(h3:text-is("${title}")) :is(td, .value)`;

test("a comparison shows the edit, its rates, and each changed row beside its match", async () => {
  const before = await runWith("");
  const after = await runWith("Take care. ", { reuse: before, set: { "stages.answer.temperature": 0.3 } });
  const page = await open(after, { compare: before });
  await texts(page, ".card:has-text('prompts/answer.md') :is(ins, del)").toEqual(["Take care. "]);
  await texts(page, cells("Settings")).toEqual(["stages.answer.temperature", "(none)", "0.3"]);
  await texts(page, cells("Rejected, by rule")).toEqual(["0 of 24 · 0.0%", "3 of 27 · 11.1%"]);
  await texts(page, cells("Matched rows")).toEqual(["12", "12", "0", "0"]);
  await texts(page, cells("Words that came or went")).toEqual(["slowly", "0", "12", "quickly", "12", "0"]);

  await page.getByRole("button", { name: "changed", exact: true }).click();
  await texts(page, "[role=status]").toEqual(["12 of 27 rows"]);
  // Search reads the earlier row too, so a word that went leads to where it was.
  await page.getByLabel("Search").fill("quickly");
  await texts(page, ".before mark").toEqual(["quickly"]);
  await page.getByLabel("Search").fill("-c1");
  await texts(page, "[role=status]").toEqual(["9 of 27 rows"]);
  await texts(page, ".compared :is(.before del, .after ins)").toEqual(["quickly", "slowly"]);
  await texts(page, ".compared > .field > small").toEqual(["user"]);
  await page.getByLabel("Search").fill("-c2");
  await texts(page, ".compared > .note").toEqual([expect.stringMatching(/-c1, which had the same place\.$/)]);
});

test("runs under other seeds are matched by their plan, and a manifest leads to no file outside its run", async () => {
  const [before, after] = [await runWith("", { count: 8 }), await runWith("", { seed: 7, count: 12 })];
  const manifest = JSON.parse(readFileSync(join(before, "manifest.json"), "utf8"));
  manifest.inputs["../../prompts/answer.md"] = "0".repeat(64);
  writeFileSync(join(before, "manifest.json"), JSON.stringify(manifest));
  const page = await open(after, { compare: before });
  await texts(page, cells("Matched rows")).toEqual(["8", "0", "4", "0"]);
  await texts(page, cells("Settings")).toEqual(expect.arrayContaining(["seed", "count", "../../prompts/answer.md"]));
  expect(await page.locator(".overview").first().textContent()).not.toContain("Be clear");
});

test("files are matched by prompt, whatever their order, and stay text on a narrow page", async () => {
  const markup = `<img src=x><script>document.body.remove()</script> ${"w".repeat(300)}`;
  const row = (id, prompt, response) => ({ id, prompt, response });
  const before = jsonl([row(1, "One?", `${markup} teal`), row(2, "Two?", "Same."), row(3, "Three?", "Gone.")]);
  const after = jsonl([row(1, "Two?", "Same."), row(2, "One?", `${markup} red`), row(9, "Nine?", "New.")]);
  const page = await open(after, { compare: before, bans: [writeScratch("bans.txt", "teal")] }, 375);
  await texts(page, cells("Matched rows")).toEqual(["1", "1", "1", "1"]);
  await texts(page, cells("Flagged, by rule")).toEqual(["1 of 3 · 33.3%", "0 of 3 · 0.0%"]);
  expect(await overflowOf(page)).toBe(0);
  await readRows(page);
  await page.locator(".item").nth(1).click();
  await texts(page, ".sides .text").toEqual([`${markup} teal`, `${markup} red`]);
  expect([await page.locator("img").count(), await overflowOf(page)]).toEqual([0, 0]);
});

test("no word is said to have come or gone between two draws of the same text", async () => {
  const random = seededRandom("draws");
  const draw = () => jsonl(Array.from({ length: 120 }, (_, id) => ({ id, text: filler(1500, random) })));
  const page = await open(draw(), { compare: draw() });
  await texts(page, cells("Matched rows")).toEqual(["120", "0", "0", "0"]);
  await texts(page, cells("Words that came or went")).toEqual([]);
});
