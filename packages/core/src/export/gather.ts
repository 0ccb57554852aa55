import { AgarError } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { stringifyJson } from "../base/json.js";
import type { CorpusRecord, Row } from "../record/record.js";
import { type RowLength, type TokenStatistics, tokenStatistics } from "../render/statistics.js";
import type { Place, Spool } from "../store/spool.js";
import { type ChoiceOptions, type Lot, lotOf } from "./choose.js";
import type { Converter } from "./convert.js";
import { isSupervised, WHERE_UNDESIRABLE_GO } from "./formats.js";
import { readSelected, type SourceOptions } from "./source.js";

/** All that is kept in memory of a converted row. */
export interface Item extends Place, Lot {
  length: RowLength | undefined;
}

interface Gathering {
  converter: Converter;
  spool: Spool;
  /** The columns that say where a row is from. */
  provenance: (record: CorpusRecord) => Row;
  /** Collects the files that were read. */
  inputs: Set<string>;
}

/** Converts a source's rows into the spool. */
export async function gather(
  source: string,
  options: SourceOptions & ChoiceOptions,
  { converter, spool, provenance, inputs }: Gathering,
): Promise<Item[]> {
  const items: Item[] = [];
  const labels = new Set<boolean | undefined>();
  for await (const batch of readSelected(source, options)) {
    for (const { record } of batch) labels.add(record.desirable);
    const rows = await converter.convert(batch);
    const places = spool.append(
      rows.map(({ entry: { record }, id, columns }) => `${stringifyJson({ id, ...columns, ...provenance(record) })}\n`),
    );
    for (const [index, { entry, tokens }] of rows.entries()) {
      const { offset, bytes } = itemAt(places, index);
      const { draw, stratum } = lotOf(entry, options);
      items.push({ offset, bytes, draw, stratum, length: tokens?.length });
      inputs.add(entry.file);
    }
  }
  if (items.length > 0) return items;
  if (isSupervised(converter.format) && labels.size === 1 && labels.has(false)) {
    throw new AgarError("nothing-left", {
      at: source,
      problem: "Every row is labelled undesirable.",
      fix: WHERE_UNDESIRABLE_GO,
    });
  }
  throw new AgarError("nothing-left", {
    at: source,
    problem: "No row is left: the filters match none, or all are unfit.",
    fix: "Loosen the filters, or run without --skip-unfit to see the cause.",
  });
}

export function statisticsOf(items: readonly Item[]): TokenStatistics | undefined {
  return items[0]?.length && tokenStatistics(items.flatMap(({ length }) => length ?? []));
}
