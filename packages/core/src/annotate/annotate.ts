import type { Census } from "../audit/measures.js";
import { labelText, MISSING, OTHERS } from "../audit/mix.js";
import { AgarError } from "../base/errors.js";
import { plural } from "../base/format.js";
import { inJob, warn } from "../base/job.js";
import { stringifyJson } from "../base/json.js";
import { entryOf } from "../base/tally.js";
import { assertSafeOutputs, withOutput } from "../check/outputs.js";
import { rereadable } from "../check/reread.js";
import { rowHash } from "../record/row-hash.js";
import { isRunFolder } from "../store/run-folder.js";
import { type Answers, answerOf } from "./answers.js";
import { type Asking, type DryRun, dryRun, type Forecast, withAsking } from "./asking.js";
import { chooseJudge } from "./choose-judge.js";
import { Comparer } from "./comparison.js";
import { readLabelFile } from "./labels.js";
import { offeredRule } from "./question-rule.js";
import { type Hearing, type Rater, raterOf } from "./rater.js";
import type { AnnotateOptions, Annotation, AnnotationResult } from "./result.js";
import { Draw, inWindows, type NamedRow, namedRows, type RowOptions } from "./rows.js";
import { Verdicts } from "./tally.js";

export interface AnnotatePreview extends Forecast, Census {}

/** With more values than this, a label is a name or a measurement. */
const MAX_BUCKETS = 100;
/** A model that gives no verdict on so many rows will give none on the rest. */
const HOPELESS_ROWS = 200;

interface Job {
  corpus: string;
  id: string;
  options: AnnotateOptions & RowOptions;
  rater: Rater;
  answers: Answers;
  comparer: Comparer | undefined;
}

/** The rows to ask about. A labelled row is asked about even if it is not drawn. */
interface Plan extends Census {
  read: number;
  drawn: ReturnType<Draw["result"]>;
  total: number;
}

/** Reads the corpus once before any spend, so that faults in it and in the labels cost nothing. */
async function planOf({ corpus, id, options, rater, comparer }: Job): Promise<Plan> {
  const census: Census = { rows: 0, broken: 0, errors: [] };
  const draw = new Draw(options);
  const labelled = new Map<string, number>();
  for await (const rows of namedRows(corpus, options, census)) {
    const hearings = await rater(rows.map(({ record }) => record));
    for (const [index, row] of rows.entries()) {
      if (hearings[index]) draw.offer(row.position);
      comparer?.meet(row, hearings[index] !== undefined);
      if (comparer?.has(row.id)) labelled.set(row.id, row.position);
    }
  }
  if (draw.offered === 0) {
    const problem = `The judge "${id}" reads none of these rows: they lack its kinds of field, or do not match its \`when\`.`;
    throw new AgarError("idle-rule", { at: corpus, problem, fix: "Check --in, or the rule's `in` and `when`." });
  }
  comparer?.settle();
  const drawn = draw.result();
  const further = [...labelled].filter(([id, position]) => comparer?.has(id) && !drawn.has(position));
  return { ...census, read: draw.offered, drawn, total: drawn.size + further.length };
}

async function annotationOf({ id, record }: NamedRow, hear: Hearing, job: Job): Promise<Annotation> {
  const { ask: question = job.id, by = "bucket" } = job.options;
  const heard = await hear();
  const about = { bucket: labelText(record.labels[by]), question, hash: rowHash(id, record) };
  if ("fault" in heard) return { id, verdict: null, reason: `No verdict. ${heard.fault}`, ...about };
  return { id, verdict: answerOf(heard), reason: heard.reason, pass: job.answers.passes && heard.pass, ...about };
}

async function* tasksOf(
  job: Job,
  { drawn, total }: Plan,
): AsyncIterable<(() => Promise<[Annotation, isDrawn: boolean]>)[]> {
  let done = 0;
  async function ask(row: NamedRow, hear: Hearing): Promise<[Annotation, boolean]> {
    const annotation = await annotationOf(row, hear, job);
    job.options.onRows?.(++done, total);
    return [annotation, drawn.has(row.position)];
  }
  for await (const rows of namedRows(job.corpus, job.options)) {
    const wanted = rows.filter(({ id, position }) => drawn.has(position) || job.comparer?.has(id));
    const hearings = await job.rater(wanted.map(({ record }) => record));
    yield wanted.flatMap((row, index) => {
      const hear = hearings[index];
      return hear ? () => ask(row, hear) : [];
    });
  }
}

