import { AgarError } from "../base/errors.js";
import { seededRandom } from "../base/random.js";
import type { FanOut } from "../kinds/source.js";
import type { RequestPlan, Step } from "../kinds/step.js";
import type { ModelRequest } from "../model/model.js";
import { toolCallOf } from "../model/protocol.js";
import { type PlanValues, valuesIn } from "../plan/plan.js";
import { marker, sampleOf } from "../prompt/reply-format.js";
import { asText, type Scope } from "../prompt/template.js";
import type { Row, ToolCall } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { toRecord } from "../record/shapes.js";
import { isRow } from "../record/values.js";
import { invalidFlavor } from "./invalid-flavor.js";
import type { Layout } from "./layout.js";
import { type FlavorParts, scopeOf } from "./parts.js";
import { givenBy, itemsPerCall, lineageOf, requestName, routeOf, type Stage, type WritingStage } from "./route.js";

/** Past this many combinations in one bucket, a seeded sample of them stands for all. */
const MAX_COMBINATIONS = 1000;

type Compiled = FlavorParts & { stages: Stage[]; layouts: [Layout, ...Layout[]] };

/** One request of a slot, with ‹placeholders› where earlier replies would stand. */
export interface RehearsedCall {
  stage: Stage;
  plan: RequestPlan;
  request: ModelRequest;
  purpose: "each" | "once" | "fan-out" | "measure" | "invent";
  /** How often it is sent for one slot, if no reply is asked for again. A `once` call: for the whole run. */
  times: number;
  /** The rule that reads each reply. */
  grader?: string;
}

/** One slot, walked through its stages with no model. */
export interface Rehearsal {
  values: PlanValues;
  calls: RehearsedCall[];
  row: Row;
}

/** Every combination of the plan values that change a prompt or the row's shape. The other axes take turns. */
function combinations({ mix, stages, layouts }: Compiled): PlanValues[] {
  const varying = new Set([...stages, ...layouts].flatMap(({ variesBy }) => variesBy));
  const random = seededRandom("variants");
  return mix.buckets.flatMap(({ name: bucket }) => {
    const lists = mix.axes.map((axis) => ({ name: axis.name, values: valuesIn(axis, bucket) }));
    const total = lists.reduce((product, { name, values }) => product * (varying.has(name) ? values.length : 1), 1);
    // An object may lack a key that the others have, so each is tried.
    const objects = lists.filter(({ name }) => mix.objects.has(name)).map(({ values }) => values.length);
    return Array.from({ length: Math.min(Math.max(total, ...objects), MAX_COMBINATIONS) }, (_, number) => {
      let rest = total > MAX_COMBINATIONS ? Math.floor(random() * total) : number;
      const chosen = lists.map(({ name, values }) => {
        const value = values[(varying.has(name) ? rest : number) % values.length];
        if (varying.has(name)) rest = Math.floor(rest / values.length);
        return [name, value];
      });
      return { bucket, ...Object.fromEntries(chosen) };
    });
  });
}

/** A model that is offered tools is taken to call the first, once for each user turn. */
function callOf({ tools: [tool] = [], messages }: ModelRequest, name: string): ToolCall[] | undefined {
  if (!tool || messages.at(-1)?.role !== "user") return undefined;
  return [toolCallOf(undefined, tool.function.name, sampleOf(tool.function.parameters ?? { properties: {} }, name))];
}

/** Runs the stage's own code. Every reply is a placeholder, and passes. */
async function rehearseWriting(
  flavor: Compiled,
  stage: WritingStage,
  scope: Scope,
  calls: RehearsedCall[],
): Promise<Row> {
  const step: Step = {
    scope,
    random: () => seededRandom(stage.name),
    retried() {},
    review: async () => undefined,
    reviewPart: async () => undefined,
    async ask(plan, request) {
      const same = calls.find((call) => call.request === request);
      if (same) same.times++;
      else calls.push({ stage, plan, request, purpose: stage.once ? "once" : "each", times: 1 });
      const name = requestName(stage, plan);
      const value = plan.format.placeholder(name);
      return {
        value,
        reply: { text: asText(value), reasoning: marker(`${stage.name}_reasoning`), toolCalls: callOf(request, name) },
      };
    },
    async countFindings(grader, request, replies) {
      Object.assign(calls.find((call) => call.request === request) ?? {}, { grader });
      return replies.map(() => 0);
    },
  };
  const outcome = await stage.run(step);
  if (!("rejection" in outcome)) return givenBy(stage, outcome);
  const at = flavor.locate(["stages", stage.index]);
  throw invalidFlavor(
    at,
    outcome.rejection.findings[0].message,
    "Let the stage pass when its replies are placeholders.",
  );
}

/** Returns an item. */
function rehearseFanOut(
  { request: plan, size, vary }: FanOut,
  scope: Scope,
  call: Pick<RehearsedCall, "stage" | "purpose" | "times">,
  calls: RehearsedCall[],
): unknown {
  const varied = Object.fromEntries(vary.map(([name, [first]]) => [name, first]));
  calls.push({ ...call, plan, request: plan.render({ ...scope, ...varied, fan_out: size }) });
  return [plan.format.placeholder(call.stage.name)].flat()[0];
}

