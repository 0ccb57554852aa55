import type { Census } from "../audit/measures.js";
import { Sample } from "../audit/sample.js";
import { AgarError } from "../base/errors.js";
import { inJob } from "../base/job.js";
import { assertSafeOutputs, withOutput } from "../check/outputs.js";
import { rereadable } from "../check/reread.js";
import type { ReadOptions } from "../read/entry.js";
import type { CorpusRecord } from "../record/record.js";
import type { Spend } from "../store/manifest.js";
import type { AnnotatePreview } from "./annotate.js";
import { type DryRun, dryRun, withAsking } from "./asking.js";
import { countPatterns } from "./count-patterns.js";
import { namePatterns, ROWS_PER_READING, rehearsedPatterns } from "./name-patterns.js";
import { flavorAsking, JUDGE_ROLE, questionRule } from "./question-rule.js";
import type { AskingOptions } from "./result.js";
import { Draw, namedRows } from "./rows.js";
import type { ScanFile } from "./scan-file.js";

export interface ScanOptions extends AskingOptions {
  /** How many samples of 20 rows the model reads. Default: 10. */
  readings?: number;
  /** The rows on which a judge counts a pattern. Default: 1,000. Phrases are counted in all. */
  sample?: number;
  /** A JSON file for the result. */
  out?: string;
}

export interface ScanResult extends ScanFile, Census {
  out?: string;
  /** The corpus's lifetime total. Absent if nothing was bought. */
  spend?: Spend;
}

const DEFAULTS = { readings: 10, sample: 1000 };
/** All their patterns must fit in the one request that merges them. */
const MAX_READINGS = 100;

/** Draws the samples to read, and the rows on which a judge is to count. */
async function survey(
  corpus: string,
  options: ScanOptions & ReadOptions,
): Promise<{ census: Census; samples: CorpusRecord[][]; draw: Draw }> {
  const { readings = DEFAULTS.readings, sample = DEFAULTS.sample, seed = 0 } = options;
  if (!Number.isInteger(readings) || readings < 1 || readings > MAX_READINGS) {
    const fix = `Give a whole number from 1 to ${MAX_READINGS}.`;
    throw new AgarError("bad-sample", { at: "--readings", problem: `${readings} is out of range.`, fix });
  }
  const census: Census = { rows: 0, broken: 0, errors: [] };
  const draw = new Draw({ sample, seed });
  const read = new Sample<CorpusRecord>({ items: readings * ROWS_PER_READING, size: Infinity }, () => 0, "scan", seed);
  for await (const rows of namedRows(corpus, options, census)) {
    for (const { position, record } of rows) {
      const fields = record.fields.filter(({ kind }) => options.in?.includes(kind) ?? true);
      if (fields.length === 0) continue;
      draw.offer(position);
      // A slice of a string keeps the whole string alive, and a clone does not.
      read.offer(() => structuredClone({ ...record, fields }));
    }
  }
  const records = read.shuffled();
  if (records.length === 0)
    throw new AgarError("idle-rule", { at: corpus, problem: "No row has such a field.", fix: "Check --in." });
  const parts = Math.ceil(records.length / ROWS_PER_READING);
  const startOf = (part: number): number => Math.floor((part * records.length) / parts);
  return {
    census,
    draw,
    samples: Array.from({ length: parts }, (_, part) => records.slice(startOf(part), startOf(part + 1))),
  };
}

async function scanAll(corpus: string, given: ScanOptions, dry?: DryRun): Promise<ScanResult> {
  assertSafeOutputs({ "--out": given.out }, [corpus]);
  // The rule is never asked. Making it checks `in`.
  const flavor = await flavorAsking([questionRule({ ask: "-", in: given.in })], given);
  const options = await rereadable<ScanOptions & ReadOptions>(corpus, given);
  const { census, samples, draw } = await survey(corpus, options);
  const out = dry ? undefined : options.out;
  return withAsking(corpus, { flavor, roles: [JUDGE_ROLE], dry }, options, (asking) =>
    withOutput(out, async (output) => {
      const named = await namePatterns(samples, asking.ask);
      const patterns = await countPatterns(
        corpus,
        named,
        { read: samples.flat(), drawn: draw.result() },
        asking,
        options,
      );
      const file: ScanFile = {
        agar_scan: 1,
        rows: census.rows,
        readings: samples.length,
        read: samples.flat().length,
        patterns,
      };
      output?.add(JSON.stringify(file, null, 2));
      return { ...file, ...census, out, spend: await asking.spend() };
    }),
  );
}

/** Has a model read samples of a corpus and name what recurs, and then counts each pattern. */
export function scan(corpus: string, options: ScanOptions): Promise<ScanResult> {
  return inJob(options, (options) => scanAll(corpus, options));
}

/** What a scan would buy if it found the most patterns, and each needed a judge. It needs no key. */
export function previewScan(corpus: string, options: ScanOptions): Promise<AnnotatePreview> {
  return inJob(options, async (options) => {
    const dry = dryRun(rehearsedPatterns);
    const { rows, broken, errors } = await scanAll(corpus, options, dry);
    return { ...dry.forecast, rows, broken, errors };
  });
}
