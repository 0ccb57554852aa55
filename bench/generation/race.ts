import { readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@agar/core/base/random.js";
import { type SimulatorOptions, type Stats, startSimulator } from "@agar/simulator";
import { runProgram, withScratch } from "../programs.js";
import type { Contender } from "./contenders.js";
import { type Job, WORK } from "./job.js";

interface Course extends Pick<Job, "rows" | "tuneFor">, Pick<SimulatorOptions, "seed" | "latencyMs"> {
  /** The share of last-stage replies that hold the banned phrase. */
  rejectShare?: number;
  /** The program is killed when this many calls have arrived, and is then started again. */
  killAtCall?: number;
}

export interface Result extends Stats {
  /** The whole process. */
  seconds: number;
  /** From the first call's arrival to the last one's, which leaves out start-up and the final files. */
  callingSeconds: number;
  /** Replies that held the banned phrase. */
  spoilt: number;
}

const SILENCE_MS = 60_000;

/** One contender's run, as a process of its own, against a fresh simulator in this one. */
export function race(contender: Contender, course: Course): Promise<Result> {
  const { rows, tuneFor, seed, latencyMs, rejectShare = 0, killAtCall } = course;
  const random = seededRandom("rejections", seed ?? 0);
  let killer = new AbortController();
  const silence = setTimeout(() => killer.abort(), SILENCE_MS);
  let [firstAt, lastAt, calls, spoilt] = [0, 0, 0, 0];
  const reply: SimulatorOptions["reply"] = ({ prompt }) => {
    lastAt = performance.now();
    firstAt ||= lastAt;
    silence.refresh();
    if (++calls === killAtCall) killer.abort();
    if (!prompt.startsWith(WORK.prompts.at(-1) as string) || random() >= rejectShare) return undefined;
    spoilt++;
    return `${prompt.slice(-1980)} ${WORK.banned}.`;
  };
  return withScratch(async (scratch) => {
    const simulator = await startSimulator({ seed, latencyMs, reply, replyChars: 2000, record: false, caching: false });
    const job = { rows, tuneFor, url: simulator.url, folder: join(scratch, "run") };
    async function run(): Promise<number> {
      killer = new AbortController();
      silence.refresh();
      const { command, env } = contender.prepare(job);
      const options = { env: { ...simulator.env, ...env }, kill: killer.signal, okStatuses: [0, null] };
      return (await runProgram(command, options)).seconds;
    }
    try {
      if (killAtCall) await run();
      const seconds = await run();
      if (killer.signal.aborted) throw new Error(`Hung: no call for ${SILENCE_MS / 1000} s after call ${calls}.`);
      const lines = readFileSync(join(job.folder, "dataset.jsonl"), "utf8").trim().split("\n");
      const clean = lines.filter((line) => !line.includes(WORK.banned)).length;
      const { stats } = simulator;
      if (clean !== rows || lines.length !== rows) throw new Error(`${contender.id} wrote ${clean} of ${rows} rows.`);
      // Calls that were cut off by a kill stay open at the simulator.
      if (!killAtCall && stats.maxInFlight > WORK.inFlight) throw new Error(`${contender.id} sent too many at once.`);
      return { ...stats, seconds, callingSeconds: (lastAt - firstAt) / 1000, spoilt };
    } finally {
      clearTimeout(silence);
      await simulator.close();
    }
  });
}