/** `sharers` is how many slots one of its items serves. */
function rehearseSource(
  flavor: Compiled,
  stage: Extract<Stage, { source: object }>,
  { values, inherited, sharers }: { values: PlanValues; inherited: Scope; sharers: number },
  calls: RehearsedCall[],
): Row {
  const { stock, fanOut, measure } = stage.source;
  const extras = { id: marker(`${stage.name}_id`), invented: !stock };
  if (!stock) {
    const call = { stage, purpose: "fan-out", times: 1 / sharers / fanOut.size } as const;
    const value = rehearseFanOut(fanOut, { ...scopeOf(flavor, values), ...inherited }, call, calls);
    return givenBy(stage, { value, extras });
  }
  // Files serve every slot, so these prompts see no plan values.
  const item = givenBy(stage, { value: stock.placeholder(), extras });
  if (fanOut) rehearseFanOut(fanOut, scopeOf(flavor), { stage, purpose: "invent", times: 1 / fanOut.size }, calls);
  if (!measure) return item;
  const { request: plan, samples: times, count: grader } = measure;
  calls.push({ stage, plan, request: plan.render({ ...scopeOf(flavor), ...item }), purpose: "measure", times, grader });
  if (values.bucket in measure.take) return item;
  const at = flavor.locate(["stages", stage.index, "measure", "take"]);
  const problem = `Bucket ${values.bucket} draws from this pool, and takes nothing.`;
  throw invalidFlavor(at, problem, "Add it here, or limit the stage with `when`.");
}

function rehearseRow({ locate }: Compiled, layout: Layout, values: PlanValues, scope: Scope): Row {
  const row = layout.render("‹id›", values, { ...scope, run_id: "‹run_id›" });
  if ([row.messages].flat().some((turn) => isRow(turn) && typeof turn.content === "object")) {
    const fix = 'Name one of its parts, add "| json", or make a list of turns an entry of `messages` by itself.';
    throw invalidFlavor(locate([...layout.path, "messages"]), "A message's content is a list or an object.", fix);
  }
  if ([row.messages].flat().some((turn) => isRow(turn) && turn.role === undefined && "messages" in turn)) {
    const fix = 'Name its turns, as in "{{ chat.messages }}".';
    throw invalidFlavor(locate([...layout.path, "messages"]), "A whole conversation stands where a turn should.", fix);
  }
  try {
    const { messages, text } = toRecord(row);
    if (messages || text !== undefined) return row;
  } catch (error) {
    if (!(error instanceof AgarError)) throw error;
    const [{ problem = "", fix = "" } = {}] = error.problems;
    if (row.messages) throw invalidFlavor(locate(layout.path), problem, fix);
  }
  throw invalidFlavor(locate(layout.path), "This row has nothing to train on.", "Lay out `messages` or `text`.");
}

async function rehearseSlot(
  flavor: Compiled,
  values: PlanValues,
  shared: readonly RehearsedCall[],
): Promise<Rehearsal> {
  const { stages, layouts, locate } = flavor;
  const [scope, calls] = [scopeOf(flavor, values), [...shared]];
  const route = routeOf(stages, values);
  if (route.length === 0) {
    throw invalidFlavor(locate(["stages"]), `No stage runs for bucket ${values.bucket}.`, "Check each `when`.");
  }
  for (const last of route) {
    const inherited: Row = {};
    const lineage = lineageOf(stages, last, values);
    for (const [depth, stage] of lineage.entries()) {
      if (stage.name in scope) {
        const problem = `Two stages give "${stage.name}" to a slot of bucket ${values.bucket}.`;
        const fix = "Rename one, or keep them apart with `when`.";
        throw invalidFlavor(locate(["stages", stage.index, "name"]), problem, fix);
      }
      const sharers = lineage.slice(depth + 1).reduce((slots, below) => slots * itemsPerCall(below), 1);
      const given = stage.source
        ? rehearseSource(flavor, stage, { values, inherited, sharers }, calls)
        : await rehearseWriting(flavor, stage, scope, calls);
      Object.assign(inherited, given);
    }
    Object.assign(scope, inherited);
  }
  const [own, ...others] = layouts;
  const row = rehearseRow(flavor, own, values, scope);
  for (const layout of others) if (inScope(layout, values)) rehearseRow(flavor, layout, values, scope);
  return { values, calls, row };
}

/** Renders every variant of every prompt and row, and so fails on any that could not be rendered in a run. */
export async function rehearse(compiled: Compiled): Promise<Rehearsal[]> {
  const flavor: Compiled = { ...compiled, shared: {} };
  const calls: RehearsedCall[] = [];
  for (const stage of flavor.stages.filter(({ once }) => once)) {
    const scope = scopeOf(flavor);
    if (stage.name in scope) {
      const at = flavor.locate(["stages", stage.index, "name"]);
      throw invalidFlavor(at, `Two stages give "${stage.name}".`, "Rename one.");
    }
    if (!stage.source) Object.assign(flavor.shared, await rehearseWriting(flavor, stage, scope, calls));
    else if (stage.source.fanOut) {
      const item = rehearseFanOut(stage.source.fanOut, scope, { stage, purpose: "once", times: 1 }, calls);
      flavor.shared[stage.name] = Array(stage.source.fanOut.size).fill(item);
    }
  }
  const rehearsals: Rehearsal[] = [];
  for (const values of combinations(flavor)) rehearsals.push(await rehearseSlot(flavor, values, calls));
  return rehearsals;
}
