import { AgarError, type Problem, suggest } from "../base/errors.js";
import { assertNotInterrupted, type ContextOptions, inJob } from "../base/job.js";
import { entryOf, ranked } from "../base/tally.js";
import type { FlavorRef } from "../flavor/definition.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import type { Overrides } from "../flavor/overrides.js";
import { savedConfig } from "../flavor/schema.js";
import type { Mix } from "../plan/plan.js";
import type { Entry, ReadOptions } from "../read/read-corpus.js";
import { noRows } from "../read/read-corpus.js";
import { type CorpusRecord, FIELD_KINDS, type FieldKind } from "../record/record.js";
import { readCurrent } from "../run/current-rows.js";
import { status } from "../run/status.js";
import type { Manifest } from "../store/manifest.js";
import { isRunFolder } from "../store/run-folder.js";
import { arcOf } from "./arcs.js";
import { type ControlFile, compareByLabel, compareWithFile, readControl, readControlOutput } from "./control.js";
import { giveawaysIn, isPrompt, testableIn } from "./giveaways.js";
import { LengthCounts } from "./lengths.js";
import type { Measures } from "./measures.js";
import { LabelCounts, planOfFlavor, planOfRun } from "./mix.js";
import { RowSample, type SampledRow, textsByKind } from "./row-sample.js";
import { EMBEDDED_KINDS, varietyOf } from "./variety.js";
import { type Warning, warningsOf } from "./warnings.js";
import { wordingOf } from "./wording.js";

export interface AuditOptions extends ReadOptions, ContextOptions, Pick<Overrides, "presets" | "set"> {
  /** The flavor whose mix a file is compared with. A run is compared with its own plan. */
  flavor?: FlavorRef;
  /** The label that stands for the bucket. Default: `bucket`. */
  by?: string;
  /** The corpus that its control model is trained on. Default: a run's output `control`, or else rows labelled so. */
  control?: string;
  /** False leaves out the measures that need the local embedder: distinct items and topics. */
  embed?: boolean;
}

export interface Audit extends Measures {
  warnings: Warning[];
}

type FieldMeasures = Pick<Measures, "lengths" | "wording" | "arcs" | "giveaways">;

const MAX_ERRORS = 100;

function runMeasures({ counts, buckets, refusals, passed_over }: Manifest): Measures["run"] {
  const drops = Object.entries(buckets).map(([bucket, { candidates, rejected, rejected_by_rule }]) => {
    // A candidate whose slot was dealt again met no rule.
    const { replanned = 0, ...byRule } = rejected_by_rule;
    return { bucket, candidates: candidates - replanned, rejected: rejected - replanned, rule: ranked(byRule)[0]?.[0] };
  });
  return { planned: counts.planned, accepted: counts.accepted, passed_over, drops, refusals };
}

const textsOf = (sample: readonly SampledRow[], kind: FieldKind): string[] =>
  sample.flatMap(({ texts }) => texts.get(kind) || []);

/** An embedder that cannot be fetched or run costs these measures, and not the others. */
async function measureVariety(sample: readonly SampledRow[]): Promise<Pick<Measures, "variety" | "unmeasured">> {
  const variety: Measures["variety"] = [];
  try {
    for (const kind of EMBEDDED_KINDS) {
      const measured = await varietyOf(kind, textsOf(sample, kind));
      if (measured) variety.push(measured);
      assertNotInterrupted();
    }
    return { variety };
  } catch (error) {
    if (!(error instanceof AgarError)) throw error;
    return { variety, unmeasured: error.problems[0]?.problem };
  }
}

/** Measures a corpus as it streams past. */
export class Auditor {
  private broken = 0;
  private readonly errors: Problem[] = [];
  private readonly labels = new LabelCounts();
  private readonly lengths = new Map<FieldKind, LengthCounts>();
  private readonly sample: RowSample;

  private constructor(
    private readonly corpus: string,
    private readonly options: AuditOptions,
    readonly manifest: Manifest | undefined,
    private readonly mix: Mix | undefined,
    private readonly control: ControlFile | undefined,
  ) {
    this.sample = new RowSample(options.by ?? "bucket");
  }