function askAll(
  job: Job,
  plan: Plan,
  { window }: Asking,
): Promise<Pick<AnnotationResult, "buckets"> & { all: Verdicts }> {
  const { options, answers, comparer } = job;
  return withOutput(options.out, async (output) => {
    const all = new Verdicts();
    const buckets = new Map<string, Verdicts>();
    let done = 0;
    let hasVerdict = false;
    for await (const part of inWindows(tasksOf(job, plan), window)) {
      for (const [annotation, isDrawn] of part) {
        const { verdict, bucket = MISSING } = annotation;
        output?.add(stringifyJson(annotation));
        options.onAnnotation?.(annotation);
        comparer?.add(annotation, isDrawn);
        hasVerdict ||= verdict !== null;
        if (!isDrawn) continue;
        all.add(verdict);
        const name = buckets.size < MAX_BUCKETS || buckets.has(bucket) ? bucket : OTHERS;
        entryOf(buckets, name, () => new Verdicts()).add(verdict);
      }
      await output?.flush();
      done += part.length;
      if (!hasVerdict && done >= HOPELESS_ROWS && done < plan.total) {
        const problem = `None of the first ${plural(done, "row")} got a verdict that could be read. ${part[0]?.[0].reason}`;
        throw new AgarError("no-verdict", { problem, fix: "Raise the judge's token cap, or give it another model." });
      }
    }
    if (options.by !== undefined && buckets.size === 1 && buckets.has(MISSING))
      warn(`--by ${options.by}: no row that was judged has this label.`);
    const groups = [...buckets].map(([name, verdicts]) => [name, verdicts.group(answers)] as const);
    const sorted = groups.sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }));
    return { all, buckets: buckets.size > 1 ? Object.fromEntries(sorted) : {} };
  });
}

async function annotateAll(corpus: string, given: AnnotateOptions, dry?: DryRun): Promise<AnnotationResult> {
  const { flavor, id, roles, answers, question } = await chooseJudge(corpus, given);
  const inputs = [corpus, given.labels ?? [], flavor.yamlFiles, ...flavor.files.used.values()].flat();
  assertSafeOutputs({ "--out": given.out }, inputs);
  const comparer =
    given.labels === undefined ? undefined : new Comparer(await readLabelFile(given.labels, answers), answers);
  const rejectedBy = !question && isRunFolder(corpus) ? id : undefined;
  const options = await rereadable<Job["options"]>(corpus, { ...given, rejectedBy, out: dry ? undefined : given.out });
  return withAsking(corpus, { flavor, roles, dry }, options, async (asking) => {
    const job = { corpus, id, options, answers, comparer, rater: await raterOf(corpus, flavor, id, asking.ask) };
    const plan = await planOf(job);
    const { all, buckets } = await askAll(job, plan, asking);
    const { rows, read, drawn, broken, errors } = plan;
    const group = all.group(answers);
    return {
      judge: id,
      rows,
      unread: rows - read,
      sampled: drawn.size < read,
      ...group,
      buckets,
      labels: dry ? undefined : comparer?.result(),
      rule: question && offeredRule(question, group.verdicts),
      out: options.out,
      broken,
      errors,
      spend: await asking.spend(),
    };
  });
}

/**
 * Asks one question of a corpus's rows, or has one of a flavor's judges read them, and changes none. Broken rows and
 * unreadable verdicts are counted, not thrown. After a `Stop`, the same call goes on where it left off.
 */
export function annotate(corpus: string, options: AnnotateOptions): Promise<AnnotationResult> {
  return inJob(options, (options) => annotateAll(corpus, options));
}

/** What an annotation would buy. It needs no key, calls no model and writes nothing. */
export function previewAnnotate(corpus: string, options: AnnotateOptions): Promise<AnnotatePreview> {
  return inJob(options, async (options) => {
    const dry = dryRun();
    const { rows, broken, errors } = await annotateAll(corpus, { ...options, onAnnotation: undefined }, dry);
    return { ...dry.forecast, rows, broken, errors };
  });
}
