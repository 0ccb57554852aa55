import { join } from "node:path";
import { type ContextOptions, inJob } from "../base/job.js";
import { stringifyJson } from "../base/json.js";
import { addTo } from "../base/tally.js";
import type { CorpusRecord, Row } from "../record/record.js";
import type { TokenStatistics } from "../render/statistics.js";
import { placeFiles, refuseInputs } from "../store/guard.js";
import { type ChoiceOptions, checkShares, split, take } from "./choose.js";
import { Converter, type ConvertOptions } from "./convert.js";
import { deliver, targetOf } from "./deliver.js";
import { checkDestination, replaceFolder, withSpool } from "./destination.js";
import type { Format } from "./formats.js";
import { gather, type Item, statisticsOf } from "./gather.js";
import { locateSource, type SourceOptions } from "./source.js";
import { trainerFor } from "./trainers/trainers.js";
import type { WrittenFile } from "./write-rows.js";

export interface ExportOptions extends ContextOptions, SourceOptions, ConvertOptions, ChoiceOptions {
  /** A `.jsonl` or `.parquet` file; with `split`, or for LLaMA-Factory, a folder. */
  out: string;
  /** Writes the files of a split as Parquet. */
  parquet?: boolean;
  /** Shares by name, such as `{ train: 90, test: 10 }`. */
  split?: Record<string, number>;
  /** Keeps this many rows (of the first split). With one seed, a smaller take lies inside every larger one. */
  take?: number;
}

export interface ExportResult {
  format: Format;
  rows: number;
  files: (WrittenFile & { path: string; split?: string; strata: Record<string, number> })[];
  /** Given a trainer: its own options for these files. */
  settings?: Row;
  /** Rows left out, by reason. */
  skipped: Record<string, number>;
  /** Given a tokenizer. */
  tokens?: TokenStatistics;
}

function strataOf(items: readonly Item[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { stratum } of items) if (stratum) addTo(counts, stratum);
  return Object.fromEntries([...counts].sort());
}

/** Writes a run, or any corpus, as training files. */
export function exportCorpus(corpus: string, options: ExportOptions): Promise<ExportResult> {
  return inJob(options, async (options) => {
    const { out, format } = options;
    const target = targetOf(options, trainerFor(options));
    if (options.split) checkShares(options.split);
    const source = await locateSource(corpus, options, format === "preference");
    const inputs = new Set([source, options.chatTemplate ?? [], options.tokenizer ?? []].flat());
    refuseInputs(out, inputs);
    checkDestination(out, target.kind);
    const converter = await Converter.load(options);
    const provenance = ({ labels }: CorpusRecord): Row => {
      if (converter.trainer.metadataAsText) return { metadata: stringifyJson(labels) };
      return Object.keys(labels).length > 0 ? { metadata: labels } : {};
    };

    return withSpool(out, async (spool, built) => {
      const items = await gather(source, options, { converter, spool, provenance, inputs });
      refuseInputs(out, inputs);
      const parts = options.split ? split(items, options.split) : new Map([["train", items]]);
      const [first] = parts;
      if (first && options.take !== undefined) parts.set(first[0], take(first[1], options.take));
      const { files, settings } = await deliver(parts, target, { converter, spool, built });
      if (target.kind === "folder") await replaceFolder(built, out);
      else placeFiles([join(built, `train.${target.ending}`), out]);
      const kept = [...parts.values()].flat();
      return {
        format,
        rows: kept.length,
        files: [...files].map(([split, file]) => ({
          ...file,
          ...(options.split && { split }),
          strata: strataOf(parts.get(split) ?? []),
        })),
        settings,
        skipped: converter.skipped,
        tokens: statisticsOf(kept),
      };
    });
  });
}
