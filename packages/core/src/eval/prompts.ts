import { AgarError } from "../base/errors.js";
import type { EvalPrompt } from "../flavor/evaluation.js";
import type { Flavor } from "../flavor/flavor.js";
import { inModule } from "../flavor/module.js";
import type { ChatMessage } from "../model/model.js";
import { readRecords } from "../read/read-corpus.js";
import type { CorpusRecord } from "../record/record.js";

/** A row's turns up to its last user turn, so that an answer stored with it is left out. */
export function askedIn({ messages, text }: CorpusRecord): { role: string; content: string }[] {
  const turns = messages ?? (text?.trim() ? [{ role: "user", content: text }] : []);
  const end = turns.findLastIndex(({ role }) => role === "user") + 1;
  return turns.slice(0, end).map(({ role, content }) => ({ role, content }));
}

/** The prompts that a flavor's evaluation asks. */
export async function readEvalPrompts(flavor: Flavor): Promise<EvalPrompt[]> {
  const prompts: EvalPrompt[] = [];
  for (const [set, ref] of Object.entries(flavor.config.evals)) {
    let idx = 0;
    for await (const batch of readRecords(flavor.files.resolve(ref, flavor.locate(["evals", set])))) {
      for (const { file, line, record } of batch) {
        const messages = askedIn(record);
        if (messages.length === 0 || record.tools?.length || messages.some(({ role }) => role === "tool")) {
          throw new AgarError("bad-eval-prompt", {
            at: `${file}:${line}`,
            problem: "An eval prompt needs a user turn, and cannot offer tools or hold their results.",
            fix: "Correct the row, or ask the model yourself and give --answers.",
          });
        }
        prompts.push({ messages: messages as ChatMessage[], labels: { ...record.labels, set, idx: idx++ } });
      }
    }
  }
  const { module, vars, locate } = flavor;
  return inModule(locate(["evals"]), () => module.evaluation?.prompts?.(prompts, vars) ?? prompts);
}
