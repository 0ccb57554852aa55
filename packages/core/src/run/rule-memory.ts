import { entryOf } from "../base/tally.js";
import { asReadBy } from "../lint/linter.js";
import type { Rule, RuleMemory } from "../lint/rule.js";
import type { CorpusRecord } from "../record/record.js";
import { recordOf } from "../stage/partial-row.js";
import { parseCandidateId } from "../store/candidate-id.js";
import type { AcceptEvent } from "../store/events.js";
import type { RunStore } from "./run-store.js";

/** A row made elsewhere may have no id in its line. */
export function ownRecord({ id, line, labels }: AcceptEvent): CorpusRecord {
  const record = recordOf(JSON.parse(line), labels);
  return record.id === undefined ? { ...record, id } : record;
}

function memoryOf(rule: Rule): RuleMemory | undefined {
  return "fingerprint" in rule ? rule.memory : undefined;
}

/** The id of a row that the run wrote names its slot. Any other id takes one pass through the rows. */
function rowFinder(store: RunStore): (id: string) => AcceptEvent[] {
  let slotsById: Map<string | undefined, number[]> | undefined;
  const rowIn = (slot: number): AcceptEvent[] => [...store.acceptedRows(slot, slot + 1)];
  return (id) => {
    const [own] = rowIn(parseCandidateId(id)?.slot ?? 0);
    if (own?.id === id && own.candidate > 0) return [own];
    if (!slotsById) {
      slotsById = new Map();
      for (const row of store.acceptedRows()) entryOf(slotsById, ownRecord(row).id, () => []).push(row.slot);
    }
    return (slotsById.get(id) ?? []).flatMap(rowIn);
  };
}

/** By the rules' places. */
export function saveMemories(rules: readonly Rule[]): unknown[] {
  return rules.map((rule) => memoryOf(rule)?.save());
}

/** Returns the rules that now remember what they did when it was saved. */
export function restoreMemories(rules: readonly Rule[], saved: readonly unknown[], store: RunStore): Rule[] {
  const find = rowFinder(store);
  return rules.filter((rule, place) => {
    const memory = saved[place] === undefined ? undefined : memoryOf(rule);
    memory?.restore(saved[place], (id) => find(id).flatMap((row) => asReadBy(rule, ownRecord(row)) ?? []));
    return memory;
  });
}
