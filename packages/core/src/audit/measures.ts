import type { Problem } from "../base/errors.js";
import type { Manifest } from "../store/manifest.js";
import type { Giveaway } from "./giveaways.js";
import type { Lengths } from "./lengths.js";
import type { LabelMix } from "./mix.js";
import type { Wording } from "./wording.js";

export interface Measures {
  /** Those that could be read. */
  rows: number;
  broken: number;
  /** The first 100. */
  errors: Problem[];
  /** The rows behind `wording` and `giveaways`. */
  sampled: number;
  by: string;
  mix: LabelMix[];
  lengths: Lengths[];
  duplicates: number;
  wording: Wording[];
  giveaways: Giveaway[];
  run?: {
    planned: number;
    accepted: number;
    /** `rule` rejected most. */
    drops: { bucket: string; candidates: number; rejected: number; rule?: string }[];
    refusals: Manifest["refusals"];
  };
}
