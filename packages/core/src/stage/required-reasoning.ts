import { Stop } from "../base/errors.js";
import { entryOf } from "../base/tally.js";
import type { Flavor } from "../flavor/flavor.js";
import type { Finding } from "../record/finding.js";
import { noteKey } from "../store/run-state.js";
import type { StageContext } from "./context.js";

/** A model that decides for itself when to think may skip a few prompts, but hardly this many from the start. */
const MAX_REPLIES_WITHOUT = 20;

interface ThinkingCall {
  owner: string;
  stage: string;
  role: string;
  model: string;
}

interface Tally {
  reasons: boolean;
  without: number;
}

const tallies = new WeakMap<StageContext, Map<string, Tally>>();

/** A stage may also think only to answer better, which works where a service hides the thinking. */
function isRead({ layouts, stages }: Flavor, name: string): boolean {
  return [...layouts, ...stages.flatMap(({ requests }) => requests)]
    .flatMap(({ templates }) => templates)
    .some(({ reads, branchesOn }) => reads.includes(name) && !branchesOn.includes(name));
}

/** The finding for a reply that lacks reasoning which the flavor reads. Stops the run if the model never gives any. */
export function lackOfReasoning(context: StageContext, call: ThinkingCall, hasReasoning: boolean): Finding | undefined {
  const { owner, stage, role, model } = call;
  const name = `${stage}_reasoning`;
  const byModel = entryOf(tallies, context, () => new Map<string, Tally>());
  const tally = entryOf(byModel, `${stage} ${model}`, () => ({ reasons: false, without: 0 }));
  tally.reasons ||= hasReasoning;
  if (hasReasoning || !isRead(context.flavor, name)) return undefined;
  const message = `${model} returned no reasoning, and the flavor reads ${name}.`;
  // Only first tries count, and only once: a reply from the journal says nothing of how the server is set up now.
  const retry = noteKey({ type: "retry", stage, attempt: 1 });
  const isFirst = !context.state.progress.get(owner)?.noted.has(retry);
  if (isFirst && !tally.reasons && ++tally.without >= MAX_REPLIES_WITHOUT) {
    const fix = `Use a model that thinks and shows it (--model ${role}=PROVIDER/MODEL), or stop reading ${name} (--flavor EDITED).`;
    context.calls.stop(new Stop("model", { problem: message, fix }));
  }
  return { rule: "no-reasoning", message };
}
