import { AgarError } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { assertNotInterrupted, warn, withoutWarnings } from "../base/job.js";
import { stringifyJson } from "../base/json.js";
import { entryOf } from "../base/tally.js";
import type { FlavorRef } from "../flavor/definition.js";
import { costOf, createLinter, type Linter } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { BrokenEntry } from "../read/entry.js";
import { type Entry, noRows, type ReadOptions, type RecordEntry } from "../read/read-corpus.js";
import type { Finding } from "../record/finding.js";
import { inScope } from "../record/selector.js";
import { textsOf } from "../record/shapes.js";
import { readCurrent } from "../run/current-rows.js";
import { isRunFolder } from "../store/run-folder.js";
import { Coverage, type IdleRule, refuseIdle } from "./coverage.js";
import { namedRecord } from "./judgements.js";
import { type Output, withOutput } from "./outputs.js";
import { rereadable } from "./reread.js";
import type { RuleSet } from "./rule-set.js";
import { readRunOutputs } from "./run-outputs.js";
import { type CheckResult, type Linted, type LocatedFinding, Tally } from "./tally.js";

export interface LintCorpusOptions extends ReadOptions {
  /** The flavor whose rows these are, if they are not a run's. */
  flavor?: FlavorRef;
  /** A JSONL file for the rows that pass. Rows read from JSONL are copied byte for byte. */
  keep?: string;
  /** A JSONL file for the others, each with its place and findings. */
  rejects?: string;
  onFinding?: (finding: LocatedFinding) => void;
  /** Called after each batch, with the number of rows read so far. */
  onRows?: (rows: number) => void;
}

const readable = (batch: Entry[]): RecordEntry[] => batch.filter((entry) => "record" in entry);

/** The rows in a rule's scope, by a pass of its own. */
async function countRows(corpus: string, rule: Rule, { field, copy }: ReadOptions): Promise<number> {
  let rows = 0;
  for await (const batch of withoutWarnings(readCurrent(corpus, { field, copy })))
    for (const { record } of readable(batch))
      if (inScope(rule, record.labels) && textsOf(record, rule.in).length > 0) rows++;
  return rows;
}

/** A linter for a corpus, and the options to read it with, since a rule that counts the rows uses up a pipe. */
export async function linterFor(
  corpus: string,
  rules: Rule[],
  given: LintCorpusOptions,
): Promise<{ linter: Linter; options: LintCorpusOptions }> {
  let options = given;
  const linter = await createLinter(rules, async (rule) => {
    options = await rereadable(corpus, options);
    return countRows(corpus, rule, options);
  });
  return { linter, options };
}

/** As in a run, a row is compared with the earlier rows that passed, so the kept rows pass when checked again. */
async function findingsOf(entries: readonly RecordEntry[], linter: Linter): Promise<Finding[][]> {
  const hasJudges = linter.rules.some((rule) => costOf(rule) === "model");
  const findings = await linter.lint(entries.map(hasJudges ? namedRecord : ({ record }) => record));
  if (!linter.rules.some((rule) => costOf(rule) === "corpus")) return findings;
  for (const [index, prints] of (await linter.fingerprint(entries.map(namedRecord))).entries()) {
    const own = itemAt(findings, index);
    if (own.push(...linter.compare(prints)) === 0) linter.remember(prints);
  }
  return findings;
}

/** Empty unless the corpus is a run, read in its own shape. */
async function* otherOutputs(corpus: string, options: ReadOptions): AsyncIterable<Entry[]> {
  if (!isRunFolder(corpus) || options.field !== undefined) return;
  yield* readRunOutputs(corpus);
}

/** Every readable row of a corpus and of its other outputs, for a pass that leaves their faults to the check. */
export async function* everyEntry(corpus: string, { field, copy }: ReadOptions = {}): AsyncIterable<RecordEntry[]> {
  for await (const batch of otherOutputs(corpus, { field })) yield readable(batch);
  for await (const batch of withoutWarnings(readCurrent(corpus, { field, copy }))) yield readable(batch);
}

