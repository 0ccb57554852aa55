import type { Account } from "../call/standalone.js";
import { lockFolder } from "../store/lock.js";
import { filesAreCurrent } from "../store/run-folder.js";
import { RunStore } from "./run-store.js";
import { status } from "./status.js";

/** Lets a job that only reads a run pay from the run's journal. The rows and the status stay as they are. */
export async function openRunAccount(folder: string): Promise<Account> {
  const { manifest } = await status(folder);
  const unlock = lockFolder(folder);
  const store = await RunStore.open(folder).catch((error) => {
    unlock();
    throw error;
  });
  const { journal, ledgers } = store;
  async function settle(): Promise<void> {
    await journal.flush();
    store.flush();
    // After a kill or an edit the saved manifest is already behind, and readers rebuild it from the journal.
    const isCurrent = filesAreCurrent(manifest) && manifest.history.length === store.state.history.length;
    if (isCurrent) await store.rest({ status: manifest.status, stop: manifest.stop, outputs: manifest.outputs });
  }
  return {
    folder,
    journal,
    ledger: ledgers.calls,
    close: () =>
      settle()
        .finally(() => store.close())
        .finally(unlock),
  };
}
