import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packageRoot } from "@agar/core/base/locations.js";
import { loadFlavor } from "@agar/core/flavor/load-flavor.js";
import { run } from "@agar/core/run/jobs.js";
import { type SimulatorOptions, startSimulator } from "@agar/simulator";
import type { Benchmark, Table } from "./benchmark.js";
import { BATCH_CACHE_HITS } from "./cost-assumptions.js";
import { type Lengths, pilotLengths } from "./cost-lengths.js";
import { plainFlavor } from "./cost-plain.js";
import { costWriter } from "./cost-writer.js";
import { releaseFolder, withScratch } from "./programs.js";

const FLAVOR = "self-reflection";
const PILOT = `fixtures/replay/${FLAVOR}.jsonl`;
const ROWS = 200;
const SETTINGS = {
  // The rules that embed cost no money, and what an embedder makes of filler says nothing about real text.
  "rules.near-duplicate.unless": { bucket: "all" },
  "rules.eval-overlap.unless": { bucket: "all" },
  "stages.scenario.rules": [],
  // Every deliberation has the pilot's mean length, which is too long for a brief row.
  "axes.length.brief": 0,
};

interface Recipe {
  source: string;
  presets?: string[];
  lengths: Lengths;
}

interface Terms {
  batch?: SimulatorOptions["batch"];
  models?: Record<string, string>;
}

const DEARER = "anthropic/claude-haiku-4-5";
const TERMS: Record<string, Terms> = {
  Online: {},
  Batch: { batch: { cacheHitRate: BATCH_CACHE_HITS } },
  "Batch, no cache hits": { batch: { cacheHitRate: 0 } },
  "Online, with a cheap model at half the strong one's price": { models: { writer: DEARER, judge: DEARER } },
};

/** From the simulator's own bill. */
async function usdPerRow(
  { source, presets, lengths }: Recipe,
  { batch, models }: Terms,
  count: number,
): Promise<number> {
  const isAgar = source === FLAVOR;
  const reply = costWriter(await loadFlavor(source, { presets }), lengths);
  const simulator = await startSimulator({ reply, caching: isAgar, batch, record: false });
  const options = { count, presets, models, env: simulator.env, batch: Boolean(batch), maxCost: Infinity };
  const { status, manifest } = await withScratch((out) =>
    run(source, { ...options, out, set: isAgar ? SETTINGS : {} }),
  ).finally(() => simulator.close());
  if (status !== "complete") throw new Error(`The run stopped: ${manifest.stop?.problem}`);
  return simulator.bill.usd / count;
}

/** Simulated dollars for an accepted self-reflection row. Each recipe's replies are as long as its pilot's were. */
export const cost: Benchmark = ({ scale }) =>
  withScratch(async (folder) => {
    const count = Math.ceil(ROWS * scale);
    const fiveStages = pilotLengths(join(releaseFolder(), PILOT));
    const everyBlock: Lengths = {
      // The few blocks that the pilot's editor changed were longer than the rest.
      chars: (stage, tag) => fiveStages.chars(stage === "refine" ? "draft" : stage, tag),
      share: () => 1,
    };
    const plain = { source: join(folder, "plain.yaml"), lengths: everyBlock };
    await writeFile(plain.source, JSON.stringify(plainFlavor(await loadFlavor(FLAVOR))));
    const recipes: Record<string, Recipe> = {
      Default: { source: FLAVOR, lengths: pilotLengths(join(packageRoot, PILOT)) },
      Published: { source: FLAVOR, presets: ["published"], lengths: fiveStages },
    };
    const table: Table = [];
    for (const [name, terms] of Object.entries(TERMS)) {
      const plainUsd = await usdPerRow(plain, terms, count);
      for (const [label, recipe] of Object.entries(recipes)) {
        const usd = await usdPerRow(recipe, terms, count);
        table.push({ Terms: name, Recipe: label, Dollars: usd, "Plain recipe": plainUsd, Ratio: usd / plainUsd });
      }
    }
    return table;
  });
