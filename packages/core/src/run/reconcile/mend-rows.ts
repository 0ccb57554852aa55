import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { shortHash } from "../../base/hash.js";
import { itemAt } from "../../base/item-at.js";
import { objectIn } from "../../base/json.js";
import { entryOf } from "../../base/tally.js";
import type { FlavorConfig } from "../../flavor/schema.js";
import { countPlan, type PlanValues, type Segment } from "../../plan/plan.js";
import { slotsOf } from "../../plan/slots.js";
import { parseCandidateId } from "../../store/candidate-id.js";
import type {
  AcceptEvent,
  CandidateLabel,
  EditEvent,
  EngineEvent,
  RejectEvent,
  StartEvent,
} from "../../store/events.js";
import { hashOf } from "../../store/file-hash.js";
import { CHECK_STAGE, type RejectedLine, type SnapshotLine } from "../../store/lines.js";
import type { Manifest } from "../../store/manifest.js";
import { RUN_FILES, snapshotPaths } from "../../store/run-folder.js";
import { scanSavedLines } from "../../store/scan-lines.js";
import { MOST_DELETED_FROM_END, placeInDataset } from "./cut-short.js";
import { dropped, madeElsewhere, readLine, type StrayLine, valuesOf } from "./dataset-lines.js";
import type { PlanPart } from "./mend-setup.js";
import { isSound } from "./salvage.js";

interface Candidate {
  label: CandidateLabel;
  accept?: AcceptEvent;
  /** Of its `accept` in the damaged journal. */
  offset?: number;
  end?: RejectEvent;
  inDataset?: boolean;
}

/** Ends a candidate whose row the user may have deleted. Its replies would bring the row back, or its id name another. */
function givenUp(label: CandidateLabel, wasFinished: boolean): RejectEvent {
  const finding = wasFinished
    ? { rule: "dropped", message: `Deleted from ${RUN_FILES.dataset}.` }
    : { rule: "lost", message: `Unfinished, or deleted from ${RUN_FILES.dataset}: the journal no longer says which.` };
  return { type: "reject", ...label, stage: CHECK_STAGE, rule: finding.rule, findings: [finding], row: {} };
}

/** Every candidate that the damaged journal, the rejects or the dataset knows of, and how it ended. */
export class MendedRows {
  /** Rows that only the dataset still had. */
  recovered = 0;
  /** Some of those may lack their lines in other outputs. */
  mayLackOutputs = false;
  /** Rows that a dataset which is cut short once had. */
  cutOff = 0;
  private readonly slots = new Map<number, Candidate[]>();
  private values: PlanValues[] = [];
  private unreadable = false;
  /** That of the dataset's last line, if the journal has that line, and none before it has been changed. */
  private lastIntact: Candidate | undefined;

  constructor(private readonly folder: string) {}

  note(event: StartEvent | AcceptEvent | EditEvent | RejectEvent, offset?: number): Candidate {
    const { id, slot, candidate, bucket } = event;
    const others = entryOf(this.slots, slot, () => []);
    const found = others.find(({ label }) => label.id === id) ?? { label: { id, slot, candidate, bucket } };
    if (!others.includes(found)) others.push(found);
    if ("line" in event) Object.assign(found, { accept: { ...event, type: "accept" }, offset: found.offset ?? offset });
    else if (event.type !== "start") found.end ??= event;
    return found;
  }

  async readRejects(): Promise<void> {
    await scanSavedLines(join(this.folder, RUN_FILES.rejected), (text) => {
      const line = objectIn<RejectedLine>(text);
      const named = parseCandidateId(String(line?.id));
      const candidate = named?.slot === line?.slot ? (named?.candidate ?? 0) : 0;
      const event = { ...line, type: line?.stage === CHECK_STAGE ? "revoke" : "reject", candidate } as RejectEvent;
      if (isSound(event)) this.note(event);
    });
  }

  /** Only the snapshots may still know that an id has been used. */
  async readSnapshots(files: readonly string[]): Promise<void> {
    for (const file of files) {
      await scanSavedLines(snapshotPaths(this.folder, file), (text) => {
        const { id = "", bucket = "" } = objectIn<SnapshotLine>(text) ?? {};
        const named = parseCandidateId(String(id));
        if (named) this.note({ type: "start", ...named, id, bucket });
      });
    }
  }

