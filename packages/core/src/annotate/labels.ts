import { AgarError, type Problem } from "../base/errors.js";
import { count } from "../base/format.js";
import { warn } from "../base/job.js";
import { readRows } from "../read/read-corpus.js";
import { cellOf } from "../record/values.js";
import { type Answers, PASS_OR_FAIL } from "./answers.js";
import type { Answer } from "./result.js";

export interface LabelFile {
  path: string;
  /** By id. */
  labels: Map<string, Answer>;
  /** By id, where the file says so: the hash of the row that was labelled. */
  hashes: Map<string, string>;
  /** What they are answers to: the judge's own question, or whether a row passes its mark. */
  answers: Answers;
  /** The ids that were given two different labels, and so have none. */
  conflicting: string[];
  /** Set if some labels say pass or fail for yes or no, or the reverse. They could be meant either way round. */
  readAs?: string;
}

interface Given {
  at: string;
  id: string;
  text: string;
  hash: string | undefined;
}

const NAMED = 10;

/** Says how many ids there are of one kind, and names the first few. */
export function nameIds(path: string, what: string, ids: readonly string[]): void {
  if (ids.length === 0) return;
  const more = ids.length > NAMED ? ` and ${count(ids.length - NAMED)} more` : "";
  warn(`${path}: ${what}: ${ids.slice(0, NAMED).join(", ")}${more}.`);
}

/** Rows with an empty label are left out. A file with no label at all may be another judge's annotations. */
async function readGiven(path: string): Promise<Given[]> {
  const rows: (Omit<Given, "text"> & Record<"label" | "verdict", string | undefined>)[] = [];
  const fix = 'Give JSONL rows of {"id", "label"}, or a .csv file with those two columns.';
  for await (const batch of readRows(path, { field: "id" })) {
    for (const entry of batch) {
      if ("error" in entry) throw new AgarError("bad-labels", entry.error);
      const [at, id] = [`${entry.file}:${entry.line}`, cellOf(entry.row, "id")];
      if (!id) throw new AgarError("bad-labels", { at, problem: "This row has no id.", fix });
      const [label, verdict, hash] = ["label", "verdict", "hash"].map((name) => cellOf(entry.row, name));
      rows.push({ at, id, label, verdict, hash });
    }
  }
  const key = rows.some(({ label }) => label !== undefined) ? "label" : "verdict";
  const given = rows.flatMap(({ at, id, hash, [key]: text }) => (text ? { at, id, hash, text } : []));
  if (given.length > 0) return given;
  throw new AgarError("bad-labels", { at: path, problem: "No row has a label.", fix });
}

/** Labels for a judge with a pass mark may say only whether a row passes. */
function answersIn(given: readonly Given[], own: Answers): Answers {
  const strangersTo = ({ read }: Answers): Given[] => given.filter(({ text }) => read(text) === undefined);
  const strangers = strangersTo(own);
  if (own.passes && given.every(({ text }) => /^(pass|fail)/i.test(text) && PASS_OR_FAIL.read(text)))
    return PASS_OR_FAIL;
  if (strangers.length === 0) return own;
  if (own.passes && strangersTo(PASS_OR_FAIL).length === 0) return PASS_OR_FAIL;
  const fix = `Write ${own.allowed}, or leave it empty.${own.passes ? " Or label every row pass or fail." : ""}`;
  const problems = strangers.slice(0, NAMED).map(
    ({ at, text }): Problem => ({
      at,
      problem: `"${text.slice(0, 60).toWellFormed()}" is no answer to this question.`,
      fix,
    }),
  );
  throw new AgarError("bad-labels", problems);
}

function readingOf(given: readonly Given[], { names = [] }: Answers): string | undefined {
  const has = (words: RegExp): boolean => given.some(({ text }) => words.test(text));
  const pair = names.join().toLowerCase();
  if (pair === "yes,no" && has(/^(pass|fail)/i)) return "pass as yes, and fail as no";
  return pair === "pass,fail" && has(/^(?!pass|fail)/i) ? "yes, true and 1 as pass" : undefined;
}

export async function readLabelFile(path: string, own: Answers): Promise<LabelFile> {
  const given = await readGiven(path);
  const answers = answersIn(given, own);
  const labels = new Map<string, Answer>();
  const [repeated, conflicting] = [new Set<string>(), new Set<string>()];
  for (const { id, text } of given) {
    const label = answers.read(text) as Answer;
    if (labels.has(id)) (labels.get(id) === label ? repeated : conflicting).add(id);
    labels.set(id, label);
  }
  for (const id of conflicting) for (const ids of [labels, repeated]) ids.delete(id);
  nameIds(path, "counted once, since they have the same label twice", [...repeated]);
  nameIds(path, "left out, since they have two different labels", [...conflicting]);
  const hashes = new Map(given.flatMap(({ id, hash }) => (hash ? [[id, hash]] : [])));
  return { path, labels, hashes, answers, conflicting: [...conflicting], readAs: readingOf(given, answers) };
}
