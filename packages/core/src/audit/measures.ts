import type { Problem } from "../base/errors.js";
import type { Manifest } from "../store/manifest.js";
import type { Arc } from "./arcs.js";
import type { ControlComparison } from "./control.js";
import type { Giveaway } from "./giveaways.js";
import type { Lengths } from "./lengths.js";
import type { LabelMix } from "./mix.js";
import type { Variety } from "./variety.js";
import type { Wording } from "./wording.js";

export interface Census {
  /** Those that could be read. */
  rows: number;
  broken: number;
  /** The first 100. */
  errors: Problem[];
}

export interface Measures extends Census {
  /** The rows behind `wording`, `giveaways` and `control`. */
  sampled: number;
  by: string;
  mix: LabelMix[];
  lengths: Lengths[];
  duplicates: number;
  wording: Wording[];
  arcs: Arc[];
  /** Empty with `embed: false`. */
  variety: Variety[];
  /** Why `variety` could not be measured. */
  unmeasured?: string;
  giveaways: Giveaway[];
  control?: ControlComparison;
  run?: {
    planned: number;
    accepted: number;
    /** With `count: all`: the input rows that were rejected. */
    passed_over?: number;
    /** `rule` rejected most. */
    drops: { bucket: string; candidates: number; rejected: number; rule?: string }[];
    refusals: Manifest["refusals"];
  };
}
