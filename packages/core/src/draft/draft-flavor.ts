import { mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { AgarError, suggest } from "../base/errors.js";
import { count, shellWord } from "../base/format.js";
import { type ContextOptions, currentJob, inform, inJob } from "../base/job.js";
import { redact } from "../base/secrets.js";
import { validate } from "../base/validate.js";
import { JOURNAL_FILE, type JournalledCalls, openJournalledCalls } from "../call/standalone.js";
import type { SpendOptions } from "../check/corpus-calls.js";
import { readEvalPrompts } from "../eval/prompts.js";
import { filesIn } from "../flavor/files.js";
import { assertRoomForFlavor, DRAFTING_FOLDER, OUTSIDE_FOLDER } from "../flavor/init.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import { gradeOf } from "../model/default-models.js";
import type { Model } from "../model/model.js";
import { modelConfigSchema } from "../model/model-config.js";
import { openModel } from "../model/open-model.js";
import { batchMode, batchOptions } from "../run/batch-choice.js";
import { type Preview, previewRun } from "../run/dry-run.js";
import type { Spend } from "../store/manifest.js";
import { chats } from "./chats.js";
import type { Contents, DraftKind } from "./design.js";
import { documents } from "./documents.js";
import { type Drafter, draftUntilBuilt, TRIES } from "./drafter.js";
import { type Heading, layOut } from "./skeleton.js";

const KINDS = { chats, documents };
const DEFAULT_MODEL = "openai/strong";
const DEFAULT_MAX_TOKENS = 16_000;
const MAX_DESCRIPTION_CHARS = 20_000;

export interface DraftOptions extends ContextOptions, Omit<SpendOptions, "concurrency"> {
  /** `chats` plant a behaviour, and `documents` plant facts. Default: `chats`. */
  kind?: keyof typeof KINDS;
  /** The model that drafts. Default: `openai/strong`. */
  model?: string | Model;
  maxTokens?: number;
}

/** The rows of a command, and their rough price. */
export type DraftPlan = Pick<Preview, "count" | "estimate">;

export interface DraftResult {
  folder: string;
  files: string[];
  /** What the card says that the flavor plants. */
  summary: string;
  /** 1, if the first draft needed no repair. */
  tries: number;
  spend: Spend;
  pilot: DraftPlan;
  corpus: DraftPlan;
  /** The command that runs the pilot. */
  next: string;
}

interface Rehearsed extends Pick<DraftResult, "summary" | "pilot" | "corpus"> {
  staged: string;
}

function assertUsable(description: string, kind: string): void {
  const invalid = (problem: string, fix: string): AgarError =>
    new AgarError("bad-description", { at: "--describe", problem, fix });
  if (description === "") throw invalid("It is empty.", "Say what the model should do, and when.");
  if (description.length > MAX_DESCRIPTION_CHARS)
    throw invalid(`It has over ${count(MAX_DESCRIPTION_CHARS)} characters.`, "A paragraph is enough.");
  if (redact(description, currentJob().env) !== description)
    throw invalid("It holds what looks like a key, and it is saved in the flavor.", "Take the key out.");
  if (Object.hasOwn(KINDS, kind)) return;
  const fix = suggest(kind, Object.keys(KINDS));
  throw new AgarError("unknown-kind", { at: "--kind", problem: `There is no kind "${kind}".`, fix });
}

/** A default model hands over to its service's cheap one. Any other may be all that its server has. */
function writerFor(model: string | Model): string | undefined {
  if (typeof model !== "string") return undefined;
  return gradeOf(model) ? `${model.split("/")[0]}/cheap` : model;
}

/** A flavor's cap cannot be kept without a price. */
function pilotCommand(folder: string, { estimate }: DraftPlan): string {
  const isPriced = estimate.stages.every(({ usd }) => usd !== null);
  return `agar run ${shellWord(folder)} --pilot${isPriced ? "" : " --max-cost none"}`;
}

/** Lays a draft out in a folder of its own, and takes it as far as a run and an evaluation go without a model. */
async function rehearse(
  work: string,
  kind: string,
  heading: Heading,
  contents: Contents,
): Promise<Rehearsed | { faults: string[] }> {
  // `init --from` might take it for a folder that the flavor shares, and copy that in.
  const [path] = JSON.stringify([contents.summary, contents.vars]).match(OUTSIDE_FOLDER) ?? [];
  if (path) return { faults: [`${path} is a path out of the flavor's folder. Write none.`] };
  const staged = mkdtempSync(join(work, "flavor-"));
  const plan = async (pilot: boolean): Promise<DraftPlan> => {
    const { count, estimate } = await previewRun(staged, { pilot, env: currentJob().env });
    return { count, estimate };
  };
  try {
    layOut(staged, kind, heading, contents);
    await readEvalPrompts(await loadFlavor(staged));
    return { staged, summary: contents.summary, pilot: await plan(true), corpus: await plan(false) };
  } catch (error) {
    rmSync(staged, { recursive: true });
    if (!(error instanceof AgarError)) throw error;
    return { faults: error.problems.map(({ problem, fix = "" }) => `${problem} ${fix}`.trim()) };
  }
}

async function withDrafter<T>(
  work: string,
  { model: chosen = DEFAULT_MODEL, batch, maxCost: maxCostUsd }: DraftOptions,
  job: (drafter: Drafter) => Promise<T>,
): Promise<T> {
  const config =
    typeof chosen === "string"
      ? validate(modelConfigSchema, { value: chosen, locate: () => "--model" }, "invalid-model")
      : chosen;
  const model = await openModel(config);
  let calls: JournalledCalls | undefined;
  try {
    const cast = { models: new Map([[model, { name: config.name }]]) };
    const mode = batchMode(cast, batch, undefined);
    calls = await openJournalledCalls(work, { models: [model], maxCostUsd }, (ledger) =>
      batchOptions(cast, work, mode, ledger),
    );
    inform(`Drafting with ${model.name}.`);
    return await job({ calls, model });
  } finally {
    await calls?.close();
    await model.close();
  }
}

function unusable(faults: string[], work: string): AgarError {
  return new AgarError("draft-failed", [
    ...faults.map((problem) => ({ problem })),
    {
      problem: `None of ${TRIES} drafts could be used. They are kept in ${join(work, JOURNAL_FILE)}.`,
      fix: "Give a stronger --model, or reword the description.",
    },
  ]);
}

function moveIn(staged: string, folder: string): string[] {
  // A call may take minutes, in which the user may have put something here.
  assertRoomForFlavor(folder);
  const files = filesIn(staged).sort();
  for (const name of readdirSync(staged)) renameSync(join(staged, name), join(folder, name));
  rmdirSync(staged);
  return files;
}

/**
 * Has a model draft a flavor in a new folder, from a description. After a stop, the same call goes on from the journal
 * in that folder.
 */
export function draftFlavor(folder: string, given: string, options: DraftOptions = {}): Promise<DraftResult> {
  return inJob(options, async (options) => {
    const { kind = "chats", model = DEFAULT_MODEL, maxTokens = DEFAULT_MAX_TOKENS } = options;
    const description = given.trim();
    assertUsable(description, kind);
    assertRoomForFlavor(folder);
    const heading = { name: basename(resolve(folder)), description, model: writerFor(model) };
    const work = join(folder, DRAFTING_FOLDER);
    return withDrafter(work, options, async (drafter) => {
      const result = await draftUntilBuilt(
        drafter,
        KINDS[kind] as DraftKind<unknown>,
        { kind, description, maxTokens },
        (contents) => rehearse(work, kind, heading, contents),
      );
      if ("faults" in result) throw unusable(result.faults, work);
      const { staged, ...built } = result.built;
      const [spend, next] = [drafter.calls.ledger.spend(), pilotCommand(folder, built.pilot)];
      return { folder, files: moveIn(staged, folder), ...built, tries: result.tries, spend, next };
    });
  });
}
