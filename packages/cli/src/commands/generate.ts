import type { RunOptions, TopupOptions } from "agar";
import type { Command } from "commander";
import { addGenerateOptions, type GenerateFlags, runJob } from "../generating.js";
import { BANS, repeatable, wholeNumber } from "../options.js";

type RunFlags = GenerateFlags & Pick<RunOptions, "out" | "count" | "seed" | "pilot" | "reuse">;
type TopupFlags = GenerateFlags &
  Pick<TopupOptions, "flavor" | "out" | "seed" | "to" | "bucket"> & { where?: string[] };

function withSharedOptions(command: Command): Command {
  return addGenerateOptions(command)
    .option(...BANS)
    .option("--against <evalset>", "also keep rows clear of this eval set (repeatable)", repeatable)
    .option("--dry-run", "show the plan, every prompt and the likely cost; needs no key");
}

function runFlavor(flavor: string, flags: RunFlags): Promise<void> {
  const { out, count, seed, pilot, reuse } = flags;
  const own = { out, count, seed, pilot, reuse };
  return runJob(flags, {
    start: async (options) => (await import("agar")).run(flavor, { ...options, ...own }),
    preview: async (options) => (await import("agar")).previewRun(flavor, { ...options, ...own }),
  });
}

function resumeRun(folder: string, { flavor, ...flags }: GenerateFlags & { flavor?: string }): Promise<void> {
  return runJob(flags, {
    start: async (options) => (await import("agar")).resume(folder, { ...options, flavor }),
    preview: async (options) => (await import("agar")).previewResume(folder, { ...options, flavor }),
  });
}

async function topUp(corpus: string, flags: TopupFlags): Promise<void> {
  const { flavor, out, seed, to, bucket } = flags;
  const { assignments } = await import("../assignments.js");
  const where = Object.entries(assignments("--where", flags.where));
  const own = {
    flavor,
    out,
    seed,
    to,
    bucket,
    where: Object.fromEntries(where.map(([axis, value]) => [axis, String(value)])),
  };
  return runJob(flags, {
    start: async (options) => (await import("agar")).topup(corpus, { ...options, ...own }),
    preview: async (options) => (await import("agar")).previewTopup(corpus, { ...options, ...own }),
  });
}

export function defineGenerate(program: Command): void {
  const run = program
    .command("run")
    .description("Generate a corpus.")
    .argument("<flavor>", "a shipped name, a folder or a YAML file")
    .option("--out <run>", "the run folder (default: a new one under runs/)")
    .option("--count <n>", "rows to plan", wholeNumber(1))
    .option("--seed <n>", "the seed of the plan", wholeNumber(0))
    .option("--pilot", "only the fewest rows that cover every prompt variant")
    .option("--reuse <run>", "take an earlier run's replies wherever the request is unchanged");
  withSharedOptions(run).action(runFlavor);

  const resume = program
    .command("resume")
    .description("Continue a run, from the flavor frozen in its folder.")
    .argument("<run>", "the run folder")
    .option("--flavor <flavor>", "go on with an edited flavor; accepted rows are linted again");
  withSharedOptions(resume).action(resumeRun);

  const topup = program
    .command("topup")
    .description("Grow a corpus, a bucket or a slice to a total.")
    .argument("<corpus>", "a run folder, or a file made elsewhere")
    .requiredOption("--to <n>", "the total to reach", wholeNumber(0))
    .option("--bucket <name>", "grow only this bucket")
    .option("--where <axis=value>", "grow only this slice (repeatable)", repeatable)
    .option("--flavor <flavor>", "an edited flavor; for a file, the flavor that writes the new rows")
    .option("--out <run>", "for a file: the new run folder")
    .option("--seed <n>", "for a file: the seed of the plan", wholeNumber(0));
  withSharedOptions(topup).action(topUp);
}
