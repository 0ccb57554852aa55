import { entryOf } from "../base/tally.js";
import type { Usage } from "../model/model.js";
import type { StageUsage } from "../store/manifest.js";

type Sent = StageUsage["sent"][number];

/** What one stage has used. It is plain data, since a run saves it with its state. */
export interface StageTotals {
  totals: Omit<StageUsage, "sent">;
  sent: Map<string, Sent>;
}

/** Sums of floats gather noise in their last digits. */
export function roundUsd(usd: number): number {
  return Number(usd.toFixed(10));
}

export function newStageTotals(): StageTotals {
  return {
    totals: {
      calls: 0,
      failed_calls: 0,
      reused_calls: 0,
      input_tokens: 0,
      output_tokens: 0,
      cache_read_tokens: 0,
      cache_write_tokens: 0,
      reasoning_tokens: 0,
      cost_usd: 0,
    },
    sent: new Map(),
  };
}

export function addTokens({ totals }: StageTotals, usage: Usage): void {
  totals.input_tokens += usage.inputTokens;
  totals.output_tokens += usage.outputTokens;
  totals.cache_read_tokens += usage.cacheReadTokens ?? 0;
  totals.cache_write_tokens += usage.cacheWriteTokens ?? 0;
  totals.reasoning_tokens += usage.reasoningTokens ?? 0;
}

/** The count of the calls that went to one model and host, with one set of settings. */
export function sentWith({ sent }: StageTotals, { model, host, settings }: Omit<Sent, "calls">): Sent {
  return entryOf(sent, JSON.stringify([model, host, settings]), () => ({ model, host, settings, calls: 0 }));
}

export function raiseStageTo(own: StageTotals, { sent, ...least }: StageUsage): void {
  for (const key of Object.keys(own.totals) as (keyof typeof least)[]) {
    own.totals[key] = Math.max(own.totals[key], least[key] ?? 0);
  }
  for (const one of sent) {
    const entry = sentWith(own, one);
    entry.calls = Math.max(entry.calls, one.calls);
  }
}

export function stageUsageOf({ totals, sent }: StageTotals): StageUsage {
  return { ...totals, cost_usd: roundUsd(totals.cost_usd), sent: structuredClone([...sent.values()]) };
}
