import { itemAt } from "../base/item-at.js";
import { entryOf } from "../base/tally.js";
import { isSource, isStocked, itemsPerCall, routeOf, type SourceStage, type StockStage } from "../flavor/route.js";
import type { PlanValues, Slot } from "../plan/plan.js";
import { slotsOf } from "../plan/slots.js";
import { candidateId } from "../store/candidate-id.js";
import type { DrawEvent, Item } from "../store/events.js";
import { ancestorsOf } from "../store/run-state.js";
import type { StageContext } from "./context.js";
import { DrySource, drawMany, type FanOutQueue, type QueueOptions } from "./fan-out-queue.js";
import type { Level } from "./level.js";
import { ParentCalls } from "./parent-calls.js";
import { type Claim, Load, type Parent, type SiblingOptions, Siblings } from "./siblings.js";

const MAX_KNOWN_VALUES = 10_000;
/** The eldest items are bought for this many slots at a time, so a large run has rows before it has all its parents. */
const SLOTS_AHEAD = 512;
/** Parents that fail their rules, or bear nothing, before a source is given up. Each good one earns ten more. */
const MAX_FAILURES = { unfit: 30, barren: 8 };

/** What the nests need of the sources that they are made of. */
export interface Suppliers {
  levelsOf(stage: SourceStage, values: PlanValues): Level[];
  openQueue(level: Level, values: PlanValues, parent: QueueOptions["parent"], isLast: boolean): FanOutQueue;
  drawFromPool(level: Level, values: PlanValues): Promise<Item>;
  promptIds(stage: StockStage): ReadonlySet<string>;
}

/** A slot's place under its ancestors, while its candidate is under way. */
interface Hold {
  root: string;
  claim: Claim;
  loads: Load[];
}

interface Demand {
  planned: number;
  /** Slots that have no place yet. */
  waiting: number;
  /** The most rows that one item had when the command began. */
  most: number;
  /** How many items to have from the start. */
  items: number;
}

/**
 * A few new parents could not catch up with full ones, so a small top-up asks more of those that there are. Among
 * hundreds, a few that lag are not worth buying all at once for.
 */
function stretched(demand: Demand, size: number, batch: number): number {
  const calls = Math.max(1, Math.floor(demand.planned / (size * Math.max(1, demand.most - 1))));
  if (calls * size * batch >= demand.planned || calls * size > SLOTS_AHEAD || demand.most < 2) return batch;
  demand.items = calls * size;
  return Math.ceil(demand.planned / demand.items);
}

function claimOf({ bucket, ...axes }: PlanValues, levels: Level[]): Claim {
  const queue = itemAt(levels, -1).name;
  return { bucket: `bucket=${bucket}`, queue, axes: Object.entries(axes).map(([axis, value]) => `${axis}=${value}`) };
}

/** Spreads the slots of nested fan-outs evenly over their parents, at every level and in every bucket. */
export class Nests {
  private readonly calls: ParentCalls;
  /** By stage and item. */
  private readonly loads = new Map<string, Map<string | undefined, Load>>();
  private readonly holds = new Map<number, Map<string, Hold>>();
  private readonly siblings = new Map<string, Siblings>();
  private readonly queues = new Map<string, FanOutQueue>();
  /** By eldest queue. */
  private readonly demand = new Map<string, Demand>();
  /** By a pool's files: the slots that use a prompt up, and those that descend from one. */
  private readonly poolDemand = new Map<string, { direct: number; nested: number }>();
  private readonly outcomes = new Map<string, { good: number; bad: number; why?: DrySource }>();

  constructor(
    private readonly context: StageContext,
    private readonly suppliers: Suppliers,
    reusedDraws: readonly DrawEvent[],
  ) {
    this.calls = new ParentCalls(context, reusedDraws);
    const { state, flavor } = context;
    // Many slots have the same values, and naming their queues is most of the work.
    const known = new Map<string, { levels: Level[]; claim: Claim }[]>();
    for (const slot of slotsOf(state.segments, state.run.seed)) {
      if (known.size > MAX_KNOWN_VALUES) known.clear();
      const lineages = entryOf(known, JSON.stringify(slot.values), () =>
        routeOf(flavor.stages, slot.values)
          .filter(isSource)
          .map((stage) => suppliers.levelsOf(stage, slot.values))
          .map((levels) => ({ levels, claim: claimOf(slot.values, levels) })),
      );
      for (const { levels, claim } of lineages) this.count(slot, levels, claim);
    }
  }

