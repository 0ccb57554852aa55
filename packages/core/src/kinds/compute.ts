import { z } from "zod";
import { defineStageKind } from "./kind.js";

/** A value from the flavor's own code. */
export const compute = defineStageKind({
  keys: {
    compute: z
      .string()
      .describe("A function in the flavor's module, which gets the variables and a seeded random source."),
  },

  compile(config, build) {
    const work = build.compute(config.compute, ["compute"]);
    return { run: (step) => ({ value: work(step.scope, step.random()) }) };
  },
});
