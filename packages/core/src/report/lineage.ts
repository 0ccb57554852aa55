import { statSync } from "node:fs";
import type { Step } from "@agar/report-page";
import { seededRandom, shuffled } from "../base/random.js";
import { entryOf, sum } from "../base/tally.js";
import { savedConfig } from "../flavor/schema.js";
import { type ReplyFormat, type Tags, tagsFormat } from "../prompt/reply-format.js";
import { readRows } from "../read/read-corpus.js";
import { isRow, orEmpty, unpacked } from "../record/values.js";
import { ONCE } from "../store/candidate-id.js";
import { isSnapshotLine, type SnapshotLine } from "../store/lines.js";
import type { Manifest } from "../store/manifest.js";
import { GZIP, snapshotPaths } from "../store/run-folder.js";
import { outline } from "./fields.js";
import type { PackedRow } from "./rows.js";

/** Snapshots hold every prompt, so they are many times the size of the corpus. */
const SNAPSHOT_BYTES = 100e6;
const GZIP_RATIO = 5;

interface Held {
  position: number;
  json: Buffer;
}

/** How each stage that writes tagged blocks reads a reply. Stages that exclude each other may share a name. */
function formatsOf(manifest: Manifest): Map<string, ReplyFormat[]> {
  const formats = new Map<string, ReplyFormat[]>();
  for (const stage of savedConfig(manifest).stages) {
    const { tags } = orEmpty(stage);
    if (tags) entryOf(formats, stage.name, () => []).push(tagsFormat(tags as Tags));
  }
  return formats;
}

/** An output's tagged blocks, or the keys of its JSON. */
function blocksOf({ output, stop = "end" }: SnapshotLine, formats: readonly ReplyFormat[] = []): Step["blocks"] {
  if (stop !== "end") return undefined;
  const readings = typeof output === "string" ? formats.map((format) => format.parse(output)) : [];
  const asJson = typeof output !== "string" || output.startsWith("{") ? unpacked(output) : undefined;
  const value = readings.find((reading) => "value" in reading)?.value ?? asJson;
  return isRow(value) ? Object.entries(value).map(([name, part]) => [name, outline(part)]) : undefined;
}

function stepOf(stage: string, line: SnapshotLine, call: string | undefined, formats?: ReplyFormat[]): Step {
  const { attempt, output, reasoning, prompt, stop, model, host, flavor_version: version } = line;
  const blocks = call ? undefined : blocksOf(line, formats);
  return { stage, call, attempt, output: outline(output), blocks, reasoning, prompt, stop, model, host, version };
}

/** As many rows as fit. Those with findings are the ones that get traced, so they may take half the room. */
function chooseRows(run: string, { stages, counts }: Manifest, rows: readonly PackedRow[]): Set<string | undefined> {
  const paths = stages.flatMap(({ file }) => snapshotPaths(run, file));
  const bytes = sum(paths.map((path) => statSync(path).size * (path.endsWith(GZIP) ? GZIP_RATIO : 1)));
  const room = Math.ceil((SNAPSHOT_BYTES / Math.max(1, bytes)) * Math.max(rows.length, counts.candidates));
  const mixed = shuffled(rows, seededRandom("lineage"));
  const faulty = mixed.filter(({ status }) => status !== "accepted").slice(0, room / 2);
  return new Set([...new Set([...faulty, ...mixed])].slice(0, room).map(({ id }) => id));
}

/** The steps behind a run's rows, from its snapshots. */
export class Lineage {
  private readonly steps = new Map<string, Held[]>();
  /** For each row, the shared calls that wrote and measured the items that it drew. */
  private readonly sources = new Map<string, string[]>();

  private constructor(readonly chosen: ReadonlySet<string | undefined>) {}

  static async read(run: string, manifest: Manifest, rows: readonly PackedRow[]): Promise<Lineage> {
    const lineage = new Lineage(chooseRows(run, manifest, rows));
    await lineage.collect(run, manifest, lineage.chosen, false);
    const calls = new Set([...lineage.sources.values()].flat());
    if (manifest.once) calls.add(ONCE);
    if (calls.size > 0) await lineage.collect(run, manifest, calls, true);
    return lineage;
  }

  /** JSON that gives, for each of these rows, its steps or null. */
  json(rows: readonly PackedRow[]): string {
    const lists = rows.map(({ id = "" }) => {
      if (!this.chosen.has(id)) return "null";
      const steps = [ONCE, ...new Set(this.sources.get(id)), id].flatMap((owner) => this.steps.get(owner) ?? []);
      return `[${steps.sort((a, b) => a.position - b.position).map(({ json }) => json)}]`;
    });
    return `[${lists}]`;
  }

  private async collect(
    run: string,
    manifest: Manifest,
    owners: ReadonlySet<string | undefined>,
    shared: boolean,
  ): Promise<void> {
    const formats = formatsOf(manifest);
    const files = manifest.stages.flatMap(({ name, file }, position) =>
      snapshotPaths(run, file).map((path) => ({ name, position, path })),
    );
    for (const { name, position, path } of files) {
      for await (const batch of readRows(path)) {
        for (const entry of batch) {
          if ("error" in entry || !isSnapshotLine(entry.row)) continue;
          const line = entry.row;
          // Every row rests on what was made once.
          const owner = line.id.startsWith(ONCE) ? ONCE : line.id;
          if (!owners.has(owner)) continue;
          const json = Buffer.from(JSON.stringify(stepOf(name, line, shared ? line.id : undefined, formats.get(name))));
          entryOf(this.steps, owner, () => []).push({ position, json });
          if (line.from) entryOf(this.sources, line.id, () => []).push(...line.from);
        }
      }
    }
  }
}