  async draw(slot: Slot, levels: Level[]): Promise<Item> {
    const last = itemAt(levels, -1);
    const outcomes = this.outcomesOf(`barren ${last.name}`);
    for (let hold = this.begin(slot, levels, "rejected"); ; hold = this.begin(slot, levels)) {
      let parent: Parent | undefined;
      try {
        if (outcomes.bad >= MAX_FAILURES.barren + 10 * outcomes.good) throw outcomes.why;
        let isFit = true;
        for (let depth = 0; isFit && depth < levels.length - 1; depth++) {
          const siblings = this.siblingsAt(depth, levels, slot.values, parent?.item);
          const provide = (): Promise<void> | undefined => siblings.provide(hold.claim, ...this.wanted(depth, levels));
          // Nothing is awaited between leaving a place and choosing one, so a replacement finds its own still free.
          for (let fetching = provide(); fetching; fetching = provide()) await fetching;
          parent = siblings.choose(hold.claim);
          this.join(hold, parent.load);
          parent.isFit ??= this.vet(itemAt(levels, depth), siblings, parent, slot.values);
          isFit = await parent.isFit;
        }
        if (!isFit) continue;
        const item = await this.queueAt(levels.length - 1, levels, slot.values, parent?.item).draw();
        outcomes.good++;
        return item;
      } catch (error) {
        if (!(error instanceof DrySource) || !parent) throw error;
        outcomes.bad += Number(!parent.barren.has(last.name));
        outcomes.why = error;
        parent.barren.add(last.name);
      }
    }
  }

  /** Counts an item that the slot has from elsewhere. */
  place(slot: Slot, levels: Level[], item: Item): void {
    const ancestors = ancestorsOf(item, itemAt(levels, -1).stage.name);
    const hold = this.begin(slot, levels, "rejected");
    for (const { stage } of levels.slice(0, -1)) this.join(hold, this.loadOf(stage, ancestors[stage.name]));
  }

  accepted(slot: number): void {
    for (const { claim, loads } of this.holds.get(slot)?.values() ?? []) {
      for (const load of loads) load.settle(claim, "accepted");
    }
    this.holds.delete(slot);
  }

  private count(slot: Slot, levels: Level[], claim: Claim): void {
    const { state } = this.context;
    const [root, last] = [itemAt(levels, 0), itemAt(levels, -1).stage.name];
    if (isStocked(root.stage)) this.demandOn(root.stage)[levels.length > 1 ? "nested" : "direct"]++;
    if (levels.length === 1) return;
    const isFilled = Boolean(state.rowOffsets[slot.index]);
    const ancestors = isFilled ? state.ancestors.get(slot.index)?.[last] : undefined;
    if (isFilled && !ancestors) return;
    const demand = this.demandOf(root.name);
    demand.planned++;
    if (ancestors) {
      for (const { stage } of levels.slice(0, -1)) {
        const load = this.loadOf(stage, ancestors[stage.name]);
        load.addEarlierRow(claim);
        if (stage === root.stage) demand.most = Math.max(demand.most, load.rows);
      }
      return;
    }
    demand.waiting++;
    const drawn = state.progress.get(candidateId(slot.index, state.nextCandidate(slot.index)))?.items.get(last);
    if (drawn) this.place(slot, levels, drawn);
  }

  /** Gives up the slot's last place. */
  private begin({ index, values }: Slot, levels: Level[], outcome?: "rejected"): Hold {
    const holds = entryOf(this.holds, index, () => new Map<string, Hold>());
    const claim = claimOf(values, levels);
    const hold = entryOf(holds, claim.queue, () => ({ root: itemAt(levels, 0).name, claim, loads: [] }));
    if (hold.loads.length > 0) this.demandOf(hold.root).waiting++;
    for (const load of hold.loads.splice(0)) {
      load.add(claim, -1);
      if (outcome) load.settle(claim, outcome);
    }
    return hold;
  }

  private join(hold: Hold, load: Load): void {
    if (hold.loads.push(load) === 1) this.demandOf(hold.root).waiting--;
    load.add(hold.claim, 1);
  }

