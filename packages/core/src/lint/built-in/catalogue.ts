import { strictObject } from "../../base/validate.js";
import type { EmbedContext } from "../../embed/embedder.js";
import { paraphraseRule } from "../paraphrase/paraphrase.js";
import type { Check, CheckFactory } from "../rule.js";
import { evalOverlapOptions, nearDuplicateOptions, paraphraseOptions } from "../similarity/config.js";
import { evalOverlapRule } from "../similarity/eval-overlap.js";
import { nearDuplicateRule } from "../similarity/near-duplicate.js";
import { duplicate } from "./duplicate.js";
import { metaCommentary } from "./meta-commentary.js";
import { openerCap } from "./opener-cap.js";
import { toolCalls } from "./tool-calls.js";

export const EVAL_OVERLAP = "eval-overlap";
export const NEAR_DUPLICATE = "near-duplicate";
export const PARAPHRASE = "paraphrase";

/** The built-in checks that need nothing but their options. */
export const BUILT_IN: Readonly<Record<string, CheckFactory>> = {
  "meta-commentary": metaCommentary,
  duplicate,
  [NEAR_DUPLICATE]: (options) => nearDuplicateRule(strictObject(nearDuplicateOptions.shape).parse(options)),
  [PARAPHRASE]: (options) => paraphraseRule(strictObject(paraphraseOptions.shape).parse(options)),
  "opener-cap": openerCap,
  "tool-calls": toolCalls,
};

export function evalOverlap(options: Record<string, unknown>, sets: string[], context: EmbedContext): Check {
  return evalOverlapRule({ ...strictObject(evalOverlapOptions.shape).parse(options), sets }, context);
}
