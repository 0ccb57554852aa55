import { areVersions, differences } from "./changes.js";
import type { Step } from "./data.js";
import { el, fill, folded } from "./dom.js";

/** One block in two steps. An output without blocks has no name, and `after` is empty if the step left it out. */
interface Versions {
  name: string;
  before: string | undefined;
  after: string | undefined;
}

function nameOf({ stage, call, attempt = 1, model }: Step): string {
  if (call) return `${stage}, shared call ${call}`;
  return model && attempt > 1 ? `${stage}, attempt ${attempt}` : stage;
}

/** An output without blocks takes the name of the other step's block that it is a version of. */
function blocksOf({ blocks, output }: Step, other: Step): Map<string, string> {
  const [name = ""] = other.blocks?.find(([, text]) => areVersions(text, output)) ?? [];
  return new Map(blocks ?? [[name, output]]);
}

/** `step` against the last of `earlier`, whose own left-out blocks are those of the stages before it. */
function versionsOf(step: Step, earlier: readonly Step[]): Versions[] {
  const base = earlier.at(-1) as Step;
  const [before, after] = [blocksOf(base, step), blocksOf(step, base)];
  const older = earlier.flatMap(({ stage, blocks = [] }) => (stage === base.stage ? [] : blocks));
  const inherited = new Map(base.stage === step.stage ? [] : older.filter(([, text]) => text));
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((name) => ({
      name,
      before: before.get(name) === "" ? inherited.get(name) : before.get(name),
      after: after.get(name),
    }))
    .filter(({ before, after }) => before || after);
}

function isRewrite(step: Step, earlier: readonly Step[]): boolean {
  return versionsOf(step, earlier).some(
    ({ before, after }) => before && after !== undefined && (after === "" || areVersions(before, after)),
  );
}

/** What a later stage leaves out stands as it was. A retry replaces the whole reply, so what it leaves out is gone. */
function changeViews(step: Step, earlier: readonly Step[]): HTMLElement[] {
  return versionsOf(step, earlier).map(({ name, before = "", after }) => {
    const isKept = !after && earlier.at(-1)?.stage !== step.stage;
    const heading = [name, isKept && "kept"].filter(Boolean).join(" · ");
    const text = isKept ? [before] : differences(before, after ?? "");
    return el("div", isKept ? "block kept" : "block", heading && el("small", {}, heading), el("p", "text", ...text));
  });
}

function stepView(step: Step, earlier: readonly Step[]): HTMLElement {
  const { output, reasoning, prompt, model, host, stop = "end", version, call } = step;
  const body = el("div");
  const show = (): void => {
    const upTo = earlier.slice(0, compare.selectedIndex);
    fill(body, ...(upTo.length > 0 ? changeViews(step, upTo) : [el("p", "text", output)]));
  };
  const compare = el(
    "select",
    { ariaLabel: `Compare ${nameOf(step)} with`, onchange: show },
    el("option", {}, "As written"),
    ...earlier.map((one) => el("option", {}, `Changes from ${nameOf(one)}`)),
  );
  compare.selectedIndex = 1 + earlier.findLastIndex((_, at) => !call && isRewrite(step, earlier.slice(0, at + 1)));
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
    call ? folded("Reply", body) : body,
  );
}

/** `null` is a row that the sample left out. */
export function lineageView(steps: readonly Step[] | null): HTMLElement {
  if (!steps) return el("p", "note", "This row is not in the sample. Its steps are in the run's stage_* files.");
  if (steps.length === 0) return el("p", "note", "No stage of this run wrote this row.");
  const own = (before: number): Step[] => steps.slice(0, before).filter(({ call }) => !call);
  return el("ol", "steps", ...steps.map((step, index) => stepView(step, own(index))));
}
