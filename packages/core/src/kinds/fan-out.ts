import { z } from "zod";
import type { KeyPath } from "../base/validate.js";
import { jsonItemsFormat, linesFormat, type ReplyFormat } from "../prompt/reply-format.js";
import { callKeys, identifier, jsonKey } from "./call-config.js";
import { jsonReply } from "./json-reply.js";
import { defineStageKind, type StageBuilder } from "./kind.js";
import type { FanOut } from "./source.js";

export const fanOutKeys = {
  ...callKeys,
  fan_out: z
    .int()
    .min(1)
    .max(500)
    .describe(
      "How many items one call writes: one a line, or objects if there is `json`. `NAME_id` names the item that a slot drew.",
    ),
  vary: z
    .record(identifier, z.union([z.string(), z.array(z.unknown()).min(1)]))
    .default({})
    .describe("Lists (or paths to lists in the variables) that the calls work through, for variety."),
  avoid: z
    .boolean()
    .optional()
    .describe("Shows later calls earlier items to avoid, in waves of 1, 3, 12 and the rest. Default: true."),
};

export function compileFanOut(
  config: z.output<z.ZodObject<typeof fanOutKeys>>,
  path: KeyPath,
  format: ReplyFormat,
  build: StageBuilder,
): FanOut {
  const vary = Object.entries(config.vary).map(([name, list]): [string, unknown[]] => [
    build.variable(name, [...path, "vary", name]),
    build.list(list, [...path, "vary", name]),
  ]);
  const request = build.request(config, path, { format, sees: ["fan_out", ...Object.keys(config.vary)] });
  return { request, size: config.fan_out, vary, avoid: config.avoid ?? true };
}

/** One call writes several items, and each slot draws one. */
export const fanOut = defineStageKind({
  keys: { ...fanOutKeys, json: jsonKey },

  compile(config, build) {
    const format = config.json ? jsonReply(config.json, jsonItemsFormat, build) : linesFormat;
    return { source: { fanOut: compileFanOut(config, [], format, build) } };
  },
});
