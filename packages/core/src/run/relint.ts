import { setImmediate } from "node:timers/promises";
import { AgarError } from "../base/errors.js";
import { plural } from "../base/format.js";
import { itemAt } from "../base/item-at.js";
import { inform } from "../base/job.js";
import { parseJson, stringifyJson } from "../base/json.js";
import type { Calls } from "../call/calls.js";
import { isNoVerdict } from "../flavor/judge.js";
import { type SavingJudge, verdictsToSave, withVerdicts } from "../flavor/saved-verdicts.js";
import { costOf, type Linter } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { Finding } from "../record/finding.js";
import type { CorpusRecord, Row } from "../record/record.js";
import { hollow, recordOf } from "../stage/partial-row.js";
import type { AcceptEvent, EditEvent } from "../store/events.js";
import { CHECK_STAGE } from "../store/lines.js";
import { ownRecord, restoreMemories } from "./rule-memory.js";
import type { RunStore } from "./run-store.js";

/** Rows that are only to be remembered go few at a time, so that they are garbage by the next collection. */
const BATCH_CHARS = { linted: 1 << 18, remembered: 1 << 15 };

async function* inBatches(rows: Iterable<AcceptEvent>, most: number, calls: Calls): AsyncGenerator<AcceptEvent[]> {
  let batch: AcceptEvent[] = [];
  let chars = 0;
  for (const row of rows) {
    batch.push(row);
    chars += row.line.length;
    if (chars < most) continue;
    yield batch;
    [batch, chars] = [[], 0];
    // Lets Ctrl-C and the progress display through.
    await setImmediate();
    if (calls.stopped) throw calls.stopped;
  }
  yield batch;
}

/** A judge's silence is no reason to take back a row that has been accepted, and none to keep it. */
function assertJudged({ id }: AcceptEvent, findings: readonly Finding[]): void {
  const silence = findings.find(isNoVerdict);
  if (!silence) return;
  throw new AgarError("no-verdict", {
    at: id,
    problem: `Rule "${silence.rule}" could not run. ${silence.message}`,
    fix: "Resume with another judge or a higher max_tokens for it, or remove the row with agar check --fix --drop.",
  });
}

function outputRecords({ outputs = {} }: AcceptEvent): CorpusRecord[] {
  return Object.entries(outputs).map(([output, line]) => recordOf(JSON.parse(line), { output }));
}

/** By slot, for the rows whose metadata is out of date: the verdicts on the row, and then on each of its outputs. */
async function newVerdicts(rows: AcceptEvent[], saving: readonly SavingJudge[]): Promise<[number, Row[]][]> {
  const parts = rows.map((row) => [ownRecord(row), ...outputRecords(row)]);
  const all = await verdictsToSave(saving, parts.flat());
  let next = 0;
  return rows.flatMap(({ slot }, index): [number, Row[]][] => {
    const records = parts[index] ?? [];
    const verdicts = records.map(() => all[next++] ?? {});
    const isStale = ({ labels }: CorpusRecord, part: number): boolean =>
      Object.entries(verdicts[part] ?? {}).some(([key, value]) => labels[key] !== value);
    return records.some(isStale) ? [[slot, verdicts]] : [];
  });
}

function relabel(row: AcceptEvent, verdicts: Row[]): EditEvent {
  const saved = (line: string, part: number): string =>
    stringifyJson(withVerdicts(parseJson(line) as Row, verdicts[part] ?? {}));
  const outputs = Object.entries(row.outputs ?? {}).map(([name, line], index) => [name, saved(line, index + 1)]);
  return { ...row, type: "edit", line: saved(row.line, 0), outputs: row.outputs && Object.fromEntries(outputs) };
}

