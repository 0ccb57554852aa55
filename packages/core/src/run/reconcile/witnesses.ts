import { statSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../../base/tally.js";
import { countPlan } from "../../plan/plan.js";
import { type Checkpoint, readCheckpoint } from "../../store/checkpoint.js";
import type { JournalFile } from "../../store/journal-file.js";
import type { Manifest } from "../../store/manifest.js";
import { filesAreCurrent, RUN_FILES } from "../../store/run-folder.js";
import type { Ledgers } from "../ledgers.js";
import { savedManifest } from "../manifest.js";

/** What a folder says about its run, apart from the journal. Either may be missing, or an old copy. */
export interface Witnesses {
  manifest?: Manifest;
  checkpoint?: Checkpoint;
}

export function readWitnesses(folder: string): Witnesses {
  return { manifest: savedManifest(folder), checkpoint: readCheckpoint(folder) };
}

/** By name: the hash of each file as Agar last left it. */
export function hashesLeft({ manifest, checkpoint }: Witnesses): Checkpoint["files"] {
  const described = Object.entries(manifest?.outputs ?? {}).map(([name, { sha256 }]) => [name, sha256]);
  return { ...Object.fromEntries(described), ...checkpoint?.files };
}

/** The manifest, if the last of so many commands wrote it. */
export function latestManifest({ manifest, checkpoint }: Witnesses, commands: number): Manifest | undefined {
  return manifest && manifest.history.length >= Math.max(commands, checkpoint?.commands ?? 0) ? manifest : undefined;
}

/** The same, if it wrote it at its stop, along with every data file. */
export function orderlyManifest(witnesses: Witnesses, commands: number): Manifest | undefined {
  const manifest = latestManifest(witnesses, commands);
  return manifest && filesAreCurrent(manifest) ? manifest : undefined;
}

/** Rows accepted before this offset were in the dataset when a kill came, if someone has saved the file since. */
export function rowsBeforeKill(folder: string, { checkpoint }: Witnesses): number {
  const savedAt = (name: string): number => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // After a power cut, or in a copy made while the run went on, the dataset is older, and merely lags.
  return checkpoint && savedAt(RUN_FILES.dataset) > savedAt(RUN_FILES.checkpoint) ? rowsShown(checkpoint) : 0;
}

export function rowsShown(checkpoint: Checkpoint | undefined): number {
  return Math.max(checkpoint?.rowsBefore ?? 0, checkpoint?.rowsShown ?? 0);
}

/** Whether the journal holds all that the other files say it held. */
export function journalIsWhole(ledgers: Ledgers, file: JournalFile, witnesses: Witnesses): boolean {
  const { state, calls } = ledgers;
  const { manifest, checkpoint } = witnesses;
  if (file.damaged > 0 || !state.run || !state.flavor || state.segments.length === 0) return false;
  const [mark] = [checkpoint?.journal ?? [], manifest?.recovery?.journal ?? []]
    .flat()
    .sort((a, b) => b.bytes - a.bytes);
  if (mark && !file.startsWith(mark)) return false;
  if (!manifest) return true;
  // Each of these only ever grows.
  const { counts, history, flavor, spend } = manifest;
  const buckets = [...state.buckets.values()];
  return (
    history.length <= state.history.length &&
    flavor.version <= state.flavor.version &&
    counts.planned <= countPlan(state.segments).total &&
    counts.candidates <= sum(buckets.map(({ candidates }) => candidates)) &&
    counts.rejected <= sum(buckets.map(({ rejected }) => rejected)) &&
    counts.accepted + counts.rejected <= sum(buckets.map(({ accepted, rejected }) => accepted + rejected)) &&
    spend.usd <= calls.spend().usd
  );
}
