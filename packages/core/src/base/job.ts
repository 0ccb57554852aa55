import { AsyncLocalStorage } from "node:async_hooks";
import type { Env } from "./env.js";
import { Stop } from "./errors.js";
import { asPlain } from "./plain.js";

/** What core has to say while it works. Core never prints: the caller decides how to show these. */
export type Notice =
  | { type: "download"; name: string; loadedBytes: number; totalBytes: number }
  | { type: "info" | "warning"; message: string };

/** The options that every job takes. */
export interface ContextOptions {
  /** Where keys, URLs, proxies and the Hub's variables are read. Default: the process's environment. */
  env?: Env;
  /** Stops the job. Calls in flight finish first, and are kept. */
  signal?: AbortSignal;
  onNotice?: (notice: Notice) => void;
}

/** Those options, resolved. A job sets it once, and all that the job awaits or schedules finds it. */
export interface JobContext {
  readonly env: Env;
  readonly signal: AbortSignal | undefined;
  notify(notice: Notice): void;
  /** What `inform` and `warn` have said: a job that reads a file twice says each thing once. */
  readonly said: Set<string>;
  /** The warnings among those, for a result that is read later. */
  readonly warnings: string[];
}

type Given = ContextOptions & { onProgress?: (notice: Notice) => void };

const storage = new AsyncLocalStorage<JobContext>();
let running = 0;
/** The job that began while no other ran. Before Node 24 the storage slows every promise, so that job does without. */
let first: JobContext | undefined;

export function contextOf({ env = process.env, signal, onProgress, onNotice }: Given): JobContext {
  return { env, signal, notify: onProgress ?? onNotice ?? (() => {}), said: new Set(), warnings: [] };
}

export function currentJob(): JobContext {
  return storage.getStore() ?? first ?? contextOf({});
}

export function within<T>(context: JobContext, work: () => T): T {
  return storage.run(context, work);
}

/**
 * Runs a job, and hands it the options in a form that it may spread. It takes nothing from a job around it, such as
 * the one whose callback started it.
 */
export async function inJob<Options extends Given, T>(
  given: Options,
  job: (options: Options) => Promise<T>,
): Promise<T> {
  const options = asPlain(given);
  const work = (): Promise<T> => job(options);
  const context = contextOf(options);
  if (running++ === 0 && !storage.getStore()) first = context;
  try {
    return await (first === context ? work() : within(context, work));
  } finally {
    running--;
    if (first === context) first = undefined;
  }
}

/** A generator runs in the context of whoever asks for its next item, so each step is given this one. */
export async function* eachWithin<T>(context: JobContext, items: AsyncIterable<T>): AsyncIterable<T> {
  const iterator = items[Symbol.asyncIterator]();
  const step = (): Promise<IteratorResult<T>> => within(context, () => iterator.next());
  try {
    for (let next = await step(); !next.done; next = await step()) yield next.value;
  } finally {
    await iterator.return?.();
  }
}

export function withoutWarnings<T>(items: AsyncIterable<T>): AsyncIterable<T> {
  const job = currentJob();
  const notify = (notice: Notice): void => (notice.type === "warning" ? undefined : job.notify(notice));
  return eachWithin({ ...job, notify, said: new Set(), warnings: [] }, items);
}

function say(type: "info" | "warning", message: string): void {
  const { said, warnings, notify } = currentJob();
  if (said.has(message)) return;
  said.add(message);
  if (type === "warning") warnings.push(message);
  notify({ type, message });
}

export function inform(message: string): void {
  say("info", message);
}

export function warn(message: string): void {
  say("warning", message);
}

export function assertNotInterrupted(): void {
  if (currentJob().signal?.aborted) throw new Stop("interrupted", { problem: "Interrupted." });
}
