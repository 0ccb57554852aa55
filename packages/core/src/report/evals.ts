import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Block, Section } from "@agar/report-page";
import { z } from "zod";
import { percent } from "../base/format.js";
import { readJson } from "../base/json-file.js";
import { validate } from "../base/validate.js";
import { EVAL_FILES, type EvalChart } from "../eval/result.js";
import { points } from "../eval/sections.js";
import { RUN_FILES } from "../store/run-folder.js";

const heading = { title: z.string(), note: z.string().optional() };
const bound = z.number().optional();

const evalSchema = z.object({
  flavor: z.string().optional(),
  warnings: z.array(z.string()).optional(),
  charts: z.array(
    z.object({
      ...heading,
      unit: z.enum(["share", "points"]),
      reference: bound,
      bars: z.array(
        z.object({ label: z.string(), group: z.string().optional(), value: z.number(), low: bound, high: bound }),
      ),
    }),
  ),
  tables: z.array(
    z.object({ ...heading, header: z.array(z.string()), rows: z.array(z.array(z.union([z.string(), z.number()]))) }),
  ),
});

export function isEvalResult(path: string): boolean {
  const has = (file: string): boolean => existsSync(join(path, file));
  return basename(path) === EVAL_FILES.result || (has(EVAL_FILES.result) && !has(RUN_FILES.dataset));
}

function chartBlock({ title, note, bars, unit, reference }: EvalChart): Block {
  const show = (value: number): string => (unit === "share" ? percent(value) : points(value / 100));
  const notes = [
    note ?? (unit === "points" && "In percentage points."),
    !note?.includes("95%") && bars.some(({ low }) => low !== undefined) && "Lines are 95% intervals.",
    !!reference && `The tick is at ${show(reference)}.`,
  ];
  return {
    type: "bars",
    title,
    note: notes.filter(Boolean).join(" "),
    max: unit === "share" ? 1 : undefined,
    bars: bars.map((bar) => ({ ...bar, text: show(bar.value), mark: reference })),
  };
}

/** `path` is the folder that `agar eval` wrote, or its JSON file. */
export function evalSection(path: string): Section {
  const at = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, EVAL_FILES.result) : path;
  const value = readJson(at, "invalid-eval", "Name the folder that agar eval wrote.");
  const { flavor, warnings, charts, tables } = validate(evalSchema, { value, locate: () => at }, "invalid-eval");
  return {
    title: `Eval: ${flavor ?? basename(path)}`,
    warnings,
    blocks: [...charts.map(chartBlock), ...tables.map((table): Block => ({ type: "table", ...table }))],
  };
}
