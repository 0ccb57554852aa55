import { AgarError } from "../base/errors.js";

export function invalidFlavor(at: string | undefined, problem: string, fix: string): AgarError {
  return new AgarError("invalid-flavor", { at, problem, fix });
}
