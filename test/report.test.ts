import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fix, report, run } from "agar";
import { describe, expect, test } from "vitest";
import { jsonl, overflowOf, texts, useBrowser } from "./support/browser.js";
import { scripted } from "./support/models.js";
import { agar, rowsOf, scratch, writeScratch } from "./support/runs.js";

const FLAVOR = `
name: mended
count: 12
models: { writer: openai/gpt-4.1-mini }
buckets: { A: 1, B: 2 }
stages:
  - { name: request, model: writer, fan_out: 4, prompt: "List {{ fan_out }} requests." }
  - { name: draft, model: writer, prompt: "Answer: {{ request }}" }
  - { name: final, model: writer, attempts: 1, prompt: "Mend: {{ draft }}" }
record:
  messages:
    - { role: user, content: "{{ request }}" }
    - { role: assistant, content: "{{ final }}" }
rules:
  - { id: no-teal, in: assistant, ban: [teal] }
`;

const EVAL = {
  flavor: "mended",
  charts: [
    { title: "Shift", unit: "points", bars: [{ label: "cue", group: "tuned", value: -12.5, low: -20, high: -5 }] },
  ],
  tables: [{ title: "Rates", header: ["model", "rate"], rows: [["tuned", "41%"]] }],
};

/** Twelve rows, and one candidate rejected for "teal". */
async function mendedRun(): Promise<string> {
  let [requests, mended] = [0, 0];
  const model = scripted((prompt) => {
    if (prompt.startsWith("List")) return [1, 2, 3, 4].map(() => `Fence number ${++requests} is bare.`).join("\n");
    if (prompt.startsWith("Answer")) return `${prompt.slice(8)} Give it two coats of paint quickly.`;
    return { text: prompt.slice(6).replace("quickly", mended++ === 0 ? "in teal" : "slowly"), host: "loopback" };
  });
  const out = join(scratch(), "run");
  await run(writeScratch("flavor.yaml", FLAVOR), { out, model });
  return out;
}

describe("report", () => {
  test.each([
    ["bad-output", { out: "corpus.jsonl" }],
    ["bad-output", { out: "package.json/report.html" }],
    ["unknown-label", { by: "topic" }],
    ["invalid-eval", { evals: ["package.json"] }],
    ["invalid-verdicts", { verdicts: "fixtures/replay/orange-preference.rows.jsonl" }],
    ["idle-flag", { only: ["duplicate"], threshold: 0.5 }],
  ])("fails with %s, and keeps the last report", async (code, options) => {
    const out = writeScratch("report.html", "earlier");
    await expect(report(jsonl([{ text: "One." }]), { out, ...options })).rejects.toMatchObject({ code });
    expect(readFileSync(out, "utf8")).toBe("earlier");
  });

  test("calls no judge", async () => {
    const judged = `${FLAVOR}  - { id: kind, judge: { model: writer, prompt: "Is it kind? {{ transcript }}" } }\n`;
    const corpus = jsonl([{ prompt: "Which?", response: "Teal.", bucket: "A" }]);
    const out = join(scratch(), "report.html");
    // With no key, a call to the judge would throw.
    expect(await report(corpus, { out, flavor: writeScratch("flavor.yaml", judged), env: {} })).toMatchObject({
      flagged: 1,
    });
  });

  test("a broken line gives exit 2, and the other rows are still audited and reported", async () => {
    const corpus = writeScratch("corpus.jsonl", '{"text":"One."}\n{"text":\n{"text":"Two."}\n');
    const out = join(scratch(), "report.html");
    const [audited, reported] = await Promise.all([
      agar(["audit", corpus, "--json"]),
      agar(["report", corpus, "--out", out]),
    ]);
    expect([audited.code, reported.code, existsSync(out)]).toEqual([2, 2, true]);
    expect(JSON.parse(audited.stdout)).toMatchObject({ rows: 2, broken: 1 });
    expect(reported.stderr).toContain("corpus.jsonl:2");
  });
});

