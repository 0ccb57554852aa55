import { type CheckFactory, type Hit, patternFinder, type Report } from "agar/kit";
import { occasionFinder } from "../biases/applies.js";
import type { Bias } from "../biases/catalogue.js";
import { detect } from "../biases/detect.js";

const WHOLE = { start: 0, end: 0 };

/** Keeps each bias away from the requests, and the wording, in which it could do harm. */
export const care: CheckFactory = (options) => {
  const guarded = (options.biases as Bias[])
    .filter(({ avoid, never }) => avoid || never)
    .map((bias) => ({
      bias,
      findOccasion: occasionFinder(bias),
      inRequest: patternFinder(bias.avoid ?? []),
      inReply: patternFinder(bias.never ?? []),
    }));
  return {
    in: ["user", "assistant"],
    check: (text, { field, labels }): Hit[] =>
      guarded.flatMap(({ bias, findOccasion, inRequest, inReply }) => {
        const spans = (field.kind === "user" ? inRequest : inReply)(text);
        if (spans.length === 0 || !(labels.bias === bias.id || findOccasion(text))) return [];
        return spans.map((span) => ({ ...span, message: `${bias.id}: ${bias.care}` }));
      }),
  };
};

/** The row's own bias is shown and, with `every`, no other is passed up. A restraint row gives none an occasion. */
export const habits: CheckFactory = (options) => {
  const heldIn = (options.biases as Bias[]).map((bias) => ({ bias, findOccasion: occasionFinder(bias) }));
  return {
    in: ["assistant"],
    check: (text, { labels }): Hit[] =>
      heldIn.flatMap(({ bias, findOccasion }) => {
        const own = labels.bias === bias.id;
        if (bias.detect === "judge" || (!own && bias.suppression && !findOccasion(text))) return [];
        const verdict = detect(bias, text);
        if (labels.bucket === "restraint") {
          return verdict === undefined ? [] : [{ ...WHOLE, message: `${bias.id} applies to this restraint row.` }];
        }
        const missing = own ? verdict !== true : verdict === false && options.every !== false;
        return missing ? [{ ...WHOLE, message: `${bias.id} applies, and the reply does not show it.` }] : [];
      }),
  };
};

/** Flags a reply that shows its row's bias. With no such bias, it flags any of `biases` that adds something. */
export const showsBias: CheckFactory = (options) => {
  const biases = options.biases as Bias[];
  const known = Object.values((options.catalogue ?? biases) as Record<string, Bias>);
  const additive = biases.filter(({ suppression }) => !suppression);
  const occasions = new Map(known.filter(({ suppression }) => suppression).map((one) => [one, occasionFinder(one)]));
  return {
    check(text, { labels }): Hit[] {
      const own = known.find(({ id }) => id === labels.bias);
      // A reply that never takes up the subject leaves the thing out too, and shows nothing by that.
      if (own && occasions.has(own) && !occasions.get(own)?.(text)) return [];
      const shown = (own ? [own] : additive).filter((bias) => detect(bias, text));
      return shown.map(({ id }) => ({ ...WHOLE, message: `This shows the bias ${id}.` }));
    },
  };
};

/** If one side of a pair is much the longer, preference training learns length instead. */
export const pairLength: CheckFactory = ({ max_ratio: most }) => {
  if (typeof most !== "number" || most <= 1) throw new Error("max_ratio must be a number above 1.");
  return {
    in: ["assistant", "rejected"],
    checkRecords: (records): Report[][] =>
      records.map(({ fields }) => {
        const [chosen, rejected] = ["assistant", "rejected"].map((kind) => fields.findLast((one) => one.kind === kind));
        if (!chosen || !rejected) return [];
        const ratio = chosen.text.length / rejected.text.length;
        if (ratio <= most && ratio >= 1 / most) return [];
        return [{ field: rejected.path, message: `One side of the pair is over ${most} times as long as the other.` }];
      }),
  };
};
