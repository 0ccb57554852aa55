import { apportion } from "../base/apportion.js";
import { AgarError, suggest } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { stringifyJson } from "../base/json.js";
import { entryOf } from "../base/tally.js";
import type { RecordEntry } from "../read/read-corpus.js";
import { promptOf } from "../record/shapes.js";

export interface ChoiceOptions {
  seed?: number;
  /** The label whose rows stay together. The default is the first of `GROUP_LABELS` that a row has, or its prompt. */
  groupBy?: string;
  /** The labels whose shares a split or a sample keeps. The default is `bucket`. */
  stratify?: string[];
}

export interface Lot {
  /** A seeded draw that all the rows of one scenario share, and that no other row changes. */
  draw: number;
  stratum: string;
}

const GROUP_LABELS = ["scenario_id", "group", "prompt_id"];

export function lotOf({ file, line, record }: RecordEntry, { seed = 0, groupBy, stratify }: ChoiceOptions): Lot {
  const { labels } = record;
  for (const label of [groupBy ?? [], stratify ?? []].flat()) {
    if (labels[label] !== undefined) continue;
    const fix = suggest(label, Object.keys(labels));
    throw new AgarError("unknown-label", { at: `${file}:${line}`, problem: `This row has no label "${label}".`, fix });
  }
  const label = groupBy ?? GROUP_LABELS.find((name) => labels[name] != null && labels[name] !== "");
  const group = label ? stringifyJson(labels[label]) : (promptOf(record) ?? `${line}`);
  return {
    draw: Number.parseInt(sha256(`${seed}\0${group}`).slice(0, 13), 16),
    stratum: (stratify ?? ["bucket"]).map((name) => labels[name] ?? "").join(", "),
  };
}

/** A seeded order in which every beginning has each stratum's share, so that samples of any size are nested. */
export function stratifiedOrder<T extends Lot>(items: readonly T[]): T[] {
  const strata = new Map<string, T[]>();
  for (const item of items) entryOf(strata, item.stratum, () => []).push(item);
  return [...strata.values()]
    .flatMap((members) =>
      members.sort((a, b) => a.draw - b.draw).map((item, rank) => ({ item, due: (rank + 0.5) / members.length })),
    )
    .sort((a, b) => a.due - b.due || a.item.draw - b.item.draw)
    .map(({ item }) => item);
}

/** Keeps the rows' own order. */
export function take<T extends Lot>(items: readonly T[], count: number): T[] {
  if (!Number.isInteger(count) || count < 1 || count > items.length) {
    throw new AgarError("too-few-rows", {
      at: "--take",
      problem: `Cannot take ${count} rows from ${items.length}.`,
      fix: `Take between 1 and ${items.length}, or grow the run with agar topup.`,
    });
  }
  const chosen = new Set(stratifiedOrder(items).slice(0, count));
  return items.filter((item) => chosen.has(item));
}

export function checkShares(shares: Record<string, number>): void {
  const entries = Object.entries(shares);
  // The Hub accepts no other split name, and keeps "all" for itself.
  const valid = entries.every(
    ([name, share]) => /^(?!all$)[a-z]\w*$/i.test(name) && share > 0 && Number.isFinite(share),
  );
  if (valid && entries.length > 1) return;
  throw new AgarError("invalid-split", {
    at: "--split",
    problem: "A split needs two or more parts, each with a name of letters, digits and _, and a share above 0.",
    fix: "Write, for example, train=90,test=10.",
  });
}

/** Divides rows by share, whole scenarios at a time. The smallest parts are filled first, so they are the most exact. */
export function split<T extends Lot>(items: readonly T[], shares: Record<string, number>): Map<string, T[]> {
  const targets = apportion(items.length, Object.values(shares));
  const parts = Object.keys(shares).map((name, index) => ({ name, target: targets[index] ?? 0, rows: 0 }));
  const queue = parts.toSorted((a, b) => a.target - b.target);
  const groups = new Map<number, Lot & { rows: number; part: string }>();
  for (const { draw, stratum } of items) {
    const group = groups.get(draw);
    if (group) group.rows++;
    else groups.set(draw, { draw, stratum, rows: 1, part: "" });
  }
  for (const group of stratifiedOrder([...groups.values()])) {
    const part = queue.reduce((smaller, larger) =>
      smaller.rows + group.rows / 2 <= smaller.target ? smaller : larger,
    );
    part.rows += group.rows;
    group.part = part.name;
  }
  const empty = parts.find(({ rows }) => rows === 0);
  if (empty) {
    throw new AgarError("too-few-rows", {
      at: "--split",
      problem: `"${empty.name}" would be empty: the ${items.length} rows form ${groups.size} scenarios, and each stays whole.`,
      fix: "Give it a larger share, or group by another label with --group-by.",
    });
  }
  return new Map(parts.map(({ name }) => [name, items.filter(({ draw }) => groups.get(draw)?.part === name)]));
}
