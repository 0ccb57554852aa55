import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AgarError } from "../base/errors.js";
import { warn, withoutWarnings } from "../base/job.js";
import { stringifyJson } from "../base/json.js";
import type { Flavor } from "../flavor/flavor.js";
import type { Layout } from "../flavor/layout.js";
import { scopeOf } from "../flavor/parts.js";
import { readBack, variablesOf } from "../flavor/read-back.js";
import { pendingIn } from "../flavor/route.js";
import { PENDING } from "../flavor/tree.js";
import type { PlanValues } from "../plan/plan.js";
import { TemplateError } from "../prompt/template.js";
import type { RecordEntry } from "../read/entry.js";
import { readRecords } from "../read/read-corpus.js";
import { promptId } from "../record/prompt-id.js";
import type { CorpusRecord, Row } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { promptOf } from "../record/shapes.js";

interface Companion {
  layout: Layout;
  name: string;
  path: string;
  /** The lines of the output's file beside the corpus, by id or else by prompt. */
  lines: Map<string, RecordEntry>;
}

/** A JSONL line is kept byte for byte. */
export function lineOf({ raw, row }: RecordEntry): string {
  return raw?.startsWith("{") ? raw.replace(/\r$/, "") : stringifyJson(row);
}

function keyOf(record: CorpusRecord): string {
  return record.id ?? promptId(promptOf(record) ?? "");
}

/** The output's row, if `shown` has all that it is made of. */
export function derived(
  flavor: Flavor,
  layout: Layout,
  id: string,
  values: PlanValues,
  shown: Row,
): string | undefined {
  const { config, mix, stages } = flavor;
  const scope = { ...scopeOf(flavor, values), ...shown };
  const names = [...pendingIn(stages, scope), ...mix.declared.keys()];
  const own = config.outputs[layout.output as string]?.record ?? {};
  try {
    const row = layout.render(id, values, scope, new Set(names.filter((name) => !(name in scope))));
    // A label that the corpus's own row lacks is not asked of its output.
    const kept = Object.entries(row).filter(([key, value]) => value !== PENDING || own[key] !== config.record[key]);
    const line = stringifyJson(Object.fromEntries(kept));
    return line.includes(JSON.stringify(PENDING).slice(1, -1)) ? undefined : line;
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

type OutputsOf = (entry: RecordEntry, id: string, values: PlanValues) => Record<string, string> | undefined;

/** Finds, for each row of a corpus made elsewhere, its line in every output that has a record of its own. */
export async function openOutputs(corpus: string, flavor: Flavor): Promise<OutputsOf> {
  const { config } = flavor;
  const companions: Companion[] = [];
  for (const layout of flavor.layouts.slice(1)) {
    const name = layout.output as string;
    const path = join(dirname(corpus), config.outputs[name]?.file as string);
    const lines: Companion["lines"] = new Map();
    if (statSync(path, { throwIfNoEntry: false })?.size) {
      for await (const batch of withoutWarnings(readRecords(path)))
        for (const one of batch) lines.set(keyOf(one.record), one);
    }
    companions.push({ layout, name, path, lines });
  }

  return ({ file, line, record }, id, values) => {
    const due = companions.filter(({ layout }) => inScope(layout, values));
    if (due.length === 0) return undefined;
    const labels = { ...record.labels, ...values };
    const found = readBack(config.record, { ...record, labels });
    const outputs = due.flatMap(({ layout, name, path, lines }) => {
      const beside = lines.get(keyOf(record));
      // Every run numbers its rows alike, so an id alone does not show that two rows belong together.
      const theirs = beside && readBack(config.outputs[name]?.record as Row, { ...beside.record, labels: values });
      const agrees = [...(theirs ?? [])].every(([key, value]) => isDeepStrictEqual(found.get(key) ?? value, value));
      const own =
        beside && agrees ? lineOf(beside) : derived(flavor, layout, id, values, variablesOf(flavor, found, labels));
      if (own) return [[name, own]];
      if (config.outputs[name]?.optional) {
        warn(`The output "${name}" leaves out the rows of bucket ${values.bucket} that were made elsewhere.`);
        return [];
      }
      throw new AgarError("missing-output", {
        at: `${file}:${line}`,
        problem: `The output "${name}" needs a line for this row, which ${beside ? `${path}:${beside.line} does not match` : `${path} does not have`}.`,
        fix: `Put the file that was written with the corpus there, or leave the row out. To do without "${name}", take it out of the flavor's outputs.`,
      });
    });
    return Object.fromEntries(outputs);
  };
}
