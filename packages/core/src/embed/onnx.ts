import { availableParallelism } from "node:os";
import { type InferenceSession, ONNX_RUNTIME, type TensorConstructor } from "@agar/local";
import { locateRuntime } from "../model/local/runtime.js";

export const THREADS: number = Math.min(availableParallelism(), 16);

export interface Session {
  session: InferenceSession;
  Tensor: TensorConstructor;
}

/** A session's `run` blocks the event loop and gives it a turn first, so callers keep each run to a few milliseconds. */
export async function openSession(model: string | Uint8Array): Promise<Session> {
  const runtime = ONNX_RUNTIME.load(await locateRuntime(ONNX_RUNTIME));
  const session = await runtime.InferenceSession.create(model as string, {
    intraOpNumThreads: THREADS,
    logSeverityLevel: 4,
    // With the default spinning, a run took twice the CPU, and twice as long, on a machine that had other work.
    extra: { session: { intra_op: { spin_duration_us: "50" } } },
  });
  return { session, Tensor: runtime.Tensor };
}
