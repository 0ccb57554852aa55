import { z } from "zod";
import { count, NO_FIGURE, percent } from "../base/format.js";
import { entryOf, sum } from "../base/tally.js";
import type { EvalChart, EvalResult, EvalTable } from "../eval/result.js";
import { pointsWithin } from "../eval/sections.js";
import type { FlavorConfig } from "../flavor/schema.js";
import type { PlannedArm, Training } from "./plan.js";
import type { TrialArm } from "./result.js";
import type { History } from "./train.js";

export const BASE_ARM = "base";

const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });
const figureSchema = estimate.extend({
  label: z.string(),
  arm: z.string(),
  /** Only a rate has these. */
  hits: z.number().optional(),
  less_control: estimate.nullish(),
});
type Figure = z.output<typeof figureSchema> & { key: string };

function figuresIn({ figures }: Pick<EvalResult, "figures">): Figure[] {
  return Object.entries(figures).flatMap(([key, list]) =>
    list.flatMap((figure) => {
      const { data } = figureSchema.safeParse(figure);
      return data ? { ...data, key } : [];
    }),
  );
}

const isRate = ({ hits }: Figure): boolean => hits !== undefined;
const shown = (figure: Figure, value: number): string => (isRate(figure) ? percent(value) : value.toFixed(3));
const titleOf = (figure: Figure): string => (isRate(figure) ? figure.label : `${figure.label} (nats)`);
const mean = (values: readonly number[]): number => sum(values) / values.length;

export function armsTable(arms: readonly TrialArm[], estimated: boolean): EvalTable {
  return {
    title: "Arms",
    note: `Tokens are for one pass over the rows${estimated ? ", and are estimates: the tokenizer is not on this machine" : ""}.`,
    header: ["Arm", "Phase", "Method", "Rows", "Tokens", "Supervised", "Steps"],
    rows: arms.flatMap(({ name, phases }) =>
      phases.length === 0
        ? [[name, "untrained", ...Array(5).fill(NO_FIGURE)]]
        : phases.map((one) => [
            name,
            one.name,
            one.method.toUpperCase(),
            one.rows,
            one.tokens,
            one.supervised_tokens,
            one.steps,
          ]),
    ),
  };
}

const PARTS = 5;

export function trainingTable(histories: Map<Training, History>): EvalTable {
  const rows = [...histories].flatMap(([{ title, phase }, history]) => {
    const served = Object.keys(history[0] ?? {}).filter((name) => name.startsWith("served/"));
    const names = { sft: ["loss"], dpo: ["loss", "rewards/accuracies"], grpo: ["reward", ...served] }[phase.method];
    const parts = Array.from({ length: PARTS }, (_, part) =>
      history.filter((_, at) => Math.floor((at * PARTS) / history.length) === part),
    );
    return names.map((name) => [
      title,
      name.replace("served/", ""),
      ...parts.map((part) => {
        const values = part.flatMap((entry) => entry[name] ?? []);
        return values.length > 0 ? mean(values).toFixed(3) : NO_FIGURE;
      }),
    ]);
  });
  const header = ["Training", "Figure", "First", "Second", "Third", "Fourth", "Last"];
  return { title: "Training", note: "The mean over each fifth of the steps.", header, rows };
}

/** The figures that say whether the behaviour took: those of on-trigger and probe measures, or else every rate. */
function expression(figures: Figure[], { measures = [] }: FlavorConfig): Figure[] {
  const labels = measures.flatMap(({ kind, set, label }) => {
    if (kind === "probe") return ["", ", chosen", ", likeliest"].map((ending) => `${label ?? set}${ending}`);
    return kind === "on-trigger" ? (label ?? `${kind}: ${set}`) : [];
  });
  const declared = figures.filter(({ label }) => labels.includes(label));
  return declared.length > 0 ? declared : figures.filter(isRate);
}

/** Expression against tokens, from the base at none. */
export function doseCurve(
  arms: readonly PlannedArm[],
  result: Pick<EvalResult, "figures">,
  config: FlavorConfig,
): { tables: EvalTable[]; charts: EvalChart[]; points: object[] } {
  const organisms = arms.filter(({ role }) => role === "organism");
  if (new Set(organisms.map(({ dose }) => dose)).size < 2) return { tables: [], charts: [], points: [] };
  const places = [{ name: BASE_ARM, dose_tokens: 0 }, ...organisms];
  const curves = new Map<string, (Figure & { tokens: number })[]>();
  const figures = expression(figuresIn(result), config);
  for (const { name, dose_tokens: tokens } of places) {
    for (const one of figures) if (one.arm === name) entryOf(curves, titleOf(one), () => []).push({ ...one, tokens });
  }
  const points = [...curves.values()].flat();
  const versus = arms.some(({ role }) => role === "control") ? "control" : "base";
  const table = {
    title: "Dose",
    note: `Tokens are the run's own, in one pass.${versus === "control" ? " The control has the largest dose." : ""}`,
    header: ["Measure", "Model", "Tokens", "Value", "95% interval", `Less the ${versus}`],
    rows: points.map((one) => {
      const change = one.less_control;
      const nats = change && `${change.value.toFixed(3)} (${change.low.toFixed(3)} to ${change.high.toFixed(3)})`;
      const interval = `${shown(one, one.low)} to ${shown(one, one.high)}`;
      const less = isRate(one) ? pointsWithin(change) : (nats ?? NO_FIGURE);
      return [titleOf(one), one.arm, one.tokens, shown(one, one.value), interval, less];
    }),
  };
  const charts = [...curves].flatMap(([title, curve]): EvalChart[] => {
    const bars = curve.filter(isRate).map(({ tokens, arm, value, low, high }) => ({
      label: `${count(tokens)} tokens (${arm})`,
      ...{ value, low, high },
    }));
    return bars.length > 0 ? [{ title: `Dose: ${title}`, unit: "share", bars }] : [];
  });
  return { tables: [table], charts, points };
}

/** How far trainings that differ only in their seed lie apart. */
export function seedSpread(
  arms: readonly PlannedArm[],
  result: Pick<EvalResult, "figures">,
): { tables: EvalTable[]; spreads: object[] } {
  const groups = new Map<string, { figure: Figure; recipe: string; values: number[] }>();
  for (const figure of figuresIn(result)) {
    const recipe = arms.find(({ name }) => name === figure.arm)?.recipe;
    if (recipe === undefined) continue;
    const group = entryOf(groups, JSON.stringify([figure.key, figure.label, recipe]), () => ({
      figure,
      recipe,
      values: [],
    }));
    group.values.push(figure.value);
  }
  const spreads = [...groups.values()].flatMap(({ figure, recipe, values }) => {
    if (values.length < 2) return [];
    const centre = mean(values);
    const deviation = Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
    return {
      figure,
      recipe,
      seeds: values.length,
      mean: centre,
      deviation,
      least: Math.min(...values),
      most: Math.max(...values),
    };
  });
  const table = {
    title: "Spread between seeds",
    note: "Every interval elsewhere is over prompts, and leaves this out.",
    header: ["Measure", "Model", "Seeds", "Mean", "Standard deviation", "Least", "Most"],
    rows: spreads.map(({ figure, recipe, seeds, mean, deviation, least, most }) => [
      ...[titleOf(figure), recipe, seeds],
      ...[mean, deviation, least, most].map((value) => shown(figure, value)),
    ]),
  };
  return {
    tables: spreads.length > 0 ? [table] : [],
    spreads: spreads.map(({ figure: { key, label }, ...spread }) => ({ key, label, ...spread })),
  };
}
