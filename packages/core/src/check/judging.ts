import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachedJournals, leaveTrails } from "../call/cached-journals.js";
import { openCast } from "../flavor/cast.js";
import type { Flavor } from "../flavor/flavor.js";
import { type Bench, Judges } from "../flavor/judges.js";
import { standingOf } from "../run/status.js";
import { isRunFolder, RUN_FILES } from "../store/run-folder.js";
import { CorpusCalls, type SpendOptions } from "./corpus-calls.js";

/** Those of the run that the corpus is or lies in, and of earlier jobs that read it. */
function journalsAbout(corpus: string): string[] {
  const runs = [corpus, dirname(corpus)].filter(isRunFolder).map((run) => join(run, RUN_FILES.journal));
  const paths = isRunFolder(corpus) ? [corpus, join(corpus, RUN_FILES.dataset)] : [corpus];
  return [...runs.filter(existsSync), ...paths.flatMap(cachedJournals)];
}

/** The journal that holds the stages' outputs behind a corpus's rows, if it is a run. */
export async function journalOfRows(corpus: string): Promise<string | undefined> {
  if (!isRunFolder(corpus)) return undefined;
  return (await standingOf(corpus)).view?.journal ?? join(corpus, RUN_FILES.journal);
}

/** How a job that reads a corpus asks the models behind `roles`. All such jobs share the corpus's verdicts and cap. */
export function openJudging(
  corpus: string,
  flavor: Flavor,
  roles: readonly string[],
  options: SpendOptions,
): { calls: CorpusCalls; judges: Judges; close(): Promise<void> } {
  const calls = new CorpusCalls(corpus, options, {
    openCast: roles.length > 0 ? () => openCast(flavor, roles) : undefined,
    defaultMaxCostUsd: flavor.config.max_cost,
  });
  // Now, in case the corpus has moved or changed, and again once a first purchase has made its account.
  leaveTrails(corpus);
  const open = (): Promise<Bench> => calls.open().finally(() => leaveTrails(corpus)) as Promise<Bench>;
  const judges = new Judges(flavor, open, journalsAbout(corpus));
  return { calls, judges, close: () => judges.close().finally(() => calls.close()) };
}
