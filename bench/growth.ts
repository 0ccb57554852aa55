import { seededRandom } from "@agar/core/base/random.js";
import { filler, type SimulatedRequest, startSimulator } from "@agar/simulator";
import type { Benchmark, Table } from "./benchmark.js";
import { GROWTH_CASES, type GrowthCase } from "./growth-cases.js";
import { CLI, runNode, withScratch } from "./programs.js";
import { runLibraryJob } from "./scale.js";

const random = seededRandom("lists");

/** A fan-out gets its list, and every other call the simulator's filler. */
function listFor(request: SimulatedRequest): string | undefined {
  const size = /(?:Write|Invent) (\d+) /.exec(JSON.stringify(request.messages))?.[1];
  return size && Array.from({ length: Number(size) }, () => filler(80, random).replace(/\s+/g, " ")).join("\n");
}

function timeCase(
  { prepare }: GrowthCase,
  rows: number,
  env: NodeJS.ProcessEnv,
): Promise<Record<"cli" | "library" | "peakMb", number>> {
  return withScratch(async (scratch) => {
    const [args, job] = await prepare({ rows, scratch, env });
    const { jobCpuSeconds } = await runLibraryJob(job, { env });
    const { cpuSeconds, peakMb } = await runNode([CLI, ...args], {
      env,
      okStatuses: args[0] === "check" ? [0, 1] : [0],
    });
    return { cli: cpuSeconds, library: jobCpuSeconds, peakMb };
  });
}

/** CPU seconds at one size and at ten times it. `--tools` chooses among the cases. */
export const growth: Benchmark = async ({ scale, includes }) => {
  const simulator = await startSimulator({ reply: listFor, record: false, caching: false });
  const table: Table = [];
  try {
    for (const [name, one] of Object.entries(GROWTH_CASES).filter(([name]) => includes(name))) {
      const rows = Math.round(one.rows * scale);
      const [small, big] = [await timeCase(one, rows, simulator.env), await timeCase(one, 10 * rows, simulator.env)];
      table.push({
        Job: name,
        Rows: rows,
        "CLI, s": small.cli,
        "CLI at 10×, s": big.cli,
        "Library, s": small.library,
        "Library at 10×, s": big.library,
        "Library's growth": big.library / small.library,
        "Peak, MB": small.peakMb,
        "Peak at 10×, MB": big.peakMb,
      });
    }
    return table;
  } finally {
    await simulator.close();
  }
};
