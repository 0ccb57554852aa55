import type { Table } from "../audit/tables.js";
import { count, NO_FIGURE, percent, plural } from "../base/format.js";
import type { Estimate } from "../eval/statistics.js";
import type { AnnotationResult, Comparison, Figure, Group } from "./result.js";

/** A finer scale would not fit on a screen. */
const MAX_ANSWERS_SHOWN = 15;

function shown(value: number, unit: Figure["unit"]): string {
  return unit === "share" ? percent(value) : value.toFixed(2);
}

function intervalOf({ low, high }: Estimate, unit: Figure["unit"] = "share"): string {
  return `${shown(low, unit)} to ${shown(high, unit)}`;
}

function withInterval(estimate: Estimate, unit: Figure["unit"] = "share"): string {
  return `${shown(estimate.value, unit)} (${intervalOf(estimate, unit)})`;
}

function ratesTable(result: AnnotationResult): Table {
  const { judge, rows, judged, unreadable, unread, sampled, buckets, figures } = result;
  const linesOf = ([name, group]: [string, Group]): Table["rows"] => {
    const head = [name, group.judged, group.unreadable];
    if (group.figures.length === 0) return [[...head, "", NO_FIGURE, ""]];
    return group.figures.map((figure, index) => [
      ...(index === 0 ? head : ["", "", ""]),
      figure.of,
      shown(figure.value, figure.unit),
      intervalOf(figure, figure.unit),
    ]);
  };
  const notes = [
    sampled && `A random sample of ${count(judged + unreadable)} of ${plural(rows - unread, "row")}.`,
    unread > 0 && `The judge does not read ${plural(unread, "row")}.`,
    unreadable > 0 && `The figures leave out ${plural(unreadable, "row")} whose verdict could not be read.`,
  ];
  return {
    title: judge,
    note: notes.filter(Boolean).join(" ") || undefined,
    header: ["bucket", "judged", "unreadable", "", figures[0]?.unit === "score" ? "value" : "rate", "95% interval"],
    rows: [["all", result] as [string, Group], ...Object.entries(buckets)].flatMap(linesOf),
  };
}

function scoresTable({ verdicts, figures }: Group): Table[] {
  const scores = Object.entries(verdicts).sort(([one], [other]) => Number(one) - Number(other));
  if (figures[0]?.unit !== "score" || scores.length > MAX_ANSWERS_SHOWN) return [];
  return [{ title: "Scores", header: ["score", "rows"], rows: scores }];
}

function agreementTable({ compared, agreed, agreement, kappa, weighted_kappa, read_as }: Comparison): Table {
  const kappas = Object.entries({ "Cohen's kappa": kappa, "weighted kappa": weighted_kappa }).flatMap(
    ([name, value]) => (value === undefined ? [] : [[name, value?.toFixed(2) ?? NO_FIGURE]]),
  );
  const notes = [
    read_as && `The labels were read with ${read_as}.`,
    kappa === null && compared > 0 && "There is no kappa where judge and labels give one answer throughout.",
  ];
  return {
    title: "Against the labels",
    note: notes.filter(Boolean).join(" ") || undefined,
    header: ["compared", "agreed", "agreement (95% interval)", ...kappas.map(([name = ""]) => name)],
    rows: [
      [compared, agreed, agreement ? withInterval(agreement) : NO_FIGURE, ...kappas.map(([, value = ""]) => value)],
    ],
  };
}

function confusionTable({ confusion: { answers, rows } }: Comparison): Table[] {
  if (answers.length > MAX_ANSWERS_SHOWN) return [];
  const lines = rows.map((counts, index) => [`label ${answers[index]}`, ...counts]);
  return [{ title: "Confusion", header: ["", ...answers.map((answer) => `judge ${answer}`)], rows: lines }];
}

function correctionTable({ corrections, uncorrected }: Comparison): Table {
  const widened = corrections.some(({ normal }) => normal) ? " With so few errors seen, the interval is widened." : "";
  return {
    title: uncorrected ? "Not corrected for the judge's errors" : "Corrected for the judge's errors",
    note: uncorrected ?? `This holds only if the labelled rows were drawn at random.${widened}`,
    header: uncorrected ? [] : ["", "judge alone", "labels alone", "corrected (95% interval)"],
    rows: corrections.map(({ judge, labels, corrected }) => [
      judge.of,
      ...[judge, labels, corrected].map((estimate) => withInterval(estimate, judge.unit)),
    ]),
  };
}

function disagreementsTable({ disagreements }: Comparison): Table[] {
  const rows = disagreements.map(({ id, label, verdict, reason }) => [
    id,
    `${label}`,
    `${verdict}`,
    reason.replace(/\s+/g, " "),
  ]);
  return rows.length > 0 ? [{ title: "Disagreements", header: ["id", "label", "judge", "reason"], rows }] : [];
}

/** An annotation's figures, as the CLI prints them. */
export function annotationTables(result: AnnotationResult): Table[] {
  const { labels } = result;
  const compared = labels
    ? [disagreementsTable(labels), agreementTable(labels), confusionTable(labels), correctionTable(labels)]
    : [];
  return [ratesTable(result), ...scoresTable(result), ...compared.flat()];
}
