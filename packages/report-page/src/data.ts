// What the builder hands to the page. These types are all that core knows of it.

/** The reader's filters that a click on a bar or a phrase sets. */
export interface Query {
  text?: string;
  status?: Status;
  rule?: string;
  labels?: Record<string, string>;
}

export interface Bar {
  label: string;
  group?: string;
  value: number;
  /** The value in words. */
  text: string;
  low?: number;
  high?: number;
  /** Where to draw a tick on this bar. */
  mark?: number;
  adverse?: boolean;
  query?: Query;
}

export interface Pair {
  /** Its id, or else its place. */
  row: string;
  measure: string;
  overlaps: boolean;
  text: string;
  item: string;
  itemAt: string;
}

export type Block = { title: string; note?: string } & (
  | { type: "bars"; bars: Bar[]; max?: number }
  | { type: "histogram"; width: number; rows: number[]; axis: [string, string]; threshold?: number }
  | { type: "table"; header: string[]; rows: (string | number)[][]; searchColumn?: number }
  | { type: "pairs"; pairs: Pair[] }
);

export interface Section {
  title: string;
  blocks: Block[];
}

export interface Overview {
  title: string;
  subtitle: string;
  notices: string[];
  figures: { label: string; value: string }[];
  /** Absent if there is no corpus. */
  warnings?: string[];
  sections: Section[];
  reader?: {
    /** The rows in this file. They are stored in parts of `partRows`, each with a part for its lineage. */
    rows: number;
    partRows: number;
    labels: Record<string, string[]>;
    rules: string[];
    notes: string[];
    /** For a run: the command that replaces the ticked rows. */
    dropCommand?: string;
  };
}

/** `flagged` is a row of the corpus that fails a rule now; `rejected` never became one, or was taken out. */
export type Status = "accepted" | "flagged" | "rejected";

export interface ReaderField {
  kind: string;
  text: string;
  /** Characters left off its end. */
  cut?: number;
  marks?: { start: number; end: number; rule: string }[];
}

export interface ReaderRow {
  id?: string;
  at: string;
  status: Status;
  /** The stage that rejected it. */
  stage?: string;
  labels: Record<string, string>;
  fields: ReaderField[];
  findings: { rule: string; message: string; detail?: Record<string, string | number> }[];
}

/** One model call, item drawn or value computed on the way to a row. */
export interface Step {
  stage: string;
  /** Set for a call that supplied several rows. */
  call?: string;
  attempt?: number;
  output: string;
  reasoning?: string;
  prompt?: { role: string; content: string }[];
  stop?: string;
  model?: string;
  host?: string;
  version: number;
}
