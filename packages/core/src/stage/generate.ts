import type { RequestPlan } from "../flavor/request.js";
import type { GenerateStage } from "../flavor/stages.js";
import { ModelError, type ModelReply, type ModelRequest } from "../model/model.js";
import type { Scope } from "../prompt/template.js";
import type { Finding } from "../record/finding.js";
import { splitReasoning } from "../record/inline-reasoning.js";
import { type Outcome, type Rejection, type Review, recordOnce, rejectionOf, type StageContext } from "./context.js";
import { lackOfReasoning } from "./required-reasoning.js";

const MAX_FEEDBACK_LINES = 8;
const MAX_QUOTE_CHARS = 120;

export interface Asking {
  owner: string;
  bucket?: string;
  stage: string;
  plan: RequestPlan;
  scope: Scope;
  hint?: string;
}

export type Answer = { value: unknown; reply: ModelReply } | { rejection: Rejection; reply?: ModelReply };

function failed(rule: string, message: string, retryable: boolean, reply?: ModelReply): Answer {
  return { reply, rejection: rejectionOf([{ rule, message }], retryable, { reply: reply?.text }) };
}

/** Only a stage can tell reasoning in `<thought>` from a block that it asked for, and a user's own model splits none. */
export function withReasoningApart(
  reply: ModelReply,
  { messages }: Pick<ModelRequest, "messages">,
  tags: readonly string[] = [],
): ModelReply {
  const { text, reasoning } = splitReasoning(reply.text, { prompt: messages, tags, reasoning: reply.reasoning });
  // Clients and servers take a think block for reasoning, whoever asked for it.
  const taken = reasoning && tags.includes("think") && !text.includes("<think>") ? `<think>${reasoning}</think>\n` : "";
  return Object.assign({}, reply, { text: taken + text, reasoning });
}

/** One call, with its reply read. A cut-off reply is never parsed, so that it is blamed on the token cap. */
export async function askOnce(
  context: StageContext,
  { owner, bucket, stage, plan, scope, hint }: Asking,
  request: ModelRequest,
  attempt: number,
): Promise<Answer> {
  const model = context.cast.forRole(plan.role, scope);
  let reply: ModelReply;
  try {
    reply = await context.calls.ask({ owner, bucket, stage, attempt, request, model, hint });
  } catch (error) {
    if (error instanceof ModelError) return failed("request-failed", error.message, false);
    throw error;
  }
  reply = withReasoningApart(reply, request, plan.format.tags);
  if (reply.stop === "length") return failed("truncated", `Cut off at ${request.maxTokens} tokens.`, false, reply);
  if (reply.stop === "refusal")
    return failed(
      "refused",
      `The model refused${reply.refusalCategory ? ` (${reply.refusalCategory})` : ""}.`,
      false,
      reply,
    );
  const hasReasoning = /\S/.test(reply.reasoning ?? "");
  if (!/\S/.test(reply.text))
    return failed(
      "empty",
      hasReasoning ? "The reply has reasoning, but no answer." : "The reply is empty.",
      true,
      reply,
    );
  const lack =
    request.reasoning && lackOfReasoning(context, { owner, stage, role: plan.role, model: model.name }, hasReasoning);
  // Without `reply` there is no feedback, which would only bring imitation reasoning into the answer.
  if (lack) return { rejection: rejectionOf([lack], true, { reply: reply.text }) };
  const parsed = plan.format.parse(reply.text);
  return "fault" in parsed ? failed("unparseable", parsed.fault, true, reply) : { value: parsed.value, reply };
}

function withFeedback(request: ModelRequest, reply: string, findings: readonly Finding[]): ModelRequest {
  const lines = findings.map(({ message, match }) =>
    match && match.length <= MAX_QUOTE_CHARS ? `- "${match}": ${message}` : `- ${message}`,
  );
  const content = [
    "That reply cannot be used:",
    ...[...new Set(lines)].slice(0, MAX_FEEDBACK_LINES),
    "Write the whole reply again with this put right, in the format first asked for. Do not mention the correction.",
  ].join("\n");
  return {
    ...request,
    messages: [...request.messages, { role: "assistant", content: reply }, { role: "user", content }],
  };
}

/** Tries until `attempt` succeeds, its rejection is final, or the attempts are used up. */
export async function withRetries<T extends object>(
  context: StageContext,
  { owner, stage, plan, scope }: Asking,
  { attempts, feedback }: Pick<GenerateStage, "attempts" | "feedback">,
  attempt: (request: ModelRequest, number: number) => Promise<T | { rejection: Rejection; reply?: ModelReply }>,
): Promise<T | { rejection: Rejection }> {
  const first = plan.render(scope);
  for (let number = 1, request = first; ; number++) {
    const result = await attempt(request, number);
    if (!("rejection" in result) || !result.rejection.retryable || number === attempts) return result;
    const { findings } = result.rejection;
    recordOnce(context, { type: "retry", id: owner, stage, attempt: number, rule: findings[0].rule });
    request = feedback && result.reply?.text.trim() ? withFeedback(first, result.reply.text, findings) : first;
  }
}

/** The usable samples, best first, or the first failure if there are none. */
async function sample(
  context: StageContext,
  { samples, select }: GenerateStage,
  asking: Asking,
  request: ModelRequest,
  attempt: number,
): Promise<Answer[]> {
  const numbers = Array.from({ length: samples }, (_, index) => (attempt - 1) * samples + index + 1);
  const answers = await Promise.all(numbers.map((number) => askOnce(context, asking, request, number)));
  const usable = answers.filter((answer) => "value" in answer);
  if (!select || usable.length === 0) return answers;
  const texts = usable.map(({ reply }) => reply.text);
  const counts = await context.gate.countFindings(select.by, request, texts, asking.scope);
  const rank = (answer: (typeof usable)[number]): number => counts[usable.indexOf(answer)] as number;
  return usable.toSorted((a, b) => (select.keep === "most" ? rank(b) - rank(a) : rank(a) - rank(b)));
}

export function generate(
  context: StageContext,
  stage: GenerateStage,
  { id, bucket }: { id: string; bucket: string },
  scope: Scope,
  review: Review,
): Promise<Outcome> {
  const { name } = stage;
  const asking = { owner: id, bucket, stage: name, plan: stage.request, scope };
  return withRetries(context, asking, stage, async (request, attempt) => {
    const answers = await sample(context, stage, asking, request, attempt);
    const best = answers[0] as Answer;
    if ("rejection" in best) return best;
    const given = { [name]: best.value, [`${name}_reasoning`]: best.reply.reasoning ?? "" };
    if (stage.select) {
      given[`${name}_samples`] = answers.map((answer) => ("value" in answer ? answer.value : undefined));
      recordOnce(context, {
        type: "value",
        id,
        bucket,
        stage: name,
        attempt: attempt * stage.samples,
        value: best.value,
      });
    }
    const rejection = await review(given);
    return rejection ? { rejection, reply: best.reply } : { given };
  });
}
