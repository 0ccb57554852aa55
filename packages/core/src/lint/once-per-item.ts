import type { CorpusRecord } from "../record/record.js";
import type { CorpusRule, RuleMemory } from "./rule.js";

/** A stage's output. Several rows descend from one `item` of a parent stage. */
export interface StageRecord extends CorpusRecord {
  item?: string;
}

/** Keeps a rule that compares outputs from taking an item for a repeat of itself. */
export function oncePerItem(rule: CorpusRule): CorpusRule<{ print: unknown; item: string | undefined }> {
  let remembered = new Set<string | undefined>();
  // An unfinished candidate writes its outputs again on a resume, and only an item would then be known as its own.
  let hasOnlyItems = true;
  const inner = rule.memory?.recalls ? undefined : rule.memory;
  const memory: RuleMemory<[typeof remembered, unknown] | undefined> | undefined = inner && {
    save: () => (hasOnlyItems ? [remembered, inner.save()] : undefined),
    restore(saved, recall) {
      remembered = saved?.[0] ?? remembered;
      inner.restore(saved?.[1], recall);
    },
  };
  return {
    ...rule,
    memory,
    async fingerprint(records: readonly StageRecord[]) {
      return (await rule.fingerprint(records)).map((print, index) => ({ print, item: records[index]?.item }));
    },
    compare: ({ print, item }) => (remembered.has(item) ? [] : rule.compare(print)),
    remember({ print, item }) {
      if (!remembered.has(item)) rule.remember(print);
      if (item === undefined) hasOnlyItems = false;
      else remembered.add(item);
    },
  };
}
