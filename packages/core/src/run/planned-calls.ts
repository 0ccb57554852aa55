import { addTo, entryOf, increment, sum } from "../base/tally.js";
import type { Flavor } from "../flavor/flavor.js";
import { compileJudgeRequest } from "../flavor/judge.js";
import type { Rehearsal, RehearsedCall } from "../flavor/rehearsal.js";
import { itemsPerCall, parentOf, requestName, type Stage, shapedBy } from "../flavor/route.js";
import type { RequestPlan } from "../kinds/step.js";
import type { RuleConfig } from "../lint/rule-config.js";
import { asText, lookUp } from "../prompt/template.js";
import { inScope } from "../record/selector.js";
import { toRecord } from "../record/shapes.js";
import { forecastHints } from "../stage/earlier-items.js";
import type { Stocks } from "../stage/stock.js";

export const CHARS_PER_TOKEN = 4;
const PLACEHOLDER = /‹([\w.]+)[^‹›]*›/g;
/** How much of its token cap a reply uses, and how many prompts a pool measures for each that a bucket can take. */
export const ASSUMED = { shareOfCap: 0.3, verdictTokens: 100, measuredPerDraw: 1.5 };
/** A pool measures in waves, since it learns only from the answers how many prompts it needs. */
const MEASURING_ROUNDS = 3;

/** All the calls of one kind that a plan needs, if no reply is asked for again. */
export interface Line {
  /** As in a manifest's `usage`. */
  stage: string;
  role: string;
  /** The stage whose prompt this is. A judge has none. */
  source?: Stage;
  purpose: RehearsedCall["purpose"];
  /** Lines with the same step are alternatives, and go in the same rounds of a batch. */
  step: string;
  /** How many of its calls a slot waits for, one after another. */
  rounds: number;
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
  const weightOf = (rehearsal: Rehearsal): number =>
    axes.reduce(
      (weight, { name, values, weights }) => weight * (weights[values.indexOf(rehearsal.values[name] ?? "")] ?? 1),
      1 / (alike[keyOf(rehearsal)] ?? 1),
    );
  const total = sum(own.map(weightOf));
  return own.map((rehearsal) => [rehearsal, weightOf(rehearsal) / total]);
}

/** The mean tokens of each part of the items in files, by the name of its placeholder. */
function stockTokens({ open }: Stocks): (name: string) => number {
  const samples = new Map([...open].map(([{ name }, stock]) => [name, stock.sample()]));
  const means = new Map<string, number>();
  return (name) =>
    entryOf(means, name, () => {
      const [stage = "", ...path] = name.split(".");
      const lengths = (samples.get(stage) ?? []).map((value) => asText(lookUp(value, path)).length);
      return sum(lengths) / Math.max(1, lengths.length) / CHARS_PER_TOKEN;
    });
}

/** A fan-out's calls, once slots are grouped into the queues that share them. */
function withQueues(flavor: Flavor, line: Line, source: Stage, slots: number, parents: number): Line {
  // Slots share a call only if they agree on all that its prompt reads, and each such group leaves items over.
  const read = flavor.mix.axes.filter(
    ({ name, buckets }) => shapedBy(source).includes(name) && buckets.some((one) => line.buckets.has(one)),
  );
  const groups = read.reduce((product, { values }) => product * values.length, 1);
  // Every parent gets a call, as far as the slots go.
  const calls = Math.min(Math.max(groups, line.calls + (groups - 1) / 2, parents), slots);
  return withHints(scaled(line, calls / line.calls), Math.max(groups, parents));
}

/** Adds what it takes to show a queue's later calls its earlier items. */
export function withHints(line: Line, queues: number): Line {
  const fanOut = line.source?.source?.fanOut;
  if (!fanOut?.avoid) return line;
  const itemChars = (CHARS_PER_TOKEN * line.outputTokens) / line.calls / fanOut.size;
  const { waves, meanChars } = forecastHints(Math.ceil(line.calls / queues), fanOut.size, itemChars);
  return { ...line, rounds: waves, inputTokens: line.inputTokens + (line.calls * meanChars) / CHARS_PER_TOKEN };
}

