import { basename } from "node:path";
import { AgarError } from "../base/errors.js";
import { entryOf } from "../base/tally.js";
import { type CheckOptions, openRules } from "../check/check.js";
import { lintUnjudged, type UnjudgedCheck } from "../check/lint-corpus.js";
import { isPipe } from "../check/reread.js";
import type { LocatedFinding } from "../check/tally.js";
import type { RecordEntry } from "../read/entry.js";
import type { Finding } from "../record/finding.js";
import { isRunFolder, RUN_FILES } from "../store/run-folder.js";

export type RuleOptions = Pick<
  CheckOptions,
  "flavor" | "presets" | "set" | "bans" | "against" | "only" | "threshold" | "embedder" | "evalField"
> &
  Pick<CheckOptions, "field" | "trust" | "maxCost">;

export interface Findings extends UnjudgedCheck {
  of(row: RecordEntry): Finding[];
}

const FINDINGS_PER_ROW = 50;

export function assertRereadable(corpus: string): void {
  if (!isPipe(corpus)) return;
  const problem = "With rules or a tokenizer a report reads the corpus twice, and a pipe can be read only once.";
  throw new AgarError("piped-corpus", { at: corpus, problem, fix: "Save it to a file first." });
}

/** Lints as `check` does, if asked to: a run's rows have already passed its own rules. */
export async function findingsIn(corpus: string, options: RuleOptions): Promise<Findings | undefined> {
  const { flavor, presets, set = {}, bans, against, only, threshold, embedder, evalField } = options;
  const asked = [flavor, presets, Object.keys(set), bans, against, only, threshold, embedder, evalField].flat();
  if (asked.every((given) => given === undefined)) return undefined;
  assertRereadable(corpus);
  const found = new Map<string, Finding[]>();
  const inOutputs = new Map<string | undefined, Finding[]>();
  const isRun = isRunFolder(corpus);
  function onFinding({ file, line, id, rule, message, field, span, match, detail }: LocatedFinding): void {
    const inOutput = isRun && basename(file) !== RUN_FILES.dataset;
    const own = inOutput ? entryOf(inOutputs, id, () => []) : entryOf(found, `${file}:${line}`, () => []);
    if (own.length >= FINDINGS_PER_ROW) return;
    if (inOutput) own.push({ rule, message: `In ${basename(file)}:${line}. ${message}`, detail });
    // A slice of a string keeps the whole string alive, and a clone does not.
    else own.push({ rule, message, field, span, match: structuredClone(match), detail });
  }
  return {
    ...(await lintUnjudged(corpus, await openRules(corpus, options), { ...options, onFinding })),
    of: ({ file, line, record }) => [...(found.get(`${file}:${line}`) ?? []), ...(inOutputs.get(record.id) ?? [])],
  };
}