  /** Puts the dataset's rows in their slots, and returns the plan. `verified` means that the file is as Agar left it. */
  async readDataset(
    parts: readonly PlanPart[],
    seed: number,
    known: Pick<Manifest, "buckets" | "axes"> | undefined,
    verified: boolean,
  ): Promise<Segment[]> {
    const segments = parts.map(({ segment }) => segment);
    const planned = [...slotsOf(segments, seed)].map(({ values }) => values);
    const owners = parts.flatMap((part) => Array.from({ length: countPlan([part.segment]).total }, () => part));
    const counts = countPlan(segments);
    const buckets = Object.keys(known?.buckets ?? counts.buckets);
    const axes = Object.keys(known?.axes ?? counts.cells);
    this.values = [...planned];

    const hasImports = segments.some((segment) => "slots" in segment);
    const isTaken = (slot: number): boolean => this.slots.get(slot)?.some(({ inDataset }) => inDataset) === true;
    const fits = (slot: number, stray: StrayLine): boolean =>
      !isTaken(slot) &&
      (!hasImports ||
        owners[slot]?.guessed === true ||
        Object.entries(planned[slot] ?? {}).every(
          ([key, value]) => String(stray.record.labels[key] ?? value).toLowerCase() === String(value).toLowerCase(),
        ));
    const strays = await this.matchDataset(verified);
    // A row that a verified dataset lacks is one whose line in the journal was changed.
    const holds = ({ accept, end, inDataset }: Candidate): unknown => end ?? (accept && (inDataset || !verified));
    // Last first, so that taken slots come off the end and no later row passes over them again.
    const open = [...owners.keys()]
      .filter((slot) => "slots" in itemAt(owners, slot).segment && !this.slots.get(slot)?.some(holds))
      .reverse();
    const numberOf = ({ record }: StrayLine): number => parseCandidateId(record.id ?? "")?.candidate ?? 0;
    // New candidates are numbered above those of a corpus made elsewhere, so they have first claim on their slots.
    for (const stray of hasImports ? strays.sort((a, b) => numberOf(b) - numberOf(a)) : strays) {
      const { line, record } = stray;
      const named = parseCandidateId(record.id ?? "");
      if (record.id && named && named.slot < planned.length && fits(named.slot, stray)) {
        this.recover({ type: "accept", ...named, id: record.id, bucket: "", line });
        continue;
      }
      const labels = valuesOf(stray, buckets, axes);
      while (open.length > 0 && isTaken(itemAt(open, -1))) open.pop();
      const position = labels ? open.findLastIndex((slot) => fits(slot, stray)) : -1;
      // What finds no slot is taken in afterwards, as a row that the user added.
      if (!labels || position < 0) continue;
      const slot = itemAt(open.splice(position, 1), 0);
      this.recover(madeElsewhere(stray, slot, labels));
    }

    for (const [slot, { guessed }] of owners.entries()) {
      const last = guessed ? this.slots.get(slot)?.findLast(({ accept, end }) => accept ?? end) : undefined;
      const stray = last && readLine(last.accept?.line ?? JSON.stringify(last.end?.row));
      const own = stray && valuesOf(stray, buckets, axes);
      if (own) this.values[slot] = own.bucket === planned[slot]?.bucket ? { ...planned[slot], ...own } : own;
    }
    const have = countPlan([{ slots: this.values }]).buckets;
    for (const [slot, { bucket }] of this.values.entries()) {
      if (bucket) continue;
      const short =
        buckets.find((name) => (have[name] ?? 0) < (known?.buckets[name]?.planned ?? 0)) ?? itemAt(buckets, 0);
      have[short] = (have[short] ?? 0) + 1;
      this.values[slot] = { bucket: short };
    }
    return parts.map((part) => {
      const range = [owners.indexOf(part), owners.lastIndexOf(part) + 1];
      const slots = this.values.slice(...range);
      return !part.guessed || isDeepStrictEqual(slots, planned.slice(...range)) ? part.segment : { slots };
    });
  }

  /** Takes the lines of each output with its own layout: all of them if it has the hash given, or else those lost. */
  async readOutputs({ outputs }: FlavorConfig, hashes: Record<string, string | undefined>): Promise<void> {
    const rows = new Map(this.all().flatMap(({ accept }) => (accept ? [[accept.id, accept]] : [])));
    for (const [name, { file, record }] of Object.entries(outputs)) {
      if (!record) continue;
      const path = join(this.folder, file);
      const verified = hashOf(path) === hashes[file];
      this.mayLackOutputs ||= this.recovered > 0 && (!verified || !hashes[file]);
      await scanSavedLines(path, (line) => {
        const row = rows.get(readLine(line)?.record.id ?? "");
        if (row && (verified || !row.outputs?.[name])) row.outputs = { ...row.outputs, [name]: line };
      });
    }
    for (const row of rows.values()) {
      row.outputs &&= Object.fromEntries(Object.entries(row.outputs).filter(([name]) => name in outputs));
    }
  }

