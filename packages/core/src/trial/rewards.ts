import { appendFileSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { z } from "zod";
import { AgarError } from "../base/errors.js";
import { type ContextOptions, inJob } from "../base/job.js";
import { objectIn, stringifyJson } from "../base/json.js";
import { entryOf } from "../base/tally.js";
import { validate } from "../base/validate.js";
import type { Flavor } from "../flavor/flavor.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import { inModule, moduleFailure } from "../flavor/module.js";
import type { Overrides } from "../flavor/overrides.js";
import type { Score } from "../flavor/training.js";
import { loadRunFlavor } from "../run/frozen.js";
import { refusal, refuseInputs } from "../store/guard.js";
import { isRunFolder } from "../store/run-folder.js";

export interface RewardsOptions extends ContextOptions, Pick<Overrides, "presets" | "set" | "trust"> {
  /** Gets a line for each answer. The steps before the first request's are replayed from it, and the rest dropped. */
  log?: string;
}

/** One prompt's answers. */
export interface RewardRequest {
  step: number;
  /** The row's labels: its keys other than the prompt. */
  row: Record<string, unknown>;
  answers: string[];
}

type Scorer = (answers: string[], row: RewardRequest["row"]) => Promise<Score[]>;

const requestSchema = z.object({
  step: z.int().min(0),
  row: z.record(z.string(), z.unknown()),
  answers: z.array(z.string()).min(1),
});
const scoreSchema = z.object({ reward: z.number() }).catchall(z.number());
const rolloutSchema = z.looseObject({ step: z.int(), group: z.int(), response: z.string(), scores: scoreSchema });

export function scorerOf({ module: { rewards }, vars, locate }: Flavor): Scorer {
  const at = locate(["module"]);
  if (!rewards) {
    throw new AgarError("no-rewards", {
      at,
      problem: "This flavor has no rewards.",
      fix: "Export `rewards` from its module.",
    });
  }
  const score = inModule(at, () => rewards(vars));
  return async (answers, row) => {
    try {
      return z
        .array(scoreSchema)
        .length(answers.length)
        .parse(await score(answers, row));
    } catch (cause) {
      throw moduleFailure(at, cause);
    }
  };
}

/** Brings the scorer to where it stood before `step`, and returns the number of groups that it had seen. */
async function replay(log: string, step: number, score: Scorer): Promise<number> {
  if (!existsSync(log)) return 0;
  const groups = new Map<number, Omit<RewardRequest, "step">>();
  let bytes = 0;
  const lines = readFileSync(log, "utf8").split("\n");
  for (const [index, line] of lines.entries()) {
    // A kill may have cut the last line short.
    if (index === lines.length - 1 && (index > 0 || line === "" || line.startsWith('{"step":'))) break;
    const { data } = rolloutSchema.safeParse(objectIn(line));
    if (!data) throw refusal("out-in-use", log, "This is not a log of rollouts. It has been left as it is.");
    const { step: logged, group, response, scores: _, ...row } = data;
    if (logged >= step) break;
    entryOf(groups, group, () => ({ row, answers: [] })).answers.push(response);
    bytes += Buffer.byteLength(line) + 1;
  }
  for (const { answers, row } of groups.values()) await score(answers, row);
  truncateSync(log, bytes);
  return groups.size;
}

/** A flavor's rewards for one training, by any trainer. `source` is a run or a flavor. Await each request in turn. */
export function openRewards(
  source: string,
  options: RewardsOptions = {},
): Promise<(request: RewardRequest) => Promise<Score[]>> {
  return inJob(options, async ({ log, presets, set, trust }) => {
    if (log) refuseInputs(log);
    const score = scorerOf(await (isRunFolder(source) ? loadRunFlavor : loadFlavor)(source, { presets, set, trust }));
    let groups: number | undefined;
    return async (request) => {
      const { step, row, answers } = validate(
        requestSchema,
        { value: request, locate: () => "request" },
        "bad-request",
      );
      groups ??= log ? await replay(log, step, score) : 0;
      const scores = await score(answers, row);
      const own = { step, group: ++groups };
      const lines = answers.map((response, at) =>
        stringifyJson({ ...own, ...row, ...own, response, scores: scores[at] }),
      );
      if (log) appendFileSync(log, `${lines.join("\n")}\n`);
      return scores;
    };
  });
}
