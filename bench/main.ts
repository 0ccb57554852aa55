// The one benchmark command: npm run bench -- --help. docs/benchmarks.md has the results.
import { cpus, loadavg, totalmem } from "node:os";
import { Argument, Command } from "commander";
import { type Benchmark, markdown, type Settings } from "./benchmark.js";
import { biasCalls } from "./bias-calls.js";
import { checkBans } from "./check-bans.js";
import { cost } from "./cost.js";
import { exportTokens, wordEncoder } from "./export-tokens.js";
import { callsPerSecond, kill, latency, replacement } from "./generation/benchmarks.js";
import { growth } from "./growth.js";
import { help } from "./help.js";
import { pacing } from "./pacing.js";
import { rateLimit } from "./rate-limit.js";
import { reports } from "./report.js";
import { documentFolder, documentTopup, millionRows } from "./scale.js";
import { nearDuplicates } from "./similarity/near-duplicates.js";
import { overlap } from "./similarity/overlap.js";
import { overlapDocuments } from "./similarity/overlap-documents.js";
import { paraphrases } from "./similarity/paraphrases.js";

const BENCHMARKS: Record<string, Benchmark> = {
  calls: callsPerSecond,
  latency,
  replacement,
  kill,
  "overlap-short": overlap("short"),
  "overlap-long": overlap("long"),
  "overlap-documents": overlapDocuments,
  paraphrases,
  "near-duplicates": nearDuplicates,
  million: millionRows,
  "documents-topup": documentTopup,
  "documents-folder": documentFolder,
  "export-tokens": exportTokens,
  "word-encoder": wordEncoder,
  help,
  growth,
  reports,
  bans: checkBans,
  "rate-limit": rateLimit,
  pacing,
  cost,
  "bias-calls": biasCalls,
};

const program = new Command("npm run bench --")
  .addArgument(new Argument("[name...]", "default: all").choices(Object.keys(BENCHMARKS)))
  .option("--tools <names>", "only these, such as agar,datatrove")
  .option("--repeats <n>", "runs of each tool, where a median is taken", Number)
  .option("--seeds <list>", "for latency and replacement", "0,1,2,3,4")
  .option("--scale <share>", "a share of the full size, for a quick look", Number, 1)
  .option("--data <folder>", "the public files that bench/similarity/data.ts lists")
  .parse();

const { tools, repeats, seeds, scale, data } = program.opts();
const settings: Settings = {
  scale,
  repeats,
  seeds: seeds.split(",").map(Number),
  includes: (contender) => tools === undefined || tools.split(",").includes(contender),
  data() {
    if (data) return data;
    throw new Error("This benchmark needs --data.");
  },
};

// Leaves by way of the exit listeners, which end the programs that Ctrl-C does not reach.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, Node ${process.versions.node}`);
for (const name of program.args.length > 0 ? program.args : Object.keys(BENCHMARKS)) {
  console.log(`\n## ${name}\n\nLoad before: ${loadavg()[0]?.toFixed(1)}\n`);
  try {
    console.log(markdown(await (BENCHMARKS[name] as Benchmark)(settings)));
  } catch (error) {
    console.log(`Not measured: ${error}`);
    process.exitCode = 1;
  }
}
