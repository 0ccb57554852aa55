import type { Finding, Span } from "../record/finding.js";
import type { CorpusRecord, Field, FieldKind, Labels } from "../record/record.js";
import type { Selector } from "../record/selector.js";

/** A field that a rule hits more often than this is failed all the same. */
export const MAX_HITS_PER_FIELD = 100;

interface RuleScope {
  readonly id: string;
  /** The kinds of field it reads. Default: all. */
  readonly in?: readonly FieldKind[];
  readonly when?: Selector;
  readonly unless?: Selector;
  /** Whether it searches this key of a flavor's metadata too. Default: no. */
  readonly readsMetadata?: (key: string) => boolean;
  /** Its time is known to be linear in the text, so it needs no watchdog. */
  readonly linear?: boolean;
  /** Loads what the rule needs, before any row is read. `countRows` counts the rows in its scope, where possible. */
  prepare?(corpus: { countRows(): Promise<number | undefined> }): Promise<void> | void;
}

/** A span, with a message where the rule's own is not enough. An empty span is about the whole field. */
export interface Hit extends Span {
  message?: string;
}

/** The usual rule: each field passes or fails by itself. */
export interface TextRule extends RuleScope {
  readonly message?: string;
  /** False for a text that is sure to pass. Rules that share this function ask it once. */
  readonly mayFail?: (text: string) => boolean;
  check(text: string, context: { field: Field; labels: Labels }): readonly Hit[];
}

/** A finding as a rule returns it, with a span into the field's `text`. The linter adds the rule's id and the match. */
export interface Report extends Omit<Finding, "rule" | "match"> {
  /** The field's own `offset`, which tells apart two fields that have one path. */
  offset?: number;
}

/** A rule that needs its fields together, or a model. It is handed only the fields it reads. */
export interface RecordRule extends RuleScope {
  /** Cheap rules run first, and in a run the dearer ones are skipped once one has failed. Default: `text`. */
  readonly cost?: "text" | "embedding" | "model";
  /** It embeds at a service, so a dry run leaves it out. */
  readonly isServed?: boolean;
  /** A judge that gives a score or a class, and has no pass mark. It cannot grade. */
  readonly onlyLabels?: boolean;
  /** Each field passes or fails by itself, so a run need not wait for the others. */
  readonly perField?: boolean;
  checkRecords(records: readonly CorpusRecord[]): readonly Report[][] | Promise<readonly Report[][]>;
}

/** A rule about a row's place among the rows before it, such as a repeat. */
export interface CorpusRule<Print = unknown> extends RuleScope {
  /** The slow part, which may overlap with other records'. */
  fingerprint(records: readonly CorpusRecord[]): readonly Print[] | Promise<readonly Print[]>;
  /** Synchronous, so that checking and accepting a row are one step. */
  compare(print: Print): readonly Report[];
  remember(print: Print): void;
  /** Without it, a run shows the rule every accepted row again at each command. */
  readonly memory?: RuleMemory;
}

/** The accepted rows that have this id, as the rule reads them. */
type Recall = (id: string) => CorpusRecord[];

export interface RuleMemory<Saved = unknown> {
  /** It calls `recall`, which a stage's rule cannot have. */
  readonly recalls?: boolean;
  /** All that the rule has been told to remember, in a form that `v8.serialize` takes. Undefined saves nothing. */
  save(): Saved;
  /** Comes before any `remember`. */
  restore(saved: Saved, recall: Recall): void;
}

export type Rule = TextRule | RecordRule | CorpusRule;

/** A rule before a config has given it an id. */
export type Check = Omit<TextRule, "id"> | Omit<RecordRule, "id"> | Omit<CorpusRule, "id">;

/** Makes a check from a rule's `options`. It throws if they are wrong; a zod error is shown with file and line. */
export type CheckFactory = (options: Record<string, unknown>) => Check;
