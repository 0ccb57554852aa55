import { appendFileSync, constants, copyFileSync, existsSync, linkSync, rmSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { warn } from "../base/job.js";
import { cachedJournals } from "../call/cached-journals.js";
import { savedConfig } from "../flavor/schema.js";
import type { RuleConfig } from "../lint/rule-config.js";
import type { RunEvent } from "../store/events.js";
import { chunksOf } from "../store/file-hash.js";
import { onDisk } from "../store/line-file.js";
import { RUN_FILES } from "../store/run-folder.js";
import { standingOf } from "./status.js";
import { viewRun } from "./view.js";

function link(journal: string, folder: string): void {
  const path = join(folder, RUN_FILES.reused);
  try {
    linkSync(journal, path);
  } catch {
    onDisk(() => copyFileSync(journal, path, constants.COPYFILE_FICLONE));
  }
}

/** Gives a new run its own link to the old one's journal, so that either can move. Returns what to journal. */
export async function adoptReusedRun(old: string, folder: string): Promise<Pick<RunEvent, "reuse" | "reuseRelative">> {
  const own = join(old, RUN_FILES.journal);
  link(existsSync(own) ? own : (await viewRun(old)).journal, folder);
  return { reuse: resolve(old), reuseRelative: relative(folder, old) };
}

/** Says, before any call, what the old run cannot hand on to one with these added rules. */
export async function remarkOnReuse(old: string, bans: readonly RuleConfig[]): Promise<void> {
  const { manifest, view } = await standingOf(old);
  if (view?.reconciled?.mended)
    warn(`The journal of ${old} is damaged, so the replies that it has lost will be bought.`);
  const given = new Set(bans.map(({ id }) => id));
  const removed = [...savedConfig(manifest).bans.map(({ id }) => id), "dropped"].filter(
    (id) => !given.has(id) && Object.values(manifest.buckets).some(({ rejected_by_rule }) => rejected_by_rule[id]),
  );
  if (removed.length === 0) return;
  warn(
    `Rows that were taken out of ${old} (${removed.join(", ")}) may come back. Give its --bans again, and drop rows with agar check --fix --drop.`,
  );
}

/** A top-up of a file takes the verdicts that checks of the file have bought, wherever it then lay. */
export function adoptVerdicts(corpus: string, folder: string): void {
  const path = join(folder, RUN_FILES.reused);
  if (existsSync(path)) return;
  for (const journal of cachedJournals(corpus)) {
    for (const chunk of chunksOf(journal)) onDisk(() => appendFileSync(path, chunk));
    // Its last line may be torn.
    onDisk(() => appendFileSync(path, "\n"));
  }
}

/** A finished run that is handed on should not carry another run with it. */
export function releaseReusedRun(folder: string): void {
  rmSync(join(folder, RUN_FILES.reused), { force: true });
}

/** The journal to take replies from. Without the link, the old run is sought where it was, and beside this one. */
export function findReusedJournal(folder: string, { reuse, reuseRelative = "" }: RunEvent): string | undefined {
  const linked = join(folder, RUN_FILES.reused);
  if (existsSync(linked)) return linked;
  if (!reuse) return undefined;
  const places = [reuse, resolve(folder, reuseRelative), resolve(folder, "..", basename(reuse))];
  const journals = places.filter((place) => place !== resolve(folder)).map((place) => join(place, RUN_FILES.journal));
  const found = journals.find(existsSync);
  if (found) return found;
  warn(
    `The run that this one reuses is no longer at ${reuse}, so replies not yet taken from it will be bought. To use it, stop now and put it beside this run, as ${places[2]}.`,
  );
  return undefined;
}
