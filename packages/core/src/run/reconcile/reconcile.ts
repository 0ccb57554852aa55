import { join } from "node:path";
import { count, plural } from "../../base/format.js";
import { savedConfig } from "../../flavor/schema.js";
import type { AcceptEvent } from "../../store/events.js";
import type { JournalFile } from "../../store/journal-file.js";
import { RUN_FILES } from "../../store/run-folder.js";
import type { Ledgers } from "../ledgers.js";
import { type Edits, readEdits } from "./edits.js";
import type { Mended } from "./mend.js";
import { mendJournal } from "./mend.js";
import { journalIsWhole, readWitnesses, type Witnesses } from "./witnesses.js";

/** A journal that has been replayed. */
export interface Folded {
  ledgers: Ledgers;
  file: JournalFile;
  readRow(offset: number): AcceptEvent;
  close(): unknown;
}

/** A job that changes the run mends it in place. One that only reads it does so elsewhere. */
interface Access<F extends Folded> {
  fold(journal: string): Promise<F>;
  /** Where a mended journal is to be written. */
  mendAt(): string;
  /** Returns where that journal is to be read. */
  adopt(path: string, mended: Mended, witnesses: Witnesses): string;
}

export interface Reconciled<F> {
  folded: F;
  witnesses: Witnesses;
  mended?: Mended;
  /** Its events are still to be applied. */
  edits: Edits;
}

async function foldIfWhole<F extends Folded>(
  folder: string,
  access: Access<F>,
  witnesses: Witnesses,
): Promise<Reconciled<F> | undefined> {
  let folded: F | undefined;
  try {
    folded = await access.fold(join(folder, RUN_FILES.journal));
    if (journalIsWhole(folded.ledgers, folded.file, witnesses)) {
      const edits = await readEdits(folder, folded.ledgers.state, folded.readRow, witnesses);
      if (!edits.journalLags) return { folded, witnesses, edits };
    }
  } catch (error) {
    // What an event with a damaged field does to the fold.
    if (!(error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError)) {
      await folded?.close();
      throw error;
    }
  }
  await folded?.close();
  return undefined;
}

/** The one place that decides what a run holds: its journal, mended if need be, and then the user's edits. */
export async function reconcile<F extends Folded>(folder: string, access: Access<F>): Promise<Reconciled<F>> {
  const witnesses = readWitnesses(folder);
  const whole = await foldIfWhole(folder, access, witnesses);
  if (whole) return whole;
  const path = access.mendAt();
  const mended = await mendJournal(folder, witnesses, path);
  const folded = await access.fold(access.adopt(path, mended, witnesses));
  // The checkpoint's offsets were those of the damaged journal.
  const edits = await readEdits(folder, folded.ledgers.state, folded.readRow, { manifest: witnesses.manifest });
  edits.counts.restored ||= mended.cutOff;
  edits.touched &&= edits.sha256 !== witnesses.checkpoint?.files[RUN_FILES.dataset];
  return { folded, witnesses, mended, edits };
}

/** Where the folder's files disagree, in words. `copy` is where the dataset has been kept as it was found. */
export function disagreements(
  { folder, state }: Ledgers,
  { mended, edits }: Omit<Reconciled<unknown>, "folded">,
  copy?: string,
): string[] {
  const { changed, reshaped, added, deleted, restored, unused } = edits.counts;
  const edited = Object.entries({ changed, added, deleted }).flatMap(([how, rows]) =>
    rows > 0 ? `${count(rows)} ${how}` : [],
  );
  const apart = Object.values(savedConfig(state.flavor).outputs).flatMap(({ file, record }) => (record ? file : []));
  const dataset = [
    edited.length > 0 && `Rows edited by hand: ${edited.join(", ")}.`,
    reshaped + added > 0 &&
      apart.length > 0 &&
      `Added or removed turns do not reach ${apart.join(" or ")}. An added row does on a resume, if it holds all the parts.`,
    restored > 0 &&
      `It is cut short, damaged or an old copy, so the journal supplies ${plural(restored, "row")}. To remove the last rows, use agar check --fix --drop.`,
    unused > 0 && `Left out, as unreadable, in no bucket, or removed before: ${plural(unused, "line")}.`,
    copy && `Your version is ${copy}.`,
  ].filter(Boolean);
  const journal = `It is damaged, missing or an old copy. The run's other files supply its rules, its spend and ${plural(mended?.recovered ?? 0, "row")}.`;
  return [
    ...(mended ? [`${join(folder, RUN_FILES.journal)}: ${journal}`] : []),
    ...(dataset.length > 0 ? [`${join(folder, RUN_FILES.dataset)}: ${dataset.join(" ")}`] : []),
  ];
}
