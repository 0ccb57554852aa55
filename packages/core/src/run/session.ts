import { join } from "node:path";
import { Stop } from "../base/errors.js";
import { warn } from "../base/job.js";
import { version } from "../base/locations.js";
import { type Calls, openCalls } from "../call/calls.js";
import { costOf, linterOf } from "../lint/linter.js";
import type { StageContext } from "../stage/context.js";
import { Gate } from "../stage/gate.js";
import { makeShared } from "../stage/once.js";
import { Sources } from "../stage/sources.js";
import { stageRulesOnRows } from "../stage/stage-rules.js";
import type { DrawEvent, EngineEvent } from "../store/events.js";
import { replayJournal } from "../store/journal-file.js";
import type { HistoryEntry, Manifest } from "../store/manifest.js";
import { RUN_FILES } from "../store/run-folder.js";
import { Admission } from "./admission.js";
import { batchMode, batchOptions, lastBatchMode } from "./batch-choice.js";
import { completeOutputs } from "./complete-outputs.js";
import { passedOverWarnings, remedy, stopOf } from "./ending.js";
import { fillSlots } from "./fill.js";
import { readLedgers } from "./ledgers.js";
import { buildManifest, RUNNING } from "./manifest.js";
import type { JobOptions, RunResult } from "./options.js";
import { Patience } from "./patience.js";
import type { Prepared } from "./prepare.js";
import { progressReader } from "./progress.js";
import { reviewAcceptedRows } from "./relint.js";
import { findReusedJournal, releaseReusedRun } from "./reused-run.js";
import { saveMemories } from "./rule-memory.js";
import type { RunStore } from "./run-store.js";

const TICK_MS = 100;

/** What a command changes about a run before it fills the slots. */
export interface Command extends Pick<HistoryEntry, "command" | "added"> {
  events: EngineEvent[];
}

async function reusedDraws(journal: string | undefined): Promise<DrawEvent[]> {
  const draws: DrawEvent[] = [];
  if (journal)
    await replayJournal<EngineEvent>(journal, (event) => event.type === "draw" && event.source && draws.push(event));
  return draws;
}

function stageContext(
  store: RunStore,
  prepared: Prepared,
  calls: Calls,
  affordableShare: () => number,
  { onProgress }: JobOptions,
): StageContext {
  const { flavor, cast, linters } = prepared;
  return {
    flavor,
    cast,
    calls,
    state: store.state,
    gate: new Gate(flavor, linters, calls, store.state.importedPrompts),
    hasAsked: (owner) => store.ledgers.calls.hasOutcomes(owner),
    affordableShare,
    record(event) {
      const written = store.journal.append(event);
      if (!onProgress || (event.type !== "accept" && event.type !== "reject")) return written;
      const { id, bucket } = event;
      return written.then(() =>
        onProgress(
          event.type === "accept"
            ? { type: "accepted", id, bucket, row: JSON.parse(event.line) }
            : { type: "rejected", id, bucket, stage: event.stage, rule: event.rule },
        ),
      );
    },
  };
}

/** On a failed disk, memory is ahead of the journal, so the manifest is read back from what was written. */
async function conclude(
  store: RunStore,
  stopFor: (cause: unknown) => Manifest["stop"],
  cause: unknown,
): Promise<Manifest> {
  try {
    const outputs = await store.finish();
    const stop = stopFor(cause);
    return await store.rest({ status: stop ? "stopped" : "complete", stop, outputs });
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    const ending = { status: "stopped", stop: stopFor(error), outputs: {} } as const;
    return error.reason === "edited"
      ? store.saveManifest(ending)
      : buildManifest(await readLedgers(store.folder), ending);
  }
}

/** One command's work on an open run: journal what it changes, lint what is due, fill the empty slots, and stop. */
export async function runSession(
  store: RunStore,
  prepared: Prepared,
  command: Command,
  options: JobOptions,
): Promise<RunResult> {
  const { folder, state, journal, ledgers } = store;
  const { flavor, cast, linters, stocks } = prepared;
  const batch = batchMode(cast, options.batch, lastBatchMode(state));
  const reuse = findReusedJournal(folder, state.run);
  const draws = await reusedDraws(reuse);
  const calls = await openCalls({
    journal,
    ledger: ledgers.calls,
    models: prepared.models,
    concurrency: options.concurrency,
    maxCostUsd: options.maxCost,
    defaultMaxCostUsd: flavor.config.max_cost,
    batch: batchOptions(cast, folder, batch, ledgers.calls),
    reuse,
  });

  const patience = new Patience(state, flavor.mix);
  let ticker: NodeJS.Timeout | undefined;
  let cause: unknown;
  try {
    const { events, ...entry } = command;
    for (const event of events) void journal.append(event);
    const at = new Date().toISOString();
    await journal.append({
      type: "command",
      ...entry,
      at,
      tool_version: version,
      flavor_version: state.flavor.version,
      batch,
    });
    store.saveManifest(RUNNING);
    await prepared.connect(calls);
    const stageRules = stageRulesOnRows(
      flavor,
      linters.stages.map(({ rules }) => rules),
      { journal: join(folder, RUN_FILES.journal), onLost: (_, message) => warn(message) },
    );
    await completeOutputs(store, flavor);
    const rules = [...linters.row.rules, ...stageRules];
    await reviewAcceptedRows(store, linterOf(rules), linters.saving, calls);
    store.memories = () => saveMemories(rules);
    store.catchesUpQuickly = stageRules.every((rule) => costOf(rule) !== "corpus");

    const progress = progressReader(ledgers);
    const tick = (): void => {
      try {
        store.tick();
        options.onProgress?.(progress());
      } catch (error) {
        cause ??= error;
        calls.stop(error instanceof Stop ? error : new Stop("interrupted", { problem: "onProgress failed." }));
      }
    };
    tick();
    ticker = setInterval(tick, TICK_MS);
    let admission: Admission | undefined;
    const context = stageContext(store, prepared, calls, () => admission?.affordableShare() ?? 1, options);
    await makeShared(context, (failure) => remedy(flavor, folder, failure));
    admission = new Admission(prepared, calls, ledgers.calls, state);
    await fillSlots(context, new Sources(context, stocks.open, draws), patience, admission);
    tick();
  } catch (error) {
    cause ??= error;
  }
  cause ??= calls.stopped;
  // An error may have come between a rule's remembering a row and its being accepted.
  if (cause && !(cause instanceof Stop)) store.memories = undefined;
  await calls.close();
  clearInterval(ticker);
  const manifest = await conclude(store, (why) => stopOf(flavor, folder, state, patience, why), cause);
  if (manifest.status === "complete") releaseReusedRun(folder);
  for (const warning of passedOverWarnings(folder, manifest)) warn(warning);
  if (cause && !(cause instanceof Stop)) throw cause;
  return { folder, dataset: join(folder, RUN_FILES.dataset), status: manifest.status, manifest };
}
