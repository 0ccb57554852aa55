import { createContext, Script } from "node:vm";
import { itemAt } from "../base/item-at.js";

interface Job {
  limitMs: number;
  run(): void;
  fail(error: unknown): void;
}

const BASE_MS = 2000;
const MS_PER_MILLION_CHARS = 4000;

const script = new Script("work()");
let sandbox: { work?: () => void } | undefined;

/**
 * Stops synchronous work that runs away, which nothing but a `vm` timeout can do to a regex. Each timeout starts a
 * thread, so the jobs of one turn of the event loop share one. A job may be cut short and run again.
 */
export class Watchdog {
  private waiting: Job[] = [];
  private runaway: Error | undefined;

  constructor(private readonly blame: (limitMs: number) => Error) {}

  run<T>(work: () => T, chars: number): Promise<T> {
    return new Promise((resolve, fail) => {
      const limitMs = Math.ceil(BASE_MS + (chars * MS_PER_MILLION_CHARS) / 1e6);
      if (this.waiting.push({ limitMs, run: () => resolve(work()), fail }) === 1) setImmediate(() => this.drain());
    });
  }

  private drain(): void {
    const jobs = this.waiting;
    this.waiting = [];
    let done = 0;
    sandbox ??= createContext({});
    sandbox.work = () => {
      for (; done < jobs.length; done++) itemAt(jobs, done).run();
    };
    while (done < jobs.length && !this.runaway) {
      const first = done;
      const { limitMs } = itemAt(jobs, first);
      try {
        script.runInContext(sandbox, { timeout: limitMs });
      } catch (error) {
        if ((error as NodeJS.ErrnoException)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") jobs[done++]?.fail(error);
        // Only a job that had the whole limit to itself is to blame.
        else if (done === first) this.runaway = this.blame(limitMs);
      }
    }
    sandbox.work = undefined;
    for (const job of jobs.slice(done)) job.fail(this.runaway);
  }
}
