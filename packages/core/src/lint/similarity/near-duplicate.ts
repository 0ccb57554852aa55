import type { CorpusRecord, Field } from "../../record/record.js";
import type { CorpusRule, RuleMemory } from "../rule.js";
import { type NearDuplicateOptions, nearDuplicateOptions } from "./config.js";
import { DuplicateIndex, type SavedIndex, type Sketch } from "./duplicate-index.js";
import { phraseBlanker } from "./ignore.js";
import { shinglesOf } from "./shingles.js";

const LONG_TEXT_THRESHOLD = 0.5;

/** Short prompts on different subjects share most of their wording, and long texts do not. */
function defaultThreshold(shingles: number): number {
  return Math.min(1, LONG_TEXT_THRESHOLD + 4 / shingles);
}

type DuplicatePrint = { id: string | undefined; field: Field; sketch: Sketch } | undefined;

/** Compares the fields that it reads as one text. It holds the rows it was told to remember, so make one per corpus. */
export function nearDuplicateRule(options: NearDuplicateOptions = {}): Omit<CorpusRule<DuplicatePrint>, "id"> {
  const { threshold, ignore } = nearDuplicateOptions.strip().parse(options);
  const blank = phraseBlanker(ignore);
  const index = new DuplicateIndex(threshold ?? LONG_TEXT_THRESHOLD);
  let ids: (string | undefined)[] = [];
  const shinglesIn = ({ fields }: CorpusRecord): number[] =>
    shinglesOf(fields.map(({ text }) => blank(text)).join("\n"));
  const memory: RuleMemory<[SavedIndex, typeof ids]> = {
    recalls: true,
    save: () => [index.save(), ids],
    restore([saved, savedIds], recall) {
      ids = savedIds;
      index.restore(saved, (row) => recall(ids[row] ?? "").map(shinglesIn));
    },
  };
  return {
    memory,
    in: ["user", "text"],
    fingerprint: (records) =>
      records.map((record) => {
        const { id, fields } = record;
        const shingles = shinglesIn(record);
        if (shingles.length === 0) return undefined;
        const field = fields.reduce((longest, next) => (next.text.length > longest.text.length ? next : longest));
        return { id, field, sketch: index.sketch(shingles, threshold ?? defaultThreshold(shingles.length)) };
      }),
    compare(print) {
      const nearest = print && index.nearest(print.sketch);
      if (!nearest) return [];
      return [
        {
          message: "This nearly repeats an earlier row. Write about something else, in other words.",
          field: print.field.path,
          span: { start: 0, end: print.field.text.length },
          offset: print.field.offset,
          detail: { row: ids[nearest.row] ?? "(no id)", score: Number(nearest.score.toFixed(4)), method: "jaccard" },
        },
      ];
    },
    remember(print) {
      if (!print) return;
      index.add(print.sketch);
      ids.push(print.id);
    },
  };
}
