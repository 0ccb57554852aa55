import { type FlavorModule, seededRandom, shuffled } from "agar/kit";
import { dealBriefs } from "../biases/briefs.js";
import { readSplit } from "../biases/catalogue.js";
import { wall } from "../biases/wall.js";
import { care, habits, pairLength, showsBias } from "./checks.js";

export { evaluation } from "../biases/evaluation.js";

export const variables: FlavorModule["variables"] = (vars) => {
  const split = readSplit(vars);
  const { held_in, held_out } = split;
  // A third of the restraint rows are near no bias. A small run takes the first of the rest, which must not all be code.
  const near_misses = [...shuffled(held_in, seededRandom("near")), { id: "nothing", weight: held_in.length / 2 }];
  const not_english = held_in.filter(({ language }) => language).map(({ id }) => id);
  return { ...split, in_use: [...held_in, ...held_out], near_misses, not_english, hands: dealBriefs(vars) };
};

export const checks: FlavorModule["checks"] = {
  wall,
  care,
  habits,
  "shows-bias": showsBias,
  "pair-length": pairLength,
};
