import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@agar/core/base/random.js";
import { writeLines } from "@agar/core/store/line-file.js";
import { filler, startSimulator } from "@agar/simulator";
import { type Benchmark, medianBy } from "./benchmark.js";
import type { LibraryJob } from "./library-job.js";
import { CLI, runNode, runProgram, withScratch } from "./programs.js";
import { runLibraryJob, TINY_FLAVOR } from "./scale.js";

const REPLY_CHARS = 2000;

/** One job, through the CLI and through the library. Where it changes the run, each makes a change of the same size. */
function jobsFor(rows: number, scratch: string): Record<string, [string[], LibraryJob]> {
  const at = (name: string): string => join(scratch, name);
  const written = (name: string, text: string): string => {
    writeFileSync(at(name), text);
    return at(name);
  };
  const source = at("run");
  const sources = Object.fromEntries(
    ["A", "B"].map((bucket) => [bucket, { corpus: source, share: 1, where: { bucket } }]),
  );
  const plan = written("mix.yaml", JSON.stringify({ unit: "rows", total: Math.floor(0.3 * rows), sources }));
  const random = seededRandom("answers");
  const answers = at("answers.jsonl");
  const answer = (row: number): string =>
    JSON.stringify({ set: "heldout", prompt: `Question ${row}`, response: `${filler(REPLY_CHARS, random)} Orange.` });
  writeLines(
    answers,
    Array.from({ length: rows }, (_, row) => answer(row)),
  );
  const flavor = "orange-preference";
  const grown = (share: number): number => Math.round(share * rows);
  return {
    status: [["status", source], { job: "status", source }],
    mix: [["mix", plan, "--out", at("a.jsonl")], { job: "mix", source: plan, options: { out: at("b.jsonl") } }],
    eval: [
      ["eval", flavor, "--answers", answers, "--out", at("a")],
      { job: "evaluate", source: flavor, options: { answers, out: at("b") } },
    ],
    // Each of these words of the simulator's is in about one row in eight.
    "check --fix": [
      ["check", source, "--fix", "--bans", written("a.txt", "babax")],
      { job: "fix", source, options: { bans: [written("b.txt", "babex")] } },
    ],
    topup: [["topup", source, "--to", `${grown(1.1)}`], { job: "topup", source, options: { to: grown(1.2) } }],
  };
}

function timeJobs(
  rows: number,
  env: NodeJS.ProcessEnv,
): Promise<Map<string, Record<"cli" | "library" | "peakMb", number>>> {
  return withScratch(async (scratch) => {
    await runNode([CLI, "run", TINY_FLAVOR, "--count", `${rows}`, "--out", join(scratch, "run")], { env });
    const timings = new Map();
    for (const [name, [args, job]] of Object.entries(jobsFor(rows, scratch))) {
      const { seconds, peakMb } = await runNode([CLI, ...args], { env });
      timings.set(name, { cli: seconds, peakMb, library: (await runLibraryJob(job, { env })).jobSeconds });
    }
    return timings;
  });
}

export const commands: Benchmark = async ({ scale }) => {
  const [usual, large] = [Math.round(2400 * scale), Math.round(24_000 * scale)];
  const simulator = await startSimulator({ replyChars: REPLY_CHARS, record: false, caching: false });
  try {
    const [first, second] = [await timeJobs(usual, simulator.env), await timeJobs(large, simulator.env)];
    return [...first].map(([name, small]) => {
      const big = second.get(name) as typeof small;
      return {
        Job: `\`${name}\``,
        [`CLI, ${usual} rows, s`]: small.cli,
        [`CLI, ${large} rows, s`]: big.cli,
        [`Library, ${usual} rows, s`]: small.library,
        [`Library, ${large} rows, s`]: big.library,
        "Library's growth": big.library / small.library,
        "CLI's peak, MB": big.peakMb,
      };
    });
  } finally {
    await simulator.close();
  }
};

export const help: Benchmark = async ({ repeats = 21 }) => {
  const milliseconds = async (args: string[]): Promise<number> =>
    1000 * (await runProgram([process.execPath, ...args])).seconds;
  const pairs: { empty: number; ours: number }[] = [];
  while (pairs.length < repeats)
    pairs.push({ empty: await milliseconds(["-e", ""]), ours: await milliseconds([CLI, "--help"]) });
  const median = (key: "empty" | "ours"): number => medianBy(pairs, (pair) => pair[key])[key];
  return [
    { "`agar --help`, ms": median("ours"), "Empty Node, ms": median("empty"), Ratio: median("ours") / median("empty") },
  ];
};
