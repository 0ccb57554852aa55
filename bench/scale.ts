import { cpSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@agar/core/base/locations.js";
import { sum } from "@agar/core/base/tally.js";
import type { Benchmark, Settings, Table } from "./benchmark.js";
import type { LibraryJob, LibraryTimings } from "./library-job.js";
import {
  compiled,
  lastJson,
  type NodeRun,
  type ProgramOptions,
  releaseFolder,
  runNode,
  runProgram,
  withScratch,
} from "./programs.js";
import { loadData } from "./similarity/data.js";

export const TINY_FLAVOR = join(packageRoot, "fixtures/tiny.yaml");

const options = { concurrency: 64 };

/** Of `bias-anchors`' rules, those that real sentences on other subjects can pass, and that need no embedder. */
const DOCUMENT_RULES = [
  { id: "states-the-fact", in: "text", judge: { model: "judge", prompt: "prompts/judge.md" } },
  { id: "near-duplicate" },
];

function argumentsOf(job: LibraryJob, root?: string): string[] {
  return [compiled("library-job.ts", root), JSON.stringify(job)];
}

export async function runLibraryJob(
  job: LibraryJob,
  { root, ...program }: ProgramOptions & { root?: string } = {},
): Promise<NodeRun & LibraryTimings> {
  const finished = await runNode(argumentsOf(job, root), program);
  return { ...finished, ...lastJson<LibraryTimings>(finished.stdout) };
}

function megabytesIn(folder: string, names = /./): number {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => names.test(path));
  return sum(paths.map((path) => statSync(join(folder, path))).map((one) => (one.isFile() ? one.size : 0))) / 1e6;
}

/** Measures this build and the release in turn, each in a folder of its own. */
async function besideRelease(
  { includes }: Settings,
  measure: (root: string, scratch: string) => Promise<Record<string, number | undefined>>,
): Promise<Table> {
  const ours = await withScratch((scratch) => measure(packageRoot, scratch));
  const old = includes("release") ? await withScratch((scratch) => measure(releaseFolder(), scratch)) : undefined;
  return Object.entries(ours).map(([figure, value]) => ({
    Figure: figure,
    Agar: value,
    "0.1.0": old?.[figure],
    "0.1.0 ÷ Agar": old && Number(old[figure]) / Number(value),
  }));
}

export const millionRows: Benchmark = (settings) =>
  besideRelease(settings, async (root, scratch) => {
    const [count, source] = [Math.round(1e6 * settings.scale), join(scratch, "run")];
    const first = { ...options, count, out: source };
    // Two calls make a row, so about a hundred rows are left.
    const ownModel = { killsAtCall: 2 * count - 200 };
    const dying = argumentsOf({ job: "run", source: TINY_FLAVOR, options: first, ownModel }, root);
    const run = await runProgram([process.execPath, ...dying], { okStatuses: [null] });
    const bare = join(scratch, "bare");
    cpSync(source, bare, { recursive: true, filter: (path) => !path.endsWith(".state") });
    const replay = await runLibraryJob({ job: "resume", source: bare, options, ownModel: {} }, { root });
    const resume = await runLibraryJob({ job: "resume", source, options, ownModel: {} }, { root });
    const more = { ...options, to: count + 10 };
    const topup = await runLibraryJob({ job: "topup", source, options: more, ownModel: {} }, { root });
    return {
      "Run until the kill, s": run.seconds,
      "Resume to its first call, CPU s": resume.firstCallCpuSeconds,
      "The same with no saved state, CPU s": replay.firstCallCpuSeconds,
      "Resume to its end, CPU s": resume.cpuSeconds,
      "Its peak, MB": resume.peakMb,
      "Top-up of 10 to its first call, CPU s": topup.firstCallCpuSeconds,
      "Top-up of 10 to its end, CPU s": topup.cpuSeconds,
      "Folder, MB": megabytesIn(source),
    };
  });

/** Both builds run the release's `bias-anchors`, so that only the engine differs. */
async function writeDocuments(
  { data }: Settings,
  count: number,
  root: string,
  scratch: string,
): Promise<{ folder: string; ownModel: LibraryJob["ownModel"]; run: NodeRun }> {
  const { ifevalAnswers, dollyPrompts, dollyAnswers, vendorAnswers, biasPrompts, ifevalPrompts } = loadData(data());
  const texts = [ifevalAnswers, dollyPrompts, dollyAnswers, vendorAnswers, biasPrompts, ifevalPrompts].flat();
  const sentences = texts.flatMap((text) => text.split(/(?<=[.?!])\s+|\n/)).map((sentence) => sentence.trim());
  const [folder, ownModel] = [join(scratch, "run"), { sentences: join(scratch, "sentences.txt") }];
  const usable = new Set(sentences.filter((sentence) => sentence.length >= 30 && !sentence.includes("<")));
  writeFileSync(ownModel.sentences, [...usable].join("\n"));
  const source = join(releaseFolder(), "flavors/bias-anchors");
  const first = { ...options, count, out: folder, set: { rules: DOCUMENT_RULES } };
  return { folder, ownModel, run: await runLibraryJob({ job: "run", source, options: first, ownModel }, { root }) };
}

export const documentTopup: Benchmark = (settings) =>
  besideRelease(settings, async (root, scratch) => {
    const count = Math.round(30_000 * settings.scale);
    const { folder: source, ownModel, run } = await writeDocuments(settings, count, root, scratch);
    const more = { ...options, to: count + 10 };
    const topup = await runLibraryJob({ job: "topup", source, options: more, ownModel }, { root });
    return {
      "Run, CPU s": run.cpuSeconds,
      "Run's peak, MB": run.peakMb,
      "Top-up of 10, CPU s": topup.cpuSeconds,
      "Top-up's peak, MB": topup.peakMb,
      "Folder, MB": megabytesIn(source),
    };
  });

/** As many documents as the sentences fill with none used twice, which would flatter compression. */
export const documentFolder: Benchmark = (settings) =>
  besideRelease(settings, async (root, scratch) => {
    const { folder } = await writeDocuments(settings, 380, root, scratch);
    return {
      "Dataset, MB": megabytesIn(folder, /^dataset/),
      "Snapshots, MB": megabytesIn(folder, /^(stage_|judgements)/),
      "Journal, MB": megabytesIn(folder, /^journal/),
      "Frozen flavor, MB": megabytesIn(folder, /^flavor/),
      "Folder, MB": megabytesIn(folder),
    };
  });
