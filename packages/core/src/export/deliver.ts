import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { AgarError } from "../base/errors.js";
import { stringifyJson } from "../base/json.js";
import type { Row } from "../record/record.js";
import { type Place, parseSpooled, type Spool } from "../store/spool.js";
import type { Converter } from "./convert.js";
import { frontMatter } from "./front-matter.js";
import { type Item, statisticsOf } from "./gather.js";
import type { Trainer } from "./trainers/trainer.js";
import { endingOf, survey, type WrittenFile, writeRows } from "./write-rows.js";

/** Where an export goes: to one file, or to a folder with a file for each split. */
interface Target {
  out: string;
  kind: "file" | "folder";
  ending: "jsonl" | "parquet";
}

interface Delivery {
  /** Each split's file, under the path that it will have. */
  files: Map<string, WrittenFile & { path: string }>;
  settings: Row | undefined;
}

function invalidOut(at: string, problem: string, fix: string): AgarError {
  return new AgarError("invalid-out", { at, problem, fix });
}

export function targetOf(options: { out: string; split?: object; parquet?: boolean }, trainer: Trainer): Target {
  const { out, split, parquet } = options;
  if (trainer.index && /\.(jsonl?|parquet)$/i.test(out)) {
    throw invalidOut(
      out,
      `${trainer.title} reads a folder, with an index beside the data.`,
      "Give --out a folder's name.",
    );
  }
  const kind = split || trainer.index ? "folder" : "file";
  const ending = kind === "file" ? endingOf(out) : parquet ? "parquet" : "jsonl";
  if (ending === "parquet" && trainer.jsonlOnly)
    throw invalidOut(out, `${trainer.title} does not read Parquet.`, "Write JSONL.");
  if (parquet && ending !== "parquet")
    throw invalidOut(out, "This is not a Parquet file's name.", "End it with .parquet.");
  return { out, kind, ending };
}

function finished(places: readonly Place[], spool: Spool, finish: (row: Row) => Row): Place[] {
  const lineOf = (place: Place): string => `${stringifyJson(finish(parseSpooled(spool.read(place).toString())))}\n`;
  return places.flatMap((place) => spool.append([lineOf(place)]));
}

/** With no tokenizer, a token is taken to be one byte, and 1,024 more to cover the template. */
function lengthHolding(items: readonly Item[]): number {
  const bytes = items.reduce((most, item) => Math.max(most, item.bytes), 0);
  return statisticsOf(items)?.max_seq_len ?? (Math.ceil(bytes / 1024) + 1) * 1024;
}

/** Writes each split, and what a loader needs beside them, into the scratch folder `built`. */
export async function deliver(
  parts: Map<string, Item[]>,
  { out, kind, ending }: Target,
  { converter, spool, built }: { converter: Converter; spool: Spool; built: string },
): Promise<Delivery> {
  const { trainer, traits } = converter;
  const finish = trainer.finish?.(traits, converter);
  const splits = [...parts].map(([split, rows]) => {
    const name = `${split}.${ending}`;
    return {
      split,
      name,
      path: kind === "file" ? out : join(out, name),
      rows: finish ? finished(rows, spool, finish) : rows,
    };
  });
  const columns =
    kind === "folder"
      ? survey(
          spool,
          splits.flatMap(({ rows }) => rows),
        ).columns
      : undefined;
  const files: Delivery["files"] = new Map();
  for (const { split, name, path, rows } of splits) {
    files.set(split, { path, ...(await writeRows(join(built, name), spool, rows, columns)) });
  }
  if (columns) {
    const names = Object.fromEntries(splits.map(({ split, name }) => [split, name]));
    await writeFile(join(built, "README.md"), frontMatter([{ name: "default", files: names, columns }]));
    const index = trainer.index?.(names, converter);
    if (index) await writeFile(join(built, index.name), index.text);
  }
  const paths = Object.fromEntries(splits.map(({ split, path }) => [split, path]));
  const maxLength = trainer.settings ? lengthHolding([...parts.values()].flat()) : 0;
  return { files, settings: trainer.settings?.({ traits, paths, maxLength }, converter) };
}