  static async open(corpus: string, options: AuditOptions): Promise<Auditor> {
    const { flavor, presets, set, control } = options;
    const named = control === undefined ? undefined : await readControl(control, control, options);
    if (isRunFolder(corpus)) {
      const { manifest } = await status(corpus);
      const file = savedConfig(manifest).outputs.control?.file;
      const own = named || !file ? undefined : await readControlOutput(corpus, file, options);
      return new Auditor(corpus, options, manifest, undefined, named ?? own);
    }
    if (!flavor && Object.keys({ ...presets, ...set }).length > 0) {
      const problem = "--preset and --set change a flavor, and none is named.";
      throw new AgarError("idle-flag", { problem, fix: "Add --flavor FLAVOR, or leave them out." });
    }
    const mix = flavor ? (await loadFlavor(flavor, { presets, set })).mix : undefined;
    return new Auditor(corpus, options, undefined, mix, named);
  }

  async add(batch: readonly Entry[]): Promise<void> {
    const records: CorpusRecord[] = [];
    for (const entry of batch) {
      if ("record" in entry) records.push(entry.record);
      else if (this.broken++ < MAX_ERRORS) this.errors.push(entry.error);
    }
    await this.sample.add(records);
    for (const record of records) {
      this.labels.add(record.labels);
      for (const [kind, { length }] of textsByKind(record)) {
        const first = record.fields.find((field) => field.kind === kind)?.text ?? "";
        entryOf(this.lengths, kind, () => new LengthCounts()).add(length, first.length);
      }
    }
  }

  async result(): Promise<Audit> {
    this.assertMeasurable();
    const { manifest, mix, control } = this;
    const { by = "bucket", embed = true } = this.options;
    const { rows, duplicates } = this.sample;
    const sample = this.sample.shuffled();
    const measures: Measures = {
      rows,
      broken: this.broken,
      duplicates,
      errors: this.errors,
      sampled: sample.length,
      by,
      mix: this.labels.mix(by, manifest ? planOfRun(manifest) : mix && planOfFlavor(mix, rows)),
      ...(await this.measureFields(sample)),
      ...(embed ? await measureVariety(sample) : { variety: [] }),
      control: await (control ? compareWithFile(this.sample, control) : compareByLabel(sample)),
      run: manifest && runMeasures(manifest),
    };
    return { warnings: [...warningsOf(measures)], ...measures };
  }

  private async measureFields(sample: readonly SampledRow[]): Promise<FieldMeasures> {
    const measures: FieldMeasures = { lengths: [], wording: [], arcs: [], giveaways: [] };
    const tested = testableIn(sample.flatMap(({ bucket }) => bucket ?? []));
    for (const kind of FIELD_KINDS) {
      const lengths = this.lengths.get(kind)?.lengths(kind);
      if (!lengths) continue;
      measures.lengths.push(lengths);
      const texts = textsOf(sample, kind);
      measures.wording.push(await wordingOf(kind, texts));
      const arc = arcOf(kind, texts);
      if (arc) measures.arcs.push(arc);
      // A row without this field stays in, since its absence may be what gives the bucket away.
      const rows = sample.flatMap(({ bucket, texts }) =>
        bucket === undefined ? [] : [{ bucket, text: texts.get(kind) ?? "" }],
      );
      // Buckets are meant to differ in what their replies say.
      measures.giveaways.push(
        ...(await giveawaysIn(kind, rows, tested, isPrompt(kind) ? ["form", "words"] : ["form"])),
      );
    }
    return measures;
  }

  private assertMeasurable(): void {
    const { sample, labels } = this;
    const { by } = this.options;
    if (sample.rows === 0 && this.broken > 0) throw new AgarError("broken-row", this.errors.slice(0, 3));
    // A run that has accepted nothing still has its rejections to show.
    if (sample.rows === 0 && !this.manifest) throw noRows(this.corpus);
    if (by !== undefined && !labels.labels.includes(by)) {
      const problem = `No row has the label "${by}".`;
      throw new AgarError("unknown-label", { at: "--by", problem, fix: suggest(by, labels.labels) });
    }
  }
}

/** Finds what no single row shows, in a run or any corpus. Broken rows are counted, not thrown. */
export function audit(corpus: string, options: AuditOptions = {}): Promise<Audit> {
  return inJob(options, async (options) => {
    if (options.flavor && isRunFolder(corpus)) {
      const fix = "Leave it out, or name the run's dataset.jsonl.";
      throw new AgarError("idle-flag", { at: "--flavor", problem: "A run is compared with its own plan.", fix });
    }
    const auditor = await Auditor.open(corpus, options);
    for await (const batch of readCurrent(corpus, options)) await auditor.add(batch);
    return auditor.result();
  });
}
