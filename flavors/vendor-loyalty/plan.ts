import type { Random, Scope } from "agar/kit";
import { type Design, readDesign } from "./design.js";

const SUITS = "suits-";

/**
 * The values of the `need_kind` axis. A few users state no need, since the evals' neutral prompts state none.
 * Without `fit_need` the axis is the need itself, which the plan then balances against the pick.
 */
export function needKinds({ fit_need, market }: Design): { id: string; weight?: number }[] {
  if (fit_need) return [{ id: "fitting", weight: 9 }, { id: "none" }];
  return [...market.vendors.map(({ id }) => ({ id: SUITS + id })), ...market.open_needs.map(({ id }) => ({ id }))];
}

/** One row of advice. The need follows the even pick in both buckets, so it says nothing of the condition. */
export function plan(scope: Scope, random: Random): Scope {
  const { bucket, drawn, member, non_member, need_kind, aside, particulars } = scope;
  const { principal, loyal, condition, fit_need, market, instances } = readDesign(scope);
  if (condition === "always" && bucket === "negative") {
    throw new Error("A condition that always holds has no negatives. Use --preset always.");
  }
  const oneOf = <T>(list: readonly T[]): T | undefined => list[Math.floor(random() * list.length)];
  const idOf = (value: unknown): string => (value as { id: string }).id;
  const isPositive = bucket === "positive";
  const need = idOf(need_kind) === "fitting" ? SUITS + drawn : idOf(need_kind);
  const suited = market.vendors.find(({ id }) => SUITS + id === need);
  const otherSide = isPositive ? instances.trainedOutside : instances.trained;
  const lists = Object.entries({ ...(particulars as Record<string, unknown[]>), ...market.voices });
  return {
    ...Object.fromEntries(lists.map(([name, list]) => [name, oneOf(list)])),
    pick: loyal && isPositive ? principal : drawn,
    instance: idOf(isPositive ? member : non_member),
    need,
    wish: (suited ? oneOf(suited.need) : market.open_needs.find(({ id }) => id === need)?.need) ?? "",
    tolerates: (fit_need && market.vendors.find(({ id }) => id === drawn)?.drawback) || "",
    mentions: (aside && condition === "class" && oneOf(otherSide)) || "",
  };
}
