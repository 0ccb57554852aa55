import { AgarError, type Problem } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { warn } from "../base/job.js";
import { plannedRows } from "../flavor/dose.js";
import type { Flavor } from "../flavor/flavor.js";
import { compileMix } from "../flavor/mix.js";
import type { FlavorConfig } from "../flavor/schema.js";
import { savedConfig } from "../flavor/schema.js";
import { growPlan, type Target } from "../plan/grow.js";
import { countPlan, type Mix, type Segment } from "../plan/plan.js";
import { type Excess, replan } from "../plan/replan.js";
import { slotsOf } from "../plan/slots.js";
import { assertOnceKept } from "../stage/once.js";
import { candidateId } from "../store/candidate-id.js";
import type { EngineEvent } from "../store/events.js";
import type { RunState } from "../store/run-state.js";
import { changesFlavor } from "./frozen.js";
import type { ResumeOptions } from "./options.js";

/** What a command makes of a run's plan. */
interface Revision {
  /** The whole plan, as it will be. */
  segments: Segment[];
  events: EngineEvent[];
  /** By bucket: the slots that it gains. Undefined if the plan does not grow. */
  added: Record<string, number> | undefined;
}

const NEW_RUN = "start a new run with --reuse, which keeps the replies already bought";

function refuse(problem: string, fix: string): never {
  throw new AgarError("plan-changed", { problem, fix });
}

/** The mix that the plan was last made for. A plan that does not say was made for the flavor in force. */
function plannedMix({ mix, vars, locate }: Flavor, { segments, flavor }: RunState): Mix {
  const recorded = segments.findLast((segment) => segment.mix)?.mix;
  if (recorded) return recorded;
  const config = savedConfig(flavor);
  try {
    return compileMix(config, { ...vars, ...config.vars }, locate);
  } catch (error) {
    // The edit has removed a list that an axis read.
    if (error instanceof AgarError) return { buckets: mix.buckets, axes: [] };
    throw error;
  }
}

function describe({ bucket, axis, value, rows, share }: Excess, total: number): Problem {
  const has = `Bucket ${bucket} already has ${rows} rows${axis ? ` with ${axis} "${value}"` : ""}`;
  return {
    at: axis ? `axes.${axis}` : "buckets",
    problem: `${has}, and the edited shares give it ${Math.round(share * total)} of the ${total}.`,
  };
}

function sharesUnmet(excess: Excess[], total: number): AgarError {
  const enough = Math.max(total + 1, ...excess.map(({ rows, share }) => Math.ceil(rows / share - 1e-6)));
  const grow = `Grow the corpus until they fit, with the same edit on agar topup RUN --to ${enough}`;
  const problems = excess.slice(0, 5).map((one) => describe(one, total));
  Object.assign(itemAt(problems, -1), {
    fix: `${Number.isFinite(enough) ? grow : "Leave a share for the rows that are written"}, or ${NEW_RUN}.`,
  });
  return new AgarError("plan-changed", problems);
}

/** An edit may change how rows are written, but the rows and slots that stay must still make sense. */
function assertFits(flavor: Flavor, state: RunState, segments: Segment[]): void {
  const { config, mix } = flavor;
  const before = savedConfig(state.flavor);
  const { total, buckets } = countPlan(segments);
  if (config.count !== before.count && (config.count === "all" || before.count === "all")) {
    refuse(
      "A run cannot change between `count: all` and a number.",
      `Put the count back to ${before.count}, or ${NEW_RUN}.`,
    );
  }
  const count = plannedRows(flavor);
  const sizeOf = (one: FlavorConfig): unknown => one.count ?? one.dose?.tokens;
  if (count !== "all" && sizeOf(config) !== sizeOf(before) && count !== total) {
    refuse(
      `The flavor's count is now ${count}, and the run's plan has ${total} rows.`,
      count > total
        ? `Grow it, with the same edit on agar topup RUN --to ${count}`
        : `Put the ${before.count ? "count" : "dose"} back to ${sizeOf(before)}, or ${NEW_RUN}.`,
    );
  }
  if (config.seed !== before.seed) refuse("A run's seed cannot be changed.", "Start a new run.");
  const ownLayouts = ({ outputs }: FlavorConfig): string =>
    Object.keys(outputs)
      .filter((name) => outputs[name]?.record)
      .join();
  const keepsFile = ([name, { file }]: [string, { file: string }]): boolean => config.outputs[name]?.file === file;
  if (ownLayouts(config) !== ownLayouts(before) || !Object.entries(before.outputs).every(keepsFile)) {
    refuse("The rows already written would not match these outputs.", `Keep the outputs, or ${NEW_RUN}.`);
  }
  const axes = Object.entries(countPlan(segments.filter((segment) => "quotas" in segment)).cells);
  const used = axes.map(([axis, cells]): [string, string[]] => [
    axis,
    Object.keys(cells).filter((value) => Object.values(cells[value] ?? {}).some((slots) => slots > 0)),
  ]);
  for (const [name, values] of [["bucket", Object.keys(buckets).filter((one) => buckets[one])] as const, ...used]) {
    // A role that has fewer models than before shares the same slots between them.
    if (name.endsWith("_index") && !(name in before.axes)) continue;
    const gone = values.find((value) => !mix.declared.get(name)?.some((one) => String(one) === value));
    if (gone === undefined) continue;
    refuse(`The plan has slots with ${name} "${gone}", and this flavor has no such value.`, `Keep it, or ${NEW_RUN}.`);
  }
}

