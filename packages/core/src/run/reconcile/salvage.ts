import { candidateId } from "../../store/candidate-id.js";
import { replayJournal } from "../../store/journal-file.js";
import type { RunJournalEvent } from "../ledgers.js";
import { readLine } from "./dataset-lines.js";

const LABEL = { id: "string", slot: "number", candidate: "number", bucket: "string" };
const REJECT = { ...LABEL, stage: "string", rule: "string", findings: "object", row: "object" };
const CALL = { key: "string", owner: "string", stage: "string", model: "string" };

/** What an event needs for the fold to use it. Damage can leave a line that is still JSON. */
const NEEDS: Partial<Record<RunJournalEvent["type"], Record<string, string>>> = {
  run: { format: "number", id: "string", seed: "number" },
  flavor: { version: "number", folder: "string", config: "object", stages: "object", inputs: "object" },
  command: { command: "string", at: "string", flavor_version: "number" },
  plan: { segment: "object" },
  start: LABEL,
  accept: { ...LABEL, line: "string" },
  edit: { ...LABEL, line: "string" },
  reject: REJECT,
  revoke: REJECT,
  draw: { id: "string", stage: "string", source: "string", item: "object" },
  value: { id: "string", stage: "string" },
  retry: { id: "string", stage: "string", rule: "string" },
  drop: { ids: "object" },
  trace: { stage: "string", line: "object" },
  send: { key: "string", worstUsd: "number" },
  reply: { ...CALL, reply: "object", prompt: "object" },
  failure: CALL,
  spent: { spend: "object", usage: "object" },
  "batch-item": { ...CALL, batch: "string", worstUsd: "number" },
};

export function isSound(event: RunJournalEvent): boolean {
  const fields = event as unknown as Record<string, unknown>;
  const needs = Object.hasOwn(NEEDS, event.type) ? NEEDS[event.type] : undefined;
  for (const key in needs) if (typeof fields[key] !== needs[key] || fields[key] === null) return false;
  if ("candidate" in event && event.candidate > 0 && event.id !== candidateId(event.slot, event.candidate))
    return false;
  switch (event.type) {
    case "accept":
    case "edit":
      return [event.line, ...Object.values(event.outputs ?? {})].every((line) => readLine(line));
    case "draw":
      return Boolean(event.item.id && event.item.values && event.item.from);
    case "plan":
      return (
        "slots" in event.segment ||
        event.segment.quotas?.every(({ bucket, count, axes }) => bucket && count && axes) === true
      );
    case "reply":
    case "receipt":
    case "failure":
      if (event.type === "reply" && typeof event.reply.text !== "string") return false;
      return Number.isFinite(event.charge) || event.charge === "unknown" || event.charge === "unpriced";
    default:
      return true;
  }
}

/** Feeds `listener` the events of a damaged journal that can still be used. */
export async function salvage(path: string, listener: (event: RunJournalEvent, offset: number) => void): Promise<void> {
  await replayJournal<RunJournalEvent>(path, (event, offset) => isSound(event) && listener(event, offset));
}