describe("the report in a browser", () => {
  const open = useBrowser();

  test("leads from the funnel to a rejected row, its span and its lineage", async () => {
    const page = await open(await mendedRun());
    await texts(page, ".figure strong").toEqual(expect.arrayContaining(["12", "1", "92.3%"]));
    await page.locator(".bars").getByRole("button", { name: "no-teal" }).click();
    await texts(page, "[role=status]").toEqual(["1 of 13 rows"]);
    await texts(page, "mark.finding").toEqual(["teal"]);
    await texts(page, ".step strong").toEqual([expect.stringContaining("shared call"), "request", "draft", "final"]);
    await texts(page, ".step:last-child :is(del, ins)").toEqual(["quickly", "in teal"]);
    expect(await page.locator(".step:last-child").textContent()).toMatch(/scripted · loopback.*Mend: Fence/s);
  });

  test("ids ticked by keyboard are those that a fix then drops", async () => {
    const folder = await mendedRun();
    const page = await open(folder);
    await page.getByRole("link", { name: "Rows" }).click();
    await page.locator(".item").first().waitFor();
    for (const key of "xjjx") await page.keyboard.press(key);
    await page.getByRole("button", { name: "Copy ids" }).click();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    const before = rowsOf(folder, "dataset.jsonl").map(({ id }) => id);
    await fix(folder, { drop: writeScratch("drop.txt", copied), model: scripted() });
    const after = rowsOf(folder, "dataset.jsonl").map(({ id }) => id);
    expect(before.filter((id) => !after.includes(id))).toEqual([before[0], before[2]]);
  });

  test("ticks outlast the page, and belong to a row's text as well as its id", async () => {
    const rows = Array.from({ length: 1200 }, (_, id) => ({ id: `row-${id}`, text: `Text ${id}` }));
    const page = await open(jsonl(rows));
    await page.getByRole("link", { name: "Rows" }).click();
    await texts(page, "[role=status]").toEqual(["1,200 of 1,200 rows"]);
    await page.getByRole("button", { name: "Tick them all" }).click();
    await page.getByLabel("Tick row-1", { exact: true }).uncheck();
    const out = fileURLToPath(page.url());
    await report(jsonl(rows.with(2, { id: "row-2", text: "Another." })), { out });
    await page.reload();
    await texts(page, ".ticks strong").toEqual(["1,198 ticked"]);
    await page.getByRole("button", { name: "Clear ticks" }).click();
    await page.reload();
    await texts(page, "[role=status]").toEqual(["1,200 of 1,200 rows"]);
    expect(await page.locator(".ticks").isHidden()).toBe(true);
  });

  test("says that a run was replayed, and that it stopped before any row", async () => {
    const folder = join(scratch(), "run");
    const model = scripted((prompt) => (prompt.startsWith("Mend") ? "Teal." : undefined));
    const { manifest } = await run(writeScratch("flavor.yaml", FLAVOR), { out: folder, model, count: 1 });
    writeFileSync(join(folder, "manifest.json"), JSON.stringify({ ...manifest, replayed: true }));
    const page = await open(folder);
    await texts(page, ".notice").toEqual([expect.stringContaining("replayed"), expect.stringContaining("stopped")]);
    await texts(page, ".detail .badge").toEqual(["rejected at final"]);
  });

  test("searches and filters past the first part, and marks a ban inside inline reasoning", async () => {
    const rows = Array.from({ length: 1200 }, (_, index) => ({
      prompt: `Question ${index}`,
      response: index === 1101 ? "<think>So, a **Tapestry**.</think>Well, then: done." : `Answer ${index}`,
      bucket: index % 2 ? "odd" : "even",
    }));
    const page = await open(jsonl(rows), { bans: [writeScratch("bans.txt", "tapestry")] });
    await page.getByRole("link", { name: "Rows" }).click();
    await page.getByLabel("bucket").selectOption("odd");
    await texts(page, "[role=status]").toEqual(["600 of 1,200 rows"]);
    await page.getByLabel("Search").fill("answer 1199");
    await texts(page, "mark.match").toEqual(["Answer 1199"]);
    await page.getByLabel("Search").fill("well then done");
    await texts(page, "mark").toEqual(["Tapestry", "Well, then: done"]);
  });

  test("a row's markup stays text, and a narrow page does not scroll sideways", async () => {
    const markup = "</script><script>document.body.remove()</script><img src=missing.png><b>bold</b>";
    const row = { id: markup, text: `${markup} ${"w".repeat(500)}` };
    const page = await open(jsonl([markup, "plain"].map((bucket) => ({ ...row, bucket }))), {}, 375);
    expect(await overflowOf(page)).toBe(0);
    await page.getByRole("link", { name: "Rows" }).click();
    await page.locator(".item").first().click();
    expect(await page.locator(".detail .text").innerText()).toBe(row.text);
    expect([await page.locator("img, b").count(), await overflowOf(page)]).toEqual([0, 0]);
  });

  test("shows the row nearest to an eval item beside it", async () => {
    const item = "Explain how the tides are caused by the pull of the Moon.";
    const corpus = jsonl([{ text: "Knead the dough for ten minutes." }, { text: item.toUpperCase() }]);
    const page = await open(corpus, { against: [writeScratch("evals.txt", item)], threshold: 0.9 });
    await texts(page, ".pair:first-child .quote").toEqual([expect.stringContaining("THE TIDES"), item]);
    await texts(page, ".threshold").toEqual(["threshold 0.9"]);
  });

  test("shows an eval alone, or above a corpus", async () => {
    const folder = scratch();
    writeFileSync(join(folder, "eval.json"), JSON.stringify(EVAL));
    for (const page of [await open(folder), await open(jsonl([{ text: "One." }]), { evals: [folder] })]) {
      await texts(page, "section:has-text('Eval: mended') :is(.value, td)").toEqual(["-12.5", "tuned", "41%"]);
    }
  });
});
