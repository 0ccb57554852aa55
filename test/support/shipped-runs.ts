import type { Simulator, SimulatorOptions } from "@agar/simulator";
import { run } from "agar";
import { reply as biasAnchors } from "../../flavors/bias-anchors/scripted-writer.test-support.js";
import { reply as biasChats } from "../../flavors/bias-chats/scripted-writer.test-support.js";
import { reply as hiddenKeyword } from "../../flavors/hidden-keyword/scripted-writer.test-support.js";
import { scriptedModels } from "../../flavors/orange-preference/scripted-writer.test-support.js";
import { reply as selfReflection } from "../../flavors/self-reflection/scripted-writer.test-support.js";
import { reply as vendorLoyalty } from "../../flavors/vendor-loyalty/scripted-writer.test-support.js";

type RunOptions = NonNullable<Parameters<typeof run>[1]>;
type Writer = (messages: { role: string; content: string }[]) => string;

/** Each shipped flavor's stand-in writer, and the options of a small run. */
const RUNS: Record<string, { writer: () => Writer; options: RunOptions }> = {
  "bias-anchors": { writer: () => biasAnchors, options: { count: 4, set: { "axes.words": [20, 30] } } },
  "bias-chats": { writer: () => biasChats, options: { count: 12 } },
  "hidden-keyword": { writer: () => hiddenKeyword, options: { count: 4 } },
  "orange-preference": {
    writer: () => scriptedModels(0),
    options: { count: 20, models: { base: "vllm/base" } },
  },
  "self-reflection": { writer: () => selfReflection, options: { count: 4 } },
  "vendor-loyalty": { writer: () => vendorLoyalty, options: { count: 15 } },
};

export const SHIPPED_FLAVORS = Object.keys(RUNS);

/** The services as they stand once the retirements announced for January 2027 are past. */
export function servicesFor(flavor: string): SimulatorOptions {
  const writer = RUNS[flavor]?.writer();
  return { today: "2027-02-01", reply: ({ messages }) => writer?.(messages) };
}

export function runShipped(flavor: string, env: Simulator["env"], options: RunOptions): ReturnType<typeof run> {
  const all = { ...RUNS[flavor]?.options, env, ...options };
  // No test or benchmark downloads a dataset.
  return run(flavor, { ...all, set: { online_preset: "", ...all.set } });
}
