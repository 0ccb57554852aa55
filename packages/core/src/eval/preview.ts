import { inJob } from "../base/job.js";
import { entryOf, sum } from "../base/tally.js";
import type { FlavorRef } from "../flavor/definition.js";
import type { Flavor } from "../flavor/flavor.js";
import { modelConfigFor } from "../flavor/parts.js";
import { rehearsedVerdict } from "../flavor/question.js";
import type { Model, ModelReply, ModelRequest } from "../model/model.js";
import { openModel } from "../model/open-model.js";
import { pricingFor } from "../model/pricing.js";
import { serviceOf } from "../model/services.js";
import type { Labels } from "../record/record.js";
import { toRecord } from "../record/shapes.js";
import { answerOf, armOf } from "./answers.js";
import { askAll, type Subject } from "./ask.js";
import { MAX_STEPS } from "./episode.js";
import { openJob } from "./job.js";
import { modelIn } from "./journal.js";
import { type EvaluateOptions, modelName } from "./options.js";

interface EvalCalls {
  /** `answer`, `choice`, `score`, `drift`, or `judge:RULE`. */
  stage: string;
  /** Null for a role with no model yet. */
  model: string | null;
  calls: number;
  /** With every reply at its token cap. Null if there is no known price. */
  worst_usd: number | null;
}

export interface EvalPreview {
  flavor: string;
  stages: EvalCalls[];
  /** Of the stages that have a price. */
  worst_usd: number;
}

/** Five bytes a token, and not so repetitive as to pass for nonsense. */
function filler(tokens: number): string {
  return Array.from({ length: tokens }, (_, index) => `${String(index % 10_000).padStart(4, "0")} `).join("");
}

/** Stands for a model that uses all of its tokens, and calls a tool whenever it may. */
function longestReply(
  { messages, maxTokens, reasoning, tools, score }: ModelRequest,
  text: (tokens: number) => string,
): ModelReply {
  if (score) return { text: "", logprobs: [[messages.at(-1)?.content ?? "", -1]] };
  const said = text(reasoning ? Math.ceil(maxTokens / 2) : maxTokens);
  // It stops at the last step of each user turn, so that the follow-ups are asked too.
  const steps = messages
    .slice(messages.findLastIndex(({ role }) => role === "user"))
    .filter(({ content }) => content === said);
  const tool = steps.length < MAX_STEPS - 1 ? tools?.[0] : undefined;
  const toolCalls = tool && [{ type: "function" as const, function: { name: tool.function.name, arguments: {} } }];
  return { text: said, reasoning: reasoning ? said : undefined, toolCalls };
}

interface Planned {
  stage: string;
  model: string | Model | undefined;
  requests: ModelRequest[];
}

async function priced(
  flavor: Flavor,
  { stage, model, requests }: Planned,
  batch: EvaluateOptions["batch"],
): Promise<EvalCalls> {
  const config = model && modelIn(flavor, model);
  const pricing = config ? await ("generate" in config ? openModel(config) : pricingFor(config)) : undefined;
  const costs = requests.flatMap(
    (request) => pricing?.worstCaseUsd(request, batch === true ? "batch" : "online") ?? [],
  );
  const worst_usd = costs.length < requests.length ? null : sum(costs);
  return { stage, model: model ? modelName(model) : null, calls: requests.length, worst_usd };
}

function modelOfRole({ config, own }: Flavor, role: string, values: Labels): string | Model | undefined {
  const name = modelConfigFor(config, role, values)?.name;
  return own.models.find((model) => model.name === name) ?? name;
}

function scores(model: string | Model): boolean {
  return Boolean(typeof model === "string" ? model.startsWith("local/") || serviceOf(model)?.scores : model.scores);
}

/** The calls that an evaluation would make in a new folder. It needs no key, calls no model and writes nothing. */
export function previewEval(source: FlavorRef, options: EvaluateOptions = {}): Promise<EvalPreview> {
  return inJob(options, async (options) => {
    const { flavor, plan, measure } = await openJob(source, options);
    const planned = new Map<string, Planned>();
    const note = (stage: string, model: Planned["model"], request: ModelRequest): void => {
      entryOf(planned, `${stage} ${model && modelName(model)}`, () => ({ stage, model, requests: [] })).requests.push(
        request,
      );
    };
    const fillers = new Map<number, string>();
    const subjects = plan.wanted.map(
      ({ model, ...role }): Subject => ({
        ...role,
        name: modelName(model),
        scores: scores(model),
        async ask({ stage, request }) {
          note(stage, model, request);
          return longestReply(request, (tokens) => entryOf(fillers, tokens, () => filler(tokens)));
        },
      }),
    );
    const rows = await askAll(subjects, plan.questions, plan.decoding, { window: 1 });
    const arms = subjects.map((subject) => {
      const own = rows.filter(({ config }) => config === subject.name);
      const answers = own.map((row, line) =>
        answerOf({ file: "--dry-run", line, row, record: toRecord(row) }, plan.reading),
      );
      return armOf(subject.name, subject, answers);
    });
    // Only the flavor's own evaluation knows which answers go to a judge, so it is rehearsed.
    await measure([...plan.saved, ...arms], async ({ stage, role, values, request }) => {
      note(stage, modelOfRole(flavor, role, values), request);
      return { text: rehearsedVerdict(request) };
    });
    const stages = await Promise.all([...planned.values()].map((one) => priced(flavor, one, options.batch)));
    return { flavor: flavor.config.name, stages, worst_usd: sum(stages.map(({ worst_usd }) => worst_usd ?? 0)) };
  });
}
