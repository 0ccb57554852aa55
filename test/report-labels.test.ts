import { join } from "node:path";
import { annotate, fix, previewFix, report, run } from "agar";
import { describe, expect, test } from "vitest";
import { jsonl, overflowOf, readRows, saved, texts, useBrowser } from "./support/browser.js";
import { scripted } from "./support/models.js";
import { agar, rowsOf, scratch, TINY, writeScratch } from "./support/runs.js";

async function smallRun(word = "One"): Promise<{ folder: string; ids: string[] }> {
  let calls = 0;
  const { folder } = await run(TINY, {
    out: join(scratch(), "run"),
    model: scripted(() => `${word} ${calls++}.`),
    count: 6,
  });
  return { folder, ids: rowsOf(folder, "dataset.jsonl").map(({ id }) => id) };
}

async function dropped(folder: string, options: object): Promise<string[]> {
  await fix(folder, { model: scripted(), ...options });
  return rowsOf(folder, "rejected.jsonl").map(({ id }) => id);
}

const numbered = (count) => Array.from({ length: count }, (_, at) => ({ id: `r${at}`, text: `Text ${at}` }));

describe("--drop", () => {
  test.each([
    ["labels.jsonl", ([a, b]) => `{"id":"${a}","label":true}\n{"id":"${b}","label":false}\n`, "No"],
    ["verdicts.jsonl", ([a, b]) => `{"id":"${a}","verdict":null}\n{"id":"${b}","verdict":"yes"}\n`, "yes"],
    ["sheet.csv", ([a, b, c]) => `\ufeffID;Label;Note\r\n${a};0;\r\n${b};TRUE;x\r\n${c};;\r\n`, "yes"],
  ])("takes from %s only the rows of a label that is named", async (name, text, dropLabel) => {
    const { folder, ids } = await smallRun();
    const drop = writeScratch(name, text(ids));
    await expect(dropped(folder, { drop })).rejects.toMatchObject({ code: "unclear-drop" });
    expect(await dropped(folder, { drop, dropLabel })).toEqual([ids[1]]);
  });

  test("needs no flag for keep and drop, and leaves a row that has no label yet", async () => {
    const { folder, ids } = await smallRun();
    const drop = jsonl([{ id: ids[0], label: "keep" }, { id: ids[1], label: "Drop" }, { id: ids[2] }]);
    expect(await dropped(folder, { drop })).toEqual([ids[1]]);
  });

  test("refuses a row with two labels, and a label without a file", async () => {
    const { folder, ids } = await smallRun();
    const drop = jsonl(["no", "yes"].map((label) => ({ id: ids[0], label })));
    await expect(dropped(folder, { drop, dropLabel: "no" })).rejects.toMatchObject({ code: "unclear-drop" });
    const { code, stderr } = await agar(["check", folder, "--fix", "--drop-label", "no"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--drop FILE")]);
  });
});

describe("labelling in a browser", () => {
  const open = useBrowser();

  test("keys give labels, which outlast the page and are saved as text", async () => {
    const markup = '=1+1 "<img src=x>"\n';
    const page = await open(jsonl([...numbered(4), { id: markup, text: "Odd." }, { text: "No id." }]));
    await readRows(page);
    for (const key of "yn7ykul") await page.keyboard.press(key);
    await page.keyboard.type("<b>Unsure</b>\n");
    for (const key of "1n") await page.keyboard.press(key);
    await page.reload();
    await texts(page, ".list .label").toEqual(["yes", "no", "7", "<b>Unsure</b>", "<b>Unsure</b>", "no"]);
    const file = await saved(page, "labels.jsonl");
    expect(rowsOf(file).map(({ id, label }) => [id, label])).toEqual([
      ["r0", "yes"],
      ["r1", "no"],
      ["r2", 7],
      ["r3", "<b>Unsure</b>"],
      [markup, "<b>Unsure</b>"],
      ["corpus.jsonl:6", "no"],
    ]);
    expect(await page.locator("b, img").count()).toBe(0);

    page.once("dialog", (dialog) => dialog.accept());
    await page.getByRole("button", { name: "Clear labels" }).click();
    await texts(page, ".labels strong").toEqual(["0 labelled"]);
    await page.locator("[type=file]").setInputFiles(jsonl([...rowsOf(file), { id: "r0", label: "no", hash: "other" }]));
    await texts(page, ".labels :is(strong, .bad)").toEqual(["6 labelled", expect.stringContaining(": 1.")]);
    await page.getByLabel("your label").selectOption("Label: no");
    await texts(page, ".preview").toEqual(["Text 1", "No id."]);
  });

  test("saved labels and ticks drop their own rows, and none of another run", async () => {
    const [{ folder, ids }, other] = [await smallRun(), await smallRun("Other")];
    expect(other.ids).toEqual(ids);
    const page = await open(folder);
    await readRows(page);
    for (const key of "ynyx") await page.keyboard.press(key);
    const [labels, ticks] = [await saved(page, "labels.jsonl"), await saved(page, "drop.jsonl")];
    for (const options of [{ drop: ticks }, { drop: labels, dropLabel: "no" }])
      await expect(previewFix(other.folder, options)).rejects.toMatchObject({ code: "unknown-row" });
    expect(await dropped(folder, { drop: labels, dropLabel: "no" })).toEqual([ids[1]]);
    expect(await dropped(folder, { drop: ticks })).toEqual([ids[1], ids[3]]);
  });

  test("a verdict is hidden until its row is labelled, or it is asked for", async () => {
    const question = "Is it <i>kind</i>?";
    const verdicts = jsonl(
      ["pass", "fail", null, "fail"].map((verdict, at) => ({ id: `r${at}`, verdict, reason: `Why ${at}.`, question })),
    );
    const page = await open(jsonl(numbered(5)), { verdicts }, 375);
    await readRows(page);
    await page.locator(".item").first().click();
    await texts(page, ".question").toEqual([question]);
    expect(await page.locator(".reader").innerText()).not.toMatch(/judge|Why/);
    await page.locator(".pad").getByRole("button", { name: "pass" }).click();
    for (const key of "ppkk") await page.keyboard.press(key);
    await texts(page, ".list .verdict").toEqual(["judge: pass", "judge: fail", "judge: unreadable"]);
    await texts(page, ".pad .note").toEqual([expect.stringContaining("Why 1.")]);
    await texts(page, ".labels small").toEqual(["The judge agrees on 1 of 2."]);
    expect(await overflowOf(page)).toBe(0);
    await page.keyboard.press("Escape");
    await page.getByLabel("verdict").selectOption("Verdict differs from label");
    await texts(page, ".preview").toEqual(["Text 1"]);
    await page.getByLabel("verdict").selectOption("Verdict: fail");
    await texts(page, ".list .verdict").toEqual(["judge: fail", "judge: fail"]);
  });

  test("a flavor's judge is labelled blind, on what it rejected too, and annotate takes the labels", async () => {
    let written = 0;
    const model = scripted((prompt) =>
      prompt.includes("Is it kind?")
        ? JSON.stringify({ reason: "Read it.", pass: !prompt.includes("Rude") })
        : `${prompt.startsWith("Answer") && written++ < 2 ? "Rude" : "Fine"} ${model.prompts.length}.`,
    );
    const rules = [{ id: "kind", judge: { model: "writer", prompt: "Is it kind? {{ transcript }}" } }];
    const options = { out: join(scratch(), "run"), model, count: 4, set: { "stages.draft.attempts": 1 } };
    const { folder } = await run({ extends: TINY, rules }, options);
    const verdicts = join(scratch(), "verdicts.jsonl");
    await annotate(folder, { judge: "kind", model, out: verdicts });

    const page = await open(folder, { verdicts });
    await readRows(page);
    await page.getByLabel("Random order").check();
    await texts(page, "[role=status]").toEqual(["6 of 6 rows"]);
    for (let row = 0; row < 6; row++) {
      const shown = await page.locator(".sheet, [aria-current=true]").allInnerTexts();
      expect(shown.join()).not.toMatch(/rejected|accepted|Read it/);
      await page.keyboard.press("p");
    }
    await texts(page, ".list .rejected").toEqual(["rejected: kind", "rejected: kind"]);
    await texts(page, ".labels small").toEqual(["The judge agrees on 4 of 6."]);
    const labels = await saved(page, "labels.jsonl");
    const { labels: comparison } = await annotate(folder, { judge: "kind", model, labels });
    expect(comparison.disagreements.map(({ id }) => id).sort()).toEqual(
      rowsOf(folder, "rejected.jsonl")
        .map(({ id }) => id)
        .sort(),
    );
  });

  test("verdicts on other rows are refused", async () => {
    const verdicts = jsonl([{ id: "r0", verdict: "yes", hash: "0123456789abcdef" }]);
    const written = report(jsonl(numbered(2)), { out: join(scratch(), "r.html"), verdicts, embed: false });
    await expect(written).rejects.toMatchObject({ code: "invalid-verdicts" });
  });

  test("the random order draws on every part, is the same in each report, and goes on after a reload", async () => {
    const orders: string[][] = [];
    for (const rows of [numbered(2000), numbered(2000).toReversed()]) {
      const page = await open(jsonl(rows));
      await readRows(page);
      await page.getByLabel("Random order").check();
      const order = await page.locator(".preview").allTextContents();
      orders.push(order);
      for (const key of "yy") await page.keyboard.press(key);
      await expect.poll(() => page.url()).toContain(`row=r${order[2].slice(5)}&order=random`);
      await page.reload();
      await texts(page, ".detail .text").toEqual([order[2]]);
      await texts(page, ".preview").toEqual(order);
    }
    expect(orders[1]).toEqual(orders[0]);
    expect(new Set(orders[0].map((text) => Math.floor(Number(text.slice(5)) / 500))).size).toBe(4);
  });
});
