import type { ContextOptions } from "../base/job.js";
import type { FlavorRef } from "../flavor/definition.js";
import type { Judgement } from "../flavor/judge.js";
import type { Overrides } from "../flavor/overrides.js";
import type { RuleChoice } from "./choose-rules.js";
import type { SpendOptions } from "./corpus-calls.js";
import type { LintCorpusOptions } from "./lint-corpus.js";

export interface CheckOptions
  extends Omit<Overrides, "count" | "seed" | "pools">,
    RuleChoice,
    SpendOptions,
    ContextOptions,
    Omit<LintCorpusOptions, "copy"> {
  /** A run is checked under its frozen flavor unless this names another. */
  flavor?: FlavorRef;
  /** Called with each verdict of a judge, passes included. */
  onJudgement?: (judgement: Judgement) => void;
}
