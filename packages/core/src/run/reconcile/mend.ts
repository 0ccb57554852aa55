import { readdirSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../../base/hash.js";
import { objectIn } from "../../base/json.js";
import { entryOf, sum } from "../../base/tally.js";
import type { CapEvent, SpentEvent } from "../../call/events.js";
import type { FlavorConfig } from "../../flavor/schema.js";
import { savedConfig } from "../../flavor/schema.js";
import type { Segment } from "../../plan/plan.js";
import type { FlavorEvent, RunEvent, TraceEvent } from "../../store/events.js";
import { hashOf } from "../../store/file-hash.js";
import { LineFile } from "../../store/line-file.js";
import type { SnapshotLine } from "../../store/lines.js";
import { FORMAT_VERSION, type HistoryEntry } from "../../store/manifest.js";
import { assertEventNames } from "../../store/own-names.js";
import { RUN_FILES, snapshotFile, snapshotPaths } from "../../store/run-folder.js";
import { scanSavedLines } from "../../store/scan-lines.js";
import { Ledgers, type RunJournalEvent } from "../ledgers.js";
import { newRunId } from "../new-run.js";
import { snapshotLine } from "../snapshots.js";
import { MendedRows } from "./mend-rows.js";
import { flavorToKeep, planToKeep } from "./mend-setup.js";
import { salvage } from "./salvage.js";
import { hashesLeft, latestManifest, orderlyManifest, rowsBeforeKill, type Witnesses } from "./witnesses.js";

export interface Mended {
  /** The fold of the new journal. */
  ledgers: Ledgers;
  /** Rows that only the dataset still had. */
  recovered: number;
  /** Rows that only the journal still had, since the dataset is cut short. */
  cutOff: number;
}

/** The events that a mended journal puts in an order of its own. */
interface Survivors {
  run?: RunEvent;
  flavors: FlavorEvent[];
  segments: Segment[];
  history: HistoryEntry[];
  drop: string[];
  written: number;
  rows: MendedRows;
}

/** Returns false for an event that keeps its place. */
function collect(found: Survivors, event: RunJournalEvent, offset: number): boolean {
  switch (event.type) {
    case "run":
      found.run ??= event;
      return true;
    case "flavor":
      found.flavors.push(event);
      return false;
    case "plan":
      found.segments.push(event.segment);
      return true;
    case "command": {
      const { type: _, ...entry } = event;
      found.history.push(entry);
      return true;
    }
    case "drop":
      found.drop.push(...event.ids);
      return true;
    case "linted":
      found.drop = [];
      return true;
    case "copy":
      return true;
    case "written":
      found.written = offset;
      return false;
    case "start":
    case "accept":
    case "edit":
    case "reject":
    case "revoke":
      found.rows.note(event, offset);
      return true;
    default:
      return false;
  }
}

/** In the order that numbers their snapshots. */
function stageNames(folder: string, flavors: readonly FlavorEvent[], { manifest }: Witnesses): string[] {
  const onDisk = readdirSync(folder)
    .flatMap((name) => [/^stage_(\d+)_(\w+)\.jsonl(\.gz)?$/.exec(name) ?? []].filter(({ length }) => length))
    .sort((a, b) => Number(a[1]) - Number(b[1]));
  const numbered = manifest?.stages.map(({ name }) => name) ?? onDisk.map(([, , name = ""]) => name);
  return [...new Set([...numbered, ...flavors.flatMap(({ stages }) => stages)])];
}

function lineKey({ flavor_version: _, ...line }: Partial<SnapshotLine>): string {
  return shortHash(JSON.stringify(line));
}

/** Tells whether a stage's snapshot has lines for this very try, and none that is this one. */
async function contradictions(
  folder: string,
  stages: readonly string[],
): Promise<(stage: string, line: Partial<SnapshotLine>) => boolean> {
  const keys = new Map<string, string[]>();
  const tryOf = (stage: string, { id, attempt }: Partial<SnapshotLine>): string => `${stage} ${id} ${attempt}`;
  for (const [position, stage] of stages.entries()) {
    await scanSavedLines(snapshotPaths(folder, snapshotFile(position, stage)), (text) => {
      const line = objectIn<SnapshotLine>(text);
      if (line) entryOf(keys, tryOf(stage, line), () => []).push(lineKey(line));
    });
  }
  return (stage, line) => keys.get(tryOf(stage, line))?.includes(lineKey(line)) === false;
}

/** The snapshots' lines that the events so far would not write, so that every row still traces to its calls. */
async function addTraces(
  { folder, state }: Ledgers,
  projected: Set<string>,
  add: (event: TraceEvent) => void,
): Promise<void> {
  for (const { name, file } of [...state.stages.values(), { name: "", file: RUN_FILES.judgements }]) {
    await scanSavedLines(snapshotPaths(folder, file), (text) => {
      const line = objectIn<SnapshotLine>(text);
      if (line?.id && !projected.has(lineKey(line))) add({ type: "trace", stage: name, line });
    });
  }
}

/** The most that anything says was spent. Calls that only a snapshot shows are held at the dearest that is known. */
function spendToKeep(
  ledgers: Ledgers,
  { manifest, checkpoint }: Witnesses,
  counted: number,
  dearestUsd: number | undefined,
): SpentEvent[] {
  const usage = manifest?.usage ?? {};
  const floors = [manifest?.spend ?? [], checkpoint?.spend ?? []].flat();
  const seen = sum(Object.values(usage).map(({ calls, reused_calls }) => calls + reused_calls));
  const charged = (checkpoint?.replies ?? 0) + (checkpoint?.reserved ?? 0);
  const unseen = ledgers.replies - Math.max(counted, seen, charged, manifest?.recovery?.replies ?? 0);
  if (unseen > 0) {
    const most = floors.reduce((leader, one) => (one.usd > leader.usd ? one : leader), ledgers.calls.spend());
    const heldUsd =
      dearestUsd === undefined
        ? Math.max(0, (most.max_usd ?? manifest?.spend.max_usd ?? 0) - most.usd)
        : unseen * dearestUsd;
    floors.push({ ...most, unknown_usd: most.unknown_usd + heldUsd, unknown_calls: most.unknown_calls + unseen });
  }
  return floors.map((spend) => ({ type: "spent", spend, usage }));
}

function capToKeep(
  { manifest, checkpoint }: Witnesses,
  commands: number,
  own: CapEvent | undefined,
  config: FlavorConfig,
): CapEvent | undefined {
  const told = [
    ...(checkpoint ? [{ commands: checkpoint.commands, maxUsd: checkpoint.spend.max_usd }] : []),
    ...(manifest ? [{ commands: manifest.history.length, maxUsd: manifest.spend.max_usd }] : []),
  ].sort((a, b) => b.commands - a.commands)[0];
  if (!told || (own && told.commands < commands) || told.maxUsd === own?.maxUsd) return undefined;
  return { type: "cap", maxUsd: told.maxUsd, byDefault: told.maxUsd === (config.max_cost ?? null) || undefined };
}

/** Writes at `target` a whole journal, from what is left of the run's own and from every other file of its folder. */
export async function mendJournal(folder: string, witnesses: Witnesses, target: string): Promise<Mended> {
  const { manifest, checkpoint } = witnesses;
  const damaged = join(folder, RUN_FILES.journal);
  const rows = new MendedRows(folder);
  const found: Survivors = { flavors: [], segments: [], history: [], drop: [], written: 0, rows };
  const moved = new Set<number>();
  const settled = new Map<string, number>();
  await salvage(damaged, (event, offset) => {
    if (collect(found, event, offset)) moved.add(offset);
    if (event.type === "reply" || event.type === "failure") settled.set(event.key, offset);
  });

  const flavor = await flavorToKeep(folder, found.flavors.at(-1), witnesses);
  assertEventNames(flavor);
  const config = savedConfig(flavor);
  const told = manifest?.history ?? [];
  const history = [...told, ...found.history.filter(({ at }) => at > (told.at(-1)?.at ?? ""))];
  const orderly = orderlyManifest(witnesses, history.length);
  const current = checkpoint && checkpoint.commands >= history.length ? checkpoint : undefined;
  const left =
    orderly?.outputs[RUN_FILES.dataset]?.sha256 ?? (current?.rowsBefore ? current.files[RUN_FILES.dataset] : undefined);
  const verified = left !== undefined && left === hashOf(join(folder, RUN_FILES.dataset));
  const seed = manifest?.seed ?? found.run?.seed ?? config.seed;
  const id = manifest?.recovery?.run_id ?? found.run?.id ?? newRunId(history[0]?.at);
  const stages = stageNames(folder, [...found.flavors, flavor], witnesses);
  await rows.readRejects();
  await rows.readSnapshots(stages.map((name, index) => snapshotFile(index, name)));
  const parts = planToKeep(
    found.segments,
    config,
    history,
    latestManifest(witnesses, history.length) !== undefined,
    manifest,
  );
  const segments = await rows.readDataset(parts, seed, manifest, verified);
  await rows.readOutputs(config, hashesLeft(witnesses));

  const ledgers = new Ledgers(folder);
  const file = new LineFile(target);
  const add = (event: RunJournalEvent): void => {
    ledgers.apply(event, file.lines);
    file.add(JSON.stringify(event));
  };
  try {
    const format = manifest?.format_version ?? found.run?.format ?? FORMAT_VERSION;
    add({ ...found.run, type: "run", format, id, seed });
    add({ ...flavor, version: 1, stages });
    for (const segment of segments) add({ type: "plan", segment });

    // Up to here another file knows what was spent, so a call whose outcome is lost need not be held at its worst.
    const covered = orderly ? Number.POSITIVE_INFINITY : (checkpoint?.journal.bytes ?? 0);
    const projected = new Set<string>();
    const isContradicted = await contradictions(folder, stages);
    let dearestUsd: number | undefined;
    await salvage(damaged, (event, offset) => {
      if (event.type === "send" || event.type === "batch-item") dearestUsd = Math.max(dearestUsd ?? 0, event.worstUsd);
      if (event.type === "send" && offset < covered && (settled.get(event.key) ?? 0) < offset) return;
      if (event.type === "flavor" && event.version > flavor.version) return;
      if (event.type === "trace") projected.add(lineKey(event.line));
      if (event.type === "reply" || event.type === "draw" || event.type === "value") {
        const line = snapshotLine(event, ledgers.state.stages);
        // A changed byte can leave a reply that still reads as one, and no row may be made from it.
        if (offset < covered && isContradicted(event.stage, line)) return;
        projected.add(lineKey(line));
      }
      if (event.type === "command" && event.flavor_version > ledgers.state.flavor.version) {
        add({ ...flavor, version: Math.min(event.flavor_version, flavor.version) });
      }
      if (!moved.has(offset)) add(event.type === "flavor" ? { ...event, stages } : event);
    });
    const counted = ledgers.replies;
    await addTraces(ledgers, projected, add);
    const sorted = orderly ? Number.POSITIVE_INFINITY : found.written;
    const horizon = Math.max(sorted, rowsBeforeKill(folder, witnesses));
    for (const event of rows.events(sorted, horizon, orderly?.status === "complete", verified)) add(event);

    add(flavor);
    // Rows are linted again unless the dataset is, to the byte, one that had passed this flavor, with its outputs.
    const isSameFlavor = flavor.version <= (history.at(-1)?.flavor_version ?? flavor.version);
    if (verified && isSameFlavor && !rows.mayLackOutputs) add({ type: "linted" });
    else add({ type: "drop", ids: [...found.drop, ...(manifest?.recovery?.drop ?? [])] });
    const cap = capToKeep(witnesses, history.length, ledgers.calls.cap, config);
    if (cap) add(cap);
    for (const event of spendToKeep(ledgers, witnesses, counted, dearestUsd)) add(event);
    for (const entry of history) add({ type: "command", ...entry });
    file.publish({ durable: true });
    return { ledgers, recovered: rows.recovered, cutOff: rows.cutOff };
  } finally {
    file.close();
  }
}
