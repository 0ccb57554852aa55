import { shortHash } from "../base/hash.js";
import { itemAt } from "../base/item-at.js";
import { entryOf } from "../base/tally.js";
import { scopeOf } from "../flavor/parts.js";
import { isStocked, pendingIn, type SourceStage, type Stage, type StockStage } from "../flavor/route.js";
import { ruleConfigs } from "../flavor/rules.js";
import { countPlan, type PlanValues, type Slot } from "../plan/plan.js";
import type { Finding } from "../record/finding.js";
import { promptId } from "../record/prompt-id.js";
import { parseCandidateId } from "../store/candidate-id.js";
import type { DrawEvent, Item } from "../store/events.js";
import type { StageContext } from "./context.js";
import { DrySource, FanOutQueue, type QueueOptions } from "./fan-out-queue.js";
import { type Level, levelsOf } from "./level.js";
import { Nests, type Suppliers } from "./nests.js";
import { Pool } from "./pool.js";
import { drawnItem, type OpenStock } from "./stock.js";

/** A run's pools and fan-outs. */
export class Sources {
  private readonly pools = new Map<StockStage, Pool>();
  private readonly queues = new Map<string, FanOutQueue>();
  private readonly fingerprints = new Map<Stage, string>();
  /** Another run's draws. Repeating them lets the calls that follow be reused too. */
  private readonly earlier = new Map<string, DrawEvent>();
  private readonly earlierItems = new Set<string>();
  /** Prompts that have been set aside as parents, which the journal learns of only at their first call. */
  private readonly parentPrompts = new Set<string>();
  private readonly varied = new Map<string, string | undefined>();
  private nests: Nests | undefined;

  constructor(
    private readonly context: StageContext,
    private readonly stocks: ReadonlyMap<Stage, OpenStock>,
    reusedDraws: readonly DrawEvent[],
  ) {
    const { total } = countPlan(context.state.segments);
    for (const draw of reusedDraws) {
      // An item that failed the old rules gets another chance, and one drawn for a slot that this run lacks is free.
      if (draw.item.findings || (parseCandidateId(draw.id)?.slot ?? 0) >= total) continue;
      if (draw.varied && draw.varied !== this.variedIn(draw.stage)) continue;
      this.earlier.set(`${draw.id} ${draw.stage}`, draw);
      this.earlierItems.add(`${draw.source} ${draw.item.id}`);
    }
  }

  /** The item for a candidate: the same one again, if it has drawn before. */
  async draw(owner: { id: string; bucket: string }, stage: SourceStage, slot: Slot): Promise<Item> {
    const { state, record } = this.context;
    const journalled = state.progress.get(owner.id)?.items.get(stage.name);
    if (journalled) return journalled;
    const input = this.context.flavor.config.count === "all" && this.stocks.get(stage);
    if (input) {
      if (slot.index >= input.size)
        throw new DrySource(stage.name, { rule: "pool-empty", message: "The input has no row for this slot." });
      const item = drawnItem(stage, input.at(slot.index));
      void record({ type: "draw", ...owner, stage: stage.name, source: "", queue: "", item });
      return item;
    }
    const levels = this.levelsOf(stage, slot.values);
    const level = itemAt(levels, -1);
    const { source, queue } = level;
    if (levels.length > 1) this.nests ??= this.openNests();
    const nests = levels.length > 1 ? this.nests : undefined;
    const earlier = this.earlier.get(`${owner.id} ${stage.name}`);
    let item = earlier?.source === source && earlier.queue === queue ? earlier.item : undefined;
    if (item) nests?.place(slot, levels, item);
    while (!item) {
      const offered = await (nests?.draw(slot, levels) ?? this.drawAlone(level, slot.values));
      if (!this.isDrawn(level, offered.id)) item = offered;
    }
    void record({ type: "draw", ...owner, stage: stage.name, source, queue, varied: this.variedIn(stage.name), item });
    return item;
  }

  accepted(slot: Slot): void {
    this.nests?.accepted(slot.index);
  }

  private levelsOf(stage: SourceStage, values: PlanValues): Level[] {
    return levelsOf(this.context.flavor.stages, stage, values, (one) => this.fingerprint(one));
  }

  private isDrawn({ stage, source }: Level, id: string): boolean {
    const { flavor, state } = this.context;
    // A prompt is used once, whichever pool stages have it.
    const rivals = isStocked(stage) ? flavor.stages.filter(isStocked) : [stage];
    return (
      rivals.some(({ name }) => state.drawn.get(name)?.has(id)) ||
      state.importedPrompts.has(id) ||
      (isStocked(stage) && this.parentPrompts.has(id)) ||
      this.earlierItems.has(`${source} ${id}`)
    );
  }

