// The simulated cost of an accepted self-reflection row, against the plain recipe. Usage: npx tsx bench/cost.ts [ROWS]
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadFlavor } from "@agar/core/flavor/load-flavor.js";
import { run } from "@agar/core/run/jobs.js";
import { startSimulator } from "@agar/simulator";
import { BATCH_CACHE_HITS, PUBLISHED_USD_PER_ROW } from "./cost-assumptions.js";
import { plainFlavor } from "./cost-plain.js";
import { costWriter, type Habits } from "./cost-writer.js";

const FLAVOR = "self-reflection";
const SETTINGS = {
  // The rules that embed cost no money, and what an embedder makes of filler says nothing about real text.
  "rules.near-duplicate.unless": { bucket: "all" },
  "rules.eval-overlap.unless": { bucket: "all" },
  "stages.scenario.rules": [],
  // Every row has the published lengths, so the ratio owes nothing to shorter rows.
  "axes.length": { brief: 0, medium: 0, long: 1 },
};

/** Simulated dollars per accepted row. */
export interface RowCost {
  /** From the simulator's own bill. */
  usd: number;
  /** From the manifest. */
  stages: Record<string, number>;
}

export interface CostComparison {
  name: string;
  mode: "online" | "batch";
  plain: RowCost;
  agar: RowCost;
  ratio: number;
}

export interface CostFigures {
  rows: number;
  /** The first of each mode is its headline. */
  comparisons: CostComparison[];
  publishedUsd: number;
  /** The plain recipe online, if its last stage also pays for hidden thinking. */
  plainThinkingUsd: number;
}

interface Case extends Habits {
  name: string;
  mode: CostComparison["mode"];
  presets?: string[];
  cacheHitRate?: number;
}

const CASES: Case[] = [
  ...(["online", "batch"] as const).flatMap((mode) => [
    { mode, name: "Default" },
    { mode, name: "Published stages", presets: ["published"] },
    { mode, name: "Published stages, sparing editor", presets: ["published"], sparing: true },
  ]),
  { mode: "batch", name: "Default, no cache hits", cacheHitRate: 0 },
];

async function rowCost(source: string, rows: number, scratch: string, how: Omit<Case, "name">): Promise<RowCost> {
  const isAgar = source === FLAVOR;
  const simulator = await startSimulator({
    reply: costWriter(await loadFlavor(source, { presets: how.presets }), how),
    caching: isAgar,
    batch: { cacheHitRate: how.cacheHitRate ?? BATCH_CACHE_HITS },
    record: false,
  });
  const { status, manifest } = await run(source, {
    out: await mkdtemp(join(scratch, "run-")),
    count: rows,
    env: simulator.env,
    batch: how.mode === "batch",
    maxCost: Number.POSITIVE_INFINITY,
    presets: how.presets,
    set: isAgar ? SETTINGS : {},
  }).finally(() => simulator.close());
  if (status !== "complete") throw new Error(`The run stopped: ${manifest.stop?.problem}`);
  const stages = Object.entries(manifest.usage).map(([stage, { cost_usd }]) => [stage, cost_usd / rows]);
  return { usd: simulator.bill.usd / rows, stages: Object.fromEntries(stages) };
}

export async function measureCost(rows = 200): Promise<CostFigures> {
  const scratch = await mkdtemp(join(tmpdir(), "agar-cost-"));
  try {
    const recipe = join(scratch, "plain.yaml");
    await writeFile(recipe, JSON.stringify(plainFlavor(await loadFlavor(FLAVOR))));
    const plainBy = {
      online: await rowCost(recipe, rows, scratch, { mode: "online" }),
      batch: await rowCost(recipe, rows, scratch, { mode: "batch" }),
    };
    const comparisons: CostComparison[] = [];
    for (const { name, ...how } of CASES) {
      const [plain, agar] = [plainBy[how.mode], await rowCost(FLAVOR, rows, scratch, how)];
      comparisons.push({ name, mode: how.mode, plain, agar, ratio: agar.usd / plain.usd });
    }
    const thinking = await rowCost(recipe, rows, scratch, { mode: "online", thinks: true });
    return { rows, comparisons, publishedUsd: PUBLISHED_USD_PER_ROW, plainThinkingUsd: thinking.usd };
  } finally {
    await rm(scratch, { recursive: true });
  }
}

export function describeCost({ rows, comparisons, publishedUsd, plainThinkingUsd }: CostFigures): string {
  const dollars = (usd: number | undefined): string => (usd === undefined ? "none" : `$${usd.toFixed(4)}`);
  const line = (...cells: string[]): string => `| ${cells.join(" | ")} |`;
  const table = (head: string[], lines: string[]): string =>
    [line(...head), `${"|---".repeat(head.length)}|`, ...lines].join("\n");
  const online = comparisons.filter(({ mode }) => mode === "online");
  const { plain } = online[0] as CostComparison;
  return [
    `Simulated cost per accepted row, over ${rows} rows.`,
    table(
      ["Mode", "Recipe", "Plain", "Agar", "Ratio"],
      comparisons.map((one) =>
        line(one.mode, one.name, dollars(one.plain.usd), dollars(one.agar.usd), `${one.ratio.toFixed(2)}×`),
      ),
    ),
    table(
      ["Stage, online", "Plain", ...online.map(({ name }) => name)],
      [...new Set(online.flatMap(({ agar }) => Object.keys(agar.stages)))].map((stage) =>
        line(stage, dollars(plain.stages[stage]), ...online.map((one) => dollars(one.agar.stages[stage]))),
      ),
    ),
    `Published: ${dollars(publishedUsd)}. Plain, with hidden thinking in its last stage: ${dollars(plainThinkingUsd)}.`,
  ].join("\n\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(describeCost(await measureCost(Number(process.argv[2]) || undefined)));
}
