import { sum } from "../base/apportion.js";
import { inJob } from "../base/job.js";
import { entryOf } from "../base/tally.js";
import type { Answer, EvalPrompt } from "../flavor/evaluation.js";
import { type Flavor, modelFor } from "../flavor/flavor.js";
import { rehearsedVerdict } from "../flavor/question.js";
import type { Model, ModelRequest } from "../model/model.js";
import { openModel } from "../model/open-model.js";
import { pricingFor } from "../model/pricing.js";
import type { Labels } from "../record/record.js";
import { toRecord } from "../record/shapes.js";
import { armOf } from "./answers.js";
import { type Decoding, requestFor } from "./ask.js";
import { openJob } from "./job.js";
import { modelIn } from "./journal.js";
import { type EvaluateOptions, modelName } from "./options.js";

export interface EvalCalls {
  /** `answer`, or `judge:RULE`. */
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

/** Stands for an answer that uses all of its tokens, at five bytes each. */
function longestAnswer({ messages, labels }: EvalPrompt, { thinking, maxTokens }: Decoding): Answer {
  const text = "word ".repeat(thinking ? Math.ceil(maxTokens / 2) : maxTokens);
  const reply = { role: "assistant", content: text, ...(thinking && { reasoning_content: text }) };
  const record = { ...toRecord({ messages: [...messages, reply] }), labels };
  return { at: "--dry-run", outcome: "answered", text, labels, record };
}

async function priced(
  flavor: Flavor,
  stage: string,
  model: string | Model | undefined,
  requests: ModelRequest[],
  batch: EvaluateOptions["batch"],
): Promise<EvalCalls> {
  const config = model && modelIn(flavor, model);
  const pricing = config ? await ("generate" in config ? openModel(config) : pricingFor(config)) : undefined;
  const costs = requests.map((request) => pricing?.worstCaseUsd(request, batch === true ? "batch" : "online"));
  const worst_usd = costs.includes(undefined) ? null : sum(costs as number[]);
  return { stage, model: model ? modelName(model) : null, calls: requests.length, worst_usd };
}

function modelOfRole({ config, own }: Flavor, role: string, values: Labels): string | Model | undefined {
  const configs = config.models[role];
  const name = configs && modelFor([configs].flat(), role, values).name;
  return own.models.find((model) => model.name === name) ?? name;
}

/** The calls that an evaluation would make in a new folder. It needs no key, calls no model and writes nothing. */
export function previewEval(source: string, options: EvaluateOptions = {}): Promise<EvalPreview> {
  return inJob(options, async () => {
    const { flavor, prompts, plan, measure } = await openJob(source, options);
    const { saved, wanted, decoding } = plan;
    const answers = wanted.length > 0 ? prompts.map((prompt) => longestAnswer(prompt, decoding)) : [];
    const arms = wanted.map(({ model, control }) => armOf(modelName(model), control, answers));
    // Only the flavor's own evaluation knows which answers go to a judge, so it is rehearsed.
    const judged = new Map<string, { stage: string; model: string | Model | undefined; requests: ModelRequest[] }>();
    await measure([...saved, ...arms], async ({ stage, role, values, request }) => {
      const model = modelOfRole(flavor, role, values);
      entryOf(judged, `${stage} ${model && modelName(model)}`, () => ({ stage, model, requests: [] })).requests.push(
        request,
      );
      return { text: rehearsedVerdict(request) };
    });
    const asked = prompts.map((prompt) => requestFor(prompt, decoding));
    const stages = await Promise.all([
      ...wanted.map(({ model }) => priced(flavor, "answer", model, asked, options.batch)),
      ...[...judged.values()].map(({ stage, model, requests }) =>
        priced(flavor, stage, model, requests, options.batch),
      ),
    ]);
    return { flavor: flavor.config.name, stages, worst_usd: sum(stages.map(({ worst_usd }) => worst_usd ?? 0)) };
  });
}
