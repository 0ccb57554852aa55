import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onDisk } from "../store/line-file.js";
import { keepCopy } from "../store/revisions.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { Ledgers } from "./ledgers.js";
import { buildManifest, RUNNING, writeManifest } from "./manifest.js";
import { orderlyManifest, type Witnesses } from "./reconcile/witnesses.js";

/** Puts a mended journal in place. At each step, a kill leaves a folder from which it could be mended again. */
export function adoptJournal(path: string, ledgers: Ledgers, witnesses: Witnesses): void {
  const { folder, state } = ledgers;
  for (const name of [RUN_FILES.journal, RUN_FILES.manifest])
    if (existsSync(join(folder, name))) keepCopy(join(folder, name));
  const { status, stop, outputs } = orderlyManifest(witnesses, state.history.length) ?? RUNNING;
  writeManifest(folder, buildManifest(ledgers, { status, stop, outputs }));
  onDisk(() => {
    rmSync(join(folder, RUN_FILES.checkpoint), { force: true });
    renameSync(path, join(folder, RUN_FILES.journal));
  });
}
