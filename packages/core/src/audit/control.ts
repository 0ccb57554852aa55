import { statSync } from "node:fs";
import { AgarError } from "../base/errors.js";
import { withoutWarnings } from "../base/job.js";
import type { ReadOptions } from "../read/read-corpus.js";
import { FIELD_KINDS } from "../record/record.js";
import { currentFile, readCurrent } from "../run/current-rows.js";
import { type Giveaway, giveawaysIn, isPrompt, MIN_ROWS, type Sight } from "./giveaways.js";
import { RowSample, type SampledRow } from "./row-sample.js";

/** What tells a corpus from its control. Each giveaway describes the corpus. */
export interface ControlComparison {
  /** The control's file, or the label that marks its rows. */
  source: string;
  /** The sampled rows that were compared. Under 10 on a side, nothing is tested. */
  rows: number;
  control_rows: number;
  giveaways: Giveaway[];
}

const CORPUS = "corpus";

export interface ControlFile {
  name: string;
  sample: RowSample;
}

export async function readControl(name: string, path: string, options: ReadOptions): Promise<ControlFile> {
  const sample = new RowSample("bucket");
  for await (const batch of withoutWarnings(readCurrent(path, options))) {
    const errors = batch.flatMap((entry) => ("error" in entry ? [entry.error] : []));
    if (errors.length > 0) throw new AgarError("broken-row", errors.slice(0, 3));
    await sample.add(batch.flatMap((entry) => ("record" in entry ? [entry.record] : [])));
  }
  if (sample.rows > 0) return { name, sample };
  throw new AgarError("empty-corpus", { at: name, problem: "The control has no rows.", fix: "Check the path." });
}

/** A run's output of this file name, once it has rows. */
export async function readControlOutput(
  run: string,
  file: string,
  options: ReadOptions,
): Promise<ControlFile | undefined> {
  const path = await currentFile(run, file);
  return statSync(path, { throwIfNoEntry: false })?.size ? readControl(file, path, options) : undefined;
}

async function compare(source: string, own: SampledRow[], controls: SampledRow[]): Promise<ControlComparison> {
  const giveaways: Giveaway[] = [];
  const tested = Math.min(own.length, controls.length) >= MIN_ROWS ? [CORPUS] : [];
  for (const kind of FIELD_KINDS) {
    const side = (bucket: string, rows: SampledRow[]): { bucket: string; text: string }[] =>
      rows.map(({ texts }) => ({ bucket, text: texts.get(kind) ?? "" }));
    const rows = [...side(CORPUS, own), ...side("control", controls)];
    const sights: Sight[] = isPrompt(kind) ? ["form", "words"] : ["form", "style", "words"];
    if (rows.some(({ text }) => text)) giveaways.push(...(await giveawaysIn(kind, rows, tested, sights)));
  }
  return { source, rows: own.length, control_rows: controls.length, giveaways };
}

/** Rows that both have would hide what the others show. A control that is all such rows is compared with the rest. */
export function compareWithFile(corpus: RowSample, { name, sample }: ControlFile): Promise<ControlComparison> {
  const [own, controls] = [corpus.shuffled(), sample.shuffled()];
  const ownOnly = own.filter(({ print }) => !sample.has(print));
  const controlOnly = controls.filter(({ print }) => !corpus.has(print));
  return compare(name, ownOnly, controlOnly.length >= MIN_ROWS ? controlOnly : controls);
}

export async function compareByLabel(rows: SampledRow[]): Promise<ControlComparison | undefined> {
  const controls = rows.filter(({ controlLabel }) => controlLabel !== undefined);
  const own = rows.filter(({ controlLabel }) => controlLabel === undefined);
  const label = controls[0]?.controlLabel;
  return label === undefined || own.length === 0 ? undefined : compare(label, own, controls);
}
