import { AgarError } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { warn } from "../base/job.js";
import { bump } from "../base/tally.js";
import { type Estimate, wilsonAround } from "../eval/statistics.js";
import { rowHash } from "../record/row-hash.js";
import type { Answers } from "./answers.js";
import { areUnlike, corrected, estimateOf, kappaOf, once, type Pair } from "./estimates.js";
import { type LabelFile, nameIds } from "./labels.js";
import type { Annotation, Answer, Comparison, Correction, Disagreement, Figure } from "./result.js";
import type { NamedRow } from "./rows.js";
import { Verdicts } from "./tally.js";

const CAUSES = {
  unknown: "the corpus has no row with their id",
  changed: "they are of other text: another run's rows, or rows edited since",
  ambiguous: "several rows of the corpus have their id",
  unread: "the judge does not read their rows",
};
type Cause = keyof typeof CAUSES;

const NOT_RANDOM =
  "The judge's verdicts on the labelled rows differ from those on the others by more than chance, so those rows are no random sample. Label rows drawn at random.";
const REVERSED = "The labels agree with the judge less than chance would, so they may mean the opposite. Label rows";

function confusionOf(rows: readonly Disagreement[], { names }: Answers): Comparison["confusion"] {
  const seen = new Set(rows.flatMap(({ label, verdict }) => [label, verdict]));
  const answers = [...(names ?? [...seen].sort((one, other) => Number(one) - Number(other)))];
  const places = new Map(answers.map((answer, index) => [answer, index]));
  const table = answers.map(() => answers.map(() => 0));
  for (const { label, verdict } of rows) bump(itemAt(table, places.get(label) ?? 0), places.get(verdict) ?? 0, 1);
  return { answers, rows: table };
}

/** Measures a judge against a file of labels, as the corpus streams past: first its ids, and then its annotations. */
export class Comparer {
  private readonly found = new Map<string, Cause | "usable">();
  private readonly leftOut: Comparison["left_out"];
  private readonly labelled: Disagreement[] = [];
  private readonly unlabelled = new Verdicts();
  private readonly drawn = new Verdicts();
  private example: string | undefined;

  constructor(
    private readonly file: LabelFile,
    private readonly own: Answers,
  ) {
    this.leftOut = {
      unknown: [],
      changed: [],
      conflicting: file.conflicting,
      ambiguous: [],
      unread: [],
      unreadable: [],
    };
  }

  has(id: string): boolean {
    return this.file.labels.has(id);
  }

  meet({ id, record }: NamedRow, isRead: boolean): void {
    this.example ??= id;
    if (!this.has(id)) return;
    const hash = this.file.hashes.get(id);
    const isChanged = hash !== undefined && hash !== rowHash(id, record);
    this.found.set(id, this.found.has(id) ? "ambiguous" : isChanged ? "changed" : isRead ? "usable" : "unread");
  }

  /** Once every row has been met, and before any spend: drops the labels that belong to no one row that is judged. */
  settle(): void {
    const { leftOut, file } = this;
    for (const id of file.labels.keys()) {
      const found = this.found.get(id) ?? "unknown";
      if (found === "usable") continue;
      leftOut[found].push(id);
      file.labels.delete(id);
    }
    for (const cause of Object.keys(CAUSES) as Cause[])
      nameIds(file.path, `left out, since ${CAUSES[cause]}`, leftOut[cause]);
    if (file.labels.size > 0) return;
    throw new AgarError("bad-labels", {
      at: file.path,
      problem: "None of its labels belongs to a row that is judged.",
      fix: `Label the rows of this corpus, whose first id is "${this.example}".`,
    });
  }

  /** A labelled row is judged even if it is not `isDrawn`. */
  add({ id, verdict: given, reason }: Annotation, isDrawn: boolean): void {
    const label = this.file.labels.get(id);
    if (given === null) {
      if (label !== undefined) this.leftOut.unreadable.push(id);
      return;
    }
    const verdict: Answer = this.file.answers === this.own ? given : this.own.passes?.(given) ? "pass" : "fail";
    if (isDrawn) this.drawn.add(verdict);
    if (label === undefined) this.unlabelled.add(verdict);
    else this.labelled.push({ id, label, verdict, reason });
  }

  result(): Comparison {
    const { labelled, leftOut, file } = this;
    nameIds(file.path, "left out, since the judge gave their rows no verdict that could be read", leftOut.unreadable);
    const disagreements = labelled.filter(({ label, verdict }) => label !== verdict);
    const agreed = labelled.length - disagreements.length;

    const confusion = confusionOf(labelled, file.answers);
    const kappa = kappaOf(confusion.rows, (row, column) => Number(row !== column));
    const gap = (row: number, column: number): number =>
      Number(confusion.answers[row]) - Number(confusion.answers[column]);
    return {
      compared: labelled.length,
      agreed,
      agreement: labelled.length > 0 ? wilsonAround(agreed / labelled.length, labelled.length) : null,
      kappa,
      weighted_kappa: file.answers.names ? undefined : kappaOf(confusion.rows, (row, column) => gap(row, column) ** 2),
      confusion,
      disagreements,
      ...this.corrections(kappa),
      read_as: file.readAs,
      left_out: leftOut,
    };
  }

  private corrections(kappa: number | null): Pick<Comparison, "corrections" | "uncorrected"> {
    const { labelled, unlabelled, drawn, file } = this;
    const none = (uncorrected: string): ReturnType<Comparer["corrections"]> => ({ corrections: [], uncorrected });
    if (labelled.length === 0 || drawn.counts.size === 0) return none("Too few rows have a verdict.");
    if (kappa !== null && kappa < 0) {
      if (file.readAs) return none(`${REVERSED} ${file.answers.names?.join(" or ")}.`);
      warn(
        `${file.path}: the labels agree with the judge less than chance would. Check that they answer the same question.`,
      );
    }
    const corrections: Correction[] = [];
    for (const measure of file.answers.measures) {
      const pairs = labelled.map(({ label, verdict }): Pair => [measure.valueOf(label), measure.valueOf(verdict)]);
      const others = unlabelled.valuesOf(measure);
      if (areUnlike(once(pairs.map(([, verdict]) => verdict)), others)) return none(NOT_RANDOM);
      const labels = estimateOf(once(pairs.map(([label]) => label)), measure) as Estimate;
      const judge = drawn.figureOf(measure) as Figure;
      // Where every row has a label, the judge has nothing to add.
      corrections.push({
        judge,
        labels,
        ...(others.length > 0 ? corrected(pairs, others, measure.range) : { corrected: labels }),
      });
    }
    return { corrections };
  }
}
