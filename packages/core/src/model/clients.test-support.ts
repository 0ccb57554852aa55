import type { Simulator, SimulatorOptions } from "@agar/simulator";
import { onTestFinished } from "vitest";
import { simulate } from "../../../../test/support/runs.js";
import { type OpenOptions, openModel } from "../standalone.js";
import type { ModelError, ModelReply, ModelRequest, OpenedModel } from "./model.js";
import type { ModelConfigInput } from "./model-config.js";
import { modelConfigSchema } from "./model-config.js";

export const HELLO: ModelRequest = { messages: [{ role: "user", content: "Hello" }], maxTokens: 500 };

interface Rig {
  simulator: Simulator;
  model: OpenedModel;
  /** The reply, or the error. */
  ask(request?: Partial<ModelRequest>, signal?: AbortSignal): Promise<Partial<ModelReply & ModelError>>;
}

/** A real client on a simulator of its own. Both close when the test ends. */
export async function rig(config: ModelConfigInput, options?: SimulatorOptions, open?: OpenOptions): Promise<Rig> {
  const simulator = await simulate(options);
  const model = await openModel(modelConfigSchema.parse(config), { ...open, env: { ...simulator.env, ...open?.env } });
  onTestFinished(model.close);
  return {
    simulator,
    model,
    ask: (request, signal = new AbortController().signal) =>
      model.generate({ ...HELLO, ...request }, { key: "key", signal }).catch((error) => error),
  };
}
