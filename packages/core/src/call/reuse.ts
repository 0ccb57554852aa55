import { closeSync, openSync } from "node:fs";
import { readEventAt, replayJournal } from "../store/journal.js";
import { stillAnswers } from "./call.js";
import type { CallEvent, CallLabel, ReplyEvent } from "./events.js";

/** The replies in another run's journal. */
export interface ReusableReplies {
  find(label: CallLabel): ReplyEvent | undefined;
  close(): void;
}

/** 52 bits of a key take far less memory than its text. A match is confirmed against the event. */
function shortKey(key: string): number {
  return Number.parseInt(key.slice(0, 13), 16);
}

export async function openReuse(path: string): Promise<ReusableReplies> {
  // Opened at once: mending may put another file at this path, where the offsets mean nothing.
  const descriptor = openSync(path, "r");
  const offsets = new Map<number, number>();
  await replayJournal<CallEvent>(path, (event, offset) => {
    if (event.type === "reply") offsets.set(shortKey(event.key), offset);
  });
  return {
    find(label) {
      const offset = offsets.get(shortKey(label.key));
      if (offset === undefined) return undefined;
      const event = readEventAt<ReplyEvent>(descriptor, offset);
      if (event.key !== label.key || !stillAnswers(event, label)) return undefined;
      return { ...event, bucket: label.bucket, row: label.row, charge: 0, via: "reuse" };
    },
    close: () => closeSync(descriptor),
  };
}
