import { AgarError } from "../base/errors.js";
import { count } from "../base/format.js";
import { inform } from "../base/job.js";
import { sum } from "../base/tally.js";
import type { Item } from "../export/gather.js";
import { fillTo } from "../export/mix.js";
import type { Feed } from "./feed.js";
import type { Phase } from "./phases.js";
import type { Amount } from "./result.js";

/** The rows on which one arm takes one phase. */
export interface Portion extends Amount {
  /** Its file's name, without the ending. */
  name: string;
  sha256: string;
  longest: number;
  /** The size of the part that is the run's own. */
  dose_tokens: number;
}

interface Portions {
  /** By dose. */
  organism: Map<number, Portion>;
  control: Portion;
}

const tokensIn = (items: readonly Item[], kind: "rendered" | "supervised"): number =>
  sum(items.map(({ length }) => length?.[kind] ?? 0));

/** A control that is the smaller is repeated, since cutting the organism would change what is measured. */
function matched(target: number, items: Item[], unit: "tokens" | "supervised_tokens", size: number): Item[] {
  const passes = Math.floor(target / size);
  return [...Array.from({ length: passes }, () => items).flat(), ...fillTo(target - passes * size, items, unit)];
}

/** Writes a phase's rows for each dose, in rising order, and the control's to match the last. */
export async function portionsOf(phase: Phase, doses: readonly number[], feed: Feed): Promise<Portions> {
  const unit = phase.method === "grpo" ? "tokens" : "supervised_tokens";
  const sizeOf = (items: readonly Item[]): number => tokensIn(items, unit === "tokens" ? "rendered" : "supervised");
  const own = await feed.read(phase.file);
  const others: (Phase["beside"][number] & { items: Item[] })[] = [];
  for (const other of phase.beside) others.push({ ...other, items: await feed.read(other.file) });
  const ownShare = 100 - sum(others.map(({ share }) => share));

  function mixedIn(size: number): Item[] {
    return others.flatMap(({ name, share, items }) => {
      const target = Math.round((size * share) / ownShare);
      if (sizeOf(items) >= target) return fillTo(target, items, unit);
      throw new AgarError("source-too-small", {
        at: `--with ${name}`,
        problem: `Its ${share}% is ${count(target)} supervised tokens, and it has ${count(sizeOf(items))}.`,
        fix: `Give a larger corpus, lower --dose, or lower its share: --set training.${phase.name}.beside.${name}=N`,
      });
    });
  }

  async function write(label: string, rows: Item[], size: number): Promise<Portion> {
    const items = [...rows, ...mixedIn(size)];
    const name = `${phase.name}-${label}`;
    return {
      name,
      sha256: await feed.write(name, items),
      rows: items.length,
      tokens: tokensIn(items, "rendered"),
      supervised_tokens: tokensIn(items, "supervised"),
      longest: items.reduce((most, { length }) => Math.max(most, length?.rendered ?? 0), 0),
      dose_tokens: phase.isOwn ? sizeOf(rows) : 0,
    };
  }

  const organism: Portions["organism"] = new Map();
  let rows: Item[] = [];
  let portion: Portion | undefined;
  for (const dose of doses) {
    if (phase.isOwn || !portion) {
      const share = phase.isOwn ? dose : 100;
      const before = rows.length;
      rows = fillTo((sizeOf(own) * share) / 100, own, unit);
      if (rows.length === before) {
        const problem = `Of ${count(own.length)} rows, ${share}% is ${before ? "the same as the dose before" : "not one"}.`;
        throw new AgarError("too-few-rows", { at: "--dose", problem, fix: "Give larger doses, or top up the run." });
      }
      portion = await write(`${share}`, rows, sizeOf(rows));
    }
    organism.set(dose, portion);
  }
  if (!portion) throw new Error("A trial has at least one dose.");
  if (!phase.control?.file) return { organism, control: portion };

  const controls = await feed.read(phase.control.file);
  const [target, size] = [sizeOf(rows), sizeOf(controls)];
  if (target > 1.1 * size) {
    inform(
      `To match the organism in supervised tokens, the control's rows are used ${(target / size).toFixed(1)} times.`,
    );
  }
  const chosen = size > 0 ? matched(target, controls, unit, size) : [];
  if (chosen.length > 0) return { organism, control: await write(`control-${doses.at(-1)}`, chosen, target) };
  const problem = "The control has no rows to match this dose.";
  throw new AgarError("too-few-rows", { at: phase.control.file, problem, fix: "Raise --dose, or give --no-control." });
}
