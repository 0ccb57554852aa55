import type { JobOptions, Notice, Preview, RunResult } from "agar";
import type { Command } from "commander";
import { describePreview, describeRun, describeStop } from "./describe-run.js";
import { addBatchOptions, addFlavorOptions, batchOf, type CallingFlags, overridesOf } from "./flavor-options.js";
import { interruptible } from "./interrupt.js";
import { openView } from "./live-view.js";
import { printNotice } from "./notices.js";
import { repeatable } from "./options.js";
import { EXIT, printResult } from "./output.js";

export interface GenerateFlags extends CallingFlags {
  pool?: string[];
  bans?: string[];
  against?: string[];
}

/** The flags of every command that may write rows, apart from --bans, --against and --dry-run. */
export function addGenerateOptions(command: Command): Command {
  return addBatchOptions(addFlavorOptions(command))
    .option("--no-batch", "go on online, in a run that used batches")
    .option("--pool <corpus>", "draw prompts from this instead of the flavor's pool (repeatable)", repeatable);
}

interface Job {
  start(options: JobOptions): Promise<RunResult>;
  preview?(options: JobOptions): Promise<Preview>;
}

export async function jobOptionsOf(flags: GenerateFlags): Promise<JobOptions> {
  const { maxCost, concurrency, pool: pools, bans, against } = flags;
  const batch = batchOf(flags);
  return { ...(await overridesOf(flags)), maxCost, concurrency, pools, bans, against, batch };
}

/** Runs a job under the live view, or previews it; prints the result and sets the exit code. */
export async function runJob(flags: GenerateFlags, job: Job): Promise<void> {
  const options = await jobOptionsOf(flags);
  if (flags.dryRun && job.preview) {
    // Printed last, since the prompts would push them off the screen.
    const warnings: Notice[] = [];
    const preview = await job.preview({
      ...options,
      onProgress: (event) => event.type === "warning" && warnings.push(event),
    });
    printResult(preview, flags.json, describePreview);
    for (const warning of warnings) printNotice(warning);
    return;
  }

  const { onProgress, close } = await openView();
  const result = await interruptible(
    (signal) => job.start({ ...options, signal, onProgress }),
    (message) => onProgress({ type: "info", message }),
  ).finally(close);
  const { folder, manifest } = result;
  const { nextCommand } = await import("agar");
  const next = nextCommand(folder, manifest);
  if (manifest.stop) process.stderr.write(`${describeStop(manifest)}The work so far is kept. To go on: ${next}\n`);
  printResult({ ...result, next }, flags.json, () =>
    describeRun({ ...result, next: manifest.stop ? undefined : next }),
  );
  if (manifest.stop) process.exitCode = manifest.stop.reason === "interrupted" ? EXIT.interrupted : EXIT.stopped;
}
