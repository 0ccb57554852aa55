import { join } from "node:path";
import { type EvalResult, type EvaluateOptions, evaluate, type ModelReply } from "agar";
import { scripted } from "./models.js";
import { jsonl, scratch, writeScratch } from "./runs.js";

export function answersFile(rows: readonly object[]): string {
  return writeScratch("answers.jsonl", jsonl(rows));
}

/** Evaluates into a folder that is removed when the test ends, and with no keys. */
export function measure(flavor: string, options: EvaluateOptions): Promise<EvalResult> {
  return evaluate(flavor, { out: join(scratch(), "eval"), env: {}, ...options });
}

/** A model that replies to the last message, and keeps its requests. */
export function answering(name: string, reply: (prompt: string) => string | ModelReply): ReturnType<typeof scripted> {
  return scripted((_, { messages }) => reply(messages.at(-1)?.content ?? ""), name);
}

/** A judge that fails the transcripts which hold `mark`. */
export function judgeFailing(mark: string): ReturnType<typeof answering> {
  return answering("own/judge", (prompt) => JSON.stringify({ reason: "So it reads.", pass: !prompt.includes(mark) }));
}
