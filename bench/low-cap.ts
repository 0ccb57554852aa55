// Where the money goes under a cap that is too low. Usage: npx tsx bench/low-cap.ts [ROWS] [FLAVOR]...
import { loadFlavor } from "@agar/core/flavor/load-flavor.js";
import type { JobOptions } from "@agar/core/run/options.js";
import { startSimulator } from "@agar/simulator";
import { runShipped, SHIPPED_FLAVORS, servicesFor } from "../test/support/shipped-runs.js";
import { roundsOf, unfinishedUsd } from "../test/support/spending.js";
import { withScratch } from "./programs.js";

const [rows = "300", ...named] = process.argv.slice(2);
const MODES: [string, JobOptions][] = [
  ["4 at once", { concurrency: 4 }],
  ["64 at once", { concurrency: 64 }],
  ["batch", { batch: true }],
];
/** As multiples of what the whole run costs without one. */
const CAPS = [0.1, 0.25, 0.6, 3];

async function measure(flavor: string, options: JobOptions, folder: string): Promise<{ usd: number; line: string }> {
  const simulator = await startSimulator({ ...servicesFor(flavor), latencyMs: 5 });
  // Rules that embed text cost no money, and most of the time.
  const { config } = await loadFlavor(flavor);
  const rules = config.rules.filter(({ against }) => !against);
  try {
    const { manifest } = await runShipped(flavor, simulator.env, {
      ...options,
      count: Number(rows),
      out: folder,
      set: { rules, ...(flavor === "bias-anchors" && { "axes.words": [20, 30] }) },
    });
    const { usd } = simulator.bill;
    const share = 1 - (await unfinishedUsd(folder)) / usd;
    const used = Number.isFinite(options.maxCost) ? `${Math.round((100 * usd) / (options.maxCost as number))}%` : "-";
    const cells = [
      manifest.counts.accepted,
      usd.toFixed(4),
      used,
      `${(100 * share).toFixed(1)}%`,
      (await roundsOf(folder)) || "-",
    ];
    return { usd, line: cells.join(" | ") };
  } finally {
    await simulator.close();
  }
}

console.log("flavor | mode | cap | rows | bill | of the cap | in finished rows | rounds");
for (const flavor of named.length > 0 ? named : SHIPPED_FLAVORS) {
  for (const [mode, options] of MODES) {
    const under = (maxCost: number): ReturnType<typeof measure> =>
      withScratch((folder) => measure(flavor, { ...options, maxCost }, folder));
    const whole = await under(Infinity);
    console.log(`${flavor} | ${mode} | none | ${whole.line}`);
    for (const cap of CAPS) console.log(`${flavor} | ${mode} | ${cap} | ${(await under(cap * whole.usd)).line}`);
  }
}
