import { type Deferred, deferred } from "../base/deferred.js";
import { entryOf, sum } from "../base/tally.js";
import { scopeOf } from "../flavor/parts.js";
import type { StockStage } from "../flavor/route.js";
import type { StockItem } from "../kinds/source.js";
import type { Finding } from "../record/finding.js";
import { promptId } from "../record/prompt-id.js";
import type { Item } from "../store/events.js";
import { JournalledAsker } from "./asker.js";
import type { StageContext } from "./context.js";
import { DrySource, FanOutQueue } from "./fan-out-queue.js";
import { drawnItem, type OpenStock } from "./stock.js";

/** Prompts in a row that a waiting bucket cannot use, before the files, and then invention, are given up for it. */
const MAX_MISSES = { files: 400, invented: 200 };

interface Demand {
  /** The counts of flagged samples that the bucket takes. */
  take: readonly number[];
  waiting: number;
  matches: number;
  misses: number;
}

interface Waiter extends Deferred<Item> {
  demand: Demand;
  screen(item: Item): Promise<Finding[]>;
}

interface PoolOptions {
  stage: StockStage;
  stock: OpenStock;
  isDrawn(id: string): boolean;
  /** An earlier command had already begun to hand out invented prompts. */
  inventing: boolean;
}

/**
 * Hands out prompts in the order that slots ask for them, so no bucket runs ahead and uses up the files. Once one slot
 * has had an invented prompt, all do: otherwise the writer's style would mark out the bucket that ran dry.
 */
export class Pool {
  private readonly waiters: Waiter[] = [];
  private readonly demands = new Map<string, Demand>();
  /** Measured prompts, by their count of flagged samples. */
  private readonly spare = { files: new Map<number, Item[]>(), invented: new Map<number, Item[]>() };
  private readonly unfit: Item[] = [];
  private readonly inventions: FanOutQueue | undefined;
  private source: keyof typeof MAX_MISSES = "files";
  private inventing: boolean;
  private inventionEnded: DrySource | undefined;
  private readonly unread: Iterator<StockItem, undefined>;
  private next: StockItem | undefined;
  private examined = 0;
  private inFlight = 0;
  private failure: unknown;

  constructor(
    private readonly context: StageContext,
    private readonly options: PoolOptions,
  ) {
    const { stage, stock, isDrawn } = options;
    this.unread = stock.shuffled();
    this.next = this.unread.next().value;
    this.inventing = options.inventing;
    this.inventions =
      stage.source.fanOut &&
      new FanOutQueue(context, {
        stage: stage.name,
        fanOut: stage.source.fanOut,
        name: `${stage.name}/invent`,
        scope: scopeOf(context.flavor),
        idOf: promptId,
        seen: new Set(stock.ids()),
        isDrawn,
      });
    if (this.inventing && this.inventions) this.source = "invented";
  }

  draw(bucket: string, screen: Waiter["screen"]): Promise<Item> {
    const take = this.options.stage.source.measure?.take[bucket] ?? [0];
    const demand = entryOf(this.demands, bucket, () => ({ take, waiting: 0, matches: 0, misses: 0 }));
    const waiter = { ...deferred<Item>(), demand, screen };
    demand.waiting++;
    this.waiters.push(waiter);
    this.serve();
    return waiter.promise;
  }

  private shelves({ take }: Demand, anyOrigin: boolean): Item[][] {
    const { files, invented } = this.spare;
    const origins = !this.inventing ? [files, invented] : anyOrigin ? [invented, files] : [invented];
    return origins.flatMap((origin) =>
      take.map((count) => origin.get(count) ?? []).sort((a, b) => b.length - a.length),
    );
  }

  private takeFor(demand: Demand, anyOrigin: boolean): Item | undefined {
    const item = this.shelves(demand, anyOrigin)
      .find(({ length }) => length > 0)
      ?.shift();
    this.inventing ||= item?.invented ?? false;
    return item;
  }

  private missesLeft({ misses }: Demand): number {
    return MAX_MISSES[this.source] - misses;
  }

  private isHopeless(demand: Demand): boolean {
    const tooManyMisses = this.missesLeft(demand) <= 0;
    if (this.source === "invented") return tooManyMisses || this.inventionEnded !== undefined;
    if (!tooManyMisses && this.hasPrompt()) return false;
    if (!this.inventions) return true;
    this.source = "invented";
    for (const other of this.demands.values()) other.misses = 0;
    return false;
  }

