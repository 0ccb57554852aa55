import { deferred } from "../base/deferred.js";
import type { Calls } from "../call/calls.js";
import type { Spender } from "../embed/spender.js";
import { type Cast, openCast, rolesOf } from "../flavor/cast.js";
import type { Flavor } from "../flavor/flavor.js";
import { Judges } from "../flavor/judges.js";
import { assertOwnRulesGiven, compileFlavorRules } from "../flavor/rules.js";
import type { Rule } from "../lint/rule.js";
import type { OpenedModel } from "../model/model.js";
import { countPlan, type Segment } from "../plan/plan.js";
import { slotsOf } from "../plan/slots.js";
import { inScope } from "../record/selector.js";
import { type Linters, prepareLinters } from "../stage/gate.js";
import type { Stocks } from "../stage/stock.js";

/** Everything that can fail without a model call, done before the run folder is changed. */
export interface Prepared {
  flavor: Flavor;
  cast: Cast;
  linters: Linters;
  stocks: Stocks;
  /** The cast's, and the embedders at services. */
  models: OpenedModel[];
  /** Judges and embedders are made before the calls that they use are open. This also tries each embedder. */
  connect(calls: Calls): Promise<void>;
  close(): Promise<void>;
}

function countInScope(planned: readonly Segment[], seed: number, rule: Rule): number {
  let rows = 0;
  for (const { values } of rule.when || rule.unless ? slotsOf(planned, seed) : []) if (inScope(rule, values)) rows++;
  // A rule may select by a label that only the finished row has.
  return rows || countPlan(planned).total;
}

export async function prepare(flavor: Flavor, stocks: Stocks, planned: readonly Segment[]): Promise<Prepared> {
  assertOwnRulesGiven(flavor);
  const cast = await openCast(flavor, rolesOf(flavor));
  const connected = deferred<Calls>();
  const { ask } = new Judges(flavor, async () => ({ cast, calls: await connected.promise }));
  const embedders = new Map<OpenedModel, () => Promise<unknown>>();
  const spender: Spender = {
    enlist: async (model, probe) => void embedders.set(model, probe),
    ask: async (call) => (await connected.promise).ask(call),
  };
  async function connect(opened: Calls): Promise<void> {
    connected.resolve(opened);
    for (const probe of embedders.values()) await probe();
  }
  const close = async (): Promise<void> =>
    void (await Promise.all([cast, ...embedders.keys()].map((one) => one.close())));
  try {
    await stocks.readAll();
    const rules = await compileFlavorRules(flavor, { ask, spender, noVerdict: "reject" });
    const linters = await prepareLinters(flavor, rules, async (rule) =>
      countInScope(planned, flavor.config.seed, rule),
    );
    return { flavor, cast, linters, stocks, models: [...cast.models.keys(), ...embedders.keys()], connect, close };
  } catch (error) {
    await close();
    throw error;
  }
}
