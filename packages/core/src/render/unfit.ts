import { AgarError } from "../base/errors.js";

type UnfitReason =
  | "wrong-shape"
  | "unsupported-part"
  | "broken-text"
  | "cannot-mask"
  | "role-order"
  | "control-token"
  | "template-error"
  | "reasoning-dropped"
  | "text-dropped"
  | "nothing-supervised"
  | "too-long";

/** A row that would not train as it reads. The caller knows its file and line, and whether to skip it. */
export class Unfit extends AgarError {
  constructor(reason: UnfitReason, problem: string, fix: string) {
    super(reason, { problem, fix });
  }
}

export function orUnfit<T>(work: () => T): T | Unfit {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unfit) return error;
    throw error;
  }
}
