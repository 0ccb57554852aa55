import { warn } from "../base/job.js";
import { journalOfRows } from "../check/judging.js";
import type { Flavor } from "../flavor/flavor.js";
import type { AskRole, Judge } from "../flavor/judge.js";
import { compileFlavorRules } from "../flavor/rules.js";
import { askInScope } from "../lint/linter.js";
import type { CorpusRecord } from "../record/record.js";
import { stageOutputReader } from "../stage/stage-rules.js";

/** Asks for the verdict on one row. */
export type Hearing = () => ReturnType<Judge["verdictOn"]>;

/** For each row, its hearing, or undefined if the judge does not read it. Making one calls no model. */
export type Rater = (records: readonly CorpusRecord[]) => Promise<(Hearing | undefined)[]>;

/** A flavor's judge, reading what it reads in a run and in a check, so that they share its verdicts. */
export async function raterOf(corpus: string, flavor: Flavor, id: string, ask: AskRole): Promise<Rater> {
  const { judges } = await compileFlavorRules(flavor, { ask, noVerdict: "error" });
  const journal = await journalOfRows(corpus);
  const outputsOf = stageOutputReader(flavor, { journal, onLost: (_, problem) => warn(problem) });
  // Stages that stand in for one another may each have the judge.
  const readers = judges
    .filter(({ rule }) => rule.id === id)
    .map(({ rule, judge, stage: place }) => {
      const stage = flavor.stages.find(({ index }) => index === place);
      const inScope = async (records: readonly CorpusRecord[]): Promise<(CorpusRecord | undefined)[]> => {
        const scoped = new Map(await askInScope(rule, records, (read) => read));
        return records.map((_, index) => scoped.get(index));
      };
      return { judge, read: stage ? outputsOf(stage, rule) : inScope };
    });
  return async (records) => {
    const hearings: (Hearing | undefined)[] = records.map(() => undefined);
    for (const { judge, read } of readers) {
      for (const [index, record] of (await read(records)).entries()) {
        if (record) hearings[index] ??= () => judge.verdictOn(record);
      }
    }
    return hearings;
  };
}
