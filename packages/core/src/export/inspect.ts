import { AgarError } from "../base/errors.js";
import { type ContextOptions, inJob } from "../base/job.js";
import type { RecordEntry } from "../read/read-corpus.js";
import type { Segment } from "../render/renderer.js";
import { type RowLength, type TokenStatistics, tokenStatistics } from "../render/statistics.js";
import { Converter, type ConvertOptions } from "./convert.js";
import { locateSource, readSelected, type SourceOptions } from "./source.js";

type InspectOptions = ContextOptions & SourceOptions & Omit<ConvertOptions, "format" | "trainer">;

export interface ShownRow {
  at: string;
  id: string | undefined;
  rendered_tokens: number;
  supervised_tokens: number;
  segments: Segment[];
}

interface MeasuredTokens {
  tokens: TokenStatistics;
  skipped: Record<string, number>;
}

/** The statistics that a `tokens` export would give, without writing one. */
export function measureTokens(corpus: string, options: InspectOptions): Promise<MeasuredTokens> {
  return inJob(options, (options) => tokensOf(corpus, options));
}

export async function tokensOf(corpus: string, options: InspectOptions): Promise<MeasuredTokens> {
  const source = await locateSource(corpus, options);
  const converter = await Converter.load({ ...options, format: "tokens" });
  const lengths: RowLength[] = [];
  for await (const batch of readSelected(source, options)) {
    for (const { tokens } of await converter.convert(batch)) if (tokens) lengths.push(tokens.length);
  }
  return { tokens: tokenStatistics(lengths), skipped: converter.skipped };
}

/** One row as a trainer will see it. `row` is an id, or else a position that counts from 1; the default is the first. */
export function showRow(corpus: string, row: string | undefined, options: InspectOptions): Promise<ShownRow> {
  return inJob(options, async (options) => {
    const source = await locateSource(corpus, options);
    const converter = await Converter.load({ ...options, format: "tokens", trainer: undefined, skipUnfit: false });
    let found: RecordEntry | undefined;
    let position = 0;
    for await (const batch of readSelected(source, options)) {
      const named = batch.find(({ record }) => row === undefined || record.id === row);
      found = named ?? found ?? batch[Number(row) - 1 - position];
      position += batch.length;
      if (named) break;
    }
    if (!found) {
      const fix = `Give a row's id, or a number from 1 to ${position}.`;
      throw new AgarError("unknown-row", { at: source, problem: `There is no row "${row}".`, fix });
    }
    const at = `${found.file}:${found.line}`;
    const tokens = (await converter.convert([found])).at(-1)?.tokens;
    if (!tokens || !converter.renderer) {
      throw new AgarError("nothing-supervised", {
        at,
        problem: "This row is labelled undesirable.",
        fix: "Show another row.",
      });
    }
    return {
      at,
      id: found.record.id,
      rendered_tokens: tokens.length.rendered,
      supervised_tokens: tokens.length.supervised,
      segments: await converter.renderer.segments(tokens),
    };
  });
}
