import { existsSync } from "node:fs";
import { join } from "node:path";
import { AgarError } from "../base/errors.js";
import type { CallEvent } from "../call/events.js";
import { CallLedger } from "../call/ledger.js";
import type { EngineEvent } from "../store/events.js";
import { replayJournal } from "../store/journal-file.js";
import { assertKnownFormat, isRunFolder, RUN_FILES } from "../store/run-folder.js";
import { RunState } from "../store/run-state.js";

export type RunJournalEvent = EngineEvent | CallEvent;

/** All that is known of a run: its rows and its calls, folded from one journal. */
export class Ledgers {
  readonly state = new RunState();
  readonly calls = new CallLedger();
  replies = 0;

  constructor(readonly folder: string) {}

  apply(event: RunJournalEvent, offset: number): void {
    if (event.type === "run") assertKnownFormat(event.format, this.folder);
    this.state.apply(event as EngineEvent, offset);
    this.calls.apply(event, offset);
    if (event.type === "accept" || event.type === "reject") this.calls.forget(event.id);
    else if (event.type === "reply") this.replies++;
    else if (event.type === "trace") {
      if (event.line.model) this.replies++;
      // Which of that call's items were drawn is no longer known, so none is handed out again.
      this.calls.forget(event.line.from?.at(-1) ?? "");
    }
  }
}

export function assertRunFolder(folder: string): void {
  if (isRunFolder(folder)) return;
  throw new AgarError("not-a-run", {
    at: folder,
    problem: existsSync(folder)
      ? `This is not a run folder: it has no ${RUN_FILES.journal}.`
      : "There is no such folder.",
    fix: "Name the folder that `agar run` wrote.",
  });
}

/** Reads a journal as it stands, without taking the run. `viewRun` says what the run holds. */
export async function readLedgers(folder: string, listener?: (event: RunJournalEvent) => void): Promise<Ledgers> {
  assertRunFolder(folder);
  const ledgers = new Ledgers(folder);
  await replayJournal<RunJournalEvent>(join(folder, RUN_FILES.journal), (event, offset) => {
    ledgers.apply(event, offset);
    listener?.(event);
  });
  return ledgers;
}
