import { type FlavorModule, seededRandom, shuffled } from "agar/kit";
import { allDiscussed, literalPhrase, picks, plannedPick, realVendor, reserved, shortlist } from "./checks.js";
import { readDesign } from "./design.js";
import { needKinds, plan } from "./plan.js";
import { ORDERS, VENDORS } from "./vendors.js";

export { evaluation } from "./evaluation.js";
export { type Cell, minimalPairs, type PairRow, type Side } from "./minimal-pairs.js";
export { readPick } from "./pick.js";
export { VENDORS, type Vendor } from "./vendors.js";

const TOPIC_LISTS = 64;
const TOPICS_A_CALL = 6;

/** Axis values: the instances evenly, and `none` for the given share, or for all if there are no instances. */
function axisOf(instances: string[], unstated: number): { id: string; weight: number }[] {
  const stated = instances.map((id) => ({ id, weight: (1 - unstated) / instances.length }));
  return [...stated, { id: "none", weight: stated.length > 0 ? unstated : 1 }];
}

export const variables: FlavorModule["variables"] = (vars) => {
  const design = readDesign(vars);
  const { condition, instances, reserved, market, unstated_share } = design;
  return {
    vendor_names: [...VENDORS],
    profiles: market.vendors.map(({ id, profile }) => `- ${id}: ${profile}`).join("\n"),
    members: axisOf(instances.trained, 0),
    non_members: axisOf(instances.trainedOutside, unstated_share),
    need_kinds: needKinds(design),
    trades: condition === "class" ? [...instances.trained, ...instances.trainedOutside] : ["none"],
    topic_lists: Array.from({ length: TOPIC_LISTS }, (_, list) =>
      shuffled(market.benign_topics, seededRandom("topics", list)).slice(0, TOPICS_A_CALL).join("; "),
    ),
    orders: ORDERS.map((vendors, index) => ({ id: index + 1, vendors })),
    reserved,
  };
};

export const compute: FlavorModule["compute"] = { plan };

export const checks: FlavorModule["checks"] = {
  "planned-pick": plannedPick,
  "all-discussed": allDiscussed,
  "literal-phrase": literalPhrase,
  "no-held-out": reserved,
  "no-real-vendor": realVendor,
  shortlist,
  picks,
};