function rejectedLine(parts: readonly Linted[]): string {
  const { file, line, record, row } = itemAt(parts, 0).entry;
  const findings = parts.flatMap(({ entry, findings }, index) =>
    index === 0 ? findings : findings.map((finding) => ({ file: entry.file, line: entry.line, ...finding })),
  );
  return stringifyJson({ file, line, id: record.id, rule: findings[0]?.rule, findings, row });
}

/** Streams a corpus through a linter. `mayIdle` says which rules may find nothing to read, with only a warning. */
export function lintCorpus(
  corpus: string,
  linter: Linter,
  mayIdle: (idle: IdleRule) => boolean,
  options: LintCorpusOptions,
): Promise<CheckResult> {
  const tally = new Tally(
    linter.rules.map(({ id }) => id),
    options.onFinding,
  );
  const coverage = new Coverage(linter.rules);
  async function lint(keep?: Output, rejects?: Output): Promise<CheckResult> {
    let rows = 0;
    function addBroken(entry: BrokenEntry): void {
      tally.addBroken(entry);
      rejects?.add(stringifyJson({ file: entry.file, line: entry.line, error: entry.error.problem }));
    }
    // As in a fix, a row fails with its other outputs, which the rules that compare rows do not see.
    const failedOutputs = new Map<string | undefined, Linted[]>();
    for await (const batch of otherOutputs(corpus, options)) {
      for (const entry of batch) if ("error" in entry) addBroken(entry);
      const entries = readable(batch);
      for (const [index, findings] of (await linter.lint(entries.map(({ record }) => record))).entries()) {
        const entry = itemAt(entries, index);
        coverage.add(entry.record);
        if (findings.length > 0) entryOf(failedOutputs, entry.record.id, () => []).push({ entry, findings });
      }
      assertNotInterrupted();
    }
    const foreign = options.flavor === undefined && !isRunFolder(corpus);
    for await (const batch of readCurrent(corpus, { ...options, foreign })) {
      const findings = await findingsOf(readable(batch), linter);
      let next = 0;
      for (const entry of batch) {
        if ("error" in entry) {
          addBroken(entry);
          continue;
        }
        const { record, row, raw } = entry;
        const parts = [{ entry, findings: findings[next++] as Finding[] }, ...(failedOutputs.get(record.id) ?? [])];
        failedOutputs.delete(record.id);
        coverage.add(record);
        tally.add(parts);
        if (parts.some((part) => part.findings.length > 0)) rejects?.add(rejectedLine(parts));
        else keep?.add(raw ?? stringifyJson(row));
      }
      await Promise.all([keep?.flush(), rejects?.flush()]);
      rows += batch.length;
      options.onRows?.(rows);
      assertNotInterrupted();
    }
    // Left over only where someone has edited a file of the run.
    for (const parts of failedOutputs.values()) {
      tally.add(parts);
      rejects?.add(rejectedLine(parts));
    }

    const result = tally.result();
    if (rows === 0) throw noRows(corpus);
    if (result.rows === result.broken) throw new AgarError("broken-row", result.errors.slice(0, 3));
    const idle = coverage.idleRules();
    refuseIdle(corpus, idle.length === linter.rules.length ? idle : idle.filter((one) => !mayIdle(one)));
    for (const { problem } of idle) warn(problem);
    return result;
  }
  return withOutput(options.keep, (keep) => withOutput(options.rejects, (rejects) => lint(keep, rejects)));
}

export interface UnjudgedCheck {
  result: CheckResult;
  /** The judges, which were not asked. */
  skipped: string[];
}

/** Lints under every rule that needs no judge, and closes the rules. */
export async function lintUnjudged(
  corpus: string,
  { rules, mayIdle, close }: RuleSet,
  options: LintCorpusOptions,
): Promise<UnjudgedCheck> {
  try {
    const free = rules.filter((rule) => costOf(rule) !== "model");
    const { linter, options: reading } = await linterFor(corpus, free, options);
    const skipped = rules.filter((rule) => !free.includes(rule)).map(({ id }) => id);
    return { result: await lintCorpus(corpus, linter, mayIdle, reading), skipped };
  } finally {
    await close();
  }
}
