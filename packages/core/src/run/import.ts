import { AgarError, suggest } from "../base/errors.js";
import type { Flavor } from "../flavor/flavor.js";
import { growPlan, type Target } from "../plan/grow.js";
import { type PlanValues, type Segment, valuesIn } from "../plan/plan.js";
import type { ReadOptions, RecordEntry } from "../read/entry.js";
import { readRecords } from "../read/read-corpus.js";
import { promptId } from "../record/prompt-id.js";
import { promptOf } from "../record/shapes.js";
import { candidateId } from "../store/candidate-id.js";
import type { AcceptEvent } from "../store/events.js";
import { lineOf, openOutputs } from "./import-outputs.js";

/** The flavor's own spelling of a label, whatever its letter case. */
function spelt<T>(known: readonly T[], label: unknown): T | undefined {
  const text = String(label).trim();
  return (
    known.find((one) => String(one) === text) ?? known.find((one) => String(one).toLowerCase() === text.toLowerCase())
  );
}

/** A row's bucket, and those of its labels that are values of the flavor's axes. */
function valuesOf({ mix }: Flavor, { file, line, record: { labels } }: RecordEntry): PlanValues {
  const names = mix.buckets.map(({ name }) => name);
  const given = String(labels.bucket ?? (names.length === 1 ? names[0] : "")).trim();
  const bucket = spelt(names, given);
  if (bucket === undefined) {
    throw new AgarError("unknown-bucket", {
      at: `${file}:${line}`,
      problem: given ? `The flavor has no bucket "${given}".` : "This row has no bucket.",
      fix: given ? suggest(given, names) : `Give each row a "bucket" or "metadata.bucket": ${names.join(", ")}.`,
    });
  }
  const known = mix.axes.flatMap((axis) => {
    const value = spelt(valuesIn(axis, bucket), labels[axis.name]);
    return value === undefined ? [] : [[axis.name, value]];
  });
  return { bucket, ...Object.fromEntries(known) };
}

/** A corpus made elsewhere, as slots that are already filled. */
export async function* importedRows(
  corpus: string,
  flavor: Flavor,
  options: ReadOptions = {},
): AsyncGenerator<(AcceptEvent & { labels: PlanValues })[]> {
  const outputsOf = await openOutputs(corpus, flavor);
  let slots = 0;
  for await (const batch of readRecords(corpus, options)) {
    yield batch.map((entry) => {
      const values = valuesOf(flavor, entry);
      const slot = slots++;
      const prompt = promptOf(entry.record);
      const label = { id: entry.record.id ?? candidateId(slot, 0), slot, candidate: 0, bucket: values.bucket };
      const [line, outputs] = [lineOf(entry), outputsOf(entry, label.id, values)];
      return { type: "accept", ...label, line, outputs, labels: values, prompt: prompt && promptId(prompt) };
    });
  }
}

/** The corpus's own slots, and then those that grow it to the target. */
export async function planImport(
  corpus: string,
  flavor: Flavor,
  target: Target & ReadOptions,
  onPrompt?: (id: string) => void,
): Promise<Segment[]> {
  if (flavor.config.count === "all") {
    throw new AgarError("bad-option", {
      at: flavor.locate(["count"]),
      problem: "`count: all` writes one row for each input row, and nothing says which of them this corpus came from.",
      fix: "Top up the run that wrote it, or add --set count=N to draw input rows at random.",
    });
  }
  const shared = flavor.stages.find(({ once }) => once);
  if (shared) {
    throw new AgarError("bad-option", {
      at: flavor.locate(["stages", shared.index]),
      problem: `Every row shares what stage ${shared.name} makes, and this corpus does not say what its own rows share.`,
      fix: `Top up the run that wrote it, or replace the stage with a variable "${shared.name}" under \`vars\`.`,
    });
  }
  const slots: PlanValues[] = [];
  for await (const batch of importedRows(corpus, flavor, target)) {
    for (const { labels, prompt } of batch) {
      slots.push(labels);
      if (prompt) onPrompt?.(prompt);
    }
  }
  const added = growPlan(flavor.mix, [{ slots }], flavor.config.seed, target);
  return added ? [{ slots }, added] : [{ slots }];
}