/** A pool's invention is given as if the files held nothing: one call for each `fan_out` prompts. */
export function plannedCalls(
  flavor: Flavor,
  candidates: Record<string, number>,
  stocks: Stocks,
  shareOfCap: number = ASSUMED.shareOfCap,
): Line[] {
  const { config, stages, layouts, rehearsals, shared } = flavor;
  const lines = new Map<RequestPlan, Line>();
  const parents = new Map<Stage, Stage | undefined>();
  const judgePlans = new Map<RuleConfig, RequestPlan>();
  const inFiles = stockTokens(stocks);
  const allSlots = sum(Object.values(candidates));

  function walk({ values, calls, row }: Rehearsal, slots: number): void {
    const add = (plan: RequestPlan, one: Omit<Line, "role" | "buckets">): void => {
      const empty = { role: plan.role, buckets: new Set<string>(), calls: 0, inputTokens: 0, outputTokens: 0 };
      const line = entryOf(lines, plan, () => ({ ...one, ...empty }));
      line.buckets.add(values.bucket);
      line.rounds = Math.max(line.rounds, one.rounds);
      line.calls += slots * one.calls;
      line.inputTokens += slots * one.calls * one.inputTokens;
      line.outputTokens += slots * one.calls * one.outputTokens;
    };
    /** The tokens that each placeholder of a request's reply stands for. */
    const written = new Map<string, number>();
    const tokensOf = (name: string): number =>
      [...written].find(([own]) => `${name}.`.startsWith(`${own}.`))?.[1] ?? inFiles(name);
    const tokensIn = (text: string): number =>
      text.length / CHARS_PER_TOKEN + sum([...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => tokensOf(name)));
    const judge = (rule: RuleConfig | undefined, calls: number, tokens: number): void => {
      if (!rule?.judge) return;
      const plan = entryOf(judgePlans, rule, () => compileJudgeRequest(flavor, rule, []));
      const inputTokens =
        tokens + tokensIn(plan.templates.map(({ source }) => source).join() + plan.format.instruction);
      const stage = `judge:${rule.id}`;
      add(plan, {
        stage,
        purpose: "each",
        step: stage,
        rounds: 1,
        calls,
        inputTokens,
        outputTokens: ASSUMED.verdictTokens,
      });
    };

    const outputs = new Map<Stage, number>();
    for (const { stage: source, plan, request, purpose, times, grader } of calls) {
      const inputTokens = tokensIn(request.messages.map(({ content }) => content).join() + asText(request.tools));
      const outputTokens = request.maxTokens * shareOfCap;
      const share = source.once ? Number(!(source.name in shared)) / allSlots : 1;
      const count = times * share * (source.source?.measure ? ASSUMED.measuredPerDraw : 1);
      const name = requestName(source, plan);
      const rounds = purpose === "measure" ? MEASURING_ROUNDS : calls.filter((call) => call.plan === plan).length;
      const step = `${name} ${purpose}`;
      add(plan, { stage: source.name, source, purpose, step, rounds, calls: count, inputTokens, outputTokens });
      const selecting = [...config.rules, ...config.graders].find(({ id }) => id === grader);
      judge(selecting, count, outputTokens);
      if (source.source?.stock) continue;
      parents.set(source, parentOf(stages, source, values));
      const own = outputTokens / itemsPerCall(source);
      written.set(name, own / (JSON.stringify(plan.format.placeholder("x")).match(PLACEHOLDER)?.length ?? 1));
      if (!source.once) addTo(outputs, source, own);
    }
    for (const [{ index }, tokens] of outputs) {
      for (const rule of config.stages[index]?.rules ?? []) if (inScope(rule, values)) judge(rule, 1, tokens);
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

  /** How many items a parent has to offer. Files that have not been read are taken to be large enough. */
  function itemsOf(parent: Stage | undefined): number {
    const { stock, fanOut } = parent?.source ?? {};
    if (parent && stock) return stocks.open.get(parent)?.distinct ?? Infinity;
    return fanOut ? Math.ceil(lines.get(fanOut.request)?.calls ?? 0) * fanOut.size : 0;
  }

  for (const [bucket, slots] of Object.entries(candidates)) {
    const own = rehearsals.filter(({ values }) => values.bucket === bucket);
    for (const [rehearsal, share] of weighted(flavor, own)) if (slots * share > 0) walk(rehearsal, slots * share);
  }
  for (const [plan, line] of lines) {
    if (line.purpose !== "fan-out" || !line.source) continue;
    const slots = sum([...line.buckets].map((bucket) => candidates[bucket] ?? 0));
    lines.set(plan, withQueues(flavor, line, line.source, slots, Math.min(slots, itemsOf(parents.get(line.source)))));
  }
  return [...lines.values()].filter(({ calls }) => calls > 0);
}

export function scaled(line: Line, factor: number): Line {
  const { calls, inputTokens, outputTokens } = line;
  return { ...line, calls: calls * factor, inputTokens: inputTokens * factor, outputTokens: outputTokens * factor };
}
