import type { Rule } from "../lint/rule.js";
import type { Model } from "../model/model.js";
import type { Consent } from "./consent.js";
import type { Layout } from "./layout.js";
import type { FlavorParts } from "./parts.js";
import type { Rehearsal } from "./rehearsal.js";
import type { Stage } from "./route.js";

export interface Flavor extends FlavorParts {
  stages: Stage[];
  /** The row's layout, and then those of the outputs that have their own. */
  layouts: [Layout, ...Layout[]];
  /** Between them, these slots use every wording of every prompt. */
  rehearsals: Rehearsal[];
  /** The module as one file, which is how a run freezes it. */
  moduleCode: string | undefined;
  consent: Consent;
  /** Its own, and those that it extends. */
  yamlFiles: string[];
  /** The caller's own objects, which no run folder can hold. */
  own: { models: Model[]; rules: Rule[] };
}
