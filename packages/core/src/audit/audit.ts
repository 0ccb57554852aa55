import { AgarError, type Problem, suggest } from "../base/errors.js";
import { type ContextOptions, inJob } from "../base/job.js";
import { entryOf, ranked } from "../base/tally.js";
import type { FlavorRef } from "../flavor/definition.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import type { Overrides } from "../flavor/overrides.js";
import { duplicate } from "../lint/built-in/duplicate.js";
import type { Mix } from "../plan/plan.js";
import type { Entry, ReadOptions } from "../read/read-corpus.js";
import { type CorpusRecord, FIELD_KINDS, type FieldKind } from "../record/record.js";
import { readCurrent } from "../run/current-rows.js";
import { status } from "../run/status.js";
import type { Manifest } from "../store/manifest.js";
import { isRunFolder } from "../store/run-folder.js";
import { type Giveaway, giveawaysIn } from "./giveaways.js";
import { type Lengths, lengthsOf } from "./lengths.js";
import type { Measures } from "./measures.js";
import { LabelCounts, labelText, planOfFlavor, planOfRun } from "./mix.js";
import { Sample } from "./sample.js";
import { type Warning, warningsOf } from "./warnings.js";
import { type Wording, wordingOf } from "./wording.js";

export interface AuditOptions extends ReadOptions, ContextOptions, Pick<Overrides, "presets" | "set"> {
  /** The flavor whose mix a file is compared with. A run is compared with its own plan. */
  flavor?: FlavorRef;
  /** The label that stands for the bucket. Default: `bucket`. */
  by?: string;
}

export interface Audit extends Measures {
  warnings: Warning[];
}

interface SampledRow {
  bucket: string | undefined;
  texts: [FieldKind, string][];
}

const SAMPLE = { items: 5000, size: 6_000_000 };
const SAMPLED_FIELD_CHARS = 20_000;
const REMEMBERED_ROWS = 1_000_000;
const MAX_ERRORS = 100;

function textsByKind({ fields }: CorpusRecord): Map<FieldKind, string> {
  const texts = new Map<FieldKind, string>();
  for (const { kind, text } of fields) texts.set(kind, texts.has(kind) ? `${texts.get(kind)}\n${text}` : text);
  return texts;
}

function runMeasures({ counts, buckets, refusals }: Manifest): Measures["run"] {
  const drops = Object.entries(buckets).map(([bucket, { candidates, rejected, rejected_by_rule }]) => {
    // A candidate whose slot was dealt again met no rule.
    const { replanned = 0, ...byRule } = rejected_by_rule;
    return { bucket, candidates: candidates - replanned, rejected: rejected - replanned, rule: ranked(byRule)[0]?.[0] };
  });
  return { planned: counts.planned, accepted: counts.accepted, drops, refusals };
}

/** Measures a corpus as it streams past. */
export class Auditor {
  private readonly counts = { rows: 0, broken: 0, duplicates: 0 };
  private readonly errors: Problem[] = [];
  private readonly labels = new LabelCounts();
  private readonly lengths = new Map<FieldKind, Map<number, number>>();
  private readonly repeats = duplicate({});
  private readonly sample = new Sample<SampledRow>(SAMPLE, ({ texts }) =>
    texts.reduce((size, [, text]) => size + text.length, 0),
  );

  private constructor(
    private readonly corpus: string,
    private readonly by: string | undefined,
    readonly manifest: Manifest | undefined,
    private readonly mix: Mix | undefined,
  ) {}

  static async open(corpus: string, { flavor, presets, set, by }: AuditOptions): Promise<Auditor> {
    if (isRunFolder(corpus)) return new Auditor(corpus, by, (await status(corpus)).manifest, undefined);
    if (!flavor && Object.keys({ ...presets, ...set }).length > 0) {
      const problem = "--preset and --set change a flavor, and none is named.";
      throw new AgarError("idle-flag", { problem, fix: "Add --flavor FLAVOR, or leave them out." });
    }
    return new Auditor(corpus, by, undefined, flavor ? (await loadFlavor(flavor, { presets, set })).mix : undefined);
  }

  async add(batch: readonly Entry[]): Promise<void> {
    const records: CorpusRecord[] = [];
    for (const entry of batch) {
      if ("record" in entry) records.push(entry.record);
      else if (this.counts.broken++ < MAX_ERRORS) this.errors.push(entry.error);
    }
    for (const print of await this.repeats.fingerprint(records)) {
      if (this.repeats.compare(print).length > 0) this.counts.duplicates++;
      if (this.counts.rows++ < REMEMBERED_ROWS) this.repeats.remember({ ...print, id: undefined });
    }
    for (const record of records) {
      this.labels.add(record.labels);
      const texts = [...textsByKind(record)];
      for (const [kind, { length }] of texts) {
        const rows = entryOf(this.lengths, kind, () => new Map());
        rows.set(length, (rows.get(length) ?? 0) + 1);
      }
      // A slice of a string keeps the whole string alive, and a clone does not.
      this.sample.offer(() =>
        structuredClone<SampledRow>({
          bucket: labelText(record.labels[this.by ?? "bucket"]),
          texts: texts.map(([kind, text]) => [kind, text.slice(0, SAMPLED_FIELD_CHARS)]),
        }),
      );
    }
  }

  async result(): Promise<Audit> {
    this.assertMeasurable();
    const { manifest, mix, counts, by = "bucket" } = this;
    const sample = this.sample.shuffled();
    const lengths: Lengths[] = [];
    const wording: Wording[] = [];
    const giveaways: Giveaway[] = [];
    for (const kind of FIELD_KINDS) {
      const rowsByLength = this.lengths.get(kind);
      if (!rowsByLength) continue;
      lengths.push(lengthsOf(kind, rowsByLength));
      const rows = sample.map(({ bucket, texts }) => ({ bucket, text: new Map(texts).get(kind) ?? "" }));
      wording.push(await wordingOf(kind, rows.map(({ text }) => text).filter(Boolean)));
      // A row without this field stays in, since its absence may be what gives the bucket away.
      const labelled = rows.flatMap(({ bucket, text }) => (bucket === undefined ? [] : [{ bucket, text }]));
      giveaways.push(...(await giveawaysIn(kind, labelled)));
    }
    const measures: Measures = {
      ...counts,
      errors: this.errors,
      sampled: sample.length,
      by,
      mix: this.labels.mix(by, manifest ? planOfRun(manifest) : mix && planOfFlavor(mix, counts.rows)),
      lengths,
      wording,
      giveaways,
      run: manifest && runMeasures(manifest),
    };
    return { warnings: [...warningsOf(measures)], ...measures };
  }

  private assertMeasurable(): void {
    const { by, counts, labels } = this;
    if (counts.rows === 0 && counts.broken > 0) throw new AgarError("broken-row", this.errors.slice(0, 3));
    // A run that has accepted nothing still has its rejections to show.
    if (counts.rows === 0 && !this.manifest)
      throw new AgarError("empty-corpus", { at: this.corpus, problem: "It has no rows.", fix: "Check the path." });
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
