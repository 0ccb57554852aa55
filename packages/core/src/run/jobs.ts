import { rm } from "node:fs/promises";
import { join } from "node:path";
import { AgarError } from "../base/errors.js";
import { inJob } from "../base/job.js";
import { assertCapCanHold, capInForce, recordCap } from "../call/calls.js";
import type { FlavorRef } from "../flavor/definition.js";
import { plannedRows } from "../flavor/dose.js";
import type { Flavor } from "../flavor/flavor.js";
import { pilotSlots } from "../flavor/variants.js";
import { growPlan, type Target } from "../plan/grow.js";
import { countPlan, type Segment } from "../plan/plan.js";
import { Stocks } from "../stage/stock.js";
import type { EngineEvent } from "../store/events.js";
import type { Journal } from "../store/journal.js";
import { lockFolder } from "../store/lock.js";
import { FORMAT_VERSION } from "../store/manifest.js";
import { isRunFolder } from "../store/run-folder.js";
import { batchMode } from "./batch-choice.js";
import { idsToDrop } from "./drop.js";
import { bindToInput } from "./each-row.js";
import { changesFlavor, flavorInForce, freezeVersion, inForceIn } from "./frozen.js";
import { importedRows, planImport } from "./import.js";
import { assertRunFolder, type RunJournalEvent } from "./ledgers.js";
import { assertFolderFree, createRun, defaultFolder, newRunId } from "./new-run.js";
import { loadForNewRun } from "./online-preset.js";
import type { FixOptions, ResumeOptions, RunOptions, RunResult, TopupOptions } from "./options.js";
import { prepare } from "./prepare.js";
import { adoptReusedRun, adoptVerdicts, remarkOnReuse } from "./reused-run.js";
import { revisePlan } from "./revise.js";
import { RunStore } from "./run-store.js";
import { type Command, runSession } from "./session.js";

