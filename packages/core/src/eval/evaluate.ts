import { NO_FIGURE } from "../base/format.js";
import { currentJob, inJob, warn } from "../base/job.js";
import type { FlavorRef } from "../flavor/definition.js";
import { type Arm, OUTCOMES } from "../flavor/evaluation.js";
import { cautionsAbout, wasCutOff } from "./answers.js";
import { gatherArms } from "./arms.js";
import { openJob } from "./job.js";
import { EvalJournal } from "./journal.js";
import type { EvaluateOptions } from "./options.js";
import { EVAL_FILES, type EvalResult, type EvalTable } from "./result.js";
import { saveInFolder } from "./save.js";
import { nameOf } from "./sections.js";

function describeArms(arms: readonly Arm[], { gradeCutOff }: EvaluateOptions): EvalTable {
  return {
    title: "Answers",
    note: `Refused, empty, nonsense and echo are non-answers. Cut-off answers are ${gradeCutOff ? "graded as they stand, and so counted twice" : "left out"}.`,
    header: [
      "Model",
      "Thinking",
      "Temperature",
      "Max tokens",
      "Answered",
      "Cut off",
      "Refused",
      "Empty",
      "Nonsense",
      "Echo",
      "Failed",
    ],
    rows: arms.map((arm) => [
      nameOf(arm),
      arm.thinking ? "on" : "off",
      String(arm.decoding?.temperature ?? NO_FIGURE),
      String(arm.decoding?.max_tokens ?? NO_FIGURE),
      ...OUTCOMES.map((outcome) =>
        gradeCutOff && outcome === "cut-off" ? arm.answers.filter(wasCutOff).length : arm.counts[outcome],
      ),
    ]),
  };
}

/** Measures a flavor's behaviour in models, or in their saved answers. `source` is a flavor or a run folder. */
export function evaluate(source: FlavorRef, options: EvaluateOptions = {}): Promise<EvalResult> {
  return inJob(options, async (options) => {
    const { flavor, run, folder, plan, measure } = await openJob(source, options);
    const journal = new EvalJournal(flavor, folder, options);
    try {
      const arms = await gatherArms(plan, journal, options);
      for (const message of cautionsAbout(arms)) warn(message);
      const sections = await measure(arms, journal.judges.ask);
      const result: EvalResult = {
        flavor: flavor.config.name,
        run: run ?? null,
        folder,
        arms: arms.map(({ answers: _answers, extra: _extra, ...summary }) => summary),
        ...journal.cost,
        warnings: [...currentJob().warnings],
        tables: [
          describeArms(arms, options),
          ...sections.flatMap(({ table, differences }) => (differences ? [table, differences] : table)),
        ],
        charts: sections.flatMap(({ chart }) => (chart?.bars.length ? [chart] : [])),
        figures: Object.fromEntries(sections.map(({ key, figures }) => [key, figures])),
      };
      saveInFolder(folder, EVAL_FILES.result, [JSON.stringify(result, null, 2)]);
      await journal.markMeasured();
      return result;
    } finally {
      await journal.close();
    }
  });
}
