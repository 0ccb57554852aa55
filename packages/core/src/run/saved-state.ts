import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { brotliCompressSync, brotliDecompressSync, constants, crc32 } from "node:zlib";
import { gitSha, version } from "../base/locations.js";
import type { Mark } from "../store/file-hash.js";
import type { JournalFile } from "../store/journal-file.js";
import { LineFile } from "../store/line-file.js";
import { assertManifestNames } from "../store/own-names.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { DataMarks } from "./data-files.js";
import { Ledgers } from "./ledgers.js";

const LEAST_GROWTH_BYTES = 2e6;
const MAX_SHARE_OF_TIME = 0.01;

/** Something that was true of the rows accepted before the offset `at`. */
export type AsOf<T> = T & { at: number };

/** What the run knew at one offset of its journal. */
interface Knowledge {
  ledgers: Ledgers;
  /** What the corpus rules remember. */
  memory?: AsOf<{ rules: unknown[] }>;
}

/** How far its files had got when they held the journal up to there. */
interface Files {
  journal: Mark;
  /** By file name. */
  snapshots: Record<string, Mark>;
  /** The data files, with the rows in the order in which they came. */
  appended?: AsOf<{ marks: DataMarks }>;
  /** Their start, which holds the first so many slots in order. */
  sorted?: AsOf<{ marks: DataMarks; slots: number }>;
}

/** What a command would otherwise work out from the whole journal. Losing it costs only time. */
export type SavedState = Knowledge & Files;

/** It holds the engine's own objects and hashes, which any other build may lay out differently. */
function headerOf(line: string, fields: Buffer): string {
  return `${version} ${gitSha} ${crc32(fields, crc32(line))}\n`;
}

/** A live event may hold what JSON drops or rewrites, and the state must be that of a replay. */
function asReplayed(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "function") return undefined;
  if (!value || typeof value !== "object" || value instanceof Set) return value;
  if (value instanceof Map) return new Map([...value].map(([key, one]) => [key, asReplayed(one)]));
  if (Array.isArray(value)) return value.map((one) => asReplayed(one) ?? null);
  if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
  const entries = Object.entries(value).map(([key, one]) => [key, asReplayed(one)]);
  return Object.fromEntries(entries.filter(([, one]) => one !== undefined));
}

/** Written in two steps, since memory is ahead of the disk. A failure of either must not stop a run. */
export class StateFile {
  private notBefore = 0;
  private noted: { at: number; fields: Buffer; isCompressed: boolean } | undefined;

  /** `covered` is how much of the journal the file stands for. */
  constructor(
    private readonly folder: string,
    private covered: number,
  ) {}

  /** While a command runs, so that a resume after a kill has little to replay. */
  isDue(at: number): boolean {
    return at - this.covered >= LEAST_GROWTH_BYTES && performance.now() >= this.notBefore;
  }

  /** Only the state that a command leaves behind is worth the time that compressing it takes. */
  note(at: number, isLast: boolean, gather: () => Knowledge): void {
    const started = performance.now();
    this.covered = at;
    try {
      const { ledgers, memory } = gather();
      const { state, calls, replies } = ledgers;
      const { rowOffsets, ancestors, ...events } = state;
      const fields = serialize({
        state: Object.assign({ rowOffsets, ancestors }, asReplayed(events)),
        calls,
        replies,
        memory,
      });
      const params = { [constants.BROTLI_PARAM_QUALITY]: 1 };
      this.noted = {
        at,
        fields: isLast ? brotliCompressSync(fields, { params, chunkSize: 1 << 20 }) : fields,
        isCompressed: isLast,
      };
    } catch {}
    this.notBefore = started + (performance.now() - started) / MAX_SHARE_OF_TIME;
  }

  awaits({ bytes }: Mark): boolean {
    return this.noted?.at === bytes;
  }

  write(files: Files): void {
    if (this.noted?.at !== files.journal.bytes) return;
    const { fields, isCompressed } = this.noted;
    const line = `${JSON.stringify({ ...files, isCompressed })}\n`;
    this.noted = undefined;
    let file: LineFile | undefined;
    try {
      file = new LineFile(join(this.folder, RUN_FILES.state));
      file.write(Buffer.from(headerOf(line, fields) + line));
      file.write(fields);
      file.publish();
    } catch {}
    file?.close();
  }
}

function splitLine(bytes: Buffer): [line: string, rest: Buffer] {
  const end = bytes.indexOf("\n") + 1;
  return [bytes.toString("utf8", 0, end), bytes.subarray(end)];
}

/** Undefined if it is missing, damaged, of another build, or not of this journal. */
export function readSavedState(folder: string, journal: JournalFile): SavedState | undefined {
  try {
    const [header, body] = splitLine(readFileSync(join(folder, RUN_FILES.state)));
    const [line, fields] = splitLine(body);
    if (header !== headerOf(line, fields)) return undefined;
    const { isCompressed, ...files } = JSON.parse(line);
    if (!journal.startsWith(files.journal)) return undefined;
    const { state, calls, replies, memory } = deserialize(
      isCompressed ? brotliDecompressSync(fields, { chunkSize: 1 << 20 }) : fields,
    );
    const ledgers = new Ledgers(folder);
    Object.assign(ledgers.state, state);
    Object.assign(ledgers.calls, calls);
    ledgers.replies = replies;
    const { flavor, stages } = ledgers.state;
    assertManifestNames({ flavor, config: flavor.config, stages: [...stages.values()], outputs: {} });
    return { ...files, ledgers, memory };
  } catch {
    return undefined;
  }
}
