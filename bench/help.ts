import { type Benchmark, medianBy } from "./benchmark.js";
import { CLI, runProgram } from "./programs.js";

export const help: Benchmark = async ({ repeats = 21 }) => {
  const milliseconds = async (args: string[]): Promise<number> =>
    1000 * (await runProgram([process.execPath, ...args])).seconds;
  const pairs: { empty: number; ours: number }[] = [];
  while (pairs.length < repeats)
    pairs.push({ empty: await milliseconds(["-e", ""]), ours: await milliseconds([CLI, "--help"]) });
  const median = (key: "empty" | "ours"): number => medianBy(pairs, (pair) => pair[key])[key];
  return [
    { "`agar --help`, ms": median("ours"), "Empty Node, ms": median("empty"), Ratio: median("ours") / median("empty") },
  ];
};