  /**
   * Each slot's story, in order. Rows that the dataset lacks come before the `written` event if they were in it once,
   * and so count as deleted: those before `horizon` in the damaged journal. At `sorted`, the dataset was last written
   * whole. `filled` says that no slot was empty.
   */
  *events(sorted: number, horizon: number, filled: boolean, verified: boolean): Generator<EngineEvent> {
    const inDataset = this.all().filter(({ inDataset }) => inDataset);
    const newest = inDataset.reduce((most, { offset = 0 }) => Math.max(most, offset), horizon);
    this.cutOff = this.countCutOff(sorted, newest);
    const trusted = inDataset.length > 0 && !this.unreadable && this.cutOff === 0;
    const buckets = new Set(this.values.map(({ bucket }) => bucket));
    const lagging: (AcceptEvent | RejectEvent)[] = [];
    for (const [slot, { bucket }] of this.values.entries()) {
      const candidates = (this.slots.get(slot) ?? []).sort((a, b) => a.label.candidate - b.label.candidate);
      const mayBeDeleted = trusted && !verified && !candidates.some(({ accept, end }) => accept && !end);
      for (const one of candidates) {
        // An edit of the shares may have given the slot to another bucket since.
        const label = { ...one.label, bucket: one.end && buckets.has(one.label.bucket) ? one.label.bucket : bucket };
        const isLast = one === candidates.at(-1);
        const line = one.end?.type === "revoke" ? JSON.stringify(one.end.row) : undefined;
        const accept =
          (one.accept ?? (line && { type: "accept", line })) &&
          ({ type: "accept", line, ...one.accept, ...label } as AcceptEvent);
        if (!accept && !one.end && !isLast) continue;
        if (label.candidate > 0) yield { type: "start", ...label };
        if (accept && isLast && !one.end && !one.inDataset && !(trusted && (one.offset ?? 0) < newest))
          lagging.push(accept);
        else if (accept) yield accept;
        const end = one.end && ({ ...one.end, ...label, type: accept ? "revoke" : "reject" } as const);
        // A killed fix had yet to remove it. Any earlier, it would make the dataset look like an old copy.
        if (end && isLast && one.inDataset) lagging.unshift(end);
        else if (end) yield end;
        else if (accept && !isLast) yield dropped(accept, "A later candidate took its slot.");
        else if (!accept && mayBeDeleted) yield givenUp(label, filled);
      }
    }
    yield { type: "written" };
    yield* lagging;
  }

  private all(): Candidate[] {
    return [...this.slots.values()].flat();
  }

  /** Decided here, since the mended journal no longer has the rows in the order in which they came. */
  private countCutOff(sorted: number, newest: number): number {
    if (!this.lastIntact) return 0;
    const placeOf = ({ label, offset = 0 }: Candidate): number => placeInDataset(label.slot, offset, sorted);
    const last = placeOf(this.lastIntact);
    const lacking = this.all().filter(({ offset = newest, end, inDataset }) => offset < newest && !end && !inDataset);
    return lacking.length > MOST_DELETED_FROM_END && lacking.every((one) => placeOf(one) > last) ? lacking.length : 0;
  }

  private recover(accept: AcceptEvent): void {
    this.note(accept).inDataset = true;
    this.recovered++;
  }

  /** Returns the lines that are no known candidate's. */
  private async matchDataset(verified: boolean): Promise<StrayLine[]> {
    const byLine = new Map<string, Candidate[]>();
    const byId = new Map<string, Candidate>();
    for (const one of this.all()) {
      if (one.accept) entryOf(byLine, shortHash(one.accept.line), () => []).push(one);
      if (one.accept || one.end) byId.set(one.label.id, one);
    }
    const strays: StrayLine[] = [];
    let isChanged = false;
    await scanSavedLines(join(this.folder, RUN_FILES.dataset), (line) => {
      const same = byLine.get(shortHash(line))?.shift();
      const stray = same ? undefined : readLine(line);
      const known = same ?? byId.get(stray?.record.id ?? "");
      isChanged ||= !same && known !== undefined;
      this.lastIntact = isChanged ? undefined : same;
      if (known && (same || !known.inDataset)) {
        known.inDataset = true;
        if (verified && known.accept) known.accept.line = line;
      } else if (stray) strays.push(stray);
      else this.unreadable = true;
    });
    return strays;
  }
}
