import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { plural, shellWord } from "../base/format.js";
import { currentJob, type JobContext } from "../base/job.js";
import { entryOf } from "../base/tally.js";
import { hashOf, stampOf } from "../store/file-hash.js";
import { isLocked } from "../store/lock.js";
import type { Manifest } from "../store/manifest.js";
import { RUN_FILES } from "../store/run-folder.js";
import { passedOverWarnings, shortfalls } from "./ending.js";
import { assertRunFolder } from "./ledgers.js";
import { buildManifest, type Ending, RUNNING } from "./manifest.js";
import { disagreements } from "./reconcile/reconcile.js";
import { latestManifest, orderlyManifest, readWitnesses } from "./reconcile/witnesses.js";
import { type RunView, viewRun } from "./view.js";

export interface RunStatus {
  folder: string;
  status: Manifest["status"];
  manifest: Manifest;
  /** The command to run next, if there is one. */
  next: string | undefined;
  /** Where the folder's files disagree, and what has been made of it. */
  warnings: string[];
}

/** A run's status, and the view that it came from unless the files are just as an orderly stop left them. */
interface Standing {
  manifest: Manifest;
  view?: RunView;
}

export function nextCommand(folder: string, { status, stop }: Manifest): string | undefined {
  if (status === "running") return undefined;
  if (status === "complete") return `agar report ${shellWord(folder)} --out report.html`;
  return `agar resume ${shellWord(folder)}${stop?.reason === "budget" ? " --max-cost USD" : ""}`;
}

function untouchedManifest(folder: string): Manifest | undefined {
  const manifest = orderlyManifest(readWitnesses(folder), 0);
  const bytes = statSync(join(folder, RUN_FILES.journal), { throwIfNoEntry: false })?.size;
  const mark = manifest?.recovery?.journal;
  if (!bytes || !manifest || (mark?.fileBytes ?? mark?.bytes) !== bytes) return undefined;
  return manifest.outputs[RUN_FILES.dataset]?.sha256 === hashOf(join(folder, RUN_FILES.dataset)) ? manifest : undefined;
}

function endingOf({ ledgers, reconciled }: RunView): Ending {
  if (!reconciled) return RUNNING;
  const { state } = ledgers;
  const manifest = latestManifest(reconciled.witnesses, state.history.length);
  const short = shortfalls(state);
  const stopped = (reason: "interrupted" | "edited", problem: string): Ending => ({
    status: "stopped",
    stop: { reason, problem, short },
    outputs: {},
  });
  ledgers.apply({ type: "lost" }, 0);
  const orderly = orderlyManifest(reconciled.witnesses, state.history.length);
  if (state.edited || (orderly && state.lintDue))
    return stopped("edited", "Rows that were edited have yet to be linted.");
  if (!manifest || manifest.status === "running") {
    return stopped("interrupted", "Its process ended without warning.");
  }
  if (manifest.status === "complete" && short.length > 0)
    return stopped("edited", "Rows were deleted from the dataset.");
  const isCurrent =
    reconciled.edits.sha256 === orderly?.outputs[RUN_FILES.dataset]?.sha256 && !reconciled.edits.touched;
  return {
    status: manifest.status,
    stop: manifest.stop && { ...manifest.stop, short: isCurrent ? manifest.stop.short : short },
    outputs: isCurrent ? manifest.outputs : {},
  };
}

async function readStanding(folder: string): Promise<Standing> {
  const untouched = untouchedManifest(folder);
  if (untouched) return { manifest: untouched };
  const view = await viewRun(folder);
  const manifest = buildManifest(view.ledgers, endingOf(view));
  return { manifest: { ...manifest, tool: view.reconciled?.witnesses.manifest?.tool ?? manifest.tool }, view };
}

let last: { stamp: string; standing: Standing } | undefined;

const held = new WeakMap<JobContext, Map<string, Standing>>();

/** From here on this job sees the run as it stands now, though another process may be adding to it. */
export async function holdStanding(folder: string): Promise<void> {
  entryOf(held, currentJob(), () => new Map()).set(resolve(folder), await standingOf(folder));
}

/** A job asks several times, and replaying a journal is slow, so the answer stands until a file changes. */
export async function standingOf(folder: string): Promise<Standing> {
  assertRunFolder(folder);
  const own = held.get(currentJob())?.get(resolve(folder));
  if (own) return own;
  const { journal, dataset, manifest, checkpoint } = RUN_FILES;
  const stamps = [journal, dataset, manifest, checkpoint].map((name) => stampOf(join(folder, name)));
  const stamp = [resolve(folder), isLocked(folder), ...stamps].join();
  if (last?.stamp === stamp) return last.standing;
  const standing = await readStanding(folder);
  last = { stamp, standing };
  return standing;
}

export async function status(folder: string): Promise<RunStatus> {
  const { manifest, view } = await standingOf(folder);
  const warnings = view?.reconciled ? disagreements(view.ledgers, view.reconciled) : [];
  warnings.push(...passedOverWarnings(folder, manifest));
  for (const [file, { missing }] of Object.entries(manifest.outputs)) {
    if (!missing) continue;
    const fix = "To have matched ones written, remove such rows with agar check --fix --drop.";
    warnings.push(`${join(folder, file)}: It has no line for ${plural(missing, "row")}. ${fix}`);
  }
  return {
    folder,
    status: manifest.status,
    manifest: structuredClone(manifest),
    next: nextCommand(folder, manifest),
    warnings,
  };
}
