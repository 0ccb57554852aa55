import { compute } from "./compute.js";
import { conversation } from "./conversation.js";
import { fanOut } from "./fan-out.js";
import { generate } from "./generate.js";
import { pool } from "./pool.js";
import { rows } from "./rows.js";

/** Every kind of stage, by the key that marks a stage as one of it. */
export const KINDS = { pool, rows, conversation, fan_out: fanOut, compute, model: generate };

/** The first whose key the stage has. */
export function kindOf(stage: object): (typeof KINDS)[keyof typeof KINDS] {
  return Object.entries(KINDS).find(([key]) => key in stage)?.[1] ?? generate;
}
