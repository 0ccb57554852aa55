import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { report } from "agar";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { scratch, writeScratch } from "./runs.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

/** Starts Chromium for a suite. What it returns opens a report, and fails the test if the page logs or asks for anything. */
export function useBrowser(): (corpus: string, options?: object, width?: number) => Promise<Page> {
  let browser: Browser | undefined;
  beforeAll(async () => {
    if (!executablePath && process.env.CI) throw new Error("CI must have chromium on its PATH.");
    const args = ["gpu", "quic", "background-networking", "component-update", "sync"].map((one) => `--disable-${one}`);
    if (executablePath) browser = await chromium.launch({ executablePath, args });
  });
  afterAll(() => browser?.close());
  test.beforeEach(({ skip }) => skip(!executablePath, "There is no chromium on the PATH."));

  return async (corpus, options = {}, width = 1280) => {
    const { out } = await report(corpus, { out: join(scratch(), "report.html"), embed: false, ...options });
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await (browser as Browser).newPage({ viewport: { width, height: 800 }, permissions });
    const url = pathToFileURL(out).href;
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url() !== url && faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    await page.locator(".top").waitFor();
    return page;
  };
}

export function texts(page: Page, selector: string) {
  return expect.poll(() => page.locator(selector).allTextContents(), { timeout: 30_000 });
}

/** Goes to the reader, and waits until it has every row. */
export async function readRows(page: Page): Promise<void> {
  await page.getByRole("link", { name: "Rows", exact: true }).click();
  await texts(page, "[role=status]").toEqual([expect.stringMatching(/rows$/)]);
}

/** Clicks a button that saves a file, and returns the path of a copy. */
export async function saved(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: `Save ${name}` }).click(),
  ]);
  return writeScratch(download.suggestedFilename(), readFileSync(await download.path(), "utf8"));
}

export function overflowOf(page: Page): Promise<number> {
  return page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
}

export function jsonl(rows: unknown[]): string {
  return writeScratch("corpus.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}
