import { crc32 } from "node:zlib";
import { entryOf, increment } from "../base/tally.js";
import type { Segment } from "../plan/plan.js";
import { promptId } from "../record/prompt-id.js";
import { onceId, parseCandidateId } from "./candidate-id.js";
import type {
  AcceptEvent,
  DrawEvent,
  EditEvent,
  EngineEvent,
  FlavorEvent,
  Item,
  RejectEvent,
  RunEvent,
  ValueEvent,
} from "./events.js";
import type { BucketTally, HistoryEntry, StageTally } from "./manifest.js";
import { assertEventNames } from "./own-names.js";
import { snapshotFile } from "./run-folder.js";

type Counts = Omit<BucketTally, "planned" | "unfinished">;

/** What an unfinished candidate, or a fan-out's call, has already journalled. */
interface Progress {
  items: Map<string, Item>;
  /** Retries and values, so that doing the same work again after a resume records nothing twice. */
  noted: Set<string>;
}

const CHANGES: ReadonlySet<string> = new Set(["flavor", "edit", "revoke", "linted"]);

export function noteKey({ type, stage, attempt }: { type: string; stage: string; attempt: number }): string {
  return `${type} ${stage} ${attempt}`;
}

/** The ids of the items that a stage's item descends from, by stage. */
export function ancestorsOf({ values }: Item, stage: string): Record<string, string> {
  const names = Object.keys(values).filter((name) => name !== stage && `${name}_invented` in values);
  return Object.fromEntries(names.map((name) => [name, String(values[`${name}_id`])]));
}

/** A run as a fold of its journal. It keeps two numbers per row, and more only for what is unfinished. */
export class RunState {
  run!: RunEvent;
  flavor!: FlavorEvent;
  readonly segments: Segment[] = [];
  readonly history: HistoryEntry[] = [];
  readonly stages = new Map<string, StageTally>();
  readonly buckets = new Map<string, Counts>();
  /** By slot: where its accepted row stands in the journal, or 0. */
  readonly rowOffsets: number[] = [];
  /** By slot: the CRC-32 of that row's line, as a signed integer. */
  readonly rowChecksums: number[] = [];
  /** By empty slot: the number of its last candidate to be rejected. */
  readonly lastRejected = new Map<number, number>();
  readonly started = new Set<string>();
  readonly progress = new Map<string, Progress>();
  /** By stage: the ids of the items drawn. */
  readonly drawn = new Map<string, Set<string>>();
  /** By source. */
  readonly lastDraw = new Map<string, DrawEvent>();
  /** The parent of each call of a nested fan-out. */
  readonly parentDraws: DrawEvent[] = [];
  /** By slot and nested fan-out: what its last accepted row descends from. */
  readonly ancestors = new Map<number, Record<string, Record<string, string>>>();
  /** By `once` stage. */
  readonly once = new Map<string, Pick<ValueEvent, "value" | "recipe">>();
  /** With `count: all`: the bucket of each slot whose input row was rejected, and which therefore stays empty. */
  readonly passedOver = new Map<number, string>();
  readonly importedPrompts = new Set<string>();
  /** Set while the accepted rows have not all been linted under the flavor in force. */
  lintDue: { drop: Set<string>; revision?: string } | undefined;
  revisions = 0;
  /** For each row taken back: where it stands in the journal, and where it was taken back. */
  readonly revoked: { row: number; at: number }[] = [];
  /** Where in the journal the dataset was last written whole, the last command began, and a row or rule last changed. */
  readonly last = { written: 0, command: 0, changed: 0 };
  /** The dataset's hash at each orderly stop. */
  readonly datasets = new Set<string>();
  /** Some rows are the user's own wording, and have yet to be linted. */
  edited = false;
  /** Rows made elsewhere may have ids of our own form, so new candidates are numbered above theirs. */
  private importedCandidates = 0;

