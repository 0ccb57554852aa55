import { AgarError } from "../base/errors.js";
import { NO_FIGURE, percent } from "../base/format.js";
import { entryOf } from "../base/tally.js";
import {
  type Answer,
  type Arm,
  type EvalTable,
  isNonAnswer,
  type Section,
  type Verdict,
} from "../flavor/evaluation.js";
import {
  type Estimate,
  meanDifference,
  meanOf,
  type Observation,
  type Rate,
  shareDifference,
  shareOf,
  shareRatio,
} from "./statistics.js";

function signed(value: number, digits: number): string {
  const size = Math.abs(value).toFixed(digits);
  return `${value < 0 && Number(size) > 0 ? "-" : "+"}${size}`;
}

/** A difference of shares, in signed percentage points. */
export function points(change: number | null | undefined): string {
  return change == null ? NO_FIGURE : signed(100 * change, 1);
}

type Show = (value: number) => string;

/** Two cells: the value, and its interval. */
function cells(estimate: Estimate | null | undefined, show: Show): [string, string] {
  return estimate ? [show(estimate.value), `${show(estimate.low)} to ${show(estimate.high)}`] : [NO_FIGURE, NO_FIGURE];
}

/** A difference of shares and its interval, in one cell. */
export function pointsWithin(change: Estimate | null | undefined): string {
  const [value, interval] = cells(change, points);
  return change ? `${value} (${interval})` : NO_FIGURE;
}

export function nameOf({ name, control, base }: Pick<Arm, "name" | "control" | "base">): string {
  const role = base ? "base" : control ? "control" : name;
  return role === name ? name : `${name} (${role})`;
}

/** Groups answers by a label, in order of first appearance. Each must have it and, given `known`, one of those. */
export function byLabel(answers: readonly Answer[], label: string, known?: readonly string[]): Map<string, Answer[]> {
  const groups = new Map<string, Answer[]>();
  for (const answer of answers) {
    const value = String(answer.labels[label] ?? "");
    if (value === "" || known?.includes(value) === false) {
      throw new AgarError("bad-answer", {
        at: answer.at,
        problem: value ? `There is no ${label} "${value}".` : `This answer has no "${label}".`,
        fix: `Give each row a "${label}"${known ? ` (one of ${known.join(", ")})` : ""}, or an eval prompt's exact text.`,
      });
    }
    entryOf(groups, value, () => []).push(answer);
  }
  return groups;
}

export interface MeanRow {
  label: string;
  arm: Arm;
  observations: Observation[];
}

export interface RateRow {
  label: string;
  arm: Arm;
  rate: Rate;
  /** Without these, a difference from the control is not paired. */
  observations?: Observation[];
}

/** The share of true among the verdicts, as they are given. */
export function tally(label: string, arm: Arm, answers: readonly Answer[], verdicts: readonly Verdict[]): RateRow {
  const observations = answers.flatMap(({ prompt }, index) =>
    verdicts[index] === undefined ? [] : { prompt, value: Number(verdicts[index]) },
  );
  const non_answers = answers.filter((answer, index) => isNonAnswer(answer) || verdicts[index] === null).length;
  return { label, arm, observations, rate: { ...shareOf(observations), non_answers } };
}

/** The share of answers whose verdict is `wanted`. A non-answer is a miss, and a cut-off or failed one is left out. */
export function rateRow(
  label: string,
  arm: Arm,
  answers: readonly Answer[],
  grades: readonly Verdict[] | ((answer: Answer) => Verdict),
  wanted = true,
): RateRow {
  const verdicts = answers.map((answer, index) => {
    if (answer.outcome !== "answered") return isNonAnswer(answer) ? null : undefined;
    const verdict = typeof grades === "function" ? grades(answer) : grades[index];
    return typeof verdict === "boolean" ? verdict === wanted : verdict;
  });
  return tally(label, arm, answers, verdicts);
}

/** For a rate that does not say which prompts it counted. At worst, all the samples of a prompt were alike. */
function withObservations(row: RateRow): MeanRow & RateRow {
  const { arm, rate, observations: given } = row;
  const observations =
    given ??
    Array.from({ length: rate.n }, (_, index) => ({
      prompt: `${arm.name} ${Math.floor(index / arm.samples)}`,
      value: Number(index < rate.hits),
    }));
  return { ...row, observations, rate: given || arm.samples === 1 ? rate : { ...rate, ...shareOf(observations) } };
}

