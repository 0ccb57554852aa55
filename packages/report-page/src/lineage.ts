import { diffWords } from "diff";
import type { Step } from "./data.js";
import { el, fill, folded } from "./dom.js";

const DIFF_TIMEOUT_MS = 1000;

/** Below this overlap of words, two outputs are different texts and not two versions of one. */
const VERSION_OVERLAP = 0.4;

function overlap(one: string, other: string): number {
  const [a, b] = [new Set(one.split(/\s+/)), new Set(other.split(/\s+/))];
  const both = [...a].filter((word) => b.has(word)).length;
  return both / (a.size + b.size - both);
}

function nameOf({ stage, call, attempt = 1, model }: Step): string {
  if (call) return `${stage}, shared call ${call}`;
  return model && attempt > 1 ? `${stage}, attempt ${attempt}` : stage;
}

function differences(before: string, after: string): (Node | string)[] {
  const changes = diffWords(before, after, { timeout: DIFF_TIMEOUT_MS });
  if (!changes) return [el("small", {}, "These are too long and too unlike to compare.\n"), after];
  return changes.map(({ added, removed, value }) => (added || removed ? el(added ? "ins" : "del", {}, value) : value));
}

function stepView(step: Step, earlier: readonly Step[]): HTMLElement {
  const { output, reasoning, prompt, model, host, stop = "end", version, call } = step;
  const text = el("p", "text");
  const show = (): void => {
    const before = earlier[compare.selectedIndex - 1];
    fill(text, ...(before ? differences(before.output, output) : [output]));
  };
  const compare = el(
    "select",
    { ariaLabel: `Compare ${nameOf(step)} with`, onchange: show },
    el("option", {}, "As written"),
    ...earlier.map((one) => el("option", {}, `Changes from ${nameOf(one)}`)),
  );
  compare.selectedIndex = 1 + earlier.findLastIndex((one) => !call && overlap(one.output, output) >= VERSION_OVERLAP);
  show();
  const facts = [model, host, stop !== "end" && `stopped: ${stop}`, version > 1 && `flavor version ${version}`];
  const turns = prompt?.flatMap(({ role, content }) => [el("small", {}, role), el("p", "text", content)]);
  return el(
    "li",
    "step",
    el(
      "header",
      {},
      el("strong", {}, nameOf(step)),
      el("small", {}, facts.filter(Boolean).join(" · ")),
      earlier.length > 0 && !call && compare,
    ),
    turns && folded("Prompt", ...turns),
    Boolean(reasoning) && folded("Reasoning", el("p", "text", reasoning)),
    call ? folded("Reply", text) : text,
  );
}

/** `null` is a row that the sample left out. */
export function lineageView(steps: readonly Step[] | null): HTMLElement {
  if (!steps) return el("p", "note", "This row is not in the sample. Its steps are in the run's stage_*.jsonl files.");
  if (steps.length === 0) return el("p", "note", "No stage of this run wrote this row.");
  const own = (before: number): Step[] => steps.slice(0, before).filter(({ call }) => !call);
  return el("ol", "steps", ...steps.map((step, index) => stepView(step, own(index))));
}
