import { type EventLoopUtilization, performance } from "node:perf_hooks";
import { messageOf } from "../base/errors.js";
import { currentJob, inform, warn } from "../base/job.js";
import { entryOf } from "../base/tally.js";
import type { Mark } from "../store/file-hash.js";
import type { Journal } from "../store/journal.js";
import { BLOCK_BYTES } from "../store/journal-block.js";
import { Packer } from "../store/pack.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { Ledgers, RunJournalEvent } from "./ledgers.js";
import type { Snapshots } from "./snapshots.js";

/** A smaller run stays plain, for reading by eye. */
const LARGE_JOURNAL_BYTES = 8e6;
/** Packing a journal copies the blocks that it has, so it waits for this much more. */
const LEAST_PLAIN_BYTES = 1e6;
/** A command whose own thread is busy for less of the time than this is waiting for models, and has time to spare. */
const BUSY_SHARE = 0.5;
/** The user waits for the last lines. Packing this many thoroughly adds under 0.5% to the wait for models. */
const LAST_BYTES_PER_IDLE_MS = 50;
const FAN_OUT_OWNER = /^[^/]+\/[0-9a-f]+\/\d+$/;

/**
 * Compresses a large run once it is complete, and from then on each command's lines in its snapshots. Plain lines go
 * only once they are packed, so a failure or a kill costs only room.
 */
export class RunPacker {
  /** By the plain file's name. */
  private readonly packers = new Map<string, Packer>();
  private working: Promise<void> | undefined;
  private isEnding = false;
  private readonly loopAtStart = performance.eventLoopUtilization();

  constructor(
    private readonly journal: Journal<RunJournalEvent>,
    private readonly ledgers: Ledgers,
    private readonly snapshots: Snapshots,
  ) {}

  /** Works ahead while the command waits for models. One piece at a time leaves the other threads free to sync. */
  advance(): void {
    if (this.working || this.isEnding || !this.isLarge || this.isOneBlock) return;
    const work = async (): Promise<void> => {
      for (let next = this.nextPiece(); next && !this.isEnding; next = this.nextPiece())
        await next[0].step(next[1], this.loop.utilization < BUSY_SHARE ? "thorough" : "quick");
    };
    // After a failure it stays busy, and `finish` tries again and says what is wrong.
    this.working = work().then(
      () => {
        this.working = undefined;
      },
      () => this.discard(),
    );
  }

  /** Returns whether it tried. The journal may then be closed. */
  async finish(isComplete: boolean): Promise<boolean> {
    const { journal, snapshots } = this;
    const { signal } = currentJob();
    const isDue = isComplete && this.isLarge;
    if (!isDue && !snapshots.isPacked) return false;
    if (!snapshots.isPacked) inform("Compressing the journal, and each snapshot to NAME.jsonl.gz.");
    await this.stopWork();
    const jobs = snapshots.unpacked().map(async ([name, end]) => {
      const packer = this.packerOf(name);
      await this.takeRest(packer, end, signal);
      snapshots.replaceWith(name, packer);
    });
    if (isDue && journal.size - journal.file.packed.bytes >= LEAST_PLAIN_BYTES) jobs.push(this.finishJournal(signal));
    for (const result of await Promise.allSettled(jobs)) {
      if (result.status === "rejected" && !signal?.aborted)
        warn(`Some of ${this.ledgers.folder} stays uncompressed. ${messageOf(result.reason)}`);
    }
    return true;
  }

  async close(): Promise<void> {
    await this.stopWork();
    this.discard();
  }

  private get isLarge(): boolean {
    return this.ledgers.state.run.format > 1 && this.journal.size >= LARGE_JOURNAL_BYTES;
  }

  private get isOneBlock(): boolean {
    return this.journal.size < BLOCK_BYTES;
  }

  private get loop(): EventLoopUtilization {
    return performance.eventLoopUtilization(this.loopAtStart);
  }

  private takeRest(packer: Packer, end: Mark, signal: AbortSignal | undefined): Promise<void> {
    const isBrief = this.isOneBlock || packer.bytesBefore(end) <= this.loop.idle * LAST_BYTES_PER_IDLE_MS;
    return packer.finish(end, isBrief ? "thorough" : "quick", signal);
  }

  private nextPiece(): [Packer, Mark] | undefined {
    const { mark, file } = this.journal;
    const ends = this.snapshots.unpacked();
    if (mark.bytes - file.packed.bytes >= BLOCK_BYTES) ends.push([RUN_FILES.journal, mark]);
    const [name, end] = ends.find(([name, end]) => this.packerOf(name).hasPiece(end)) ?? [];
    return name && end ? [this.packerOf(name), end] : undefined;
  }

  private packerOf(name: string): Packer {
    return entryOf(this.packers, name, () =>
      name === RUN_FILES.journal ? Packer.ofJournal(this.journal.file) : this.snapshots.packerOf(name),
    );
  }

  private async finishJournal(signal: AbortSignal | undefined): Promise<void> {
    const { journal } = this;
    if (!this.isOneBlock) this.gatherFanOuts();
    await journal.close();
    const packer = this.packerOf(RUN_FILES.journal);
    await this.takeRest(packer, journal.mark, signal);
    packer.publish();
  }

  /** A top-up reads the fan-outs' replies for their spare items. Scattered, they would have it unpack every block. */
  private gatherFanOuts(): void {
    const { journal } = this;
    const offsets = [...this.ledgers.calls.outcomeOffsets((owner) => FAN_OUT_OWNER.test(owner))];
    for (const offset of offsets.filter((one) => one >= journal.file.packed.bytes)) {
      const event = journal.read(offset);
      if (event.type !== "reply") continue;
      const { prompt: _, ...of } = event;
      void journal.append({ type: "copy", of });
    }
  }

  private async stopWork(): Promise<void> {
    this.isEnding = true;
    await this.working;
  }

  private discard(): void {
    for (const packer of this.packers.values()) packer.close();
    this.packers.clear();
  }
}
