import { type ContextOptions, contextOf, eachWithin, inJob, within } from "./base/job.js";
import type { Model, OpenedModel } from "./model/model.js";
import type { ModelConfig } from "./model/model-config.js";
import * as models from "./model/open-model.js";
import * as reader from "./read/read-corpus.js";

// The reader and the clients are parts of every job. Used by themselves, each is a job of its own.

export interface ReadOptions extends reader.ReadOptions, Omit<ContextOptions, "signal"> {}

export interface OpenOptions extends models.OpenOptions, Omit<ContextOptions, "signal"> {}

/** Streams a corpus's rows with their records, in batches. A broken row is an entry with `error`, and reading goes on. */
export function readCorpus(source: string, options: ReadOptions = {}): AsyncIterable<reader.Entry[]> {
  return eachWithin(contextOf(options), reader.readCorpus(source, options));
}

/** The prompts of a pool or an eval set, without their answers. Rows with no prompt are counted in a warning. */
export function readPrompts(source: string, options: ReadOptions = {}): Promise<reader.Prompt[]> {
  return inJob(options, (options) => reader.readPrompts(source, options));
}

/** Checks the name, key and URLs, and makes no model call. */
export async function openModel(given: ModelConfig | Model, options: OpenOptions = {}): Promise<OpenedModel> {
  const context = contextOf(options);
  const model = await within(context, () => models.openModel(given, options));
  return { ...model, generate: (request, call) => within(context, () => model.generate(request, call)) };
}
