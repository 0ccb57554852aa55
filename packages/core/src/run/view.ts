import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AcceptEvent, EngineEvent } from "../store/events.js";
import { JournalFile } from "../store/journal-file.js";
import { isLocked } from "../store/lock.js";
import { RUN_FILES } from "../store/run-folder.js";
import { assertRunFolder, Ledgers, type RunJournalEvent } from "./ledgers.js";
import { dropped } from "./reconcile/dataset-lines.js";
import { type Folded, type Reconciled, reconcile } from "./reconcile/reconcile.js";
import { readSavedState } from "./saved-state.js";

/** A run as the next command would find it. Nothing in its folder is changed. */
export interface RunView {
  ledgers: Ledgers;
  /** Undefined while a process is working in the folder: its journal is then taken as it stands. */
  reconciled: Omit<Reconciled<unknown>, "folded"> | undefined;
  /** A whole journal, and the events that would follow it. */
  journal: string;
  pending: EngineEvent[];
  /** In slot order. */
  rows(): Generator<AcceptEvent>;
}

let scratch: string | undefined;

/** An empty folder outside the run, which lasts as long as this process. */
export function scratchFolder(): string {
  if (!scratch) {
    const made = mkdtempSync(join(tmpdir(), "agar-"));
    process.once("exit", () => rmSync(made, { recursive: true, force: true }));
    scratch = made;
  }
  return mkdtempSync(join(scratch, "run-"));
}

async function fold(folder: string, journal: string): Promise<Folded> {
  const file = new JournalFile(journal);
  const saved = readSavedState(folder, file);
  const ledgers = saved?.ledgers ?? new Ledgers(folder);
  const close = (): void => file.close();
  await file.replay<RunJournalEvent>(ledgers.apply.bind(ledgers), saved?.at).finally(close);
  return { ledgers, file, readRow: (offset) => file.read(offset), close };
}

export async function viewRun(folder: string): Promise<RunView> {
  assertRunFolder(folder);
  const own = join(folder, RUN_FILES.journal);
  const reconciled =
    isLocked(folder) && existsSync(own)
      ? undefined
      : await reconcile(folder, {
          fold: (journal) => fold(folder, journal),
          mendAt: () => join(scratchFolder(), RUN_FILES.journal),
          adopt: (path) => path,
        });
  const { ledgers, file, readRow, close } = reconciled?.folded ?? (await fold(folder, own));
  const { path: journal, end } = file;
  const pending: EngineEvent[] = [];
  // Pending events stand at offsets past the journal's end.
  const apply = (event: EngineEvent): void => ledgers.apply(event, end.bytes + pending.push(event));
  function* rows(): Generator<AcceptEvent> {
    try {
      for (const offset of ledgers.state.rowOffsets) {
        if (offset) yield offset > end.bytes ? (pending[offset - end.bytes - 1] as AcceptEvent) : readRow(offset);
      }
    } finally {
      close();
    }
  }
  for (const event of reconciled?.edits.events ?? []) apply(event);
  const drop = ledgers.state.lintDue?.drop;
  for (const row of drop?.size ? rows() : []) if (drop?.has(row.id)) apply(dropped(row, "Dropped by the user."));
  close();
  return { ledgers, reconciled, journal, pending, rows };
}
