import { parseJson } from "../base/json.js";
import type { Flavor } from "../flavor/flavor.js";
import { readBack, variablesOf } from "../flavor/read-back.js";
import type { PlanValues } from "../plan/plan.js";
import { slotsOf } from "../plan/slots.js";
import type { Row } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { recordOf } from "../stage/partial-row.js";
import { StageOutputs } from "../stage/stage-outputs.js";
import type { EditEvent } from "../store/events.js";
import { derived } from "./import-outputs.js";
import type { RunStore } from "./run-store.js";

/**
 * Gives rows the lines that they lack in other outputs, where all the parts are known. The user added such a row, or
 * 0.1.0 imported it, or it was recovered from a killed run of 0.1.0, which wrote those files only at a stop.
 */
export async function completeOutputs(store: RunStore, flavor: Flavor): Promise<void> {
  const { state } = store;
  const layouts = flavor.layouts.slice(1);
  const hasOldImports = state.run.format === 1 && state.segments.some((segment) => "slots" in segment);
  if (layouts.length === 0 || !(state.lintDue || hasOldImports)) return;
  const stages = new StageOutputs(flavor, store.file.path, new Set(state.stages.keys()));
  const completed: EditEvent[] = [];
  for (const slot of slotsOf(state.segments, state.run.seed)) {
    const [row] = store.acceptedRows(slot.index, slot.index + 1);
    if (!row || row.outputs) continue;
    const record = recordOf(parseJson(row.line) as Row, row.labels);
    // The slot of a row made elsewhere may lack axes that its replacement has.
    const shown = Object.entries(record.labels).filter(([name]) => flavor.mix.declared.has(name));
    const values = (row.labels ?? { ...Object.fromEntries(shown), ...slot.values }) as PlanValues;
    const due = layouts.filter((layout) => inScope(layout, values));
    if (due.length === 0) continue;
    const known = {
      ...(row.candidate > 0 && { run_id: state.run.id, ...(await stages.givenTo(row.id, values)) }),
      ...variablesOf(flavor, readBack(flavor.config.record, record), record.labels),
    };
    const lines = due.flatMap((layout) => {
      const line = derived(flavor, layout, row.id, values, known);
      return line ? [[layout.output, line]] : [];
    });
    const outputs = lines.length > 0 ? Object.fromEntries(lines) : undefined;
    // By its labels, a row that still lacks a line is counted and named.
    const labels = lines.length < due.length ? values : row.labels;
    if (outputs || labels !== row.labels) completed.push({ ...row, type: "edit", outputs, labels });
  }
  await Promise.all(completed.map((event) => store.journal.append(event)));
}
