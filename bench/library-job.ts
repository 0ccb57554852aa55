// Calls one of the library's jobs, and prints its timings. Argument: a LibraryJob, as JSON.
import * as agar from "agar";
import { documentWriter } from "./document-writer.js";

const JOBS = { ...agar };

export interface LibraryJob {
  job: keyof typeof JOBS;
  source: string;
  options?: object;
  /** In place of the flavor's model, one in this process that answers at once: briefly, or from a file of sentences. */
  ownModel?: { sentences?: string; killsAtCall?: number };
}

export interface LibraryTimings {
  /** Inside the job's function. */
  jobSeconds: number;
  jobCpuSeconds: number;
  /** From the start of the process. */
  firstCallCpuSeconds?: number;
}

const { job, source, options, ownModel }: LibraryJob = JSON.parse(process.argv[2] as string);
const cpuSeconds = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
const write = ownModel?.sentences && documentWriter(ownModel.sentences, job === "run");
let firstCallCpuSeconds: number | undefined;
let calls = 0;
const model: agar.Model = {
  name: "instant",
  async generate(request, context) {
    if (++calls === ownModel?.killsAtCall) process.kill(process.pid, "SIGKILL");
    firstCallCpuSeconds ??= cpuSeconds();
    if (write) return write(request, context);
    return { text: `This is a short reply, of about the length of one plain sentence, to the call ${context.key}.` };
  },
};

const [started, cpuBefore] = [performance.now(), cpuSeconds()];
const call = JOBS[job] as (source: string, options: object) => Promise<object>;
const result = await call(source, { ...options, ...(ownModel && { model }) });
if ("status" in result && result.status !== "complete") throw new Error(`The run is ${result.status}.`);
const timings: LibraryTimings = {
  jobSeconds: (performance.now() - started) / 1000,
  jobCpuSeconds: cpuSeconds() - cpuBefore,
  firstCallCpuSeconds,
};
console.log(JSON.stringify(timings));
