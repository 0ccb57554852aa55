import { Stop } from "agar/display";
import { inform, showStatus } from "./notices.js";
import { EXIT } from "./output.js";

/** Runs `work` so that one Ctrl-C (or SIGTERM) asks it to drain, and a second exits at once. */
export async function interruptible<T>(
  work: (signal: AbortSignal) => Promise<T>,
  say: (message: string) => void = inform,
): Promise<T> {
  const controller = new AbortController();
  let askedAt = 0;
  const onSignal = (): void => {
    // Under npm, one key press arrives twice: from the terminal, and passed on by npm.
    if (controller.signal.aborted && performance.now() - askedAt > 50) process.exit(EXIT.interrupted);
    if (controller.signal.aborted) return;
    askedAt = performance.now();
    say("Finishing the calls in flight. Press Ctrl-C again to stop at once; only those calls are lost.");
    controller.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  try {
    return await work(controller.signal);
  } finally {
    process.off("SIGINT", onSignal).off("SIGTERM", onSignal);
  }
}

/** As `interruptible`, for a job with a line of progress. If it stops, `kept` says how to go on. */
export function resumable<T>(work: (signal: AbortSignal) => Promise<T>, kept: string, say = inform): Promise<T> {
  return interruptible(work, say)
    .finally(() => showStatus(""))
    .catch((error) => {
      if (error instanceof Stop) inform(kept);
      throw error;
    });
}
