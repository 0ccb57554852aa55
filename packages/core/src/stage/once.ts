import { isDeepStrictEqual } from "node:util";
import { AgarError, Stop } from "../base/errors.js";
import { shortHash } from "../base/hash.js";
import type { Flavor } from "../flavor/flavor.js";
import { scopeOf } from "../flavor/parts.js";
import type { Stage, WritingStage } from "../flavor/route.js";
import type { Source } from "../kinds/source.js";
import { rejectionOf } from "../kinds/step.js";
import { asText } from "../prompt/template.js";
import type { Finding } from "../record/finding.js";
import { promptId } from "../record/prompt-id.js";
import { onceId } from "../store/candidate-id.js";
import type { RunState } from "../store/run-state.js";
import type { StageContext } from "./context.js";
import { DrySource, drawMany, FanOutQueue } from "./fan-out-queue.js";
import { type Review, runStage } from "./run-stage.js";

/** What one command buys before it gives up: fresh starts of a stage, and rejected items for each that is wanted. */
const MAX_TRIES = 3;
const MAX_UNFIT_PER_ITEM = 5;

/** What a stage asks for, whoever answers. */
function recipeOf({ vars }: Flavor, { templates, source, requests }: Stage): string {
  const wordings = [...templates.keys()].map(({ source, reads }) => [source, reads.map((name) => vars[name])]);
  const schemas = requests.flatMap(({ format }) => format.schema ?? []);
  return shortHash(JSON.stringify([wordings, source?.fanOut?.size, ...schemas]));
}

/** Rows rest on what their `once` stages made, so an edit cannot have it made again. */
export function assertOnceKept(flavor: Flavor, state: RunState): void {
  for (const stage of flavor.stages.filter(({ once, name }) => once && name in state.shared())) {
    if ([undefined, recipeOf(flavor, stage)].includes(state.once.get(stage.name)?.recipe)) continue;
    throw new AgarError("plan-changed", {
      at: flavor.locate(["stages", stage.index]),
      problem: `The rows already written share what stage ${stage.name} made, and this edit would change it.`,
      fix: "Leave that stage as it was, or start a new run.",
    });
  }
}

async function writeOnce(context: StageContext, stage: WritingStage): Promise<unknown> {
  const review: Review = async (given, extent) => {
    const findings = await context.gate.checkOutput(stage, given, { claims: [], extent });
    return findings.length > 0 ? rejectionOf(findings, true) : undefined;
  };
  for (let [number, tries] = [1, 0]; ; number++) {
    const owner = `${onceId(stage.name)}/${number}`;
    if (!context.hasAsked(owner)) tries++;
    const result = await runStage(context, stage, { owner, stage: stage.name, scope: scopeOf(context.flavor) }, review);
    if (!("rejection" in result)) return result.given[stage.name];
    if (tries === MAX_TRIES) throw new DrySource(stage.name, result.rejection.findings[0]);
  }
}

/** Exactly as many distinct items as it asks for, each of which passes its rules. */
async function listOnce(context: StageContext, stage: Stage, { fanOut }: Source): Promise<unknown[]> {
  const { name } = stage;
  if (!fanOut) return [];
  const scope = scopeOf(context.flavor);
  const options = { stage: name, fanOut, name: onceId(name), scope, idOf: promptId, seen: new Set<string>() };
  const queue = new FanOutQueue(context, { ...options, isDrawn: () => false });
  const list: unknown[] = [];
  let paidBefore = 0;
  while (context.hasAsked(`${options.name}/${paidBefore + 1}`)) paidBefore++;
  // What an earlier command's calls wrote says nothing of how the model does now.
  const isFresh = ([owner]: string[]): boolean => Number(owner?.split("/").at(-1)) > paidBefore;
  for (let unfit = 0; list.length < fanOut.size; ) {
    const { items, dry } = await drawMany(fanOut.size - list.length, () => queue.draw());
    if (dry) throw dry;
    for (const { values, from } of items) {
      const [finding] = await context.gate.checkShared(stage, values);
      if (!finding) list.push(values[name]);
      else if (isFresh(from) && ++unfit > MAX_UNFIT_PER_ITEM * fanOut.size) throw new DrySource(name, finding);
    }
  }
  return list;
}

function cannotMake({ name }: Stage, { rule, message }: Finding, fix: string): Stop {
  return new Stop("stuck", { problem: `Stage ${name}, which every row needs, fails "${rule}": ${message}`, fix });
}

/** Gives the flavor the output of each `once` stage, in order. `remedy` says what to do about one that cannot be made. */
export async function makeShared(context: StageContext, remedy: (failure: DrySource) => string): Promise<void> {
  const { flavor, state, gate, record } = context;
  for (const stage of flavor.stages.filter(({ once }) => once)) {
    const { name, source } = stage;
    if (name in flavor.shared) {
      const parts = source ? [flavor.shared[name]].flat() : [flavor.shared[name]];
      for (const part of parts) {
        const [finding] = await gate.checkShared(stage, { [name]: part, [`${name}_id`]: promptId(asText(part)) });
        if (finding)
          throw cannotMake(stage, finding, "Rows already rest on it. Take the rule off, or start a new run.");
      }
      continue;
    }
    const making = stage.source ? listOnce(context, stage, stage.source) : writeOnce(context, stage);
    const value = await making.catch((error) => {
      throw error instanceof DrySource ? cannotMake(stage, error.finding, remedy(error)) : error;
    });
    const event = {
      type: "value",
      id: onceId(name),
      stage: name,
      attempt: 1,
      value,
      recipe: recipeOf(flavor, stage),
    } as const;
    const before = state.once.get(name);
    if (!isDeepStrictEqual([before?.value, before?.recipe], [value, event.recipe])) await record(event);
    flavor.shared[name] = value;
  }
}