  apply(event: EngineEvent, offset: number): void {
    if (CHANGES.has(event.type)) this.last.changed = offset;
    switch (event.type) {
      case "run":
        this.run = event;
        break;
      case "flavor":
        assertEventNames(event);
        this.flavor = event;
        this.lintDue ??= { drop: new Set() };
        for (const name of event.stages) {
          const file = snapshotFile(this.stages.size, name);
          entryOf(this.stages, name, () => ({ name, file, rejected: {}, retried: {} }));
        }
        break;
      case "command": {
        const { type: _, ...entry } = event;
        this.history.push(entry);
        this.last.command = offset;
        break;
      }
      case "plan":
        this.segments.push(event.segment);
        break;
      case "start":
        this.started.add(event.id);
        this.passedOver.delete(event.slot);
        this.countsOf(event.bucket).candidates++;
        break;
      case "draw":
        if (parseCandidateId(event.id)) this.progressOf(event.id).items.set(event.stage, event.item);
        else this.parentDraws.push(event);
        // A slot that stands for its own input row takes nothing from the others.
        if (event.source) entryOf(this.drawn, event.stage, () => new Set()).add(event.item.id);
        if (!event.item.findings) this.lastDraw.set(event.source, event);
        break;
      case "retry":
        increment(this.stages.get(event.stage)?.retried ?? {}, event.rule);
        this.progressOf(event.id).noted.add(noteKey(event));
        break;
      case "value":
        if (event.id === onceId(event.stage)) this.once.set(event.stage, event);
        else this.progressOf(event.id).noted.add(noteKey(event));
        break;
      case "accept":
        this.place(event, offset);
        this.lastRejected.delete(event.slot);
        this.countsOf(event.bucket).accepted++;
        if (event.candidate === 0) this.imported(event);
        this.keepAncestors(event);
        this.finish(event.id);
        break;
      case "edit":
        if (!this.rowOffsets[event.slot]) this.added(event);
        this.place(event, offset);
        this.lintDue ??= { drop: new Set() };
        this.edited = true;
        break;
      case "reject":
      case "revoke":
        if (event.type === "revoke") this.revoked.push({ row: this.rowOffsets[event.slot] ?? 0, at: offset });
        this.reject(event);
        break;
      case "written":
        this.last.written = offset;
        if (event.sha256) this.datasets.add(event.sha256);
        break;
      case "trace": {
        const { id, from, output, recipe } = event.line;
        if (id === onceId(event.stage)) this.once.set(event.stage, { value: output, recipe });
        if (from && typeof output === "string") entryOf(this.drawn, event.stage, () => new Set()).add(promptId(output));
        break;
      }
      case "drop":
        this.lintDue ??= { drop: new Set() };
        for (const id of event.ids) this.lintDue.drop.add(id);
        break;
      case "reopen":
        this.passedOver.clear();
        break;
      case "revision":
        this.revisions++;
        Object.assign(this.lintDue ?? {}, { revision: event.file });
        break;
      case "linted":
        this.lintDue = undefined;
        this.edited = false;
    }
  }

  /** The outputs of the `once` stages. Until a row rests on them, an edit may still have them made again. */
  shared(): Record<string, unknown> {
    return Object.fromEntries(
      this.rowOffsets.length > 0 ? [...this.once].map(([name, { value }]) => [name, value]) : [],
    );
  }

  /** Whether a slot has yet to be tried, or tried again. */
  isOpen(slot: number): boolean {
    return !this.rowOffsets[slot] && !this.passedOver.has(slot);
  }

  /** The first slot that has yet to be filled, which may lie past the plan. */
  firstOpen(): number {
    let slot = 0;
    while (!this.isOpen(slot)) slot++;
    return slot;
  }

  /** Whether rows have only been added since an offset. */
  hasOnlyGrownSince(offset: number): boolean {
    return !this.lintDue && this.last.changed < offset;
  }

  nextCandidate(slot: number): number {
    return Math.max(this.lastRejected.get(slot) ?? 0, this.importedCandidates) + 1;
  }

  countsOf(bucket: string): Counts {
    return entryOf(this.buckets, bucket, () => ({
      candidates: 0,
      accepted: 0,
      rejected: 0,
      rejected_by_rule: {},
      rejected_by_stage: {},
    }));
  }

  private place({ slot, line }: AcceptEvent | EditEvent, offset: number): void {
    // Filled in order, or the engine would turn the array into a slow, large dictionary.
    while (this.rowOffsets.length < slot) {
      this.rowOffsets.push(0);
      this.rowChecksums.push(0);
    }
    this.rowOffsets[slot] = offset;
    this.rowChecksums[slot] = crc32(line) | 0;
  }

  private added({ id, slot, bucket }: EditEvent): void {
    const counts = this.countsOf(bucket);
    counts.candidates++;
    counts.accepted++;
    const named = parseCandidateId(id);
    if (named && named.slot >= slot) this.importedCandidates = Math.max(this.importedCandidates, named.candidate);
  }

  private keepAncestors({ id, slot }: AcceptEvent): void {
    for (const [stage, item] of this.progress.get(id)?.items ?? []) {
      const ancestors = ancestorsOf(item, stage);
      if (Object.keys(ancestors).length > 0)
        entryOf(this.ancestors, slot, (): Record<string, typeof ancestors> => ({}))[stage] = ancestors;
    }
  }

  private imported({ id, bucket, prompt }: AcceptEvent): void {
    this.countsOf(bucket).candidates++;
    if (prompt) this.importedPrompts.add(prompt);
    this.importedCandidates = Math.max(this.importedCandidates, parseCandidateId(id)?.candidate ?? 0);
  }

  private progressOf(id: string): Progress {
    return entryOf(this.progress, id, () => ({ items: new Map(), noted: new Set() }));
  }

  private finish(id: string): void {
    this.started.delete(id);
    this.progress.delete(id);
  }

  private reject({ type, id, slot, candidate, bucket, stage, rule, byHand }: RejectEvent): void {
    const counts = this.countsOf(bucket);
    counts.rejected++;
    increment(counts.rejected_by_rule, rule);
    increment(counts.rejected_by_stage, stage);
    increment(this.stages.get(stage)?.rejected ?? {}, rule);
    this.lastRejected.set(slot, candidate);
    this.finish(id);
    if (type === "reject" && this.flavor.config.count === "all" && this.stages.has(stage))
      this.passedOver.set(slot, bucket);
    if (type === "reject") return;
    counts.accepted--;
    this.rowOffsets[slot] = 0;
    const command = this.history.at(-1);
    if (command && !byHand)
      Object.assign(command, { removed: (command.removed ?? 0) + 1, revision: this.lintDue?.revision });
  }
}
