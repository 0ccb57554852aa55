import { itemAt } from "../base/item-at.js";
import type { Flavor } from "../flavor/flavor.js";
import type { Layout } from "../flavor/layout.js";
import { scopeOf } from "../flavor/parts.js";
import { isStocked, lineageOf, routeOf, type SourceStage, type Stage } from "../flavor/route.js";
import { rejectionOf } from "../kinds/step.js";
import type { PlanValues, Slot } from "../plan/plan.js";
import { asText, type Scope, TemplateError } from "../prompt/template.js";
import type { Finding } from "../record/finding.js";
import type { Row } from "../record/record.js";
import { candidateId } from "../store/candidate-id.js";
import type { CandidateLabel } from "../store/events.js";
import type { Blame, StageContext } from "./context.js";
import type { Claim, Draft } from "./gate.js";
import { withoutPending } from "./partial-row.js";
import { type Review, runStage, type StageResult } from "./run-stage.js";
import type { Sources } from "./sources.js";

async function draw(
  sources: Sources,
  stage: SourceStage,
  { id, bucket }: CandidateLabel,
  slot: Slot,
  review: Review,
): Promise<StageResult> {
  const { values: given, findings } = await sources.draw({ id, bucket }, stage, slot);
  const rejection = findings ? rejectionOf(findings, false) : await review(given, "whole");
  return rejection ? { rejection, given } : { given };
}

/** Every template was rendered at load, so one that fails now has met a reply of an unforeseen shape. */
function blameReply(error: unknown, id: string): StageResult {
  if (!(error instanceof TemplateError)) throw error;
  const [{ at, problem } = { at: "", problem: "" }] = error.problems;
  return { rejection: rejectionOf([{ rule: "unparseable", message: `${problem} (${at})` }], false, { row: { id } }) };
}

/** A layout may read a part of an output that has yet to be written. */
function notYetThere(error: unknown): undefined {
  if (!(error instanceof TemplateError)) throw error;
}

function accept({ record }: StageContext, label: CandidateLabel, rows: Map<Layout, Row>): Promise<void> {
  const lines = [...rows].map(([{ output }, row]) => [output, JSON.stringify(row)] as const);
  const outputs = lines.length > 1 ? Object.fromEntries(lines.slice(1)) : undefined;
  return record({ type: "accept", ...label, line: itemAt(lines, 0)[1], outputs });
}

/** An item from files, turned down without a judge, has cost nothing. */
function isFree({ config }: Flavor, stage: Stage, scope: Scope, { rule }: Finding): boolean {
  if (!isStocked(stage) || scope[`${stage.name}_invented`] !== false) return false;
  return ![...config.rules, ...(config.stages[stage.index]?.rules ?? [])].some(({ id, judge }) => id === rule && judge);
}

/**
 * Takes a slot's next candidate through its stages and the gate, and says why if it is rejected. An unfinished
 * candidate starts again from its first stage, and the journal answers every call that it has already made.
 */
export async function tryCandidate(context: StageContext, sources: Sources, slot: Slot): Promise<Blame | undefined> {
  const { flavor, state, gate, record } = context;
  const { values } = slot;
  const candidate = state.nextCandidate(slot.index);
  const label = { id: candidateId(slot.index, candidate), slot: slot.index, candidate, bucket: values.bucket };
  const { id, bucket } = label;
  if (!state.started.has(id)) void record({ type: "start", ...label });

  const route = routeOf(flavor.stages, values);
  const steps = route.map((stage) => {
    const lineage = lineageOf(flavor.stages, stage, values);
    return { stage, lineage, names: lineage.flatMap(({ gives }) => gives) };
  });
  const pending = new Set(steps.flatMap(({ names }) => names));
  const passed: Draft["passed"] = new Map();
  const scope = Object.assign(scopeOf(flavor, values), { run_id: state.run.id });
  for (const { stage, lineage, names } of steps) {
    for (const name of names) pending.delete(name);
    const review: Review = async (given, extent) => {
      const claims: Claim[] = [];
      // A parent has passed for some slot, but a rule may hold only for others.
      for (const one of lineage) {
        const findings = await gate.checkOutput(one, given, { labels: values, claims, extent, id });
        if (findings.length > 0) return rejectionOf(findings, true, { reply: asText(given[one.name]) });
      }
      // Node 20 makes a new hidden class for each object that starts with a spread and then grows.
      const draft = { id, values, scope: Object.assign({}, scope, given), pending, passed, claims };
      if (extent === "part") return gate.checkDraft(draft, names, extent).catch(notYetThere);
      return stage === route.at(-1)
        ? gate.admit(draft, (rows) => accept(context, label, rows))
        : gate.checkDraft(draft, names, extent);
    };
    let outcome: StageResult;
    try {
      outcome = await (stage.source
        ? draw(sources, stage, label, slot, review)
        : runStage(context, stage, { owner: id, bucket, stage: stage.name, scope }, review));
    } catch (error) {
      outcome = blameReply(error, id);
    }
    if ("given" in outcome) Object.assign(scope, outcome.given);
    if (!("rejection" in outcome)) continue;
    const { findings, reply } = outcome.rejection;
    const [finding] = findings;
    const unwritten = new Set([...pending, ...names]);
    const row = outcome.rejection.row ?? partialRow(flavor, id, values, scope, unwritten);
    await record({ type: "reject", ...label, stage: stage.name, rule: finding.rule, findings, row, reply });
    return { stage: stage.name, finding, free: stage === route[0] && isFree(flavor, stage, scope, finding) };
  }
  sources.accepted(slot);
  return undefined;
}

function partialRow({ layouts }: Flavor, id: string, values: PlanValues, scope: Scope, unwritten: Set<string>): Row {
  const pending = new Set([...unwritten].filter((name) => !(name in scope)));
  try {
    return withoutPending(layouts[0].render(id, values, scope, pending));
  } catch (error) {
    if (error instanceof TemplateError) return { id };
    throw error;
  }
}