async function lintRows(
  rows: AcceptEvent[],
  records: CorpusRecord[],
  linter: Linter,
  drop: ReadonlySet<string>,
): Promise<Finding[][]> {
  const parts = rows.flatMap((row, index) =>
    drop.has(row.id) ? [] : [itemAt(records, index), ...outputRecords(row)].map((record) => ({ index, record })),
  );
  const linted = await linter.lint(
    parts.map(({ record }) => record),
    { failFast: true },
  );
  const findings = rows.map(({ id }): Finding[] =>
    drop.has(id) ? [{ rule: "dropped", message: "Dropped by the user." }] : [],
  );
  for (const [position, { index, record }] of parts.entries()) {
    assertJudged(itemAt(rows, index), linted[position] ?? []);
    findings[index]?.push(...hollow(record), ...(linted[position] ?? []));
  }
  return findings;
}

/** Each corpus rule is shown the accepted rows that it has no memory of, and the dataset is opened. */
async function remind(store: RunStore, linter: Linter, calls: Calls): Promise<void> {
  const memory = store.takeMemory();
  const restored = restoreMemories(linter.rules, memory?.rules ?? [], store);
  const blank = linter.rules.filter((rule) => costOf(rule) === "corpus" && !restored.includes(rule));
  const show = async (rows: Iterable<AcceptEvent>, rules: readonly Rule[]): Promise<void> => {
    for await (const batch of inBatches(rules.length > 0 ? rows : [], BATCH_CHARS.remembered, calls)) {
      const prints = await linter.fingerprint(batch.map(ownRecord), (rule) => rules.includes(rule));
      for (const print of prints) linter.remember(print);
    }
  };
  if (memory) await show(store.rowsSince(memory.at), restored);
  if (blank.length > 0) await show(store.rowsWhileOpeningDataset(), blank);
  else store.openDataset();
}

/**
 * Has the corpus rules know every accepted row, and opens the dataset. If the flavor has changed or rows were dropped, it
 * first lints them, empties the offenders' slots and brings the others' saved verdicts up to date, once the dataset
 * they were in is saved. A kill at any point leaves the lint still due.
 */
export async function reviewAcceptedRows(
  store: RunStore,
  linter: Linter,
  saving: readonly SavingJudge[],
  calls: Calls,
): Promise<void> {
  const { state, journal } = store;
  const due = state.lintDue;
  if (!due) return remind(store, linter, calls);
  const offenders = new Map<number, Finding[]>();
  const relabelled = new Map<number, Row[]>();
  for await (const rows of inBatches(store.acceptedRows(), BATCH_CHARS.linted, calls)) {
    const records = rows.map(ownRecord);
    const findings = await lintRows(rows, records, linter, due.drop);
    const prints = await linter.fingerprint(records);
    for (const [index, print] of prints.entries()) {
      const found = findings[index]?.length === 0 ? linter.compare(print) : findings[index];
      if (found?.length) offenders.set(itemAt(rows, index).slot, found);
      else linter.remember(print);
    }
    const kept = saving.length > 0 ? rows.filter(({ slot }) => !offenders.has(slot)) : [];
    for (const [slot, verdicts] of await newVerdicts(kept, saving)) relabelled.set(slot, verdicts);
  }
  if (offenders.size + relabelled.size > 0 && !due.revision)
    await journal.append({ type: "revision", file: store.saveRevision() });
  for (const [slot, verdicts] of relabelled)
    void journal.append(relabel(store.readRow(itemAt(state.rowOffsets, slot)), verdicts));
  if (relabelled.size > 0)
    inform(
      `Saved the judges' verdicts in ${plural(relabelled.size, "row")}. The dataset as it was is ${due.revision}.`,
    );
  for (const [slot, findings] of offenders) {
    const { id, candidate, bucket, line } = store.readRow(itemAt(state.rowOffsets, slot));
    const rule = itemAt(findings, 0).rule;
    void journal.append({
      type: "revoke",
      id,
      slot,
      candidate,
      bucket,
      stage: CHECK_STAGE,
      rule,
      findings,
      row: JSON.parse(line),
    });
  }
  await journal.append({ type: "linted" });
  store.writeDataset();
}
