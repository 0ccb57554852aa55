import { join } from "node:path";
import { itemAt } from "../../base/item-at.js";
import { savedConfig } from "../../flavor/schema.js";
import { countPlan, type PlanCounts, type PlanValues } from "../../plan/plan.js";
import { parseCandidateId } from "../../store/candidate-id.js";
import type { EditEvent, EngineEvent } from "../../store/events.js";
import { hashOf } from "../../store/file-hash.js";
import { RUN_FILES } from "../../store/run-folder.js";
import type { RunState } from "../../store/run-state.js";
import { carryEdit } from "./carry-edit.js";
import { MOST_DELETED_FROM_END, placeInDataset, splitAtEnd } from "./cut-short.js";
import { dropped, madeElsewhere, type StrayLine, valuesOf } from "./dataset-lines.js";
import { hiddenBy, isKnown, type Known, matchLines, type ReadRow } from "./match-lines.js";
import { orderlyManifest, rowsBeforeKill, rowsShown, type Witnesses } from "./witnesses.js";

/** How `dataset.jsonl` differs from the journal. */
export interface Edits {
  /** Of the file that was read, if there is one. */
  sha256: string | undefined;
  /** What the user did, for the journal. */
  events: EngineEvent[];
  counts: {
    changed: number;
    /** Changed rows that gained or lost a text, which their lines in other outputs cannot follow. */
    reshaped: number;
    added: number;
    deleted: number;
    /** Rows that the file lacks, though nobody deleted them. */
    restored: number;
    /** Lines that are no row, name no bucket, or hold a row that has been removed. */
    unused: number;
  };
  /** The file has held every row accepted before this offset of the journal. */
  shown: number;
  /** The file is not as Agar wrote it. */
  touched: boolean;
  /** It has rows that the run wrote and the journal has lost. */
  journalLags: boolean;
}

/** Rows that the user added get slots of their own, after the plan's. */
function additions(strays: readonly StrayLine[], plan: PlanCounts): { slots: PlanValues[]; rows: EditEvent[] } {
  const slots: PlanValues[] = [];
  const rows = strays.flatMap((stray): EditEvent[] => {
    const labels = valuesOf(stray, Object.keys(plan.buckets), Object.keys(plan.cells));
    return labels ? [{ ...madeElsewhere(stray, plan.total + slots.push(labels) - 1, labels), type: "edit" }] : [];
  });
  return { slots, rows };
}

/** Tells what the user did to the dataset from what a kill, an old copy or damage did to it. */
export async function readEdits(folder: string, state: RunState, read: ReadRow, witnesses: Witnesses): Promise<Edits> {
  const path = join(folder, RUN_FILES.dataset);
  const sha256 = hashOf(path);
  const counts = { changed: 0, reshaped: 0, added: 0, deleted: 0, restored: 0, unused: 0 };
  const events: EngineEvent[] = [];
  if (sha256 === undefined || sha256 === witnesses.checkpoint?.files[RUN_FILES.dataset]) {
    return {
      sha256,
      events,
      counts,
      shown: sha256 ? rowsShown(witnesses.checkpoint) : 0,
      touched: false,
      journalLags: false,
    };
  }

  const orderly = orderlyManifest(witnesses, state.history.length);
  const written = orderly ? Number.POSITIVE_INFINITY : state.last.written;
  const sorted = written || state.last.command;
  const isEdit = (offset: number): boolean => (read(offset) as EngineEvent).type === "edit";
  const isResaved = orderly !== undefined && sha256 !== orderly.outputs[RUN_FILES.dataset]?.sha256;
  // Rows are appended as they are accepted, so the file once held every row up to the newest that it has.
  let held = Math.max(written, rowsBeforeKill(folder, witnesses));

  // Once rows have been changed or taken back, the journal no longer says what Agar wrote.
  const split = state.revoked.every(({ at }) => at < sorted) && splitAtEnd(path, state, sorted);
  if (split && !split.lacking.some((offset) => offset >= sorted && isEdit(offset))) {
    for (const offset of split.held) if (offset >= held && !(state.edited && isEdit(offset))) held = offset + 1;
    const restored = split.lacking.filter((offset) => offset < held).length;
    const touched = isResaved || restored > 0;
    if (restored === 0 || restored > MOST_DELETED_FROM_END)
      return { sha256, events, counts: { ...counts, restored }, shown: held, touched, journalLags: false };
  }

  const current = new Map<number, Known>();
  for (const [slot, offset] of state.rowOffsets.entries()) if (offset) current.set(slot, { slot, offset });
  const revoked = state.revoked.flatMap(({ row, at }) =>
    row ? { slot: read(row).slot, offset: row, revokedAt: at } : [],
  );
  const { lines, verbatim } = await matchLines(path, [...current.values(), ...revoked], read);
  const found = lines.filter(isKnown);
  const strays = lines.filter((line): line is StrayLine => line !== undefined && !isKnown(line));

  const placeOf = ({ slot, offset }: Known): number => placeInDataset(slot, offset, sorted);
  for (const { offset } of found) if (offset >= held && !isEdit(offset)) held = offset + 1;
  // An old copy knows nothing of later rows, and a file with none of the run's rows is no edit of it.
  const knewUntil = found.reduce((until, { revokedAt = until }) => Math.min(until, revokedAt), held);
  const isEdited = found.length > 0 && !state.datasets.has(sha256);
  const isHidden = hiddenBy(lines, placeOf);
  for (const row of current.values()) {
    if (row.changed !== undefined) {
      const before = read(row.offset);
      const { outputs, reshaped } = carryEdit(savedConfig(state.flavor), before, row.changed);
      events.push({ ...before, type: "edit", line: row.changed, outputs });
      counts.reshaped += Number(reshaped);
      counts.changed++;
    } else if (row.found) continue;
    else if (isEdited && !isHidden(row) && (row.offset < knewUntil || isEdit(row.offset))) {
      events.push(dropped(read(row.offset), `Deleted from ${RUN_FILES.dataset}.`));
      counts.deleted++;
    } else if (row.offset < held) counts.restored++;
  }

  const plan = countPlan(state.segments);
  const { slots, rows } = additions(found.length > 0 || current.size === 0 ? strays : [], plan);
  if (slots.length > 0) events.push({ type: "plan", segment: { slots } });
  counts.added = rows.length;
  // A row taken back since the file was written is one that a killed fix had yet to remove.
  const returned = found.filter(({ revokedAt, changed }) => revokedAt && (revokedAt < written || changed));
  counts.unused = lines.length - found.length - rows.length + returned.length;

  const isAhead = ({ record }: StrayLine): boolean => {
    const named = parseCandidateId(record.id ?? "");
    if (!named || named.slot >= plan.total) return named !== undefined && !orderly;
    const row = current.get(named.slot);
    return row
      ? !row.found && named.candidate > read(row.offset).candidate
      : named.candidate >= state.nextCandidate(named.slot);
  };
  const isReordered =
    written > 0 && found.some((row, index) => index > 0 && placeOf(row) < placeOf(itemAt(found, index - 1)));
  const touched = !verbatim || (orderly ? isResaved : isReordered) || Object.values(counts).some(Boolean);
  return { sha256, events: events.concat(rows), counts, shown: held, touched, journalLags: strays.some(isAhead) };
}
