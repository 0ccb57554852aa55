import type { Problem } from "../base/errors.js";
import type { ContextOptions } from "../base/job.js";
import type { SpendOptions } from "../check/corpus-calls.js";
import type { Estimate } from "../eval/statistics.js";
import type { FlavorRef } from "../flavor/definition.js";
import type { Overrides } from "../flavor/overrides.js";
import type { FieldKind } from "../record/record.js";
import type { Spend } from "../store/manifest.js";

/** `yes` or `no`, a class or a score; for a flavor's judge that has neither, `pass` or `fail`. */
export type Answer = string | number;

/** What an annotation and a scan have in common. */
export interface AskingOptions
  extends ContextOptions,
    SpendOptions,
    Pick<Overrides, "model" | "models" | "set" | "presets" | "trust"> {
  /** The key, or dotted path, that holds the text, if the rows' shape is not known. */
  field?: string;
  /** The kinds of field that the model is shown. Default: all. */
  in?: readonly FieldKind[];
  /** Asks about this many rows, drawn at random. A larger sample with the same seed contains a smaller one. */
  sample?: number;
  seed?: number;
  onRows?: (done: number, total: number) => void;
}

export interface AnnotateOptions extends AskingOptions {
  /** The question. Its answers are yes and no, unless it has `scale` or `classes`. */
  ask?: string;
  scale?: readonly [number, number];
  classes?: readonly string[];
  maxTokens?: number;
  /** In place of `ask`: the id of one of a flavor's judges. */
  judge?: string;
  /** The flavor that has it. Default: a run's frozen flavor. */
  flavor?: FlavorRef;
  /** A file of rows with `id` and `label`, to measure the judge against. */
  labels?: string;
  /** The label that stands for the bucket. Default: `bucket`. */
  by?: string;
  /** A JSONL file for the annotations. */
  out?: string;
  /** Called with each, in the corpus's order. */
  onAnnotation?: (annotation: Annotation) => void;
}

export interface Annotation {
  /** The row's own, or else its file's name and its line, as in `data.jsonl:17`. */
  id: string;
  /** Null where the judge gave none that could be read, and `reason` says why. */
  verdict: Answer | null;
  reason: string;
  /** For a flavor's judge with a pass mark. */
  pass?: boolean;
  bucket?: string;
  /** The question, or the id of the flavor's judge. */
  question: string;
  /** Of the row's id and text. It tells the row from another run's of the same id. */
  hash: string;
}

/** The share of one answer or of passes, or the mean score, with its 95% interval. */
export interface Figure extends Estimate {
  /** An answer, `pass` or `mean`. */
  of: string;
  unit: "share" | "score";
}

export interface Group {
  /** Rows by verdict. */
  verdicts: Record<string, number>;
  /** The rows that have a verdict, which the figures are of. */
  judged: number;
  unreadable: number;
  figures: Figure[];
}

export interface Disagreement {
  id: string;
  label: Answer;
  verdict: Answer;
  reason: string;
}

export interface Correction {
  /** By the judge alone, as in the result's `figures`. */
  judge: Figure;
  /** By the labels alone. */
  labels: Estimate;
  corrected: Estimate;
  /** Set where `corrected` has been widened for a small sample: the normal interval, which is too narrow there. */
  normal?: Estimate;
}

export interface Comparison {
  /** The labelled rows that have a verdict. */
  compared: number;
  agreed: number;
  agreement: Estimate | null;
  /** Null where judge and labels give one and the same answer throughout, so that chance would agree too. */
  kappa: number | null;
  /** For scores: with quadratic weights. */
  weighted_kappa?: number | null;
  /** `rows[label][verdict]`, by place in `answers`. */
  confusion: { answers: Answer[]; rows: number[][] };
  disagreements: Disagreement[];
  corrections: Correction[];
  /** Why there are no corrections. */
  uncorrected?: string;
  /** How labels in other words than the judge's were read. */
  read_as?: string;
  /** The ids of the labels that were left out, by cause. */
  left_out: Record<"unknown" | "changed" | "conflicting" | "ambiguous" | "unread" | "unreadable", string[]>;
}

export interface AnnotationResult extends Group {
  /** The id of the rule that asks this question. */
  judge: string;
  /** In the corpus. For a run's judge, the candidates that it rejected count too. */
  rows: number;
  /** Rows that the judge does not read, by its `in`, `when` or `unless`. */
  unread: number;
  /** Whether the figures are of a sample. */
  sampled: boolean;
  buckets: Record<string, Group>;
  /** Absent without labels. */
  labels?: Comparison;
  /** For a question: YAML to paste under a flavor's `rules`. */
  rule?: string;
  out?: string;
  broken: number;
  /** The first 100 broken rows. */
  errors: Problem[];
  /** The corpus's lifetime total. Absent if nothing was bought. */
  spend?: Spend;
}
