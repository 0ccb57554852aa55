import { closeSync } from "node:fs";
import { sha256, shortHash } from "../base/hash.js";
import { entryOf } from "../base/tally.js";
import { isRemote } from "../flavor/files.js";
import type { Flavor } from "../flavor/flavor.js";
import { givenBy, isStocked, type Stage, type StockStage } from "../flavor/route.js";
import type { Stock, StockItem } from "../kinds/source.js";
import type { Item } from "../store/events.js";
import { onDisk } from "../store/line-file.js";
import { namelessFile, Spool } from "../store/spool.js";

const SAMPLE = 200;

/** A row is written as JSON in which a long integer could not keep its digits, so it is held as text. */
function lineOf(item: StockItem): string {
  try {
    return JSON.stringify(item);
  } catch {
    return JSON.stringify(item, (_, value) => (typeof value === "bigint" ? String(value) : value));
  }
}

/** A stock's items, read once. They wait on disk, so memory holds three numbers for each. */
export class OpenStock {
  private readonly file = onDisk(namelessFile);
  private readonly spool = new Spool(this.file);
  private readonly ends: number[] = [];
  private readonly ranks: number[] = [];
  private order: Uint32Array | undefined;

  async fill(stock: Stock, seed: number): Promise<void> {
    for await (const items of stock.read()) {
      for (const { offset, bytes } of onDisk(() => this.spool.append(items.map(lineOf))))
        this.ends.push(offset + bytes);
      for (const { id } of items) this.ranks.push(Number.parseInt(shortHash(`${seed} ${id}`).slice(0, 13), 16));
    }
  }

  /** Repeats included. */
  get size(): number {
    return this.ends.length;
  }

  /** In the files' order. */
  at(index: number): StockItem {
    const offset = this.ends[index - 1] ?? 0;
    return JSON.parse(this.spool.read({ offset, bytes: (this.ends[index] ?? 0) - offset }).toString());
  }

  get distinct(): number {
    return this.seededOrder().length;
  }

  /** Without repeats, in an order that the seed fixes and the order of files does not. */
  *shuffled(): Generator<StockItem, undefined> {
    for (const index of this.seededOrder()) yield this.at(index);
  }

  ids(): string[] {
    return Array.from(this.shuffled(), ({ id }) => id);
  }

  /** Some values, from all over the files. */
  sample(): unknown[] {
    const length = Math.min(SAMPLE, this.size);
    return Array.from({ length }, (_, nth) => this.at(Math.floor((nth * this.size) / length)).value);
  }

  /** Differs if any of the first `count` items does. */
  digest(count: number): string {
    return sha256(new Uint8Array(Float64Array.from(this.ranks.slice(0, count)).buffer)).slice(0, 16);
  }

  close(): void {
    closeSync(this.file);
  }

  private seededOrder(): Uint32Array {
    const rank = (index: number | undefined): number => this.ranks[index ?? -1] ?? -1;
    this.order ??= Uint32Array.from(this.ranks.keys())
      .sort((a, b) => rank(a) - rank(b) || a - b)
      .filter(
        (index, place, all) =>
          rank(index) !== rank(all[place - 1]) || this.at(index).id !== this.at(all[place - 1] ?? 0).id,
      );
    return this.order;
  }
}

export function drawnItem(stage: Stage, { id, value, fault }: StockItem): Item {
  const values = givenBy(stage, { value, extras: { id, invented: false } });
  return { id, values, from: [], invented: false, findings: fault && [fault] };
}

/** The files of a flavor's stages, each read when it is first needed. */
export class Stocks {
  /** Those that have been read. */
  readonly open = new Map<Stage, OpenStock>();
  private readonly reading = new Map<Stage, Promise<OpenStock>>();

  constructor(private readonly flavor: Flavor) {}

  read(stage: StockStage): Promise<OpenStock> {
    return entryOf(this.reading, stage, async () => {
      const opened = new OpenStock();
      this.open.set(stage, opened);
      await opened.fill(stage.source.stock, this.flavor.config.seed);
      return opened;
    });
  }

  async readAll(): Promise<void> {
    for (const stage of this.flavor.stages.filter(isStocked)) await this.read(stage);
  }

  /** For a dry run, which downloads nothing that it can do without. */
  async readLocal(): Promise<void> {
    for (const stage of this.flavor.stages.filter(isStocked)) {
      if (!stage.source.stock.files.some(isRemote)) await this.read(stage);
    }
  }

  /** With `count: all`: the rows that the slots stand for, one each. */
  async input(): Promise<OpenStock | undefined> {
    const stage = this.flavor.config.count === "all" && this.flavor.stages.find(isStocked);
    return stage ? this.read(stage) : undefined;
  }

  close(): void {
    for (const opened of this.open.values()) opened.close();
    this.open.clear();
  }
}

export async function withStocks<T>(flavor: Flavor, work: (stocks: Stocks) => Promise<T>): Promise<T> {
  const stocks = new Stocks(flavor);
  try {
    return await work(stocks);
  } finally {
    stocks.close();
  }
}
