// What the builder hands to the page. These types are all that core knows of it.

/** The reader's filters that a click on a bar or a phrase sets. */
export interface Query {
  text?: string;
  status?: Status;
  rule?: string;
  labels?: Record<string, string>;
  match?: Match;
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
  | { type: "diff"; before: string; after: string }
  // `row` is an id, or else a place. `code` is offered for copying.
  | { type: "examples"; examples: { row: string; text: string; note?: string }[]; code?: string }
);

export interface Section {
  title: string;
  warnings?: string[];
  blocks: Block[];
}

export interface Page {
  notices: string[];
  figures: { label: string; value: string; before?: string }[];
  /** The audit's. Absent if there is no corpus. */
  warnings?: string[];
  sections: Section[];
}

export interface Reading {
  /** The rows in this file. They are stored in parts of `partRows`, each with a part for its lineage. */
  rows: number;
  partRows: number;
  labels: Record<string, string[]>;
  rules: string[];
  notes: string[];
  /** For a run: the command that replaces the ticked rows. */
  dropCommand?: string;
  /** What a judge was asked, and the answers that it had. */
  verdicts?: { question: string; choices: string[] };
}

export interface Overview extends Page {
  title: string;
  subtitle: string;
  /** With an earlier corpus. */
  comparison?: Page;
  reader?: Reading;
}

/** How a row stands to the earlier corpus. */
export type Match = "changed" | "unchanged" | "new";

/** `flagged` is a row of the corpus that fails a rule now; `rejected` never became one, or was taken out. */
export type Status = "accepted" | "flagged" | "rejected";

export interface ReaderField {
  kind: string;
  /** That of a tool, or of a reply's block. */
  name?: string;
  text: string;
  /** Characters left off its end. */
  cut?: number;
  marks?: { start: number; end: number; rule: string }[];
}

export interface ReaderRow {
  id?: string;
  at: string;
  /** Of its id and text. A rejected row with no verdict has none, and so takes no tick or label. */
  hash?: string;
  status: Status;
  /** The stage that rejected it. */
  stage?: string;
  labels: Record<string, string>;
  fields: ReaderField[];
  findings: { rule: string; message: string; detail?: Record<string, string | number> }[];
  /** `null` is a verdict that could not be read. */
  verdict?: { value: string | null; reason?: string };
  match?: Match;
  /** For a changed row: its match, and what the two share. */
  before?: { name: string; by: string; fields: ReaderField[] };
}

/** One model call, item drawn or value computed on the way to a row. */
export interface Step {
  stage: string;
  /** Set for a call that supplied several rows. */
  call?: string;
  attempt?: number;
  output: string;
  /** The output's tagged blocks or keys. One that was optional and left out is empty. */
  blocks?: [name: string, text: string][];
  reasoning?: string;
  prompt?: { role: string; content: string }[];
  stop?: string;
  model?: string;
  host?: string;
  version: number;
}
