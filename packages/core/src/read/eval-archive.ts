import { buffer } from "node:stream/consumers";
import { decompressZstd } from "hyparquet-compressors";
import { type Entry, fromBufferPromise, openPromise, type ZipFile } from "yauzl";
import { AgarError } from "../base/errors.js";
import { type BrokenEntry, broken, MAX_WRAPPER_BYTES, type RowBatch, type RowEntry } from "./entry.js";
import { sampleEntry } from "./inspect-log.js";
import { parseJsonLine } from "./lines.js";

const ZSTANDARD = 93;
const SAMPLE = /^samples\/(.*)_epoch_(\d+)\.json$/s;

async function parseMember(file: string, line: number, zip: ZipFile, entry: Entry): Promise<RowEntry | BrokenEntry> {
  if (entry.uncompressedSize > MAX_WRAPPER_BYTES) {
    const problem = `${entry.fileName} is larger than ${MAX_WRAPPER_BYTES >> 20} MB.`;
    return broken(file, line, { problem, fix: "Leave this sample out of the log." });
  }
  const isZstd = entry.compressionMethod === ZSTANDARD;
  const bytes = await buffer(await zip.openReadStreamPromise(entry, { decodeFileData: !isZstd }));
  return parseJsonLine(file, line, Buffer.from(isZstd ? decompressZstd(bytes) : bytes).toString());
}

/** Inspect's `.eval` log: a ZIP archive with a JSON file for each sample. A sample's number stands for its line. */
export async function* readEvalArchive(file: string, bytes: Buffer | undefined): AsyncIterable<RowBatch> {
  const options = { lazyEntries: true, autoClose: false };
  const zip = await (bytes ? fromBufferPromise(bytes, options) : openPromise(file, options));
  try {
    // A sample that was run again is appended under the same name, and the last one counts.
    const members = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) members.set(entry.fileName, entry);
    const top = members.get("header.json") ?? members.get("_journal/start.json");
    if (!top) {
      const fix = "Unpack it, or save the workbook as CSV UTF-8. The only archives read are gzip and Inspect's .eval.";
      throw new AgarError("unreadable-file", { at: file, problem: "This is a ZIP archive or a workbook.", fix });
    }
    const header = await parseMember(file, 1, zip, top);
    const epochFirst = (name: string): string => name.replace(SAMPLE, "$2 $1");
    const { compare } = new Intl.Collator("en", { numeric: true });
    const samples = [...members].filter(([name]) => SAMPLE.test(name));
    for (const [index, [, member]] of samples.sort(([a], [b]) => compare(epochFirst(a), epochFirst(b))).entries()) {
      const sample = await parseMember(file, index + 1, zip, member);
      yield ["error" in sample ? sample : sampleEntry(file, index + 1, sample.row, "row" in header ? header.row : {})];
    }
  } finally {
    zip.close();
  }
}