  private serve(): void {
    for (let head = this.waiters[0]; head; head = this.waiters[0]) {
      const item = this.unfit.shift() ?? this.takeFor(head.demand, false);
      if (!item) {
        const wanted = Math.min(this.wanted(), this.context.calls.window);
        while (this.inFlight < wanted && !this.failure && !this.isHopeless(head.demand)) this.examineNext(head);
        if (this.inFlight > 0) return;
      }
      const last = item ?? (this.failure ? undefined : this.takeFor(head.demand, true));
      if (last) head.resolve(last);
      else head.reject(this.failure ?? this.inventionEnded ?? this.dry());
      head.demand.waiting--;
      this.waiters.shift();
    }
  }

  private dry(): DrySource {
    const { name, source } = this.options.stage;
    const { measure, stock } = source;
    const message = measure
      ? `No more prompts can be found that fit this bucket under "${measure.count}".`
      : `Its ${stock.noun} have all been used.`;
    return new DrySource(name, { rule: measure?.count ?? "pool-empty", message });
  }

  /** How many prompts to have under examination, from what is short and how often each bucket's kind turns up. */
  private wanted(): number {
    const needs = [...this.demands.values()].map((demand) => {
      const short = demand.waiting - sum(this.shelves(demand, false).map(({ length }) => length));
      const likely = (short * (this.examined + 1)) / (demand.matches + 1);
      // Until one has turned up, there may be none: a large round must not run past the point of giving up.
      return demand.matches > 0 ? likely : Math.min(likely, this.missesLeft(demand));
    });
    return Math.max(1, ...needs.map(Math.floor));
  }

  private hasPrompt(): boolean {
    while (this.next && this.options.isDrawn(this.next.id)) this.next = this.unread.next().value;
    return this.next !== undefined;
  }

  private nextItem(): Item | Promise<Item> {
    if (this.source === "invented" && this.inventions) return this.inventions.draw();
    const item = this.next;
    this.next = this.unread.next().value;
    return item ? drawnItem(this.options.stage, item) : Promise.reject(this.dry());
  }

  private examineNext(waiter: Waiter): void {
    this.inFlight++;
    Promise.resolve(this.nextItem())
      .then((item) => this.examine(item, waiter))
      .catch((error) => {
        if (error instanceof DrySource) this.inventionEnded = error;
        else this.failure ??= error;
      })
      .then(() => {
        this.inFlight--;
        this.serve();
      });
  }

  private async examine(item: Item, { screen }: Waiter): Promise<void> {
    const { name, source } = this.options.stage;
    const { measure } = source;
    const findings = measure ? await screen(item) : [];
    if (findings.length > 0) {
      this.unfit.push({ ...item, findings });
      return;
    }
    const owner = `${name}/measure/${item.id}`;
    const fresh = !this.context.hasAsked(owner);
    const flagged = await this.countFlagged(item, owner);
    this.examined++;
    for (const demand of this.demands.values()) {
      const fits = flagged !== undefined && demand.take.includes(flagged);
      demand.matches += Number(fits);
      demand.misses = fits ? 0 : demand.misses + Number(fresh);
    }
    if (flagged === undefined) return;
    const shelf = entryOf(this.spare[item.invented ? "invented" : "files"], flagged, (): Item[] => []);
    shelf.push(measure ? { ...item, from: [...item.from, owner] } : item);
  }

  /** Undefined if a sample is refused or empty, since that says nothing about the prompt. */
  private async countFlagged(item: Item, owner: string): Promise<number | undefined> {
    const { context } = this;
    const { name, source } = this.options.stage;
    const { measure } = source;
    if (!measure) return 0;
    const scope = { ...scopeOf(context.flavor), ...item.values };
    const [asker, request] = [
      new JournalledAsker(context, { owner, stage: name, scope }),
      measure.request.render(scope),
    ];
    const answers = await Promise.all(
      Array.from({ length: measure.samples }, () => asker.ask(measure.request, request)),
    );
    const texts = answers.flatMap(({ reply }) => (reply?.text.trim() && reply.stop !== "refusal" ? reply.text : []));
    if (texts.length < measure.samples) return undefined;
    return (await context.gate.countFindings(measure.count, request, texts, {}, owner)).filter(Boolean).length;
  }
}
