import { itemAt } from "../base/item-at.js";
import { entryOf, increment, ranked } from "../base/tally.js";
import type { Flavor } from "../flavor/flavor.js";
import { NO_JUDGES } from "../flavor/judge.js";
import { scopeOf } from "../flavor/parts.js";
import { isStocked, pendingIn, routeOf, type Stage } from "../flavor/route.js";
import { compileFlavorRules } from "../flavor/rules.js";
import type { StockItem } from "../kinds/source.js";
import { costOf, createLinter, type Linter } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { PlanValues, Segment } from "../plan/plan.js";
import { slotsOf } from "../plan/slots.js";
import type { CorpusRecord, FieldKind } from "../record/record.js";
import { isDue, readPartial } from "../stage/partial-row.js";
import { stageRecord } from "../stage/stage-outputs.js";
import { drawnItem, type Stocks } from "../stage/stock.js";
import type { Item } from "../store/events.js";

/** A bucket's prompts past this many are taken to fail as often as those before, so a large plan stays quick. */
const MAX_LINTED = 3000;

/** How far a pool's files would go. Judges, `eval-overlap`, `measure` and rejected replies can only use up more. */
export interface PoolSupply {
  stage: string;
  /** Distinct, and not yet used. */
  prompts: number;
  /** The slots that draw on it. */
  rows: number;
  /** Prompts that a rule would turn down, by rule. */
  rejected: Record<string, number>;
  /** Slots that would get no prompt, by bucket. */
  short: Record<string, number>;
}

/** Gives the first rule that would turn a prompt down in a slot, of those that need no model. */
async function screenOf(
  flavor: Flavor,
): Promise<(stage: Stage, item: Item, values: PlanValues) => Promise<string | undefined>> {
  const rules = await compileFlavorRules(flavor, NO_JUDGES);
  const free = (all: Rule[]): Promise<Linter> =>
    createLinter(all.filter((rule) => ["text", "corpus"].includes(costOf(rule)) && !rule.prepare));
  const [row, stages] = [await free(rules.row), await Promise.all(rules.stages.map(free))];
  async function firstFault(
    linter: Linter,
    record: CorpusRecord,
    waiting: readonly FieldKind[],
  ): Promise<string | undefined> {
    const only = (rule: Rule): boolean => isDue(rule, record.fields, waiting);
    const [prints = []] = await linter.fingerprint([record], only);
    const [finding] = [...(await linter.lint([record], { only })).flat(), ...linter.compare(prints)];
    if (!finding) linter.remember(prints);
    return finding?.rule;
  }
  return async (stage, item, values) => {
    if (item.findings) return item.findings[0]?.rule;
    const own = await firstFault(itemAt(stages, stage.index), stageRecord(stage, item.values, values), []);
    if (own) return own;
    const scope = { ...scopeOf(flavor, values), ...item.values };
    const rendered = flavor.layouts[0].render(item.id, values, scope, pendingIn(flavor.stages, scope));
    const partial = readPartial(rendered, undefined);
    return "rule" in partial ? undefined : firstFault(row, partial.record, partial.waiting);
  };
}

/** Hands out the prompts as a run would. A pool that invents cannot run dry, and a remote one is not downloaded. */
export async function poolSupplies(
  flavor: Flavor,
  stocks: Stocks,
  segments: readonly Segment[],
  usedBefore: Iterable<string>,
): Promise<PoolSupply[]> {
  const used = new Set(usedBefore);
  const pools = new Map<Stage, { supply: PoolSupply; prompts: Iterator<StockItem> }>();
  for (const [stage, stock] of flavor.config.count === "all" ? [] : stocks.open) {
    if (stage.source?.fanOut) continue;
    const unused = used.size > 0 ? stock.ids().filter((id) => !used.has(id)).length : stock.distinct;
    const supply = { stage: stage.name, prompts: unused, rows: 0, rejected: {}, short: {} };
    pools.set(stage, { supply, prompts: stock.shuffled() });
  }
  if (pools.size === 0) return [];
  const screen = await screenOf(flavor);
  const samples = new Map<string, { faults: (string | undefined)[]; drawn: number }>();
  for (const { values } of slotsOf(segments, flavor.config.seed)) {
    // A pool of parents is asked again when it runs out.
    for (const stage of routeOf(flavor.stages, values)) {
      const { supply, prompts } = pools.get(stage) ?? {};
      if (!supply || !prompts) continue;
      supply.rows++;
      const sample = entryOf(samples, `${stage.index} ${values.bucket}`, () => ({ faults: [], drawn: 0 }));
      for (let next = prompts.next(); ; next = prompts.next()) {
        if (next.done) {
          increment(supply.short, values.bucket);
          break;
        }
        if (used.size === used.add(next.value.id).size) continue;
        if (sample.drawn < MAX_LINTED) sample.faults.push(await screen(stage, drawnItem(stage, next.value), values));
        const rule = sample.faults[sample.drawn++ % MAX_LINTED];
        if (!rule) break;
        increment(supply.rejected, rule);
      }
    }
  }
  return [...pools.values()].map(({ supply }) => supply).filter(({ rows }) => rows > 0);
}

/** Undefined if the pool is large enough. */
export function shortageOf(
  { stages }: Flavor,
  { stage, prompts, rows, rejected, short }: PoolSupply,
): string | undefined {
  const buckets = Object.entries(short).map(([bucket, missing]) => `bucket ${bucket} would be about ${missing} short`);
  if (buckets.length === 0) return undefined;
  const losses = ranked(rejected).map(([rule, count]) => `, and "${rule}" turns down ${count}`);
  const { noun, flag } = stages.filter(isStocked).find(({ name }) => name === stage)?.source.stock ?? {};
  const has = `it has ${prompts} ${noun} for ${rows} rows${losses.join("")}`;
  return `The pool of stage ${stage} is too small: ${has}, so ${buckets.join(" and ")}. Give it more with ${flag}, or plan fewer rows.`;
}
