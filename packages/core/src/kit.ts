export { z } from "zod";
export { AgarError, suggest } from "./base/errors.js";
export { NO_FIGURE, percent } from "./base/format.js";
export type { Random } from "./base/random.js";
export { seededRandom, shuffled } from "./base/random.js";
export { sum } from "./base/tally.js";
export { strictObject } from "./base/validate.js";
export { openEmbedder } from "./embed/embedder.js";
export { dot } from "./embed/search.js";
export { byLabel, nameOf, points, pointsWithin, type RateRow, rateRow, rateSection } from "./eval/sections.js";
export {
  type Change,
  type Estimate,
  mcnemar,
  meanDifference,
  meanOf,
  type Observation,
  type Rate,
  rateOf,
  shareDifference,
  shareOf,
  wilson,
} from "./eval/statistics.js";
export type { Answer, Arm, EvalContext, EvalPrompt, Evaluation, Section, Verdict } from "./flavor/evaluation.js";
export type { FlavorModule } from "./flavor/parts.js";
export { callKeys, retryKeys } from "./kinds/call-config.js";
export { defineStageKind, type StageBuilder, type StageKind, type StagePlan } from "./kinds/kind.js";
export { withRetries } from "./kinds/retries.js";
export type { Outcome, Output, Step } from "./kinds/step.js";
export { type NonAnswer, nonAnswer } from "./lint/non-answer.js";
export { type Normalised, normalise } from "./lint/normalise.js";
export { escapePattern, type Finder, type FindOptions, outside, patternFinder } from "./lint/patterns.js";
export { phraseFinder } from "./lint/phrases.js";
export type { Check, CheckFactory, Hit, Report } from "./lint/rule.js";
export { sentencesOf } from "./lint/similarity/windows.js";
export type { Scope } from "./prompt/template.js";
