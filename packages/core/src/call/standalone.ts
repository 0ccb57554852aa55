import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { AgarError } from "../base/errors.js";
import { shortHash } from "../base/hash.js";
import { cacheFolder } from "../base/locations.js";
import { refusal } from "../store/guard.js";
import { diskStop, Journal } from "../store/journal.js";
import { lockFolder } from "../store/lock.js";
import type { CallJournal } from "./call.js";
import { type Calls, type CallsOptions, openCalls } from "./calls.js";
import type { CallEvent } from "./events.js";
import { CallLedger } from "./ledger.js";

/** Not a run's `journal.jsonl`, so that the folder is never taken for a run. */
export const JOURNAL_FILE = "calls.jsonl";

/** Where the calls about a corpus are journalled, unless it is a run that can be written to. */
export function cachedAccountFolder(corpus: string): string {
  return cacheFolder(`judges/${shortHash(resolve(corpus))}`);
}

export interface JournalledCalls extends Calls {
  readonly ledger: CallLedger;
  readonly journal: CallJournal;
}

function lock(folder: string): () => void {
  try {
    return lockFolder(folder);
  } catch (error) {
    if (!(error instanceof AgarError)) throw diskStop(error);
    throw new AgarError(error.code, { at: folder, problem: "Another job is using this journal.", fix: "Wait for it." });
  }
}

/** An open journal that calls can be charged to, and the folder that holds it. */
export interface Account {
  folder: string;
  journal: CallJournal;
  ledger: CallLedger;
  close(): Promise<void>;
}

/** A journal of its own in `folder`, for a job that has no run. */
export async function openAccount(folder: string): Promise<Account> {
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw diskStop(error);
  });
  const unlock = lock(folder);
  const ledger = new CallLedger();
  let journal: Journal<CallEvent> | undefined;
  const close = (): Promise<void> => Promise.resolve(journal?.close()).finally(unlock);
  try {
    const path = join(folder, JOURNAL_FILE);
    journal = await Journal.open<CallEvent>(path, { apply: ledger.apply.bind(ledger) });
    if (!journal.file.isJournal) throw refusal("out-in-use", path, "This file is not a journal of Agar's.");
    return { folder, journal, ledger, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Calls on such a journal. `close` closes the journal too. */
export async function openJournalledCalls(
  folder: string,
  options: Omit<CallsOptions, "journal" | "ledger">,
  batchFor?: (ledger: CallLedger) => CallsOptions["batch"],
): Promise<JournalledCalls> {
  const { journal, ledger, close } = await openAccount(folder);
  try {
    const calls = await openCalls({ batch: batchFor?.(ledger), ...options, journal, ledger });
    const closeCalls = calls.close;
    let closing: Promise<void> | undefined;
    return Object.assign(calls, { ledger, journal, close: () => (closing ??= closeCalls().finally(close)) });
  } catch (error) {
    await close();
    throw error;
  }
}
