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
import type { RunState } from "../store/run-state.js";
import type { DataMarks } from "./data-files.js";
import { Ledgers } from "./ledgers.js";

const LEAST_GROWTH_BYTES = 2e6;
const MAX_SHARE_OF_TIME = 0.01;
/** Replaying this share of a journal, and showing its rows to the rules, is quicker than saving all that is known. */
const LEAST_GROWTH_SHARE = 0.005;
/** However fast a run goes, a resume replays no more than the larger of these. */
const MOST_GROWTH = { bytes: 50e6, share: 0.04 };
/** Changes with the layout of the file, or with what a snapshot's lines hold. */
const FORMAT = "state-2";
/** Knowledge is the engine's own objects and hashes, which any other build may lay out differently. */
const BUILD = `${version} ${gitSha}`;

/** Something that was true of the rows accepted before the offset `at`. */
type AsOf<T> = T & { at: number };

/** What the run knew at one offset of its journal. */
interface Knowledge {
  ledgers: Ledgers;
  /** What the corpus rules remember. */
  memory?: AsOf<{ rules: unknown[] }>;
}

interface Encoded {
  at: number;
  fields: Buffer;
  isCompressed: boolean;
}

/** How far the run's files had got when they held the journal up to that offset, or a later one. */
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
export type SavedState = AsOf<Knowledge> & Files & { encoded?: Encoded };

function headerOf(line: string, fields: Buffer): string {
  return `${FORMAT} ${crc32(fields, crc32(line))}\n`;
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
  private begunAt: number | undefined;
  /** `upTo` is the place in the journal at which it is to be written. */
  private noted: (Encoded & { upTo: number }) | undefined;
  /** How much of the journal the file's knowledge stands for. */
  private covered: number;
  /** What the last command left, if it had the rules' memory. */
  private left: { encoded: Encoded; since: number } | undefined;

  constructor(
    private readonly folder: string,
    { at = 0, encoded, memory }: Partial<SavedState> = {},
  ) {
    this.covered = at;
    this.left = encoded?.isCompressed && memory ? { encoded, since: memory.at } : undefined;
  }

  /** While a command runs, so that a resume after a kill has little to replay. */
  isDue(at: number): boolean {
    const least = Math.max(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * at);
    const most = Math.max(MOST_GROWTH.bytes, MOST_GROWTH.share * at);
    // Only this command's own work counts towards the least, so that no saving holds up its first calls.
    this.begunAt ??= at;
    const added = at - Math.max(this.covered, this.begunAt);
    return at - this.covered >= most || (added >= least && performance.now() >= this.notBefore);
  }

  /** In place of `note`, after a command that only added a little: what was known before it will do. */
  keep(at: number, state: RunState): boolean {
    const { left } = this;
    if (!left || at - left.since >= LEAST_GROWTH_SHARE * at || !state.hasOnlyGrownSince(left.since)) return false;
    this.noted = { ...left.encoded, upTo: at };
    return true;
  }

  /** Only the state that a command leaves behind is worth the time that compressing it takes. */
  note(at: number, isLast: boolean, gather: () => Knowledge): void {
    const started = performance.now();
    [this.covered, this.left] = [at, undefined];
    try {
      const { ledgers, memory } = gather();
      const { state, calls, replies } = ledgers;
      const { rowOffsets, rowChecksums, ancestors, ...events } = state;
      const fields = serialize({
        state: Object.assign({ rowOffsets, rowChecksums, ancestors }, asReplayed(events)),
        calls,
        replies,
        memory,
      });
      const params = { [constants.BROTLI_PARAM_QUALITY]: 1 };
      this.noted = {
        at,
        upTo: at,
        fields: isLast ? brotliCompressSync(fields, { params, chunkSize: 1 << 20 }) : fields,
        isCompressed: isLast,
      };
    } catch {}
    this.notBefore = started + (performance.now() - started) / MAX_SHARE_OF_TIME;
  }

  awaits({ bytes }: Mark): boolean {
    return this.noted?.upTo === bytes;
  }

  write(files: Files): void {
    if (this.noted?.upTo !== files.journal.bytes) return;
    const { at, fields, isCompressed } = this.noted;
    const line = `${JSON.stringify({ ...files, build: BUILD, at, isCompressed })}\n`;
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

/** Undefined if it is missing, damaged, or not of this journal. Of another build's, only the snapshots' marks count. */
export function readSavedState(folder: string, journal: JournalFile): SavedState | undefined {
  try {
    const [header, body] = splitLine(readFileSync(join(folder, RUN_FILES.state)));
    const [line, fields] = splitLine(body);
    if (header !== headerOf(line, fields)) return undefined;
    const { build, at, isCompressed, ...files } = JSON.parse(line);
    if (!journal.startsWith(files.journal)) return undefined;
    const ledgers = new Ledgers(folder);
    if (build !== BUILD) return { at: 0, ledgers, journal: files.journal, snapshots: files.snapshots };
    const { state, calls, replies, memory } = deserialize(
      isCompressed ? brotliDecompressSync(fields, { chunkSize: 1 << 20 }) : fields,
    );
    Object.assign(ledgers.state, state);
    Object.assign(ledgers.calls, calls);
    ledgers.replies = replies;
    const { flavor, stages } = ledgers.state;
    assertManifestNames({ flavor, config: flavor.config, stages: [...stages.values()], outputs: {} });
    return { ...files, at, ledgers, memory, encoded: { at, fields, isCompressed } };
  } catch {
    return undefined;
  }
}