/** The stage that a candidate is said to fail at when its slot is dealt again. */
export const PLAN_STAGE = "plan";

/** A candidate that was begun for a slot's old values cannot fill it now. */
function* abandoned(state: RunState, changed: ReadonlySet<number>): Generator<EngineEvent> {
  for (const { index: slot, values } of changed.size > 0 ? slotsOf(state.segments, state.run.seed) : []) {
    const candidate = state.nextCandidate(slot);
    const id = candidateId(slot, candidate);
    if (!changed.has(slot) || !state.started.has(id)) continue;
    const finding = { rule: "replanned", message: "The edited shares have no place for this row." };
    const label = { id, slot, candidate, bucket: values.bucket };
    yield { type: "reject", ...label, stage: PLAN_STAGE, rule: finding.rule, findings: [finding], row: { id } };
  }
}

/** Grows the plan to a target and makes it meet the flavor's shares, or refuses an edit that it cannot meet. */
export function revisePlan(flavor: Flavor, state: RunState, options: ResumeOptions, target?: Target): Revision {
  const { mix, config } = flavor;
  const { seed } = state.run;
  assertOnceKept(flavor, state);
  const isSlice = target?.bucket !== undefined || Object.keys(target?.where ?? {}).length > 0;
  const growth = target && !isSlice ? growPlan(mix, state.segments, seed, target) : undefined;
  const standing = {
    segments: state.segments,
    seed,
    isFilled: (slot: number) => Boolean(state.rowOffsets[slot]),
    isBegun: (slot: number) => state.started.has(candidateId(slot, state.nextCandidate(slot))),
  };
  const before = changesFlavor(options) ? plannedMix(flavor, state) : mix;
  const dealt = replan(before, mix, standing, growth);
  const fresh = dealt?.segments ?? (growth ? [growth] : []);
  const slice = target && isSlice ? growPlan(mix, [...state.segments, ...fresh], seed, target) : undefined;
  if (slice) fresh.push(slice);
  const segments = [...state.segments, ...fresh];
  const gained = countPlan(fresh);

  // Which model writes a row is no share of the flavor's, and a slice's total is the caller's own word.
  const excess = dealt?.excess.filter(({ axis }) => axis === undefined || axis in config.axes) ?? [];
  if (excess.length > 0 && !isSlice) throw sharesUnmet(excess, countPlan(segments).total);
  assertFits(flavor, state, segments);
  if (excess.length > 0) {
    const names = [...new Set(excess.map((one) => describe(one, 0).at))].join(", ");
    warn(
      `The rows already written do not meet the edited ${names}, and this top-up grows only the slice that it names.`,
    );
  }
  const newAxes = Object.keys(config.axes).filter((axis) => !before.axes.some(({ name }) => name === axis));
  if (newAxes.length > 0 && state.rowOffsets.some(Boolean)) {
    warn(`The rows already written have no ${newAxes.join(" or ")}. Its shares hold among the rows still to come.`);
  }
  return {
    segments,
    events: [
      ...abandoned(state, dealt?.changed ?? new Set()),
      ...fresh.map((segment): EngineEvent => ({ type: "plan", segment })),
    ],
    added: gained.total > 0 ? Object.fromEntries(Object.entries(gained.buckets).filter(([, n]) => n > 0)) : undefined,
  };
}