  private drawAlone(level: Level, values: PlanValues): Promise<Item> {
    const { stage, name } = level;
    const stock = this.stocks.get(stage);
    if (!stock || !isStocked(stage)) return entryOf(this.queues, name, () => this.openQueue(level, values)).draw();
    const pool = this.poolOf(stage, stock, level.source, (id) => this.isDrawn(level, id));
    return pool.draw(values.bucket, (one) => this.screen(values, one));
  }

  private openNests(): Nests {
    const promptIds = new Map<Stage, Set<string>>();
    const suppliers: Suppliers = {
      levelsOf: (stage, values) => this.levelsOf(stage, values),
      openQueue: (level, values, parent, isLast) => this.openQueue(level, values, parent, isLast),
      promptIds: (stage) => entryOf(promptIds, stage, () => new Set(this.stocks.get(stage)?.ids())),
      drawFromPool: async (level, values) => {
        for (;;) {
          const item = await this.drawAlone(level, values);
          if (this.isDrawn(level, item.id)) continue;
          this.parentPrompts.add(item.id);
          return item;
        }
      },
    };
    const parentDraws = [...this.earlier.values()].filter(({ id }) => !parseCandidateId(id));
    return new Nests(this.context, suppliers, parentDraws);
  }

  /** All that shapes a source's items, and not its token cap. */
  private fingerprint(stage: SourceStage): string {
    return entryOf(this.fingerprints, stage, () => {
      const { flavor } = this.context;
      const { vars, shared, config } = flavor;
      const requests = stage.requests.map(({ role, templates, reads, format }) => [
        [config.models[role] ?? []].flat().map(({ name }) => name),
        templates.map(({ source }) => source),
        reads.map((name) => vars[name] ?? shared[name]),
        format.schema,
      ]);
      const settings = JSON.stringify(config.stages[stage.index], (key, value) =>
        ["max_tokens", "pool", "rows", "rules", "avoid"].includes(key) ? undefined : value,
      );
      const pool = this.stocks.get(stage)?.ids();
      const grader = isStocked(stage) && ruleConfigs(flavor).find(({ id }) => id === stage.source.measure?.count);
      return shortHash(JSON.stringify([config.seed, settings, requests, pool, grader, grader && flavor.moduleCode]));
    });
  }

  /** The `vary` lists of a stage and of those before it. They may stand in a file, which the fingerprint does not see. */
  private variedIn(name: string): string | undefined {
    if (!this.varied.has(name)) {
      const { stages } = this.context.flavor;
      const upTo = stages.slice(0, stages.findLastIndex((stage) => stage.name === name) + 1);
      const lists = upTo.flatMap(({ source }) => source?.fanOut?.vary ?? []);
      this.varied.set(name, lists.length > 0 ? shortHash(JSON.stringify(lists)) : undefined);
    }
    return this.varied.get(name);
  }

  private poolOf(stage: StockStage, stock: OpenStock, source: string, isDrawn: (id: string) => boolean): Pool {
    return entryOf(this.pools, stage, () => {
      const last = this.context.state.lastDraw.get(source);
      return new Pool(this.context, { stage, stock, isDrawn, inventing: last?.item.invented ?? false });
    });
  }

  private screen(values: PlanValues, item: Item): Promise<Finding[]> {
    const { flavor, gate } = this.context;
    const scope = { ...scopeOf(flavor, values), ...item.values };
    return gate.screen({ id: item.id, values, scope, pending: pendingIn(flavor.stages, scope) });
  }

  /** Only the last source of a lineage has its items used up: a parent serves many slots. */
  private openQueue(level: Level, values: PlanValues, parent?: QueueOptions["parent"], isLast = true): FanOutQueue {
    const { stage, queue, name } = level;
    const { fanOut } = stage.source;
    if (!fanOut) throw new TypeError(`Stage ${stage.name} writes no items.`);
    return new FanOutQueue(this.context, {
      stage: stage.name,
      fanOut,
      name,
      scope: scopeOf(this.context.flavor, values),
      // Slots that share no call may fairly be given the same text, such as one kind of document for two topics.
      idOf: (text, from) => promptId(queue === "[]" && !from ? text : `${queue} ${from?.id} ${text}`),
      seen: new Set(),
      isDrawn: (id) => isLast && this.isDrawn(level, id),
      parent,
    });
  }
}
