import { JournalFile } from "../store/journal-file.js";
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
  // It stays open: mending may put another file at this path, where the offsets mean nothing.
  const file = new JournalFile(path);
  const offsets = new Map<number, number>();
  await file.replay<CallEvent>((event, offset) => {
    if (event.type === "reply") offsets.set(shortKey(event.key), offset);
  });
  return {
    find(label) {
      const offset = offsets.get(shortKey(label.key));
      if (offset === undefined) return undefined;
      const event = file.read<ReplyEvent>(offset);
      if (event.key !== label.key || !stillAnswers(event, label)) return undefined;
      return { ...event, bucket: label.bucket, row: label.row, charge: 0, via: "reuse" };
    },
    close: () => file.close(),
  };
}
