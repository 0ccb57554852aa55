import { AgarError } from "../base/errors.js";
import { inJob } from "../base/job.js";
import { fix } from "../run/jobs.js";
import type { FixOptions, RunResult } from "../run/options.js";
import { isRunFolder } from "../store/run-folder.js";
import { Coverage, refuseIdle } from "./coverage.js";
import { flavorRules } from "./flavor-rules.js";
import { judgeAhead } from "./judge-ahead.js";
import { everyEntry, lintCorpus, linterFor } from "./lint-corpus.js";
import type { CheckOptions } from "./options.js";
import { assertSafeOutputs } from "./outputs.js";
import { rereadable } from "./reread.js";
import { plainRules, type RuleSet } from "./rule-set.js";
import type { CheckResult } from "./tally.js";

export type { CheckOptions };

export async function openRules(corpus: string, options: CheckOptions): Promise<RuleSet> {
  if (options.flavor !== undefined || isRunFolder(corpus)) {
    return flavorRules(corpus, options);
  }
  const { presets = [], set = {}, model, models = {} } = options;
  if (model || [presets, set, models].some((given) => Object.keys(given).length > 0)) {
    const problem = "--preset, --set and --model change a flavor, and this check has none.";
    throw new AgarError("idle-flag", { problem, fix: "Add --flavor FLAVOR, or leave them out." });
  }
  return plainRules(corpus, options);
}

async function inspect(corpus: string, options: CheckOptions): Promise<CheckResult> {
  const { rules, inputs, mayIdle, calls, judgements, close } = await openRules(corpus, options);
  try {
    assertSafeOutputs({ "--keep": options.keep, "--rejects": options.rejects }, [corpus, ...inputs]);
    if (options.batch && !calls.hasJudges) {
      const problem = "No judge runs in this check, so there is nothing to send in batches.";
      throw new AgarError("idle-flag", { at: "--batch", problem, fix: "Leave it out, or add --fix." });
    }
    const usesBatches = await calls.usesBatches();
    if (calls.hasJudges) await calls.recordCap();
    const { linter, options: reading } = await linterFor(
      corpus,
      rules,
      usesBatches ? await rereadable(corpus, options) : options,
    );
    if (usesBatches) await judgeAhead(corpus, linter, reading);
    const judged = calls.hasJudges ? judgements?.begin() : undefined;
    const result = { ...(await lintCorpus(corpus, linter, mayIdle, reading)), ...judged };
    const spend = await calls.spend();
    return spend ? { ...result, spend } : result;
  } finally {
    await close();
  }
}

/** A new rule for a field that the run's rows lack would replace nothing, and the fix would seem to have worked. */
async function assertNewRulesRead(run: string, options: CheckOptions): Promise<void> {
  const { rules, mayIdle, close } = await openRules(run, options);
  await close();
  const coverage = new Coverage(rules);
  for await (const batch of everyEntry(run)) for (const { record } of batch) coverage.add(record);
  // The plan has labels that its rows may not carry, and a stopped run may lack a bucket.
  const idle = coverage.idleRules().filter((one) => one.lacks === "field" && !mayIdle(one));
  refuseIdle(run, idle);
}

/** A fix applies all of a run's rules, as the run will keep them. */
const INSPECT_ONLY = ["only", "keep", "rejects", "field", "threshold", "embedder", "evalField", "quick"] as const;
const FIX_ONLY = ["drop", "dropLabel"] as const;

export function assertNoIdleFlag(options: CheckOptions & FixOptions, fix = false): void {
  const idle = [...(fix ? INSPECT_ONLY : FIX_ONLY)].find((key) => options[key] !== undefined);
  if (!idle) return;
  throw new AgarError("idle-flag", {
    at: `--${idle.replace(/[A-Z]/, "-$&").toLowerCase()}`,
    problem: `It does nothing ${fix ? "with" : "without"} --fix.`,
    fix: fix ? "Leave it out. A rule's options can go in a bans file." : "Add --fix.",
  });
}

/**
 * Lints a run, a file, a folder or a Hub dataset, and changes none of their rows. Broken rows are counted, not thrown.
 * With `fix`, it replaces a run's offenders instead.
 */
export function check(corpus: string, options: FixOptions & { fix: true }): Promise<RunResult>;
export function check(corpus: string, options?: CheckOptions): Promise<CheckResult>;
export function check(
  corpus: string,
  options: CheckOptions & FixOptions & { fix?: boolean } = {},
): Promise<CheckResult | RunResult> {
  return inJob(options, async (options) => {
    assertNoIdleFlag(options, options.fix);
    if (!options.fix) return inspect(corpus, options);
    // Another flavor's rules may be for rows still to come.
    if (options.bans?.length && isRunFolder(corpus) && !options.flavor) await assertNewRulesRead(corpus, options);
    return fix(corpus, options);
  });
}
