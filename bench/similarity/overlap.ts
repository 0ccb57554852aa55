import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom, shuffled } from "@agar/core/base/random.js";
import { evalItem } from "@agar/core/lint/similarity/eval-items.js";
import { WordingSearch } from "@agar/core/lint/similarity/wording-search.js";
import type { Finding } from "@agar/core/record/finding.js";
import type { Message } from "@agar/core/record/record.js";
import { type Benchmark, medianRun, type Settings, type Table } from "../benchmark.js";
import { runCheck, runPeer, versioned, withScratch } from "../programs.js";
import { coldCache } from "./cold-cache.js";
import { edited, loadData, type PublicData, readJsonl, writeJsonl } from "./data.js";

const THRESHOLD = 0.85;
const EXCHANGES_PER_TRANSCRIPT = 16;

type Workload = "short" | "long";

/** No text is used twice, so neither side gains from a cache. Forty edited eval items give both something to flag. */
function conversations(data: PublicData, workload: Workload): Message[][] {
  const random = seededRandom("overlap");
  const vocabulary = data.dollyAnswers.join(" ").split(/\s+/);
  const leaks = data.ifevalPrompts.slice(0, 40).map((text) => edited(text, 0.1, vocabulary, random));
  const user = (content: string): Message => ({ role: "user", content });
  if (workload === "short") {
    const questions = data.dollyPrompts.map((text) => text.split("\n\n")[0] as string);
    const prompts = [...questions, ...data.biasPrompts, ...data.traitPrompts, ...data.vendorPrompts, ...leaks];
    return prompts.map((text) => [user(text)]);
  }
  const exchanges = shuffled(
    data.dollyPrompts.map((prompt, row): Message[] => [
      user(row < leaks.length ? `${prompt} ${leaks[row]}` : prompt),
      { role: "assistant", content: data.dollyAnswers[row] as string },
    ]),
    random,
  );
  return Array.from({ length: Math.ceil(exchanges.length / EXCHANGES_PER_TRANSCRIPT) }, () => []).map(() =>
    exchanges.splice(0, EXCHANGES_PER_TRANSCRIPT).flat(),
  );
}

const PEERS = { torch: "sentence-transformers", onnx: "sentence-transformers-onnx" };

async function measure({ data: folder, includes }: Settings, workload: Workload, scratch: string): Promise<Table> {
  const data = loadData(folder());
  const rows = conversations(data, workload);
  const corpus = writeJsonl(
    join(scratch, "corpus.jsonl"),
    rows.map((messages) => ({ messages })),
  );
  const [cache, rejects, bans, job] = ["cache", "rejects.jsonl", "bans.txt", "job.json"].map((name) =>
    join(scratch, name),
  ) as [string, string, string, string];

  await coldCache(cache);
  const cold = await runCheck([corpus, "--against", data.ifevalPath, "--rejects", rejects], { AGAR_CACHE: cache });
  const warm = await medianRun(3, (repeat) => {
    writeFileSync(bans, `a phrase banned later as number ${repeat}\n`);
    return runCheck([corpus, "--against", data.ifevalPath, "--bans", bans], { AGAR_CACHE: cache });
  });
  const flagged = new Set(
    readJsonl<{ line: number; findings: Finding[] }>(rejects).flatMap(({ line, findings }) =>
      findings.filter(({ detail }) => detail?.method === "cosine").map(({ field }) => `${line} ${field}`),
    ),
  );

  const items = data.ifevalPrompts.map(evalItem);
  const wording = new WordingSearch(items);
  const fields = rows.flatMap((messages, row) =>
    messages.map(({ role, content }, turn) => ({
      flagged: flagged.has(`${row + 1} messages[${turn}].content`),
      windows: wording.read(content, role === "user").windows.flatMap(({ text, nonLatin }) => (nonLatin ? [] : [text])),
    })),
  );
  const windows = fields.map((field) => field.windows);
  const itemTexts = items.flatMap(({ text, nonLatin }) => (nonLatin ? [] : [text]));
  const sizes = `${rows.length} rows, ${new Set(windows.flat()).size} windows, ${flagged.size} fields flagged`;
  const table: Table = [
    { Tool: `Agar, cold (${sizes})`, Seconds: cold.seconds, Ratio: 1 },
    {
      Tool: "Agar, again with a new ban",
      Seconds: warm.seconds,
      Ratio: `1/${Math.round(cold.seconds / warm.seconds)}`,
    },
  ];
  for (const [backend, peer] of Object.entries(PEERS).filter(([, name]) => includes(name))) {
    const run = (work: object): Promise<{ seconds: number; secondsAfterImports: number; scores: number[] }> => {
      writeFileSync(job, JSON.stringify(work));
      return runPeer(peer, "sentence_transformers_overlap.py", [job, backend]);
    };
    await run({ items: ["This run downloads the model."], windows: [["It is not timed."]] });
    const { scores, seconds, secondsAfterImports } = await run({ items: itemTexts, windows });
    table.push({
      Tool: `${versioned(peer, "sentence-transformers")}, ${backend}`,
      Seconds: seconds,
      Ratio: seconds / cold.seconds,
      "Ratio without its imports": secondsAfterImports / cold.seconds,
      "Other verdicts": scores.filter((score, at) => score >= THRESHOLD !== fields[at]?.flagged).length,
    });
  }
  return table;
}

/** The peer is handed Agar's own windows, so both embed the same texts. */
export function overlap(workload: Workload): Benchmark {
  return (settings) => withScratch((scratch) => measure(settings, workload, scratch));
}