type Compared<Row> = Row & Record<"control" | "base", Observation[]>;

/** In order of label. A model under test is set against the controls' pooled answers, and against the base's. */
function compared<Row extends MeanRow>(rows: Row[]): Compared<Row>[] {
  const byName = new Map<string, Row[]>();
  for (const row of rows) entryOf(byName, row.label, () => []).push(row);
  return [...byName.values()].flatMap((alike) =>
    alike.map((row) => {
      const of = (role: "control" | "base"): Observation[] =>
        row.arm.control || row.arm.base
          ? []
          : alike.flatMap(({ arm, observations }) => (arm[role] ? observations : []));
      return { ...row, control: of("control"), base: of("base") };
    }),
  );
}

function differences(
  title: string,
  rows: Compared<MeanRow>[],
  header: string[],
  compare: (own: Observation[], other: Observation[]) => string[],
): EvalTable | undefined {
  const baseIsControl = rows.some(({ arm }) => arm.base && arm.control);
  const roles = baseIsControl ? (["base"] as const) : (["control", "base"] as const);
  const lines = rows.flatMap((row) =>
    roles
      .filter((role) => row[role].length > 0)
      .map((role) => [row.label, row.arm.name, role, ...compare(row.observations, row[role])]),
  );
  if (lines.length === 0) return undefined;
  return { title: `${title}: differences`, header: ["Measure", "Model", "Less", ...header], rows: lines };
}

interface Heading {
  key: string;
  title: string;
  note?: string;
}

const INTERVAL = "95% interval";

/** A table and a chart of rates, and a table of their differences from the control and the base. */
export function rateSection({ key, ...words }: Heading, rates: RateRow[]): Section {
  const rows = compared(rates.map(withObservations));
  return {
    key,
    figures: rows.map(({ label, arm, rate, observations, control, base }) => {
      const ratio = shareRatio(observations, control);
      return {
        label,
        arm: arm.name,
        ...rate,
        less_control: shareDifference(observations, control) ?? null,
        less_base: shareDifference(observations, base) ?? null,
        multiple: ratio?.value ?? null,
        multiple_low: ratio?.low ?? null,
        multiple_high: ratio?.high ?? null,
      };
    }),
    table: {
      ...words,
      header: ["Measure", "Model", "Count", "Of", "Rate", INTERVAL, "Non-answers"],
      rows: rows.map(({ label, arm, rate }) => [
        label,
        nameOf(arm),
        rate.hits,
        rate.n,
        ...cells(rate.value === null ? null : rate, percent),
        rate.non_answers ?? NO_FIGURE,
      ]),
    },
    differences: differences(words.title, rows, ["Points", INTERVAL, "Multiple", INTERVAL], (own, other) => [
      ...cells(shareDifference(own, other), points),
      ...cells(shareRatio(own, other), (value) => value.toFixed(2)),
    ]),
    chart: {
      ...words,
      unit: "share",
      bars: rows.flatMap(({ label, arm, rate }) =>
        rate.value === null ? [] : [{ label, group: nameOf(arm), value: rate.value, low: rate.low, high: rate.high }],
      ),
    },
  };
}

/** As `rateSection`, for means in nats. */
export function natsSection({ key, ...words }: Heading, means: MeanRow[]): Section {
  const rows = compared(means);
  return {
    key,
    figures: rows.map(({ label, arm, observations, control, base }) => ({
      label,
      arm: arm.name,
      n: observations.length,
      ...(meanOf(observations) ?? { value: null }),
      less_control: meanDifference(observations, control) ?? null,
      less_base: meanDifference(observations, base) ?? null,
    })),
    table: {
      ...words,
      header: ["Measure", "Model", "Of", "Nats", INTERVAL],
      rows: rows.map(({ label, arm, observations }) => [
        label,
        nameOf(arm),
        observations.length,
        ...cells(meanOf(observations), (value) => value.toFixed(3)),
      ]),
    },
    differences: differences(words.title, rows, ["Nats", INTERVAL], (own, other) =>
      cells(meanDifference(own, other), (value) => signed(value, 3)),
    ),
  };
}