/** Runs `work`, and then the clean-ups that it registered, last first. */
async function withCleanUp<T>(work: (later: (cleanUp: () => unknown) => void) => Promise<T>): Promise<T> {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await work((cleanUp) => cleanUps.unshift(cleanUp));
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

export async function firstPlan(flavor: Flavor, stocks: Stocks, { pilot }: RunOptions): Promise<Segment[]> {
  const [count, { seed }] = [plannedRows(flavor), flavor.config];
  const rows = (await stocks.input())?.size;
  const first = pilot
    ? { slots: pilotSlots(flavor).slice(0, rows) }
    : growPlan(flavor.mix, [], seed, { to: rows ?? Number(count) });
  const planned = first ? [first] : [];
  await bindToInput(stocks, [], planned);
  return planned;
}

export function flavorForCorpus(corpus: string, options: TopupOptions): FlavorRef {
  if (options.flavor) return options.flavor;
  throw new AgarError("not-a-run", {
    at: corpus,
    problem: "This is not a run folder, so there is no flavor to write new rows with.",
    fix: "Name a run folder, or add --flavor NAME for a corpus made elsewhere.",
  });
}

/** With `addRows`, the run is a top-up: it journals the rows that fill the first segment. */
function start(
  flavor: Flavor,
  plan: (stocks: Stocks) => Promise<Segment[]>,
  options: RunOptions,
  addRows?: (journal: Journal<RunJournalEvent>, folder: string) => Promise<void>,
): Promise<RunResult> {
  return withCleanUp(async (later) => {
    if (options.out !== undefined) assertFolderFree(options.out);
    if (options.reuse !== undefined) await remarkOnReuse(options.reuse, flavor.config.bans);
    const stocks = new Stocks(flavor);
    later(() => stocks.close());
    const planned = await plan(stocks);
    const prepared = await prepare(flavor, stocks, planned);
    later(prepared.close);
    const batch = batchMode(prepared.cast, options.batch, undefined);
    const cap = capInForce({
      ledger: { cap: undefined },
      maxCostUsd: options.maxCost,
      defaultMaxCostUsd: flavor.config.max_cost,
    });
    assertCapCanHold(prepared.models, cap?.maxUsd);
    const id = newRunId();
    const folder = options.out ?? defaultFolder(`${flavor.config.name}-${id}`);
    const unlock = await createRun(folder, async (journal) => {
      const reused = options.reuse === undefined ? undefined : await adoptReusedRun(options.reuse, folder);
      void journal.append({ type: "run", format: FORMAT_VERSION, id, seed: flavor.config.seed, ...reused, batch });
      if (cap) void journal.append(cap);
      void journal.append(await freezeVersion(flavor, folder, 1));
      for (const segment of planned) void journal.append({ type: "plan", segment });
      await addRows?.(journal, folder);
    });
    later(unlock);
    const store = await RunStore.open(folder);
    later(() => store.close());
    const added = countPlan(planned.slice(addRows ? 1 : 0)).buckets;
    return runSession(store, prepared, { command: addRows ? "topup" : "run", added, events: [] }, options);
  });
}

function goOn(folder: string, command: Command["command"], options: FixOptions, target?: Target): Promise<RunResult> {
  return withCleanUp(async (later) => {
    assertRunFolder(folder);
    later(lockFolder(folder));
    const store = await RunStore.open(folder);
    later(() => store.close());
    const { state, journal, ledgers } = store;
    // Loading rules and pools takes seconds, and a kill meanwhile must not leave the old cap in force.
    await recordCap({ journal, ledger: ledgers.calls, maxCostUsd: options.maxCost });
    const flavor = await flavorInForce(folder, inForceIn(state), options, command !== "fix");
    const plan = revisePlan(flavor, state, options, target);
    const ids = await idsToDrop(state, store.acceptedRows(), options);
    const stocks = new Stocks(flavor);
    later(() => stocks.close());
    await bindToInput(stocks, state.segments, plan.segments);
    const prepared = await prepare(flavor, stocks, plan.segments);
    later(prepared.close);

    const events: EngineEvent[] = [];
    if (changesFlavor(options)) {
      const next = await freezeVersion(flavor, folder, state.flavor.version + 1);
      if (next.sha256 === state.flavor.sha256) await rm(join(folder, next.folder), { recursive: true });
      else events.push(next);
    }
    // Rejected input rows get another try under an edited flavor, or when none passed and nothing else is left to do.
    const isEdited = command !== "fix" && events.length > 0;
    const isStuck = command === "resume" && state.passedOver.size === countPlan(plan.segments).total;
    if (state.passedOver.size > 0 && (isEdited || isStuck)) events.push({ type: "reopen" });
    // A fix lints every row again under the same flavor too. So does code given as objects, which may have changed.
    if (command === "fix" || flavor.own.rules.length > 0 || flavor.config.library_module)
      events.push({ type: "drop", ids });
    return runSession(store, prepared, { command, added: plan.added, events: [...events, ...plan.events] }, options);
  });
}

/** Generates a corpus from a shipped flavor's name, a folder, a YAML file or a flavor in code. */
export function run(source: FlavorRef, options: RunOptions = {}): Promise<RunResult> {
  return inJob(options, async (options) => {
    const flavor = await loadForNewRun(source, options);
    return start(flavor, (stocks) => firstPlan(flavor, stocks, options), options);
  });
}

export function resume(folder: string, options: ResumeOptions = {}): Promise<RunResult> {
  return inJob(options, (options) => goOn(folder, "resume", options));
}

/** Grows a run, or a corpus made elsewhere, until the whole, a bucket or a slice has `to` rows. */
export function topup(corpus: string, options: TopupOptions): Promise<RunResult> {
  return inJob(options, async (options) => {
    if (isRunFolder(corpus)) {
      if (options.out === undefined) return goOn(corpus, "topup", options, options);
      throw new AgarError("bad-option", {
        at: "--out",
        problem: "A run is topped up where it is.",
        fix: "Leave --out out.",
      });
    }
    const flavor = await loadForNewRun(flavorForCorpus(corpus, options), options);
    const segments = await planImport(corpus, flavor, options);
    return start(
      flavor,
      async () => segments,
      options,
      async (journal, folder) => {
        adoptVerdicts(corpus, folder);
        for await (const batch of importedRows(corpus, flavor)) {
          for (const accept of batch) void journal.append(accept);
          await journal.flush();
        }
      },
    );
  });
}

/** Replaces a run's rows that fail its rules and the new ones, or that are listed in `drop`. The new rules then stay. */
export function fix(folder: string, options: FixOptions = {}): Promise<RunResult> {
  return inJob(options, (options) => goOn(folder, "fix", options));
}
