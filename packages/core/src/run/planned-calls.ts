import { sum } from "../base/apportion.js";
import { entryOf, increment } from "../base/tally.js";
import type { Flavor } from "../flavor/flavor.js";
import { compileJudgeRequest } from "../flavor/judge.js";
import type { RequestPlan } from "../flavor/request.js";
import { lineageOf, parentOf, routeOf, type Stage } from "../flavor/stages.js";
import type { Rehearsal } from "../flavor/variants.js";
import type { RuleConfig } from "../lint/rule-config.js";
import type { PlanValues } from "../plan/plan.js";
import { inScope } from "../record/selector.js";
import { toRecord } from "../record/shapes.js";

const CHARS_PER_TOKEN = 4;
const PLACEHOLDER = /‹(\w+)[^‹›]*›/g;
/** How much of its token cap a reply uses, and how many prompts a pool measures for each that a bucket can take. */
const ASSUMED = { shareOfCap: 0.3, verdictTokens: 100, measuredPerDraw: 1.5 };

/** All the calls of one kind that a plan needs, if no reply is asked for again. */
export interface Line {
  /** As in a manifest's `usage`. */
  stage: string;
  role: string;
  /** The stage whose prompt this is. A judge has none. */
  source?: Stage;
  kind: "each" | "fan-out" | "measure" | "invent";
  buckets: Set<string>;
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

/** Each rehearsal of a bucket, with the share of the bucket's slots that it stands for. */
function weighted({ mix, stages, layouts }: Flavor, own: Rehearsal[]): [Rehearsal, number][] {
  const varying = [...stages, ...layouts].flatMap(({ variesBy }) => variesBy);
  const axes = mix.axes.filter(({ name }) => varying.includes(name));
  const keyOf = ({ values }: Rehearsal): string => JSON.stringify(axes.map(({ name }) => values[name]));
  const alike: Record<string, number> = {};
  for (const rehearsal of own) increment(alike, keyOf(rehearsal));
  const weights = own.map((rehearsal) =>
    axes.reduce(
      (weight, { name, values, weights }) => weight * (weights[values.indexOf(rehearsal.values[name] as string)] ?? 1),
      1 / (alike[keyOf(rehearsal)] as number),
    ),
  );
  const total = sum(weights);
  return own.map((rehearsal, index) => [rehearsal, (weights[index] as number) / total]);
}

/** A fan-out's calls for one slot, which shares them with its siblings and cousins. */
function fanOutCalls({ stages }: Flavor, stage: Stage, values: PlanValues): number {
  const lineages = routeOf(stages, values).map((last) => lineageOf(stages, last, values));
  const lineage = lineages.find((one) => one.includes(stage)) ?? [];
  return lineage
    .slice(lineage.indexOf(stage))
    .reduce((calls, one) => calls / (one.kind === "fan-out" ? one.fanOut.size : 1), 1);
}

/** A pool's invention is given as if the files held nothing: one call for each `fan_out` prompts. */
export function plannedCalls(
  flavor: Flavor,
  rehearsals: readonly Rehearsal[],
  candidates: Record<string, number>,
  poolSizes: ReadonlyMap<Stage, number>,
  shareOfCap: number = ASSUMED.shareOfCap,
): Line[] {
  const { config, mix, stages, layouts } = flavor;
  const lines = new Map<RequestPlan, Line>();
  const parents = new Map<Stage, Stage | undefined>();
  const judgePlans = new Map<RuleConfig, RequestPlan>();

  function walk({ values, prompts, row }: Rehearsal, slots: number): void {
    const add = (plan: RequestPlan, one: Omit<Line, "role" | "buckets">): void => {
      const empty = { role: plan.role, buckets: new Set<string>(), calls: 0, inputTokens: 0, outputTokens: 0 };
      const line = entryOf(lines, plan, () => ({ ...one, ...empty }));
      line.buckets.add(values.bucket);
      line.calls += slots * one.calls;
      line.inputTokens += slots * one.calls * one.inputTokens;
      line.outputTokens += slots * one.calls * one.outputTokens;
    };
    /** By stage: the tokens that each of its placeholders stands for. */
    const written = new Map<string, number>();
    const tokensIn = (text: string): number =>
      text.length / CHARS_PER_TOKEN +
      sum([...text.matchAll(PLACEHOLDER)].map(([, name]) => written.get(name as string) ?? 0));
    const judge = (rule: RuleConfig | undefined, calls: number, tokens: number): void => {
      if (!rule?.judge) return;
      const plan = entryOf(judgePlans, rule, () => compileJudgeRequest(flavor, rule, []));
      const inputTokens =
        tokens + tokensIn(plan.templates.map(({ source }) => source).join() + plan.format.instruction);
      add(plan, { stage: `judge:${rule.id}`, kind: "each", calls, inputTokens, outputTokens: ASSUMED.verdictTokens });
    };

    for (const { plan, request } of prompts) {
      const source = stages.find(({ requests }) => requests.includes(plan)) as Stage;
      const inputTokens = tokensIn(request.messages.map(({ content }) => content).join());
      const outputTokens = request.maxTokens * shareOfCap;
      const ask = (kind: Line["kind"], calls: number, grader?: string): void => {
        add(plan, { stage: source.name, source, kind, calls, inputTokens, outputTokens });
        const rule = [...config.rules, ...config.graders].find(({ id }) => id === grader);
        judge(rule, calls, outputTokens);
      };
      if (source.kind === "pool") {
        const { measure, invent } = source;
        const examined = measure ? ASSUMED.measuredPerDraw : 1;
        if (plan === measure?.request) ask("measure", examined * measure.samples, measure.count);
        else ask("invent", examined / (invent?.size ?? 1));
        continue;
      }
      parents.set(source, parentOf(stages, source, values));
      if (source.kind === "generate") ask("each", source.samples, source.select?.by);
      else ask("fan-out", fanOutCalls(flavor, source, values));
      const own = outputTokens / (source.kind === "fan-out" ? source.fanOut.size : 1);
      written.set(source.name, own / (JSON.stringify(plan.format.placeholder("x")).match(PLACEHOLDER)?.length ?? 1));
      for (const rule of config.stages[source.index]?.rules ?? []) if (inScope(rule, values)) judge(rule, 1, own);
    }

    const { fields, labels } = toRecord(row);
    for (const rule of [...config.rules, ...config.bans, ...config.graders.filter((one) => one.judge?.save_as)].filter(
      (one) => one.judge,
    )) {
      const kinds = rule.in && [rule.in].flat();
      const read = fields.filter(({ kind }) => kinds?.includes(kind) ?? true);
      const rows = layouts.filter((one) => inScope(one, values) && inScope(rule, { ...labels, output: one.output }));
      // Outputs share the row's prompt, and one text is judged once.
      const promptOnly = kinds?.every((kind) => kind === "system" || kind === "user");
      const calls = promptOnly ? Math.min(1, rows.length) : rows.length;
      judge(rule, calls, tokensIn(read.map(({ text }) => text).join()));
    }
  }

  for (const [bucket, slots] of Object.entries(candidates)) {
    const own = rehearsals.filter(({ values }) => values.bucket === bucket);
    for (const [rehearsal, share] of weighted(flavor, own)) if (slots * share > 0) walk(rehearsal, slots * share);
  }
  for (const [plan, line] of lines) {
    if (line.source?.kind !== "fan-out") continue;
    // Slots share a call only if they agree on all that its prompt reads, and each such group leaves items over.
    const read = mix.axes.filter(
      ({ name, buckets }) => plan.reads.includes(name) && buckets.some((one) => line.buckets.has(one)),
    );
    const groups = read.reduce((product, { values }) => product * values.length, 1);
    const slots = sum([...line.buckets].map((bucket) => candidates[bucket] as number));
    const calls = Math.max(groups, line.calls + (groups - 1) / 2);
    // Every parent gets a call, as far as the slots go.
    const parent = parents.get(line.source);
    const above =
      parent?.kind === "fan-out" ? Math.ceil(lines.get(parent.fanOut.request)?.calls ?? 0) * parent.fanOut.size : 0;
    lines.set(
      plan,
      scaled(line, Math.min(Math.max(calls, above, (parent && poolSizes.get(parent)) ?? 0), slots) / line.calls),
    );
  }
  return [...lines.values()].filter(({ calls }) => calls > 0);
}

export function scaled(line: Line, factor: number): Line {
  const { calls, inputTokens, outputTokens } = line;
  return { ...line, calls: calls * factor, inputTokens: inputTokens * factor, outputTokens: outputTokens * factor };
}