  private async vet({ stage, name }: Level, siblings: Siblings, parent: Parent, values: PlanValues): Promise<boolean> {
    const { item } = parent;
    const [finding] = item.findings ?? (await this.context.gate.checkOutput(stage, item.values, { labels: values }));
    const outcomes = this.outcomesOf(`unfit ${name}`);
    outcomes[finding ? "bad" : "good"]++;
    if (!finding) return true;
    siblings.remove(parent);
    if (outcomes.bad >= MAX_FAILURES.unfit + 10 * outcomes.good) siblings.giveUp(new DrySource(stage.name, finding));
    return false;
  }

  /** How many slots there should be room for, and how many items there should be. */
  private wanted(depth: number, levels: Level[]): [slots: number, items: number] {
    if (depth > 0) return [1, 0];
    const { stage, name } = itemAt(levels, 0);
    const { planned, waiting, items } = this.demandOf(name);
    const ahead = Math.max(1, Math.min(Math.ceil(waiting * this.context.affordableShare()), SLOTS_AHEAD));
    return [ahead, isStocked(stage) ? Math.round((planned - waiting + ahead) / this.slotsPerPrompt(stage)) : items];
  }

  private slotsPerPrompt(stage: StockStage): number {
    const { direct, nested } = this.demandOn(stage);
    return Math.max(1, nested / Math.max(1, this.suppliers.promptIds(stage).size - direct));
  }

  private siblingsAt(depth: number, levels: Level[], values: PlanValues, parent: Item | undefined): Siblings {
    const level = itemAt(levels, depth);
    return entryOf(this.siblings, `${level.name} ${parent?.id}`, () => {
      const { stage } = level;
      const sizes = levels.slice(depth + 1).map((one) => itemsPerCall(one.stage));
      const batch = sizes.reduce((product, size) => product * size);
      const loadOf = ({ id }: Item): Load => this.loadOf(stage, id);
      if (isStocked(stage)) {
        const capacity = Math.min(Math.ceil(this.slotsPerPrompt(stage)), stage.source.fanOut ? batch : Infinity);
        return new Siblings({ capacity, batch, loadOf, fetch: this.poolFetcher(level, stage, values) });
      }
      const queue = this.queueAt(depth, levels, values, parent);
      const fetch: SiblingOptions["fetch"] = async (count) => {
        if (count === 0) await queue.replay(this.calls.toReplay(level, parent));
        const { items, dry } = await drawMany(count, () => queue.draw());
        return { items: [...items, ...queue.drain()], dry };
      };
      const capacity = depth > 0 ? batch : stretched(this.demandOf(level.name), itemsPerCall(stage), batch);
      return new Siblings({ capacity, batch, loadOf, fetch });
    });
  }

  private poolFetcher(level: Level, stage: StockStage, values: PlanValues): SiblingOptions["fetch"] {
    const ids = this.suppliers.promptIds(stage);
    const used = this.calls.draws.filter(
      ({ stage: name, source, queue, item }) =>
        name === stage.name && queue === level.queue && (source === level.source || ids.has(item.id)),
    );
    return async (count) =>
      count === 0
        ? { items: used.map(({ item }) => item) }
        : drawMany(count, () => this.suppliers.drawFromPool(level, values));
  }

  private queueAt(depth: number, levels: Level[], values: PlanValues, item: Item | undefined): FanOutQueue {
    const level = itemAt(levels, depth);
    return entryOf(this.queues, `${level.name} ${item?.id}`, () => {
      const parent = item && {
        item,
        numberOf: (nth: number) => this.calls.numberOf(level, itemAt(levels, depth - 1), item, nth),
      };
      return this.suppliers.openQueue(level, values, parent, depth === levels.length - 1);
    });
  }

  private loadOf({ name }: SourceStage, id: string | undefined): Load {
    const loads = entryOf(this.loads, name, () => new Map<string | undefined, Load>());
    return entryOf(loads, id, () => new Load());
  }

  private demandOf(root: string): Demand {
    return entryOf(this.demand, root, () => ({ planned: 0, waiting: 0, most: 0, items: 0 }));
  }

  private demandOn({ source }: StockStage): { direct: number; nested: number } {
    return entryOf(this.poolDemand, source.stock.files.join(), () => ({ direct: 0, nested: 0 }));
  }

  private outcomesOf(key: string): { good: number; bad: number; why?: DrySource } {
    return entryOf(this.outcomes, key, () => ({ good: 0, bad: 0 }));
  }
}
