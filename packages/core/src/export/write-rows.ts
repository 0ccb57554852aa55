import { appendFile } from "node:fs/promises";
import { AgarError } from "../base/errors.js";
import { plural } from "../base/format.js";
import { sha256File } from "../base/hash.js";
import { inform, warn } from "../base/job.js";
import { type Place, parseSpooled, type Spool } from "../store/spool.js";
import { type Columns, holdsDates, widenedColumns } from "./column-types.js";

export interface WrittenFile {
  rows: number;
  sha256: string;
}

/** `load_dataset` fixes a JSONL file's column types from its first 10 MB. */
const TYPED_FROM_BYTES = 8 << 20;
/** These are most of a tokenised row, and one number of each shows its type. */
const TOKEN_LISTS = /"input_ids":\[[\d,]+\],"labels":\[[-\d,]+\],"attention_mask":\[[1,]+\]/;
const ONE_TOKEN = '"input_ids":[0],"labels":[0],"attention_mask":[1]';
const BATCH_BYTES = 4 << 20;

/** A name that promises another kind of file is refused, since a reader would go by it. */
export function endingOf(path: string): "jsonl" | "parquet" {
  if (/\.parquet$/i.test(path)) return "parquet";
  if (!/\.(csv|tsv|txt|xlsx|ya?ml|md|gz|zst|zip|arrow)$/i.test(path)) return "jsonl";
  throw new AgarError("invalid-out", {
    at: path,
    problem: "Training files are JSONL or Parquet.",
    fix: "End the name with .jsonl or .parquet.",
  });
}

/** The columns of these rows, and the rows that widen one too late for `load_dataset` to see. */
export function survey(spool: Spool, places: readonly Place[]): { columns: Columns; late: Set<Place> } {
  let columns: Columns = new Map();
  const late = new Set<Place>();
  let bytes = 0;
  for (const place of places) {
    const wider = widenedColumns(columns, parseSpooled(spool.read(place).toString().replace(TOKEN_LISTS, ONE_TOKEN)));
    if (wider !== columns && bytes > TYPED_FROM_BYTES) late.add(place);
    columns = wider;
    bytes += place.bytes;
  }
  return { columns, late };
}

function* batchesOf(spool: Spool, places: readonly Place[]): Iterable<Buffer[]> {
  let batch: Buffer[] = [];
  let bytes = 0;
  for (const place of places) {
    batch.push(spool.read(place));
    bytes += place.bytes;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

/** Writes Parquet or JSONL, by the path's ending. Files that are loaded together share `columns`. */
export async function writeRows(
  path: string,
  spool: Spool,
  places: readonly Place[],
  columns?: Columns,
): Promise<WrittenFile> {
  if (endingOf(path) === "parquet") {
    const { writeParquet } = await import("./parquet.js");
    await writeParquet(path, columns ?? survey(spool, places).columns, batchesOf(spool, places));
  } else {
    const { late, columns: found } = survey(spool, places);
    const [dated] = [...found].find(([name, type]) => !/^(id|metadata)$/.test(name) && holdsDates(type)) ?? [];
    if (dated && !columns) {
      warn(
        `load_dataset will turn the dates in "${dated}" into timestamps, on which templates fail. End --out with .parquet to keep them as text.`,
      );
    }
    if (late.size > 0) {
      inform(
        `Moved ${plural(late.size, "row")} to the top, since load_dataset takes column types from the start of a file.`,
      );
    }
    const ordered = [...late, ...places.filter((place) => !late.has(place))];
    for (const batch of batchesOf(spool, ordered)) await appendFile(path, Buffer.concat(batch));
  }
  return { rows: places.length, sha256: await sha256File(path) };
}
