import { messageOf } from "../base/errors.js";
import { currentJob, inform, warn } from "../base/job.js";
import type { Journal } from "../store/journal.js";
import { packJournal } from "../store/pack.js";
import type { Ledgers, RunJournalEvent } from "./ledgers.js";
import type { Snapshots } from "./snapshots.js";

/** A smaller run stays plain, for reading by eye. */
const LARGE_JOURNAL_BYTES = 8e6;
/** Packing copies the blocks that are there, so it waits for this much more. */
const LEAST_PLAIN_BYTES = 1e6;
const FAN_OUT_OWNER = /^[^/]+\/[0-9a-f]+\/\d+$/;

/** A top-up reads the fan-outs' replies for their spare items. Scattered, they would have it unpack every block. */
function gatherFanOuts(journal: Journal<RunJournalEvent>, { calls }: Ledgers): void {
  const offsets = [...calls.outcomeOffsets((owner) => FAN_OUT_OWNER.test(owner))];
  for (const offset of offsets.filter((one) => one >= journal.file.packed.bytes)) {
    const event = journal.read(offset);
    if (event.type !== "reply") continue;
    const { prompt: _, ...of } = event;
    void journal.append({ type: "copy", of });
  }
}

/**
 * Compresses a large run once it is complete, and from then on each command's lines in its snapshots. Each file is
 * replaced whole or not at all, so a failure costs only room. Returns whether it tried. The journal may then be closed.
 */
export async function packRun(
  journal: Journal<RunJournalEvent>,
  ledgers: Ledgers,
  snapshots: Snapshots,
  isComplete: boolean,
): Promise<boolean> {
  const { signal } = currentJob();
  const isDue = isComplete && ledgers.state.run.format > 1 && journal.size >= LARGE_JOURNAL_BYTES;
  if (!isDue && !snapshots.isPacked) return false;
  if (!snapshots.isPacked) inform("Compressing the journal, and each snapshot to NAME.jsonl.gz.");
  const packLog = async (): Promise<void> => {
    if (!isDue || journal.size - journal.file.packed.bytes < LEAST_PLAIN_BYTES) return;
    gatherFanOuts(journal, ledgers);
    await journal.close();
    await packJournal(journal.file, journal.mark, signal);
  };
  const results = await Promise.allSettled([packLog(), ...snapshots.pack(signal)]);
  for (const result of signal?.aborted ? [] : results) {
    if (result.status === "rejected") warn(`Some of ${ledgers.folder} stays uncompressed. ${messageOf(result.reason)}`);
  }
  return true;
}
