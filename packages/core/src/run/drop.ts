import { AgarError, type Problem } from "../base/errors.js";
import { shellWord } from "../base/format.js";
import { warn } from "../base/job.js";
import { parseJson } from "../base/json.js";
import { readWholeRows } from "../read/read-corpus.js";
import { labelKey } from "../record/label-value.js";
import type { Row } from "../record/record.js";
import { rowHash } from "../record/row-hash.js";
import { toRecord } from "../record/shapes.js";
import { cellOf } from "../record/values.js";
import { candidateId } from "../store/candidate-id.js";
import type { AcceptEvent } from "../store/events.js";
import type { RunState } from "../store/run-state.js";
import type { FixOptions } from "./options.js";

interface Listed {
  id: string;
  at: string;
  hash?: string;
  /** Undefined if the line has no place for one. */
  label?: string;
}

const NAMED_PROBLEMS = 10;

/** A file of ids, one a line, or of rows that have them. */
async function readListed(path: string): Promise<Listed[]> {
  const listed: Listed[] = [];
  for await (const batch of readWholeRows(path)) {
    for (const { row, file, line } of batch) {
      const id = cellOf(row, "id", "text") ?? "";
      if (/^#(\s|$)/.test(id)) continue;
      listed.push({ id, at: `${file}:${line}`, hash: cellOf(row, "hash"), label: cellOf(row, "label", "verdict") });
    }
  }
  return listed;
}

/** A file of labels lists good rows too, and "yes" may be either, so which to drop is never guessed. */
function unwanted(listed: readonly Listed[], dropLabel: string | undefined): Listed[] {
  const unclear = listed.find(({ label }) => label && !/^(keep|drop)$/i.test(label));
  if (unclear && dropLabel === undefined) {
    throw new AgarError("unclear-drop", {
      at: unclear.at,
      problem: `This row is labelled "${unclear.label}", which does not say whether to drop it.`,
      fix: `Name the label of the rows to replace, as in --drop-label ${shellWord(unclear.label ?? "")}.`,
    });
  }
  if (dropLabel === undefined && listed.every(({ label }) => label === undefined)) return [...listed];
  const wanted = labelKey(dropLabel ?? "drop");
  const isUnwanted = ({ label }: Listed): boolean => Boolean(label && labelKey(label) === wanted);
  const chosen = listed.filter(isUnwanted);
  if (chosen.length === 0) warn(`No row is labelled "${dropLabel ?? "drop"}", so none is dropped.`);
  const ids = new Set(chosen.map(({ id }) => id));
  const twice = listed.find((one) => one.label && !isUnwanted(one) && ids.has(one.id));
  if (!twice) return chosen;
  const problem = `The row "${twice.id}" has two different labels.`;
  throw new AgarError("unclear-drop", { at: twice.at, problem, fix: "Remove one of them." });
}

/** The accepted rows among those named. An id that the run has already rejected is no error, so a fix can be rerun. */
export async function idsToDrop(
  state: RunState,
  accepted: Iterable<AcceptEvent>,
  { drop, dropLabel }: Pick<FixOptions, "drop" | "dropLabel">,
): Promise<string[]> {
  if (dropLabel !== undefined && typeof drop !== "string") {
    const problem = "It chooses among the rows of a file, and none is named.";
    throw new AgarError("idle-flag", { at: "--drop-label", problem, fix: "Add --drop FILE." });
  }
  if (drop === undefined) return [];
  const listed: Listed[] =
    typeof drop === "string" ? unwanted(await readListed(drop), dropLabel) : drop.map((id) => ({ id, at: "drop" }));
  const wanted = new Map(listed.map((one) => [one.id, one]));
  const found: string[] = [];
  const problems: Problem[] = [];
  const current = new Map(state.lastRejected);
  for (const { id, slot, candidate, line } of accepted) {
    const { hash, at } = wanted.get(id) ?? {};
    if (wanted.delete(id)) found.push(id);
    if (candidate > 1) current.set(slot, candidate - 1);
    // A corpus may have a `hash` of its own.
    const row = hash ? (parseJson(line) as Row) : undefined;
    if (!row || hash === row.hash || hash === rowHash(id, toRecord(row))) continue;
    const fix = "Name the run whose report this came from. If the row has been edited since, remove its `hash`.";
    problems.push({ at, problem: `The run's row "${id}" is not the text that was read under that id.`, fix });
  }
  for (const [slot, last] of current)
    for (let number = 0; number <= last; number++) wanted.delete(candidateId(slot, number));
  for (const { id, at } of wanted.values()) {
    const fix = "Give the `id` of a row in dataset.jsonl, one a line.";
    problems.push({ at, problem: `The run has no row "${id}".`, fix });
  }
  if (problems.length > 0) throw new AgarError("unknown-row", problems.slice(0, NAMED_PROBLEMS));
  return found;
}
