import { statSync } from "node:fs";
import { join } from "node:path";
import type { Step } from "@agar/report-page";
import { sum } from "../base/apportion.js";
import { seededRandom, shuffled } from "../base/random.js";
import { entryOf } from "../base/tally.js";
import { readRows } from "../read/read-corpus.js";
import { ONCE } from "../store/candidate-id.js";
import { isSnapshotLine, type SnapshotLine } from "../store/lines.js";
import type { Manifest } from "../store/manifest.js";
import type { PackedRow } from "./rows.js";

/** Snapshots hold every prompt, so they are many times the size of the corpus. */
const SNAPSHOT_BYTES = 100e6;

interface Held {
  position: number;
  json: Buffer;
}

function stepOf(stage: string, line: SnapshotLine, call: string | undefined): Step {
  const { attempt, output, reasoning, prompt, stop, model, host, flavor_version: version } = line;
  const text = typeof output === "string" ? output : JSON.stringify(output ?? null, null, 2);
  return { stage, call, attempt, output: text, reasoning, prompt, stop, model, host, version };
}

/** As many rows as fit. Those with findings are the ones that get traced, so they may take half the room. */
function chooseRows(run: string, { stages, counts }: Manifest, rows: readonly PackedRow[]): Set<string | undefined> {
  const bytes = sum(stages.map(({ file }) => statSync(join(run, file)).size));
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
    { stages }: Manifest,
    owners: ReadonlySet<string | undefined>,
    shared: boolean,
  ): Promise<void> {
    for (const [position, { name, file }] of stages.entries()) {
      for await (const batch of readRows(join(run, file))) {
        for (const entry of batch) {
          if ("error" in entry || !isSnapshotLine(entry.row)) continue;
          const line = entry.row;
          // Every row rests on what was made once.
          const owner = line.id.startsWith(ONCE) ? ONCE : line.id;
          if (!owners.has(owner)) continue;
          const json = Buffer.from(JSON.stringify(stepOf(name, line, shared ? line.id : undefined)));
          entryOf(this.steps, owner, () => []).push({ position, json });
          if (line.from) entryOf(this.sources, line.id, () => []).push(...line.from);
        }
      }
    }
  }
}
