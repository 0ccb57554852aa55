import { type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { AgarError, type Problem } from "../base/errors.js";
import { warn } from "../base/job.js";
import { isTextKey } from "../record/shapes.js";
import { plainKey, unpacked } from "../record/values.js";
import { broken, MAX_ROW_BYTES, NOT_UTF8, type ReadOptions, type RowBatch, TOO_LARGE } from "./entry.js";

const DIALECT: Options = { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, relax_quotes: true };
const DELIMITERS = [",", "\t", ";", "|"];
const HEADER_WITHIN_ROWS = 20;
/** Blank, or the end of the code fence that the table was pasted in. */
const NO_TEXT = /^\s*(```)?$/;
const QUOTING = 'Put quotes around a cell that holds the separator, a quote or a line break, and write " as "".';
const OPEN_QUOTE: Problem = {
  problem: "A quote in this row is never closed, so later rows run into it.",
  fix: QUOTING,
};

interface Header {
  delimiter: string;
  /** How many rows stand above it. */
  index: number;
  cells: string[];
  known: boolean;
}

function filled(cells: readonly string[]): number {
  return cells.filter((cell) => cell.trim()).length;
}

/** The header is the first row that names a text column and has only narrower rows, a title, above it. */
function findHeader(head: string, isKnown: (name: string) => boolean): Header {
  const candidates = DELIMITERS.map((delimiter): Header => {
    const rows = parseAll(head, { ...DIALECT, delimiter, to: HEADER_WITHIN_ROWS, skip_records_with_error: true });
    const widths = rows.map(filled);
    const named = rows.findIndex(
      (cells, at) =>
        cells.some((cell) => isKnown(cell.replaceAll('"', ""))) &&
        widths.slice(0, at).every((width) => width < Math.max(2, filled(cells))),
    );
    const index = Math.max(0, named >= 0 ? named : widths.findIndex((width) => width > 1));
    return { delimiter, index, cells: rows[index] ?? [], known: named >= 0 };
  });
  const best = candidates.reduce((a, b) =>
    (Number(b.known) - Number(a.known) || filled(b.cells) - filled(a.cells)) > 0 ? b : a,
  );
  // A table of one column has no separator, so a comma in it is text.
  return best.cells.length > 1 ? best : { ...best, delimiter: "\0" };
}

function columnsOf(cells: readonly string[], at: string): string[] {
  const names = cells
    .slice(0, cells.findLastIndex((cell) => cell.trim()) + 1)
    .map((cell, index) => cell.trim() || `column ${index + 1}`);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice)
    throw new AgarError("unreadable-file", { at, problem: `Two columns are named "${twice}".`, fix: "Rename one." });
  return names;
}

function cellValue(cell: string, isText: boolean): unknown {
  const text = cell.replaceAll("\r\n", "\n");
  if (!isText) return text.trim();
  return /^\[\s*\{\s*"(role|from|content|type|parts|createdAt)"/.test(text) ? unpacked(text) : text;
}

/** CSV, TSV and their kin. Empty rows and repeats of the header are skipped. */
export async function* readTable(
  file: string,
  chunks: AsyncIterable<Buffer>,
  head: string,
  { field }: ReadOptions,
): AsyncIterable<RowBatch> {
  const wanted = field && [field, ...field.split(/[.[]/, 1)].map(plainKey);
  const holdsText = (name: string): boolean => (wanted ? wanted.includes(plainKey(name)) : isTextKey(name));
  const header = findHeader(Buffer.from(head, "latin1").toString(), holdsText);
  const textless: number[] = [];
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let validUtf8 = true;
  let batch: RowBatch = [];
  let columns: string[] = [];
  let index = 0;
  let line = 1;

  function faultOf(cells: string[], raw: string): Problem | undefined {
    if (!validUtf8 && cells.some((cell) => cell.includes("\ufffd"))) return NOT_UTF8;
    if (cells.some((cell) => cell.includes("\n") && !raw.includes(`"${cell.replaceAll('"', '""')}"`)))
      return OPEN_QUOTE;
    if (filled(cells.slice(columns.length)) === 0) return undefined;
    return { problem: `This row has ${cells.length} cells, and the header has ${columns.length}.`, fix: QUOTING };
  }

  function addRow(cells: string[], raw: string): void {
    const fault = faultOf(cells, raw);
    if (fault) batch.push(broken(file, line, fault));
    else if (header.known && !columns.some((name, at) => holdsText(name) && !NO_TEXT.test(cells[at] ?? "")))
      textless.push(line);
    else {
      const pairs = columns.map((name, at) => [name, cellValue(cells[at] ?? "", holdsText(name))]);
      batch.push({ file, line, row: Object.fromEntries(pairs) });
    }
  }

  function addRecord({ record: cells, raw }: { record: string[]; raw: string }): undefined {
    if (index === header.index) columns = columnsOf(cells, `${file}:${line}`);
    else if (index > header.index && filled(cells) > 0 && columns.some((name, at) => name !== cells[at]?.trim())) {
      addRow(cells, raw);
    }
    index++;
    // The parser's own count takes a quoted CRLF for two lines.
    line += cells.reduce((lines, cell) => lines + (cell.match(/\r\n?|\n/g)?.length ?? 0), 1);
  }

  const parser = parse({
    ...DIALECT,
    delimiter: header.delimiter,
    trim: header.delimiter !== "\t" && header.cells.slice(1).some((cell) => cell.startsWith(" ")),
    max_record_size: MAX_ROW_BYTES,
    raw: true,
    on_record: addRecord as unknown as Options["on_record"],
  }).on("error", () => {}); // The same error comes to the callbacks below.
  let failure: (Error & { code?: string }) | null | undefined;
  for await (const chunk of chunks) {
    try {
      decoder.decode(chunk, { stream: true });
    } catch {
      validUtf8 = false;
    }
    failure = await new Promise((resolve) => parser.write(chunk, resolve));
    if (failure) break;
    yield batch;
    batch = [];
  }
  failure ??= await new Promise((resolve) => parser.end((error?: Error) => resolve(error)));
  if (textless.length > 0) {
    warn(`Rows with no text, such as totals, left out: ${textless.length}, from ${file}:${textless[0]}.`);
  }
  if (failure instanceof AgarError) throw failure;
  if (failure) {
    const { problem, fix } = failure.code === "CSV_MAX_RECORD_SIZE" ? TOO_LARGE : OPEN_QUOTE;
    batch.push(broken(file, line, { problem: `${problem} The rest of the file was not read.`, fix }));
  }
  yield batch;
}
