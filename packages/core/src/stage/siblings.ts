import { addTo } from "../base/tally.js";
import type { Item } from "../store/events.js";
import type { DrySource } from "./fan-out-queue.js";

/** Rejections in one bucket, beyond those that its rows earn, after which a parent is passed over. */
const FREE_REJECTIONS = 10;

/** What a slot counts as under each of its ancestors. */
export interface Claim {
  bucket: string;
  /** The queue of its own item. Slots of one queue can share a call. */
  queue: string;
  axes: string[];
}

/** The slots that descend from one item. */
export class Load {
  rows = 0;
  /** Called when a slot leaves. */
  onRoom: (() => void) | undefined;
  private tally: Map<string, number> | undefined;
  /** The rows of earlier commands. Most of their items are full, and nobody asks for their counts. */
  private readonly earlier: Claim[] = [];
  /** In all buckets. It spares `isFailing` a look-up for each open parent of every slot. */
  private rejections = 0;

  count(key: string): number {
    return this.counts.get(key) ?? 0;
  }

  addEarlierRow(claim: Claim): void {
    this.rows++;
    if (this.tally) this.countRow(claim);
    else this.earlier.push(claim);
  }

  add(claim: Claim, step: 1 | -1): void {
    this.rows += step;
    this.countClaim(claim, step);
    if (step < 0) this.onRoom?.();
  }

  settle({ bucket }: Claim, outcome: "accepted" | "rejected"): void {
    addTo(this.counts, `${outcome} ${bucket}`, 1);
    if (outcome === "rejected") this.rejections++;
  }

  /** A candidate that is under way may yet pass, so it counts in the item's favour. */
  isFailing({ bucket }: Claim): boolean {
    if (this.rejections < FREE_REJECTIONS) return false;
    return (
      this.count(`rejected ${bucket}`) >= FREE_REJECTIONS * (1 + this.count(`accepted ${bucket}`)) + this.count(bucket)
    );
  }

  private get counts(): Map<string, number> {
    if (!this.tally) {
      this.tally = new Map();
      for (const claim of this.earlier.splice(0)) this.countRow(claim);
    }
    return this.tally;
  }

  private countRow(claim: Claim): void {
    this.countClaim(claim, 1);
    this.settle(claim, "accepted");
  }

  private countClaim({ bucket, queue, axes }: Claim, step: 1 | -1): void {
    const { counts } = this;
    for (const key of [bucket, ...axes]) addTo(counts, key, step);
    // An item that was drawn is not put back.
    if (step > 0) addTo(counts, queue, 1);
  }
}

export interface Parent {
  item: Item;
  load: Load;
  /** The queues for which nothing more can be had from it. */
  barren: Set<string>;
  /** Whether it passes its stage's rules. */
  isFit?: Promise<boolean>;
}

export interface SiblingOptions {
  /** How many slots an item takes before more items are wanted. */
  capacity: number;
  /** How many slots one call at each level below would serve. */
  batch: number;
  loadOf(item: Item): Load;
  /** At least `count` further items, or else fewer and why. */
  fetch(count: number): Promise<{ items: Item[]; dry?: DrySource }>;
}

/** The items of one source under one parent, which share that parent's slots evenly. */
export class Siblings {
  private readonly all = new Map<string, Parent>();
  /** Those with room. There are few, however large the corpus. */
  private readonly open = new Set<Parent>();
  private fetching: Promise<void> | undefined;
  private fetched = 0;
  private started = false;
  private dry: DrySource | undefined;

  constructor(private readonly options: SiblingOptions) {}

  /** Fetches more, unless there are `items` of them and room for `slots`. Undefined if there is nothing to wait for. */
  provide(claim: Claim, slots: number, items: number): Promise<void> | undefined {
    if (this.fetching || this.dry) return this.fetching;
    const { capacity, fetch } = this.options;
    let room = 0;
    for (const parent of this.open) {
      if (parent.load.rows >= capacity) this.open.delete(parent);
      else if (isUsable(parent, claim)) room += capacity - parent.load.rows;
    }
    const missing = Math.max(Math.ceil((slots - room) / capacity), items - this.fetched);
    if (missing <= 0) return undefined;
    // The first fetch brings back what earlier commands had, which may be enough.
    this.fetching = fetch(this.started ? missing : 0)
      .then(({ items, dry }) => {
        for (const item of items) this.add(item);
        this.dry ??= dry;
      })
      .finally(() => {
        [this.fetching, this.started] = [undefined, true];
      });
    return this.fetching;
  }

  /** The item with fewest of the bucket's slots. When no more can be had, those that are full take more. */
  choose(claim: Claim): Parent {
    const chosen =
      this.best(this.open, claim, (parent) => parent.load.rows < this.options.capacity && isUsable(parent, claim)) ??
      this.best(this.all.values(), claim, (parent) => isUsable(parent, claim)) ??
      this.best(this.all.values(), claim, ({ barren }) => !barren.has(claim.queue));
    if (chosen) return chosen;
    throw this.dry;
  }

  remove(parent: Parent): void {
    this.all.delete(parent.item.id);
    this.open.delete(parent);
    parent.load.onRoom = undefined;
  }

  giveUp(why: DrySource): void {
    this.dry ??= why;
  }

  private add(item: Item): void {
    if (this.all.has(item.id)) return;
    const parent = { item, load: this.options.loadOf(item), barren: new Set<string>() };
    this.fetched++;
    this.all.set(item.id, parent);
    parent.load.onRoom = () => void this.open.add(parent);
    this.open.add(parent);
  }

  private best(parents: Iterable<Parent>, claim: Claim, isEligible: (parent: Parent) => boolean): Parent | undefined {
    const { bucket, queue, axes } = claim;
    const rejected = `rejected ${bucket}`;
    const measures: ((load: Load) => number)[] = [
      (load) => load.count(bucket),
      (load) => load.rows,
      // Among equals, items already paid for come first, and then whatever keeps an axis from following the parents.
      (load) => Number(load.count(queue) % this.options.batch === 0),
      (load) => load.count(rejected),
      (load) => axes.reduce((slots, axis) => slots + load.count(axis), 0),
    ];
    const isBefore = (one: Load, other: Load): boolean => {
      for (const measure of measures) {
        const lead = measure(other) - measure(one);
        if (lead !== 0) return lead > 0;
      }
      return false;
    };
    let best: Parent | undefined;
    for (const parent of parents) if ((!best || isBefore(parent.load, best.load)) && isEligible(parent)) best = parent;
    return best;
  }
}

function isUsable({ barren, load }: Parent, claim: Claim): boolean {
  return !barren.has(claim.queue) && !load.isFailing(claim);
}
