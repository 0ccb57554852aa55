import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { seededRandom } from "@agar/core/base/random.js";
import { type Model, run } from "agar";
import { chromium } from "playwright-core";
import type { Benchmark, Table } from "./benchmark.js";
import { CLI, releaseCli, runNode, runProgram, withScratch } from "./programs.js";
import { TINY_FLAVOR } from "./scale.js";
import { coldCache } from "./similarity/cold-cache.js";
import { filler, loadData, readJsonl, writeJsonl } from "./similarity/data.js";

/** Opens a report, searches every row for what none has, and labels ten rows. */
async function timePage(file: string): Promise<Table[number]> {
  const executablePath = (await runProgram(["which", "chromium"])).stdout.trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-background-networking"] });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(300_000);
    const since = (start: number): number => (performance.now() - start) / 1000;
    let start = performance.now();
    await page.goto(`${pathToFileURL(file)}#rows`, { waitUntil: "commit" });
    await page.locator(".item").first().waitFor();
    const first = since(start);
    await page.locator("[role=status]", { hasText: /rows$/ }).waitFor();
    const all = since(start);
    start = performance.now();
    for (const key of "ynynynynyn") await page.keyboard.press(key);
    const label = since(start) / 10;
    start = performance.now();
    await page.getByLabel("Search").fill("the unwritten, phrase");
    await page.locator("[role=status]", { hasText: /^0 of/ }).waitFor();
    const figures = { "First rows, s": first, "All rows, s": all, "A label, s": label, "A search, s": since(start) };
    return { "File, MB": statSync(file).size / 1e6, ...figures };
  } finally {
    await browser.close();
  }
}

async function measure(count: number, sentences: string[], scratch: string): Promise<Table> {
  const random = seededRandom("report", count);
  const model: Model = {
    name: "sentences",
    generate: async ({ messages }) => ({
      text: filler(sentences, messages[0]?.content.startsWith("Answer") ? 550 : 150, random),
    }),
  };
  const { folder, dataset } = await run(TINY_FLAVOR, { count, model, out: join(scratch, "run") });
  const edited = readJsonl<{ messages: { content: string }[] }>(dataset);
  for (const { messages } of edited) Object.assign(messages[1] ?? {}, { content: filler(sentences, 550, random) });
  const earlier = writeJsonl(join(scratch, "earlier.jsonl"), edited);
  // The reports find the vectors that the audit has cached.
  const env = await coldCache(join(scratch, "cache"));
  const out = join(scratch, "report.html");
  const jobs: [string, string[]][] = [
    ["`audit`, d35d7ab", [releaseCli(), "audit", dataset]],
    ["`audit --no-embed`", [CLI, "audit", dataset, "--no-embed"]],
    ["`audit`, cold", [CLI, "audit", dataset]],
    ["`report` of the file", [CLI, "report", dataset, "--out", out]],
    ["`report` of the run", [CLI, "report", folder, "--out", out]],
    ["`--compare`, every reply changed", [CLI, "report", dataset, "--compare", earlier, "--no-embed", "--out", out]],
  ];
  const table: Table = [];
  for (const [name, args] of jobs) {
    const { cpuSeconds, peakMb } = await runNode(args, { env });
    const page = args.includes(out) ? await timePage(out) : {};
    table.push({ Job: name, Rows: count, "CPU, s": cpuSeconds, "Peak, MB": peakMb, ...page });
  }
  return table;
}

export const reports: Benchmark = async ({ scale, data }) => {
  const sentences = loadData(data())
    .dollyAnswers.flatMap((answer) => answer.split(/(?<=[.?!])\s+/))
    .filter(({ length }) => length > 20 && length < 300);
  const table: Table = [];
  for (const rows of [10_000, 100_000])
    table.push(...(await withScratch((scratch) => measure(Math.round(rows * scale), sentences, scratch))));
  return table;
};
