import { type Deferred, deferred } from "../base/deferred.js";
import { seededRandom, shuffled } from "../base/random.js";
import { withRetries } from "../kinds/retries.js";
import type { FanOut } from "../kinds/source.js";
import { asText, type Scope } from "../prompt/template.js";
import type { Finding } from "../record/finding.js";
import type { Item } from "../store/events.js";
import { JournalledAsker } from "./asker.js";
import type { StageContext } from "./context.js";
import { avoiding, callsShownTo, WAVE_STARTS } from "./earlier-items.js";

/** A source gives up after this many calls in a row that bring nothing new. Under a parent, others can take over. */
const MAX_FRUITLESS_CALLS = { alone: 8, nested: 2 };
const RETRIES = { attempts: 3, feedback: true };

/** A source has nothing more for a slot, which stays empty. */
export class DrySource extends Error {
  constructor(
    readonly stage: string,
    readonly finding: Finding,
  ) {
    super(finding.message);
  }
}

export interface QueueOptions {
  stage: string;
  fanOut: FanOut;
  /** Names the queue's calls, which are numbered from 1. */
  name: string;
  scope: Scope;
  idOf(text: string, parent: Item | undefined): string;
  /** The ids met so far. A repeat is dropped. */
  seen: Set<string>;
  isDrawn(id: string): boolean;
  /** The item that all of these are written for. Its calls are numbered among those for other parents. */
  parent?: { item: Item; numberOf(nth: number): number };
}

/** Items written several to a call, for slots that agree on all that the prompt reads. It refills when empty. */
export class FanOutQueue {
  private readonly items: Item[] = [];
  private readonly waiters: Deferred<Item>[] = [];
  /** What each of the first calls wrote, for later ones to avoid. */
  private readonly written: Promise<unknown[]>[] = [];
  private calls = 0;
  private inFlight = 0;
  private fruitless = 0;
  private blame: Finding = { rule: "duplicate", message: "It keeps writing items that it has written before." };
  private failure: unknown;

  constructor(
    private readonly context: StageContext,
    private readonly options: QueueOptions,
  ) {}

  draw(): Promise<Item> {
    const waiter = deferred<Item>();
    this.waiters.push(waiter);
    this.serve();
    return waiter.promise;
  }

  /** Makes the first calls, which an earlier command has paid for. */
  async replay(calls: number): Promise<void> {
    while (this.calls < calls) await this.refill(this.calls++);
  }

  /** The items that nobody has drawn. */
  drain(): Item[] {
    return this.items.splice(0);
  }

  private serve(): void {
    const { waiters, items, options } = this;
    for (const item of items.splice(0, waiters.length)) waiters.shift()?.resolve(item);
    const hopeful = !this.failure && this.fruitless < MAX_FRUITLESS_CALLS[options.parent ? "nested" : "alone"];
    while (hopeful && this.inFlight * options.fanOut.size < waiters.length) {
      this.inFlight++;
      this.refill(this.calls++)
        .catch((error) => {
          this.failure ??= error;
        })
        .then(() => {
          this.inFlight--;
          this.serve();
        });
    }
    if (this.inFlight > 0) return;
    for (const waiter of waiters.splice(0)) waiter.reject(this.failure ?? new DrySource(options.stage, this.blame));
  }

  /** Each list is gone through whole, in a new order each time. */
  private varied(call: number): Scope {
    const { fanOut, name: queue } = this.options;
    const entries = fanOut.vary.map(([name, list]) => {
      const random = seededRandom(this.context.state.run.seed, queue, name, Math.floor(call / list.length));
      return [name, shuffled(list, random)[call % list.length]];
    });
    return Object.fromEntries(entries);
  }

  private refill(nth: number): Promise<unknown[]> {
    const items = this.write(nth);
    if (this.options.fanOut.avoid && nth < Math.max(...WAVE_STARTS)) this.written[nth] = items;
    return items;
  }

  private async write(nth: number): Promise<unknown[]> {
    const { context } = this;
    const { stage, fanOut, name, scope, idOf, seen, isDrawn } = this.options;
    const parent = this.options.parent?.item;
    const call = this.options.parent ? this.options.parent.numberOf(nth) - 1 : nth;
    const owner = `${name}/${call + 1}`;
    const visible = { ...scope, ...parent?.values, ...this.varied(call), fan_out: fanOut.size };
    const earlier = await Promise.all(this.written.slice(0, callsShownTo(nth)));
    const hint = avoiding(earlier.flat(), seededRandom(context.state.run.seed, owner));
    const asker = new JournalledAsker(context, { owner, stage, scope: visible, hint });
    // A call read back from the journal costs nothing, and says nothing of how the model does now.
    const fresh = !context.hasAsked(owner);
    const answer = await withRetries(asker, fanOut.request.render(visible), RETRIES, (request) =>
      asker.ask(fanOut.request, request),
    );
    if (fresh) this.fruitless++;
    if ("rejection" in answer) {
      [this.blame] = answer.rejection.findings;
      return [];
    }
    const written = [answer.value].flat().slice(0, fanOut.size);
    for (const value of written) {
      const id = idOf(asText(value), parent);
      if (seen.has(id)) continue;
      seen.add(id);
      this.fruitless = 0;
      const values = { ...parent?.values, [stage]: value, [`${stage}_id`]: id, [`${stage}_invented`]: true };
      if (!isDrawn(id)) this.items.push({ id, values, from: [...(parent?.from ?? []), owner], invented: true });
    }
    return written;
  }
}

/** As many as there are, and why there are no more. */
export async function drawMany(count: number, draw: () => Promise<Item>): Promise<{ items: Item[]; dry?: DrySource }> {
  const results = await Promise.allSettled(Array.from({ length: count }, draw));
  const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
  const failure = errors.find((error) => !(error instanceof DrySource));
  if (failure) throw failure;
  return { items: results.flatMap((result) => (result.status === "fulfilled" ? result.value : [])), dry: errors[0] };
}
