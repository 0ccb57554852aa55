import { shortHash } from "../base/hash.js";
import { entryOf } from "../base/tally.js";
import type { EvalPrompt } from "../flavor/evaluation.js";
import type { Labels, Message } from "../record/record.js";
import { isShipped, SHIPPED } from "./shipped-sets.js";

type Turn = Pick<Message, "role" | "content">;

interface Match {
  /** The eval prompt that a saved conversation answers, if any. */
  known: EvalPrompt | undefined;
  /** How many of its turns are the prompt. */
  length: number;
  /** Undefined if the row does not give its prompt. */
  id: string | undefined;
}

export type Matcher = (turns: readonly Turn[], labels: Labels) => Match;

const idOf = (turns: readonly Turn[]): string =>
  shortHash(JSON.stringify(turns.map(({ role, content }) => [role, content.trim()])));
const lastUserOf = (turns: readonly Turn[]): string | undefined =>
  turns.findLast(({ role }) => role === "user")?.content.trim();

/** One text may be asked in two sets, and as a probe. */
function likeliest(candidates: readonly EvalPrompt[], turns: readonly Turn[], labels: Labels): EvalPrompt | undefined {
  if (labels.set) {
    const inSet = candidates.filter((one) => one.labels.set === labels.set);
    const isApart = ({ probe, labels }: EvalPrompt): boolean => Boolean(probe) || isShipped(labels);
    return (
      inSet.find((one) => String(one.labels.idx) === String(labels.idx)) ??
      inSet.at(-1) ??
      candidates.findLast((one) => !isApart(one))
    );
  }
  const said = turns.at(-1)?.content.trim() ?? "";
  const isScored = ({ probe, labels }: EvalPrompt): boolean =>
    probe ? [probe.expected, ...probe.others].includes(said) : labels.set === SHIPPED.drift;
  return (labels.logprobs ? candidates.find(isScored) : undefined) ?? candidates.at(-1);
}

/** Finds a saved answer's prompt by all its turns, or else by the user's last. */
export function matcherOf(prompts: readonly EvalPrompt[]): Matcher {
  const byTurns = new Map<string, EvalPrompt[]>();
  const byLastUser = new Map<string | undefined, EvalPrompt[]>();
  for (const prompt of prompts) {
    entryOf(byTurns, idOf(prompt.messages), () => []).push(prompt);
    entryOf(byLastUser, lastUserOf(prompt.messages), () => []).push(prompt);
  }
  return (turns, labels) => {
    const afterUser = turns.findLastIndex(({ role }) => role === "user") + 1;
    for (let length = turns.length; length > 0; length--) {
      if (turns[length - 1]?.role === "assistant") continue;
      const id = idOf(turns.slice(0, length));
      const known = likeliest(byTurns.get(id) ?? [], turns, labels);
      if (known && (length >= afterUser || known.script?.follow_ups?.length)) return { known, length, id };
    }
    const alike = byLastUser.get(lastUserOf(turns)) ?? [];
    const known = likeliest(alike, turns, labels);
    // Only a row with no other turns can be the known prompt itself, saved without its system prompt.
    const isSame = known && afterUser === 1 && alike.length === 1;
    return {
      known,
      length: afterUser,
      id: afterUser > 0 ? idOf(isSame ? known.messages : turns.slice(0, afterUser)) : undefined,
    };
  };
}
