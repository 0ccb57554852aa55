import type { Finding } from "../record/finding.js";
import type { RequestPlan } from "./step.js";

/** Calls that each write several items. */
export interface FanOut {
  request: RequestPlan;
  size: number;
  vary: [string, unknown[]][];
  /** Later calls are shown earlier items. */
  avoid: boolean;
}

export interface StockItem {
  /** The same for items that are the same. */
  id: string;
  value: unknown;
  /** Why it cannot be used. */
  fault?: Finding;
}

/** Items that are read from files. */
export interface Stock {
  files: string[];
  /** What an item is called, in the plural, and the flag that gives a run more of them. */
  noun: string;
  flag: string;
  /** In the files' order. */
  read(): AsyncIterable<StockItem[]>;
  /** Stands for an item, in a rehearsal. */
  placeholder(): unknown;
}

/** Sorts a stock's items between the buckets, by how many of a model's samples a rule flags. */
export interface Measure {
  request: RequestPlan;
  samples: number;
  count: string;
  take: Record<string, number[]>;
}

/** Files, with calls that write more when they run dry. */
export interface StockSource {
  stock: Stock;
  fanOut?: FanOut;
  measure?: Measure;
}

/** Items for slots to draw, each once. The engine rehearses, estimates and serves a source from this alone. */
export type Source = StockSource | { stock?: undefined; fanOut: FanOut; measure?: undefined };
